//! The instructions that are carried out at compile time, on virtual objects and on constants.

use super::heap::{Binding, Made, Memory, Node};
use super::immortal::is_worth_unboxing;
use super::shape::Layout;
use super::writer::Writer;
use crate::limits::{VECTOR, unpack as limits};
use crate::primitive::{Fold, Operand, Primitive};
use crate::ssa::{Atom, Op, Slot, Type};
use std::rc::Rc;

/// The results of `op`, if it needs no instruction of its own.
pub fn absorb(writer: &mut Writer, op: &Op, args: &[Binding]) -> Option<Vec<Binding>> {
    match *op {
        Op::Alloc(ctor) => {
            return Some(vec![construct(
                writer,
                Layout::Ctor(ctor, Vec::new()),
                args,
                Memory::default(),
            )]);
        }
        Op::Array => {
            return Some(vec![construct(
                writer,
                Layout::Array(args.len()),
                args,
                Memory::default(),
            )]);
        }
        Op::Primitive(primitive) => return Some(vec![on_array(writer, primitive, args)?]),
        _ => {}
    }
    let (&subject, others) = args.split_first()?;
    let result = match (op, writer.node(subject)) {
        (&Op::Box(ty), Node::Real(number)) if is_worth_unboxing(ty) => {
            let (layout, fields, memory) = (Layout::Boxed(ty), Vec::new(), Memory::default());
            writer.add(
                1,
                Node::Made(Rc::new(Made {
                    layout,
                    fields,
                    scalars: vec![number],
                    memory,
                    height: 1,
                })),
            )
        }
        (&Op::Reuse { ctor, update_tag, .. }, token) => {
            let memory = match token {
                Node::Real(Atom::Tagged(_)) => Memory::default(),
                Node::Real(token) => {
                    Memory { token: Some((token, update_tag)), origins: Vec::new() }
                }
                Node::Token(memory) => memory,
                _ => return None,
            };
            writer.path.heap.remove(subject);
            construct(writer, Layout::Ctor(ctor, Vec::new()), others, memory)
        }
        (Op::Open { objects, taken }, _) => open(writer, subject, *objects, taken, others),
        (Op::Dec(_), _) | (Op::Del, Node::Token(_)) => {
            writer.release(subject);
            return Some(Vec::new());
        }
        (Op::Inc(..) | Op::Uncounted, Node::Tagged(_)) => return Some(Vec::new()),
        (&Op::Inc(count, _), _) => {
            return writer.retain_virtual(subject, count).map(|()| Vec::new());
        }
        (&Op::SetScalar(slot), Node::Made(_)) => {
            return set_scalar(writer, subject, slot, others[0]).map(|()| Vec::new());
        }
        (&Op::Field(index), Node::Made(made)) if matches!(made.layout, Layout::Ctor(..)) => {
            *made.fields.get(index as usize)?
        }
        (&Op::Unbox(ty), Node::Made(made)) if made.layout == Layout::Boxed(ty) => {
            Binding::Plain(made.scalars[0])
        }
        (Op::Scalar(slot), Node::Made(made)) => {
            let Layout::Ctor(_, slots) = &made.layout else { return None };
            Binding::Plain(made.scalars[slots.iter().position(|known| known == slot)?])
        }
        (_, Node::Real(atom)) => Binding::Plain(writer.program.data.read(op, atom)?),
        _ => return None,
    };
    Some(vec![result])
}

/// The result of a primitive that measures a virtual array, or reads, writes or swaps at literal indices.
fn on_array(
    writer: &mut Writer,
    primitive: &'static Primitive,
    args: &[Binding],
) -> Option<Binding> {
    let (fold, indexing) = (primitive.fold()?, Op::Primitive(primitive).indexing());
    let (at, places) = indexing.or((fold == Fold::ArraySize).then_some((0, 0..0)))?;
    let (array, node) = (args[at], writer.node(args[at]));
    let mut elements = match &node {
        Node::Made(made) if matches!(made.layout, Layout::Array(_)) => made.fields.clone(),
        // An update makes a copy of a static array.
        &Node::Real(literal) if primitive.updates_first() => {
            let elements = writer.program.data.short_array(literal, VECTOR)?;
            elements.into_iter().map(Binding::Plain).collect()
        }
        _ => return None,
    };
    let len = elements.len();
    let literal = |index: &Binding| match index {
        Binding::Plain(index) => index.index().filter(|&index| index < len),
        Binding::Object(_) => None,
    };
    let indices = args[places].iter().map(literal).collect::<Option<Vec<_>>>()?;
    let mut written = None;
    match (fold, &indices[..]) {
        (Fold::ArraySwap, &[one, other]) => elements.swap(one, other),
        (Fold::ArraySet, &[index]) => {
            written = Some((index, std::mem::replace(&mut elements[index], args[at + 2])));
        }
        (_, &[index]) => {
            if matches!(primitive.result, Operand::Own(_)) {
                writer.retain(elements[index]);
            }
            return Some(elements[index]);
        }
        _ => return Some(Binding::Plain(primitive.length(len))),
    }
    let mut memory = Memory::default();
    if let Node::Made(made) = node {
        if writer.path.heap.virtual_object(array)?.count == 1 {
            writer.path.heap.remove(array);
            written.into_iter().for_each(|(_, old)| writer.release(old));
            memory.clone_from(&made.memory);
        } else {
            let kept = (0..len).filter(|&at| written.is_none_or(|(index, _)| at != index));
            kept.for_each(|at| writer.retain(elements[at]));
            writer.release(array);
        }
    }
    Some(construct(writer, Layout::Array(len), &elements, memory))
}

fn construct(writer: &mut Writer, layout: Layout, fields: &[Binding], memory: Memory) -> Binding {
    let mut height = 1;
    for &field in fields {
        if writer.path.heap.height(field) >= limits::HEIGHT {
            writer.materialize(field);
        }
        height = height.max(writer.path.heap.height(field) + 1);
    }
    let made = Made { layout, fields: fields.to_vec(), scalars: Vec::new(), memory, height };
    writer.add(1, Node::Made(Rc::new(made)))
}

fn set_scalar(writer: &mut Writer, object: Binding, slot: Slot, number: Binding) -> Option<()> {
    let number = writer.materialize(number);
    let Node::Made(made) = &mut writer.path.heap.virtual_object(object)?.node else { return None };
    let made = Rc::make_mut(made);
    match made.layout.place_of(slot)? {
        (at, true) => made.scalars.insert(at, number),
        (at, false) => made.scalars[at] = number,
    }
    Some(())
}

/// The token. `fields` are what the source read at `taken`.
fn open(
    writer: &mut Writer,
    object: Binding,
    objects: u32,
    taken: &[u32],
    fields: &[Binding],
) -> Binding {
    let count = writer.path.heap.virtual_object(object).map(|object| object.count);
    match writer.node(object) {
        Node::Made(made)
            if count == Some(1)
                && taken
                    .iter()
                    .zip(fields)
                    .all(|(&at, field)| made.fields.get(at as usize) == Some(field)) =>
        {
            writer.release_fields(&made, taken);
            writer.path.heap.remove(object);
            let token = made.memory.token.map(|(token, _)| (token, true));
            // A node of a tree would have been reused by each level. Which object reuses a structure is mere chance.
            let origins = if made.layout.is_first() { &[][..] } else { &made.memory.origins };
            writer.add(1, Node::Token(Memory { token, origins: origins.to_vec() }))
        }
        Node::Made(_) | Node::Real(Atom::Static(_)) => {
            fields.iter().for_each(|&field| writer.retain(field));
            writer.release(object);
            Binding::Plain(Atom::UNIT)
        }
        // The fields may be known by names that do not show whose they are. `cheapen_counts` takes those that do.
        _ => {
            let real = writer.materialize(object);
            fields.iter().for_each(|&field| writer.retain(field));
            let token = writer.compute(
                Op::Open { objects, taken: Vec::new() },
                vec![real],
                &[Type::TObject],
            );
            Binding::Plain(token[0])
        }
    }
}
