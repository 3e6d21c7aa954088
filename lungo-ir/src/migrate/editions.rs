//! Copies into the interface of edition 2 the exports that only the interface of edition 1 has.
//!
//! Edition 2 left out a few definitions that edition 1 exported, such as one with an implicit parameter
//! of a class for which it found no instance.

use std::collections::{HashMap, HashSet};

use super::interface::intern;
use crate::interface::{DefId, Function, Interface, Kind, OmittedKind, Role, TyId, TypeDef};
use crate::walk::{Index, Walk};

struct Import<'a> {
    from: &'a Interface,
    to: &'a mut Interface,
    /// The number in `to` of each definition of `from` that has one.
    defs: HashMap<DefId, DefId>,
    /// The definitions of `from` that have been copied, and whose indices are still those of `from`.
    pending: Vec<DefId>,
}

/// `first` must be verified.
pub fn add_missing(second: &mut Interface, first: &Interface) {
    let exported = HashSet::<_>::from_iter(second.exports().map(|it| it.name.constant.clone()));
    let mut import = Import { from: first, to: second, defs: HashMap::new(), pending: Vec::new() };
    for function in first.exports().filter(|it| !exported.contains(&it.name.constant)) {
        import.function(function);
        import.unlist(OmittedKind::Definition, &function.name.constant);
    }
    for (id, def) in (0..).map(DefId).zip(&first.defs) {
        if def.declared && import.unlist(OmittedKind::Type, &def.name.constant) {
            let new = import.def(id);
            import.to.defs[new.index()].declared = true;
        }
    }
    for external in first.externs.iter().filter(|it| it.signature.is_ok()) {
        let mut theirs = import.to.externs.iter();
        if let Some(at) = theirs.position(|it| it.decl == external.decl && it.signature.is_err()) {
            import.to.externs[at] = import.copy(external);
        }
    }
    while let Some(id) = import.pending.pop() {
        let new = import.defs[&id].index();
        import.to.defs[new] = import.copy(&import.to.defs[new].clone());
        let members = first.functions.iter().filter(|it| it.role != Role::Export);
        members.filter(|it| first.owner(it) == Some(id)).for_each(|it| import.function(it));
    }
}

/// Whether a value of `first` lies in memory as one of `second` does, and means the same.
fn is_same(first: &TypeDef, second: &TypeDef) -> bool {
    (&first.identity, first.params) == (&second.identity, second.params)
        && second.indices == 0
        && second.bounds.is_empty()
        && !matches!(second.kind, Kind::Map { .. })
}

impl Import<'_> {
    /// Takes an item off the list of those that are left out, and says whether it was there.
    fn unlist(&mut self, kind: OmittedKind, name: &str) -> bool {
        self.to.omitted.extract_if(.., |it| it.kind == kind && it.name == name).count() > 0
    }

    fn function(&mut self, function: &Function) {
        let function = self.copy(function);
        self.to.functions.push(function);
    }

    fn copy<T: Walk + Clone>(&mut self, item: &T) -> T {
        let mut item = item.clone();
        item.walk(&mut |index| match index {
            Index::Ty(id) => *id = self.ty(*id),
            Index::Def(id) => *id = self.def(*id),
            Index::Class(_) | Index::Decl(_) => {}
        });
        item
    }

    fn ty(&mut self, id: TyId) -> TyId {
        let ty = self.copy(&self.from.types[id.index()]);
        intern(&mut self.to.types, ty)
    }

    fn def(&mut self, id: DefId) -> DefId {
        *self.defs.entry(id).or_insert_with(|| {
            let (def, known) = (&self.from.defs[id.index()], &mut self.to.defs);
            let position = known.iter().position(|it| is_same(def, it)).unwrap_or_else(|| {
                let mut def = TypeDef { declared: false, ..def.clone() };
                def.identity += "/edition 1";
                // Two types that ask for one name would both lose it.
                let place = |it: &TypeDef| (it.name.namespace.clone(), it.name.stem.clone());
                if known.iter().any(|it| place(it) == place(&def)) {
                    def.name.stem += "_V1";
                    def.name.text += " (edition 1)";
                }
                self.pending.push(id);
                known.push(def);
                known.len() - 1
            });
            DefId(position as u32)
        })
    }
}
