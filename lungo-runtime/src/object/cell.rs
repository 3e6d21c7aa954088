//! Thunks and `ST.Ref`s: the objects that change while several references to them exist.
//!
//! A local cell is read and written plainly. In any other, slots are atomic, and what is stored is
//! marked shared first. A slot that lacks its value holds one of two marks: `busy` if a thread is
//! about to fill it, and `empty` if no thread is. A call that ends early leaves `empty`, so the threads that
//! want the value panic in turn, rather than wait for ever. But a thunk that others may ask for again keeps its
//! closure while the closure runs, and so can start afresh.

use super::hold::{Holdable, note_held, note_released};
use super::kind::Function;
use super::raw::{Header, WORD};
use super::{Obj, Own, Ref, StaticCtor, Stoppable, Str, tag};
use crate::platform::atomic::{AtomicPtr, AtomicUsize, Ordering};
use crate::platform::{self, SEES_THREADS};
use crate::stop::{self, Cause, holds};
use core::mem::ManuallyDrop;
use core::ptr::NonNull;

/// The kind of a `Thunk`: the value or `empty`, then the closure until someone takes it to run it.
pub enum Thunk {}
/// The kind of an `ST.Ref`: the value, the message of the failure that last emptied it or `()`, and then the token
/// of the thread that has taken the value, or zero.
pub enum Var {}

// SAFETY: they have no fields.
static MARKS: [StaticCtor<0>; 2] =
    unsafe { [StaticCtor::new(0, [], []), StaticCtor::new(1, [], [])] };

#[inline]
fn empty() -> Obj {
    // SAFETY: it is a static object.
    unsafe { Obj::from_static((&raw const MARKS[0]).cast()) }
}

#[inline]
fn busy() -> Obj {
    // SAFETY: it is a static object.
    unsafe { Obj::from_static((&raw const MARKS[1]).cast()) }
}

/// One field of a cell. It always holds a value or a mark.
#[derive(Clone, Copy)]
struct Slot<'a>(&'a AtomicPtr<Header>);

impl<'a> Slot<'a> {
    /// `cell` must be a [`Thunk`] or a [`Var`], and `index` one of its counted fields.
    #[inline]
    fn of<K>(cell: Ref<'a, K>, index: usize) -> Self {
        // SAFETY: the field is aligned and live, and is accessed plainly only while it is local.
        Slot(unsafe { AtomicPtr::from_ptr(cell.raw().body(index * WORD)) })
    }

    #[inline]
    fn load(self) -> Obj {
        // SAFETY: no value is null.
        Obj(unsafe { NonNull::new_unchecked(self.0.load(Ordering::Acquire)) })
    }

    fn store(self, value: Obj) {
        self.0.store(value.header(), Ordering::Release);
    }

    /// Makes the slot busy once it is not, and returns what was there.
    fn lock(self) -> Obj {
        loop {
            // SAFETY: no value is null.
            match Obj(unsafe {
                NonNull::new_unchecked(self.0.swap(busy().header(), Ordering::AcqRel))
            }) {
                held if held == busy() => stop::wait_until(|| self.load() != busy()),
                held => return held,
            }
        }
    }
}

#[inline]
fn is_local<K>(cell: Ref<'_, K>) -> bool {
    // SAFETY: only cells are passed, and a cell is an object.
    unsafe { cell.raw().is_local() }
}

/// Panics because a cell has no value. Without a `cause`, only this thread can have emptied the cell.
#[cold]
fn lost(what: &str, cause: Option<&str>) -> ! {
    match (cause, stop::last_cause()) {
        (Some(cause), _) => {
            panic!("{what} has no value, because the code that was computing it failed: {cause}")
        }
        (None, Some(last)) => panic!(
            "{what} has no value, because the code that was computing it failed or needs it itself; this thread's \
             last failure was: {last}"
        ),
        (None, None) => {
            panic!("{what} has no value, because the code that was computing it needs it itself")
        }
    }
}

impl Own<Thunk> {
    /// A thunk that runs `closure` when it is first asked.
    #[inline]
    pub(crate) fn delayed(closure: Own<Function<1>>) -> Self {
        // SAFETY: this is a thunk's layout.
        unsafe { Own::from_raw(Obj::ctor(tag::CELL, [empty(), closure.into_raw()], 0, 0)) }
    }

    #[inline]
    pub(crate) fn evaluated(value: Own) -> Self {
        // SAFETY: this is a thunk's layout.
        unsafe { Own::from_raw(Obj::ctor(tag::CELL, [value.into_raw(), empty()], 0, 0)) }
    }
}

impl Ref<'_, Thunk> {
    /// The value, which one thread computes while the others wait.
    #[inline]
    pub(crate) fn force(self) -> Stoppable {
        #[inline(never)]
        fn slow(thunk: Ref<'_, Thunk>) -> Stoppable {
            // SAFETY: a thunk keeps its value for as long as it lives.
            Stoppable::shield(|| unsafe { Ref::from_raw(thunk.evaluate()) }.to_own())
        }

        let value = Slot::of(self, 0).load();
        // SAFETY: as above.
        if value == empty() { slow(self) } else { unsafe { Ref::from_raw(value) }.to_own().into() }
    }

    #[inline]
    fn evaluate(self) -> Obj {
        /// Ends the computation. Without a value, it puts back any spare closure.
        struct Running<'a>(Ref<'a, Thunk>, Option<Own<Function<1>>>);
        impl Drop for Running<'_> {
            fn drop(&mut self) {
                let spare = self
                    .1
                    .take()
                    .map(|it| if is_local(self.0) { it } else { it.share().into_own() });
                Slot::of(self.0, 1).store(spare.map_or(empty(), Own::into_raw));
            }
        }

        let (value, code) = (Slot::of(self, 0), Slot::of(self, 1));
        let local = is_local(self);
        let closure = if local {
            let closure = code.load();
            if closure == busy() {
                lost("a Lean `Thunk`", None);
            }
            code.store(busy());
            closure
        } else {
            code.lock()
        };
        let mut running = Running(self, None);
        if closure != empty() {
            // SAFETY: the slot's reference to a function of `Unit` is ours now.
            let closure = unsafe { Own::<Function<1>>::from_raw(closure) };
            // A spare keeps the closure from updating its captures in place, so only a thunk at risk has one.
            running.1 = (stop::UNWINDS && (!local || stop::is_limited())).then(|| closure.clone());
            let result = match local {
                true => closure.run(),
                // SAFETY: a thunk is an object.
                false if unsafe { self.raw().count() } == 0 => {
                    stop::for_all_callers(|| holds::holding(|| closure.run()))
                }
                false => holds::holding(|| closure.run()),
            };
            // The closure itself may have shared the thunk.
            value.store(if is_local(self) { result } else { result.share().into_own() }.into_raw());
        }
        let spare = running.1.take();
        drop((running, spare));
        let value = value.load();
        if value == empty() { lost("a Lean `Thunk`", None) } else { value }
    }
}

impl Own<Var> {
    #[inline]
    pub(crate) fn holding(value: Own) -> Self {
        // SAFETY: this is a reference's layout, and the word after the fields is written at once.
        unsafe {
            let var = Obj::ctor(tag::CELL, [value.into_raw(), Obj::UNIT], 1, 0);
            var.set_scalar(2, 0, 0usize);
            Own::from_raw(var)
        }
    }
}

impl Holdable for Var {
    fn abandon(var: Ref<'_, Var>, cause: Cause) {
        if var.reclaim() {
            let (slot, cause) =
                (Slot::of(var, 1), stop::unlimited(|| Own::<Str>::from_text(&cause)));
            // SAFETY: the reference is busy, so no one else uses this slot, which gives up its old value.
            let _earlier: Own = unsafe { Own::from_raw(slot.load()) };
            slot.store(cause.share().into_own().into_raw());
            Slot::of(var, 0).store(empty());
        }
    }
}

impl<'a> Ref<'a, Var> {
    #[inline]
    pub(crate) fn get(self) -> Stoppable {
        match self.local_value() {
            // SAFETY: the reference holds it.
            Some(value) => unsafe { Ref::from_raw(value) }.to_own().into(),
            None => self.get_slow(),
        }
    }

    /// Until this thread sets the reference again, others that use it wait.
    #[inline]
    pub(crate) fn take(self) -> Stoppable {
        let Some(value) = self.local_value() else { return self.take_slow() };
        // SAFETY: the reference is local, and gives up its value.
        unsafe {
            self.raw().set_field(0, empty());
            Own::from_raw(value).into()
        }
    }

    #[inline]
    pub(crate) fn swap(self, value: Own) -> Stoppable {
        let value = ManuallyDrop::new(value);
        let Some(old) = self.local_value() else {
            return self.swap_slow(ManuallyDrop::into_inner(value));
        };
        // SAFETY: the reference is local, and gives up its old value for the new one.
        unsafe {
            self.raw().set_field(0, value.raw());
            Own::from_raw(old).into()
        }
    }

    #[inline]
    pub(crate) fn set(self, value: Own) -> Stoppable {
        if !is_local(self) {
            return self.set_slow(value);
        }
        // SAFETY: the reference is local, and gives up its old value for the new one.
        unsafe {
            let old = self.raw().field(0);
            self.raw().set_field(0, value.into_raw());
            old.dec();
        }
        Own::UNIT.into()
    }

    /// The value of a local reference that has one.
    #[inline]
    fn local_value(self) -> Option<Obj> {
        if !is_local(self) {
            return None;
        }
        // SAFETY: no other thread can reach it.
        let value = unsafe { self.raw().field(0) };
        if value == empty() { None } else { Some(value) }
    }

    fn taker(self) -> &'a AtomicUsize {
        // SAFETY: the word is aligned and live, and after it is made it is only accessed like this.
        unsafe { AtomicUsize::from_ptr(self.raw().body(2 * WORD)) }
    }

    /// Whether this thread had taken the value. If so, it must now fill the slot.
    ///
    /// Where threads cannot be told apart, the first to ask gets that right, as in native Lean.
    fn reclaim(self) -> bool {
        let (taker, us) = (self.taker(), platform::thread_token());
        if !SEES_THREADS {
            return taker.swap(0, Ordering::AcqRel) == us;
        }
        let ours = taker.load(Ordering::Relaxed) == us;
        if ours {
            taker.store(0, Ordering::Relaxed);
        }
        ours
    }

    /// Makes a shared reference busy, and returns the value that it owned.
    fn lock_value(self) -> Obj {
        let slot = Slot::of(self, 0);
        if !SEES_THREADS || self.taker().load(Ordering::Relaxed) != platform::thread_token() {
            let value = slot.lock();
            if value != empty() {
                return value;
            }
            // SAFETY: that slot holds a string or `()`, and does not change while the reference is busy.
            let cause = unsafe {
                let cause = Slot::of(self, 1).load();
                (!cause.is_tagged()).then(|| Ref::<Str>::from_raw(cause).to_own())
            };
            slot.store(value);
            lost("a Lean `Ref`", cause.as_ref().map(|cause| cause.lend().as_str()));
        }
        lost("a Lean `Ref`", None)
    }

    #[cold]
    #[inline(never)]
    fn get_slow(self) -> Stoppable {
        Stoppable::shield(|| {
            let value = self.lock_value();
            // SAFETY: the value cannot be released while the reference is busy.
            let result = unsafe { Ref::from_raw(value) }.to_own();
            Slot::of(self, 0).store(value);
            result
        })
    }

    #[cold]
    #[inline(never)]
    fn take_slow(self) -> Stoppable {
        Stoppable::shield(|| {
            let value = self.lock_value();
            self.taker().store(platform::thread_token(), Ordering::Release);
            note_held(self);
            if stop::has_begun() && self.reclaim() {
                Slot::of(self, 0).store(value);
                note_released(self);
                stop::raise();
            }
            // SAFETY: the reference gives up its value, and stays busy.
            unsafe { Own::from_raw(value) }
        })
    }

    #[cold]
    #[inline(never)]
    fn swap_slow(self, value: Own) -> Stoppable {
        Stoppable::shield(|| {
            let value = value.share().into_own();
            // SAFETY: the reference gives up its old value for the new one.
            let old = unsafe { Own::from_raw(self.lock_value()) };
            Slot::of(self, 0).store(value.into_raw());
            old
        })
    }

    #[cold]
    #[inline(never)]
    fn set_slow(self, value: Own) -> Stoppable {
        Stoppable::shield(|| {
            let (slot, value) = (Slot::of(self, 0), value.share().into_own());
            if self.reclaim() {
                slot.store(value.into_raw());
                note_released(self);
            } else {
                // SAFETY: the reference gives up its old value, or `empty`, which is persistent.
                let _old: Own = unsafe { Own::from_raw(slot.lock()) };
                slot.store(value.into_raw());
            }
            Own::UNIT
        })
    }
}
