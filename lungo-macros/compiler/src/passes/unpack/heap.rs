//! The objects that are, or were, virtual on one path.

use super::shape::{Layout, Origin, Shape};
use crate::limits::unpack as limits;
use crate::ssa::Atom;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectId(pub u32);

/// What a variable of the source stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Plain(Atom),
    Object(ObjectId),
}

#[derive(Clone, PartialEq)]
pub struct Object {
    pub count: u32,
    pub node: Node,
}

#[derive(Clone, PartialEq)]
pub enum Node {
    /// The object has been allocated.
    Real(Atom),
    /// A tagged scalar whose value is known only at run time.
    Tagged(Atom),
    Made(Rc<Made>),
    /// An object that arrived in parts, and whose constructor is known only at run time.
    Packed(Rc<Shape>, Vec<Atom>),
    /// The memory that a virtual object would have had.
    Token(Memory),
}

#[derive(Clone, PartialEq)]
pub struct Made {
    pub layout: Layout,
    pub fields: Vec<Binding>,
    pub scalars: Vec<Atom>,
    pub memory: Memory,
    /// A bound on how deep virtual objects nest in this one, and so on the depth of this pass's recursion.
    pub height: usize,
}

/// Where the memory of a virtual object would have come from.
#[derive(Clone, Default, PartialEq)]
pub struct Memory {
    /// The reuse token whose memory the object would take, and whether the tag in that memory must change.
    pub token: Option<(Atom, bool)>,
    /// The parameters and results that passed the object in parts, and so avoided allocating it.
    pub origins: Vec<Origin>,
}

/// An object that has been released is absent, and valid code does not name it again.
#[derive(Clone, Default)]
pub struct Heap(BTreeMap<ObjectId, Object>);

impl Heap {
    pub fn insert(&mut self, id: ObjectId, object: Object) -> Binding {
        self.0.insert(id, object);
        Binding::Object(id)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn remove(&mut self, binding: Binding) {
        if let Binding::Object(id) = binding {
            self.0.remove(&id);
        }
    }

    /// # Panics
    /// If it has been released. The pipeline then runs the pass again, without this function.
    pub fn object(&self, id: ObjectId) -> &Object {
        self.0.get(&id).expect("a virtual object is used after its last release")
    }

    pub fn node(&self, binding: Binding) -> Node {
        match binding {
            Binding::Plain(atom) => Node::Real(atom),
            Binding::Object(id) => self.object(id).node.clone(),
        }
    }

    pub fn set_node(&mut self, binding: Binding, node: Node) {
        if let Binding::Object(id) = binding {
            self.0.entry(id).and_modify(|object| object.node = node);
        }
    }

    /// The object, if `binding` is still a virtual value.
    pub fn virtual_object(&mut self, binding: Binding) -> Option<&mut Object> {
        let Binding::Object(id) = binding else { return None };
        self.0.get_mut(&id).filter(|object| matches!(object.node, Node::Made(_) | Node::Packed(..)))
    }

    pub fn height(&self, binding: Binding) -> usize {
        match self.node(binding) {
            Node::Made(made) => made.height,
            Node::Packed(..) => limits::DEPTH,
            Node::Real(_) | Node::Tagged(_) | Node::Token(_) => 0,
        }
    }

    /// The fields of `binding`, if it is a virtual constructor.
    pub fn fields(&self, binding: Binding) -> &[Binding] {
        match binding {
            Binding::Object(id) if let Node::Made(made) = &self.object(id).node => &made.fields,
            _ => &[],
        }
    }

    /// Copies `binding`, and what it holds, into `other`.
    pub fn copy_to(&self, binding: Binding, other: &mut Heap) {
        if let Binding::Object(id) = binding
            && other.0.insert(id, self.object(id).clone()).is_none()
        {
            self.fields(binding).iter().for_each(|&field| self.copy_to(field, other));
        }
    }
}
