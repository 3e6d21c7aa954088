//! The form in which code is optimised and emitted: an acyclic graph of blocks in SSA form.
//!
//! Beside Bridge IR, erased parameters are gone, externs are resolved, constants are folded or
//! static where they can be, a function may return several values, and tail calls are explicit.

use super::primitive::Primitive;
use lungo_ir::code::{Ctor, DeclId, Type};

/// A position in [`Function::vars`].
pub type Var = usize;
/// A position in [`Function::blocks`].
pub type Label = usize;
/// A position in the program's list of functions.
pub type FnId = usize;
/// A position in [`Data`](super::data::Data).
pub type StaticId = usize;

/// Tagged scalars below this are tagged on every target.
pub const PORTABLE: u64 = 1 << 31;

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Var(Var),
    /// An unboxed number; for a float, its bits.
    Num(Type, u64),
    /// A tagged scalar below [`PORTABLE`].
    Tagged(u32),
    Static(StaticId),
}

impl Value {
    pub const UNIT: Value = Value::Tagged(0);

    /// Some value of type `ty`, for a place that is never read.
    pub fn filler(ty: Type) -> Value {
        if ty.is_scalar() { Value::Num(ty, 0) } else { Value::UNIT }
    }
}

/// Where a scalar field is, and its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub words: u32,
    pub offset: u32,
    pub ty: Type,
}

/// What an instruction does. Its subject, where it has one, is its first argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Alloc(Ctor),
    Reset(u32),
    /// The subject is the token; the fields follow. The token already holds those not `written`.
    Reuse {
        ctor: Ctor,
        update_tag: bool,
        written: Vec<bool>,
    },
    /// Whether the subject is an object with this constructor's header.
    Is(Ctor),
    /// Trades a reference to the subject for references to its `taken` fields, which follow it.
    Release {
        taken: Vec<u32>,
        layout: Option<Ctor>,
    },
    /// Given the first and last objects of a chain and a value, puts the value in this field of the
    /// last. Gives the first, which is the value itself if the chain was empty.
    Link(u32),
    Field(u32),
    Scalar(Slot),
    SetField(u32),
    SetScalar(Slot),
    SetTag(u32),
    IsShared,
    /// Whether every argument is a small `Nat` or `Int`, or another odd word.
    AllOdd,
    Inc(u32),
    Dec,
    Del,
    Box(Type),
    Unbox(Type),
    /// A persistent `Nat` of at least [`PORTABLE`], in decimal.
    Nat(String),
    /// Borrows the constant that this function computes.
    Constant(FnId),
    /// Borrows the result of an initialiser.
    Initialized(DeclId),
    /// Stores the result of an initialiser.
    Initialize(DeclId),
    Call(FnId),
    Primitive(&'static Primitive),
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

#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    pub op: Op,
    pub args: Vec<Value>,
    pub outs: Vec<Var>,
}

/// A branch on a constructor or a number.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub on: Value,
    /// No other instruction leads to these blocks, and they have no parameters.
    pub arms: Vec<(Ctor, Label)>,
    /// Without one, the arms are exhaustive.
    pub default: Option<Label>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum End {
    Jump(Label, Vec<Value>),
    Switch(Switch),
    Return(Vec<Value>),
    /// A tail call that is part of a cycle of them, and so must not use stack.
    Become(FnId, Vec<Value>),
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Vec<Var>,
    pub insts: Vec<Inst>,
    pub end: End,
}

/// How a function is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Only by `Call` and `Become`, so its signature is ours to change.
    #[default]
    Inner,
    /// From Rust or the runtime.
    Entry,
    /// As the code of a closure.
    Closure,
    /// By `Constant`.
    Constant,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The Lean declaration that it comes from.
    pub name: String,
    pub role: Role,
    /// For each parameter, whether the caller keeps its reference.
    pub borrowed: Vec<bool>,
    pub results: Vec<Type>,
    pub vars: Vec<Type>,
    /// The first is the entry, and its parameters are the function's.
    pub blocks: Vec<Block>,
}

impl Op {
    /// A `Reuse` that writes every field.
    pub fn reuse(ctor: Ctor, update_tag: bool) -> Op {
        Op::Reuse { ctor, update_tag, written: vec![true; ctor.objects as usize] }
    }
}

impl End {
    pub fn successors(&self) -> Vec<Label> {
        match self {
            End::Jump(target, _) => vec![*target],
            End::Switch(switch) => {
                switch.arms.iter().map(|arm| arm.1).chain(switch.default).collect()
            }
            End::Return(_) | End::Become(..) | End::Unreachable => Vec::new(),
        }
    }

    pub fn args(&self) -> &[Value] {
        match self {
            End::Jump(_, args) | End::Return(args) | End::Become(_, args) => args,
            End::Switch(switch) => std::slice::from_ref(&switch.on),
            End::Unreachable => &[],
        }
    }

    pub fn args_mut(&mut self) -> &mut [Value] {
        match self {
            End::Jump(_, args) | End::Return(args) | End::Become(_, args) => args,
            End::Switch(switch) => std::slice::from_mut(&mut switch.on),
            End::Unreachable => &mut [],
        }
    }
}

impl Function {
    pub fn params(&self) -> &[Var] {
        &self.blocks[0].params
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// How many instructions and blocks it has.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| 1 + block.insts.len()).sum()
    }

    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Var(var) => self.vars[var],
            Value::Num(ty, _) => ty,
            Value::Tagged(_) => Type::Tagged,
            Value::Static(_) => Type::Object,
        }
    }

    pub fn new_var(&mut self, ty: Type) -> Var {
        self.vars.push(ty);
        self.vars.len() - 1
    }

    pub fn new_block(&mut self) -> Label {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    pub fn new_param(&mut self, block: Label, ty: Type) -> Value {
        let var = self.new_var(ty);
        self.blocks[block].params.push(var);
        Value::Var(var)
    }

    /// Appends an instruction that has no result.
    pub fn run(&mut self, block: Label, op: Op, args: Vec<Value>) {
        let counts = matches!(op, Op::Inc(_) | Op::Dec | Op::Del);
        if !counts || matches!(args[0], Value::Var(var) if self.vars[var] != Type::Tagged) {
            self.blocks[block].insts.push(Inst { op, args, outs: Vec::new() });
        }
    }

    /// Appends an instruction that has one result.
    pub fn compute(&mut self, block: Label, op: Op, args: Vec<Value>, ty: Type) -> Value {
        self.compute_all(block, op, args, &[ty])[0]
    }

    pub fn compute_all(
        &mut self,
        block: Label,
        op: Op,
        args: Vec<Value>,
        types: &[Type],
    ) -> Vec<Value> {
        let outs: Vec<_> = types.iter().map(|&ty| self.new_var(ty)).collect();
        let values = outs.iter().copied().map(Value::Var).collect();
        self.blocks[block].insts.push(Inst { op, args, outs });
        values
    }

    /// Ends `block` with a branch on a `Bool`. Gives the blocks for false and for true.
    pub fn branch(&mut self, block: Label, on: Value) -> (Label, Label) {
        let (no, yes) = (self.new_block(), self.new_block());
        let arms = vec![(fieldless(0), no), (fieldless(1), yes)];
        self.blocks[block].end = End::Switch(Switch { on, arms, default: None });
        (no, yes)
    }

    /// The blocks that the entry reaches, each before all that it leads to.
    pub fn order(&self) -> Vec<Label> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.blocks.len()]);
        let mut pending = vec![(0, false)];
        while let Some((block, finished)) = pending.pop() {
            if finished {
                order.push(block);
            } else if !std::mem::replace(&mut seen[block], true) {
                pending.push((block, true));
                pending.extend(
                    self.blocks[block].end.successors().into_iter().map(|next| (next, false)),
                );
            }
        }
        order.reverse();
        order
    }
}

/// The constructor that a number, or a value without fields, counts as.
pub fn fieldless(tag: u32) -> Ctor {
    Ctor { tag, objects: 0, usizes: 0, scalar_bytes: 0 }
}
