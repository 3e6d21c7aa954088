//! Passing a value in parts: finding the shape that it has, and putting it into the one agreed.

use super::heap::{Binding, Node, Object, ObjectId};
use super::immortal::Immortal;
use super::shape::{Layout, MAX_DEPTH, Rest, Shape};
use super::writer::Writer;
use crate::ssa::{Atom, End, Mode, Op, Program};
use lungo_ir::code::Type;

/// Says which objects may be passed in parts, given how deep they lie in what is passed.
pub trait Movable: Fn(ObjectId, &Object, usize) -> bool {}

impl<F: Fn(ObjectId, &Object, usize) -> bool> Movable for F {}

fn moves(writer: &Writer, binding: Binding, depth: usize, movable: &impl Movable) -> bool {
    matches!(binding, Binding::Object(id) if movable(id, writer.path.heap.object(id), depth))
}

/// The shape in which `binding` could be passed as it is now.
pub fn observe(writer: &Writer, binding: Binding, depth: usize, movable: &impl Movable) -> Shape {
    match writer.node(binding) {
        Node::Real(atom) => writer
            .immortal(atom)
            .map_or(Shape::WHOLE, |it| observe_immortal(writer.program, it, depth)),
        Node::Tagged(_) => Shape::TAGGED,
        _ if depth == MAX_DEPTH || !moves(writer, binding, depth, movable) => Shape::WHOLE,
        Node::Token(_) => Shape::WHOLE,
        Node::Packed(shape, _) => shape.limited(MAX_DEPTH - depth),
        Node::Made(made) => {
            let fields =
                made.fields.iter().map(|&field| observe(writer, field, depth + 1, movable));
            Shape::of(made.layout.clone(), fields.collect(), made.memory.origins.clone())
        }
    }
}

fn observe_immortal(program: &Program, immortal: Immortal, depth: usize) -> Shape {
    match immortal {
        Immortal::Atom(Atom::Tagged(_)) => Shape::TAGGED,
        _ if depth < MAX_DEPTH
            && let Some(parts) = immortal.parts(program) =>
        {
            let fields =
                parts.fields.iter().map(|&field| observe_immortal(program, field, depth + 1));
            Shape::of(parts.layout, fields.collect(), Vec::new())
        }
        _ => Shape::WHOLE,
    }
}

/// Allocates the parts of `binding` that `shape` wants whole. That can change other objects, so do it
/// for all that is passed, and look again, before [`flatten`].
pub fn fit(
    writer: &mut Writer,
    binding: Binding,
    shape: &Shape,
    depth: usize,
    movable: &impl Movable,
) {
    let moves = moves(writer, binding, depth, movable);
    match writer.node(binding) {
        Node::Packed(..) if moves && !shape.is_whole() => {}
        Node::Made(made) if moves && let Some(case) = shape.case_of(&made.layout) => {
            for (&field, shape) in made.fields.iter().zip(&shape.variants[case].fields) {
                fit(writer, field, shape, depth + 1, movable);
            }
        }
        _ => drop(writer.materialize(binding)),
    }
}

/// The values that pass `binding` in `shape`.
pub fn flatten(writer: &mut Writer, binding: Binding, shape: &Shape, mode: Mode) -> Vec<Atom> {
    let packed = match writer.node(binding) {
        _ if shape.is_whole() => return vec![writer.materialize(binding)],
        Node::Tagged(atom) | Node::Real(atom @ Atom::Tagged(_)) => {
            return shape.pack(shape.variants.len(), &[atom]);
        }
        Node::Packed(own, atoms) if own.is_laid_out_as(shape) => atoms,
        Node::Packed(..) => writer
            .each_case(binding, &shape.types(), &|writer| flatten(writer, binding, shape, mode)),
        Node::Made(made) if let Some(case) = shape.case_of(&made.layout) => {
            flatten_case(writer, shape, case, &made.fields, &made.scalars, mode)
        }
        Node::Made(_) | Node::Real(_) | Node::Token(_) => {
            let real = writer.materialize(binding);
            return take_apart(writer, real, shape, mode);
        }
    };
    if mode == Mode::Own {
        writer.discard(binding);
    }
    packed
}

fn flatten_case(
    writer: &mut Writer,
    shape: &Shape,
    case: usize,
    fields: &[Binding],
    scalars: &[Atom],
    mode: Mode,
) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for (&field, shape) in fields.iter().zip(&shape.variants[case].fields) {
        atoms.extend(flatten(writer, field, shape, mode));
    }
    atoms.extend(scalars);
    shape.pack(case, &atoms)
}

/// Passes a real value in a shape that has variants.
fn take_apart(writer: &mut Writer, real: Atom, shape: &Shape, mode: Mode) -> Vec<Atom> {
    let plain = |atoms: &[Atom]| atoms.iter().copied().map(Binding::Plain).collect::<Vec<_>>();
    if let Some(parts) = writer.immortal(real).and_then(|immortal| immortal.parts(writer.program))
        && let Some(case) = shape.case_of(&parts.layout)
    {
        let [fields, scalars] = [parts.fields, parts.scalars]
            .map(|all| Vec::from_iter(all.into_iter().map(|it| writer.load(it))));
        return flatten_case(writer, shape, case, &plain(&fields), &scalars, Mode::Lent);
    }
    assert!(shape.rest == Rest::Any, "a real value is passed in a shape that has no place for one");
    let (join, results) = writer.join(&shape.types());
    for (case, variant) in shape.variants.iter().enumerate() {
        let Layout::Ctor(ctor, ref slots) = variant.layout else { continue };
        // With 32-bit words, a header does not tell this constructor from one with a scalar in its padding.
        let on = writer.compute(
            Op::Is { ctor, padding: ctor.objects % 2 == 1 },
            vec![real],
            &[Type::U8],
        )[0];
        let (no, yes) = writer.out.branch(writer.path.at, on);
        writer.path.at = yes;
        let types = [vec![Type::TObject; variant.fields.len()], variant.layout.scalars()].concat();
        let parts = writer.compute(Op::Parts(ctor, slots.clone()), vec![real], &types);
        let (fields, scalars) = parts.split_at(variant.fields.len());
        match mode {
            Mode::Lent => {}
            _ if fields.is_empty() => writer.run(Op::DEC, vec![real]),
            _ => writer.run(
                Op::Release { taken: (0..ctor.objects).collect(), layout: Some(ctor) },
                [&[real], fields].concat(),
            ),
        }
        let atoms = flatten_case(writer, shape, case, &plain(fields), scalars, mode);
        writer.end(End::Jump(join, atoms));
        writer.path.at = no;
    }
    writer.end(End::Jump(join, shape.pack(shape.variants.len(), &[real])));
    writer.path.at = join;
    results
}
