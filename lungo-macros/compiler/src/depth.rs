//! Which functions recurse, and which can run on the caller's own stack.

use super::flow::{End, FnId, Function, Op, Role};
use crate::graph::Components;

/// How many variables may be on the caller's stack at once. A debug build gives each a slot, or a few.
const MAX_VARS: usize = 1024;

pub struct Depth {
    /// The functions that call one another. The last node stands for any closure.
    cycles: Components,
    /// For each of those groups, how many variables a call to it can put on the stack.
    vars: Vec<usize>,
}

impl Depth {
    pub fn new(functions: &[Function]) -> Depth {
        let any_closure = functions.len();
        let mut edges = vec![Vec::new(); functions.len() + 1];
        for (id, function) in functions.iter().enumerate() {
            if function.role == Role::Closure {
                edges[any_closure].push(id);
            }
            edges[id].extend(function.insts().filter_map(|inst| callee(&inst.op, any_closure)));
            let ends = function.blocks.iter().map(|block| &block.end);
            edges[id].extend(
                ends.filter_map(
                    |end| if let End::Become(next, _) = end { Some(*next) } else { None },
                ),
            );
        }
        let mut depth = Depth { cycles: Components::new(&edges), vars: Vec::new() };
        for members in &depth.cycles.members {
            // A constant is no callee: it moves to the Lean stack itself when it is computed.
            let own = members.iter().map(|&id| match functions.get(id) {
                Some(function)
                    if !function
                        .insts()
                        .any(|inst| depth.recurs(id, &inst.op) || is_opaque(&inst.op)) =>
                {
                    function.vars.len()
                }
                _ => usize::MAX,
            });
            let below = members
                .iter()
                .flat_map(|&id| &edges[id])
                .filter_map(|&next| depth.vars.get(depth.cycles.of[next]));
            let vars = own.fold(below.copied().max().unwrap_or(0), usize::saturating_add);
            depth.vars.push(vars);
        }
        depth
    }

    /// Whether `op`, in the function `id`, is a call that can lead back there.
    pub fn recurs(&self, id: FnId, op: &Op) -> bool {
        callee(op, self.cycles.of.len() - 1)
            .is_some_and(|callee| self.cycles.of[callee] == self.cycles.of[id])
    }

    /// Whether a call to `id` may need more than a small, fixed amount of stack.
    pub fn is_unbounded(&self, id: FnId) -> bool {
        self.vars[self.cycles.of[id]] > MAX_VARS
    }
}

fn callee(op: &Op, any_closure: usize) -> Option<usize> {
    match op {
        Op::Call(callee) => Some(*callee),
        Op::Apply => Some(any_closure),
        _ => None,
    }
}

/// Whether `op` may run code that we cannot see.
fn is_opaque(op: &Op) -> bool {
    match op {
        Op::Foreign(_) => true,
        Op::Primitive(primitive) => primitive.runs_closures(),
        _ => false,
    }
}
