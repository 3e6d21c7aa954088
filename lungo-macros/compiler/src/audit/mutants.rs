//! Plants faults in the output of a pass. Each fault is planted alone, for the checker and the validator to judge, and
//! all are also planted in one program that can be run.

use super::mutation::{Edit, Mutation};
use crate::compiled::{Compiled, lay_out_unchecked};
use crate::entries::Entries;
use crate::error::Error;
use crate::passes::{Context, PASSES};
use crate::ssa::{Atom, Block, End, FnId, Function, Inst, Label, Op, Program, Type, Witness};
use crate::validate::{Comparison, Verdict};
use crate::{check, lower, pipeline};
use lungo_ir::code::{Code, DeclId, Param};
use std::collections::{BTreeSet, HashMap};

/// The extern `fn(u32) -> u8` that the program asks whether the mutant of that number is on.
pub const SWITCH: DeclId = DeclId(u32::MAX);

/// One planted fault.
pub struct Mutant {
    /// What was done.
    pub mutation: Mutation,
    /// The instruction, and the function that it is in.
    pub place: String,
    /// What rejects the function with this fault alone.
    pub rejected_by: Option<Judge>,
}

/// What rejects a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    /// It looks first.
    Checker,
    /// It finds a difference. To run out of budget does not count.
    Validator,
}

/// The programs before and after `pass`, and its witness.
fn around(mut program: Program, pass: &str) -> Result<(Program, Program, Witness), Error> {
    let none = BTreeSet::new();
    for next in PASSES {
        if next.name == pass {
            let before = program.clone();
            let witness = pipeline::run(next, &mut program, Context::new(&none, None));
            return Ok((before, program, witness.map_err(|it| Error::internal(it.reason))?));
        }
        program = pipeline::attempt(next, &program, Context::new(&none, None)).0;
    }
    Err(Error::internal(format!("there is no pass `{pass}`")))
}

fn judge(before: &Program, after: &Program, witness: &Witness, id: FnId) -> Option<Judge> {
    if check::function(after, id).is_err() {
        return Some(Judge::Checker);
    }
    let verdict = Comparison::new(before, after, witness).function(id);
    matches!(verdict, Err(Verdict::Differs(_))).then_some(Judge::Validator)
}

/// What `pass` makes of a program, with mutants in the functions that it has changed. `choose` is told
/// which mutations apply at each place. No later pass is run.
pub fn mutants(
    code: &Code,
    entries: &Entries,
    pass: &str,
    mut choose: impl FnMut(&[Mutation]) -> Option<Mutation>,
) -> Result<(Compiled, Vec<Mutant>), Error> {
    let (before, mut program, witness) = around(lower::program(code, entries)?, pass)?;
    let (mut all, mut planted) = (Vec::new(), Vec::new());
    for id in program.reachable() {
        let original = program.functions[id].clone();
        if before.functions.get(id) == Some(&original) {
            continue;
        }
        let mut switched = original.clone();
        for label in original.order() {
            // From the end, so that the places before a mutant stay as they are. None overlap.
            let (block, mut free) = (&original.blocks[label], usize::MAX);
            for at in (0..=block.insts.len()).rev() {
                let edit = |mutation: Mutation| {
                    let fits = |edit: &Edit| !matches!(edit, Edit::Insts(n, _) if at + n > free);
                    mutation.edit(&original, block, at).filter(fits)
                };
                let mut possible =
                    [Mutation::OF_COUNTS, Mutation::OF_VALUES, Mutation::OF_EFFECTS].concat();
                possible.retain(|&mutation| edit(mutation).is_some());
                let Some(mutation) = choose(&possible) else { continue };
                let Some(edit) = edit(mutation) else { continue };
                let mutated = &mut program.functions[id].blocks[label];
                let text = match edit {
                    Edit::Insts(count, faulty) => {
                        mutated.insts.splice(at..at + count, faulty.clone());
                        plant_insts(&mut switched, label, at..at + count, faulty, all.len());
                        block.insts[at].to_string()
                    }
                    Edit::End(faulty) => {
                        mutated.end = faulty.clone();
                        plant_end(&mut switched, label, faulty, all.len());
                        block.end.to_string()
                    }
                };
                let rejected_by = judge(&before, &program, &witness, id);
                (program.functions[id].blocks[label], free) = (block.clone(), at);
                let place = format!("`{text}` in {label} of `{}`, after `{pass}`", original.name);
                all.push(Mutant { mutation, place, rejected_by });
            }
        }
        planted.push((id, switched));
    }
    planted.into_iter().for_each(|(id, function)| program.functions[id] = function);
    program
        .foreign
        .insert(SWITCH, (vec![Param { ty: lungo_ir::code::Type::U32, borrowed: false }], Type::U8));
    // The checker would refuse the faults. A run that returns early, and so leaks, has gone wrong already.
    let layout = lay_out_unchecked(&program);
    Ok((Compiled::emit(program, layout), all))
}

/// Ends `label` with a branch. Gives the blocks for when the mutant `number` is off, and on.
fn ask(function: &mut Function, label: Label, number: usize) -> (Label, Label) {
    let number = vec![Atom::Num(Type::U32, number as u64)];
    let is_on = function.compute(label, Op::Foreign(SWITCH), number, Type::U8);
    function.branch(label, is_on)
}

fn plant_insts(
    function: &mut Function,
    label: Label,
    range: std::ops::Range<usize>,
    faulty: Vec<Inst>,
    number: usize,
) {
    let block = &mut function.blocks[label];
    let (insts, end) = (block.insts.split_off(range.end), std::mem::take(&mut block.end));
    let sound = block.insts.split_off(range.start);
    let params: Vec<_> = sound.iter().flat_map(|inst| inst.outs.clone()).collect();
    let after = function.blocks.push(Block { params: params.clone(), insts, end });
    let (off, on) = ask(function, label, number);
    for (arm, insts) in [(off, sound), (on, faulty)] {
        let mut renamed = HashMap::new();
        for Inst { op, args, outs, .. } in insts {
            let args = args.iter().map(|arg| *renamed.get(arg).unwrap_or(arg)).collect();
            let types: Vec<_> = outs.iter().map(|&out| function.vars[out]).collect();
            let results = function.compute_all(arm, op, args, &types);
            renamed.extend(outs.into_iter().map(Atom::Var).zip(results));
        }
        let results = params.iter().map(|&param| renamed[&Atom::Var(param)]).collect();
        function.blocks[arm].end = End::Jump(after, results);
    }
}

fn plant_end(function: &mut Function, label: Label, faulty: End, number: usize) {
    let sound = std::mem::take(&mut function.blocks[label].end);
    let (off, on) = ask(function, label, number);
    for (block, mut end) in [(off, sound), (on, faulty)] {
        // Only one switch may lead to an arm.
        if let End::Switch(switch) = &mut end {
            for arm in switch.arms.iter_mut().map(|arm| &mut arm.1).chain(&mut switch.default) {
                let end = End::Jump(*arm, Vec::new());
                *arm = function.blocks.push(Block { end, ..Block::default() });
            }
        }
        function.blocks[block].end = end;
    }
}
