//! The functions during which an address may be read, as `ptrEq` does.

use crate::ssa::{FnId, Function, Op, Role, Table};

/// Whether each function may read an address, itself or through what it calls. If the code of a closure may, so may
/// every function that can run a closure.
pub fn reads_addresses(functions: &Table<FnId, Function>, reachable: &[FnId]) -> Table<FnId, bool> {
    let (mut callers, mut appliers) = (functions.beside(Vec::new()), Vec::new());
    let mut pending = Vec::new();
    for &id in reachable {
        let function = &functions[id];
        function.callees().chain(function.tail_callees()).for_each(|it| callers[it].push(id));
        for inst in function.insts() {
            match inst.op {
                Op::Primitive(it) if it.sees_addresses() => pending.push(id),
                Op::Primitive(it) if it.runs_closures() => appliers.push(id),
                Op::Apply | Op::Foreign(_) => appliers.push(id),
                _ => {}
            }
        }
    }
    let mut reads = functions.beside(false);
    while let Some(id) = pending.pop() {
        reads[id] = true;
        pending.append(&mut callers[id]);
        if functions[id].role == Role::Closure {
            pending.append(&mut appliers);
        }
    }
    reads
}
