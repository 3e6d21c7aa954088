//! `Std.HashMap` and `Std.TreeMap`, through operations that Lean compiled for each type of key.

use super::handle::{Handle, Held, Object, read};
use super::repr::{LeanType, Repr, take};
use super::sequence::ArrayOf;
use crate::Nat;
use crate::object::{Own, Ref};
use alloc::borrow::ToOwned;
use core::fmt;

/// One kind of Lean map with keys of type `K`. Keys and values are boxed.
///
/// # Safety
/// The operations are Lean's own, for one map type. Each needs arguments of the types that it takes.
#[expect(missing_docs, clippy::missing_safety_doc, reason = "stated once, above")]
pub unsafe trait MapOps<K>: 'static {
    /// Whether `get`, `size` and `entries` keep nothing of a map that is only data, but in their results.
    fn reads_are_transient() -> bool;

    unsafe fn empty() -> Own;
    unsafe fn insert(map: Own, key: Own, value: Own) -> Own;
    unsafe fn erase(map: Own, key: Own) -> Own;
    unsafe fn get(map: Ref<'_>, key: Own) -> Own;
    unsafe fn size(map: Ref<'_>) -> Own;
    unsafe fn entries(map: Ref<'_>) -> Own;
}

/// A [`Handle`] to a Lean `Std.HashMap` or `Std.TreeMap`.
///
/// An expansion that needs one names it `HashMap<K, V>` or `TreeMap<K, V>`. Keys are hashed and
/// compared by Lean's instances. Updates are in place unless a clone is alive. If an update panics
/// or is stopped, the map is lost, and each later use of it panics.
pub struct Map<K, V, Kind>(Option<Object<(K, V, Kind)>>);

const LOST: &str = "this map lost its entries to a panic or a stop during an update";

impl<K, V, Kind> Map<K, V, Kind> {
    fn vacate(&mut self) -> Own {
        // A call that is stopped already would lose the entries for nothing.
        crate::stop::check();
        self.0.take().expect(LOST).into_own()
    }
}

impl<K: LeanType, V: LeanType, Kind: MapOps<K>> Map<K, V, Kind> {
    /// Whether a read is over, with all that it found released, when its method returns.
    fn is_transient() -> bool {
        K::Repr::PLAIN && V::Repr::PLAIN && Kind::reads_are_transient()
    }

    /// An empty map.
    pub fn new() -> Self {
        // SAFETY: the result is such a map.
        unsafe { take::<Self>(Kind::empty()) }
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        // SAFETY: this is such a map, and its size is a `Nat`.
        let size = unsafe { take::<Nat>(Kind::size(read(self, Kind::reads_are_transient()))) };
        usize::try_from(size).unwrap_or(usize::MAX)
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A copy of the value for `key`.
    pub fn get(&self, key: &(impl ToOwned<Owned = K> + ?Sized)) -> Option<V> {
        // SAFETY: the result is an `Option` of this map's values.
        unsafe { take::<Option<V::Repr>>(self.find(&key.to_owned())) }
    }

    /// Whether there is an entry for `key`.
    pub fn contains_key(&self, key: &(impl ToOwned<Owned = K> + ?Sized)) -> bool {
        self.find(&key.to_owned()).lend().tag() != 0
    }

    fn find(&self, key: &K) -> Own {
        // SAFETY: this is such a map, and that is one of its keys.
        unsafe { Kind::get(read(self, Self::is_transient()), K::Repr::encode(key)) }
    }

    /// Sets the value for `key`.
    pub fn insert(&mut self, key: K, value: V) {
        let (key, value) = (K::Repr::encode(&{ key }), V::Repr::encode(&{ value }));
        // SAFETY: the three have the types of this map.
        *self = unsafe { take::<Self>(Kind::insert(self.vacate(), key, value)) };
    }

    /// Removes the entry for `key`, and gives its value.
    pub fn remove(&mut self, key: &(impl ToOwned<Owned = K> + ?Sized)) -> Option<V> {
        let value = self.get(key)?;
        let key = K::Repr::encode(&key.to_owned());
        // SAFETY: this is such a map, and that is one of its keys.
        *self = unsafe { take::<Self>(Kind::erase(self.vacate(), key)) };
        Some(value)
    }

    /// Copies of the entries, in Lean's order: for a `TreeMap`, by key.
    pub fn iter(&self) -> alloc::vec::IntoIter<(K, V)> {
        // SAFETY: the result is an `Array` of this map's pairs.
        unsafe {
            take::<ArrayOf<(K::Repr, V::Repr)>>(Kind::entries(read(self, Self::is_transient())))
        }
        .into_iter()
    }
}

// SAFETY: the object is the value.
unsafe impl<K: LeanType, V: LeanType, Kind: 'static> Repr for Map<K, V, Kind> {
    type Value = Self;

    fn encode(map: &Self) -> Own {
        map.object().to_own()
    }

    unsafe fn decode(object: Ref<'_>) -> Self {
        // SAFETY: what this decodes is a map of this kind, with these keys and values.
        Map(Some(unsafe { Object::new(object.to_own()) }))
    }

    unsafe fn take(object: Own) -> Self {
        // SAFETY: what this decodes is a map of this kind, with these keys and values.
        Map(Some(unsafe { Object::new(object) }))
    }
}

// SAFETY: `Kind` and `K` settle the instances, so this is one Lean type.
unsafe impl<K: LeanType, V: LeanType, Kind: 'static> LeanType for Map<K, V, Kind> {
    type Repr = Self;
}

// SAFETY: it holds nothing but the object.
unsafe impl<K: LeanType, V: LeanType, Kind: 'static> Handle for Map<K, V, Kind> {
    #[inline]
    fn held(&self) -> &Held {
        self.0.as_ref().expect(LOST).held()
    }

    fn ready_for_threads(&mut self, objects: usize) {
        self.0.as_mut().expect(LOST).ready_for_threads(objects);
    }

    #[inline]
    fn into_object(mut self) -> Own {
        self.vacate()
    }
}

impl<K, V, Kind> Clone for Map<K, V, Kind> {
    fn clone(&self) -> Self {
        Map(self.0.clone())
    }
}

impl<K: LeanType, V: LeanType, Kind: MapOps<K>> Default for Map<K, V, Kind> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: LeanType, V: LeanType, Kind: MapOps<K>> Extend<(K, V)> for Map<K, V, Kind> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.insert(key, value));
    }
}

impl<K: LeanType, V: LeanType, Kind: MapOps<K>> FromIterator<(K, V)> for Map<K, V, Kind> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}

impl<K: LeanType, V: LeanType, Kind: MapOps<K>> IntoIterator for &Map<K, V, Kind> {
    type Item = (K, V);
    type IntoIter = alloc::vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K, V, Kind> fmt::Debug for Map<K, V, Kind>
where
    K: LeanType + fmt::Debug,
    V: LeanType + fmt::Debug,
    Kind: MapOps<K>,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<K: LeanType, V: LeanType + PartialEq, Kind: MapOps<K>> PartialEq for Map<K, V, Kind> {
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: the result of `find` is an `Option` of this map's values.
        let value = |key: &K| unsafe { take::<Option<V::Repr>>(other.find(key)) };
        self.len() == other.len() && self.iter().all(|(key, own)| value(&key) == Some(own))
    }
}

impl<K: LeanType, V: LeanType + Eq, Kind: MapOps<K>> Eq for Map<K, V, Kind> {}
