//! Rewrites the calls and returns of one function to follow the program's plan for arguments and results.

use super::heap::{Binding, Node, Object, ObjectId};
use super::passing::{Movable, fit, flatten, observe};
use super::plan::{Place, Plan};
use super::shape::{Layout, Rest, Shape};
use super::writer::Writer;
use crate::limits::unpack as limits;
use crate::ssa::{Atom, FnId, Mode};
use std::rc::Rc;

/// Which objects can be passed to or from a function in parts. The caller keeps a borrowed object, so the callee might
/// allocate a second copy of it. That is allowed only with `copies`.
fn movable(mode: Mode, copies: bool) -> impl Movable {
    move |_: ObjectId, object: &Object, _: usize| match mode {
        Mode::Lent => copies && matches!(object.node, Node::Made(_)),
        _ => object.count == 1,
    }
}

/// The values in which the function `user` returns `binding` at `place`.
pub fn results(
    writer: &mut Writer,
    plan: &mut Plan,
    user: FnId,
    place: Option<Place>,
    binding: Binding,
) -> Vec<Atom> {
    let Some(place) = place else { return vec![writer.materialize(binding)] };
    loop {
        plan.offer(place, observe(writer, binding, &movable(Mode::Own, plan.copies)));
        let shape = plan.shape(Some(place), user).expect("something has been passed");
        let allocations = writer.allocations();
        fit(writer, binding, &shape, 0, &movable(Mode::Own, plan.copies));
        if writer.allocations() == allocations {
            return flatten(writer, binding, &shape, Mode::Own);
        }
    }
}

/// Chooses the version of `callee` that `user` calls with `args`, and gives the values to pass.
pub fn arguments(
    writer: &mut Writer,
    plan: &mut Plan,
    user: FnId,
    callee: FnId,
    args: &[Binding],
) -> (FnId, Vec<Atom>) {
    let modes = &plan.program.functions[callee].modes;
    let mut args = args.to_vec();
    for (index, arg) in args.iter_mut().enumerate() {
        if plan.copies
            && matches!(arg, Binding::Object(_))
            && modes[index] == Mode::Own
            && may_take_parts(plan, user, callee, index)
        {
            *arg = writer.unshared(*arg, limits::COPIED_DEPTH);
        }
    }
    loop {
        let allocations = writer.allocations();
        let shapes: Vec<_> = (0..args.len())
            .map(|index| parameter(writer, plan, user, callee, index, args[index]))
            .collect();
        let unpacked =
            (0..args.len()).filter(|&index| shapes[index].is_some()).map(|index| 1 << index);
        let version = plan.version(callee, unpacked.sum()).unwrap_or(callee);
        if version == callee {
            return (callee, args.iter().map(|&arg| writer.materialize(arg)).collect());
        }
        let shapes: Vec<_> = shapes
            .into_iter()
            .map(|shape| shape.unwrap_or_else(|| Rc::new(Shape::WHOLE)))
            .collect();
        let all = || args.iter().zip(&shapes).zip(modes);
        all().for_each(|((&arg, shape), &mode)| {
            fit(writer, arg, shape, 0, &movable(mode, plan.copies))
        });
        if writer.allocations() == allocations {
            return (
                version,
                all()
                    .flat_map(|((&arg, shape), &mode)| flatten(writer, arg, shape, mode))
                    .collect(),
            );
        }
    }
}

/// Whether `callee` looks inside its parameter at `index`, and is not known to need it whole.
fn may_take_parts(plan: &mut Plan, user: FnId, callee: FnId, index: usize) -> bool {
    is_wanted(plan, callee, index)
        && plan.shape(Some(Place::Param(callee, index)), user).is_none_or(|shape| !shape.is_whole())
}

fn is_wanted(plan: &Plan, callee: FnId, index: usize) -> bool {
    let param = plan.program.functions[callee].params()[index];
    plan.demand.var(callee, param) && !plan.spares(callee) && index < 64
}

/// The shape in which to pass an argument, unless that is whole.
fn parameter(
    writer: &Writer,
    plan: &mut Plan,
    user: FnId,
    callee: FnId,
    index: usize,
    arg: Binding,
) -> Option<Rc<Shape>> {
    let function = &plan.program.functions[callee];
    is_wanted(plan, callee, index).then_some(())?;
    let mode = function.modes[index];
    let offered = observe(writer, arg, &movable(mode, plan.copies));
    let most = if offered.has_array() { limits::VECTOR_VARS } else { limits::VERSIONED_VARS };
    (function.vars.len() <= most).then_some(())?;
    let worthwhile = |layout: &Layout| match writer.node(arg) {
        // A constant is worth a version as the first state of a loop.
        Node::Real(_) => mode == Mode::Own && layout.is_first() && plan.enters_loop[callee],
        _ => layout.is_first() || layout.objects() <= 1,
    };
    let layouts = || offered.variants.iter().map(|variant| &variant.layout);
    if offered.rest != Rest::Nothing || !layouts().all(worthwhile) {
        return None;
    }
    let place = Place::Param(callee, index);
    plan.offer(place, offered.clone());
    plan.shape(Some(place), user)
        .filter(|shape| layouts().all(|layout| shape.case_of(layout).is_some()))
}
