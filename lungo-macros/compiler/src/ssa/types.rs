//! How a value is held.

use lungo_ir::code;
use std::fmt;

/// The constructor that a record holds without an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Layout {
    pub tag: u8,
    pub fields: u8,
    /// The size of its scalars.
    pub bytes: u8,
}

/// The types of Bridge IR, and some more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    F64,
    F32,
    U8,
    U16,
    U32,
    U64,
    USize,
    Object,
    TObject,
    Tagged,
    Erased,
    Void,
    /// A `Nat` in so many 64-bit variables, or else in an object beside them, which is counted.
    Limbs(u8),
    /// A `Nat` in so many 64-bit variables, or no answer. It counts as a machine number.
    Digits(u8),
    /// An `Array` that holds its items unboxed. Their type is the one at this position of [`ITEMS`].
    Unboxed(u8),
    /// Any value: the parts of this constructor in variables, or else a word. A word may be given where one is expected.
    Record(Layout),
    /// An `Array` that holds such records by value.
    Records(Layout),
}

impl Layout {
    /// The layout of `ctor`, if a record can hold it.
    pub fn of(ctor: code::Ctor) -> Option<Layout> {
        let [tag, fields, bytes] = [ctor.tag, ctor.objects, ctor.scalar_bytes].map(u8::try_from);
        let layout = Layout { tag: tag.ok()?, fields: fields.ok()?, bytes: bytes.ok()? };
        (ctor.usizes == 0 && layout.words() <= MAX_RECORD).then_some(layout)
    }

    /// How many words of 64 bits its parts take.
    pub fn words(self) -> usize {
        usize::from(self.fields) + usize::from(self.bytes).div_ceil(8)
    }
}

/// The most words that the parts of a record take. Copying more would cost as much as the allocation saved.
const MAX_RECORD: usize = 4;

/// The types of which an array can hold unboxed items.
pub const ITEMS: [Type; 6] = [Type::U8, Type::U16, Type::U32, Type::U64, Type::F32, Type::F64];

/// The most limbs that a type has: those of a product of two numbers of 512 bits.
pub const MAX_LIMBS: u8 = 16;

macro_rules! shared {
    ($($name:ident)*) => {
        impl From<code::Type> for Type {
            fn from(ty: code::Type) -> Type {
                match ty {
                    $(code::Type::$name => Type::$name,)*
                }
            }
        }

        impl Type {
            /// The type of Bridge IR that has the same values.
            pub(super) fn lean(self) -> code::Type {
                match self {
                    $(Type::$name => code::Type::$name,)*
                    Type::Digits(_) => code::Type::USize,
                    _ => code::Type::TObject,
                }
            }
        }
    };
}

shared!(F64 F32 U8 U16 U32 U64 USize Object TObject Tagged Erased Void);

impl Type {
    /// Whether its values are machine numbers.
    pub fn is_scalar(self) -> bool {
        self.lean().is_scalar()
    }

    /// Whether its values may hold a reference that must be counted.
    pub fn is_counted(self) -> bool {
        matches!(self, Type::Object | Type::TObject) || self.is_private()
    }

    /// Whether its values are counted, but are not ones that Lean's code and the primitives can read.
    pub fn is_private(self) -> bool {
        matches!(self, Type::Limbs(_) | Type::Unboxed(_) | Type::Record(_) | Type::Records(_))
    }

    pub fn is_record(self) -> bool {
        matches!(self, Type::Record(_))
    }

    /// An array that holds items of this type unboxed. It is one of [`ITEMS`].
    pub fn array_of(self) -> Type {
        Type::Unboxed(ITEMS.iter().take_while(|&&item| item != self).count() as u8)
    }

    /// The inverse of [`Type::array_of`].
    pub fn item(self) -> Option<Type> {
        if let Type::Unboxed(item) = self { Some(ITEMS[usize::from(item)]) } else { None }
    }

    pub fn is_limbs(self) -> bool {
        matches!(self, Type::Limbs(_))
    }

    /// The type in which a quick copy holds a number of this type.
    pub fn untagged(self) -> Type {
        if let Type::Limbs(count) = self { Type::Digits(count) } else { Type::USize }
    }

    /// The inverse of [`Type::untagged`].
    pub fn tagged(self) -> Type {
        if let Type::Digits(count) = self { Type::Limbs(count) } else { Type::Tagged }
    }

    /// The bytes of a scalar whose size is the same on every target.
    pub fn fixed_size(self) -> Option<u32> {
        self.lean().fixed_size()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Limbs(count) => write!(f, "limbs{count}"),
            Type::Digits(count) => write!(f, "digits{count}"),
            Type::Unboxed(item) => write!(f, "{}s", ITEMS[usize::from(*item)]),
            Type::Record(layout) => write!(f, "record_{layout}"),
            Type::Records(layout) => write!(f, "records_{layout}"),
            _ => self.lean().fmt(f),
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}", self.tag, self.fields, self.bytes)
    }
}
