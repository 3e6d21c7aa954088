//! The faults that the audit plants.

use crate::primitive::Kind;
use crate::ssa::{Atom, Block, End, Function, Inst, Op, Type};

/// A kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    /// An `inc` or a `dec` is left out.
    Dropped,
    /// It is done twice.
    Doubled,
    /// It takes its subject for a pointer.
    Pointer,
    /// Two operands change places.
    Swapped,
    /// A constant is off by one.
    OffByOne,
    /// A test always passes.
    Unguarded,
    /// Two arms change places.
    Arms,
    /// Another field is read.
    Field,
    /// An effect comes before the one that it followed.
    Reordered,
}

/// What a mutation does at one place of a block.
pub enum Edit {
    /// These take the place of so many instructions.
    Insts(usize, Vec<Inst>),
    End(End),
}

fn has_effect(inst: &Inst) -> bool {
    match inst.op {
        Op::Primitive(primitive) => !primitive.is_function(),
        _ => matches!(inst.op, Op::Call(_) | Op::Apply),
    }
}

impl Mutation {
    /// Those that the checker is for.
    pub const OF_COUNTS: &[Mutation] = &[Self::Dropped, Self::Doubled, Self::Pointer];
    /// Those that the validator is for.
    pub const OF_VALUES: &[Mutation] =
        &[Self::Swapped, Self::OffByOne, Self::Unguarded, Self::Arms, Self::Field];
    /// It is for this too.
    pub const OF_EFFECTS: &[Mutation] = &[Self::Reordered];

    /// What this does at the instruction `at`, if it applies. One past the last is the terminator.
    pub(super) fn edit(self, function: &Function, block: &Block, at: usize) -> Option<Edit> {
        let Some(inst) = block.insts.get(at) else { return self.end(function, &block.end) };
        let mut faulty = inst.clone();
        match (self, &mut faulty.op) {
            (Self::Dropped, Op::Inc(..) | Op::Dec(_)) => return Some(Edit::Insts(1, Vec::new())),
            (Self::Doubled, Op::Inc(..) | Op::Dec(_)) => {
                return Some(Edit::Insts(1, vec![faulty; 2]));
            }
            (Self::Pointer, Op::Inc(_, kind) | Op::Dec(kind)) => *kind = Kind::Pointer,
            (Self::Field, Op::Field(index)) => *index = index.checked_sub(1)?,
            (Self::Reordered, _) if has_effect(inst) => {
                let later = at + 1 + block.insts[at + 1..].iter().position(has_effect)?;
                let mut insts = block.insts[at..=later].to_vec();
                insts.rotate_right(1);
                // What the later one needs must be bound by then.
                let mut bound = insts[1..].iter().flat_map(|inst| &inst.outs);
                let is_bound = !bound.any(|&out| insts[0].args.contains(&Atom::Var(out)));
                return is_bound.then_some(Edit::Insts(insts.len(), insts));
            }
            (
                _,
                Op::Primitive(_)
                | Op::OnLimbs(_)
                | Op::OnDigits(_)
                | Op::Array
                | Op::Call(_)
                | Op::Alloc(_)
                | Op::Closure { .. },
            ) => {
                self.operands(function, &mut faulty.args)?;
            }
            (_, Op::Reuse { .. } | Op::Apply | Op::SetScalar(_)) => {
                self.operands(function, &mut faulty.args[1..])?;
            }
            _ => {}
        }
        (faulty != *inst).then(|| Edit::Insts(1, vec![faulty]))
    }

    fn end(self, function: &Function, end: &End) -> Option<Edit> {
        let mut faulty = end.clone();
        match (self, &mut faulty) {
            (Self::Unguarded, End::Switch(switch)) if function.type_of(switch.on) == Type::U8 => {
                switch.on = Atom::Num(Type::U8, 1);
            }
            (Self::Arms, End::Switch(switch)) => {
                let [one, other] = switch.arms.first_chunk_mut()?;
                std::mem::swap(&mut one.1, &mut other.1);
            }
            (_, end) => self.operands(function, end.args_mut())?,
        }
        (faulty != *end).then_some(Edit::End(faulty))
    }

    fn operands(self, function: &Function, args: &mut [Atom]) -> Option<()> {
        let class = |atom| Some(function.type_of(atom)).filter(|ty| ty.is_scalar());
        match self {
            Self::Swapped => {
                let differ = |&at: &usize| args[at - 1] != args[at];
                let mut places = (1..args.len()).filter(differ);
                let at = places.rfind(|&at| class(args[at - 1]) == class(args[at]))?;
                args.swap(at - 1, at);
            }
            Self::OffByOne => {
                let is_constant = |arg: &&mut Atom| matches!(arg, Atom::Num(..) | Atom::Tagged(_));
                match args.iter_mut().rfind(is_constant)? {
                    Atom::Num(_, number) => *number ^= 1,
                    Atom::Tagged(number) => *number ^= 1,
                    _ => {}
                }
            }
            _ => {}
        }
        Some(())
    }
}
