//! Rust types, each with all that is needed to convert it.

use lungo_ir::interface::Builtin;

/// The longest tuple that the runtime converts.
pub const MAX_TUPLE: usize = 12;

/// Markdown, a paragraph at a time.
pub type Docs = Vec<String>;

/// An item, from the module of the invocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub module: Vec<String>,
    pub name: String,
}

/// A generated type, with its own type parameters.
#[derive(Clone, Debug)]
pub struct Subject {
    pub path: Path,
    pub generics: Vec<String>,
}

/// A Rust type that stands for one Lean type.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// A primitive, `()`, `Nat`, `Int` or `String`.
    Builtin(Builtin),
    Param(String),
    /// A `Vec`.
    Vec(Sequence),
    /// The runtime's own type for a sequence, where a `Vec` would mean an `Array`.
    Newtype(Sequence),
    /// Bytes or floats in Lean's memory.
    Buffer(Builtin),
    Option(Box<Type>),
    Result {
        ok: Box<Type>,
        error: Box<Type>,
    },
    Tuple(Vec<Type>),
    Task(Box<Type>),
    Closure {
        params: Vec<Type>,
        outcome: Box<Outcome>,
    },
    /// The unsigned integer of this width, for a `BitVec`.
    Bits(u32),
    /// The runtime's `BitVec` or `Fin`, and the most bits that a value has.
    Bounded {
        name: &'static str,
        bound: u128,
        bits: u32,
    },
    Plain(Path, Vec<Type>),
    Handle(Path, Vec<Type>),
    Boxed(Box<Type>),
    Kept(Box<Type>),
}

/// One of Lean's sequences.
#[derive(Clone, Debug, PartialEq)]
pub enum Sequence {
    Array(Box<Type>),
    List(Box<Type>),
    Bytes,
    Floats,
}

/// What a call gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub effect: Effect,
    pub value: Type,
}

/// The monad in which a function returns.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Pure,
    BaseIo,
    Io,
    Eio(Type),
}

/// The trait for a class.
#[derive(Clone, Debug, PartialEq)]
pub struct Trait {
    /// The entry of `with` whose invocation has it, or none for this one.
    pub origin: Option<usize>,
    pub path: Path,
    /// A hash that tells the class from others.
    pub identity: u64,
}

/// A trait bound: that a type has a trait.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub ty: Type,
    pub class: Trait,
    /// The other arguments of the class.
    pub args: Vec<Type>,
}

impl Path {
    /// The item `name` of the same module.
    pub fn sibling(&self, name: impl Into<String>) -> Path {
        Path { module: self.module.clone(), name: name.into() }
    }

    /// The hidden type that stands for the map or the class at this path.
    pub fn marker(&self) -> Path {
        self.sibling(format!("__{}", self.name))
    }
}

impl Sequence {
    pub fn item(&self) -> Type {
        match self {
            Sequence::Array(item) | Sequence::List(item) => (**item).clone(),
            Sequence::Bytes => Type::Builtin(Builtin::UInt8),
            Sequence::Floats => Type::Builtin(Builtin::Float),
        }
    }
}

impl Outcome {
    /// Whether a Rust function returns nothing for it.
    pub fn is_nothing(&self) -> bool {
        matches!(self.effect, Effect::Pure | Effect::BaseIo)
            && self.value == Type::Builtin(Builtin::Unit)
    }
}

/// Rust's name for `builtin`, if it is a number, `Bool` or `Char`.
pub fn primitive(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::Bool => "bool",
        Builtin::Char => "char",
        Builtin::UInt8 => "u8",
        Builtin::UInt16 => "u16",
        Builtin::UInt32 => "u32",
        Builtin::UInt64 => "u64",
        Builtin::USize => "usize",
        Builtin::Int8 => "i8",
        Builtin::Int16 => "i16",
        Builtin::Int32 => "i32",
        Builtin::Int64 => "i64",
        Builtin::ISize => "isize",
        Builtin::Float32 => "f32",
        Builtin::Float => "f64",
        _ => return None,
    })
}

/// `name` as Rust's source has it: raw, if it is a keyword of any edition.
pub fn written(name: &str) -> String {
    let may_be_keyword = name.bytes().all(|byte| byte.is_ascii_lowercase());
    if may_be_keyword && (name == "gen" || syn::parse_str::<syn::Ident>(name).is_err()) {
        format!("r#{name}")
    } else {
        name.to_owned()
    }
}
