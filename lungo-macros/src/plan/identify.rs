//! Whether two dumps mean the same by a type, a class or an instance. Merging dumps and the option `with`
//! both ask here.

use std::collections::HashMap;

use lungo_ir::Dump;
use lungo_ir::interface::{Bound, Class, DefId, Effect, Instance, Interface, Kind, Role, Ty, TyId};
use lungo_ir::source::Source;

use crate::model::Rule;

/// The symbols below this one are type parameters.
const VARIABLES: u64 = 64;

fn hash(text: &str) -> u64 {
    Source::hash_of(text.as_bytes())
}

/// All that code can rely on of a type or a class, as a hash for each thing in which two may differ.
#[derive(Clone, Copy)]
pub struct Fingerprint<'a> {
    lean: u64,
    constructors: u64,
    /// Lean's hash of the definition, which a migrated dump may lack.
    definition: Option<u64>,
    /// Lean's hash of the constructors and fields of all that it mentions, which a migrated dump lacks.
    layout: Option<u64>,
    /// The type, if it is one.
    source: Option<(&'a Interface, DefId)>,
    form: u64,
}

impl<'a> Fingerprint<'a> {
    /// The fingerprint of the type `id` of `dump`.
    pub fn of_type(dump: &'a Dump, id: DefId) -> Self {
        let interface = &dump.interface;
        let def = &interface.defs[id.index()];
        let constructors = def.ctors.iter().map(|ctor| {
            let fields = ctor.fields.iter();
            let fields =
                fields.map(|it| (&it.name, it.ty.map(|ty| spell(interface, ty)), it.place));
            (&ctor.name.constant, ctor.layout, ctor.make.is_some(), Vec::from_iter(fields))
        });
        let kind = match &def.kind {
            Kind::Map { generic, .. } => format!("Map {}", generic.is_some()),
            other => format!("{other:?}"),
        };
        let bounds = Vec::from_iter(def.bounds.iter().map(|bound| pattern(interface, bound)));
        let outline = (&def.identity, kind, def.params, def.indices, bounds, def.structure);
        Fingerprint {
            lean: hash(&dump.lean),
            constructors: hash(&format!("{outline:?}{:?}", Vec::from_iter(constructors))),
            definition: def.fingerprint,
            layout: def.layout,
            source: Some((interface, id)),
            form: def.handle.is_some().into(),
        }
    }

    pub fn of_class(dump: &Dump, class: &Class) -> Self {
        Fingerprint {
            lean: hash(&dump.lean),
            constructors: hash(&format!("class {} {}", class.identity, class.params)),
            definition: class.fingerprint,
            layout: class.layout,
            source: None,
            form: 0,
        }
    }

    /// A hash of the text of the invariants, which stands in for a missing `definition`. Notation can change it.
    fn invariants(&self) -> u64 {
        let Some((interface, id)) = self.source else { return 0 };
        let invariants = (interface.functions.iter())
            .filter(|it| matches!(it.role, Role::Constructor(_)) && interface.owner(it) == Some(id))
            .flat_map(|function| function.signature.preconditions().map(|it| &it.proposition));
        hash(&format!("{:?}", Vec::from_iter(invariants)))
    }

    /// The fingerprint of a Rust type, of which the options may have made several for one Lean type.
    pub fn with_form(self, form: impl std::fmt::Debug) -> Self {
        Fingerprint { form: hash(&format!("{} {form:?}", self.form)), ..self }
    }

    /// The hashes that must be equal for two fingerprints to agree, each with the words that describe a difference in
    /// it. A part that a dump does not record is zero.
    pub fn parts(&self) -> [(u64, &'static str); 5] {
        [
            (self.lean, "the version of Lean"),
            (self.constructors, "its constructors or fields: their names, order, types or layout"),
            (
                self.definition.unwrap_or_else(|| self.invariants()),
                "its invariants, or something else that its definition mentions",
            ),
            (self.layout.unwrap_or(0), "the constructors or fields of a type that it mentions"),
            (self.form, "whether it is a handle, is under `constructors`, or can be shared"),
        ]
    }

    /// Describes the first part in which the two fingerprints differ.
    pub fn difference(mut self, mut other: Self) -> Option<&'static str> {
        if self.definition.is_none() || other.definition.is_none() {
            (self.definition, other.definition) = (None, None);
        }
        let mut pairs = self.parts().into_iter().zip(other.parts());
        pairs
            .find(|((one, _), (other, _))| one != other && *one != 0 && *other != 0)
            .map(|((_, what), _)| what)
    }
}

/// What `ty` is apart from its parts, in words that do not depend on the dump.
fn head(interface: &Interface, ty: &Ty) -> String {
    match ty {
        Ty::Builtin(builtin) => format!("{builtin:?}"),
        Ty::Param(index) => format!("#{index}"),
        Ty::Array(_) => "Array".to_owned(),
        Ty::List(_) => "List".to_owned(),
        Ty::Option(_) => "Option".to_owned(),
        Ty::Prod(..) => "Prod".to_owned(),
        Ty::Except { .. } => "Except".to_owned(),
        Ty::Task(_) => "Task".to_owned(),
        Ty::Fn { params, effect: Effect::Eio(_), .. } => format!("Fn {} Eio", params.len()),
        Ty::Fn { params, effect, .. } => format!("Fn {} {effect:?}", params.len()),
        Ty::Named { def, .. } => format!("Named {}", interface.defs[def.index()].identity),
    }
}

fn has_same_head(interface: &Interface, one: &Ty, other: &Ty) -> bool {
    one.def() == other.def()
        && (one.def().is_some() || head(interface, one) == head(interface, other))
}

fn spell(interface: &Interface, ty: TyId) -> Vec<(u64, u32)> {
    let ty = &interface.types[ty.index()];
    match ty {
        Ty::Param(index) => vec![((*index).into(), 0)],
        _ => applied(interface, &head(interface, ty), &ty.parts()),
    }
}

fn applied(interface: &Interface, head: &str, parts: &[TyId]) -> Vec<(u64, u32)> {
    let parts = Vec::from_iter(parts.iter().flat_map(|part| spell(interface, *part)));
    [(hash(head) | VARIABLES, parts.len() as u32)].into_iter().chain(parts).collect()
}

fn pattern(interface: &Interface, bound: &Bound) -> Vec<(u64, u32)> {
    applied(interface, &interface.classes[bound.class.index()].identity, &bound.args)
}

/// `instance` in words that do not depend on the dump.
pub fn rule(interface: &Interface, instance: &Instance) -> Rule {
    let fingerprint = instance.fingerprint.unwrap_or_else(|| hash(&format!("{:?}", instance.item)));
    Rule { pattern: pattern(interface, &instance.bound), fingerprint }
}

/// Whether `general` applies wherever `special` does. Both are bounds of one interface.
pub fn subsumes(interface: &Interface, general: &Bound, special: &Bound) -> bool {
    let mut pending =
        Vec::from_iter(general.args.iter().copied().zip(special.args.iter().copied()));
    let mut values = [None; VARIABLES as usize];
    while let Some((general, special)) = pending.pop() {
        match (&interface.types[general.index()], &interface.types[special.index()]) {
            (Ty::Param(index), _) if *values[*index as usize].get_or_insert(special) == special => {
            }
            (Ty::Param(_), _) => return false,
            (one, other) if !has_same_head(interface, one, other) => return false,
            (one, other) => pending.extend(one.parts().into_iter().zip(other.parts())),
        }
    }
    general.class == special.class
}

/// Whether some choice of types matches both bounds.
pub fn overlap(interface: &Interface, first: &Bound, second: &Bound) -> bool {
    let mut unifier = Unifier { interface, values: HashMap::new() };
    let mut pairs = first.args.iter().zip(&second.args);
    first.class == second.class
        && pairs.all(|(one, other)| unifier.unify((false, *one), (true, *other)))
}

/// A type, and which of two bounds its type parameters belong to.
type Term = (bool, TyId);

struct Unifier<'a> {
    interface: &'a Interface,
    values: HashMap<Term, Term>,
}

impl<'a> Unifier<'a> {
    /// `term`, or its value if it is a type parameter that has one.
    fn resolve(&self, mut term: Term) -> (Term, &'a Ty) {
        while let Some(value) = self.values.get(&term) {
            term = *value;
        }
        (term, &self.interface.types[term.1.index()])
    }

    fn occurs(&self, param: Term, term: Term) -> bool {
        let (term, ty) = self.resolve(term);
        term == param || ty.parts().into_iter().any(|part| self.occurs(param, (term.0, part)))
    }

    fn unify(&mut self, one: Term, other: Term) -> bool {
        match (self.resolve(one), self.resolve(other)) {
            ((one, _), (other, _)) if one == other => true,
            ((param, Ty::Param(_)), (value, _)) | ((value, _), (param, Ty::Param(_))) => {
                !self.occurs(param, value) && self.values.insert(param, value).is_none()
            }
            (((left, _), one), ((right, _), other)) => {
                let mut parts = one.parts().into_iter().zip(other.parts());
                has_same_head(self.interface, one, other)
                    && parts.all(|(a, b)| self.unify((left, a), (right, b)))
            }
        }
    }
}

/// Whether `bound` has no type parameter.
pub fn is_closed(interface: &Interface, bound: &Bound) -> bool {
    !bound.args.iter().any(|ty| interface.mentions(*ty, &mut |ty| matches!(ty, Ty::Param(_))))
}

/// `bound` much as Lean would print it, for a message.
pub fn show(interface: &Interface, bound: &Bound) -> String {
    fn argument(interface: &Interface, ty: TyId) -> String {
        let ty = &interface.types[ty.index()];
        let mut parts = ty.parts();
        let name = match ty {
            Ty::Param(_) => "_".to_owned(),
            Ty::Named { def, .. } => interface.defs[def.index()].name.text.clone(),
            Ty::Except { .. } => {
                parts.reverse();
                head(interface, ty)
            }
            _ => head(interface, ty),
        };
        let text = call(interface, name, &parts);
        if text.contains(' ') { format!("({text})") } else { text }
    }
    fn call(interface: &Interface, name: String, args: &[TyId]) -> String {
        args.iter().fold(name, |text, ty| text + " " + &argument(interface, *ty))
    }
    call(interface, interface.classes[bound.class.index()].name.text.clone(), &bound.args)
}
