//! Functions, their blocks, and how to append to them.

use super::ids::{FnId, Label, Table, Var};
use super::op::{Atom, Op};
use super::types::{Layout, Type};
use super::witness::Unfolded;
use lungo_ir::code::{Ctor, PlaceId};

#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    pub op: Op,
    pub args: Vec<Atom>,
    pub outs: Vec<Var>,
    /// The author's definition that it comes from. Without one, it has the place of the code around it. Only
    /// messages depend on this.
    pub place: Option<PlaceId>,
}

/// A branch on a constructor or a number.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub on: Atom,
    /// No other instruction leads to these blocks, and they have no parameters.
    pub arms: Vec<(Ctor, Label)>,
    /// Without one, the arms are exhaustive.
    pub default: Option<Label>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum End {
    Jump(Label, Vec<Atom>),
    Switch(Switch),
    Return(Vec<Atom>),
    /// A tail call that is part of a cycle of them, and so must not use stack.
    Become(FnId, Vec<Atom>),
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub params: Vec<Var>,
    pub insts: Vec<Inst>,
    pub end: End,
}

/// A place between instructions: a block, and how many of its instructions come before.
pub type Position = (Label, usize);

/// How a function is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Only by `Call` and `Become`, so its signature is ours to change.
    Inner,
    /// From Rust or the runtime.
    Entry,
    /// As the code of a closure.
    Closure,
    /// By `Constant`.
    Constant,
}

/// What a caller does with an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It gives up a reference.
    Own,
    /// It keeps the value alive during the call.
    Lent,
    /// It gives up one end of a chain.
    Chain,
}

impl Mode {
    pub fn of(borrowed: bool) -> Mode {
        if borrowed { Mode::Lent } else { Mode::Own }
    }
}

/// Says that, among some parameters or results, the value at `word` holds no reference while the byte at `tag` is one
/// of `cases`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    pub tag: usize,
    /// A bit for each value below eight.
    pub cases: u8,
    pub word: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// The Lean declaration that it comes from.
    pub name: String,
    pub role: Role,
    /// One for each parameter.
    pub modes: Vec<Mode>,
    pub param_guards: Vec<Guard>,
    /// The caller gets a reference to each.
    pub results: Vec<Type>,
    pub result_guards: Vec<Guard>,
    pub vars: Table<Var, Type>,
    /// The parameters of the entry are the function's.
    pub blocks: Table<Label, Block>,
    /// The calls that the present pass has replaced by copies of their callees.
    pub unfolded: Vec<Unfolded>,
    /// The place of the instructions that are appended. A pass that rewrites a function sets it as it goes.
    pub place: Option<PlaceId>,
}

impl Inst {
    /// An instruction that has the place of the code around it.
    pub fn new(op: Op, args: Vec<Atom>, outs: Vec<Var>) -> Inst {
        Inst { op, args, outs, place: None }
    }
}

impl End {
    pub fn successors(&self) -> Vec<Label> {
        match self {
            End::Jump(target, _) => vec![*target],
            End::Switch(switch) => {
                let mut all = Vec::with_capacity(switch.arms.len() + 1);
                for arm in &switch.arms {
                    all.push(arm.1);
                }
                all.extend(switch.default);
                all
            }
            End::Return(_) | End::Become(..) | End::Unreachable => Vec::new(),
        }
    }

    pub fn args(&self) -> &[Atom] {
        match self {
            End::Jump(_, args) | End::Return(args) | End::Become(_, args) => args,
            End::Switch(switch) => std::slice::from_ref(&switch.on),
            End::Unreachable => &[],
        }
    }

    pub fn args_mut(&mut self) -> &mut [Atom] {
        match self {
            End::Jump(_, args) | End::Return(args) | End::Become(_, args) => args,
            End::Switch(switch) => std::slice::from_mut(&mut switch.on),
            End::Unreachable => &mut [],
        }
    }

    /// The function that this terminator tail-calls, if it is a `Become`.
    pub fn callee(&self) -> Option<FnId> {
        if let End::Become(callee, _) = self { Some(*callee) } else { None }
    }
}

impl Function {
    /// A function with one empty block.
    pub fn new(name: &str, role: Role, results: Vec<Type>) -> Function {
        Function {
            name: name.to_owned(),
            role,
            modes: Vec::new(),
            param_guards: Vec::new(),
            results,
            result_guards: Vec::new(),
            vars: Table::default(),
            blocks: Table::from_iter([Block::default()]),
            unfolded: Vec::new(),
            place: None,
        }
    }

    pub fn params(&self) -> &[Var] {
        &self.blocks[Label::ENTRY].params
    }

    pub fn param_types(&self) -> impl Iterator<Item = Type> {
        self.params().iter().map(|&param| self.vars[param])
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    /// The functions that it calls, tail calls of a loop aside.
    pub fn callees(&self) -> impl Iterator<Item = FnId> {
        self.insts()
            .filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
    }

    /// The functions that it tail-calls with `Become`.
    pub fn tail_callees(&self) -> impl Iterator<Item = FnId> {
        self.blocks.values().filter_map(|block| block.end.callee())
    }

    /// Whether it has a tail call of a loop.
    pub fn is_loop(&self) -> bool {
        self.tail_callees().next().is_some()
    }

    /// Makes each call, and each turn of its loop, go where `target` says.
    pub fn redirect(&mut self, mut target: impl FnMut(FnId) -> FnId) {
        for block in self.blocks.values_mut() {
            for inst in &mut block.insts {
                if let Op::Call(callee) = &mut inst.op {
                    *callee = target(*callee);
                }
            }
            if let End::Become(callee, _) = &mut block.end {
                *callee = target(*callee);
            }
        }
    }

    /// How many instructions and blocks it has.
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| 1 + block.insts.len()).sum()
    }

    /// How often each variable is used by a terminator, or by an instruction that `counts`.
    pub fn uses(&self, counts: impl Fn(&Op) -> bool) -> Table<Var, usize> {
        let mut uses = self.vars.beside(0);
        for block in self.blocks.values() {
            let args =
                block.insts.iter().filter(|inst| counts(&inst.op)).flat_map(|inst| &inst.args);
            args.chain(block.end.args()).filter_map(|arg| arg.var()).for_each(|var| uses[var] += 1);
        }
        uses
    }

    pub fn type_of(&self, atom: Atom) -> Type {
        match atom {
            Atom::Var(var) => self.vars[var],
            Atom::Num(ty, _) => ty,
            Atom::Tagged(_) => Type::Tagged,
            Atom::Static(_) => Type::TObject,
        }
    }

    /// The layout of the records, if `inst` takes or gives an array of them.
    pub fn records_of(&self, inst: &Inst) -> Option<Layout> {
        let mut vars =
            inst.args.iter().filter_map(|arg| arg.var()).chain(inst.outs.iter().copied());
        vars.find_map(|var| match self.vars.get(var) {
            Some(&Type::Records(layout)) => Some(layout),
            _ => None,
        })
    }

    /// Whether `atom` may hold a reference that must be counted.
    pub fn is_counted(&self, atom: Atom) -> bool {
        matches!(atom, Atom::Var(var) if self.vars[var].is_counted())
    }

    pub fn new_block(&mut self) -> Label {
        self.blocks.push(Block::default())
    }

    /// Adds a parameter to the function.
    pub fn new_param(&mut self, ty: Type, mode: Mode) -> Atom {
        self.modes.push(mode);
        self.new_block_param(Label::ENTRY, ty)
    }

    pub fn new_block_param(&mut self, block: Label, ty: Type) -> Atom {
        let var = self.vars.push(ty);
        self.blocks[block].params.push(var);
        Atom::Var(var)
    }

    /// Appends an instruction that has no result. An increment or decrement of an uncounted value is dropped.
    pub fn run(&mut self, block: Label, op: Op, args: Vec<Atom>) {
        let counts = matches!(op, Op::Inc(..) | Op::Dec(_) | Op::Del | Op::Uncounted);
        if !counts || self.is_counted(args[0]) {
            self.blocks[block].insts.push(Inst { op, args, outs: Vec::new(), place: self.place });
        }
    }

    /// Appends an instruction that has one result.
    pub fn compute(&mut self, block: Label, op: Op, args: Vec<Atom>, ty: Type) -> Atom {
        let out = self.vars.push(ty);
        self.blocks[block].insts.push(Inst { op, args, outs: vec![out], place: self.place });
        Atom::Var(out)
    }

    pub fn compute_all(
        &mut self,
        block: Label,
        op: Op,
        args: Vec<Atom>,
        types: &[Type],
    ) -> Vec<Atom> {
        if types.is_empty() {
            self.run(block, op, args);
            return Vec::new();
        }
        let outs: Vec<_> = types.iter().map(|&ty| self.vars.push(ty)).collect();
        let atoms = outs.iter().copied().map(Atom::Var).collect();
        self.blocks[block].insts.push(Inst { op, args, outs, place: self.place });
        atoms
    }

    /// Ends `block` with a branch on a `Bool`. Gives the blocks for false and for true.
    pub fn branch(&mut self, block: Label, on: Atom) -> (Label, Label) {
        let (no, yes) = (self.new_block(), self.new_block());
        let arms = vec![(fieldless(0), no), (fieldless(1), yes)];
        self.blocks[block].end = End::Switch(Switch { on, arms, default: None });
        (no, yes)
    }

    /// Ends `block` with a test of the length of `array`. Gives the blocks for any other length, and for this one.
    pub fn test_length(&mut self, block: Label, array: Atom, length: usize) -> (Label, Label) {
        let on = self.compute(block, Op::primitive("array.measure"), vec![array], Type::USize);
        let (right, wrong) = (self.new_block(), self.new_block());
        let arms = vec![(fieldless(length as u32), right)];
        self.blocks[block].end = End::Switch(Switch { on, arms, default: Some(wrong) });
        (wrong, right)
    }

    /// The blocks that the entry reaches, each before all that it leads to.
    pub fn order(&self) -> Vec<Label> {
        let (mut order, mut seen) = (Vec::new(), self.blocks.beside(false));
        let mut pending = vec![(Label::ENTRY, false)];
        while let Some((block, finished)) = pending.pop() {
            if finished {
                order.push(block);
            } else if !std::mem::replace(&mut seen[block], true) {
                pending.push((block, true));
                for next in self.blocks[block].end.successors() {
                    pending.push((next, false));
                }
            }
        }
        order.reverse();
        order
    }
}

/// The order in which the runtime frees the fields of an object that has so many. Code that releases them
/// one by one follows it, so that files close in one order with the optimiser and without.
pub fn release_order(objects: u32) -> impl Iterator<Item = u32> {
    (0..objects).map(move |step| if objects == 2 { step } else { objects - 1 - step })
}

/// A cell of a list.
pub const CONS: Ctor = Ctor { tag: 1, objects: 2, usizes: 0, scalar_bytes: 0 };

/// A pair, and the `some` of an `Option`.
pub const PAIR: Ctor = Ctor { tag: 0, ..CONS };
pub const SOME: Ctor = Ctor { objects: 1, ..CONS };

/// The constructor that a number, or a value without fields, counts as.
pub fn fieldless(tag: u32) -> Ctor {
    Ctor { tag, objects: 0, usizes: 0, scalar_bytes: 0 }
}
