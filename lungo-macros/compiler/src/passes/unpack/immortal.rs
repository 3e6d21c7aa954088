//! What a constant is made of, as far as that is known before it is computed.

use super::shape::Layout;
use crate::limits::{VECTOR, unpack as limits};
use crate::ssa::{Atom, End, FnId, Inst, Label, Op, Program, Slot, Static, Type};
use lungo_ir::code::Ctor;

/// A value that means the same in every function, and needs no counting.
#[derive(Clone, Copy)]
pub enum Immortal {
    /// Not a variable.
    Atom(Atom),
    /// The constant that this function computes.
    Constant(FnId),
}

/// The parts of an immortal object. They can be had without reading it.
pub struct Parts {
    pub layout: Layout,
    pub fields: Vec<Immortal>,
    pub scalars: Vec<Immortal>,
}

/// Whether boxing this type may allocate on a 64-bit target.
pub fn is_worth_unboxing(ty: Type) -> bool {
    matches!(ty, Type::F64 | Type::U64 | Type::USize)
}

impl Parts {
    fn boxed(ty: Type, number: Immortal) -> Option<Parts> {
        is_worth_unboxing(ty).then(|| Parts {
            layout: Layout::Boxed(ty),
            fields: Vec::new(),
            scalars: vec![number],
        })
    }

    /// An empty array is more likely the start of a long one.
    fn array(fields: Vec<Immortal>) -> Option<Parts> {
        (!fields.is_empty()).then(|| Parts {
            layout: Layout::Array(fields.len()),
            fields,
            scalars: Vec::new(),
        })
    }

    fn ctor(ctor: Ctor, fields: Vec<Immortal>, scalars: Vec<(Slot, Immortal)>) -> Option<Parts> {
        let mut parts =
            Parts { layout: Layout::Ctor(ctor, Vec::new()), fields, scalars: Vec::new() };
        for (slot, scalar) in scalars {
            let (at, true) = parts.layout.place_of(slot)? else { return None };
            parts.scalars.insert(at, scalar);
        }
        Some(parts)
    }
}

impl Immortal {
    pub fn parts(self, program: &Program) -> Option<Parts> {
        self.parts_within(program, 2 * limits::DEPTH)
    }

    /// `aliases` is how many constants to follow that only name another constant.
    fn parts_within(self, program: &Program, aliases: usize) -> Option<Parts> {
        let function = match self {
            Immortal::Atom(atom) if let Some(elements) = program.data.short_array(atom, VECTOR) => {
                return Parts::array(elements.into_iter().map(Immortal::Atom).collect());
            }
            Immortal::Atom(atom) => return of_static(program.data.of(atom)?),
            Immortal::Constant(id) => &program.functions[id],
        };
        let block = &function.blocks[Label::ENTRY];
        let (End::Return(results), ..limits::CONSTANT) = (&block.end, block.insts.len()) else {
            return None;
        };
        let only_builds = |inst: &Inst| {
            matches!(
                inst.op,
                Op::Constant(_) | Op::Alloc(_) | Op::Array | Op::Box(_) | Op::SetScalar(_)
            )
        };
        block.insts.iter().all(only_builds).then_some(())?;
        let binder = |atom: Atom| {
            block.insts.iter().find(|inst| inst.outs.iter().any(|&out| Atom::Var(out) == atom))
        };
        let immortal = |atom: Atom| match binder(atom) {
            Some(Inst { op: Op::Constant(id), .. }) => Some(Immortal::Constant(*id)),
            _ => atom.var().is_none().then_some(Immortal::Atom(atom)),
        };
        if let Some(other) = immortal(results[0]) {
            return other.parts_within(program, aliases.checked_sub(1)?);
        }
        let mut scalars = Vec::new();
        for user in block.insts.iter().filter(|inst| inst.args.contains(&results[0])) {
            // Anything else may update it in place.
            let Op::SetScalar(slot) = user.op else { return None };
            scalars.push((slot, immortal(user.args[1])?));
        }
        let Inst { op, args, .. } = binder(results[0])?;
        match *op {
            Op::Box(ty) => Parts::boxed(ty, immortal(args[0])?),
            Op::Array => {
                Parts::array(args.iter().map(|&arg| immortal(arg)).collect::<Option<_>>()?)
            }
            Op::Alloc(ctor) if args.len() <= limits::VALUES => Parts::ctor(
                ctor,
                args.iter().map(|&arg| immortal(arg)).collect::<Option<_>>()?,
                scalars,
            ),
            _ => None,
        }
    }
}

fn of_static(value: &Static) -> Option<Parts> {
    match value {
        Static::Ctor { ctor, fields, scalars }
            if fields.len() + scalars.len() <= limits::VALUES =>
        {
            let scalars = scalars
                .iter()
                .map(|&(slot, bits)| (slot, Immortal::Atom(Atom::Num(slot.ty, bits))));
            Parts::ctor(
                *ctor,
                fields.iter().copied().map(Immortal::Atom).collect(),
                scalars.collect(),
            )
        }
        &Static::Boxed(ty, bits) => Parts::boxed(ty, Immortal::Atom(Atom::Num(ty, bits))),
        _ => None,
    }
}
