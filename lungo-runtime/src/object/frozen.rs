//! Copies of a value that threads read without counting, and that can still be freed.
//!
//! Each object of such a copy has the count of a persistent one, so reading it writes nothing. But then
//! nothing records who refers to it. So it is lent only to code that is known to keep no reference.

use super::raw::tag;
use super::{Array, Big, Buffer, Bytes, Floats, Obj, Own, Ref, Str, big};
use crate::heap;
use crate::platform::Table;
use alloc::vec::Vec;

/// Copying so many bytes of a buffer costs about as much as copying one more object.
const BYTES_PER_OBJECT: usize = 256;

/// A value that is only data, with objects of its own that are not counted.
pub(crate) struct Frozen {
    root: Obj,
    /// Every object that `root` reaches, once.
    objects: Vec<Obj>,
}

// SAFETY: nothing writes to the objects, and a block may be freed on any thread.
unsafe impl Send for Frozen {}
// SAFETY: nothing writes to the objects, not even to their counts.
unsafe impl Sync for Frozen {}

/// Why a value was not frozen.
pub(crate) enum Unfit {
    /// It has a closure, a cell or a Rust value, any of which could keep what it is given.
    Active,
    TooLarge,
}

impl Frozen {
    /// Copies `value`, unless that costs more than copying `budget` small objects.
    pub(crate) fn of(value: Ref<'_>, budget: usize) -> Result<Frozen, Unfit> {
        // SAFETY: the value is lent throughout, and the copies are ours alone.
        unsafe {
            let objects = Census::of(value.raw(), budget)?.copy();
            objects.iter().for_each(|object| object.set_count(0));
            Ok(Frozen { root: objects.first().copied().unwrap_or(value.raw()), objects })
        }
    }

    /// The value.
    ///
    /// # Safety
    /// No reference to any part of it is used once this borrow has ended.
    #[inline]
    pub(crate) unsafe fn lend(&self) -> Ref<'_> {
        // SAFETY: the objects live as long as `self`.
        unsafe { Ref::from_raw(self.root) }
    }

    /// An ordinary copy, which shares no object with this one.
    pub(crate) fn thaw(&self) -> Own {
        // SAFETY: the objects are live, and the first copy has one reference to spare.
        unsafe {
            let Ok(census) = Census::of(self.root, usize::MAX) else {
                unreachable!("a frozen value is only data")
            };
            Own::from_raw(census.copy().first().copied().unwrap_or(self.root))
        }
    }
}

impl Drop for Frozen {
    fn drop(&mut self) {
        for &object in &self.objects {
            // SAFETY: each is listed once, and nothing refers to any of them any longer.
            unsafe {
                if object.object_tag() == tag::BIG {
                    big::drop_value(object);
                }
                object.dealloc_any();
            }
        }
        heap::note_freed(self.objects.len());
    }
}

/// The shape of a value.
struct Census {
    /// Its objects, each once, in the order in which they were found. The root is first.
    objects: Vec<Obj>,
    /// For each slot of those that holds an object, in order, the place of that in `objects`.
    links: Vec<usize>,
}

impl Census {
    /// # Safety
    /// `root` is live.
    unsafe fn of(root: Obj, mut budget: usize) -> Result<Census, Unfit> {
        let mut objects = Vec::from_iter((!root.is_tagged()).then_some(root));
        let (mut links, mut places, mut done) = (Vec::new(), Table::new(), 0);
        // SAFETY: all that a live value holds is live, and does not change unless it is a cell.
        unsafe {
            while let Some(&object) = objects.get(done) {
                done += 1;
                let bytes = match object.object_tag() {
                    ..=tag::MAX_CTOR | tag::BIG => 0,
                    tag::BYTES | tag::STRING => *object.buffer_len(),
                    tag::ARRAY | tag::FLOATS => *object.buffer_len() * size_of::<f64>(),
                    _ => return Err(Unfit::Active),
                };
                budget = budget.checked_sub(bytes / BYTES_PER_OBJECT).ok_or(Unfit::TooLarge)?;
                for child in slots(object).map(|slot| *slot) {
                    let mut place = objects.len();
                    // With one reference, it is in no other slot.
                    if !matches!(child.count(), 1 | -1) {
                        place = *places.entry(child.bits()).or_insert(place);
                    }
                    if place == objects.len() {
                        objects.push(child);
                    }
                    links.push(place);
                    budget = budget.checked_sub(1).ok_or(Unfit::TooLarge)?;
                }
            }
        }
        Ok(Census { objects, links })
    }

    /// Local objects of the same shape, in the same order. The caller has one reference, to the first.
    ///
    /// # Safety
    /// The value is still live.
    unsafe fn copy(self) -> Vec<Obj> {
        // SAFETY: each slot that `duplicate` leaves uncounted is given a counted copy.
        unsafe {
            // Nothing could free half a copy, so no limit may end this.
            let duplicates = self.objects.into_iter().map(|object| duplicate(object));
            let copies = crate::stop::aside(|| Vec::from_iter(duplicates));
            let (mut links, mut unreached) = (self.links.into_iter(), 1);
            for &copy in &copies {
                for (slot, place) in slots(copy).zip(&mut links) {
                    *slot = copies[place];
                    if place == unreached {
                        unreached += 1;
                    } else {
                        copies[place].inc_object(1);
                    }
                }
            }
            copies
        }
    }
}

/// The addresses of the slots of `object` that hold objects.
///
/// # Safety
/// `object` is live while the result is used.
unsafe fn slots(object: Obj) -> impl Iterator<Item = *mut Obj> {
    // SAFETY: the object is live, so the slots that `children` gives can be read.
    unsafe {
        let (first, len) = object.children();
        (0..len).map(move |index| first.add(index)).filter(|&slot| !(*slot).is_tagged())
    }
}

/// A new object with the same contents, whose slots are not counted.
///
/// # Safety
/// `object` is a live constructor, buffer or big number.
unsafe fn duplicate(object: Obj) -> Obj {
    unsafe fn buffer<B: Buffer>(object: Obj) -> Obj {
        // SAFETY: the copy has room. What follows the length and the capacity is the same in both.
        unsafe {
            let len = *object.buffer_len();
            let copy = Own::<B>::with_capacity(len).into_raw();
            let (start, end) = (2 * size_of::<usize>(), B::START + len * size_of::<B::Item>());
            copy.body::<u8>(start).copy_from_nonoverlapping(object.body(start), end - start);
            *copy.buffer_len() = len;
            copy
        }
    }

    // SAFETY: the tag says what the body is.
    unsafe {
        match object.object_tag() {
            tag::ARRAY => buffer::<Array>(object),
            tag::BYTES => buffer::<Bytes>(object),
            tag::FLOATS => buffer::<Floats>(object),
            tag::STRING => buffer::<Str>(object),
            tag::BIG => Own::from_big(Ref::<Big>::from_raw(object).value().clone()).into_raw(),
            tag => {
                let (fields, scalars) = (object.field_count(), object.scalar_bytes().len());
                let copy = Obj::blank_ctor(tag, fields as _, 0, scalars);
                let size = fields * size_of::<Obj>() + scalars;
                copy.body::<u8>(0).copy_from_nonoverlapping(object.body(0), size);
                copy
            }
        }
    }
}
