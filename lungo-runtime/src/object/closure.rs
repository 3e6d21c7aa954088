//! Closures: a code pointer, the captured values, and in the header the number of arguments to come.
//!
//! The code takes the closure itself and exactly those arguments, and owns them all. So the usual
//! call is one comparison and one indirect jump, and only the code knows what was captured. Up to
//! [`MAX_DIRECT_ARITY`] it is an `unsafe fn(Obj, Obj, ..) -> Obj`; above, the arguments come as one
//! `*const Obj`.

use super::raw::{HEADER, WORD, closure_shape, tag};
use super::{Ext, Obj, Opaque, Own, Ref};
use crate::platform::console;
use crate::{stack, stop};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::transmute;
use core::slice;

/// The kind of a function.
pub enum Closure {}

/// The most arguments that a closure's code takes one by one.
pub const MAX_DIRECT_ARITY: usize = 12;

/// Code for closures of any arity.
trait Variadic {
    /// # Safety
    /// `closure` was made with this code, `args` is all that it takes, and both are given up.
    unsafe fn run(closure: Obj, args: &[Obj]) -> Obj;
}

macro_rules! arities {
    ($($arity:literal $apply:ident($($arg:ident)*))*) => {
        #[expect(clippy::missing_safety_doc, reason = "stated once, on `Obj`")]
        #[expect(clippy::too_many_arguments, reason = "they go in registers")]
        impl Obj {
            $(
                /// Applies this function. It and the arguments are given up.
                #[inline]
                pub unsafe fn $apply(self, $($arg: Obj),*) -> Obj {
                    type Code = unsafe fn(Obj, $(arities!(@obj $arg)),*) -> Obj;
                    // SAFETY: the arity says what type the code has.
                    unsafe {
                        if !self.is_tagged() && self.arity() == $arity {
                            transmute::<*const (), Code>(self.code())(self, $($arg),*)
                        } else {
                            #[inline(never)]
                            unsafe fn mismatched(function: Obj, $($arg: Obj),*) -> Obj {
                                // SAFETY: the caller of the entry point gave up a function and its arguments.
                                unsafe { function.apply(&[$($arg),*]) }
                            }
                            mismatched(self, $($arg),*)
                        }
                    }
                }
            )*

            /// Runs a closure on exactly as many arguments as it takes.
            unsafe fn call(self, args: &[Obj]) -> Obj {
                type Code = unsafe fn(Obj, *const Obj) -> Obj;
                // SAFETY: the arity says what type the code has.
                unsafe {
                    match *args {
                        $([$($arg),*] => self.$apply($($arg),*),)*
                        _ => transmute::<*const (), Code>(self.code())(self, args.as_ptr()),
                    }
                }
            }
        }

        /// `V`'s code for closures that take `arity` arguments.
        #[inline]
        fn code_for<V: Variadic>(arity: usize) -> *const () {
            $(
                #[allow(clippy::too_many_arguments)]
                unsafe fn $apply<V: Variadic>(closure: Obj, $($arg: Obj),*) -> Obj {
                    // SAFETY: this is the closure's code.
                    unsafe { V::run(closure, &[$($arg),*]) }
                }
            )*
            unsafe fn many<V: Variadic>(closure: Obj, args: *const Obj) -> Obj {
                // SAFETY: this is the closure's code, and it gets as many arguments as it takes.
                unsafe { V::run(closure, slice::from_raw_parts(args, closure.arity())) }
            }
            match arity {
                $($arity => $apply::<V> as *const (),)*
                _ => many::<V> as *const (),
            }
        }
    };
    (@obj $arg:ident) => { Obj };
}

arities! {
    1 apply1(a)
    2 apply2(a b)
    3 apply3(a b c)
    4 apply4(a b c d)
    5 apply5(a b c d e)
    6 apply6(a b c d e f)
    7 apply7(a b c d e f g)
    8 apply8(a b c d e f g h)
    9 apply9(a b c d e f g h i)
    10 apply10(a b c d e f g h i j)
    11 apply11(a b c d e f g h i j k)
    12 apply12(a b c d e f g h i j k l)
}

#[expect(clippy::missing_safety_doc, reason = "stated once, on `Obj`")]
impl Obj {
    #[inline]
    unsafe fn arity(self) -> usize {
        // SAFETY: a live closure has a header, in which this byte never changes.
        usize::from(unsafe { (*self.header()).shape }.to_le_bytes()[1])
    }

    /// How many values this closure holds.
    #[inline]
    pub(super) unsafe fn capture_count(self) -> usize {
        // SAFETY: a live closure has a header, in which this byte never changes.
        usize::from(unsafe { (*self.header()).shape }.to_le_bytes()[0])
    }

    #[inline]
    unsafe fn code(self) -> *const () {
        // SAFETY: a closure's body starts with its code pointer.
        unsafe { *self.body(0) }
    }

    #[inline]
    pub(super) unsafe fn captures(self) -> *mut Obj {
        // SAFETY: the captures follow the code pointer, so this is within the closure or just past it.
        unsafe { self.body(WORD) }
    }

    /// A closure whose captures the caller must write before anything else sees it.
    #[inline]
    unsafe fn blank_closure(code: *const (), arity: u8, captures: u8) -> Obj {
        let size = HEADER + WORD + usize::from(captures) * WORD;
        let closure = Obj::alloc(size, tag::CLOSURE, closure_shape(captures, arity));
        // SAFETY: the body starts with room for it.
        unsafe { closure.body::<*const ()>(0).write(code) };
        closure
    }

    /// A closure that takes over `captures`. `code` must follow this module's convention.
    #[inline]
    pub unsafe fn closure<const N: usize>(code: *const (), arity: u8, captures: [Obj; N]) -> Obj {
        const { assert!(N <= u8::MAX as usize) };
        // SAFETY: the captures are written at once.
        unsafe {
            let closure = Obj::blank_closure(code, arity, N as u8);
            closure.captures().cast::<[Obj; N]>().write(captures);
            closure
        }
    }

    /// Trades a reference to this closure for references to all `N` of its captures.
    #[inline]
    pub unsafe fn into_captures<const N: usize>(self) -> [Obj; N] {
        // SAFETY: the closure has `N` captures there, and the caller gives up its reference.
        unsafe { self.take(self.captures().cast()) }
    }

    /// Applies this function to any number of arguments. It and the arguments are given up.
    pub unsafe fn apply(mut self, mut args: &[Obj]) -> Obj {
        // SAFETY: all are owned, and each argument goes to one call or one closure, or is released.
        unsafe {
            while !args.is_empty() {
                if self.is_tagged() || self.is_stopped() {
                    // An erased function (a proof or a type former), or an earlier call gave none.
                    args.iter().for_each(|arg| arg.dec());
                    break;
                }
                let Some((now, later)) = args.split_at_checked(self.arity()) else {
                    let arity = self.arity() - args.len();
                    let code = code_for::<Partial>(arity);
                    let partial = Obj::blank_closure(code, arity as u8, args.len() as u8 + 1);
                    partial.captures().write(self);
                    partial.captures().add(1).copy_from_nonoverlapping(args.as_ptr(), args.len());
                    return partial;
                };
                (self, args) = (self.call(now), later);
            }
        }
        self
    }
}

/// A closure that captures another, and then some of its arguments.
enum Partial {}

impl Variadic for Partial {
    unsafe fn run(closure: Obj, args: &[Obj]) -> Obj {
        let mut few = [Obj::UNIT; MAX_DIRECT_ARITY + 1];
        let mut many = Vec::new();
        // SAFETY: `apply` made the closure so that these add up to what the inner one takes.
        unsafe {
            let held = slice::from_raw_parts(closure.captures(), closure.capture_count());
            let total = held.len() + args.len();
            let all = few.get_mut(..total).unwrap_or_else(|| {
                many.resize(total, Obj::UNIT);
                &mut many
            });
            all.iter_mut().zip(held.iter().chain(args)).for_each(|(slot, value)| *slot = *value);
            if closure.is_exclusive() {
                closure.dealloc();
            } else {
                held.iter().for_each(|value| value.inc(1));
                closure.dec_object();
            }
            all[0].call(&all[1..])
        }
    }
}

/// A Rust function of `N` arguments, captured as an external.
struct Native<F, const N: usize>(F, PhantomData<[(); N]>);

impl<F: Send + Sync + 'static, const N: usize> Opaque for Native<F, N> {}

impl<F, const N: usize> Variadic for Native<F, N>
where
    F: Fn([Own; N]) -> Own + Send + Sync + 'static,
{
    unsafe fn run(closure: Obj, args: &[Obj]) -> Obj {
        // SAFETY: `from_fn` made the closure, which keeps the function alive during the call.
        unsafe {
            let closure = Own::<Closure>::from_raw(closure);
            let native = Ref::<Ext<Self>>::from_raw(*closure.raw().captures());
            let call =
                || (native.get().0)(core::array::from_fn(|index| Own::from_raw(args[index])));
            stop::shield(call).map_or(Obj::STOPPED, Own::into_raw)
        }
    }
}

impl Own<Closure> {
    /// A Lean function of `N` boxed arguments, erased ones and the world token included, that runs
    /// the host's code. That may print, so Lean's output comes first.
    pub fn from_fn<const N: usize, F>(function: F) -> Self
    where
        F: Fn([Own; N]) -> Own + Send + Sync + 'static,
    {
        Self::from_quiet_fn(move |args| {
            console::catch_up();
            function(args)
        })
    }

    pub(super) fn from_quiet_fn<const N: usize, F>(function: F) -> Self
    where
        F: Fn([Own; N]) -> Own + Send + Sync + 'static,
    {
        const { assert!(0 < N && N <= u8::MAX as usize) };
        let native = Own::external(Native::<F, N>(function, PhantomData)).into_raw();
        // SAFETY: this is the capture that the code expects.
        unsafe { Own::from_raw(Obj::closure(code_for::<Native<F, N>>(N), N as u8, [native])) }
    }

    /// Applies this function, on the Lean stack.
    ///
    /// # Safety
    /// The arguments have the types that it takes, and meet its preconditions.
    #[inline]
    pub unsafe fn apply<const N: usize>(self, args: [Own; N]) -> Own {
        // SAFETY: the function and the arguments are given up, and fit each other.
        stack::enter(|| unsafe {
            Own::from_raw(self.into_raw().apply(&args.map(Own::into_raw)).or_unit())
        })
    }
}
