//! The option `with`: which types come from other invocations.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lungo_ir::Bundle;
use lungo_ir::interface::{DefId, Ty, TyId};
use lungo_ir::section::edition2::{ClassId, Kind};

use super::forms::field_types;
use super::merge::Merged;
use crate::options::{Options, is_under};

/// A position in `Options::with`.
pub type Origin = usize;

#[derive(Default)]
pub struct Origins {
    defs: HashMap<DefId, Origin>,
    /// The functions that those modules define, and that their own invocations therefore export.
    functions: BTreeSet<usize>,
    /// The classes that those types are built on.
    classes: BTreeMap<ClassId, BTreeSet<Origin>>,
}

impl Origins {
    /// A type comes from the entry that names its module, or the nearest module above. So do the types in
    /// its fields, since they must be the ones that its fields have.
    pub fn new(merged: &Merged, dumps: &[&Bundle], options: &Options) -> Self {
        let Merged { interface, notes, .. } = merged;
        let dotted = |module: &str| lungo_ir::module_parts(module).join(".");
        let keys: Vec<_> = options.with.iter().map(|entry| dotted(&entry.key.value())).collect();
        let origin = |module: &str| {
            let module = dotted(module);
            let is_own = dumps.iter().any(|dump| dotted(&dump.module) == module);
            let fits = |key: &str| key == module || (!is_own && is_under(&module, key));
            (0..keys.len())
                .filter(|index| fits(&keys[*index]))
                .max_by_key(|index| keys[*index].len())
        };
        let mut this = Origins::default();
        if keys.is_empty() {
            return this;
        }
        let mut pending: Vec<(TyId, Origin)> = Vec::new();
        let mut add = |id: DefId, origin: Origin, pending: &mut Vec<_>| {
            let note = &notes.defs[id.index()];
            if this.defs.contains_key(&id) || matches!(note.kind, Kind::BitVec(_) | Kind::Fin(_)) {
                return;
            }
            this.defs.insert(id, origin);
            pending.extend(field_types(&interface.defs[id.index()]).map(|ty| (ty, origin)));
            for bound in &note.bounds {
                this.classes.entry(bound.class).or_default().insert(origin);
            }
        };
        for (id, note) in (0..).map(DefId).zip(&notes.defs) {
            if let Some(origin) = note.module.as_deref().and_then(origin) {
                add(id, origin, &mut pending);
            }
        }
        while let Some((ty, origin)) = pending.pop() {
            let ty = &interface.types[ty.index()];
            pending.extend(ty.parts().into_iter().map(|part| (part, origin)));
            if let Ty::Named { def, .. } = ty {
                add(*def, origin, &mut pending);
            }
        }
        let is_theirs = |index: &usize| {
            let items = &merged.function_sources[*index].facts.items;
            let item = items.get(&interface.functions[*index].name.constant);
            let file = item.and_then(|item| item.position.as_ref()).map(|at| at.file.as_str());
            file.and_then(|file| origin(file.trim_end_matches(".lean"))).is_some()
        };
        this.functions = (0..interface.functions.len()).filter(is_theirs).collect();
        this
    }

    pub fn of(&self, def: DefId) -> Option<Origin> {
        self.defs.get(&def).copied()
    }

    /// Whether another invocation exports the function at `index`.
    pub fn exports(&self, index: usize) -> bool {
        self.functions.contains(&index)
    }

    /// The invocations that have a type built on `class`, and so have their own trait for it.
    pub fn of_class(&self, class: ClassId) -> impl Iterator<Item = Origin> {
        self.classes.get(&class).into_iter().flatten().copied()
    }
}
