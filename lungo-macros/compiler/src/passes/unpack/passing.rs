//! Passing a value in parts: finding the shape that it has, and converting it to the shape that the receiver expects.

use super::heap::{Binding, Node, Object, ObjectId};
use super::immortal::Immortal;
use super::shape::{Layout, Rest, Shape};
use super::writer::Writer;
use crate::limits::unpack as limits;
use crate::ssa::{Atom, End, Mode, Op, Static, Type};

/// Says which objects may be passed in parts, given how deep they lie in what is passed.
pub trait Movable: Fn(ObjectId, &Object, usize) -> bool {}

impl<F: Fn(ObjectId, &Object, usize) -> bool> Movable for F {}

fn moves(writer: &Writer, binding: Binding, depth: usize, movable: &impl Movable) -> bool {
    matches!(binding, Binding::Object(id) if movable(id, writer.path.heap.object(id), depth))
}

/// The shape in which `binding` could be passed as it is now.
///
/// Parts can be shared, so their number can grow exponentially with their depth. This looks only as deep
/// as a fixed number of them takes it.
pub fn observe(writer: &Writer, binding: Binding, movable: &impl Movable) -> Shape {
    let within = |limit: usize| {
        let mut observer = Observer { writer, movable, limit, parts: 0 };
        let shape = observer.value(binding, 0);
        writer.spend(observer.parts);
        shape
    };
    (1..=limits::DEPTH).rev().find_map(within).unwrap_or(Shape::WHOLE)
}

/// Its methods give nothing once they have seen too many parts.
struct Observer<'a, M> {
    writer: &'a Writer<'a>,
    movable: &'a M,
    /// The depth from which all is whole.
    limit: usize,
    parts: usize,
}

impl<M: Movable> Observer<'_, M> {
    fn count(&mut self, parts: usize) -> Option<()> {
        self.parts += parts;
        (self.parts <= limits::PARTS).then_some(())
    }

    fn value(&mut self, binding: Binding, depth: usize) -> Option<Shape> {
        Some(match self.writer.node(binding) {
            Node::Real(atom) if let Some(immortal) = self.writer.immortal(atom) => {
                self.immortal(immortal, depth)?
            }
            Node::Tagged(_) => Shape::TAGGED,
            Node::Real(_) | Node::Token(_) => Shape::WHOLE,
            _ if depth == self.limit || !moves(self.writer, binding, depth, self.movable) => {
                Shape::WHOLE
            }
            Node::Packed(shape, _) => {
                let shape = shape.limited(self.limit - depth);
                self.count(shape.size())?;
                shape
            }
            Node::Made(made) => {
                self.count(made.fields.len())?;
                let fields = made.fields.iter().map(|&field| self.value(field, depth + 1));
                let fields = fields.collect::<Option<_>>()?;
                Shape::of(made.layout.clone(), fields, made.memory.origins.clone())
            }
        })
    }

    fn immortal(&mut self, immortal: Immortal, depth: usize) -> Option<Shape> {
        Some(match immortal {
            Immortal::Atom(Atom::Tagged(_)) => Shape::TAGGED,
            _ if depth < self.limit
                && let Some(parts) = immortal.parts(self.writer.program) =>
            {
                self.count(parts.fields.len())?;
                let fields = parts.fields.iter().map(|&field| self.immortal(field, depth + 1));
                Shape::of(parts.layout, fields.collect::<Option<_>>()?, Vec::new())
            }
            _ => Shape::WHOLE,
        })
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
        // The layout of a static value is known, and is not tested for one that it does not have.
        let may_fit =
            |value: &Static| matches!(value, Static::Ctor { ctor: own, .. } if *own == ctor);
        if !writer.program.data.of(real).is_none_or(may_fit) {
            continue;
        }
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
