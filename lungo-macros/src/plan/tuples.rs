//! The further `impl`s that an instance needs because Rust has several tuples for one product.
//!
//! Lean's `α × β × γ` is `(A, B, C)` where it is written out, and `(A, (B, C))` where a type parameter stands for its
//! end. An instance's own `impl` has one of those forms, and each other form gets an `impl` that refers to it.

use std::collections::BTreeMap;
use std::mem::discriminant;

use lungo_ir::interface::{self, ClassId, Ty, TyId};
use lungo_ir::verify::MAX_TYPE_SIZE;

use super::decide::Decisions;
use crate::model::{Bound, MAX_TUPLE, Sequence, Spelling, Type};

/// The spellings of each selected instance, by its position in the interface.
pub fn spellings(plan: &Decisions) -> BTreeMap<usize, Vec<Spelling>> {
    let types = || (0..plan.interface.types.len() as u32).map(TyId);
    let longest = types().map(|ty| plan.types().components(ty).len()).max().unwrap_or(0);
    let mut search = Search { plan, rules: BTreeMap::new(), spellings: BTreeMap::new() };
    for &index in &plan.selection.instances {
        let instance = &plan.interface.instances[index];
        let rule = (index, plan.types().bound(&instance.bound));
        search.rules.entry(instance.bound.class).or_default().push(rule);
        search.spellings.insert(index, longer(plan, instance, longest));
    }
    // A function with `[Repr (α × β)]` asks for the form that its bound has.
    let mut forms = Vec::new();
    let functions = plan.selection.functions.iter().map(|index| plan.function(*index));
    for bound in functions.flat_map(|function| function.signature.bounds()) {
        if matches!(bound.args[..], [ty] if has_tuple(plan, ty)) && !forms.contains(&bound) {
            forms.push(bound);
        }
    }
    let classes = Vec::from_iter(search.rules.keys().copied());
    for ty in types().filter(|ty| has_inner_tuple(plan, *ty) && is_nameable(plan, *ty)) {
        for &class in classes.iter().filter(|id| plan.interface.classes[id.index()].params == 1) {
            let flat = plan.types().bound(&interface::Bound { class, args: vec![ty] });
            for form in forms.iter().filter(|form| form.class == class) {
                if let Some(args) = Matcher::loose(plan, &plan.types().bound(form), &flat) {
                    search.follow(class, plan.types().at(&args).bound(form));
                }
            }
            search.follow(class, flat);
        }
    }
    search.spellings
}

fn has_tuple(plan: &Decisions, ty: TyId) -> bool {
    plan.interface.mentions(ty, &mut |ty| matches!(ty, Ty::Prod(..)))
}

/// Whether a type parameter can stand for a tuple in `ty`.
fn has_inner_tuple(plan: &Decisions, ty: TyId) -> bool {
    plan.ty(ty).parts().into_iter().any(|part| has_tuple(plan, part))
}

/// Whether `ty` is closed, and the invocation has all that it mentions.
fn is_nameable(plan: &Decisions, ty: TyId) -> bool {
    let is_absent = |def| !plan.selection.defs.contains(&def) && !plan.def(def).kind.is_number();
    !plan
        .interface
        .mentions(ty, &mut |ty| matches!(ty, Ty::Param(_)) || ty.def().is_some_and(is_absent))
}

/// The flat forms of `instance` where one type parameter that ends a tuple is a tuple too. An instance for every pair
/// covers every tuple, and a narrower one covers those of up to `longest` parts.
fn longer(plan: &Decisions, instance: &interface::Instance, longest: usize) -> Vec<Spelling> {
    let bound = &instance.bound;
    let param = |ty: TyId| if let Ty::Param(it) = plan.ty(ty) { Some(*it) } else { None };
    let is_any_pair = |a: TyId, b: TyId| a != b && param(a).and(param(b)).is_some();
    let is_general = matches!(bound.args[..], [ty] if matches!(*plan.ty(ty), Ty::Prod(a, b) if is_any_pair(a, b)));
    // The longest tuple that each type parameter ends.
    let (mut ends, mut pending) = (BTreeMap::new(), bound.args.clone());
    while let Some(ty) = pending.pop() {
        if let parts @ [_, .., last] = &plan.types().components(ty)[..]
            && let Some(index) = param(*last)
        {
            let length = ends.entry(index).or_insert(0);
            *length = parts.len().max(*length);
        }
        pending.extend(plan.ty(ty).parts());
    }
    let (mut all, longest) = (Vec::new(), if is_general { MAX_TUPLE } else { longest });
    for (index, length) in ends {
        for more in 1..=longest.saturating_sub(length) {
            let count = instance.generics as usize;
            let generics = plan.names.generics((count + more) as u32);
            let mut args = Vec::from_iter(generics.iter().cloned().map(Type::Param));
            let tail = [vec![args[index as usize].clone()], args.split_off(count)].concat();
            args[index as usize] = Type::Tuple(tail);
            let types = plan.types().at(&args);
            all.push(Spelling {
                generics,
                written: types.flat().bound(bound),
                own: types.bound(bound),
            });
        }
    }
    all
}

/// Follows the instances from closed types as rustc will, and adds each form that it meets and no `impl` has.
struct Search<'a> {
    plan: &'a Decisions<'a>,
    /// The instances of each class, with the types of their own `impl`s.
    rules: BTreeMap<ClassId, Vec<(usize, Bound)>>,
    spellings: BTreeMap<usize, Vec<Spelling>>,
}

impl Search<'_> {
    fn follow(&mut self, class: ClassId, goal: Bound) {
        let plan = self.plan;
        let (mut pending, mut seen, mut work) = (vec![(class, goal)], Vec::new(), 0);
        // Premises can grow without end.
        while work <= MAX_TYPE_SIZE as usize
            && let Some((class, goal)) = pending.pop()
        {
            if seen.contains(&goal) {
                continue;
            }
            work += arguments(&goal).map(size).sum::<usize>();
            let mut rules = self.rules.get(&class).into_iter().flatten();
            let found =
                rules.find_map(|(index, rule)| Some((*index, Matcher::loose(plan, rule, &goal)?)));
            if let Some((index, args)) = found {
                let (instance, types) = (&plan.interface.instances[index], plan.types().at(&args));
                let (own, known) =
                    (types.bound(&instance.bound), self.spellings.entry(index).or_default());
                if own != goal && !known.iter().any(|it| Matcher::is_exact(&it.written, &goal)) {
                    known.push(Spelling { generics: Vec::new(), written: goal.clone(), own });
                }
                pending.extend(instance.premises.iter().map(|it| (it.class, types.bound(it))));
            }
            seen.push(goal);
        }
    }
}

/// Finds what the type parameters of a pattern must be for it to be a closed type.
struct Matcher {
    /// Whether all forms of a product count as one type, as they do in Lean.
    is_loose: bool,
    values: BTreeMap<String, Type>,
}

impl Matcher {
    /// The type arguments at which `pattern` is `goal` in Lean.
    fn loose(plan: &Decisions, pattern: &Bound, goal: &Bound) -> Option<Vec<Type>> {
        let mut matcher = Matcher { is_loose: true, values: BTreeMap::new() };
        matcher.fits_all(arguments(pattern), arguments(goal)).then(|| {
            let mut args = Vec::new();
            while !matcher.values.is_empty() {
                let name = plan.names.generic(args.len() as u32);
                args.push(matcher.values.remove(&name).unwrap_or(Type::Param(name)));
            }
            args
        })
    }

    /// Whether `pattern` covers `goal` in Rust.
    fn is_exact(pattern: &Bound, goal: &Bound) -> bool {
        Matcher { is_loose: false, values: BTreeMap::new() }
            .fits_all(arguments(pattern), arguments(goal))
    }

    fn fits_all<'a>(
        &mut self,
        patterns: impl IntoIterator<Item = &'a Type>,
        types: impl IntoIterator<Item = &'a Type>,
    ) -> bool {
        patterns.into_iter().zip(types).all(|(pattern, ty)| self.fits(pattern, ty))
    }

    fn fits(&mut self, pattern: &Type, ty: &Type) -> bool {
        match (pattern, ty) {
            (_, Type::Param(_)) => false,
            (Type::Param(name), _) => {
                let value = self.values.entry(name.clone()).or_insert_with(|| ty.clone()).clone();
                self.fits(&value, ty)
            }
            (Type::Tuple(one), Type::Tuple(other)) if self.is_loose && one.len() != other.len() => {
                let length = one.len().min(other.len());
                self.fits_all(&shortened(one, length), &shortened(other, length))
            }
            (Type::Plain(one, _), Type::Plain(other, _))
            | (Type::Handle(one, _), Type::Handle(other, _))
                if one != other =>
            {
                false
            }
            _ if discriminant(pattern) != discriminant(ty) => false,
            _ => match (parts(pattern), parts(ty)) {
                (one, _) if one.is_empty() => pattern == ty,
                (one, other) => one.len() == other.len() && self.fits_all(one, other),
            },
        }
    }
}

/// The components of the same product as a tuple of `length`, whose last one holds the rest.
fn shortened(components: &[Type], length: usize) -> Vec<Type> {
    match components.split_at(length.saturating_sub(1)) {
        (front, rest @ [_, _, ..]) => [front, &[Type::Tuple(rest.to_vec())]].concat(),
        _ => components.to_vec(),
    }
}

fn arguments(bound: &Bound) -> impl Iterator<Item = &Type> {
    [&bound.ty].into_iter().chain(&bound.args)
}

/// The type arguments of `ty` that an instance can look into.
fn parts(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::Vec(Sequence::Array(part))
        | Type::Newtype(Sequence::List(part))
        | Type::Option(part)
        | Type::Task(part) => vec![part],
        Type::Result { ok, error } => vec![ok, error],
        Type::Tuple(parts) | Type::Plain(_, parts) | Type::Handle(_, parts) => {
            parts.iter().collect()
        }
        _ => Vec::new(),
    }
}

fn size(ty: &Type) -> usize {
    1 + parts(ty).into_iter().map(size).sum::<usize>()
}
