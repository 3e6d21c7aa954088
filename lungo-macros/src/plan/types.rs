//! The Rust type for a Lean type, which depends on where it is written.

use lungo_ir::interface::{self, Builtin, ClassId, DefId, Interface, Kind, Ty, TyId};
use lungo_ir::naming::{Form, Item};
use lungo_ir::passing::Boundary;
use lungo_ir::source::Source;

use super::name::Names;
use super::represent::Nesting;
use crate::model::{Bound, Effect, MAX_TUPLE, Outcome, Path, Sequence, Subject, Trait, Type};

/// A place where types are written.
#[derive(Clone, Copy)]
pub struct Types<'a> {
    interface: &'a Interface,
    boundary: &'a Boundary<'a>,
    nesting: &'a Nesting<'a>,
    names: &'a Names,
    /// Among the type arguments of a handle or a class, where each Rust type must mean one Lean type.
    is_exact: bool,
    /// In the definition of this plain form.
    within: Option<DefId>,
    /// The types to substitute for the type parameters, if any.
    args: &'a [Type],
    /// Behind a `Vec` or a `Box`, so that recursion needs no further `Box`.
    is_indirect: bool,
    /// In the signature of an extern, where bytes and floats stay in Lean's memory.
    is_lending: bool,
    /// Whether a tuple among `args` is flattened into a tuple that it ends, giving `(A, B, C)` and not `(A, (B, C))`.
    is_flat: bool,
}

impl<'a> Types<'a> {
    pub fn new(
        interface: &'a Interface,
        boundary: &'a Boundary,
        nesting: &'a Nesting,
        names: &'a Names,
    ) -> Self {
        Types {
            interface,
            boundary,
            nesting,
            names,
            is_exact: false,
            within: None,
            args: &[],
            is_indirect: false,
            is_lending: false,
            is_flat: false,
        }
    }

    pub fn exact(self) -> Self {
        Types { is_exact: true, is_lending: false, ..self }
    }

    pub fn within(self, def: DefId) -> Self {
        Types { within: Some(def), ..self }
    }

    pub fn at(self, args: &'a [Type]) -> Self {
        Types { args, ..self }
    }

    pub fn flat(self) -> Self {
        Types { is_flat: true, ..self }
    }

    pub fn lending(self) -> Self {
        Types { is_lending: true, ..self }
    }

    /// The type of an owned value of `ty`.
    pub fn of(self, ty: TyId) -> Type {
        let part = |ty: &TyId| Box::new(self.of(*ty));
        let item = |ty: &TyId| Box::new(self.indirect().of(*ty));
        let sequence = if self.is_exact { Type::Newtype } else { Type::Vec };
        match &self.interface.types[ty.index()] {
            Ty::Builtin(Builtin::ByteArray) if self.is_lending => Type::Buffer(Builtin::UInt8),
            Ty::Builtin(Builtin::FloatArray) if self.is_lending => Type::Buffer(Builtin::Float),
            Ty::Builtin(Builtin::ByteArray) => sequence(Sequence::Bytes),
            Ty::Builtin(Builtin::FloatArray) => sequence(Sequence::Floats),
            Ty::Builtin(builtin) => Type::Builtin(*builtin),
            Ty::Param(index) => (self.args.get(*index as usize).cloned())
                .unwrap_or_else(|| Type::Param(self.names.generic(*index))),
            Ty::Array(ty) => Type::Vec(Sequence::Array(item(ty))),
            Ty::List(ty) => sequence(Sequence::List(item(ty))),
            Ty::Option(value) => Type::Option(part(value)),
            Ty::Except { error, ok } => Type::Result { ok: part(ok), error: part(error) },
            Ty::Prod(..) => {
                let mut parts = self.all(&self.components(ty));
                let goes_on = |last: &mut Type| self.is_flat && matches!(last, Type::Tuple(_));
                if let Some(Type::Tuple(rest)) = parts.pop_if(goes_on) {
                    parts.extend(rest);
                }
                Type::Tuple(parts)
            }
            Ty::Task(value) => Type::Task(Box::new(self.exact().of(*value))),
            Ty::Fn { params, effect, result } => Type::Closure {
                params: self.exact().all(params),
                outcome: Box::new(self.exact().outcome(*effect, *result)),
            },
            Ty::Named { def, args } => self.named(*def, args),
        }
    }

    pub fn all(self, types: &[TyId]) -> Vec<Type> {
        types.iter().map(|ty| self.of(*ty)).collect()
    }

    pub fn outcome(self, effect: interface::Effect, result: TyId) -> Outcome {
        let effect = match effect {
            interface::Effect::Pure => Effect::Pure,
            interface::Effect::BaseIo => Effect::BaseIo,
            interface::Effect::Io => Effect::Io,
            interface::Effect::Eio(error) => Effect::Eio(self.of(error)),
        };
        Outcome { effect, value: self.of(result) }
    }

    /// The trait for `id`, under this invocation's name for it.
    pub fn class(self, id: ClassId) -> Trait {
        let class = &self.interface.classes[id.index()];
        let identity = Source::hash_of(class.identity.as_bytes());
        Trait { origin: None, path: self.names.path(&class.name, Item::Class(id)), identity }
    }

    pub fn bound(self, bound: &interface::Bound) -> Bound {
        Bound {
            ty: self.exact().of(bound.args[0]),
            class: self.class(bound.class),
            args: self.exact().all(&bound.args[1..]),
        }
    }

    /// The components of the tuple for the product `ty`.
    pub fn components(self, mut ty: TyId) -> Vec<TyId> {
        let mut parts = Vec::new();
        while let (Ty::Prod(first, rest), true) =
            (&self.interface.types[ty.index()], parts.len() + 1 < MAX_TUPLE)
        {
            parts.push(*first);
            ty = *rest;
        }
        parts.push(ty);
        parts
    }

    /// The type that stands for `id` in signatures.
    pub fn subject(self, id: DefId) -> Subject {
        let generics = self.names.generics(self.interface.defs[id.index()].params);
        Subject { path: self.path(id, Item::Type(id)), generics }
    }

    /// The plain form of `id`.
    pub fn plain_subject(self, id: DefId) -> Subject {
        let item =
            if self.boundary.form(id) == Form::Both { Item::Plain(id) } else { Item::Type(id) };
        Subject { path: self.path(id, item), ..self.subject(id) }
    }

    /// The path of `item`, which is beside the type `id`.
    pub fn path(self, id: DefId, item: Item) -> Path {
        self.names.path(&self.interface.defs[id.index()].name, item)
    }

    fn indirect(self) -> Self {
        Types { is_indirect: true, is_lending: false, ..self }
    }

    /// Whether the plain form of `def`, at `args`, is in a `Box` here.
    fn is_boxed(self, def: DefId, args: &[TyId]) -> bool {
        self.within
            .is_some_and(|outer| !self.is_indirect && self.nesting.needs_box(def, args, outer))
    }

    pub fn named(self, def: DefId, args: &[TyId]) -> Type {
        match self.interface.defs[def.index()].kind {
            // Where types must be exact, `u8` would mean `UInt8`.
            Kind::BitVec(width @ (8 | 16 | 32 | 64 | 128)) if !self.is_exact => Type::Bits(width),
            Kind::BitVec(bits) => Type::Bounded { name: "BitVec", bound: bits.into(), bits },
            Kind::Fin(bound) => Type::Bounded {
                name: "Fin",
                bound,
                bits: u128::BITS - bound.saturating_sub(1).leading_zeros(),
            },
            _ if self.within.is_none() && self.boundary.form(def) != Form::Plain => {
                Type::Handle(self.subject(def).path, self.exact().all(args))
            }
            _ => {
                let plain = Type::Plain(self.plain_subject(def).path, self.indirect().all(args));
                if self.is_boxed(def, args) { Type::Boxed(Box::new(plain)) } else { plain }
            }
        }
    }
}
