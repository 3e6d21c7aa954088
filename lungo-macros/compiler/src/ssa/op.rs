//! Operands and operations.

use super::ids::{FnId, StaticId, Var};
use super::types::Type;
use crate::primitive::{Fold, Kind, Primitive};
use lungo_ir::code::{Ctor, DeclId};

/// Tagged scalars below this are tagged on every target.
pub const PORTABLE: u64 = 1 << 31;

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Var(Var),
    /// An unboxed number; for a float, its bits.
    Num(Type, u64),
    /// A tagged scalar below [`PORTABLE`].
    Tagged(u32),
    Static(StaticId),
}

impl Atom {
    pub const UNIT: Atom = Atom::Tagged(0);

    /// Some value of type `ty`, for a place that is never read.
    pub fn filler(ty: Type) -> Atom {
        if ty.is_scalar() || ty.is_limbs() { Atom::Num(ty, 0) } else { Atom::UNIT }
    }

    /// Its value, if it is a literal `Nat` or `usize` that is the same index on every target.
    pub fn index(self) -> Option<usize> {
        match self {
            Atom::Tagged(index) => Some(index as usize),
            Atom::Num(Type::USize, index @ ..PORTABLE) => Some(index as usize),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn var(self) -> Option<Var> {
        if let Atom::Var(var) = self { Some(var) } else { None }
    }
}

/// Where a scalar field is, and its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub words: u32,
    pub offset: u32,
    pub ty: Type,
}

/// What an instruction does. Its *subject*, where it has one, is its first argument.
///
/// A *token* is the memory of an object whose fields are released, or `box(0)` where there was none to
/// be had. A *chain* is the first and the last object of a structure with one hole, which is in the last.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Alloc(Ctor),
    /// Allocates a small array of its arguments.
    Array,
    /// Trades a reference to the subject, which has so many fields, for a token and for references to
    /// its `taken` fields, which follow it.
    Open {
        objects: u32,
        taken: Vec<u32>,
    },
    /// Builds an object from the fields that follow a token. The token holds the `kept` ones already.
    Reuse {
        ctor: Ctor,
        update_tag: bool,
        kept: Vec<u32>,
    },
    /// Frees a token.
    Del,
    /// Trades a reference to the subject for references to its `taken` fields, which follow it.
    Release {
        taken: Vec<u32>,
        layout: Option<Ctor>,
    },
    /// Whether the subject is an object with this constructor's header, and its `padding` zero if asked.
    Is {
        ctor: Ctor,
        padding: bool,
    },
    /// Borrows all the fields of an object of this layout, and reads these scalars.
    Parts(Ctor, Vec<Slot>),
    /// Puts a new object into the hole of a chain. This field of it is the hole of the resulting chain.
    Extend(u32),
    /// Puts a value into the hole of a chain, which is at this field, and gives the whole.
    Finish(u32),
    Field(u32),
    Scalar(Slot),
    SetScalar(Slot),
    /// These three are left only where Lean's way of reusing memory was not recognised.
    SetField(u32),
    SetTag(u32),
    IsShared,
    /// Whether every argument is a small `Nat` or `Int`, or another odd word, or limbs that hold no object.
    AllOdd,
    /// [`Op::AllOdd`], and whether the constants of these functions have been computed.
    Ready(Vec<FnId>),
    /// Removes the tag of an odd word, giving a *small* `usize`: one that fits a tagged word. Turns limbs that hold no
    /// object into digits.
    Untag,
    /// The odd word for a small `usize`, or the limbs for digits.
    Tag,
    /// Whether a `usize` is small, or digits hold a result. After this test the value counts as small.
    Fits,
    /// Does nothing. It tells rustc that this path is seldom taken.
    Rare,
    /// True seven times in eight, by a random sequence with this seed. Only the stress mode has it.
    Chance(u32),
    /// Adds references, in the way that suits a word of this kind. A `Number` is only a guess.
    Inc(u32, Kind),
    Dec(Kind),
    /// Does nothing. It records that Lean's types say that the subject is tagged, so Lean does not count it.
    Uncounted,
    /// Gives an ordinary value. It takes over a subject that is a record, or an array of them.
    Box(Type),
    /// The reverse. It takes over the subject only if the result is an array of records.
    Unbox(Type),
    /// Borrows the constant that this function computes.
    Constant(FnId),
    /// Borrows the result of an initialiser.
    Initialized(DeclId),
    /// Stores the result of an initialiser.
    Initialize(DeclId),
    Call(FnId),
    Primitive(&'static Primitive),
    /// Does what this primitive does, with limbs or a literal for each `Nat`.
    OnLimbs(&'static Primitive),
    /// The same with digits. It may have no answer.
    OnDigits(&'static Primitive),
    /// A `Nat` as digits, or digits or a literal as a `usize`. It may have no answer.
    Resize,
    /// A new reference to the subject, converted to the type of the result. One of the two types is limbs.
    Convert,
    /// Calls the Rust function that stands for an extern.
    Foreign(DeclId),
    /// Allocates a closure whose code is this function.
    Closure {
        code: FnId,
        arity: usize,
    },
    /// Trades a closure for its captures.
    Captures,
    Apply,
}

impl Op {
    pub const INC: Op = Op::Inc(1, Kind::Any);
    pub const DEC: Op = Op::Dec(Kind::Any);

    /// The call of a primitive that the runtime is known to declare.
    pub fn primitive(symbol: &str) -> Op {
        Op::Primitive(Primitive::any(symbol).expect("the runtime declares it"))
    }

    /// The same for the primitive that does the work of `symbol` on arrays with unboxed items of this type.
    pub fn on_items(symbol: &str, item: Type) -> Op {
        Op::Primitive(Primitive::for_items(item, symbol).expect("the runtime declares it"))
    }

    /// What it does, if it is a primitive that the compiler can evaluate.
    pub fn fold(&self) -> Option<Fold> {
        if let Op::Primitive(primitive) = self { primitive.fold() } else { None }
    }

    /// Whether its operand at `at` must be a number, of any type.
    pub fn takes_number(&self, at: usize) -> bool {
        match self {
            Op::Primitive(primitive) => primitive.params()[at].kind() == Some(Kind::Number),
            _ => matches!(self, Op::Unbox(_)),
        }
    }

    /// Whether it only makes or fills a new object, from values that it is given.
    pub fn only_builds(&self) -> bool {
        matches!(self, Op::Alloc(_) | Op::Reuse { .. } | Op::SetScalar(_) | Op::Box(_))
    }

    /// Whether it neither releases a reference nor looks at a count.
    pub fn only_reads(&self) -> bool {
        match self {
            Op::Field(_) | Op::Scalar(_) | Op::Parts(..) | Op::Unbox(_) | Op::Box(_) => true,
            Op::Inc(..) | Op::Uncounted | Op::Untag | Op::Tag | Op::Rare => true,
            Op::Primitive(primitive) => primitive.only_reads(),
            _ => false,
        }
    }
}
