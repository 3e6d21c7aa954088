//! The library functions that take their caller's place as an extra argument, to report it if they fail.

use super::{Components, Depth};
use crate::ssa::{FnId, Id, Op, Program, Role, Table};

/// Whether each function takes a place as its last argument, to name if it fails. A function does if it can report a
/// failure and has no [owner](crate::places), like `List.head!` when two definitions call it. A recursive function does
/// not, since each of its frames would grow. `groups` are the functions that tail-call one another.
pub fn takes_site(program: &Program, groups: &Components, depth: &Depth) -> Table<FnId, bool> {
    let (mut callers, mut pending) = (program.functions.beside(Vec::new()), Vec::new());
    for id in program.reachable() {
        let function = &program.functions[id];
        if function.role != Role::Inner
            || program.places.owner(&function.name).is_some()
            || groups.members[groups.of[id.index()]].len() > 1
            || function.insts().any(|inst| depth.recurs(id, &inst.op))
        {
            continue;
        }
        for inst in function.insts().filter(|inst| inst.place.is_none()) {
            match inst.op {
                Op::Call(callee) => callers[callee].push(id),
                Op::Primitive(it) | Op::OnLimbs(it) if it.needs_site() => pending.push(id),
                _ => {}
            }
        }
    }
    let mut takes = program.functions.beside(false);
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut takes[id], true) {
            pending.append(&mut callers[id]);
        }
    }
    takes
}
