//! Copies a function that gets both arrays that must stay boxed and arrays that need not, such as a helper that is also an
//! export, or a fold that Lean shares between two definitions.
//!
//! Each call first gets its own copy. A copy is kept if `unbox` or `records` would change more of its parameters and results,
//! and copies with the same signature are merged.

use super::records::Choice;
use super::unbox::Families;
use crate::analysis::recursions;
use crate::limits::unbox as limits;
use crate::passes::Context;
use crate::ssa::{FnId, Function, Id, Origin, Program, Role, Table, Type};
use std::collections::HashMap;

/// What the passes `unbox` and `records` would do to a program.
struct Forecast(Families, Choice);

impl Forecast {
    fn new(program: &Program, reachable: &[FnId], context: &Context) -> Forecast {
        Forecast(
            Families::new(program, reachable, context),
            Choice::new(program, reachable, context),
        )
    }

    fn is_spoilt(&self, id: FnId, function: &Function) -> bool {
        self.0.is_spoilt(id, function) || self.1.is_spoilt(id, function)
    }

    /// The new type of each parameter and result that gets one.
    fn signature(&self, id: FnId, function: &Function) -> Vec<Option<Type>> {
        let both = self.0.signature(id, function).zip(self.1.signature(id, function));
        both.map(|(unboxed, records)| unboxed.or(records)).collect()
    }
}

/// `program` with a copy of each `shared` function for each call of it, and what each function is a copy of.
fn apart(
    program: &Program,
    reachable: &[FnId],
    shared: &Table<FnId, bool>,
    context: &Context,
) -> (Program, Table<FnId, FnId>) {
    let (mut apart, mut sources) = (program.clone(), Table::from_iter(program.functions.ids()));
    let (mut pending, mut room) = (reachable.to_vec(), 0);
    let mut left = context.limit(limits::ROOM)
        + reachable.iter().map(|&id| program.functions[id].size()).sum::<usize>();
    pending.retain(|&id| !context.spares(&program.functions[id]));
    while let Some(id) = pending.pop() {
        // Each function of the program has a share of the room, for the copies that its calls lead to.
        if sources[id] == id {
            left += room;
            room = left.min(context.limit(limits::SHARE));
            left -= room;
        }
        let (mut function, source): (_, FnId) = (apart.functions[id].clone(), sources[id]);
        function.redirect(|callee| {
            let body = &program.functions[callee];
            if callee == source {
                id
            } else if shared[callee]
                && let Some(rest) = room.checked_sub(body.size())
            {
                room = rest;
                pending.push(sources.push(callee));
                apart.functions.push(body.clone())
            } else {
                callee
            }
        });
        apart.functions[id] = function;
    }
    (apart, sources)
}

pub fn run(program: &mut Program, context: &mut Context) {
    if program.sees_addresses {
        return;
    }
    let (reachable, cycles) = (program.reachable(), recursions(&program.functions));
    let (before, mut shared) =
        (Forecast::new(program, &reachable, context), program.functions.beside(false));
    for &id in &reachable {
        let function = &program.functions[id];
        shared[id] = function.role == Role::Inner
            && cycles.members[cycles.of[id.index()]].len() == 1
            && !context.spares(function)
            && before.is_spoilt(id, function);
    }
    if !shared.values().any(|&it| it) {
        return;
    }
    let (mut apart, sources) = apart(program, &reachable, &shared, context);
    let after = Forecast::new(&apart, &apart.reachable(), context);
    let (mut targets, mut known, mut kept) = (sources.clone(), HashMap::new(), Vec::new());
    for id in apart.reachable().into_iter().filter(|&id| sources[id] != id) {
        let (source, function) = (sources[id], &apart.functions[id]);
        let [old, new] = [before.signature(source, function), after.signature(id, function)];
        if new.iter().flatten().count() > old.iter().flatten().count() {
            targets[id] = *known.entry((source, new)).or_insert_with(|| {
                kept.push(id);
                FnId::new(program.functions.len() + kept.len() - 1)
            });
        }
    }
    for id in reachable.into_iter().chain(kept) {
        let function = &mut apart.functions[id];
        function.redirect(|callee| targets[callee]);
        if sources[id] == id {
            std::mem::swap(&mut program.functions[id], function);
        } else {
            let origin = Origin::with_fixed(sources[id], function.params().iter().map(|_| None));
            context.witness.origins.insert(program.functions.push(function.clone()), origin);
        }
    }
}
