//! Which values some code looks inside. Only those can gain from being passed in parts.

use crate::primitive::Fold;
use crate::ssa::{Atom, End, FnId, Id, Op, Program, Role, Table, Var};

/// Each value has two nodes: one for itself, and after it one for all its fields.
const NODES: usize = 2;

pub struct Demand {
    /// Each function's first node. That is its result; its variables follow.
    first: Table<FnId, usize>,
    inspected: Vec<bool>,
}

impl Demand {
    /// A function for which `keep_result` is true keeps its result whole.
    pub fn new(
        program: &Program,
        reachable: &[FnId],
        keep_result: impl Fn(FnId) -> bool,
    ) -> Demand {
        let (functions, mut nodes) = (&program.functions, 0);
        let mut first = functions.beside(0);
        for &id in reachable {
            first[id] = nodes;
            nodes += NODES * (1 + functions[id].vars.len());
        }
        // The nodes whose values flow into each, and the nodes found to be inspected.
        let (mut sources, mut pending) = (vec![Vec::new(); nodes], Vec::new());
        let of = |id: FnId, var: Var| first[id] + NODES * (1 + var.index());
        let flow = |sources: &mut [Vec<usize>], from: Option<usize>, to: usize| {
            (0..NODES).for_each(|part| sources[to + part].extend(from.map(|from| from + part)));
        };
        for &id in reachable {
            let function = &functions[id];
            let node = |atom: Atom| {
                atom.var().filter(|&var| !function.vars[var].is_scalar()).map(|var| of(id, var))
            };
            let pass = |sources: &mut [Vec<usize>], args: &[Atom], to: FnId, params: &[Var]| {
                args.iter()
                    .zip(params)
                    .for_each(|(&arg, &param)| flow(sources, node(arg), of(to, param)));
            };
            for block in function.blocks.values() {
                for inst in &block.insts {
                    match inst.op {
                        Op::Field(_) => {
                            pending.extend(node(inst.args[0]));
                            let fields = node(inst.args[0]).map(|subject| subject + 1);
                            sources[of(id, inst.outs[0])].extend(fields);
                        }
                        Op::Scalar(_) | Op::Unbox(_) => pending.extend(node(inst.args[0])),
                        Op::Alloc(ctor) | Op::Reuse { ctor, .. } if ctor.tag == 0 => {
                            let fields = inst.args.iter().copied().filter_map(node);
                            sources[of(id, inst.outs[0]) + 1].extend(fields);
                        }
                        Op::Array => {
                            sources[of(id, inst.outs[0]) + 1]
                                .extend(inst.args.iter().copied().filter_map(node));
                        }
                        Op::Primitive(_) => {
                            let Some((at, places)) = inst.op.indexing() else { continue };
                            let (array, out) = (node(inst.args[at]), of(id, inst.outs[0]));
                            if inst.args[places.clone()].iter().any(|index| index.var().is_some()) {
                                continue;
                            } else if inst.op.fold() == Some(Fold::ArrayGet) {
                                pending.extend(array);
                                sources[out].extend(array.map(|array| array + 1));
                            } else {
                                flow(&mut sources, array, out);
                                sources[out + 1]
                                    .extend(inst.args.get(places.end).and_then(|&it| node(it)));
                            }
                        }
                        Op::Call(callee) => {
                            pass(&mut sources, &inst.args, callee, functions[callee].params());
                            flow(&mut sources, Some(first[callee]), of(id, inst.outs[0]));
                        }
                        _ => {}
                    }
                }
                match &block.end {
                    End::Jump(target, args) => {
                        pass(&mut sources, args, id, &function.blocks[*target].params)
                    }
                    End::Become(callee, args) => {
                        pass(&mut sources, args, *callee, functions[*callee].params());
                        flow(&mut sources, Some(first[*callee]), first[id]);
                    }
                    End::Switch(switch) => pending.extend(node(switch.on)),
                    End::Return(results) => flow(&mut sources, node(results[0]), first[id]),
                    End::Unreachable => {}
                }
            }
        }
        let mut inspected = vec![false; nodes];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut inspected[node], true) {
                pending.append(&mut sources[node]);
            }
        }
        // Only an inner function's signature can change.
        for &id in reachable.iter().filter(|&&id| functions[id].role != Role::Inner) {
            inspected[first[id]..][..NODES * (1 + functions[id].vars.len())].fill(false);
        }
        reachable
            .iter()
            .filter(|&&id| keep_result(id))
            .for_each(|&id| inspected[first[id]] = false);
        Demand { first, inspected }
    }

    pub fn result(&self, function: FnId) -> bool {
        self.inspected[self.first[function]]
    }

    pub fn var(&self, function: FnId, var: Var) -> bool {
        self.inspected[self.first[function] + NODES * (1 + var.index())]
    }
}
