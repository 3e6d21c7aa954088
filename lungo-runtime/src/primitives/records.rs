//! `Array`s that hold [`Record`]s by value, because the compiler sees all that is done with them.
//!
//! No Lean code names these. Each function does the work of the primitives whose fact `OnRecords` has its name. It takes
//! and gives what their twins in `raw` do, with a record for each element, and has their conditions.

use super::array::{below, has_tag, position, proved, size_of, with_hint};
use super::panic::out_of_bounds;
use crate::object::{Array, Buffer, Obj, Own, Record, Ref, Stoppable, shielded, tag};
use crate::platform::Site;
use crate::stop;
use core::mem::ManuallyDrop;

#[expect(clippy::missing_safety_doc, missing_docs, reason = "stated once, for the module")]
#[expect(clippy::undocumented_unsafe_blocks, reason = "each passes on its caller's conditions")]
impl<const TAG: u8, const FIELDS: usize, const BYTES: usize> Record<TAG, FIELDS, BYTES> {
    #[inline]
    unsafe fn lent<'a>(array: Obj) -> Ref<'a, Self> {
        unsafe { Ref::from_raw(array) }
    }

    /// An array of these items, whose references it adds.
    #[inline]
    unsafe fn gathered(items: impl ExactSizeIterator<Item = Self>) -> Obj {
        let mut array = Own::<Self>::with_capacity(items.len());
        for (index, item) in items.enumerate() {
            if index % usize::from(u16::MAX) == 0 {
                stop::check();
            }
            unsafe {
                item.inc(1);
                array.append(item);
            }
        }
        array.into_raw()
    }

    /// Trades an ordinary array for one of records. Generic code may pass any other value, which stays as it is.
    pub unsafe fn of_array(array: Obj) -> Obj {
        if !unsafe { has_tag(array, tag::ARRAY) } {
            return array;
        }
        let array = unsafe { Own::<Array>::from_raw(array) };
        shielded(move || unsafe {
            Self::gathered(array.lend().items().iter().copied().map(Self::whole))
        })
    }

    /// The reverse.
    pub unsafe fn to_array(array: Obj) -> Obj {
        if !unsafe { has_tag(array, tag::RECORDS) } {
            return array;
        }
        let array = unsafe { Own::<Self>::from_raw(array) };
        shielded(move || {
            // Equal items share an object, as those of `Array.replicate` do.
            let (mut known, mut object) = (Self::whole(Obj::UNIT), Own::UNIT);
            let boxed = |&item: &Self| {
                if !item.is_same(known) {
                    (known, object) = (item, unsafe { Own::from_raw(item.retained().boxed()) });
                }
                object.clone()
            };
            Own::<Array>::collected(array.lend().items().iter().map(boxed)).into_raw()
        })
    }

    #[inline]
    pub unsafe fn empty(capacity: Obj) -> Stoppable {
        with_hint::<Self>(unsafe { Ref::from_raw(capacity) }).any()
    }

    pub unsafe fn replicate(len: Obj, item: Self) -> Obj {
        let len = unsafe { Ref::<crate::object::Nat>::from_raw(len) }.index();
        shielded(|| unsafe { Self::gathered(core::iter::repeat_n(item, len)) })
    }

    #[inline]
    pub unsafe fn size(array: Obj) -> Obj {
        size_of(unsafe { Self::lent(array) }).into_raw()
    }

    #[inline]
    pub unsafe fn usize(array: Obj) -> usize {
        unsafe { Self::lent(array) }.len()
    }

    #[inline]
    pub unsafe fn measure(value: Obj) -> usize {
        unsafe { if has_tag(value, tag::RECORDS) { Self::usize(value) } else { 0 } }
    }

    #[inline]
    unsafe fn retained(self) -> Self {
        unsafe { self.inc(1) };
        self
    }

    #[inline]
    pub unsafe fn uget_borrowed(array: Obj, index: usize) -> Self {
        unsafe { (*Self::data(array).add(index)).apart() }
    }

    #[inline]
    pub unsafe fn uget(array: Obj, index: usize) -> Self {
        unsafe { Self::uget_borrowed(array, index).retained() }
    }

    #[inline]
    pub unsafe fn fget_borrowed(array: Obj, index: Obj) -> Self {
        unsafe { Self::uget_borrowed(array, proved(Ref::from_raw(index))) }
    }

    #[inline]
    pub unsafe fn fget(array: Obj, index: Obj) -> Self {
        unsafe { Self::fget_borrowed(array, index).retained() }
    }

    #[inline]
    unsafe fn element(site: Site, array: Obj, index: Obj) -> Option<Self> {
        let index = unsafe { below(Ref::from_raw(index), Self::usize(array)) };
        if index.is_none() {
            out_of_bounds(site);
        }
        Some(unsafe { Self::uget_borrowed(array, index?) })
    }

    /// As for an ordinary array, the default is given a reference that is never released.
    #[inline]
    pub unsafe fn get_borrowed(site: Site, default: Self, array: Obj, index: Obj) -> Self {
        unsafe { Self::element(site, array, index).unwrap_or_else(|| default.retained()) }
    }

    #[inline]
    pub unsafe fn get(site: Site, default: Self, array: Obj, index: Obj) -> Self {
        unsafe { Self::element(site, array, index).unwrap_or(default).retained() }
    }

    #[inline]
    pub unsafe fn has(_default: Self, array: Obj, index: usize) -> u8 {
        u8::from(index < unsafe { Self::usize(array) })
    }

    #[inline]
    pub unsafe fn get_tested(_default: Self, array: Obj, index: usize) -> Self {
        unsafe { Self::uget_borrowed(array, index) }
    }

    #[inline]
    pub unsafe fn can_fset(array: Obj, _index: usize, _item: Self) -> u8 {
        u8::from(unsafe { array.is_exclusive() })
    }

    #[inline]
    pub unsafe fn can_set(array: Obj, index: usize, _item: Self) -> u8 {
        u8::from(unsafe { index < Self::usize(array) && array.is_exclusive() })
    }

    #[inline]
    pub unsafe fn can_store(array: Obj, index: usize, item: Self) -> u8 {
        let can_set = unsafe { Self::can_set(array, index, item) } != 0;
        u8::from(can_set && unsafe { Self::uget_borrowed(array, index) }.head.is_tagged())
    }

    #[inline]
    pub unsafe fn set_tested(array: Obj, index: usize, item: Self) -> Obj {
        unsafe {
            let old = Self::uget_borrowed(array, index);
            item.overwrite(Self::data(array).add(index));
            old.dec();
        }
        array
    }

    #[inline]
    pub unsafe fn uset(array: Obj, index: usize, item: Self) -> Stoppable {
        let set = move |array: Own<Self>, item| unsafe {
            Own::from_raw(Self::set_tested(array.into_raw(), index, item))
        };
        unsafe { Own::from_raw(array).updated(0, item, set) }.any()
    }

    #[inline]
    pub unsafe fn fset(array: Obj, index: Obj, item: Self) -> Stoppable {
        unsafe { Self::uset(array, proved(Ref::from_raw(index)), item) }
    }

    #[inline]
    pub unsafe fn set(site: Site, array: Obj, index: Obj, item: Self) -> Stoppable {
        unsafe {
            if let Some(index) = below(Ref::from_raw(index), Self::usize(array)) {
                return Self::uset(array, index, item);
            }
            out_of_bounds(site);
            item.dec();
            Own::from_raw(array).into()
        }
    }

    #[inline]
    pub unsafe fn can_push(array: Obj, _item: Self) -> u8 {
        u8::from(unsafe { Self::lent(array) }.has_room())
    }

    #[inline]
    pub unsafe fn push_tested(array: Obj, item: Self) -> Obj {
        unsafe {
            let len = Self::usize(array);
            item.store(Self::data(array).add(len));
            ManuallyDrop::new(Own::<Self>::from_raw(array)).set_len(len + 1);
        }
        array
    }

    #[inline]
    pub unsafe fn push(array: Obj, item: Self) -> Stoppable {
        let push = |array: Own<Self>, item| unsafe {
            Own::from_raw(Self::push_tested(array.into_raw(), item))
        };
        unsafe { Own::from_raw(array).updated(1, item, push) }.any()
    }

    #[inline]
    pub unsafe fn pop(array: Obj) -> Stoppable {
        let pop = |array: Own<Self>, _| {
            let mut array = ManuallyDrop::new(array);
            if let Some((&last, rest)) = array.lend().items().split_last() {
                let len = rest.len();
                unsafe {
                    array.set_len(len);
                    last.dec();
                }
            }
            ManuallyDrop::into_inner(array)
        };
        unsafe { Own::from_raw(array).updated(0, Self::whole(Obj::UNIT), pop) }.any()
    }

    #[inline]
    pub unsafe fn uswap(array: Obj, first: usize, second: usize) -> Stoppable {
        let array = unsafe { Own::<Self>::from_raw(array) };
        if first.max(second) >= array.lend().len() {
            return array.any().into();
        }
        let swap = move |array: Own<Self>, _| {
            let items = unsafe { Self::data(array.raw()) };
            unsafe { items.add(first).swap(items.add(second)) };
            array
        };
        unsafe { array.updated(0, Self::whole(Obj::UNIT), swap) }.any()
    }

    #[inline]
    pub unsafe fn swap(array: Obj, first: Obj, second: Obj) -> Stoppable {
        unsafe {
            Self::uswap(array, position(Ref::from_raw(first)), position(Ref::from_raw(second)))
        }
    }
}
