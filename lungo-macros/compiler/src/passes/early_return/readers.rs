//! Finds the calls whose result may be used beyond its first field, without a test having shown that to be `none`.

use crate::analysis::Arms;
use crate::ssa::{Atom, End, FnId, Function, Op, Table, Var};

/// What a variable is of the result of a call. Each has the variable for the whole.
#[derive(Clone, Copy)]
enum Part {
    Whole(Var),
    First(Var),
    Second(Var),
}

/// Notes in `is_read` the callees of such calls in `caller`, which is the function `id`.
pub fn note(id: FnId, caller: &Function, is_read: &mut Table<FnId, bool>) {
    caller.tail_callees().for_each(|callee| is_read[callee] |= callee != id);
    let mut parts: Table<Var, Option<Part>> = caller.vars.beside(None);
    // For each result, its callee, and the variable through which its first field is tested.
    let mut calls: Table<Var, (FnId, Option<Var>)> = caller.vars.beside((id, None));
    let mut arms = Arms::new(caller);
    while let Some(label) = arms.next_block() {
        let (block, mut used) = (&caller.blocks[label], Vec::<Atom>::new());
        for inst in &block.insts {
            let subject = inst.args.first().and_then(|it| parts[it.var()?]);
            match (&inst.op, subject) {
                (Op::Field(0), Some(Part::Whole(it))) => {
                    parts[inst.outs[0]] = Some(Part::First(it))
                }
                (Op::Field(1), Some(Part::Whole(it))) => {
                    parts[inst.outs[0]] = Some(Part::Second(it))
                }
                (Op::Open { .. }, Some(Part::Whole(_))) | (&Op::INC | &Op::DEC, _) => {}
                _ => used.extend(&inst.args),
            }
            if let (&Op::Call(callee), &[out]) = (&inst.op, &inst.outs[..]) {
                (parts[out], calls[out].0) = (Some(Part::Whole(out)), callee);
            }
        }
        for part in used.iter().chain(block.end.args()).filter_map(|arg| parts[arg.var()?]) {
            if let Part::Whole(whole) | Part::Second(whole) = part {
                let (callee, first) = calls[whole];
                let ctor = first.and_then(|first| arms.ctor(first));
                is_read[callee] |= !ctor.is_some_and(|it| it.is_fieldless());
            }
        }
        if let End::Switch(switch) = &block.end
            && let Some(on) = switch.on.var()
            && let Some(Part::First(whole)) = parts[on]
        {
            calls[whole].1.get_or_insert(on);
        }
    }
}
