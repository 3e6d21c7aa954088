//! The functions that call Lean, and those that Lean calls.

use lungo_compiler::Packing;
use lungo_ir::code::{Ctor, DeclId};
use lungo_ir::interface::Place;

use super::types::{Bound, Docs, Outcome, Path, Type};

/// A key of `Model::functions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub usize);

#[derive(Debug)]
pub struct Function {
    /// Its Lean name.
    pub lean: String,
    pub path: Path,
    /// The type whose `impl` block holds the function, and the type parameters of that block.
    pub owner: Option<(Type, Vec<String>)>,
    /// A function without documentation is private.
    pub docs: Option<Docs>,
    pub is_unsafe: bool,
    pub generics: Vec<String>,
    pub bounds: Vec<Bound>,
    /// The `bounds` on which a type from another invocation is built, each with the error to report if the two
    /// invocations could have different instances for it.
    pub agreements: Vec<(Bound, String)>,
    /// In Lean's order.
    pub params: Vec<Param>,
    pub outcome: Outcome,
    pub target: Target,
    /// The entry point to call instead if none of its slices is a `Kept`.
    pub packing: Option<Packing>,
    /// Whether it may free objects, which the heap can then return.
    pub settles: bool,
    /// Whether the function is also a method of `Kept<Self>`.
    pub is_kept_method: bool,
    /// Whether a sample's test may hold on to its arguments.
    pub is_sampled: bool,
}

#[derive(Debug)]
pub struct Param {
    pub supply: Supply,
    /// What must hold of the parameters up to this one.
    pub check: Option<Check>,
}

/// Where an argument comes from.
#[derive(Debug)]
pub enum Supply {
    /// It is a type or a proof.
    Erased,
    Instance(Bound),
    Rust(Argument),
}

#[derive(Debug)]
pub struct Argument {
    /// The parameter's name. The receiver has none.
    pub name: Option<String>,
    /// The arguments of a Rust function are sorted by this.
    pub rank: (bool, u32),
    pub ty: Type,
    pub passing: Passing,
}

/// As [`lungo_ir::passing::Passing`].
#[derive(Debug)]
pub enum Passing {
    Value,
    Number,
    Callback { params: Vec<Type>, outcome: Outcome },
    MovedHandle,
    BorrowedHandle(Uncounted),
    Lent(Uncounted),
}

/// The conditions under which a call gets objects that are not counted, if it ever does.
pub type Uncounted = Option<Vec<Condition>>;

#[derive(Debug)]
pub enum Condition {
    /// The result is only data, and Rust gets a copy.
    PlainResult,
    /// A value of this type is only data.
    Plain(Type),
    /// The handle that is the parameter at this position is only data.
    Inert(usize),
}

/// A precondition that is decided at run time.
#[derive(Debug)]
pub struct Check {
    pub decl: DeclId,
    pub proposition: String,
}

#[derive(Debug)]
pub enum Target {
    Call(DeclId),
    /// The last parameters are the fields.
    Construct(Layout),
}

/// How a value is built from its fields.
#[derive(Clone, Debug)]
pub struct Layout {
    pub ctor: Ctor,
    /// One for each field, erased ones included.
    pub places: Vec<Place>,
    /// The Lean code that builds the value instead, if the type has computed fields.
    pub make: Option<DeclId>,
}

/// An `@[extern]` declaration that the user's Rust implements.
#[derive(Debug)]
pub struct Extern {
    pub decl: DeclId,
    /// Its entry of `externs`.
    pub entry: usize,
    pub generics: Vec<String>,
    /// One for each parameter of `decl`.
    pub params: Vec<Crossing>,
    pub outcome: Outcome,
    /// Where the user's function may leave out a wrapper: in the value, and in the error.
    pub wrapping: [Wrapping; 2],
}

/// How an argument reaches the user's function.
#[derive(Debug)]
pub enum Crossing {
    Erased,
    /// Text, bytes or floats, borrowed in Lean's memory.
    InPlace(Type),
    /// A wrapper, of which the function takes the whole or a reference to the contents.
    Offered(Type),
    /// A reference to a converted value.
    Borrowed(Type),
    Value(Type),
}

/// The parts of a value that go through `Into`.
#[derive(Debug)]
pub enum Wrapping {
    None,
    Whole,
    Option(Box<Wrapping>),
    Result(Box<[Wrapping; 2]>),
    Tuple(Vec<Wrapping>),
}

impl Function {
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.params.iter().filter_map(|param| param.check.as_ref())
    }

    /// Whether it may refuse its arguments.
    pub fn is_checked(&self) -> bool {
        self.checks().next().is_some()
    }

    /// What Rust passes, in Rust's order, each with its position in Lean's.
    pub fn arguments(&self) -> Vec<(usize, &Argument)> {
        let params = self.params.iter().enumerate();
        let mut arguments =
            Vec::from_iter(params.filter_map(|(position, param)| match &param.supply {
                Supply::Rust(argument) => Some((position, argument)),
                _ => None,
            }));
        arguments.sort_by_key(|(_, argument)| argument.rank);
        arguments
    }
}

impl Passing {
    pub fn is_reference(&self) -> bool {
        matches!(self, Passing::BorrowedHandle(_) | Passing::Lent(_))
    }
}
