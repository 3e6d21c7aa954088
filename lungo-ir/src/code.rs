//! Executable code: `Lean.IR` instruction for instruction, with straight-line code in flat blocks.
//!
//! No type here contains itself. Blocks name each other by index, so decoding and dropping a
//! program need no recursion.

use serde::{Deserialize, Serialize};

use crate::facts::Position;

macro_rules! index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            /// The position that this names.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use index;

index! {
    /// A position in [`Code::decls`].
    DeclId
}
index! {
    /// A position in [`Body::vars`].
    VarId
}
index! {
    /// A position in [`Body::blocks`].
    BlockId
}
index! {
    /// A position in [`Code::places`].
    PlaceId
}

/// A closed program: every declaration that it calls is in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code {
    /// Functions, constants and externs.
    pub decls: Vec<Decl>,
    /// The initialisers, in the order in which they run.
    pub initializers: Vec<Initializer>,
    /// The `@[export]` definitions that primitives call, such as the constructors of `IO.Error`.
    pub callbacks: Vec<Callback>,
    /// The module's `main`.
    pub main: Option<Main>,
    /// The definitions that the declarations were compiled from.
    pub places: Vec<DeclPlace>,
}

/// A definition in a Lean file. Lean compiles it to one declaration or several: lambdas, closed terms and
/// specialised copies have their own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeclPlace {
    /// Its name, as its author wrote it.
    pub definition: String,
    /// Where that name is.
    pub position: Position,
    /// Whether a failure in this code is better blamed on its caller. That holds for Lean's library, and for a
    /// specialised copy of a definition of another package.
    pub is_library: bool,
}

/// An `initialize` block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Initializer {
    /// The `IO` action.
    pub action: DeclId,
    /// The [`Def::Initialized`] constant that receives its result.
    pub constant: Option<DeclId>,
    /// Whether it runs only in a program that reads `constant`, as the toolchain's own do.
    pub on_demand: bool,
}

/// A Lean definition that the runtime calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Callback {
    /// The name in its `@[export]` attribute.
    pub symbol: String,
    /// The definition.
    pub decl: DeclId,
}

/// A program's entry point. It takes the arguments if it has a parameter beside the world token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Main {
    /// The `IO` action.
    pub decl: DeclId,
    /// Whether it returns a `UInt32` rather than `Unit`.
    pub exit_code: bool,
}

/// A function or, without parameters, a constant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decl {
    /// Its Lean name. With `module`, this identifies it across dumps.
    pub name: String,
    /// The module that holds it.
    pub module: String,
    /// Its parameters, erased ones and the world token included.
    pub params: Vec<Param>,
    /// The type of its result.
    pub result: Type,
    /// How it is computed.
    pub def: Def,
    /// The definition that it was compiled from. An extern has none. Code that the worker has made has that of its
    /// subject.
    pub place: Option<PlaceId>,
}

impl Decl {
    /// Whether it is a copy that Lean has specialised for some caller, or a part of such a copy.
    pub fn is_specialized(&self) -> bool {
        self.name.contains("._at_.")
    }

    /// Whether it is part of a check that the worker has made, of a precondition or of a handle's index.
    pub fn is_check(&self) -> bool {
        self.name.contains(".check._lungo_")
    }
}

/// A parameter of a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Param {
    /// Its type.
    pub ty: Type,
    /// Whether the caller keeps its reference.
    pub borrowed: bool,
}

/// How a declaration is computed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Def {
    /// By compiled Lean code.
    Body(Body),
    /// Outside Lean.
    Extern(Extern),
    /// By an [`Initializer`].
    Initialized,
}

/// An `@[extern]` declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extern {
    /// Its C symbol. For inline C, which has none, its Lean name.
    pub symbol: String,
    /// Whether Lean's own library declares it.
    pub toolchain: bool,
    /// Lean code that computes it: the `@[export]` of that symbol, or its own compiled body.
    /// The two agree on the parameters that are neither erased nor void, but not on ownership.
    pub fallback: Option<DeclId>,
}

/// The code of one declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// The type of each variable, the parameters first. Each variable is bound once.
    pub vars: Vec<Type>,
    /// A tree whose root is the first block. Every other block is one arm of a `case` or the body
    /// of one `join`, and comes after the block that holds that instruction.
    pub blocks: Vec<Block>,
}

/// Straight-line code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// What it does, in order.
    pub stmts: Vec<Stmt>,
    /// Where it goes next.
    pub end: Terminator,
}

/// How a value is represented.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    /// A `Float`.
    F64,
    /// A `Float32`.
    F32,
    /// Eight bits: also `Bool`, `Int8` and small enumerations.
    U8,
    /// Sixteen bits.
    U16,
    /// Thirty-two bits: also `Char`.
    U32,
    /// Sixty-four bits.
    U64,
    /// A machine word.
    USize,
    /// A pointer to an object.
    Object,
    /// A pointer to an object, or a tagged scalar.
    TObject,
    /// A tagged scalar.
    Tagged,
    /// A type or a proof.
    Erased,
    /// The world token.
    Void,
}

impl Type {
    /// Whether values of this type are unboxed numbers.
    pub fn is_scalar(self) -> bool {
        use Type::{F32, F64, U8, U16, U32, U64, USize};
        matches!(self, F64 | F32 | U8 | U16 | U32 | U64 | USize)
    }

    /// The bytes of a scalar whose size is the same on every target.
    pub fn fixed_size(self) -> Option<u32> {
        match self {
            Type::U8 => Some(1),
            Type::U16 => Some(2),
            Type::U32 | Type::F32 => Some(4),
            Type::U64 | Type::F64 => Some(8),
            _ => None,
        }
    }

    /// Whether values of this type carry no information.
    pub fn is_irrelevant(self) -> bool {
        matches!(self, Type::Erased | Type::Void)
    }
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Arg {
    /// A variable.
    Var(VarId),
    /// Lean's `◾`, which is `box(0)`.
    Erased,
}

/// The tag and layout of a constructor: object fields, then `usize` slots, then other scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ctor {
    /// Its position in its type.
    pub tag: u32,
    /// The number of object fields.
    pub objects: u32,
    /// The number of `usize` slots.
    pub usizes: u32,
    /// The number of bytes of other scalars.
    pub scalar_bytes: u32,
}

impl Ctor {
    /// Whether it has no fields, and so is a tagged scalar or a plain number.
    pub fn is_fieldless(self) -> bool {
        self.objects == 0 && self.usizes == 0 && self.scalar_bytes == 0
    }
}

/// A literal, read according to the type of its variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Literal {
    /// A number below 2^64.
    Num(u64),
    /// A larger `Nat`, in decimal.
    Big(String),
    /// A `String`.
    Str(String),
}

/// The right-hand side of a `let`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Expr {
    /// Builds a value from its object fields.
    Ctor { ctor: Ctor, args: Vec<Arg> },
    /// Releases the `objects` fields of an unshared `var` and yields its memory; else releases `var`.
    Reset { objects: u32, var: VarId },
    /// Like `Ctor`, in the memory that a `Reset` yielded to `var`, if it yielded any.
    Reuse { var: VarId, ctor: Ctor, update_tag: bool, args: Vec<Arg> },
    /// Borrows object field `index` of `var`.
    Proj { index: u32, var: VarId },
    /// Reads the `usize` in word `slot` of `var`.
    UProj { slot: u32, var: VarId },
    /// Reads the scalar `offset` bytes after the first `words` words of `var`.
    SProj { words: u32, offset: u32, var: VarId },
    /// Calls a function with all its arguments, or borrows a constant.
    Fap { decl: DeclId, args: Vec<Arg> },
    /// Makes a closure from a function and its first arguments.
    Pap { decl: DeclId, args: Vec<Arg> },
    /// Applies the closure `var`.
    Ap { var: VarId, args: Vec<Arg> },
    /// Boxes `var`, a scalar of type `ty`.
    Box { ty: Type, var: VarId },
    /// Reads the scalar that `var` boxes.
    Unbox { var: VarId },
    /// A literal.
    Lit(Literal),
    /// Whether `var` may have another reference.
    IsShared { var: VarId },
}

/// An instruction that falls through to the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Stmt {
    /// Binds `var`.
    Let { var: VarId, expr: Expr },
    /// Declares a join point, which the rest of this block can jump to by naming `body`.
    Join { params: Vec<VarId>, body: BlockId },
    /// Overwrites object field `index` of `var`, without releasing the old value.
    Set { var: VarId, index: u32, value: Arg },
    /// Changes the constructor of `var`.
    SetTag { var: VarId, tag: u32 },
    /// Writes the `usize` in word `slot` of `var`.
    USet { var: VarId, slot: u32, value: VarId },
    /// Writes the scalar `offset` bytes after the first `words` words of `var`.
    SSet { var: VarId, words: u32, offset: u32, value: VarId },
    /// Adds `count` references. `check`: `var` may be tagged. `persistent`: it is part of a constant.
    Inc { var: VarId, count: u32, check: bool, persistent: bool },
    /// Releases one reference. The flags are those of `Inc`.
    Dec { var: VarId, check: bool, persistent: bool },
    /// Frees `var`, unless it is tagged, without releasing its fields.
    Del { var: VarId },
}

/// One arm of a `case`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arm {
    /// The constructor that selects it.
    pub ctor: Ctor,
    /// What it does.
    pub body: BlockId,
}

/// The instruction that ends a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Terminator {
    /// Branches on the constructor of `var`. Without a `default`, the last arm serves as one.
    Case { var: VarId, arms: Vec<Arm>, default: Option<BlockId> },
    /// Returns.
    Ret(Arg),
    /// Jumps to the join point whose body is `target`.
    Jmp { target: BlockId, args: Vec<Arg> },
    /// Marks a place that Lean proved is never reached.
    Unreachable,
}
