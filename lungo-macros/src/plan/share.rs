//! What invocations that share types tell each other, so that rustc can check that they agree.
//!
//! Each type is described by its fingerprint, and an import compares that. A value of a type such as a
//! `HashMap` is also built on instances, and all code that gets it must assume the same ones. So a
//! description lists instances too, and a function that takes or makes such a value of another invocation
//! compiles only for types on whose instances the two agree.
//!
//! An `impl` of a shared trait is used by invocations that did not make it. So the description that comes with it,
//! that of the class or of the type that it is for, lists the instances of all classes on which it may rest.

use std::collections::{BTreeMap, BTreeSet};

use lungo_ir::interface::{self, ClassId, DefId, Instance, Interface, Kind, Name, Provenance};
use lungo_ir::naming::{Form, Item};
use syn::{Error, Result};

use super::decide::Decisions;
use super::identify::{Fingerprint, is_closed, rule, show};
use super::markdown::docstring;
use super::origins::{Origin, Reliance};
use super::represent::{grounds, supporting_classes, underlying_classes};
use crate::model::{
    Agreement, Bound, Description, Ground, Import, Imported, Need, Path, Rule, Sharing, Subject,
    Trait,
};

/// The position among the imports of each type from another invocation.
pub struct Imports {
    positions: BTreeMap<DefId, usize>,
    /// For each class, the imports that can be built on its instances.
    built_on: BTreeMap<ClassId, Vec<usize>>,
}

/// A Rust type that invocations compare.
struct Face<'a> {
    item: Item,
    name: &'a Name,
    /// Whether it is the marker of `item`, a map or a class.
    is_marker: bool,
    params: u32,
    fingerprint: Fingerprint<'a>,
}

impl Face<'_> {
    fn marked(&self, path: Path) -> Path {
        if self.is_marker { path.marker() } else { path }
    }

    fn subject(&self, plan: &Decisions) -> Subject {
        Subject {
            path: self.marked(plan.names.path(self.name, self.item)),
            generics: plan.names.generics(self.params),
        }
    }
}

/// Those that stand for the type `id`.
fn faces<'a>(plan: &Decisions<'a>, id: DefId) -> Vec<Face<'a>> {
    let (def, form, fingerprint) =
        (plan.def(id), plan.boundary.form(id), plan.merged.fingerprint(id));
    let is_marker = matches!(def.kind, Kind::Map { .. });
    let face = |item: Item| Face {
        item,
        name: &def.name,
        is_marker,
        params: if is_marker { 0 } else { def.params },
        fingerprint: fingerprint.with_form((
            form,
            item == Item::Plain(id),
            plan.builders.contains_key(&id),
        )),
    };
    [Item::Type(id)]
        .into_iter()
        .chain((form == Form::Both).then_some(Item::Plain(id)))
        .map(face)
        .collect()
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

/// Whether the instance for `bound` is an `impl` of another invocation's trait.
fn is_lent(plan: &Decisions, bound: &interface::Bound) -> bool {
    is_for_own_type(plan, bound)
        && (plan.origins.of_class(bound.class).is_some()
            || !foreign_traits(plan, bound.class).is_empty())
}

/// In a migrated dump, a class counts as taking all others. To compare all of those would refuse programs that built.
fn says_what_it_takes(plan: &Decisions, class: ClassId) -> bool {
    plan.interface.classes[class.index()].takes.is_some()
}

/// The tables of a [`Sharing`] while it is made.
struct Tables<'a> {
    interface: &'a Interface,
    all: Vec<Vec<Rule>>,
    of_classes: BTreeMap<ClassId, usize>,
}

impl<'a> Tables<'a> {
    fn add(&mut self, instances: impl IntoIterator<Item = &'a Instance>) -> usize {
        let mut rules = Vec::from_iter(instances.into_iter().map(|it| rule(self.interface, it)));
        // The runtime searches a table by halves.
        rules.sort_by_cached_key(|rule| {
            Vec::from_iter(rule.pattern.iter().map(|(symbol, _)| *symbol))
        });
        self.all.push(rules);
        self.all.len() - 1
    }

    fn of_class(&mut self, id: ClassId) -> usize {
        let known = self.of_classes.get(&id).copied();
        let table = known.unwrap_or_else(|| {
            self.add(self.interface.instances.iter().filter(|it| it.bound.class == id))
        });
        *self.of_classes.entry(id).or_insert(table)
    }
}

pub fn sharing(plan: &Decisions) -> Result<(Sharing, Imports)> {
    let (interface, mut sharing) = (plan.interface, Sharing::default());
    let mut imports = Imports { positions: BTreeMap::new(), built_on: BTreeMap::new() };
    let mut tables = Tables { interface, all: Vec::new(), of_classes: BTreeMap::new() };
    let supporting = BTreeMap::from_iter(
        plan.classes().map(|class| (class, supporting_classes(interface, class))),
    );
    let mut about = BTreeMap::<DefId, Vec<&Instance>>::new();
    for instance in &interface.instances {
        mentioned_defs(plan, &instance.bound)
            .into_iter()
            .for_each(|id| about.entry(id).or_default().push(instance));
    }
    for &id in plan.selection.defs.iter().filter(|id| !plan.def(**id).kind.is_number()) {
        let def = plan.def(id);
        let mut classes = underlying_classes(interface, def.bounds.iter().map(|it| it.class));
        // An importer implements those classes for its types, with proofs about the classes that they take.
        let taking = def.bounds.iter().filter(|it| says_what_it_takes(plan, it.class));
        classes.extend(taking.flat_map(|it| grounds(interface, it.class)));
        if let Some(origin) = plan.origins.of(id) {
            imports.positions.insert(id, sharing.imports.len());
            classes
                .into_iter()
                .for_each(|it| imports.built_on.entry(it).or_default().push(sharing.imports.len()));
            sharing.imports.extend(import_type(plan, id, origin)?);
        } else if def.portable {
            let instances = about.remove(&id);
            let lent = instances.iter().flatten().filter(|it| is_lent(plan, &it.bound));
            classes.extend(lent.filter_map(|it| supporting.get(&it.bound.class)).flatten());
            let mut known = Vec::from_iter(instances.map(|instances| tables.add(instances)));
            known.extend(classes.into_iter().map(|class| tables.of_class(class)));
            let describe = |face: Face| describe(plan, &face, def.own_instances, known.clone());
            sharing.descriptions.extend(faces(plan, id).into_iter().map(describe));
        }
    }
    // The import of a shared class compares that class's own instances.
    let mut compared =
        BTreeSet::from_iter(plan.classes().filter(|id| plan.origins.of_class(*id).is_some()));
    for id in plan.classes() {
        let class = &interface.classes[id.index()];
        let fingerprint = Fingerprint::of_class(plan.merged.sources.classes[id.index()], class);
        // A class without a module, as in a migrated dump, lists no instances, and so cannot be taken.
        let fingerprint = fingerprint.with_form(class.module.is_some());
        let face = Face {
            item: Item::Class(id),
            name: &class.name,
            is_marker: true,
            params: 0,
            fingerprint,
        };
        match plan.origins.of_class(id) {
            Some(origin) => {
                check_blankets(plan, id, origin)?;
                let mut import = import_class(plan, id, origin, &face);
                for &ground in &supporting[&id] {
                    if compared.insert(ground) {
                        import.rules.extend(rested_on(plan, ground, &class.name));
                    }
                }
                sharing.imports.push(import);
            }
            None => {
                let listed = class.module.iter().flat_map(|_| &supporting[&id]);
                let known = listed.map(|class| tables.of_class(*class)).collect();
                sharing.descriptions.push(describe(plan, &face, None, known));
            }
        }
    }
    sharing.tables = tables.all;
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
        let (bound, if_disputed) = required(plan, reliance);
        let need = Need { bound, if_lacking: lacking(plan, reliance), if_disputed };
        sharing.needs.extend((!sharing.needs.contains(&need)).then_some(need));
    }
    Ok((sharing, imports))
}

fn describe(
    plan: &Decisions,
    face: &Face,
    own_instances: Option<u64>,
    tables: Vec<usize>,
) -> Description {
    Description {
        subject: face.subject(plan),
        fingerprint: face.fingerprint.parts().map(|(hash, _)| hash).to_vec(),
        own_instances: own_instances.unwrap_or(0),
        tables,
    }
}

/// `cure` ends the help of its errors.
fn import(plan: &Decisions, origin: Origin, face: &Face, cure: &str) -> Import {
    let (module, name) = (plan.options.with[origin].key.value(), &face.name.text);
    let part = |(hash, difference): (u64, &str)| {
        let message = format!(
            "this invocation and the one for `{module}` disagree about `{name}`\n\
             note: they differ in {difference}\n\
             help: dump both modules again, {cure}"
        );
        (hash, message)
    };
    let (subject, theirs) =
        (face.subject(plan), face.marked(plan.names.path_in(origin, face.name, face.item)));
    let items = vec![Imported { theirs, path: subject.path.clone(), docs: Vec::new() }];
    Import {
        origin,
        subject,
        fingerprint: face.fingerprint.parts().map(part).to_vec(),
        items,
        rules: Vec::new(),
    }
}

fn imported(
    plan: &Decisions,
    origin: Origin,
    name: &Name,
    item: Item,
    docs: Vec<String>,
) -> Imported {
    Imported {
        theirs: plan.names.path_in(origin, name, item),
        path: plan.names.path(name, item),
        docs,
    }
}

fn import_type(plan: &Decisions, id: DefId, origin: Origin) -> Result<Vec<Import>> {
    let name = &plan.def(id).name;
    if !plan.def(id).portable {
        let message = format!(
            "`{}` cannot come from another invocation: its definition rests on an extern or an initialised constant, \
             which may differ there\nhelp: put both modules in one invocation",
            name.text
        );
        return Err(Error::new(plan.options.with[origin].key.span(), message));
    }
    let cure = "and give both invocations the same `handles` and `constructors`";
    let mut imports =
        Vec::from_iter(faces(plan, id).iter().map(|face| import(plan, origin, face, cure)));
    let view = plan
        .names
        .public(Item::View(id))
        .map(|_| imported(plan, origin, name, Item::View(id), Vec::new()));
    imports[0].items.extend(view);
    Ok(imports)
}

/// The class `id` with its trait, for which no other invocation may have another instance than Lean gives here.
fn import_class(plan: &Decisions, id: ClassId, origin: Origin, face: &Face) -> Import {
    let module = plan.options.with[origin].key.value();
    let mut import = import(
        plan,
        origin,
        face,
        "or put the class under `except` to have a trait of its own here",
    );
    for instance in plan.interface.instances.iter().filter(|it| it.bound.class == id) {
        let shown = show(plan.interface, &instance.bound);
        let message = format!(
            "this invocation and one under `with` disagree about the instance `{shown}`\n\
             note: a class of `{module}` is one Rust trait, so a type cannot have another instance here\n\
             help: dump the modules again; if the instance is this module's own, put the class under `except`"
        );
        import.rules.push((rule(plan.interface, instance), message));
    }
    let orphans = plan.origins.orphans.iter().map(|index| &plan.interface.instances[*index].bound);
    let docs = orphans
        .filter(|bound| bound.class == id)
        .map(|bound| docstring(&orphaned(plan, bound)))
        .collect();
    import.items.push(imported(plan, origin, face.name, face.item, docs));
    import
}

/// Any invocation can implement the shared class `id` for a type of its own, and this one never learns of that. So
/// nothing here may rest on an instance for every type that the class's invocation lacks.
fn check_blankets(plan: &Decisions, id: ClassId, origin: Origin) -> Result<()> {
    let interface = plan.interface;
    let mut blankets = plan.origins.blankets.iter().map(|index| &interface.instances[*index].bound);
    let Some(bound) = blankets.find(|it| it.class == id) else { return Ok(()) };
    let bounds = plan.selection.defs.iter().flat_map(|def| &plan.def(*def).bounds);
    let is_relied_on = underlying_classes(interface, bounds.map(|it| it.class)).contains(&id)
        || plan.classes().any(|other| grounds(interface, other).contains(&id));
    if !is_relied_on {
        return Ok(());
    }
    let key = &plan.options.with[origin].key;
    let message = format!(
        "this invocation and another that shares `{class}` may disagree about the instance `{}`\n\
         note: it is for every type, and a type or a class here rests on it\n\
         help: declare it in `{}`, or put `{class}` under `except`",
        show(interface, bound),
        key.value(),
        class = interface.classes[id.index()].name.text
    );
    Err(Error::new(key.span(), message))
}

/// The instances of `class`, on which those of the shared class `shared` may rest, each with its error.
fn rested_on(plan: &Decisions, class: ClassId, shared: &Name) -> Vec<(Rule, String)> {
    let describe = |instance: &Instance| {
        let message = format!(
            "this invocation and one under `with` disagree about the instance `{}`\n\
             note: an instance of the shared class `{shared}` may rest on it\n\
             help: dump the modules again; if that does not help, put `{shared}` under `except`",
            show(plan.interface, &instance.bound),
            shared = shared.text
        );
        (rule(plan.interface, instance), message)
    };
    plan.interface.instances.iter().filter(|it| it.bound.class == class).map(describe).collect()
}

/// Why Rust lacks the instance for `bound`, and the cure.
fn orphaned(plan: &Decisions, bound: &interface::Bound) -> String {
    format!(
        "Rust's orphan rule forbids an `impl` here for `{}`. To have it, put `{}` under `except`, or both modules in \
         one invocation.",
        show(plan.interface, bound),
        plan.interface.classes[bound.class.index()].name.text
    )
}

/// The error if the closed bound of a reliance has no `impl`. Only rustc knows which the other invocations have.
fn lacking(plan: &Decisions, (bound, shared): &Reliance) -> String {
    let class = &plan.interface.classes[bound.class.index()].name.text;
    let mentions_own = mentioned_defs(plan, bound).into_iter().any(|def| plan.is_own(def));
    let cure = match plan.origins.of_class(bound.class) {
        None => String::new(),
        Some(_) if mentions_own => format!("put `{class}` under `except`, or "),
        Some(origin) => format!(
            "have `{}` declare the instance and name the type in an `abbrev`, or ",
            plan.options.with[origin].key.value()
        ),
    };
    format!(
        "a `{}` here is built on the instance `{}`, which Rust lacks\n\
         note: Rust's orphan rule forbids an `impl` here, of it or of an instance that it is made from\n\
         help: {cure}put both modules in one invocation",
        plan.def(*shared).name.text,
        show(plan.interface, bound)
    )
}

/// A bound whose instance all invocations must agree on, with the error if they may not.
pub fn required(plan: &Decisions, (bound, shared): &Reliance) -> (Bound, String) {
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

/// If the type of `bound` gets another invocation's trait, then that one's `impl`s for pairs, lists and so on apply
/// to it, and so do its `impl`s of the classes that this one takes. These are the instances of this module that must
/// not say otherwise, each with its error.
pub fn compositions(
    plan: &Decisions,
    imports: &Imports,
    bound: &interface::Bound,
) -> Vec<(Agreement, String)> {
    let own = mentioned_defs(plan, bound);
    let taken = grounds(plan.interface, bound.class);
    let can_hold_it = |other: &Instance| {
        other.bound.class == bound.class
            && (other.generics > 0 || !mentioned_defs(plan, &other.bound).is_disjoint(&own))
    };
    let can_meet_it = |other: &&Instance| {
        let is_taken = taken.contains(&other.bound.class);
        let may_override =
            other.provenance != Provenance::Library && !is_for_own_type(plan, &other.bound);
        // The override of a taken instance may also be the other invocation's.
        (is_taken && says_what_it_takes(plan, bound.class))
            || (may_override && (is_taken || can_hold_it(other)))
    };
    // The dump may withhold a class of the project for an instance that its module does not see. A third invocation
    // can still share the trait, and have another instance where the trait's own invocation has none.
    let class = &plan.interface.classes[bound.class.index()];
    let is_withheld = says_what_it_takes(plan, bound.class)
        && class.module.is_none()
        && class.name.namespace != ["classes"];
    let describe = |other: &Instance| {
        let needs_grounds = is_withheld && taken.contains(&other.bound.class);
        let grounded = needs_grounds.then(|| imports.agreement(plan, other)).flatten();
        let agreement = grounded.unwrap_or_else(|| Agreement {
            rule: rule(plan.interface, other),
            grounds: vec![Ground::Evident],
        });
        let message = format!(
            "this invocation and one under `with` may disagree about the instance `{}`, so that one cannot \
             use `{}`\nhelp: put both modules in one invocation",
            show(plan.interface, &other.bound),
            show(plan.interface, bound)
        );
        (agreement, message)
    };
    plan.interface.instances.iter().filter(can_meet_it).map(describe).collect()
}

/// The traits of their own that other invocations have for `class`, since a type of theirs is built on it.
pub fn foreign_traits(plan: &Decisions, class: ClassId) -> Vec<Trait> {
    let used =
        plan.origins.with_own_trait(class).filter(|(def, _)| plan.selection.defs.contains(def));
    let foreign = |origin: Origin| Trait {
        origin: Some(origin),
        path: plan.names.path_in(
            origin,
            &plan.interface.classes[class.index()].name,
            Item::Class(class),
        ),
        ..plan.types().class(class)
    };
    BTreeSet::from_iter(used.map(|(_, origin)| origin)).into_iter().map(foreign).collect()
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
