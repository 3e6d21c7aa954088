//! Which values some code looks inside. Only those can gain from being passed in parts.

use crate::flow::{End, FnId, Function, Op, Role, Value, Var};

pub struct Demand {
    /// Each function's first node. That is its result; its variables follow.
    first: Vec<usize>,
    inspected: Vec<bool>,
}

impl Demand {
    pub fn new(functions: &[Function]) -> Demand {
        let (mut first, mut nodes) = (Vec::new(), 0);
        for function in functions {
            first.push(nodes);
            nodes += 1 + function.vars.len();
        }
        let (mut sources, mut pending) = (vec![Vec::new(); nodes], Vec::new());
        for (id, function) in functions.iter().enumerate() {
            let node = |value: &Value| match *value {
                Value::Var(var) if !function.vars[var].is_scalar() => Some(first[id] + 1 + var),
                _ => None,
            };
            let mut flows = Vec::new();
            let mut pass = |args: &[Value], to: FnId, params: &[Var]| {
                flows.extend(
                    args.iter().zip(params).map(|(arg, param)| (node(arg), first[to] + 1 + param)),
                );
            };
            let mut results = Vec::new();
            for block in &function.blocks {
                for inst in &block.insts {
                    match inst.op {
                        Op::Field(_) | Op::Scalar(_) | Op::Unbox(_) => {
                            pending.extend(node(&inst.args[0]))
                        }
                        Op::Call(callee) => {
                            pass(&inst.args, callee, functions[callee].params());
                            results.push((Some(first[callee]), first[id] + 1 + inst.outs[0]));
                        }
                        _ => {}
                    }
                }
                match &block.end {
                    End::Jump(target, args) => pass(args, id, &function.blocks[*target].params),
                    End::Become(callee, args) => {
                        pass(args, *callee, functions[*callee].params());
                        results.push((Some(first[*callee]), first[id]));
                    }
                    End::Switch(switch) => pending.extend(node(&switch.on)),
                    End::Return(values) => results.push((node(&values[0]), first[id])),
                    End::Unreachable => {}
                }
            }
            for (from, to) in flows.into_iter().chain(results) {
                sources[to].extend(from);
            }
        }
        let mut inspected = vec![false; nodes];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut inspected[node], true) {
                pending.append(&mut sources[node]);
            }
        }
        // Only an inner function's signature can change.
        for (id, function) in
            functions.iter().enumerate().filter(|(_, function)| function.role != Role::Inner)
        {
            inspected[first[id]..=first[id] + function.vars.len()].fill(false);
        }
        Demand { first, inspected }
    }

    pub fn result(&self, function: FnId) -> bool {
        self.inspected[self.first[function]]
    }

    pub fn var(&self, function: FnId, var: Var) -> bool {
        self.inspected[self.first[function] + 1 + var]
    }
}
