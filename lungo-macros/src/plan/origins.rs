//! The option `with`: which types and classes come from other invocations, and which instances the
//! types among them are built on.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lungo_ir::Dump;
use lungo_ir::interface::{
    Bound, ClassId, DefId, Instance, Interface, Kind, Role, Signature, Ty, TyId,
};
use lungo_ir::verify::MAX_TYPE_SIZE;

use super::merge::Merged;
use super::represent::underlying_classes;
use crate::input::options::{Options, is_under};

/// A position in `Options::with`.
pub type Origin = usize;

/// An instance, and the type from another invocation that is built on it.
pub type Reliance = (Bound, DefId);

#[derive(Default)]
pub struct Origins {
    defs: BTreeMap<DefId, Origin>,
    classes: BTreeMap<ClassId, Origin>,
    /// For each class, those of `defs` that are built on it.
    built_on: BTreeMap<ClassId, Vec<DefId>>,
    /// The functions that those modules define, and that their own invocations therefore export.
    functions: BTreeSet<usize>,
    /// The instances of shared classes that no invocation can have, since Rust's orphan rule forbids them here.
    pub orphans: Vec<usize>,
    /// The instances of shared classes that are for every first type, and that the class's invocation does not declare.
    pub blankets: Vec<usize>,
    /// For each function that takes or makes values, what those from other invocations are built on.
    reliances: HashMap<usize, Vec<Reliance>>,
    /// The same for each of the interface's externs.
    extern_reliances: Vec<Vec<Reliance>>,
    /// The same for each instance, whose methods may take or make values of its types.
    instance_reliances: Vec<Vec<Reliance>>,
}

impl Origins {
    /// A type or a class comes from the entry that names its module, or the nearest module above. So do the
    /// types in its fields, since they must be the ones that its fields have.
    pub fn new(merged: &mut Merged, dumps: &[Dump], options: &Options) -> syn::Result<Self> {
        let dotted = |module: &str| lungo_ir::module_parts(module).join(".");
        let keys = Vec::from_iter(options.with.iter().map(|entry| dotted(&entry.key.value())));
        let origin = |module: &str| {
            let module = dotted(module);
            let is_own = dumps.iter().any(|dump| dotted(&dump.module) == module);
            let fits = |key: &str| key == module || (!is_own && is_under(&module, key));
            (0..keys.len())
                .filter(|index| fits(&keys[*index]))
                .max_by_key(|index| keys[*index].len())
        };
        let (mut this, interface) = (Origins::default(), &merged.interface);
        if keys.is_empty() {
            return Ok(this);
        }
        let mut pending: Vec<(TyId, Origin)> = Vec::new();
        let mut add = |id: DefId, origin: Origin, pending: &mut Vec<_>| {
            let def = &interface.defs[id.index()];
            if !this.defs.contains_key(&id) && !def.kind.is_number() {
                this.defs.insert(id, origin);
                pending.extend(def.field_types().map(|ty| (ty, origin)));
            }
        };
        for (id, def) in (0..).map(DefId).zip(&interface.defs) {
            def.module
                .as_deref()
                .and_then(origin)
                .into_iter()
                .for_each(|it| add(id, it, &mut pending));
        }
        while let Some((ty, origin)) = pending.pop() {
            let ty = &interface.types[ty.index()];
            pending.extend(ty.parts().into_iter().map(|part| (part, origin)));
            ty.def().into_iter().for_each(|def| add(def, origin, &mut pending));
        }
        // With a shared class come the other invocation's dictionaries, which must be the ones that Lean uses here.
        let is_own = |ty: TyId| {
            interface.types[ty.index()].def().is_some_and(|def| this.is_own(interface, def))
        };
        let unportable =
            interface.instances.iter().filter(|it| !it.portable && !is_own(it.bound.args[0]));
        let unportable = BTreeSet::from_iter(unportable.map(|instance| instance.bound.class));
        let is_portable =
            |id: ClassId| underlying_classes(interface, [id]).is_disjoint(&unportable);
        let is_excepted =
            |name: &str| options.except.iter().any(|entry| is_under(name, &entry.value()));
        let classes = (0..).map(ClassId).zip(&interface.classes);
        let classes =
            classes.filter(|(id, class)| is_portable(*id) && !is_excepted(&class.name.text));
        this.classes =
            classes.filter_map(|(id, it)| Some((id, origin(it.module.as_deref()?)?))).collect();
        for &id in this.defs.keys() {
            interface.defs[id.index()]
                .bounds
                .iter()
                .for_each(|it| this.built_on.entry(it.class).or_default().push(id));
        }
        let declarer = |dump: &Dump, name: &str| {
            Some(origin(
                dump.facts.items.get(name)?.position.as_ref()?.file.trim_end_matches(".lean"),
            ))
        };
        let is_theirs = |index: &usize| {
            declarer(merged.sources.functions[*index], &interface.functions[*index].name.constant)
                .flatten()
                .is_some()
        };
        this.functions = (0..interface.functions.len()).filter(is_theirs).collect();
        let is_orphan = |index: &usize| {
            let Instance { bound, item, .. } = &interface.instances[*index];
            let is_own = interface.types[bound.args[0].index()]
                .def()
                .is_some_and(|def| this.is_own(interface, def));
            let declarer =
                item.as_ref().and_then(|item| declarer(merged.sources.instances[*index], item));
            this.of_class(bound.class).is_some() && !is_own && declarer == Some(None)
        };
        this.orphans = (0..interface.instances.len()).filter(is_orphan).collect();
        let is_blanket = |index: &usize| {
            let Instance { bound, item, .. } = &interface.instances[*index];
            let declarer =
                item.as_ref().and_then(|item| declarer(merged.sources.instances[*index], item));
            matches!(interface.types[bound.args[0].index()], Ty::Param(_))
                && this.of_class(bound.class).is_some()
                && declarer.is_some_and(|it| it != this.of_class(bound.class))
        };
        this.blankets = (0..interface.instances.len()).filter(is_blanket).collect();
        this.find_reliances(merged).ok_or_else(|| {
            options.error("a type under `with` is built on instances of types that are too large")
        })?;
        Ok(this)
    }

    fn find_reliances(&mut self, merged: &mut Merged) -> Option<()> {
        let defs = || (0..merged.interface.defs.len() as u32).map(DefId);
        let own_bounds = |id: DefId| {
            merged.interface.defs[id.index()].bounds.iter().map(move |it| (it.clone(), id))
        };
        let mut of_defs = Vec::from_iter(defs().map(|id| match self.of(id) {
            Some(_) => own_bounds(id).collect(),
            None => Vec::new(),
        }));
        let local = Vec::from_iter(defs().filter(|id| self.of(*id).is_none()));
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for id in &local {
                let fields = merged.interface.defs[id.index()].field_types().collect();
                let found = reliances(merged, &of_defs, fields)?;
                has_grown |= found.len() > of_defs[id.index()].len();
                of_defs[id.index()] = found;
            }
        }
        let types = |signature: &Signature| Vec::from_iter(signature.types());
        for index in 0..merged.interface.functions.len() {
            let function = &merged.interface.functions[index];
            // These look only at a value of their own type, which another function has made.
            let only_reads = matches!(
                function.role,
                Role::Field(..) | Role::Index(_) | Role::Repr | Role::ToString
            ) || matches!(function.role, Role::Equal | Role::Hash | Role::Compare);
            if !only_reads {
                let types = types(&function.signature);
                self.reliances.insert(index, reliances(merged, &of_defs, types)?);
            }
        }
        for index in 0..merged.interface.externs.len() {
            let types =
                merged.interface.externs[index].signature.as_ref().map_or(Vec::new(), types);
            self.extern_reliances.push(reliances(merged, &of_defs, types)?);
        }
        for index in 0..merged.interface.instances.len() {
            let types = merged.interface.instances[index].bound.args.clone();
            self.instance_reliances.push(reliances(merged, &of_defs, types)?);
        }
        Some(())
    }

    pub fn of(&self, def: DefId) -> Option<Origin> {
        self.defs.get(&def).copied()
    }

    pub fn of_class(&self, class: ClassId) -> Option<Origin> {
        self.classes.get(&class).copied()
    }

    /// Whether `id` is a struct or an enum of this invocation.
    pub fn is_own(&self, interface: &Interface, id: DefId) -> bool {
        let kind = &interface.defs[id.index()].kind;
        self.of(id).is_none() && !kind.is_number() && !matches!(kind, Kind::Map { .. })
    }

    /// Whether another invocation exports the function at `index`.
    pub fn exports(&self, index: usize) -> bool {
        self.functions.contains(&index)
    }

    pub fn reliances(&self, function: usize) -> &[Reliance] {
        self.reliances.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn instance_reliances(&self, instance: usize) -> &[Reliance] {
        self.instance_reliances.get(instance).map_or(&[], Vec::as_slice)
    }

    /// The invocations that have a trait of their own for `class`, since a type of theirs is built on it.
    pub fn with_own_trait(&self, class: ClassId) -> impl Iterator<Item = (DefId, Origin)> {
        let built = self.built_on.get(&class).filter(|_| self.of_class(class).is_none());
        built.into_iter().flatten().map(|def| (*def, self.defs[def]))
    }

    pub fn extern_reliances(&self, external: usize) -> &[Reliance] {
        self.extern_reliances.get(external).map_or(&[], Vec::as_slice)
    }
}

/// What the values of `pending` rely on, given that for each definition. It fails if that grows without end.
fn reliances(
    merged: &mut Merged,
    of_defs: &[Vec<Reliance>],
    mut pending: Vec<TyId>,
) -> Option<Vec<Reliance>> {
    let mut found = Vec::new();
    while let Some(ty) = pending.pop() {
        let ty = merged.interface.types[ty.index()].clone();
        pending.extend(ty.parts());
        let Ty::Named { def, args } = ty else { continue };
        for (bound, shared) in &of_defs[def.index()] {
            let args = bound.args.iter().map(|ty| merged.substitute(*ty, &args)).collect();
            let reliance = (Bound { class: bound.class, args }, *shared);
            let mut size = found.len() as u32;
            let mut is_too_large = |_: &Ty| {
                size += 1;
                size > MAX_TYPE_SIZE
            };
            if reliance.0.args.iter().any(|ty| merged.interface.mentions(*ty, &mut is_too_large)) {
                return None;
            }
            if !found.contains(&reliance) {
                found.push(reliance);
            }
        }
    }
    Some(found)
}
