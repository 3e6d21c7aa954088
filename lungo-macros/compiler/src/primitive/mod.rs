//! What the runtime implements, from the table that its `primitives!` declarations generate.

mod facts;
mod lacking;
#[rustfmt::skip]
mod table;
mod unsupported;

use crate::ssa::{Layout, Type};
pub use facts::Primitive;
pub(crate) use facts::{Arithmetic, Fact, Fold, Kind, Operand};
pub use lacking::lacking;
use lungo_ir::code::Decl;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;
pub use unsupported::{leave_out_unsupported, unsupported_initializer};

/// The Rust type in which generated code holds a `ty`.
pub(crate) fn rust_type(ty: Type) -> Cow<'static, str> {
    match ty {
        Type::Limbs(count) => format!("Limbs::<{count}>").into(),
        Type::Digits(count) => format!("Digits::<{count}>").into(),
        Type::Record(Layout { tag, fields, bytes }) => {
            format!("Record::<{tag}, {fields}, {bytes}>").into()
        }
        _ => scalar_name(ty).unwrap_or("Obj").into(),
    }
}

fn scalar_name(ty: Type) -> Option<&'static str> {
    Some(match ty {
        Type::F64 => "f64",
        Type::F32 => "f32",
        Type::U8 => "u8",
        Type::U16 => "u16",
        Type::U32 => "u32",
        Type::U64 => "u64",
        Type::USize => "usize",
        _ => return None,
    })
}

fn type_name(ty: Type) -> &'static str {
    scalar_name(ty).unwrap_or("object")
}

/// The primitive that declares this fact about another.
fn twin(fact: Fact) -> Option<&'static Primitive> {
    static TWINS: LazyLock<HashMap<Fact, &Primitive>> = LazyLock::new(|| {
        table::TABLE
            .iter()
            .flat_map(|twin| twin.facts.iter().map(move |&fact| (fact, twin)))
            .collect()
    });
    TWINS.get(&fact).copied()
}

impl Primitive {
    /// Every primitive that Lean code can name, in the order of their symbols.
    pub fn all() -> impl Iterator<Item = &'static Primitive> {
        table::TABLE.iter().filter(|primitive| !primitive.facts.contains(&Fact::Internal))
    }

    /// The primitive for `@[extern symbol]`.
    pub fn named(symbol: &str) -> Option<&'static Primitive> {
        Primitive::any(symbol).filter(|primitive| !primitive.facts.contains(&Fact::Internal))
    }

    /// The primitive of this symbol, even if Lean code cannot name it.
    pub(crate) fn any(symbol: &str) -> Option<&'static Primitive> {
        let found = table::TABLE.binary_search_by_key(&symbol, |primitive| primitive.symbol);
        found.ok().map(|index| &table::TABLE[index])
    }

    /// The twin that takes over the first operand.
    pub(crate) fn in_place(&self) -> Option<&'static Primitive> {
        self.facts.iter().find_map(|fact| match fact {
            Fact::InPlace(symbol) => Primitive::any(symbol),
            _ => None,
        })
    }

    /// The twin that takes each `Nat` and `Int` as a machine word.
    pub(crate) fn on_words(&self) -> Option<&'static Primitive> {
        twin(Fact::OnWords(self.symbol))
    }

    /// A quicker twin than `on_words`, for when the result is used as an index.
    pub(crate) fn on_indices(&self) -> Option<&'static Primitive> {
        twin(Fact::OnIndices(self.symbol))
    }

    /// A quicker twin than `on_words`, for when the last operand is a narrow number.
    pub(crate) fn on_numbers(&self) -> Option<&'static Primitive> {
        twin(Fact::OnNumbers(self.symbol))
    }

    /// A quicker twin than `on_words`, for when the last operand is a small constructor that has just been made.
    pub(crate) fn on_objects(&self) -> Option<&'static Primitive> {
        twin(Fact::OnObjects(self.symbol))
    }

    /// The primitive that does the same, but whose result is borrowed.
    pub(crate) fn borrowing(&self) -> Option<&'static Primitive> {
        twin(Fact::Borrows(self.symbol))
    }

    /// The inverse of [`Primitive::borrowing`].
    pub(crate) fn owning(&self) -> Option<&'static Primitive> {
        self.facts
            .iter()
            .find_map(|it| if let Fact::Borrows(it) = it { Primitive::any(it) } else { None })
    }

    /// The primitive that does what `first` does, and then this.
    pub(crate) fn after(&self, first: &Primitive) -> Option<&'static Primitive> {
        twin(Fact::Combines(first.symbol, self.symbol))
    }

    /// If it is a remainder: the primitive that also does a multiplication and an addition before it, and those two.
    pub(crate) fn of_product(&self) -> Option<(&'static Primitive, [&'static Primitive; 2])> {
        type Found = (&'static str, (&'static Primitive, [&'static Primitive; 2]));
        static ALL: LazyLock<Vec<Found>> = LazyLock::new(|| {
            let found = |whole: &'static Primitive| {
                whole.facts.iter().find_map(|fact| {
                    let &Fact::Reduces(mul, add, rem) = fact else { return None };
                    Some((rem, (whole, [Primitive::any(mul)?, Primitive::any(add)?])))
                })
            };
            table::TABLE.iter().filter_map(found).collect()
        });
        ALL.iter().find(|it| it.0 == self.symbol).map(|it| it.1)
    }

    /// The place of the array that it reads, and the twin that reads bytes there.
    pub(crate) fn on_bytes(&self) -> Option<(usize, &'static Primitive)> {
        let twin = self.facts.iter().find_map(|it| {
            if let Fact::OnBytes(twin) = it { Primitive::any(twin) } else { None }
        })?;
        Some((self.params().iter().position(|it| it.kind() == Some(Kind::Pointer))?, twin))
    }

    /// The primitive of this symbol for arrays that hold each `item` unboxed.
    pub(crate) fn for_items(item: Type, symbol: &str) -> Option<&'static Primitive> {
        Primitive::any(&format!("{}.{symbol}", rust_type(item)))
    }

    /// Its twin for arrays that hold each `item` unboxed.
    pub(crate) fn unboxed(&self, item: Type) -> Option<&'static Primitive> {
        let symbol = self
            .facts
            .iter()
            .find_map(|it| if let Fact::OnItems(it) = it { Some(it) } else { None });
        Primitive::for_items(item, symbol?)
    }

    /// If it converts between an `Array` and a `ByteArray` or a `FloatArray`, its twin for an unboxed `Array`.
    pub(crate) fn converting(&self) -> Option<&'static Primitive> {
        twin(Fact::Converts(self.symbol))
    }

    /// The test that must pass before this twin is called.
    pub(crate) fn condition(&self) -> Option<&'static Primitive> {
        self.facts
            .iter()
            .find_map(|fact| if let Fact::If(test) = fact { Primitive::any(test) } else { None })
    }

    /// The types of its result and of its parameters, ownership apart: `object`, `u8` and so on.
    pub fn signature(&self) -> (&'static str, Vec<&'static str>) {
        let name = |operand: &Operand| match operand {
            Operand::Scalar(ty) => type_name(*ty),
            _ => type_name(Type::TObject),
        };
        (name(&self.result), self.params().iter().map(name).collect())
    }

    /// Checks that `decl` has this signature.
    pub fn check(&self, decl: &Decl) -> Result<(), String> {
        let relevant = decl.params.iter().filter(|param| !param.ty.is_irrelevant());
        let declared: Vec<_> = relevant.map(|param| type_name(param.ty.into())).collect();
        let (result, implemented) = self.signature();
        if declared == implemented && type_name(decl.result.into()) == result {
            return Ok(());
        }
        Err(format!(
            "`{}` declares the primitive `{}` as ({}) -> {}, but lungo implements it as ({}) -> {result}; \
             correct the declaration, or dump with a version of Lean that this lungo supports",
            decl.name,
            self.symbol,
            declared.join(", "),
            type_name(decl.result.into()),
            implemented.join(", "),
        ))
    }
}
