//! Takes back what `unbox` could not use of each [packing](crate::Packing). Rust boxes an array more quickly than an entry
//! point that gets it unboxed first.

use crate::primitive::Primitive;
use crate::ssa::{Atom, End, Function, Label, Op, Program, Type};

/// Whether `op` is the primitive of this symbol for arrays of some type of item.
fn is(op: &Op, symbol: &str) -> bool {
    matches!(*op, Op::Primitive(it) if it.item().and_then(|item| Primitive::for_items(item, symbol)) == Some(it))
}

/// If all that `function` does with its parameter at `at` is to box it, makes it take the boxed array instead.
fn take_boxed(function: &mut Function, at: usize) -> Option<()> {
    (function.uses(|op| !matches!(op, Op::Dec(_)))[function.params()[at]] == 1).then_some(())?;
    let (unboxed, entry) = (Atom::Var(function.params()[at]), &mut function.blocks[Label::ENTRY]);
    let boxing =
        entry.insts.iter().position(|inst| is(&inst.op, "boxed") && inst.args == [unboxed])?;
    entry.params[at] = entry.insts.remove(boxing).outs[0];
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| !matches!(inst.op, Op::Dec(_)) || inst.args != [unboxed]);
    }
    Some(())
}

/// If `function` ends by unboxing its result, makes it return the boxed array instead.
fn give_boxed(function: &mut Function) -> Option<()> {
    let mut blocks = function.blocks.values_mut().filter(|it| matches!(it.end, End::Return(_)));
    let (inst, end) = blocks.find_map(|it| {
        Some((it.insts.iter_mut().find(|it| is(&it.op, "unboxed"))?, &mut it.end))
    })?;
    end.args_mut().fill(inst.args[0]);
    (inst.op, inst.outs, function.results) = (Op::INC, Vec::new(), vec![Type::Object]);
    Some(())
}

/// Narrows each packing, and drops one that is left without an unboxed parameter. True if a function that stays has changed.
pub fn narrow(program: &mut Program) -> bool {
    let mut has_changed = false;
    program.roots.packed.retain_mut(|(packing, id)| {
        let (function, before) = (&mut program.functions[*id], packing.clone());
        for (at, item) in packing.params.iter_mut().enumerate() {
            item.take_if(|_| take_boxed(function, at).is_some());
        }
        packing.result.take_if(|_| give_boxed(function).is_some());
        let gains = packing.params.iter().any(Option::is_some);
        has_changed |= gains && *packing != before;
        gains
    });
    has_changed
}
