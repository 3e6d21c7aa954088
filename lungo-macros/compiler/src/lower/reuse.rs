//! Recovers `Open` and `Reuse` from the branches that Lean expands them to.
//!
//! Lean tests once whether an object is shared. If not, the code releases the fields that it does not use; if so, it
//! retains the fields that it uses and releases the object. Both paths lead to a join point, whose parameters are a
//! *token* (the memory to reuse) and the result of the test. Each reuse then branches on that result, to write into the
//! token or to allocate.

use crate::ssa::{Atom, Block, End, Function, Inst, Label, Op, Table, Type, Var};
use std::collections::HashMap;

/// One instruction in place of a branch and its two arms.
struct Straightened {
    block: Label,
    insts: Vec<Inst>,
    end: End,
}

/// Changes nothing unless all is as expected.
pub fn recover(function: &mut Function) {
    if let Some((changes, joins)) = find(function) {
        for Straightened { block, mut insts, end } in changes {
            for arm in function.blocks[block].end.successors() {
                function.blocks[arm] = Block::default();
            }
            let block = &mut function.blocks[block];
            if let Some(test) = block.insts.pop_if(|last| last.op == Op::IsShared) {
                function.vars[test.outs[0]] = Type::TObject;
            }
            block.insts.append(&mut insts);
            block.end = end;
        }
        for join in joins {
            function.blocks[join].params.pop();
        }
    }
}

/// The changes to make, and the join points that lose their answer.
fn find(function: &Function) -> Option<(Vec<Straightened>, Vec<Label>)> {
    let tests = |block: &Block| block.insts.last().is_some_and(|last| last.op == Op::IsShared);
    function.blocks.values().find(|block| tests(block))?;
    let (mut fields, mut uses) = (HashMap::new(), function.vars.beside(0usize));
    let mut jumps = function.blocks.beside(0);
    for block in function.blocks.values() {
        for inst in &block.insts {
            if let Op::Field(index) = inst.op {
                fields.insert(inst.outs[0], (inst.args[0], index));
            }
            count(&inst.args, &mut uses);
        }
        count(block.end.args(), &mut uses);
        if let End::Jump(target, _) = block.end {
            jumps[target] += 1;
        }
    }
    let (mut changes, mut joins, mut tokens) = (Vec::new(), Vec::new(), HashMap::new());
    // A join point comes after the block that declares it.
    for (label, block) in function.blocks.iter() {
        let Some((answer, unique, shared)) = two_ways(function, block) else { continue };
        if tests(block) {
            let (change, join) = open(label, block.insts.last()?, answer, unique, shared, &fields)?;
            let &[token, passed] = &function.blocks[join].params[..] else { return None };
            (jumps[join] == 2 && uses[answer] == 3).then_some(())?;
            tokens.insert(passed, token);
            changes.push(change);
            joins.push(join);
        } else if let Some(&token) = tokens.get(&answer) {
            changes.push(reuse(label, Atom::Var(token), unique, shared)?);
            uses[answer] -= 1;
        }
    }
    tokens.keys().all(|&answer| uses[answer] == 0).then_some((changes, joins))
}

fn count(args: &[Atom], uses: &mut Table<Var, usize>) {
    for arg in args {
        if let Atom::Var(var) = arg {
            uses[*var] += 1;
        }
    }
}

/// The condition of a branch on a `Bool`, and the blocks for false and for true.
fn two_ways<'a>(function: &'a Function, block: &Block) -> Option<(Var, &'a Block, &'a Block)> {
    let End::Switch(switch) = &block.end else { return None };
    match (switch.on, &switch.arms[..], switch.default) {
        (Atom::Var(var), &[(first, no), (_, yes)], None) if first.tag == 0 => {
            Some((var, &function.blocks[no], &function.blocks[yes]))
        }
        _ => None,
    }
}

/// Where both arms jump, and the arguments of each.
fn meeting<'a>(one: &'a Block, other: &'a Block) -> Option<(Label, &'a [Atom], &'a [Atom])> {
    match (&one.end, &other.end) {
        (End::Jump(target, first), End::Jump(same, second)) if target == same => {
            Some((*target, first, second))
        }
        _ => None,
    }
}

fn open(
    block: Label,
    test: &Inst,
    answer: Var,
    unique: &Block,
    shared: &Block,
    fields: &HashMap<Var, (Atom, u32)>,
) -> Option<(Straightened, Label)> {
    let (subject, (join, reused, fresh)) = (test.args[0], meeting(unique, shared)?);
    let passes = |args: &[Atom], token: Atom| args == [token, Atom::Var(answer)];
    (test.outs == [answer] && passes(reused, subject) && passes(fresh, Atom::UNIT)).then_some(())?;
    let index = |atom: Atom| {
        fields.get(&atom.var()?).filter(|field| field.0 == subject).map(|field| field.1)
    };
    let (mut all, mut args) = (Vec::new(), vec![subject]);
    let retained = match shared.insts.split_last() {
        // The release of a static object is left out.
        _ if subject.var().is_none() => &shared.insts[..],
        Some((last, others)) if last.op == Op::DEC && last.args == [subject] => others,
        _ => return None,
    };
    for inst in retained {
        (inst.op == Op::INC).then_some(())?;
        all.push(index(inst.args[0])?);
        args.push(inst.args[0]);
    }
    let (taken, mut reads) = (all.clone(), 0);
    for inst in &unique.insts {
        match inst.op {
            Op::Field(_) => reads += 1,
            Op::Dec(_) => all.push(index(inst.args[0])?),
            _ => return None,
        }
    }
    all.sort_unstable();
    let objects = all.len() as u32;
    (reads == all.len() - taken.len() && all.into_iter().eq(0..objects)).then_some(())?;
    // The token takes over the variable of the answer.
    let insts = vec![Inst::new(Op::Open { objects, taken }, args, vec![answer])];
    Some((Straightened { block, insts, end: End::Jump(join, vec![Atom::Var(answer)]) }, join))
}

fn reuse(block: Label, token: Atom, unique: &Block, shared: &Block) -> Option<Straightened> {
    let (_, reused, made) = meeting(unique, shared)?;
    let (Inst { op: Op::Alloc(ctor), args: fields, outs, .. }, scalars) =
        shared.insts.split_first()?
    else {
        return None;
    };
    let new = Atom::Var(outs[0]);
    let sets_scalar = |inst: &Inst| matches!(inst.op, Op::SetScalar(_)) && inst.args[0] == new;
    (reused == [token] && made == [new] && scalars.iter().all(sets_scalar)).then_some(())?;
    let mut update_tag = false;
    for inst in &unique.insts {
        match inst.op {
            _ if inst.args.first() != Some(&token) => return None,
            Op::SetTag(tag) if tag == ctor.tag => update_tag = true,
            Op::SetField(index) if fields.get(index as usize) == inst.args.get(1) => {}
            Op::SetScalar(_) if scalars.iter().any(|set| set.op == inst.op) => {}
            _ => return None,
        }
    }
    let op = Op::Reuse { ctor: *ctor, update_tag, kept: Vec::new() };
    let reuse = Inst::new(op, [&[token], &fields[..]].concat(), outs.clone());
    Some(Straightened { block, insts: [&[reuse], scalars].concat(), end: shared.end.clone() })
}
