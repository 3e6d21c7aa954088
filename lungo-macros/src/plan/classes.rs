//! The trait for each class, and the `impl` for each instance.

use lungo_ir::interface::{self, ClassId, OmittedKind};
use lungo_ir::naming::Item;

use super::decide::Decisions;
use super::document::{page, section};
use super::markdown::{docstring, inline_code};
use super::share::{self, Imports};
use super::tuples;
use crate::model::{Class, Instance};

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

/// The trait of another invocation can be implemented here only for a type of this one.
pub fn instances(plan: &Decisions, imports: &Imports) -> Vec<Instance> {
    let describe = |(index, spellings): (usize, _)| {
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
            composed: if also.is_empty() {
                Vec::new()
            } else {
                share::compositions(plan, imports, bound)
            },
            also,
            spellings,
            agreement: imports.agreement(plan, instance),
        })
    };
    tuples::spellings(plan).into_iter().filter_map(describe).collect()
}
