//! Which definition is blamed for a failure in each declaration.
//!
//! A failure in the author's code is blamed on the definition that it is in. Library code is blamed on the author's
//! definition that uses it, which also covers the body of a `for` loop: Lean compiles that into a copy of the library's
//! loop. Library code that several definitions use has no *owner*, and only the running program knows which of them has
//! called it.

use crate::entries::Entries;
use lungo_ir::calls::CallGraph;
use lungo_ir::code::{Code, DeclId, DeclPlace, PlaceId};
use std::collections::HashMap;

/// The places of a program's declarations, by their [distinct names](crate::names).
#[derive(Default)]
pub struct Places {
    all: Vec<DeclPlace>,
    /// The place of each declaration, and the place of its owner.
    of: HashMap<String, (Option<PlaceId>, Option<PlaceId>)>,
}

impl Places {
    /// `code` must be verified. `names` has the distinct name of each declaration.
    pub fn new(code: &Code, entries: &Entries, names: &[String]) -> Places {
        let graph = CallGraph::new(code, |_| false);
        let authored = |id: DeclId| {
            code.decls[id.index()].place.filter(|place| !code.places[place.index()].is_library)
        };
        let roots = (entries.functions.iter().copied())
            .chain(code.main.filter(|_| entries.main).map(|main| main.decl))
            .chain(code.initializers.iter().map(|initializer| initializer.action));
        // A declaration is not reached, then has an owner, then has none. So it is visited twice at most.
        let mut owners: Vec<Option<Option<PlaceId>>> = vec![None; code.decls.len()];
        let mut pending = Vec::from_iter(roots.map(|root| (root, None)));
        while let Some((id, caller)) = pending.pop() {
            let known = owners[id.index()];
            let owner = authored(id).or(caller.filter(|_| known.is_none_or(|it| it == caller)));
            if owners[id.index()].replace(owner) != Some(owner) {
                pending.extend(graph.callees(id).iter().map(|&callee| (callee, owner)));
            }
        }
        let reached = code.decls.iter().zip(names).zip(owners);
        let of =
            reached.filter_map(|((decl, name), owner)| Some((name.clone(), (decl.place, owner?))));
        Places { all: code.places.clone(), of: of.collect() }
    }

    pub fn get(&self, id: PlaceId) -> &DeclPlace {
        &self.all[id.index()]
    }

    /// The definition that the declaration `name` was compiled from.
    pub fn source(&self, name: &str) -> Option<PlaceId> {
        self.of.get(name)?.0
    }

    /// The author's definition that the declaration `name` is part of, or that alone uses it.
    pub fn owner(&self, name: &str) -> Option<PlaceId> {
        self.of.get(name)?.1
    }
}
