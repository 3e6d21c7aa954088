//! The entry points: each declaration that the chosen items call. Only what these reach is compiled.

use lungo_compiler::Entries;
use lungo_ir::interface::{Function, Map, Target, Ty};
use lungo_ir::section::edition2::Kind;

use super::Api;
use super::externs::Supplied;
use super::forms::Form;

impl Api<'_> {
    pub fn entries(&self, externs: &[Supplied]) -> Entries {
        let externs = externs.iter().map(|supplied| supplied.decl).collect();
        let mut entries = Entries { externs, main: self.choice.main, ..Entries::default() };
        for &index in &self.choice.functions {
            self.plan_function(&self.interface.functions[index], &mut entries);
        }
        for &id in &self.choice.defs {
            let def = self.def(id);
            if self.origins.of(id).is_some() {
                continue;
            }
            if let Kind::Map { operations, .. } = self.note(id).kind {
                entries.functions.extend(operations);
            }
            entries.functions.extend(def.display);
            if self.forms.of(id) != Form::Handle {
                entries.functions.extend(def.ctors.iter().filter_map(|ctor| ctor.make));
            }
        }
        for id in &self.choice.maps {
            let Map { empty, insert, erase, get, size, entries: list, .. } =
                self.interface.maps[id.index()];
            entries.functions.extend([empty, insert, erase, get, size, list]);
        }
        let instances = self.choice.instances.iter().map(|index| &self.notes.instances[*index]);
        entries.functions.extend(instances.filter_map(|instance| instance.code));
        entries
    }

    fn plan_function(&self, function: &Function, entries: &mut Entries) {
        let guards = function.signature.params.iter().filter_map(|param| param.guard.as_ref());
        entries.functions.extend(guards.filter_map(|guard| guard.check));
        entries.functions.extend(match (function.target, self.ty(function.signature.result)) {
            (Target::Call(decl), _) => Some(decl),
            (Target::Construct(tag), Ty::Named { def, .. }) => {
                self.def(*def).ctors[tag as usize].make
            }
            (Target::Construct(_), _) => None,
        });
    }
}
