//! Constructors and closures whose fields are passed as separate arguments.
//!
//! An array of fields would take extra space in the caller's stack frame, in a debug build.

use super::Obj;

macro_rules! direct {
    ($($ctor:ident $closure:ident($($field:ident)*))*) => {
        #[expect(clippy::missing_safety_doc, reason = "as for the functions that they call")]
        #[expect(clippy::too_many_arguments, reason = "they go in registers")]
        impl Obj {$(
            /// [`Obj::ctor`] for so many fields.
            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub unsafe fn $ctor(tag: u8, $($field: Obj,)* usizes: usize, bytes: usize) -> Obj {
                // SAFETY: the caller gives up the fields.
                unsafe { Obj::ctor(tag, [$($field),*], usizes, bytes) }
            }

            /// [`Obj::closure`] for so many captures.
            #[inline]
            pub unsafe fn $closure(code: *const (), arity: u8, $($field: Obj),*) -> Obj {
                // SAFETY: the caller gives up the captures, and vouches for the code.
                unsafe { Obj::closure(code, arity, [$($field),*]) }
            }
        )*}
    };
}

direct! {
    ctor1 closure1(a)
    ctor2 closure2(a b)
    ctor3 closure3(a b c)
    ctor4 closure4(a b c d)
    ctor5 closure5(a b c d e)
    ctor6 closure6(a b c d e f)
    ctor7 closure7(a b c d e f g)
    ctor8 closure8(a b c d e f g h)
}
