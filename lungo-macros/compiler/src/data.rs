//! Objects that are laid out at compile time.

use super::flow::{FnId, Slot, StaticId, Value};
use lungo_ir::code::Ctor;
use std::collections::HashMap;

/// A persistent object. It holds only tagged scalars and earlier objects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Static {
    Str(String),
    Ctor {
        ctor: Ctor,
        fields: Vec<Value>,
        scalars: Vec<(Slot, u64)>,
    },
    Closure {
        code: FnId,
        arity: usize,
        captures: Vec<Value>,
    },
    /// An array, unless empty, is an earlier one and a last element: Lean builds literals so.
    Array(Option<(StaticId, Value)>),
}

/// The static objects of a program, each once.
#[derive(Default)]
pub struct Data {
    objects: Vec<Static>,
    ids: HashMap<Static, StaticId>,
}

impl Data {
    pub fn intern(&mut self, object: Static) -> Value {
        Value::Static(*self.ids.entry(object).or_insert_with_key(|object| {
            self.objects.push(object.clone());
            self.objects.len() - 1
        }))
    }

    pub fn get(&self, id: StaticId) -> &Static {
        &self.objects[id]
    }

    /// The values that an object holds.
    pub fn children(&self, id: StaticId) -> Vec<Value> {
        match self.get(id) {
            Static::Str(_) => Vec::new(),
            Static::Ctor { fields: values, .. } | Static::Closure { captures: values, .. } => {
                values.clone()
            }
            Static::Array(last) => {
                let earlier = |&(id, _): &(StaticId, Value)| match self.get(id) {
                    Static::Array(last) => *last,
                    _ => None,
                };
                let mut values: Vec<_> =
                    std::iter::successors(*last, earlier).map(|last| last.1).collect();
                values.reverse();
                values
            }
        }
    }
}
