//! Makes a loop release its variables at each early `return`, instead of putting them into its result.

use crate::analysis::Arms;
use crate::limits::early_return::AHEAD;
use crate::ssa::{Atom, Block, End, Function, Inst, Op, PAIR, Program, SOME, Static, Table, Var};
use lungo_ir::code::Ctor;

/// The constructor that `op` builds, if it writes all the fields.
fn built(op: &Op) -> Option<Ctor> {
    match op {
        Op::Alloc(ctor) => Some(*ctor),
        Op::Reuse { ctor, kept, .. } if kept.is_empty() => Some(*ctor),
        _ => None,
    }
}

/// The index of the instruction of `block` that builds `var` as a pair, if that has only one use.
fn pair(block: &Block, var: Var, uses: &Table<Var, usize>) -> Option<usize> {
    let is_it = |inst: &Inst| inst.outs == [var] && built(&inst.op) == Some(PAIR);
    let mut insts = block.insts.iter().enumerate().rev().take(AHEAD);
    insts.find(|it| uses[var] == 1 && is_it(it.1)).map(|it| it.0)
}

fn fields(pair: &mut Inst) -> &mut [Atom; 2] {
    pair.args.last_chunk_mut().expect("it builds a pair")
}

/// Removes the pairs that `block` builds for `state`, and gives the variables that were in them.
fn take_apart(block: &mut Block, state: Atom, uses: &Table<Var, usize>) -> Vec<Var> {
    let (mut pending, mut vars) = (vec![state], Vec::new());
    while let Some(atom) = pending.pop() {
        let Some(at) = atom.var().and_then(|var| pair(block, var, uses)) else {
            vars.extend(atom.var());
            continue;
        };
        let mut inst = block.insts.remove(at);
        pending.extend(fields(&mut inst).iter().rev());
        if let Op::Reuse { .. } = inst.op {
            block.insts.insert(at, Inst::new(Op::Del, vec![inst.args[0]], Vec::new()));
        }
    }
    vars
}

/// The new loop and the variables that it releases, if there are any.
pub fn without_variables(program: &Program, source: &Function) -> Option<(Function, Vec<Var>)> {
    source.insts().find(|inst| built(&inst.op) == Some(PAIR))?;
    let mut function = source.straightened();
    let (uses, mut arms) = (function.uses(|_| true), Arms::new(&function));
    let (mut is_some, mut dropped) = (function.vars.beside(false), Vec::new());
    for inst in function.insts().filter(|inst| built(&inst.op) == Some(SOME)) {
        is_some[inst.outs[0]] = true;
    }
    while let Some(label) = arms.next_block() {
        let block = &mut function.blocks[label];
        let End::Return(results) = &block.end else { continue };
        let &[Atom::Var(result)] = &results[..] else { continue };
        let Some(at) = pair(block, result, &uses) else { continue };
        let [first, state] = fields(&mut block.insts[at]);
        let is_early = match first.var() {
            Some(first) => is_some[first] || arms.ctor(first) == Some(SOME),
            None => matches!(program.data.of(*first), Some(Static::Ctor { ctor: SOME, .. })),
        };
        if is_early {
            let state = std::mem::replace(state, Atom::UNIT);
            for var in take_apart(block, state, &uses) {
                function.run(label, Op::DEC, vec![Atom::Var(var)]);
                dropped.push(var);
            }
        }
    }
    (!dropped.is_empty()).then_some((function, dropped))
}
