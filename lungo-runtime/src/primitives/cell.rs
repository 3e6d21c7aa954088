//! Thunks and `ST.Ref`s: the objects that change while several references to them exist.
//!
//! A local cell is read and written plainly. In any other, slots are atomic, and what is stored is
//! marked shared first. A slot that lacks its value holds one of two marks: `busy` if a thread is
//! about to fill it, and `empty` if none is. A Rust panic leaves the latter, so the threads that
//! want the value panic in turn, rather than wait for ever.

use super::panic::resume;
use super::primitives;
use crate::object::{Closure, Obj, Own, Ref, StaticCtor, tag};
use std::cell::Cell;
use std::mem::{ManuallyDrop, transmute};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::Duration;

/// The kind of a `Thunk`: the value or `empty`, then the closure until someone takes it to run it.
pub enum Thunk {}
/// The kind of an `ST.Ref`: the value, then an uncounted word for `TAKEN`.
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

/// One field of a cell.
#[derive(Clone, Copy)]
struct Slot<'a>(&'a AtomicPtr<()>);

impl<'a> Slot<'a> {
    /// `cell` must be a [`Thunk`] or a [`Var`], and `index` one of its counted fields.
    #[inline]
    fn of<K>(cell: Ref<'a, K>, index: usize) -> Self {
        // SAFETY: the field is aligned and live, and is accessed plainly only while it is local.
        Slot(unsafe { AtomicPtr::from_ptr(cell.raw().body(index * size_of::<Obj>())) })
    }

    #[inline]
    fn load(self) -> Obj {
        // SAFETY: a slot always holds a value.
        unsafe { transmute::<*mut (), Obj>(self.0.load(Ordering::Acquire)) }
    }

    fn store(self, value: Obj) {
        // SAFETY: an `Obj` is a pointer.
        self.0.store(unsafe { transmute::<Obj, *mut ()>(value) }, Ordering::Release);
    }

    /// Leaves `busy` in the slot, and returns what was there.
    fn seize(self) -> Obj {
        // SAFETY: as in `load` and `store`.
        unsafe {
            transmute::<*mut (), Obj>(
                self.0.swap(transmute::<Obj, *mut ()>(busy()), Ordering::AcqRel),
            )
        }
    }

    /// Waits until the slot is no longer busy: by spinning, as most waits are very short, then by
    /// yielding, then by ever longer naps.
    #[cold]
    fn wait(self) {
        let is_free = || self.load() != busy();
        for round in 0..256 {
            match round {
                _ if is_free() => return,
                ..64 => std::hint::spin_loop(),
                _ => std::thread::yield_now(),
            }
        }
        crate::task::blocking(|| {
            let mut nap = Duration::from_micros(50);
            while !is_free() {
                std::thread::sleep(nap);
                nap = Duration::from_millis(1).min(2 * nap);
            }
        });
    }

    /// Makes the slot busy once it is not, and returns what was there.
    fn lock(self) -> Obj {
        loop {
            match self.seize() {
                held if held == busy() => self.wait(),
                held => return held,
            }
        }
    }
}

#[inline]
fn is_local<K>(cell: Ref<'_, K>) -> bool {
    // SAFETY: a cell is an object.
    unsafe { cell.raw().is_local() }
}

#[cold]
fn lost(what: &str) -> ! {
    panic!(
        "{what} has no value, because the code that was computing it panicked or needs it itself"
    )
}

#[inline(never)]
fn force(thunk: Ref<'_, Thunk>) -> Obj {
    /// Ends the computation, with or without a value.
    struct Running<'a>(Slot<'a>);
    impl Drop for Running<'_> {
        fn drop(&mut self) {
            self.0.store(empty());
        }
    }

    let (value, code) = (Slot::of(thunk, 0), Slot::of(thunk, 1));
    let closure = if is_local(thunk) {
        let closure = code.load();
        if closure == busy() {
            lost("a Lean `Thunk`");
        }
        code.store(busy());
        closure
    } else {
        code.lock()
    };
    let running = Running(code);
    if closure != empty() {
        // SAFETY: the slot's reference to a function of `Unit` is ours now.
        let result = unsafe { resume(Own::from_raw(closure)) };
        // The closure itself may have shared the thunk.
        value.store(if is_local(thunk) { result } else { result.share().into_own() }.into_raw());
    }
    drop(running);
    Some(value.load()).filter(|&value| value != empty()).unwrap_or_else(|| lost("a Lean `Thunk`"))
}

thread_local! {
    /// The last of the shared references that this thread has taken the value of and not yet set.
    /// Each links to the one before, and is kept alive by the list.
    static TAKEN: Cell<Option<Obj>> = const { Cell::new(None) };
}

/// # Safety
/// `var` is a [`Var`] that this thread has made busy.
unsafe fn link(var: Obj) -> *mut Option<Obj> {
    // SAFETY: as required.
    unsafe { var.body(size_of::<Obj>()) }
}

/// The link to `var` in `TAKEN`, if it is there.
fn find_taken(var: Ref<'_, Var>) -> Option<*mut Option<Obj>> {
    let mut place = TAKEN.with(Cell::as_ptr);
    // SAFETY: the list holds live references that this thread has made busy.
    unsafe {
        while (*place)? != var.raw() {
            place = link((*place)?);
        }
    }
    Some(place)
}

/// Tells other threads not to wait for the values that this one took. It is unwinding.
#[cold]
pub(crate) fn abandon_taken() {
    while let Some(var) = TAKEN.get() {
        // SAFETY: as in `find_taken`; the list's reference is released.
        unsafe {
            TAKEN.set(*link(var));
            Slot::of(Own::<Var>::from_raw(var).lend(), 0).store(empty());
        }
    }
}

/// Makes a shared reference busy, and returns the value that it owned.
fn lock_value(var: Ref<'_, Var>) -> Obj {
    let slot = Slot::of(var, 0);
    if find_taken(var).is_none() {
        let value = slot.lock();
        if value != empty() {
            return value;
        }
        slot.store(value);
    }
    lost("a Lean `Ref`")
}

/// The value of a local reference that has one.
#[inline]
fn local_value(var: Ref<'_, Var>) -> Option<Obj> {
    if !is_local(var) {
        return None;
    }
    // SAFETY: no other thread can reach it.
    let value = unsafe { var.raw().field(0) };
    if value == empty() { None } else { Some(value) }
}

#[cold]
#[inline(never)]
fn get_slow(var: Ref<'_, Var>) -> Own {
    let value = lock_value(var);
    // SAFETY: the value cannot be released while the reference is busy.
    let result = unsafe { Ref::from_raw(value) }.to_own();
    Slot::of(var, 0).store(value);
    result
}

#[cold]
#[inline(never)]
fn take_slow(var: Ref<'_, Var>) -> Own {
    // SAFETY: the reference gives up its value, and stays busy.
    unsafe {
        let value = Own::from_raw(lock_value(var));
        *link(var.raw()) = TAKEN.replace(Some(var.to_own().into_raw()));
        value
    }
}

#[cold]
#[inline(never)]
fn swap_slow(var: Ref<'_, Var>, value: Own) -> Own {
    let value = value.share().into_own();
    // SAFETY: the reference gives up its old value for the new one.
    let old = unsafe { Own::from_raw(lock_value(var)) };
    Slot::of(var, 0).store(value.into_raw());
    old
}

#[cold]
#[inline(never)]
fn set_slow(var: Ref<'_, Var>, value: Own) {
    let (slot, value) = (Slot::of(var, 0), value.share().into_own());
    // SAFETY: what is released is the list's reference to `var`, or `var`'s to its old value.
    let _released: Own = unsafe {
        Own::from_raw(match find_taken(var) {
            Some(place) => {
                *place = *link(var.raw());
                var.raw()
            }
            None => slot.lock(),
        })
    };
    slot.store(value.into_raw());
}

primitives! {
    "lean_mk_thunk" [Acts] => #[inline] fn thunk(closure: Own<Closure>) -> Own<Thunk> {
        // SAFETY: this is a thunk's layout.
        unsafe { Own::from_raw(Obj::ctor(tag::CELL, [empty(), closure.into_raw()], 0, 0)) }
    }

    "lean_thunk_pure" [Acts] => #[inline] fn thunk_pure(value: Own) -> Own<Thunk> {
        // SAFETY: this is a thunk's layout.
        unsafe { Own::from_raw(Obj::ctor(tag::CELL, [value.into_raw(), empty()], 0, 0)) }
    }

    "lean_thunk_get_own" => #[inline] fn thunk_get(thunk: Ref<'_, Thunk>) -> Own {
        let value = Slot::of(thunk, 0).load();
        // SAFETY: a thunk keeps its value for as long as it lives.
        unsafe { Ref::from_raw(if value == empty() { force(thunk) } else { value }) }.to_own()
    }

    "lean_st_mk_ref" [Acts] => #[inline] fn var(value: Own) -> Own<Var> {
        // SAFETY: this is a reference's layout. Its link is written before it is read.
        unsafe { Own::from_raw(Obj::ctor(tag::CELL, [value.into_raw()], 1, 0)) }
    }

    "lean_st_ref_get" [Acts] => #[inline] fn get(var: Ref<'_, Var>) -> Own {
        match local_value(var) {
            // SAFETY: the reference holds it.
            Some(value) => unsafe { Ref::from_raw(value) }.to_own(),
            None => get_slow(var),
        }
    }

    /// Until this thread sets the reference again, others that use it wait.
    "lean_st_ref_take" [Acts] => #[inline] fn take(var: Ref<'_, Var>) -> Own {
        let Some(value) = local_value(var) else { return take_slow(var) };
        // SAFETY: the reference is local, and gives up its value.
        unsafe {
            var.raw().set_field(0, empty());
            Own::from_raw(value)
        }
    }

    "lean_st_ref_swap" [Acts] => #[inline] fn swap(var: Ref<'_, Var>, value: Own) -> Own {
        let value = ManuallyDrop::new(value);
        let Some(old) = local_value(var) else { return swap_slow(var, ManuallyDrop::into_inner(value)) };
        // SAFETY: the reference is local, and gives up its old value for the new one.
        unsafe {
            var.raw().set_field(0, value.raw());
            Own::from_raw(old)
        }
    }

    "lean_st_ref_set" [Acts] => #[inline] fn set(var: Ref<'_, Var>, value: Own) {
        if !is_local(var) {
            return set_slow(var, value);
        }
        // SAFETY: the reference is local, and gives up its old value for the new one.
        unsafe {
            let old = var.raw().field(0);
            var.raw().set_field(0, value.into_raw());
            old.dec();
        }
    }

    "lean_st_ref_ptr_eq" [Acts] => #[inline] fn ptr_eq(a: Ref<'_, Var>, b: Ref<'_, Var>) -> bool {
        a.raw() == b.raw()
    }
}
