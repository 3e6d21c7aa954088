//! What an instruction does with an array, and what is known of the values that go into one.

use crate::limits::unbox::LITERAL;
use crate::primitive::{Fold, Kind, Operand, Primitive};
use crate::ssa::{
    Atom, End, FnId, Function, Inst, Label, Mode, Op, Program, Static, Table, Type, Var,
};

/// A primitive that has twins for unboxed arrays.
#[derive(Clone, Copy)]
pub struct Access {
    pub primitive: &'static Primitive,
    /// The position of the array among its operands, unless it makes one.
    pub array: Option<usize>,
    /// The position of the item that it stores, or gives for an index out of bounds.
    pub item: Option<usize>,
}

/// A primitive that turns an `Array` of machine numbers into another form, or back.
#[derive(Clone, Copy)]
pub struct Conversion {
    pub item: Type,
    /// The `Array`: its operand or its result.
    pub array: Atom,
    /// What does the same with an unboxed `Array`. Nothing if that is the other form already.
    pub twin: Option<&'static Primitive>,
}

/// An array that is known at compile time, and is made afresh wherever an unboxed one must start from it.
pub enum Literal {
    Items(Vec<Atom>),
    /// The count, and the item.
    Repeated(Atom, Atom),
}

/// What a function knows of its variables.
pub struct Operands<'a> {
    pub program: &'a Program,
    binders: Table<Var, Option<&'a Inst>>,
    /// The type as which each is unboxed in the block that makes it. A later block shows nothing: with a dependent type, the
    /// variable may be no number on another path.
    unboxed: Table<Var, Option<Type>>,
}

impl Access {
    pub fn of(inst: &Inst) -> Option<Access> {
        let Op::Primitive(primitive) = inst.op else { return None };
        primitive.unboxed(Type::U8)?;
        let place = |kind| primitive.params().iter().position(|it| it.kind() == Some(kind));
        let array = primitive.array_for(Fold::ArraySize).or(place(Kind::Pointer));
        Some(Access { primitive, array, item: place(Kind::Any).filter(|&at| Some(at) != array) })
    }

    pub fn gives_array(self) -> bool {
        self.primitive.result.kind() == Some(Kind::Pointer)
    }

    pub fn gives_item(self) -> bool {
        self.primitive.result.kind() == Some(Kind::Any)
    }

    pub fn owns(self, at: usize) -> bool {
        matches!(self.primitive.params()[at], Operand::Own(_))
    }
}

impl Conversion {
    pub fn of(inst: &Inst) -> Option<Conversion> {
        let (&Op::Primitive(primitive), &[operand]) = (&inst.op, &inst.args[..]) else {
            return None;
        };
        let twin = primitive.converting();
        let gives_array = match twin {
            Some(twin) => twin.unboxes(),
            None => (primitive.boxes() || primitive.unboxes()).then(|| primitive.boxes())?,
        };
        let array = if gives_array { Atom::Var(inst.outs[0]) } else { operand };
        Some(Conversion { item: twin.unwrap_or(primitive).item()?, array, twin })
    }
}

impl Literal {
    pub fn len(&self) -> usize {
        match self {
            Literal::Items(items) => items.len(),
            Literal::Repeated(count, _) => count.index().unwrap_or(usize::MAX),
        }
    }

    pub fn items(&self) -> &[Atom] {
        match self {
            Literal::Items(items) => items,
            Literal::Repeated(_, item) => std::slice::from_ref(item),
        }
    }
}

impl<'a> Operands<'a> {
    pub fn new(program: &'a Program, function: &'a Function) -> Self {
        let (mut binders, mut homes) = (function.vars.beside(None), function.vars.beside(None));
        let mut unboxed = function.vars.beside(None);
        for (label, block) in function.blocks.iter() {
            block.params.iter().for_each(|&param| homes[param] = Some(label));
            for inst in &block.insts {
                inst.outs
                    .iter()
                    .for_each(|&out| (binders[out], homes[out]) = (Some(inst), Some(label)));
                if let (&Op::Unbox(ty), &[Atom::Var(var)]) = (&inst.op, &inst.args[..])
                    && homes[var] == Some(label)
                {
                    unboxed[var] = Some(ty);
                }
            }
        }
        Operands { program, binders, unboxed }
    }

    pub fn binder(&self, atom: Atom) -> Option<&'a Inst> {
        *self.binders.get(atom.var()?)?
    }

    pub fn literal(&self, atom: Atom) -> Option<Literal> {
        let Some(&Inst { op: Op::Constant(id), .. }) = self.binder(atom) else {
            return self.program.data.short_array(atom, LITERAL).map(Literal::Items);
        };
        let block = &self.program.functions[id].blocks[Label::ENTRY];
        let [Inst { op: Op::Primitive(primitive), args, outs, .. }] = &block.insts[..] else {
            return None;
        };
        let is_it = primitive.fold() == Some(Fold::Replicate)
            && block.end == End::Return(vec![Atom::Var(outs[0])]);
        is_it.then(|| Literal::Repeated(args[0], args[1]))
    }

    /// The type of the number in `atom`, if that is seen to be boxed.
    pub fn boxed_type(&self, atom: Atom) -> Option<Type> {
        match (self.binder(atom), self.program.data.of(atom)) {
            (Some(&Inst { op: Op::Box(ty), .. }), _) | (_, Some(&Static::Boxed(ty, _))) => Some(ty),
            (Some(&Inst { op: Op::Constant(id), .. }), _) => {
                let block = &self.program.functions[id].blocks[Label::ENTRY];
                let Inst { op: Op::Box(ty), outs, .. } = block.insts.last()? else { return None };
                (block.end == End::Return(vec![Atom::Var(outs[0])])).then_some(*ty)
            }
            _ => None,
        }
    }

    /// The same, or the type as which it is unboxed on every path. An item of an array has the type of that array's items.
    pub fn number_type(&self, atom: Atom) -> Option<Type> {
        let unboxed = || self.unboxed[atom.var().filter(|_| self.source(atom).is_none())?];
        self.boxed_type(atom).or_else(unboxed)
    }

    /// The array that `atom` has been read from.
    pub fn source(&self, atom: Atom) -> Option<Atom> {
        let inst = self.binder(atom)?;
        Some(inst.args[Access::of(inst).filter(|it| it.gives_item())?.array?])
    }
}

/// Whether `inst` takes over its operand at `at`, if a copy of that would do as well.
pub fn takes_over(inst: &Inst, at: usize) -> Option<bool> {
    match &inst.op {
        Op::Alloc(_) | Op::Array => Some(true),
        Op::Reuse { kept, .. } if at > 0 && kept.is_empty() => Some(true),
        Op::Primitive(it) if it.is_function() && !matches!(it.result, Operand::Ref(_)) => {
            Some(matches!(it.params()[at], Operand::Own(_)))
        }
        _ => None,
    }
}

/// Whether each variable is sure to bring a reference of its own. A parameter of a block may only borrow instead.
pub fn owners(function: &Function) -> Table<Var, bool> {
    let (uses, mut owns) = (function.uses(|_| true), function.vars.beside(false));
    for block in function.order().into_iter().map(|label| &function.blocks[label]) {
        let calls = block.insts.iter().filter(|inst| matches!(inst.op, Op::Call(_)));
        calls
            .flat_map(|inst| &inst.outs)
            .for_each(|&out| owns[out] = function.vars[out].is_counted());
        if let End::Jump(target, args) = &block.end {
            // Nothing else can release a reference that is used only here.
            for (&param, arg) in function.blocks[*target].params.iter().zip(args) {
                owns[param] |= arg.var().is_some_and(|var| owns[var] && uses[var] == 1);
            }
        }
    }
    owns
}

/// Whether each variable is given away to a loop, or to a function that calls one.
pub fn starts_loop(
    program: &Program,
    function: &Function,
    enters_loop: &Table<FnId, bool>,
) -> Table<Var, bool> {
    let mut starts = function.vars.beside(false);
    for inst in function.insts() {
        let Op::Call(callee) = inst.op else { continue };
        let given =
            inst.args.iter().zip(&program.functions[callee].modes).filter(|it| *it.1 == Mode::Own);
        for var in given.filter_map(|it| it.0.var()) {
            starts[var] |= enters_loop[callee];
        }
    }
    starts
}
