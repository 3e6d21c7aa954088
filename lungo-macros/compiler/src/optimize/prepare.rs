//! Small rewrites that show what a function builds and returns.

use crate::flow::{Block, End, Function, Inst, Label, Op, Value, Var};
use std::collections::HashMap;

/// Finds the places where Lean reuses memory.
pub fn reuses(function: &mut Function) {
    let tokens = tokens(function);
    for label in 0..function.blocks.len() {
        reroll(function, label, &tokens);
    }
}

/// Makes each path that is about to return do so itself.
pub fn returns(function: &mut Function) {
    for label in function.order().into_iter().rev() {
        return_early(function, label);
    }
}

/// Lean tests once whether an object is shared, and passes the answer to a join point along with a
/// *token*: the object's memory, or `box(0)` if it was shared. This maps each answer to its token.
fn tokens(function: &Function) -> HashMap<Var, Var> {
    let mut tokens = HashMap::new();
    let mut jumps = vec![0; function.blocks.len()];
    for block in &function.blocks {
        if let End::Jump(target, _) = block.end {
            jumps[target] += 1;
        }
    }
    for block in &function.blocks {
        let (Some(Inst { op: Op::IsShared, args, outs }), Some((answer, unique, shared))) =
            (block.insts.last(), two_ways(function, block))
        else {
            continue;
        };
        if let (End::Jump(target, unique), End::Jump(same, shared)) = (&unique.end, &shared.end)
            && outs[..] == [answer]
            && target == same
            && jumps[*target] == 2
            && unique[..] == [args[0], Value::Var(answer)]
            && shared[..] == [Value::UNIT, Value::Var(answer)]
        {
            let params = &function.blocks[*target].params;
            tokens.insert(params[1], params[0]);
        }
    }
    tokens
}

/// The condition of a branch on a `Bool`, and the blocks for false and for true.
fn two_ways<'a>(function: &'a Function, block: &Block) -> Option<(Var, &'a Block, &'a Block)> {
    let End::Switch(switch) = &block.end else { return None };
    match (switch.on, &switch.arms[..], switch.default) {
        (Value::Var(var), &[(first, no), (_, yes)], None) if first.tag == 0 => {
            Some((var, &function.blocks[no], &function.blocks[yes]))
        }
        _ => None,
    }
}

/// Turns "write into the token if there is one, else allocate" back into one `Reuse`.
fn reroll(function: &mut Function, label: Label, tokens: &HashMap<Var, Var>) -> Option<()> {
    let (answer, unique, shared) = two_ways(function, &function.blocks[label])?;
    let token = Value::Var(*tokens.get(&answer)?);
    let (End::Jump(target, reused), End::Jump(same, made)) = (&unique.end, &shared.end) else {
        return None;
    };
    let (Inst { op: Op::Alloc(ctor), args: fields, outs }, scalars) = shared.insts.split_first()?
    else {
        return None;
    };
    let new = Value::Var(outs[0]);
    let sets_scalar = |inst: &Inst| matches!(inst.op, Op::SetScalar(_)) && inst.args[0] == new;
    if target != same
        || reused[..] != [token]
        || made[..] != [new]
        || !scalars.iter().all(sets_scalar)
    {
        return None;
    }
    let (mut update_tag, mut written) = (false, vec![false; fields.len()]);
    for inst in &unique.insts {
        match inst.op {
            _ if inst.args.first() != Some(&token) => return None,
            Op::SetTag(tag) if tag == ctor.tag => update_tag = true,
            Op::SetField(index) if fields.get(index as usize) == inst.args.get(1) => {
                written[index as usize] = true;
            }
            Op::SetScalar(_) if scalars.iter().any(|set| set.op == inst.op) => {}
            _ => return None,
        }
    }
    let op = Op::Reuse { ctor: *ctor, update_tag, written };
    let reuse = Inst { op, args: [&[token], &fields[..]].concat(), outs: outs.clone() };
    let (scalars, end) = (scalars.to_vec(), shared.end.clone());
    for arm in function.blocks[label].end.successors() {
        function.blocks[arm] = Block::default();
    }
    let block = &mut function.blocks[label];
    block.insts.push(reuse);
    block.insts.extend(scalars);
    block.end = end;
    Some(())
}

/// Replaces a jump to a block that only returns by that return.
fn return_early(function: &mut Function, label: Label) {
    let End::Jump(target, args) = &function.blocks[label].end else { return };
    let Block { params, insts, end: End::Return(values) } = &function.blocks[*target] else {
        return;
    };
    if insts.is_empty() {
        let given = |value: &Value| {
            params
                .iter()
                .position(|&param| Value::Var(param) == *value)
                .map_or(*value, |at| args[at])
        };
        function.blocks[label].end = End::Return(values.iter().map(given).collect());
    }
}
