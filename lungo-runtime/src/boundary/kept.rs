//! Values that are converted once, and passed to Lean many times.

use super::handle::Settle;
use super::lend::{Keep, Lend, Loan};
use super::repr::Repr;
use crate::object::{Ext, Frozen, Opaque, Own, Ref, Shared};
use crate::platform::SEES_THREADS;
use crate::stop::{self, Once};
use alloc::boxed::Box;
use core::any::{TypeId, type_name};
use core::fmt;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};

/// A plain value, vector or string that has been converted for Lean, so that passing it costs the same
/// at any size.
///
/// A function that takes a reference to a `T` also takes one to a `Kept<T>`, and
/// the methods of `T` can be called on it. Threads that pass it at once do not slow each other, unless
/// the function could keep a part of it. Clones share the value, and the last one frees it.
///
/// ```
/// use lungo_rt::Kept;
///
/// let prices: Kept<Vec<u32>> = Kept::new(&[3, 5, 8]);
/// let elsewhere = prices.clone();
/// assert_eq!(std::thread::spawn(move || elsewhere.to_rust()).join().unwrap(), [3, 5, 8]);
/// ```
pub struct Kept<T> {
    first: Shared<Ext<Form>>,
    /// Reads the first form.
    decode: unsafe fn(Ref<'_>) -> T,
    _settle: Settle,
}

/// The value as one Lean type. A vector may be needed as several: an `Array` and a `List`, say.
struct Form {
    repr: TypeId,
    /// If this is absent, `counted` is there from the start.
    frozen: Option<Frozen>,
    /// For one thread's calls that may hold on to a part of the value.
    #[cfg(not(target_os = "none"))]
    home: super::home::Home,
    /// For such calls on the other threads.
    counted: Once<Shared>,
    next: Once<Box<Form>>,
}

impl Opaque for Form {}

impl Form {
    fn new<R: Repr>(object: Own) -> Form {
        // Where there are no threads to contend, the room for a copy is worth more.
        let frozen = SEES_THREADS.then(|| Frozen::of(object.lend(), usize::MAX).ok()).flatten();
        let form = Form {
            repr: TypeId::of::<R>(),
            frozen,
            #[cfg(not(target_os = "none"))]
            home: super::home::Home::new(),
            counted: Once::new(),
            next: Once::new(),
        };
        if form.frozen.is_none() {
            form.counted.get_or_init(|| object.share());
        }
        form
    }

    /// A reference to the value that may be held for any time.
    fn own(&self) -> Own {
        match (self.counted.get(), &self.frozen) {
            (Some(counted), _) => counted.clone().into_own(),
            (None, Some(frozen)) => frozen.thaw(),
            (None, None) => unreachable!("a form has one or the other"),
        }
    }

    /// Like `own`, but keeps the counted copy, so that later calls need not make it again.
    #[inline(never)]
    fn own_often(&self) -> Own {
        // The copy belongs to the kept value, and not to the call that first needs it.
        let copy = || stop::unlimited(|| self.own());
        #[cfg(not(target_os = "none"))]
        if let Some(own) = self.frozen.as_ref().and_then(|_| self.home.copy(copy)) {
            return own;
        }
        if self.counted.get().is_none() {
            self.counted.get_or_init(|| copy().share());
        }
        self.own()
    }
}

impl<T: Keep> Kept<T> {
    /// Converts `value`, which is whatever a function that takes a `T` by reference accepts.
    pub fn new(value: &(impl Lend<T> + ?Sized)) -> Self {
        match value.loan() {
            Loan::Rust(value) => T::keep(value),
            Loan::Kept(kept) => kept.clone(),
        }
    }
}

impl<T> Kept<T> {
    /// # Safety
    /// `object` has the Lean type that `R` encodes.
    pub(super) unsafe fn adopt<R: Repr<Value = T>>(object: Own) -> Self {
        let first = Own::external(Form::new::<R>(object)).share();
        crate::heap::settle();
        stop::check();
        Kept { first, decode: R::decode, _settle: Settle }
    }

    /// A copy of the value, in Rust.
    pub fn to_rust(&self) -> T {
        let _settle = Settle;
        let object = self.first.lend().get().own();
        // SAFETY: `decode` belongs to the first form.
        unsafe { (self.decode)(object.lend()) }
    }

    /// The value as the Lean type that `R` encodes.
    ///
    /// # Safety
    /// If `transient`, no reference to any part of the result outlives this borrow.
    #[inline]
    pub(super) unsafe fn object<R: Repr<Value = T>>(&self, transient: bool) -> Own {
        let mut form = self.first.lend().get();
        while form.repr != TypeId::of::<R>() {
            match form.next.get().or_else(|| self.extend::<R>(form)) {
                Some(next) => form = next,
                None => return R::encode(&self.to_rust()),
            }
        }
        match &form.frozen {
            // SAFETY: `transient` says that no reference to the frozen copy outlives this borrow.
            Some(frozen) if transient => unsafe { frozen.lend() }.to_own(),
            _ => form.own_often(),
        }
    }

    /// Adds a form after `last`, unless this call has interrupted another that is doing so.
    #[cold]
    #[expect(clippy::borrowed_box, reason = "as `Once::get` gives it")]
    fn extend<'a, R: Repr<Value = T>>(&self, last: &'a Form) -> Option<&'a Box<Form>> {
        stop::unlimited(|| {
            last.next.get_or_init(|| Box::new(Form::new::<R>(R::encode(&self.to_rust()))))
        })
    }
}

/// A kept value has the methods of its type that only read it.
impl<T: Keep> Deref for Kept<T> {
    type Target = T::Methods;

    fn deref(&self) -> &T::Methods {
        T::methods(self)
    }
}

impl<T> Clone for Kept<T> {
    fn clone(&self) -> Self {
        Kept { first: self.first.clone(), decode: self.decode, _settle: Settle }
    }
}

impl<T> fmt::Debug for Kept<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kept<{}>", type_name::<T>())
    }
}

// The value never changes, whatever call unwinds.
impl<T> UnwindSafe for Kept<T> {}
impl<T> RefUnwindSafe for Kept<T> {}

/// The result of a function that is listed under `keep`: the same Lean value, left as it is.
pub struct AsKept<R>(core::marker::PhantomData<R>);

// SAFETY: it encodes what `R` does.
unsafe impl<R: Repr> Repr for AsKept<R> {
    type Value = Kept<R::Value>;
    // Data is frozen anew, in objects of its own. Without threads, no frozen value exists.
    const PLAIN: bool = R::PLAIN;

    fn encode(kept: &Self::Value) -> Own {
        // SAFETY: it is counted.
        unsafe { kept.object::<R>(false) }
    }

    unsafe fn decode(object: Ref<'_>) -> Self::Value {
        // SAFETY: what this decodes has the Lean type that `R` converts.
        unsafe { Kept::adopt::<R>(object.to_own()) }
    }
}
