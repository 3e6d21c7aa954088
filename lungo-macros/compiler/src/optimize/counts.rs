//! Removes and fuses the reference counting within each block.

use crate::flow::{End, Function, Inst, Op, Value, Var};
use lungo_ir::code::Ctor;
use std::collections::{HashMap, HashSet};

/// How far apart two instructions may be and still be paired.
const WINDOW: usize = 48;

/// Something that holds in a block and in all that it dominates.
#[derive(Clone, Copy)]
enum Fact {
    Layout(Ctor),
    Shared,
}

/// Chains of facts. A fact comes after the one that it extends.
#[derive(Default)]
struct Facts(Vec<(Value, Fact, Option<usize>)>);

impl Facts {
    fn about(&self, chain: Option<usize>, value: Value) -> Option<Fact> {
        let facts = std::iter::successors(chain, |&at| self.0[at].2).take(WINDOW);
        facts.map(|at| self.0[at]).find(|fact| fact.0 == value).map(|fact| fact.1)
    }

    fn common(&self, mut one: Option<usize>, mut other: Option<usize>) -> Option<usize> {
        while one != other {
            let later = if one > other { &mut one } else { &mut other };
            *later = later.and_then(|at| self.0[at].2);
        }
        one
    }
}

pub fn function(function: &mut Function) {
    if function.blocks.is_empty() {
        return;
    }
    let (mut fields, mut tests, mut changed) = (HashMap::new(), HashMap::new(), HashSet::new());
    for inst in function.insts() {
        match inst.op {
            Op::Field(index) => drop(fields.insert(inst.outs[0], (inst.args[0], index))),
            Op::IsShared | Op::Is(_) => drop(tests.insert(Value::Var(inst.outs[0]), inst.clone())),
            Op::SetField(_) | Op::SetTag(_) | Op::Reset(_) => drop(changed.insert(inst.args[0])),
            _ => {}
        }
    }
    let (mut facts, mut chains) =
        (Facts::default(), vec![None::<Option<usize>>; function.blocks.len()]);
    for label in function.order() {
        let (block, chain) = (&mut function.blocks[label], chains[label].flatten());
        cancel(&mut block.insts);
        for at in 0..block.insts.len() {
            let Inst { op: Op::Dec, args, .. } = &block.insts[at] else { continue };
            match facts.about(chain, args[0]) {
                _ if changed.contains(&args[0]) => {}
                Some(Fact::Shared) => {}
                Some(Fact::Layout(ctor)) => fuse(&mut block.insts[..=at], &fields, Some(ctor)),
                None => fuse(&mut block.insts[..=at], &fields, None),
            }
        }
        consume(&mut block.insts);
        block.insts.retain(|inst| inst.op != Op::Inc(0));

        for next in block.end.successors() {
            chains[next] = Some(chains[next].map_or(chain, |other| facts.common(chain, other)));
        }
        let End::Switch(switch) = &block.end else { continue };
        for &(ctor, arm) in &switch.arms {
            let fact = match tests.get(&switch.on) {
                Some(Inst { op: Op::IsShared, args, .. }) if ctor.tag == 1 => {
                    (args[0], Fact::Shared)
                }
                Some(Inst { op: Op::Is(layout), args, .. }) if ctor.tag == 1 => {
                    (args[0], Fact::Layout(*layout))
                }
                None if !ctor.is_fieldless() => (switch.on, Fact::Layout(ctor)),
                _ => continue,
            };
            facts.0.push((fact.0, fact.1, chain));
            chains[arm] = Some(Some(facts.0.len() - 1));
        }
    }
}

/// An instruction that does nothing, and is removed at the end.
fn nothing() -> Inst {
    Inst { op: Op::Inc(0), args: vec![Value::UNIT], outs: Vec::new() }
}

/// Whether `inst` neither releases a reference nor looks at a count.
fn only_reads(inst: &Inst) -> bool {
    match inst.op {
        Op::Field(_) | Op::Scalar(_) | Op::Unbox(_) | Op::Box(_) | Op::Inc(_) | Op::Nat(_) => true,
        Op::Primitive(primitive) => primitive.only_reads(),
        _ => false,
    }
}

/// Removes an `Inc` and a later `Dec` of one value, if it cannot be freed and then used in between.
fn cancel(insts: &mut [Inst]) {
    for at in 0..insts.len() {
        let Op::Inc(count @ 1..) = insts[at].op else { continue };
        let reads = insts[at..].iter().take(WINDOW).take_while(|inst| only_reads(inst)).count();
        let is_release = |inst: &&Inst| matches!(inst.op, Op::Dec | Op::Del | Op::Inc(0));
        let mut releases = insts[at + reads..].iter().take(WINDOW).take_while(is_release);
        if let Some(later) =
            releases.position(|inst| inst.op == Op::Dec && inst.args == insts[at].args)
        {
            insts[at].op = Op::Inc(count - 1);
            insts[at + reads + later] = nothing();
        }
    }
}

/// The last of `insts` releases an object. If fields of it were retained just before, then an unshared
/// object hands them over instead.
fn fuse(insts: &mut [Inst], fields: &HashMap<Var, (Value, u32)>, layout: Option<Ctor>) {
    let Some((release, earlier)) = insts.split_last_mut() else { return };
    let mut taken = Vec::new();
    for inst in earlier.iter_mut().rev().take(WINDOW).take_while(|inst| only_reads(inst)) {
        if let (Op::Inc(count @ 1..), Some(&Value::Var(var))) = (&inst.op, inst.args.first())
            && let Some(&(parent, index @ ..64)) = fields.get(&var)
            && parent == release.args[0]
            && !taken.contains(&index)
        {
            inst.op = Op::Inc(count - 1);
            taken.push(index);
            release.args.push(Value::Var(var));
        }
    }
    if !taken.is_empty() {
        release.op = Op::Release { taken, layout };
    }
}

/// Lets a primitive update its first operand, where that is released straight after.
fn consume(insts: &mut [Inst]) {
    for at in 0..insts.len() {
        let Inst { op: Op::Primitive(primitive), args, .. } = &insts[at] else { continue };
        let Some((first, others)) = args.split_first() else { continue };
        let mut releases =
            insts[at + 1..].iter().take_while(|inst| matches!(inst.op, Op::Dec | Op::Inc(0)));
        if !others.contains(first)
            && let Some(later) =
                releases.position(|inst| inst.op == Op::Dec && inst.args[0] == *first)
            && let Some(owning) = primitive.in_place()
        {
            insts[at].op = Op::Primitive(owning);
            insts[at + 1 + later] = nothing();
        }
    }
}
