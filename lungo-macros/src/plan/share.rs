//! What invocations that share types tell each other, so that rustc can check that they agree.
//!
//! Each type is described by its fingerprint, and an import compares that. A value of a type such as a
//! `HashMap` is also built on instances, and all code that gets it must assume the same ones. So a
//! description lists instances too, and a function that takes or makes such a value of another invocation
//! compiles only for types on whose instances the two agree.

use std::collections::{BTreeMap, BTreeSet};

use lungo_ir::interface::{self, ClassId, DefId, Instance, Kind, Provenance};
use lungo_ir::naming::{Form, Item};
use syn::{Error, Result};

use super::decide::Decisions;
use super::identify::{Fingerprint, is_closed, rule, show};
use super::markdown::inline_code;
use super::origins::{Origin, Reliance};
use super::represent::underlying_classes;
use crate::model::{
    Agreement, Bound, Companion, Description, Ground, Import, Sharing, Subject, Trait,
};

/// The position among the imports of each type from another invocation.
pub struct Imports {
    positions: BTreeMap<DefId, usize>,
    /// For each class, the imports that can be built on its instances.
    built_on: BTreeMap<ClassId, Vec<usize>>,
}

/// The Rust types that stand for `id`, or the marker of a map, each with its fingerprint.
fn faces(plan: &Decisions, id: DefId) -> Vec<(Subject, Fingerprint)> {
    let (types, form) = (plan.types(), plan.boundary.form(id));
    let fingerprint = plan.merged.fingerprint(id);
    let face = |subject, is_second: bool| {
        (subject, fingerprint.with_form((form, is_second, plan.builders.contains_key(&id))))
    };
    let own = match plan.def(id).kind {
        Kind::Map { .. } => Subject { path: types.subject(id).path.marker(), generics: Vec::new() },
        _ => types.subject(id),
    };
    let plain = (form == Form::Both).then(|| face(types.plain_subject(id), true));
    [face(own, false)].into_iter().chain(plain).collect()
}

fn mentioned_defs(plan: &Decisions, bound: &interface::Bound) -> BTreeSet<DefId> {
    let mut defs = BTreeSet::new();
    for ty in &bound.args {
        plan.interface.mentions(*ty, &mut |ty| {
            defs.extend(ty.def().filter(|def| !plan.def(*def).kind.is_number()));
            false
        });
    }
    defs
}

/// Whether the first type of `bound` is a struct or an enum of this invocation, as the orphan rule asks.
pub fn is_for_own_type(plan: &Decisions, bound: &interface::Bound) -> bool {
    plan.ty(bound.args[0]).def().is_some_and(|def| plan.is_own(def))
}

pub fn sharing(plan: &Decisions) -> Result<(Sharing, Imports)> {
    let (interface, mut sharing) = (plan.interface, Sharing::default());
    let mut imports = Imports { positions: BTreeMap::new(), built_on: BTreeMap::new() };
    let mut about = BTreeMap::<DefId, Vec<&Instance>>::new();
    for instance in &interface.instances {
        mentioned_defs(plan, &instance.bound)
            .into_iter()
            .for_each(|id| about.entry(id).or_default().push(instance));
    }
    for &id in plan.selection.defs.iter().filter(|id| !plan.def(**id).kind.is_number()) {
        let def = plan.def(id);
        let classes = underlying_classes(interface, &def.bounds);
        if let Some(origin) = plan.origins.of(id) {
            imports.positions.insert(id, sharing.imports.len());
            classes
                .into_iter()
                .for_each(|it| imports.built_on.entry(it).or_default().push(sharing.imports.len()));
            sharing.imports.extend(import_type(plan, id, origin)?);
        } else if def.portable {
            let underlying =
                interface.instances.iter().filter(|it| classes.contains(&it.bound.class));
            let known = Vec::from_iter(about.remove(&id).into_iter().flatten().chain(underlying));
            sharing.descriptions.extend(faces(plan, id).into_iter().map(
                |(subject, fingerprint)| {
                    describe(plan, subject, fingerprint, def.own_instances, &known)
                },
            ));
        }
    }
    for id in plan.classes() {
        let class = &interface.classes[id.index()];
        let fingerprint = Fingerprint::of_class(plan.merged.sources.classes[id.index()], class);
        let known = Vec::from_iter(interface.instances.iter().filter(|it| it.bound.class == id));
        let subject = Subject {
            path: plan.names.path(&class.name, Item::Class(id)).marker(),
            generics: Vec::new(),
        };
        match plan.origins.of_class(id) {
            Some(origin) => {
                let mut import = import(plan, origin, &class.name.text, subject, fingerprint);
                complete_class(plan, &mut import, id, &known, imports.built_on.contains_key(&id))?;
                sharing.imports.push(import);
            }
            None if class.module.is_some() => {
                sharing.descriptions.push(describe(plan, subject, fingerprint, None, &known));
            }
            None => {}
        }
    }
    for (origin, entry) in plan.options.with.iter().enumerate() {
        if sharing.imports.iter().all(|import| import.origin != origin) {
            let message = format!(
                "nothing here uses a type of the module `{}`\nhelp: remove it from `with`",
                entry.key.value()
            );
            return Err(Error::new(entry.key.span(), message));
        }
    }
    let functions =
        plan.selection.functions.iter().flat_map(|index| plan.origins.reliances(*index));
    let externs =
        plan.externs.iter().flat_map(|external| plan.origins.extern_reliances(external.position));
    for reliance in functions.chain(externs).filter(|(bound, _)| is_closed(interface, bound)) {
        let agreement = required(plan, reliance);
        sharing.agreements.extend((!sharing.agreements.contains(&agreement)).then_some(agreement));
    }
    Ok((sharing, imports))
}

fn describe(
    plan: &Decisions,
    subject: Subject,
    fingerprint: Fingerprint,
    own_instances: Option<u64>,
    known: &[&Instance],
) -> Description {
    Description {
        subject,
        fingerprint: fingerprint.parts().map(|(hash, _)| hash).to_vec(),
        own_instances: own_instances.unwrap_or(0),
        rules: known.iter().map(|instance| rule(plan.interface, instance)).collect(),
    }
}

fn import(
    plan: &Decisions,
    origin: Origin,
    name: &str,
    subject: Subject,
    fingerprint: Fingerprint,
) -> Import {
    let module = plan.options.with[origin].key.value();
    let part = |(hash, difference): (u64, &str)| {
        let message = format!(
            "this invocation and the one for `{module}` disagree about `{name}`\n\
             note: they differ in {difference}\n\
             help: dump both modules again, and give both invocations the same `handles` and `constructors`"
        );
        (hash, message)
    };
    let fingerprint = fingerprint.parts().map(part).to_vec();
    Import { origin, subject, fingerprint, companions: Vec::new(), rules: Vec::new() }
}

fn not_portable(plan: &Decisions, origin: Origin, name: &str, fault: &str) -> Error {
    let message = format!(
        "`{name}` cannot come from another invocation: {fault} rests on an extern or an initialised constant, \
         which may differ there\nhelp: put both modules in one invocation"
    );
    Error::new(plan.options.with[origin].key.span(), message)
}

fn import_type(plan: &Decisions, id: DefId, origin: Origin) -> Result<Vec<Import>> {
    let name = &plan.def(id).name.text;
    if !plan.def(id).portable {
        return Err(not_portable(plan, origin, name, "its definition"));
    }
    let faces = faces(plan, id).into_iter();
    let mut imports = Vec::from_iter(
        faces.map(|(subject, fingerprint)| import(plan, origin, name, subject, fingerprint)),
    );
    let view = plan.names.public(Item::View(id)).map(|_| plan.types().path(id, Item::View(id)));
    imports[0].companions.extend(view.map(|path| Companion { path, docs: Vec::new() }));
    Ok(imports)
}

/// Adds to the `import` of the class `id` its trait, and that the other invocation has no other instance than
/// Lean gives here.
fn complete_class(
    plan: &Decisions,
    import: &mut Import,
    id: ClassId,
    known: &[&Instance],
    is_built_on: bool,
) -> Result<()> {
    let (class, module) =
        (&plan.interface.classes[id.index()], plan.options.with[import.origin].key.value());
    let mut docs = Vec::new();
    for instance in known.iter().filter(|it| !is_for_own_type(plan, &it.bound)) {
        if is_built_on && !instance.portable {
            return Err(not_portable(
                plan,
                import.origin,
                &class.name.text,
                "one of its instances",
            ));
        }
        let shown = show(plan.interface, &instance.bound);
        let is_ours =
            mentioned_defs(plan, &instance.bound).iter().any(|def| plan.origins.of(*def).is_none());
        if instance.provenance == Provenance::Elsewhere && is_ours {
            docs.push(format!(
                "Rust's orphan rule forbids an `impl` here for {}. To have it, put both modules in one invocation.",
                inline_code(&shown)
            ));
        }
    }
    import.rules.extend(known.iter().map(|instance| {
        let message = format!(
            "this invocation and the one for `{module}` disagree about the instance `{}`\n\
             note: a class of a shared module is one Rust trait, so a type cannot have another instance here\n\
             help: dump both modules again; if the instance is not declared in `{module}`, put both modules in \
             one invocation, or the class under `except`",
            show(plan.interface, &instance.bound)
        );
        (rule(plan.interface, instance), message)
    }));
    let path = plan.names.path(&class.name, Item::Class(id));
    import.companions.push(Companion { path, docs });
    Ok(())
}

/// A bound whose instance all invocations must agree on, with the error if they may not.
fn required(plan: &Decisions, (bound, shared): &Reliance) -> (Bound, String) {
    let module = plan
        .origins
        .of(*shared)
        .map(|origin| plan.options.with[origin].key.value())
        .unwrap_or_default();
    let message = format!(
        "this invocation and the one for `{module}` may disagree about the instance `{}`, on which `{}` is built\n\
         help: dump both modules again, and declare the instance beside its type; one that overrides an instance \
         of `{module}` needs both modules in one invocation",
        show(plan.interface, bound),
        plan.def(*shared).name.text
    );
    (plan.types().bound(bound), message)
}

/// What the function at `index` requires of its type parameters, since types of other invocations are built on it.
pub fn open_agreements(plan: &Decisions, index: usize) -> Vec<(Bound, String)> {
    let open =
        plan.origins.reliances(index).iter().filter(|(bound, _)| !is_closed(plan.interface, bound));
    open.map(|reliance| required(plan, reliance)).collect()
}

/// The traits of their own that other invocations have for `class`, since a type of theirs is built on it.
pub fn foreign_traits(plan: &Decisions, class: ClassId) -> Vec<Trait> {
    let built = plan
        .selection
        .defs
        .iter()
        .filter(|id| plan.def(**id).bounds.iter().any(|it| it.class == class));
    let origins = built
        .filter_map(|id| plan.origins.of(*id))
        .filter(|_| plan.origins.of_class(class).is_none());
    BTreeSet::from_iter(origins)
        .into_iter()
        .map(|origin| Trait { origin: Some(origin), ..plan.types().class(class) })
        .collect()
}

/// `bounds`, for code that also uses the traits of types from other invocations.
pub fn reading_bounds<'a>(
    plan: &Decisions,
    bounds: impl IntoIterator<Item = &'a interface::Bound>,
) -> Vec<Bound> {
    let with_foreign = |bound: &interface::Bound| {
        let own = plan.types().bound(bound);
        let traits = foreign_traits(plan, bound.class).into_iter().chain([own.class.clone()]);
        traits.map(move |class| Bound { class, ..own.clone() })
    };
    bounds.into_iter().flat_map(with_foreign).collect()
}

impl Imports {
    /// When the invocations agree on `instance`, if a type of another can be built on it.
    pub fn agreement(&self, plan: &Decisions, instance: &Instance) -> Option<Agreement> {
        let built = self.built_on.get(&instance.bound.class)?;
        let defs = mentioned_defs(plan, &instance.bound);
        let imported =
            Vec::from_iter(defs.iter().filter_map(|def| Some((*def, *self.positions.get(def)?))));
        let mut grounds = Vec::new();
        if imported.len() < defs.len()
            || (instance.portable && instance.provenance == Provenance::Library)
        {
            grounds.push(Ground::Evident);
        } else if instance.portable {
            grounds.push(Ground::Confirmed(built.clone()));
            grounds.extend(imported.iter().map(|(_, position)| Ground::Confirmed(vec![*position])));
            let beside = imported
                .iter()
                .filter_map(|(def, position)| Some((*position, plan.def(*def).own_instances?)));
            let beside = Vec::from_iter(beside);
            if instance.provenance == Provenance::BesideTypes && !beside.is_empty() {
                grounds.push(Ground::Beside(beside));
            }
        }
        Some(Agreement { rule: rule(plan.interface, instance), grounds })
    }
}
