//! What a `primitives!` declaration in the runtime says. Nothing else is known of a primitive.

use crate::ssa::{Layout, Type};

/// One symbol that the runtime implements.
#[derive(Debug, PartialEq, Eq)]
pub struct Primitive {
    /// What `@[extern]` calls it.
    pub symbol: &'static str,
    /// Its path from the runtime's module `primitives`.
    pub(crate) path: &'static str,
    pub(crate) result: Operand,
    pub(crate) inputs: &'static [Operand],
    pub(crate) facts: &'static [Fact],
}

/// A parameter or a result, as its Rust type describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Scalar(Type),
    /// An owned reference, which passes to the receiver.
    Own(Kind),
    /// A borrowed reference.
    Ref(Kind),
    /// A `Nat` or an `Int` that is small enough to be tagged, in a machine word and without the tag.
    Small,
    /// A result in a machine word: a `Small`, or a larger word, which means that the ordinary primitive must compute
    /// the result.
    Wide,
    /// The program's `Release`, which comes first and which Lean does not pass.
    Release,
    /// The place to name if it fails, which comes first and which Lean does not pass.
    Site,
}

/// What a Rust type says of a value's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Any,
    /// It is never tagged: an array or a string.
    Pointer,
    /// A `Nat` or an `Int`, which is seldom an object.
    Number,
}

/// What a declaration states in brackets. Stating nothing is always safe.
///
/// In each description, "it" is the primitive that has the fact. A *twin* is a primitive that stands in for another,
/// and takes its numbers in machine words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    /// It runs no Lean code and has no effect. The only reference counts that it reads are those of operands that it
    /// owns.
    Computes,
    /// An exception to `Computes`: it may free an element of an array, and so close a file or run a `Drop`.
    Releases,
    /// An exception to `Computes`: it may return early, for example when it needs much memory. A primitive without
    /// `Computes` may always return early.
    Stops,
    /// Its result is a `Stoppable`, which tells whether the primitive has returned early. The generator of the table
    /// adds this fact.
    Flags,
    /// The operand at this position is an index within a buffer, and the time does not grow with that buffer.
    Reaches(usize),
    /// Unless it may return early, it allocates nothing, and its time does not grow with its operands.
    Brief,
    /// Its result depends on where objects are, and so can tell an object from a copy of it.
    SeesAddresses,
    /// It may have effects, but calls no closure on the stack that it was called on. This overrides
    /// `Computes`. With neither, it may call closures.
    Acts,
    /// It keeps no part of an operand but in its result, and gives none to a closure. `Computes` implies this.
    Forgets,
    /// Like `Forgets`, but it may make a cell, put one operand into another, or run a closure in one.
    Stores,
    /// Its result is borrowed from the operand at this position. Lean's compiler adds any reference that is needed.
    Lends(usize),
    /// It does what the primitive of this symbol does, but its result is borrowed.
    Borrows(&'static str),
    /// The primitive of this symbol does the same, but takes over the first operand and reuses it.
    InPlace(&'static str),
    /// It is a twin of the primitive with this symbol: it does the same, with a `Small` for each number. Its result may
    /// be borrowed where the original's is owned.
    OnWords(&'static str),
    /// Like `OnWords`, for a result that is used as an index. It may return a `Wide` with no answer in cases that are
    /// rare for an index, such as a subtraction that goes below zero.
    OnIndices(&'static str),
    /// Like `OnWords`, where the last operand is a number that is most likely tagged.
    OnNumbers(&'static str),
    /// Like `OnWords`, where the last operand is a small constructor that has just been made.
    OnObjects(&'static str),
    /// The twin may be called only if the primitive with this symbol returns true for the same operands. For example,
    /// `nat.mul` needs `nat.can_mul`, which tests that the product is small.
    If(&'static str),
    /// It computes `second(first(operands))`, for the primitives with these two symbols.
    Combines(&'static str, &'static str),
    /// It computes `rem(add(mul(a, b), c), m)`, for the primitives with these three symbols: `mul`, `add` and `rem`.
    Reduces(&'static str, &'static str, &'static str),
    /// It is the addition of `Nat` or of `Int`, whose terms may come in any order.
    Adds,
    /// It replaces an element of an array, at an index that is in bounds.
    Overwrites,
    /// It makes an `Array` of the bytes of a `ByteArray`.
    Unpacks,
    /// If its array is the result of an `Unpacks` primitive, the primitive with this symbol does the same on the
    /// original `ByteArray`, though its result may be unboxed.
    OnBytes(&'static str),
    /// The primitives whose symbol is a type of item, a dot and this do the same on arrays of such items unboxed.
    OnItems(&'static str),
    /// The function of the runtime's `Record` with this name does the same on an array of records.
    OnRecords(&'static str),
    /// Each array that it takes or gives holds items of this type unboxed.
    Unboxes(Type),
    /// An exception to `Unboxes`: its result has the items of its operand, as an ordinary `Array`, `ByteArray` or `FloatArray`.
    ToOrdinary,
    /// The reverse of `ToOrdinary`.
    FromOrdinary,
    /// It does what the primitive with this symbol does, with an unboxed `Array`.
    Converts(&'static str),
    /// Lean code cannot name it.
    Internal,
    /// It reports a panic, so code that calls it is seldom run.
    Fails,
    /// It can be evaluated at compile time.
    Folds(Fold),
    /// It is this operation on `Nat`, which the runtime's module `limbs` has too.
    Is(Arithmetic),
    /// It is this operation on `Small`s, and gives no answer unless the result is exact.
    Steps(Arithmetic),
    /// It is this operation on unsigned machine numbers. A shift is modulo their width.
    Wraps(Arithmetic),
    /// Like `Wraps`, on signed machine numbers.
    Signed(Arithmetic),
    /// It exists only with this feature of `lungo-rt`.
    Feature(Feature),
}

/// An operation on `Nat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Pow,
    Eq,
    Lt,
    Le,
    /// From an unsigned machine number.
    Extend,
    /// To a machine number.
    Truncate,
}

/// The operations that the compiler can evaluate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fold {
    EmptyArray,
    ArrayPush,
    NatToInt,
    IntNeg,
    EmptyBytes,
    PackBytes,
    Utf8,
    CopyBytes,
    /// The index follows the array, which is the first operand that is a pointer.
    ArrayGet,
    ArraySet,
    /// Two indices follow the array.
    ArraySwap,
    ArraySize,
    Replicate,
    ArrayOfList,
    ListOfArray,
    /// The list of the numbers below the first operand, followed by the second operand.
    Range,
    /// The first list reversed, followed by the second.
    ReverseOnto,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Feature {
    Net,
    /// Not a Cargo feature: a target that has `std`.
    Std,
}

impl Operand {
    pub(crate) fn kind(self) -> Option<Kind> {
        match self {
            Operand::Own(kind) | Operand::Ref(kind) => Some(kind),
            Operand::Scalar(_)
            | Operand::Small
            | Operand::Wide
            | Operand::Release
            | Operand::Site => None,
        }
    }

    /// Its type, if it is a plain number.
    pub(crate) fn scalar(self) -> Option<Type> {
        match self {
            Operand::Scalar(ty) => Some(ty),
            Operand::Small | Operand::Wide => Some(Type::USize),
            Operand::Own(_) | Operand::Ref(_) | Operand::Release | Operand::Site => None,
        }
    }
}

impl Primitive {
    /// Whether its first argument is the program's `Release`.
    pub(crate) fn needs_release(&self) -> bool {
        self.inputs.first() == Some(&Operand::Release)
    }

    /// Whether its first argument is the place to name if it fails.
    pub(crate) fn needs_site(&self) -> bool {
        self.inputs.first() == Some(&Operand::Site)
    }

    /// The parameters that Lean passes.
    pub(crate) fn params(&self) -> &'static [Operand] {
        &self.inputs[usize::from(self.needs_release() || self.needs_site())..]
    }

    /// The Cargo feature that it needs, if that is off.
    pub(crate) fn missing_feature(&self) -> Option<&'static str> {
        (self.facts.contains(&Fact::Feature(Feature::Net)) && !cfg!(feature = "net"))
            .then_some("net")
    }

    pub(crate) fn needs_std(&self) -> bool {
        self.facts.iter().any(|fact| matches!(fact, Fact::Feature(_)))
    }

    /// Whether its result depends on its operands alone, and it has no effect but what freeing has.
    pub(crate) fn is_function(&self) -> bool {
        self.facts.contains(&Fact::Computes) && !self.facts.contains(&Fact::Acts)
    }

    pub(crate) fn sees_addresses(&self) -> bool {
        self.facts.contains(&Fact::SeesAddresses)
    }

    /// Whether it neither releases a reference nor looks at a count.
    pub(crate) fn only_reads(&self) -> bool {
        self.is_function()
            && !self.facts.contains(&Fact::Releases)
            && !self.inputs.iter().any(|input| matches!(input, Operand::Own(_)))
    }

    /// Whether it may return early.
    pub(crate) fn may_stop(&self) -> bool {
        self.facts.contains(&Fact::Stops) || !self.facts.contains(&Fact::Computes)
    }

    /// Whether its first operand is the only array or string that it takes over.
    pub(crate) fn owns_only_first(&self) -> bool {
        let owned = Operand::Own(Kind::Pointer);
        self.params().iter().rposition(|&it| it == owned) == Some(0)
    }

    /// Whether its result is that operand, updated.
    pub(crate) fn updates_first(&self) -> bool {
        self.owns_only_first() && self.result == Operand::Own(Kind::Pointer)
    }

    /// The types of its parameters, and of its result.
    pub(crate) fn types(&self) -> (Vec<Type>, Type) {
        let item = self.item();
        let ty = |operand: &Operand, item: Option<Type>| {
            let array = item.filter(|_| operand.kind() == Some(Kind::Pointer)).map(Type::array_of);
            operand.scalar().or(array).unwrap_or(Type::TObject)
        };
        let unless = |fact: Fact| item.filter(|_| !self.facts.contains(&fact));
        let params = self.params().iter().map(|it| ty(it, unless(Fact::FromOrdinary))).collect();
        (params, ty(&self.result, unless(Fact::ToOrdinary)))
    }

    /// The name of the function that does its work on an array of records.
    pub(crate) fn on_records(&self) -> Option<&'static str> {
        self.facts.iter().find_map(|it| if let Fact::OnRecords(it) = it { Some(*it) } else { None })
    }

    /// The types of its parameters and of its result, when its array holds records of this `layout`.
    pub(crate) fn record_types(&self, layout: Layout) -> (Vec<Type>, Type) {
        // One that names no array takes any value for it.
        let names_array =
            self.inputs.iter().chain([&self.result]).any(|it| it.kind() == Some(Kind::Pointer));
        let ty = |operand: &Operand| match operand.kind() {
            Some(Kind::Any) if names_array => Type::Record(layout),
            Some(Kind::Any | Kind::Pointer) => Type::Records(layout),
            _ => operand.scalar().unwrap_or(Type::TObject),
        };
        (self.params().iter().map(ty).collect(), ty(&self.result))
    }

    /// The type of the items, if it takes or gives unboxed arrays.
    pub(crate) fn item(&self) -> Option<Type> {
        self.facts.iter().find_map(|it| if let Fact::Unboxes(ty) = it { Some(*ty) } else { None })
    }

    /// Whether it makes an ordinary array of an unboxed one.
    pub(crate) fn boxes(&self) -> bool {
        self.facts.contains(&Fact::ToOrdinary)
    }

    /// Whether it makes an unboxed array of an ordinary one.
    pub(crate) fn unboxes(&self) -> bool {
        self.facts.contains(&Fact::FromOrdinary)
    }

    /// Whether it is `+`, `|||` or `^^^` on integers. Their terms may come in any order, and zero changes nothing.
    pub(crate) fn is_addition(&self) -> bool {
        let adds = |fact: &Fact| matches!(fact, Fact::Adds | Fact::Wraps(Arithmetic::Add));
        self.facts.iter().any(adds) || self.is_bitwise()
    }

    /// Whether it is `|||` or `^^^` on integers.
    pub(crate) fn is_bitwise(&self) -> bool {
        use Arithmetic::{Or, Xor};
        self.facts.iter().any(|it| matches!(it, Fact::Is(Or | Xor) | Fact::Wraps(Or | Xor)))
    }

    pub(crate) fn overwrites(&self) -> bool {
        self.facts.contains(&Fact::Overwrites)
    }

    pub(crate) fn unpacks(&self) -> bool {
        self.facts.contains(&Fact::Unpacks)
    }

    pub(crate) fn flags(&self) -> bool {
        self.facts.contains(&Fact::Flags)
    }

    /// The operand that is sure to be less than the length of a buffer.
    pub(crate) fn index(&self) -> Option<usize> {
        self.facts.iter().find_map(|it| if let Fact::Reaches(at) = it { Some(*at) } else { None })
    }

    /// What it does to two words, if that is exact, and whether it has no result where a `usize` would wrap round.
    pub(crate) fn on_index(&self) -> Option<(Arithmetic, bool)> {
        self.facts.iter().find_map(|fact| match *fact {
            Fact::Steps(operation) => Some((operation, true)),
            Fact::Wraps(operation) if self.result == Operand::Scalar(Type::USize) => {
                Some((operation, false))
            }
            _ => None,
        })
    }

    /// Whether it takes no memory, and no more time for larger operands.
    pub(crate) fn is_brief(&self) -> bool {
        let is_on_words = self.inputs.iter().chain([&self.result]).all(|it| it.scalar().is_some());
        !self.may_stop()
            && (is_on_words || self.index().is_some() || self.facts.contains(&Fact::Brief))
    }

    pub(crate) fn fails(&self) -> bool {
        self.facts.contains(&Fact::Fails)
    }

    /// Whether it may call Lean code on the caller's stack.
    pub(crate) fn runs_closures(&self) -> bool {
        !self.facts.iter().any(|fact| matches!(fact, Fact::Computes | Fact::Acts))
    }

    /// The operand that keeps its result alive, if Lean's compiler counts on that.
    pub(crate) fn lender(&self) -> Option<usize> {
        self.facts.iter().find_map(|fact| if let Fact::Lends(at) = fact { Some(*at) } else { None })
    }

    pub(crate) fn arithmetic(&self) -> Option<Arithmetic> {
        self.facts.iter().find_map(|fact| if let Fact::Is(it) = fact { Some(*it) } else { None })
    }

    pub(crate) fn fold(&self) -> Option<Fold> {
        self.facts.iter().find_map(|fact| if let Fact::Folds(it) = fact { Some(*it) } else { None })
    }
}
