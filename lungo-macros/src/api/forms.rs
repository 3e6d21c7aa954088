//! Which types are plain and which are handles, and what follows from the types that each contains.

use std::collections::BTreeSet;

use lungo_compiler::Components;
use lungo_ir::interface::{Builtin, DefId, Interface, Ty, TyId, TypeDef};

/// How Rust holds the values of a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// As a struct or an enum.
    Plain,
    /// As a handle by the user's choice, with a plain form beside it.
    Kept,
    /// As a handle only.
    Handle,
}

pub struct Forms<'a> {
    interface: &'a Interface,
    forms: Vec<Form>,
    floats: BTreeSet<DefId>,
    /// For each type, those whose fields mention it.
    users: Vec<Vec<DefId>>,
    /// The same number for types whose values can hold each other.
    nests: Vec<usize>,
    /// The same, where no `Vec` is in between.
    embeds: Vec<usize>,
}

/// The types of the visible fields of `def`.
pub fn field_types(def: &TypeDef) -> impl Iterator<Item = TyId> {
    def.ctors.iter().flat_map(|ctor| &ctor.fields).filter_map(|field| field.ty)
}

/// For each type, those that its fields mention inside nothing but what passes `enter`.
fn mentions(interface: &Interface, enter: impl Fn(&Ty) -> bool) -> Vec<Vec<usize>> {
    let mentioned = |def| {
        let (mut pending, mut found) = (Vec::from_iter(field_types(def)), Vec::new());
        while let Some(ty) = pending.pop().map(|ty| &interface.types[ty.index()]) {
            if let Ty::Named { def, .. } = ty {
                found.push(def.index());
            }
            pending.extend(ty.parts().into_iter().filter(|_| enter(ty)));
        }
        found
    };
    interface.defs.iter().map(mentioned).collect()
}

impl<'a> Forms<'a> {
    /// `kept` are the types under `handles`.
    pub fn new(interface: &'a Interface, kept: &BTreeSet<DefId>) -> Self {
        let mentioned = mentions(interface, |_| true);
        let mut users = vec![Vec::new(); mentioned.len()];
        for (user, used) in (0..).map(DefId).zip(&mentioned) {
            used.iter().for_each(|used| users[*used].push(user));
        }
        let embedded = mentions(interface, |ty| !matches!(ty, Ty::Array(_) | Ty::List(_)));
        let [nests, embeds] = [mentioned, embedded].map(|edges| Components::new(&edges).of);
        let (forms, floats) = Default::default();
        let mut this = Forms { interface, forms, floats, users, nests, embeds };
        let used = this.used_params();
        let handles = this.spread(
            // A struct cannot have a type parameter that no field uses.
            |id, def| !def.plain || (0..def.params).any(|param| !used.contains(&(id, param))),
            |ty| matches!(ty, Ty::Fn { .. } | Ty::Map { .. } | Ty::Task(_)),
        );
        let kept = this.spread(|id, _| kept.contains(&id), |_| false);
        this.floats = this.spread(
            |_, _| false,
            |ty| matches!(ty, Ty::Builtin(Builtin::Float | Builtin::Float32 | Builtin::FloatArray)),
        );
        let form = |(id, _)| match (handles.contains(&id), kept.contains(&id)) {
            (true, _) => Form::Handle,
            (false, true) => Form::Kept,
            (false, false) => Form::Plain,
        };
        this.forms = this.defs().map(form).collect();
        this
    }

    pub fn of(&self, def: DefId) -> Form {
        self.forms[def.index()]
    }

    /// Whether `def` holds a float, and so is not `Eq`.
    pub fn has_float(&self, def: DefId) -> bool {
        self.floats.contains(&def)
    }

    /// Whether a value of type `ty` is itself a handle.
    pub fn is_handle(&self, ty: TyId) -> bool {
        match self.interface.types[ty.index()] {
            Ty::Named { def, .. } => self.of(def) != Form::Plain,
            Ty::Map { .. } | Ty::Fn { .. } => true,
            _ => false,
        }
    }

    /// Whether `ty` or one of its parts passes `test`.
    pub fn mentions(&self, ty: TyId, test: &mut impl FnMut(&Ty) -> bool) -> bool {
        let ty = &self.interface.types[ty.index()];
        test(ty) || ty.parts().into_iter().any(|part| self.mentions(part, test))
    }

    /// Whether a value of type `from` can contain one whose type passes `test`.
    pub fn contains(&self, from: TyId, test: impl Fn(&Ty) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![from], BTreeSet::new());
        while let Some(id) = pending.pop() {
            let ty = &self.interface.types[id.index()];
            if test(ty) {
                return true;
            }
            if seen.insert(id) {
                pending.extend(ty.parts());
                if let Ty::Named { def, .. } = ty {
                    pending.extend(field_types(&self.interface.defs[def.index()]));
                }
            }
        }
        false
    }

    /// Whether a value of `field`, the type of a field of `def`, can contain a `def`.
    pub fn reaches(&self, field: TyId, def: DefId) -> bool {
        let nest = |def: &DefId| self.nests[def.index()];
        self.mentions(
            field,
            &mut |ty| matches!(ty, Ty::Named { def: inner, .. } if nest(inner) == nest(&def)),
        )
    }

    /// Whether `inner`, held by value in `outer`, would give `outer` an infinite size.
    pub fn needs_box(&self, inner: DefId, outer: DefId) -> bool {
        self.embeds[inner.index()] == self.embeds[outer.index()]
    }

    /// Whether values of `def` can nest without bound.
    pub fn is_recursive(&self, def: DefId) -> bool {
        field_types(&self.interface.defs[def.index()]).any(|field| self.reaches(field, def))
    }

    pub fn defs(&self) -> impl Iterator<Item = (DefId, &'a TypeDef)> + use<'a> {
        (0..).map(DefId).zip(&self.interface.defs)
    }

    /// The types that pass `seed`, that hold a part that passes `part`, or that hold any of those.
    fn spread(
        &self,
        seed: impl Fn(DefId, &TypeDef) -> bool,
        part: impl Fn(&Ty) -> bool,
    ) -> BTreeSet<DefId> {
        let seeds = self.defs().filter(|&(id, def)| {
            seed(id, def) || field_types(def).any(|ty| self.mentions(ty, &mut |ty| part(ty)))
        });
        let (mut pending, mut found) = (Vec::from_iter(seeds.map(|(id, _)| id)), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(&self.users[id.index()]);
            }
        }
        found
    }

    /// The type parameters that some field holds a value of.
    fn used_params(&self) -> BTreeSet<(DefId, u32)> {
        least_set(|known| {
            let mut used = BTreeSet::new();
            for (id, def) in self.defs() {
                let mut pending: Vec<_> = field_types(def).collect();
                while let Some(ty) = pending.pop() {
                    match &self.interface.types[ty.index()] {
                        Ty::Param(param) => _ = used.insert((id, *param)),
                        Ty::Named { def, args } => {
                            let args = (0..).zip(args).filter(|(i, _)| known.contains(&(*def, *i)));
                            pending.extend(args.map(|(_, arg)| *arg));
                        }
                        other => pending.extend(other.parts()),
                    }
                }
            }
            used
        })
    }
}

pub fn is_named(ty: &Ty, wanted: DefId) -> bool {
    matches!(ty, Ty::Named { def, .. } if *def == wanted)
}

/// The least set to which the monotone `step` adds nothing.
fn least_set<T: Ord>(step: impl Fn(&BTreeSet<T>) -> BTreeSet<T>) -> BTreeSet<T> {
    let mut found = BTreeSet::new();
    loop {
        let next = step(&found);
        if next.len() == found.len() {
            return found;
        }
        found = next;
    }
}
