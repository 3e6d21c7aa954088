//! Small constructors that are held by value, in variables and in the slots of an array.
//!
//! A [`Record`] stands for any value. It is *flat* if that value is the constructor of its type, and no field is an
//! object. Then there is nothing to allocate or to count. Otherwise it is *whole*, and holds the value's word.

use super::raw::{Header, WORD, tag};
use super::{Buffer, Obj, Own, Ref, Stoppable};
use core::hint::cold_path;
use core::ptr::NonNull;

/// The head of a flat record. It is tagged, so counting it does nothing, and even, so it is no constructor without fields.
const FLAT: Obj = Obj::unless_address(2).unwrap();

/// A boxed machine number may have the word [`FLAT`] too. The head of a record that holds it points here instead.
fn escape() -> Obj {
    static ESCAPE: Header = Header { count: 0, class: 0, tag: tag::UNBOXED, shape: 0 };
    Obj(NonNull::from(&ESCAPE))
}

/// Calls `visit` for each index below `N`. LLVM would make a loop a copy of memory, and then keep the record there.
#[inline(always)]
fn each<const N: usize>(mut visit: impl FnMut(usize)) {
    const { assert!(N <= 4) };
    let mut visit = |at: usize| {
        if at < N {
            visit(at);
        }
    };
    visit(0);
    visit(1);
    visit(2);
    visit(3);
}

/// A value that is flat if it was built as the constructor `TAG`, with so many `FIELDS` and `BYTES` of scalars.
///
/// Its methods do what those of [`Obj`] do, and have the same conditions.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Record<const TAG: u8, const FIELDS: usize, const BYTES: usize> {
    /// The value, or a mark if the record is flat.
    pub head: Obj,
    fields: [Obj; FIELDS],
    scalars: [u8; BYTES],
}

#[expect(clippy::missing_safety_doc, reason = "as for the methods of `Obj`")]
impl<const TAG: u8, const FIELDS: usize, const BYTES: usize> Record<TAG, FIELDS, BYTES> {
    /// The constructor with these fields, which it takes over. Its scalars are set next.
    #[inline]
    pub unsafe fn new(fields: [Obj; FIELDS]) -> Self {
        #[cold]
        #[inline(never)]
        unsafe fn allocated<const N: usize>(tag: u8, fields: [Obj; N], bytes: usize) -> Obj {
            // SAFETY: the caller gives up the fields.
            unsafe { Obj::ctor(tag, fields, 0, bytes) }
        }

        let record = Record { head: FLAT, fields, scalars: [0; BYTES] };
        if fields.iter().all(|field| field.is_tagged()) {
            return record;
        }
        // SAFETY: the caller gives up the fields.
        Self::whole(unsafe { allocated(TAG, record.apart().fields, BYTES) })
    }

    /// A copy that is made word by word. LLVM keeps a record in memory if it is copied as one block.
    #[inline]
    pub(crate) fn apart(&self) -> Self {
        let mut fields = [Obj::UNIT; FIELDS];
        each::<FIELDS>(|at| fields[at] = self.fields[at]);
        Record { head: self.head, fields, scalars: self.scalars }
    }

    /// Writes it at `slot` word by word.
    #[inline]
    pub(crate) unsafe fn store(self, slot: *mut Self) {
        // SAFETY: the slot is valid for writes.
        unsafe {
            (&raw mut (*slot).head).write(self.head);
            each::<FIELDS>(|at| (&raw mut (*slot).fields[at]).write(self.fields[at]));
            (&raw mut (*slot).scalars).write(self.scalars);
        }
    }

    /// The same over another record. The fields of a whole one mean nothing, so they may stay.
    #[inline]
    pub(crate) unsafe fn overwrite(self, slot: *mut Self) {
        // SAFETY: the slot is valid for writes.
        unsafe { if self.is_flat() { self.store(slot) } else { (*slot).head = self.head } }
    }

    /// Another name for `value`, with the same references.
    #[inline]
    pub fn whole(value: Obj) -> Self {
        let head = if value == FLAT { escape() } else { value };
        Record { head, fields: [Obj::UNIT; FIELDS], scalars: [0; BYTES] }
    }

    #[inline]
    fn is_flat(self) -> bool {
        self.head == FLAT
    }

    /// Whether both have the same word, or are flat with the same contents.
    #[inline]
    pub(crate) fn is_same(self, other: Self) -> bool {
        let contents = |it: Self| (it.fields, it.scalars);
        self.head == other.head && (!self.is_flat() || contents(self) == contents(other))
    }

    /// Trades a reference to the record for one to an ordinary value.
    #[inline]
    pub unsafe fn boxed(self) -> Obj {
        if !self.is_flat() {
            return if self.head == escape() { FLAT } else { self.head };
        }
        // SAFETY: the new object takes over the fields, and has room for the scalars after them.
        unsafe {
            let object = Obj::ctor(TAG, self.fields, 0, BYTES);
            object.set_scalar(FIELDS, 0, self.scalars);
            object
        }
    }

    /// Whether it is a constructor without fields.
    #[inline]
    pub fn is_odd(self) -> bool {
        self.head.is_odd()
    }

    /// The word of a constructor without fields. That of any other value is even.
    #[inline]
    pub fn bits(self) -> usize {
        self.head.bits()
    }

    /// The index of its constructor, which has fields.
    #[inline]
    pub unsafe fn object_tag(self) -> u8 {
        // SAFETY: a head that is not the mark is the value.
        if self.is_flat() { TAG } else { unsafe { self.head.object_tag() } }
    }

    /// The index of its constructor.
    #[inline]
    pub unsafe fn tag(self) -> usize {
        // SAFETY: a head that is not the mark is the value.
        if self.is_flat() { TAG.into() } else { unsafe { self.head.tag() } }
    }

    /// Whether it is this constructor.
    #[inline]
    pub unsafe fn is_ctor(self, tag: u8, objects: u16, scalar_bytes: usize) -> bool {
        if self.is_flat() {
            return (tag, objects.into(), scalar_bytes) == (TAG, FIELDS, BYTES);
        }
        // SAFETY: a head that is not the mark is the value.
        unsafe { self.head.is_ctor(tag, objects, scalar_bytes) }
    }

    /// The same, and an object's padding is zero.
    #[inline]
    pub unsafe fn is_padded_ctor(self, tag: u8, objects: u16, scalar_bytes: usize) -> bool {
        // SAFETY: a head that is not the mark is the value.
        unsafe {
            self.is_ctor(tag, objects, scalar_bytes)
                && (self.is_flat() || self.head.is_padded_ctor(tag, objects, scalar_bytes))
        }
    }

    /// Borrows an object field.
    #[inline]
    pub unsafe fn field(self, index: usize) -> Obj {
        match self.fields.get(index) {
            Some(&field) if self.is_flat() => field,
            _ => {
                cold_path();
                // SAFETY: the value has this field, so it is not a flat record that lacks it.
                unsafe { self.head.field(index) }
            }
        }
    }

    /// Reads the scalar `offset` bytes after the first `words` words.
    #[inline]
    pub unsafe fn scalar<T: Copy>(self, words: usize, offset: usize) -> T {
        // SAFETY: the value has this scalar, so it is not a flat record that lacks it.
        unsafe {
            if self.is_flat() && words == FIELDS && offset + size_of::<T>() <= BYTES {
                return self.scalars.as_ptr().add(offset).cast::<T>().read_unaligned();
            }
            cold_path();
            self.head.scalar(words, offset)
        }
    }

    /// Writes that scalar in a record from [`Record::new`] that has no copy yet.
    #[inline]
    pub unsafe fn set_scalar<T: Copy>(&mut self, words: usize, offset: usize, value: T) {
        // SAFETY: the constructor has this scalar, and its object is exclusive if it has one.
        unsafe {
            if self.is_flat() {
                self.scalars.as_mut_ptr().add(offset).cast::<T>().write_unaligned(value);
            } else {
                self.head.set_scalar(words, offset, value);
            }
        }
    }

    /// Adds `n` references.
    #[inline]
    pub unsafe fn inc(self, n: u16) {
        if !self.head.is_tagged() {
            cold_path();
            // SAFETY: the record is live, and so is its object.
            unsafe { self.head.inc_object(n) }
        }
    }

    /// Releases one reference.
    #[inline]
    pub unsafe fn dec(self) {
        if !self.head.is_tagged() {
            cold_path();
            // SAFETY: the caller gives up a reference.
            unsafe { self.head.dec_object() }
        }
    }
}

// SAFETY: this file and `primitives::records` make every object with this tag, from an array or its items. The compiler's checker shows that each is
// used with one type of record, and `SHAPE` says how to free those.
unsafe impl<const TAG: u8, const FIELDS: usize, const BYTES: usize> Buffer
    for Record<TAG, FIELDS, BYTES>
{
    type Item = Self;
    const TAG: u8 = tag::RECORDS;
    const SHAPE: u16 = (size_of::<Self>() / WORD) as u16;

    #[inline]
    unsafe fn retain(item: Self) {
        // SAFETY: the item is live.
        unsafe { item.inc(1) }
    }
}

/// Frees an array of records, the last one first.
///
/// # Safety
/// The caller gives up its last reference.
pub(super) unsafe fn free(array: Obj) {
    // SAFETY: the header says how many words each record has, and the first is its head.
    unsafe {
        let (words, items) = (usize::from((*array.header()).shape), super::Array::data(array));
        (0..*array.buffer_len()).rev().for_each(|at| (*items.add(at * words)).dec());
        array.dealloc();
    }
}

impl<const TAG: u8, const FIELDS: usize, const BYTES: usize> Own<Record<TAG, FIELDS, BYTES>> {
    /// Makes the array exclusive, with room for `extra` more, and gives it to `update` with `item`.
    ///
    /// # Safety
    /// The caller gives up `item`, which is released if the call is stopped.
    #[inline]
    pub(crate) unsafe fn updated(
        self,
        extra: usize,
        item: Record<TAG, FIELDS, BYTES>,
        update: impl FnOnce(Self, Record<TAG, FIELDS, BYTES>) -> Self,
    ) -> Stoppable<Record<TAG, FIELDS, BYTES>> {
        let array: Ref<'_, _> = self.lend();
        let array = match array.is_sole() && array.capacity() - array.len() >= extra {
            true => self.into(),
            // SAFETY: the head has the record's only reference. A call that took all of it would keep it in memory.
            false => self.reserved(extra, unsafe { Own::from_raw(item.head) }),
        };
        array.map(|array| update(array, item))
    }

    /// Makes room. It releases `held` only if the call is stopped.
    #[cold]
    #[inline(never)]
    fn reserved(mut self, extra: usize, held: Own) -> Stoppable<Record<TAG, FIELDS, BYTES>> {
        Stoppable::shield(move || {
            self.reserve(extra);
            core::mem::forget(held);
            self
        })
    }
}
