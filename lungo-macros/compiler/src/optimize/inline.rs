//! Inlines short functions without branches, such as the wrappers that box and release arguments.
//! LLVM would too, but too late for their counting to cancel their callers'.

use crate::flow::{Block, End, FnId, Function, Label, Op, Role, Value};
use crate::graph::Components;

/// The size of the largest function that is inlined.
const MAX_TRIVIAL: usize = 12;

fn callees(function: &Function) -> impl Iterator<Item = FnId> {
    function
        .insts()
        .filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
}

pub fn program(functions: &mut [Function]) {
    let order = Components::new(
        &functions.iter().map(|function| callees(function).collect()).collect::<Vec<_>>(),
    );
    let mut is_trivial = vec![false; functions.len()];
    for &id in order.members.iter().flatten() {
        let mut function = std::mem::take(&mut functions[id]);
        if function.role != Role::Constant {
            inline_all(&mut function, |callee| is_trivial[callee].then(|| &functions[callee]));
        }
        let straight = function.blocks.iter().all(|block| !matches!(block.end, End::Switch(_)));
        let recurs = callees(&function).any(|callee| order.of[callee] == order.of[id]);
        is_trivial[id] =
            straight && !recurs && function.role == Role::Inner && function.size() <= MAX_TRIVIAL;
        functions[id] = function;
    }
}

/// Replaces each call for which `body` gives a function. Calls within those stay.
fn inline_all<'a>(function: &mut Function, body: impl Fn(FnId) -> Option<&'a Function>) {
    for mut label in 0..function.blocks.len() {
        let Block { insts, end, .. } = &mut function.blocks[label];
        let (insts, end) = (std::mem::take(insts), std::mem::take(end));
        for inst in insts {
            if let Op::Call(callee) = inst.op
                && let Some(callee) = body(callee)
            {
                let after = function.new_block();
                function.blocks[after].params = inst.outs;
                function.blocks[label].end = End::Jump(append(function, callee, after), inst.args);
                label = after;
            } else {
                function.blocks[label].insts.push(inst);
            }
        }
        function.blocks[label].end = end;
    }
}

/// Adds a copy of `callee`, which has no branch, that jumps to `after` to return. Gives its entry.
fn append(function: &mut Function, callee: &Function, after: Label) -> Label {
    let (vars, labels) = (function.vars.len(), function.blocks.len());
    function.vars.extend(&callee.vars);
    let renumber = |args: &mut [Value]| {
        for arg in args {
            if let Value::Var(var) = arg {
                *var += vars;
            }
        }
    };
    for mut block in callee.blocks.iter().cloned() {
        block.params.iter_mut().for_each(|param| *param += vars);
        for inst in &mut block.insts {
            renumber(&mut inst.args);
            inst.outs.iter_mut().for_each(|out| *out += vars);
        }
        renumber(block.end.args_mut());
        match &mut block.end {
            End::Jump(target, _) => *target += labels,
            End::Return(values) => block.end = End::Jump(after, std::mem::take(values)),
            End::Switch(_) | End::Become(..) | End::Unreachable => {}
        }
        function.blocks.push(block);
    }
    labels
}
