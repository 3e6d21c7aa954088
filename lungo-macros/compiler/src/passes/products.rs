//! Reduces a product in the step that makes it, as in `(a * b + c) % m`, so that it needs no object even if it is twice
//! as wide as a word. This is for `Int`, and for a modulus that is known only at run time. `limbs` and `words` deal with a
//! `Nat` whose modulus is a constant.

use super::Context;
use crate::limits::products::BEHIND;
use crate::primitive::Primitive;
use crate::ssa::{Atom, Function, Inst, Op, Program, Table, Var};

/// Writes `remainder` after `earlier`, joined with the instructions there that make its dividend. Gives the numbers that
/// are no longer made.
fn join(earlier: &mut Vec<Inst>, remainder: &Inst, uses: &Table<Var, usize>) -> Option<Vec<Atom>> {
    let (&Op::Primitive(reduces), &[dividend, modulus @ Atom::Var(_)]) =
        (&remainder.op, &remainder.args[..])
    else {
        return None;
    };
    let (whole, [mul, add]) = reduces.of_product()?;
    let maker = |atom: Atom, primitive: &Primitive| {
        let var = atom.var().filter(|&var| uses[var] == 1)?;
        let at = (0..earlier.len()).rev().take(BEHIND).find(|&at| earlier[at].outs == [var])?;
        matches!(earlier[at].op, Op::Primitive(it) if it == primitive).then_some(at)
    };
    let (first, term, gone) = match maker(dividend, add).map(|at| &earlier[at].args[..]) {
        Some(&[product, term] | &[term, product]) if let Some(at) = maker(product, mul) => {
            (at, term, vec![product, dividend])
        }
        _ => (maker(dividend, mul)?, Atom::Tagged(0), vec![dividend]),
    };
    let args = [&earlier[first].args[..], &[term, modulus]].concat();
    let is_gone = |inst: &Inst| inst.outs.iter().any(|&out| gone.contains(&Atom::Var(out)));
    let releases = |inst: &Inst| matches!(inst.op, Op::Dec(_));
    // The operands must stay alive, so each release waits. Nothing between may look at a count.
    earlier[first..].iter().all(|inst| inst.op.only_reads() || releases(inst)).then_some(())?;
    let between = earlier.split_off(first).into_iter().filter(|inst| !is_gone(inst));
    let (waiting, others): (Vec<_>, Vec<_>) = between.partition(releases);
    earlier.extend(others);
    earlier.push(Inst { op: Op::Primitive(whole), args, ..remainder.clone() });
    earlier.extend(waiting);
    Some(gone)
}

pub fn run(program: &mut Program, context: &mut Context) {
    context.witness.reorders_sums = true;
    for id in program.reachable() {
        if context.begin(id, &program.functions[id]) {
            join_all(&mut program.functions[id]);
        }
    }
}

fn join_all(function: &mut Function) {
    let (mut known, mut is_gone) = (None, function.vars.beside(false));
    for label in function.blocks.ids() {
        let is_remainder =
            |inst: &Inst| matches!(inst.op, Op::Primitive(it) if it.of_product().is_some());
        if !function.blocks[label].insts.iter().any(is_remainder) {
            continue;
        }
        let (uses, mut insts) = (
            known.get_or_insert_with(|| function.uses(|op| !matches!(op, Op::Dec(_)))),
            Vec::new(),
        );
        for inst in std::mem::take(&mut function.blocks[label].insts) {
            match join(&mut insts, &inst, uses) {
                Some(gone) => {
                    gone.into_iter().filter_map(Atom::var).for_each(|var| is_gone[var] = true)
                }
                None => insts.push(inst),
            }
        }
        function.blocks[label].insts = insts;
    }
    for block in function.blocks.values_mut().filter(|_| known.is_some()) {
        block.insts.retain(|inst| {
            !inst.args.first().and_then(|arg| arg.var()).is_some_and(|var| is_gone[var])
        });
    }
}
