//! `ShareCommon`: making the equal parts of a value one object.

use super::hash::{mix, murmur};
use super::primitives;
use crate::object::{Array, Big, Bytes, Closure, Floats, Obj, Own, Ref, Str, tag};
use crate::stack;
use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::slice;

/// What an object is made of, if it is plain data. Two objects with equal parts are interchangeable.
#[derive(PartialEq)]
struct Parts<'a> {
    tag: u8,
    children: &'a [Obj],
    negative: bool,
    bytes: &'a [u8],
}

fn bytes_of<T: Copy>(numbers: &[T]) -> &[u8] {
    // SAFETY: it is called on numbers and pointers, which have no padding.
    unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), size_of_val(numbers)) }
}

fn parts(value: Ref<'_>) -> Option<Parts<'_>> {
    let object = Some(value.raw()).filter(|object| !object.is_tagged())?;
    // SAFETY: the tag says what the body is.
    unsafe {
        let mut parts =
            Parts { tag: object.object_tag(), children: &[], negative: false, bytes: &[] };
        match parts.tag {
            ..=tag::MAX_CTOR => {
                parts.children = slice::from_raw_parts(object.body(0), object.field_count());
                parts.bytes = object.scalar_bytes();
            }
            tag::ARRAY => parts.children = value.cast::<Array>().items(),
            tag::BYTES => parts.bytes = value.cast::<Bytes>().items(),
            tag::FLOATS => parts.bytes = bytes_of(value.cast::<Floats>().items()),
            tag::STRING => parts.bytes = value.cast::<Str>().items(),
            tag::BIG => {
                let (sign, words) = value.cast::<Big>().value().as_sign_words();
                (parts.negative, parts.bytes) = (sign.into(), bytes_of(words));
            }
            _ => return None,
        }
        Some(parts)
    }
}

/// The constructor or array `original` with other children, or itself if they are the same.
fn rebuilt(original: Ref<'_>, parts: &Parts<'_>, children: std::vec::Drain<'_, Own>) -> Own {
    if children.as_slice().iter().map(Own::raw).eq(parts.children.iter().copied()) {
        return original.to_own();
    }
    if parts.tag == tag::ARRAY {
        return children.collect::<Own<Array>>().any();
    }
    // SAFETY: the copy has the original's layout, and all of it is written.
    unsafe {
        let fields = children.len();
        let copy = Obj::blank_ctor(parts.tag, fields as u8, 0, parts.bytes.len());
        children.enumerate().for_each(|(index, child)| copy.set_field(index, child.into_raw()));
        let scalars = copy.body::<u8>(size_of_val(parts.children));
        scalars.copy_from_nonoverlapping(parts.bytes.as_ptr(), parts.bytes.len());
        Own::from_raw(copy)
    }
}

/// The memory of a traversal.
trait Tables {
    /// What `original` became, if it was seen before.
    fn recall(&mut self, original: Ref<'_>) -> Option<Own>;
    /// The one object equal to `candidate`, which is what `original` becomes.
    fn intern(&mut self, original: Ref<'_>, candidate: Own) -> Own;
}

/// Interns every object of `root`, children first, without recursion.
fn share_common(root: Ref<'_>, tables: &mut impl Tables) -> Own {
    let mut todo = vec![(root, false)];
    let mut done: Vec<Own> = Vec::new();
    while let Some((value, children_done)) = todo.pop() {
        let result = match parts(value) {
            None => value.to_own(),
            Some(parts) if children_done => {
                let children = done.drain(done.len() - parts.children.len()..);
                tables.intern(value, rebuilt(value, &parts, children))
            }
            Some(_) if let Some(known) = tables.recall(value) => known,
            Some(parts) => {
                todo.push((value, true));
                // SAFETY: children live as long as their parent.
                todo.extend(
                    parts
                        .children
                        .iter()
                        .rev()
                        .map(|&child| (unsafe { Ref::from_raw(child) }, false)),
                );
                continue;
            }
        };
        done.push(result);
    }
    done.pop().expect("the root has a result")
}

/// An object that is compared by its parts.
struct Shallow(Own);

impl PartialEq for Shallow {
    fn eq(&self, other: &Self) -> bool {
        eq(self.0.lend(), other.0.lend())
    }
}

impl Eq for Shallow {}

impl Hash for Shallow {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(hash(self.0.lend()));
    }
}

/// Tables for one call, during which the originals stay alive.
#[derive(Default)]
struct Transient {
    seen: HashMap<usize, Own>,
    interned: HashSet<Shallow>,
}

impl Tables for Transient {
    fn recall(&mut self, original: Ref<'_>) -> Option<Own> {
        self.seen.get(&original.raw().bits()).cloned()
    }

    fn intern(&mut self, original: Ref<'_>, candidate: Own) -> Own {
        let candidate = Shallow(candidate);
        let result = self.interned.get(&candidate).unwrap_or(&candidate).0.clone();
        self.interned.insert(candidate);
        self.seen.insert(original.raw().bits(), result.clone());
        result
    }
}

/// A `ShareCommon.State`: a Lean map and a Lean set, with the `StateFactoryImpl` that works them.
struct State<'a> {
    factory: Ref<'a>,
    map: Own,
    set: Own,
}

impl State<'_> {
    const MAP_FIND: usize = 1;
    const MAP_INSERT: usize = 2;
    const SET_FIND: usize = 3;
    const SET_INSERT: usize = 4;

    fn call<const N: usize>(&self, operation: usize, args: [Own; N]) -> Own {
        // SAFETY: a factory has these four functions, and each caller passes what its own takes.
        unsafe { self.factory.field::<Closure>(operation).to_own().apply(args) }
    }

    fn find(&self, operation: usize, table: &Own, key: Own) -> Option<Own> {
        let found = self.call(operation, [table.clone(), key]);
        // SAFETY: an `Option` that is not tagged has one field.
        (!found.raw().is_tagged()).then(|| unsafe { found.lend().field(0) }.to_own())
    }
}

impl Tables for State<'_> {
    fn recall(&mut self, original: Ref<'_>) -> Option<Own> {
        self.find(Self::MAP_FIND, &self.map, original.to_own())
    }

    fn intern(&mut self, original: Ref<'_>, candidate: Own) -> Own {
        let result = self.find(Self::SET_FIND, &self.set, candidate.clone()).unwrap_or_else(|| {
            let set = std::mem::replace(&mut self.set, Own::UNIT);
            self.set = self.call(Self::SET_INSERT, [set, candidate.clone()]);
            candidate
        });
        let map = std::mem::replace(&mut self.map, Own::UNIT);
        self.map = self.call(Self::MAP_INSERT, [map, original.to_own(), result.clone()]);
        result
    }
}

primitives! {
    "lean_sharecommon_eq" => fn eq(a: Ref<'_>, b: Ref<'_>) -> bool {
        a.raw() == b.raw() || parts(a).is_some_and(|a| Some(a) == parts(b))
    }

    "lean_sharecommon_hash" => fn hash(value: Ref<'_>) -> u64 {
        match parts(value) {
            Some(parts) => murmur(parts.bytes, murmur(bytes_of(parts.children), parts.tag.into())),
            None => mix(0, value.raw().bits() as u64),
        }
    }

    "lean_sharecommon_quick" => fn quick(value: Ref<'_>) -> Own {
        share_common(value, &mut Transient::default())
    }

    /// # Safety
    /// `factory` is a `ShareCommon.StateFactory`, and `state` one of its states.
    "lean_state_sharecommon" => unsafe fn with_state(factory: Ref<'_>, state: Own, value: Ref<'_>) -> Own {
        // SAFETY: a state is a pair.
        let [map, set] = unsafe { state.into_fields() };
        let mut state = State { factory, map, set };
        let result = stack::enter(|| share_common(value, &mut state));
        Own::ctor(0, [result, Own::ctor(0, [state.map, state.set])])
    }
}
