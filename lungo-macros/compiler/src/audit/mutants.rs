//! Plants faults in optimised code: each alone for the checker, and all in one program that can be run.

use crate::compiled::Compiled;
use crate::entries::Entries;
use crate::error::Error;
use crate::primitive::Kind;
use crate::ssa::{Atom, Block, End, FnId, Function, Inst, Label, Op};
use crate::{check, lower, pipeline};
use lungo_ir::code::{Code, DeclId, Param, Type};

/// The extern `fn(u32) -> u8` that the program asks whether the mutant of that number is on.
pub const SWITCH: DeclId = DeclId(u32::MAX);

/// What is done to an `inc` or a `dec`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    /// It is left out.
    Dropped,
    /// It is done twice.
    Doubled,
    /// It takes its subject for a pointer.
    Pointer,
}

/// One planted fault.
pub struct Mutant {
    /// What was done.
    pub mutation: Mutation,
    /// The instruction, and the function that it is in.
    pub place: String,
    /// Whether the checker rejects the function with this fault alone.
    pub rejected: bool,
}

impl Mutation {
    /// What stands in the place of `inst`, if this applies to it.
    fn apply(self, inst: &Inst) -> Option<Vec<Inst>> {
        let op = match (self, &inst.op) {
            (Mutation::Dropped, Op::Inc(..) | Op::Dec(_)) => return Some(Vec::new()),
            (Mutation::Doubled, Op::Inc(..) | Op::Dec(_)) => return Some(vec![inst.clone(); 2]),
            (_, Op::Inc(_, Kind::Pointer) | Op::Dec(Kind::Pointer)) => return None,
            (Mutation::Pointer, &Op::Inc(count, _)) => Op::Inc(count, Kind::Pointer),
            (Mutation::Pointer, Op::Dec(_)) => Op::Dec(Kind::Pointer),
            _ => return None,
        };
        Some(vec![Inst { op, ..inst.clone() }])
    }
}

/// The program with a mutant at each `inc` and `dec` for which `choose` gives a mutation that applies.
pub fn mutants(
    code: &Code,
    entries: &Entries,
    mut choose: impl FnMut() -> Option<Mutation>,
) -> Result<(Compiled, Vec<Mutant>), Error> {
    let lowered = lower::program(code, entries)?;
    let mut program = pipeline::optimized(lowered, true).map_err(Error::internal)?;
    let (mut all, mut planted): (_, Vec<(FnId, Function)>) = (Vec::new(), Vec::new());
    for id in program.reachable() {
        let (original, mut switched) =
            (program.functions[id].clone(), program.functions[id].clone());
        for (label, block) in original.blocks.iter() {
            for (at, inst) in block.insts.iter().enumerate().rev() {
                let counts = matches!(inst.op, Op::Inc(..) | Op::Dec(_));
                let Some(mutation) = counts.then(&mut choose).flatten() else { continue };
                let Some(faulty) = mutation.apply(inst) else { continue };
                program.functions[id].blocks[label].insts.splice(at..=at, faulty.clone());
                let rejected = check::function(&program, id).is_err();
                program.functions[id].blocks[label].insts.clone_from(&block.insts);
                plant(&mut switched, label, at, faulty, all.len());
                let place = format!("`{inst}` in {label} of `{}`", original.name);
                all.push(Mutant { mutation, place, rejected });
            }
        }
        planted.push((id, switched));
    }
    planted.into_iter().for_each(|(id, function)| program.functions[id] = function);
    program.foreign.insert(SWITCH, (vec![Param { ty: Type::U32, borrowed: false }], Type::U8));
    Ok((Compiled::new(program, None), all))
}

/// Runs `faulty` in place of the instruction at `at` while the mutant `number` is on.
fn plant(function: &mut Function, label: Label, at: usize, faulty: Vec<Inst>, number: usize) {
    let block = &mut function.blocks[label];
    let (insts, end) = (block.insts.split_off(at + 1), std::mem::take(&mut block.end));
    let sound = block.insts.split_off(at);
    let after = function.blocks.push(Block { params: Vec::new(), insts, end });
    let number = vec![Atom::Num(Type::U32, number as u64)];
    let is_on = function.compute(label, Op::Foreign(SWITCH), number, Type::U8);
    let (off, on) = function.branch(label, is_on);
    for (arm, insts) in [(off, sound), (on, faulty)] {
        function.blocks[arm] =
            Block { params: Vec::new(), insts, end: End::Jump(after, Vec::new()) };
    }
}
