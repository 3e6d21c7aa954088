//! What the tests of `samples = true` run. `lungo_ir::samples` documents the data.
//!
//! Every function here is `#[inline]` or generic, so that only a crate which runs samples pays for compiling it.

#![allow(missing_docs, reason = "only generated code names these")]

mod arguments;
mod function;
mod read;
mod run;
mod watch;
mod write;

pub use arguments::{Arguments, contended, is_sharing, reread, share};
pub use run::check;

use crate::object::{Obj, Own, Scalar};

/// A type, less its indices and proofs. It names others by their position in [`Export::shapes`].
#[derive(Clone, Copy)]
pub enum Shape {
    Hidden,
    Dependent,
    Nat,
    Int,
    Char,
    String,
    ByteArray,
    Unsigned(Width),
    Signed(Width),
    List(usize),
    Array(usize),
    Task(usize),
    Thunk(usize),
    Function { params: &'static [usize], result: usize },
    Data(&'static [Variant]),
}

/// The size of a number that Lean keeps unboxed.
#[derive(Clone, Copy)]
pub enum Width {
    U8,
    U16,
    U32,
    U64,
    USize,
}

pub struct Variant {
    pub words: &'static [&'static str],
    pub tag: usize,
    pub objects: u16,
    pub usizes: usize,
    pub scalar_bytes: usize,
    pub fields: &'static [(usize, Place)],
}

#[derive(Clone, Copy)]
pub enum Place {
    Nowhere,
    Whole,
    Object(usize),
    Scalar { width: Width, words: usize, offset: usize },
}

/// One export with its samples.
pub struct Export {
    /// The path of its test, from the name of the crate on.
    pub test: &'static str,
    pub name: &'static str,
    pub words: &'static [&'static str],
    pub shapes: &'static [Shape],
    /// The positions, among the values of a sample, of the Rust function's arguments.
    pub args: &'static [usize],
    pub result: usize,
    /// What runs in the place of a definition, a line for each kind.
    pub suspects: &'static str,
    /// A line for each: the bits of a word or nothing, then after a tab each value's shapes, a colon and its text.
    pub samples: &'static str,
}

/// A value of a sample.
#[derive(Clone, Copy)]
struct Written {
    shapes: &'static str,
    text: &'static str,
}

impl Written {
    /// The shape of the value, then that of each [`Shape::Dependent`] in it.
    #[inline]
    fn shapes(self) -> impl Iterator<Item = usize> {
        self.shapes.split(',').map(|id| id.parse().expect("a shape is a number"))
    }
}

/// Evaluates `$body` with `$number` as the Rust type of `$width`.
macro_rules! at_width {
    ($width:expr, $number:ident => $body:expr) => {
        at_width!($width, $number => $body; U8 u8, U16 u16, U32 u32, U64 u64, USize usize)
    };
    ($width:expr, $number:ident => $body:expr; $($variant:ident $ty:ty),*) => {
        match $width {
            $(Width::$variant => { type $number = $ty; $body })*
        }
    };
}

#[allow(clippy::unnecessary_cast, reason = "one of the widths is 64 bits")]
impl Width {
    /// The low bits of `bits`, boxed.
    #[inline]
    fn boxed(self, bits: u64) -> Own {
        at_width!(self, Number => (bits as Number).to_own())
    }

    /// # Safety
    /// `value` is a boxed number of this width.
    #[inline]
    unsafe fn unbox(self, value: Obj) -> u64 {
        // SAFETY: `Number` has the width that was boxed.
        at_width!(self, Number => unsafe { Number::unbox(value) as u64 })
    }

    /// # Safety
    /// `object` is a constructor with a number of this width there.
    #[inline]
    unsafe fn load(self, object: Obj, words: usize, offset: usize) -> u64 {
        // SAFETY: the constructor has a number of this width there.
        at_width!(self, Number => unsafe { object.scalar::<Number>(words, offset) as u64 })
    }

    /// # Safety
    /// As for `load`, and nothing else refers to `object`.
    #[inline]
    unsafe fn store(self, object: Obj, words: usize, offset: usize, bits: u64) {
        // SAFETY: the constructor has room for this width there, and no one else sees it.
        at_width!(self, Number => unsafe { object.set_scalar(words, offset, bits as Number) })
    }

    #[inline]
    fn bits(self) -> u32 {
        at_width!(self, Number => Number::BITS)
    }
}
