//! Merges paths. An object stays virtual if it is virtual on every path.

use super::heap::{Binding, Heap, Node, Object, ObjectId};
use super::passing::{fit, flatten, observe};
use super::shape::Shape;
use super::writer::{Path, Writer};
use crate::ssa::{End, Mode, Type};
use std::collections::{BTreeMap, BTreeSet};

/// One value that is used after the paths meet.
pub struct Column {
    /// The value on each path.
    pub bindings: Vec<Binding>,
    pub ty: Type,
    /// The id of the object, if the value was a known object before the paths parted. It keeps that id after they meet.
    pub name: Option<ObjectId>,
}

/// Ends each of `paths` with a jump to a new block, and continues there. Returns the binding of each column in that
/// block.
pub fn merge(writer: &mut Writer, mut paths: Vec<Path>, columns: &[Column]) -> Vec<Binding> {
    let shapes = settle(writer, columns, &mut paths);
    let (join, mut jumps) = (writer.out.new_block(), vec![Vec::new(); paths.len()]);
    let mut after = Path { at: join, heap: Heap::default() };
    for (column, _) in columns.iter().zip(&shapes).filter(|(_, shape)| shape.is_none()) {
        paths[0].heap.copy_to(column.bindings[0], &mut after.heap);
    }
    let merged = columns.iter().zip(shapes).map(|(column, shape)| {
        let Some((shape, count)) = shape else { return column.bindings[0] };
        for ((path, jump), &binding) in paths.iter_mut().zip(&mut jumps).zip(&column.bindings) {
            jump.extend(writer.on(path, |writer| flatten(writer, binding, &shape, Mode::Own)));
        }
        let types = if shape.is_whole() { vec![column.ty] } else { shape.types() };
        let params: Vec<_> =
            types.into_iter().map(|ty| writer.out.new_block_param(join, ty)).collect();
        let binding = writer.on(&mut after, |writer| writer.receive(&shape, &params, count));
        column.name.map_or(binding, |name| {
            let node = after.heap.node(binding);
            after.heap.remove(binding);
            after.heap.insert(name, Object { count, node })
        })
    });
    let merged = merged.collect();
    for (path, args) in paths.iter().zip(jumps) {
        writer.out.blocks[path.at].end = End::Jump(join, args);
    }
    writer.path = after;
    merged
}

/// Allocates the objects that cannot stay virtual. Returns each column's shape and reference count, or `None` for a
/// column that is the same on all paths.
fn settle(
    writer: &mut Writer,
    columns: &[Column],
    paths: &mut [Path],
) -> Vec<Option<(Shape, u32)>> {
    loop {
        let mut references = vec![BTreeMap::new(); paths.len()];
        for (at, path) in paths.iter().enumerate() {
            columns
                .iter()
                .for_each(|column| refer(column.bindings[at], &path.heap, &mut references[at]));
        }
        // A join point may borrow its parameter, so nothing is freed or taken apart on the way.
        let movable = |at: usize| {
            let references: &BTreeMap<_, _> = &references[at];
            move |id: ObjectId, object: &Object, depth: usize| {
                references.get(&id) == Some(&1)
                    && (depth == 0 || object.count == 1)
                    && !matches!(&object.node, Node::Made(made) if made.memory.token.is_some())
            }
        };
        writer.spend(references.iter().map(|named| columns.len() + named.len()).sum());
        let (allocations, mut shapes) = (writer.allocations(), Vec::new());
        let mut known = BTreeMap::new();
        for Column { bindings, .. } in columns {
            if bindings.iter().all(|&binding| binding == bindings[0])
                && unchanged(bindings[0], paths, &mut known)
            {
                shapes.push(None);
                continue;
            }
            let (mut shape, mut counts) = (Shape::default(), BTreeSet::new());
            for (at, path) in paths.iter_mut().enumerate() {
                shape.add(&writer.on(path, |writer| observe(writer, bindings[at], &movable(at))));
                counts.extend(path.heap.virtual_object(bindings[at]).map(|object| object.count));
            }
            let shape =
                if counts.len() == 1 { shape.pruned(false, &|_| true) } else { Shape::WHOLE };
            for (at, path) in paths.iter_mut().enumerate() {
                writer.on(path, |writer| fit(writer, bindings[at], &shape, 0, &movable(at)));
            }
            shapes.push(Some((shape, counts.pop_first().unwrap_or(1))));
        }
        if writer.allocations() == allocations {
            return shapes;
        }
    }
}

/// Counts how many columns and fields refer to each object.
fn refer(binding: Binding, heap: &Heap, references: &mut BTreeMap<ObjectId, usize>) {
    if let Binding::Object(id) = binding
        && *references.entry(id).and_modify(|count| *count += 1).or_insert(1) == 1
    {
        heap.fields(binding).iter().for_each(|&field| refer(field, heap, references));
    }
}

/// Whether a value is the same on all paths. `known` has the answers so far, since objects share parts.
fn unchanged(binding: Binding, paths: &[Path], known: &mut BTreeMap<ObjectId, bool>) -> bool {
    let Binding::Object(id) = binding else { return true };
    if let Some(&answer) = known.get(&id) {
        return answer;
    }
    let first = &paths[0].heap;
    let answer = paths[1..].iter().all(|path| path.heap.object(id) == first.object(id))
        && first.fields(binding).iter().all(|&field| unchanged(field, paths, known));
    known.insert(id, answer);
    answer
}
