//! The trait for each class, and the `impl` for each instance.

use std::collections::BTreeMap;

use lungo_ir::interface::{self, ClassId, OmittedKind, Ty, TyId};
use lungo_ir::naming::Item;

use super::decide::Decisions;
use super::document::{page, section};
use super::markdown::{docstring, inline_code};
use super::share::{self, Imports};
use crate::model::{Class, Instance, Longer, MAX_TUPLE, Type};

fn selected<'a>(plan: &'a Decisions) -> impl Iterator<Item = &'a interface::Instance> {
    plan.selection.instances.iter().map(|index| &plan.interface.instances[*index])
}

/// Those that no other invocation has declared for this one.
pub fn classes(plan: &Decisions) -> Vec<Class> {
    plan.classes()
        .filter(|id| plan.origins.of_class(*id).is_none())
        .map(|id| class(plan, id))
        .collect()
}

fn class(plan: &Decisions, id: ClassId) -> Class {
    let (class, item) = (&plan.interface.classes[id.index()], Item::Class(id));
    let implementor = |instance: &interface::Instance| {
        let types = plan.types().exact().all(&instance.bound.args);
        inline_code(&Vec::from_iter(types.iter().map(ToString::to_string)).join(" with "))
    };
    let implementors =
        Vec::from_iter(selected(plan).filter(|it| it.bound.class == id).map(implementor));
    let about = format!(
        "The types for which Lean has an instance of {}. Only lungo implements it, since Lean's proofs rest on the \
         instance.",
        inline_code(&class.name.text)
    );
    let list = (!implementors.is_empty())
        .then(|| format!("It is implemented for {}.", implementors.join(", ")));
    let remarks = [about].into_iter().chain(list).chain(plan.names.remark(item));
    let mut docs = page(plan.merged.sources.classes[id.index()], &class.name.constant, remarks);
    let missing = plan.interface.omitted.iter().filter(|omitted| {
        omitted.kind == OmittedKind::Instance
            && omitted.name.split(' ').next() == Some(&class.name.constant)
    });
    let missing = missing.map(|omitted| {
        format!("- {}: {}.", inline_code(&omitted.name), docstring(&omitted.reason))
    });
    docs.extend(section("Instances that Rust lacks", missing.collect()));
    Class { own: plan.types().class(id), docs, generics: plan.names.generics(class.params) }
}

/// An instance for every pair covers every tuple. A narrower one covers those of up to `longest` parts.
fn longer(plan: &Decisions, instance: &interface::Instance, longest: usize) -> Vec<Longer> {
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
            let generics = Vec::from_iter((0..count + more).map(|at| format!("T{at}")));
            let mut args = Vec::from_iter(generics.iter().cloned().map(Type::Param));
            let tail = [vec![args[index as usize].clone()], args.split_off(count)].concat();
            args[index as usize] = Type::Tuple(tail);
            let types = plan.types().at(&args);
            all.push(Longer {
                generics,
                flat: types.flat().bound(bound),
                nested: types.bound(bound),
            });
        }
    }
    all
}

/// The trait of another invocation can be implemented here only for a type of this one.
pub fn instances(plan: &Decisions, imports: &Imports) -> Vec<Instance> {
    let all = (0..plan.interface.types.len() as u32).map(TyId);
    let longest = all.map(|ty| plan.types().components(ty).len()).max().unwrap_or(0);
    let describe = |&index: &usize| {
        let instance = &plan.interface.instances[index];
        let (bound, types) = (&instance.bound, plan.types());
        let is_own = share::is_for_own_type(plan, bound);
        let also = if is_own { share::foreign_traits(plan, bound.class) } else { Vec::new() };
        (is_own || plan.origins.of_class(bound.class).is_none()).then(|| Instance {
            generics: plan.names.generics(instance.generics),
            bound: types.bound(bound),
            premises: instance.premises.iter().map(|premise| types.bound(premise)).collect(),
            agreements: plan
                .origins
                .instance_reliances(index)
                .iter()
                .map(|it| share::required(plan, it))
                .collect(),
            code: instance.code,
            composed: if also.is_empty() { Vec::new() } else { share::compositions(plan, bound) },
            also,
            longer: longer(plan, instance, longest),
            agreement: imports.agreement(plan, instance),
        })
    };
    plan.selection.instances.iter().filter_map(describe).collect()
}
