//! Finds the instances that rustc will pick for each item, since the item does not compile without them.

use std::collections::{BTreeMap, HashMap};
use std::{mem::discriminant, rc::Rc};

use crate::interface::{Bound, ClassId, DefId, Interface, Ty, TyId};
use crate::item::Item;

/// How many bounds are followed for one item, which ends a search among instances that need each other.
const MAX_STEPS: usize = 256;

/// A type expression with types in the place of its parameters.
#[derive(Clone)]
struct Term<'a> {
    /// Only its outermost part counts.
    head: &'a Ty,
    parts: Rc<[Term<'a>]>,
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.starts_like(other.head) && self.parts == other.parts
    }
}

impl Term<'_> {
    fn starts_like(&self, ty: &Ty) -> bool {
        match (self.head, ty) {
            (Ty::Builtin(_) | Ty::Param(_), _) => self.head == ty,
            (Ty::Fn { effect, params, .. }, Ty::Fn { effect: other, params: others, .. }) => {
                discriminant(effect) == discriminant(other) && params.len() == others.len()
            }
            _ => discriminant(self.head) == discriminant(ty) && self.head.def() == ty.def(),
        }
    }
}

/// What some type parameters stand for. The others stand for themselves.
type Arguments<'a> = HashMap<u32, Term<'a>>;

struct Search<'a> {
    interface: &'a Interface,
    faulty: &'a BTreeMap<Item, String>,
    /// The positions of the instances of each class.
    instances: HashMap<ClassId, Vec<usize>>,
}

/// Each item with each instance that it needs. `faulty` has the type expressions that cannot be walked.
pub(super) fn needed(interface: &Interface, faulty: &BTreeMap<Item, String>) -> Vec<(Item, Item)> {
    let mut search = Search { interface, faulty, instances: HashMap::new() };
    for (index, instance) in interface.instances.iter().enumerate() {
        if search.is_sound(&instance.bound) {
            search.instances.entry(instance.bound.class).or_default().push(index);
        }
    }
    let mut all = Vec::new();
    let mut add = |user, found: Vec<Item>| all.extend(found.into_iter().map(|it| (user, it)));
    let none = Arguments::new();
    for (id, ty) in (0..).map(TyId).zip(&interface.types) {
        if let (Ty::Named { def, args }, false) = (ty, faulty.contains_key(&Item::Ty(id))) {
            let args = (0..).zip(args.iter().map(|&arg| search.term(arg, &none))).collect();
            add(Item::Ty(id), search.resolve(&interface.defs[def.index()].bounds, &args));
        }
    }
    for (id, def) in (0..).map(DefId).zip(&interface.defs) {
        add(Item::Def(id), search.resolve(&def.bounds, &none));
    }
    for (index, function) in interface.functions.iter().enumerate() {
        add(Item::Function(index), search.resolve(function.signature.bounds(), &none));
    }
    for (index, instance) in interface.instances.iter().enumerate() {
        add(Item::Instance(index), search.resolve(&instance.premises, &none));
    }
    all
}

impl<'a> Search<'a> {
    fn is_sound(&self, bound: &Bound) -> bool {
        bound.args.iter().all(|&ty| {
            ty.index() < self.interface.types.len() && !self.faulty.contains_key(&Item::Ty(ty))
        })
    }

    fn term(&self, ty: TyId, args: &Arguments<'a>) -> Term<'a> {
        match &self.interface.types[ty.index()] {
            Ty::Param(index) if args.contains_key(index) => args[index].clone(),
            head => {
                let parts = head.parts().into_iter().map(|part| self.term(part, args));
                Term { head, parts: parts.collect() }
            }
        }
    }

    /// Whether `term` is `pattern` for some arguments, which it adds to `args`.
    fn matches(&self, pattern: TyId, term: &Term<'a>, args: &mut Arguments<'a>) -> bool {
        match &self.interface.types[pattern.index()] {
            Ty::Param(index) => args.entry(*index).or_insert_with(|| term.clone()) == term,
            ty => {
                let mut parts = ty.parts().into_iter().zip(term.parts.iter());
                term.starts_like(ty) && parts.all(|(part, term)| self.matches(part, term, args))
            }
        }
    }

    /// The instances that provide `bounds`, and those that provide their premises.
    fn resolve(
        &self,
        bounds: impl IntoIterator<Item = &'a Bound>,
        args: &Arguments<'a>,
    ) -> Vec<Item> {
        let mut pending = Vec::from_iter(bounds.into_iter().map(|bound| (bound, args.clone())));
        let mut found = Vec::new();
        while let Some((bound, args)) = pending.pop().filter(|_| found.len() < MAX_STEPS) {
            let candidates = self.instances.get(&bound.class).filter(|_| self.is_sound(bound));
            let Some(candidates) = candidates else { continue };
            let terms = Vec::from_iter(bound.args.iter().map(|&ty| self.term(ty, &args)));
            for &index in candidates {
                let (instance, mut args) = (&self.interface.instances[index], Arguments::new());
                let mut pairs = instance.bound.args.iter().zip(&terms);
                if pairs.all(|(&pattern, term)| self.matches(pattern, term, &mut args)) {
                    found.push(Item::Instance(index));
                    pending.extend(instance.premises.iter().map(|premise| (premise, args.clone())));
                    break;
                }
            }
        }
        found
    }
}
