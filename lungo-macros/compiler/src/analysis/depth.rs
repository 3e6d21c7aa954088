//! Which functions recurse, and which can run on the caller's own stack.

use super::graph::Components;
use crate::ssa::{FnId, Id, Op, Program, Role, Type};

/// How many variables may be on the caller's stack at once. A debug build gives each a slot, or a few.
const MAX_VARS: usize = 1024;

pub struct Depth {
    /// The functions that call one another. The last node stands for any closure.
    cycles: Components,
    /// For each of those groups, how many variables a call to it can put on the stack.
    vars: Vec<usize>,
}

impl Depth {
    pub fn new(program: &Program) -> Depth {
        let functions = &program.functions;
        let any_closure = functions.len();
        let mut edges = vec![Vec::new(); functions.len() + 1];
        for id in program.reachable() {
            let function = &functions[id];
            if function.role == Role::Closure {
                edges[any_closure].push(id.index());
            }
            edges[id.index()]
                .extend(function.insts().filter_map(|inst| callee(&inst.op, any_closure)));
            edges[id.index()].extend(function.tail_callees().map(Id::index));
        }
        let mut depth = Depth { cycles: Components::new(&edges), vars: Vec::new() };
        for members in &depth.cycles.members {
            // A constant does not count as a callee, since it switches to the Lean stack itself when it is computed.
            let own = members.iter().map(|&index| FnId::new(index)).map(|id| {
                let is_deep = |op: &Op| depth.recurs(id, op) || is_opaque(op);
                let bounded = functions
                    .get(id)
                    .filter(|function| !function.insts().any(|inst| is_deep(&inst.op)));
                bounded.map_or(usize::MAX, |function| function.vars.values().map(slots).sum())
            });
            let callees = members.iter().flat_map(|&index| &edges[index]);
            let below = callees.filter_map(|&next| depth.vars.get(depth.cycles.of[next]));
            let vars = own.fold(below.copied().max().unwrap_or(0), usize::saturating_add);
            depth.vars.push(vars);
        }
        depth
    }

    /// Whether `op`, in the function `id`, is a call that can lead back there.
    pub fn recurs(&self, id: FnId, op: &Op) -> bool {
        let of = &self.cycles.of;
        callee(op, of.len() - 1).is_some_and(|callee| of[callee] == of[id.index()])
    }

    /// Whether a call to `id` may need more than a small, fixed amount of stack.
    pub fn is_unbounded(&self, id: FnId) -> bool {
        self.vars[self.cycles.of[id.index()]] > MAX_VARS
    }
}

fn slots(ty: &Type) -> usize {
    match *ty {
        Type::Limbs(count) | Type::Digits(count) => 1 + usize::from(count),
        Type::Record(layout) => 1 + layout.words(),
        _ => 1,
    }
}

fn callee(op: &Op, any_closure: usize) -> Option<usize> {
    match op {
        Op::Call(callee) => Some(callee.index()),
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
