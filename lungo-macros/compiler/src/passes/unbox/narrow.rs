//! Where `unbox` could not keep an array unboxed, makes the entry point for slices take or return it boxed. Rust builds a
//! boxed array faster than an unboxed one that must then be converted.

use crate::passes::Context;
use crate::primitive::Primitive;
use crate::ssa::{Atom, Block, End, Function, Label, Op, Program, Type};

/// Whether `op` is the primitive of this symbol for arrays of some type of item.
fn is(op: &Op, symbol: &str) -> bool {
    matches!(*op, Op::Primitive(it) if it.item().and_then(|item| Primitive::for_items(item, symbol)) == Some(it))
}

/// If all that `function` does with its parameter at `at` is to box it, makes it take the boxed array instead.
fn take_boxed(function: &mut Function, at: usize) -> Option<()> {
    (function.uses(|op| !matches!(op, Op::Dec(_)))[function.params()[at]] == 1).then_some(())?;
    let (unboxed, entry) = (Atom::Var(function.params()[at]), &mut function.blocks[Label::ENTRY]);
    let boxing =
        entry.insts.iter_mut().find(|inst| is(&inst.op, "boxed") && inst.args == [unboxed])?;
    // The conversion gave a new reference, whether the parameter is owned or borrowed.
    (entry.params[at], boxing.op) = (boxing.outs.remove(0), Op::INC);
    let boxed = Atom::Var(entry.params[at]);
    let args =
        function.blocks.values_mut().flat_map(|it| &mut it.insts).flat_map(|it| &mut it.args);
    args.filter(|arg| **arg == unboxed).for_each(|arg| *arg = boxed);
    Some(())
}

/// If `function` ends by unboxing its result, makes it return the boxed array instead.
fn give_boxed(function: &mut Function) -> Option<()> {
    let mut returns = function.blocks.values_mut().filter(|it| matches!(it.end, End::Return(_)));
    let (Block { insts, end, .. }, None) = (returns.next()?, returns.next()) else { return None };
    let inst = insts.iter_mut().find(|it| is(&it.op, "unboxed"))?;
    end.args_mut().fill(inst.args[0]);
    (inst.op, inst.outs, function.results) = (Op::INC, Vec::new(), vec![Type::Object]);
    Some(())
}

/// An entry point that is left without an unboxed parameter is dropped.
pub fn run(program: &mut Program, context: &mut Context) {
    let mut packed = program.roots.packed.clone();
    packed.retain_mut(|(packing, id)| {
        let function = &mut program.functions[*id];
        if context.begin(*id, function) {
            for (at, item) in packing.params.iter_mut().enumerate() {
                item.take_if(|_| take_boxed(function, at).is_some());
            }
            packing.result.take_if(|_| give_boxed(function).is_some());
        }
        packing.params.iter().any(Option::is_some)
    });
    program.roots.packed = packed;
}
