//! Which types are plain and which are handles, and what follows from the types that each contains.

use std::collections::BTreeSet;

use lungo_compiler::Components;
use lungo_ir::interface::{Builtin, DefId, Function, Guard, Interface, Ty, TyId, TypeDef};

pub use lungo_ir::naming::Form;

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
    /// The type parameters that a value holds with no `Vec` in between.
    embedded: Params,
    thrown: BTreeSet<DefId>,
}

/// Type parameters, each with its type.
type Params = BTreeSet<(DefId, u32)>;

pub fn guards(function: &Function) -> impl Iterator<Item = (usize, &Guard)> {
    let params = function.signature.params.iter().enumerate();
    params.filter_map(|(index, param)| Some((index, param.guard.as_ref()?)))
}

/// Whether `function` may refuse its arguments.
pub fn is_checked(function: &Function) -> bool {
    guards(function).any(|(_, guard)| guard.check.is_some())
}

pub fn is_unsafe(function: &Function) -> bool {
    function.is_unsafe || guards(function).any(|(_, guard)| guard.check.is_none())
}

/// The types of the visible fields of `def`.
pub fn field_types(def: &TypeDef) -> impl Iterator<Item = TyId> {
    def.ctors.iter().flat_map(|ctor| &ctor.fields).filter_map(|field| field.ty)
}

/// The types that are errors of an action or of an `Except`.
fn thrown(interface: &Interface) -> BTreeSet<DefId> {
    let inner = interface.types.iter().filter_map(|ty| match ty {
        Ty::Except { error, .. } => Some(*error),
        Ty::Fn { effect, .. } => effect.error(),
        _ => None,
    });
    let outer = interface.functions.iter().filter_map(|function| function.signature.effect.error());
    let named = |ty: TyId| match interface.types[ty.index()] {
        Ty::Named { def, .. } => Some(def),
        _ => None,
    };
    inner.chain(outer).filter_map(named).collect()
}

/// `from` and the types in it, where a generic type shows only the arguments for `params`, and a sequence
/// shows its items only if `in_sequences`.
fn shown<'a>(
    interface: &'a Interface,
    from: impl IntoIterator<Item = TyId>,
    params: &'a Params,
    in_sequences: bool,
) -> impl Iterator<Item = &'a Ty> {
    let mut pending = Vec::from_iter(from);
    std::iter::from_fn(move || {
        let ty = &interface.types[pending.pop()?.index()];
        match ty {
            Ty::Named { def, args } => {
                let args = (0..).zip(args).filter(|(index, _)| params.contains(&(*def, *index)));
                pending.extend(args.map(|(_, arg)| *arg));
            }
            Ty::Array(_) | Ty::List(_) if !in_sequences => {}
            other => pending.extend(other.parts()),
        }
        Some(ty)
    })
}

/// The type parameters that some field holds a value of.
fn held_params(interface: &Interface, in_sequences: bool) -> Params {
    let generic = || (0..).map(DefId).zip(&interface.defs).filter(|(_, def)| def.params > 0);
    let mut known = Params::new();
    loop {
        let held = generic().flat_map(|(id, def)| {
            shown(interface, field_types(def), &known, in_sequences).filter_map(
                move |ty| match ty {
                    Ty::Param(param) => Some((id, *param)),
                    _ => None,
                },
            )
        });
        let held: Params = held.collect();
        if held.len() == known.len() {
            return known;
        }
        known = held;
    }
}

/// For each type, those that its fields show.
fn mentions(interface: &Interface, params: &Params, in_sequences: bool) -> Vec<Vec<usize>> {
    let named = |ty: &Ty| if let Ty::Named { def, .. } = ty { Some(def.index()) } else { None };
    let mentioned =
        |def| shown(interface, field_types(def), params, in_sequences).filter_map(named).collect();
    interface.defs.iter().map(mentioned).collect()
}

impl<'a> Forms<'a> {
    /// `kept` are the types under `handles`. Unless `boxes_outside`, a generic type is taken to hold each
    /// of its arguments by value.
    pub fn new(interface: &'a Interface, kept: &BTreeSet<DefId>, boxes_outside: bool) -> Self {
        let defs = (0..).map(DefId).zip(&interface.defs);
        let all: Params =
            defs.flat_map(|(id, def)| (0..def.params).map(move |it| (id, it))).collect();
        let mentioned = mentions(interface, &all, true);
        let mut users = vec![Vec::new(); mentioned.len()];
        for (user, used) in (0..).map(DefId).zip(&mentioned) {
            used.iter().for_each(|used| users[*used].push(user));
        }
        let embedded = if boxes_outside { held_params(interface, false) } else { all };
        let graphs = [mentioned, mentions(interface, &embedded, false)];
        let [nests, embeds] = graphs.map(|edges| Components::new(&edges).of);
        let ((forms, floats), thrown) = (Default::default(), thrown(interface));
        let mut this = Forms { interface, forms, floats, users, nests, embeds, embedded, thrown };
        let used = held_params(interface, true);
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

    /// Whether a `def`, held by value in `outer`, would give `outer` an infinite size. So might its `args`.
    pub fn needs_box(&self, def: DefId, args: &[TyId], outer: DefId) -> bool {
        let is_cycle = |def: &DefId| self.embeds[def.index()] == self.embeds[outer.index()];
        let args = (0..).zip(args).filter(|(index, _)| self.embedded.contains(&(def, *index)));
        let mut inside = shown(self.interface, args.map(|(_, arg)| *arg), &self.embedded, false);
        is_cycle(&def) || inside.any(|ty| matches!(ty, Ty::Named { def, .. } if is_cycle(def)))
    }

    /// Whether some function fails with a `def`.
    pub fn is_thrown(&self, def: DefId) -> bool {
        self.thrown.contains(&def)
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
}

pub fn is_named(ty: &Ty, wanted: DefId) -> bool {
    matches!(ty, Ty::Named { def, .. } if *def == wanted)
}
