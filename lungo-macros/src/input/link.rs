//! Merges the dumps of one invocation into one program.

use lungo_ir::Dump;
use lungo_ir::code::{Callback, Code, Decl, DeclId, Def, Initializer, Main, PlaceId};
use std::collections::HashMap;

/// In the module of a recompiled declaration, this stands between its own module and that of its dump.
const RECOMPILED: &str = "._lungo_sound.";

/// The code of several dumps, with each declaration once.
pub struct Program {
    /// Its `main` is that of the first dump that has one.
    pub code: Code,
    /// For each dump, the program's name for each of its declarations.
    pub ids: Vec<Vec<DeclId>>,
}

impl Program {
    /// Links verified dumps. The error names a declaration that two of them define differently.
    pub fn link(dumps: &[Dump]) -> Result<Program, String> {
        let mut program = Program { code: Code::default(), ids: Vec::new() };
        let mut known = HashMap::new();
        for dump in dumps {
            if dump.lean != dumps[0].lean {
                return Err(disagree(&dumps[0], dump, "the version of Lean"));
            }
            let found: Vec<(DeclId, &Dump)> = (dump.code.decls.iter())
                .map(|decl| {
                    let next = DeclId(known.len() as u32);
                    *known.entry((&decl.module, &decl.name)).or_insert((next, dump))
                })
                .collect();
            let ids: Vec<_> = found.iter().map(|found| found.0).collect();
            let first_place = program.code.places.len() as u32;
            program.code.places.extend_from_slice(&dump.code.places);
            for (decl, (id, first)) in dump.code.decls.iter().zip(found) {
                let mut decl = decl.clone();
                decl.renumber(|id| ids[id.index()]);
                decl.place = decl.place.map(|id| PlaceId(first_place + id.0));
                match program.code.decls.get(id.index()) {
                    None => program.code.decls.push(decl),
                    Some(existing) if same(existing, &decl) => {}
                    Some(_) => return Err(disagree(first, dump, &format!("`{}`", decl.name))),
                }
            }
            program.add_entry_points(&dump.code, &ids);
            program.ids.push(ids);
        }
        Ok(program)
    }

    fn add_entry_points(&mut self, from: &Code, ids: &[DeclId]) {
        let Code { decls, initializers, callbacks, main, .. } = &mut self.code;
        // Each dump has its own copy of an action that the worker has compiled again.
        let origin = |action: DeclId| {
            let Decl { module, name, .. } = &decls[action.index()];
            (module.split(RECOMPILED).next(), name)
        };
        for initializer in &from.initializers {
            let action = ids[initializer.action.index()];
            let constant = initializer.constant.map(|id| ids[id.index()]);
            if !initializers
                .iter()
                .any(|known| (origin(known.action), known.constant) == (origin(action), constant))
            {
                initializers.push(Initializer { action, constant, ..*initializer });
            }
        }
        for Callback { symbol, decl } in &from.callbacks {
            if !callbacks.iter().any(|known| known.symbol == *symbol) {
                callbacks.push(Callback { symbol: symbol.clone(), decl: ids[decl.index()] });
            }
        }
        *main = main.or(from.main.map(|main| Main { decl: ids[main.decl.index()], ..main }));
    }
}

/// Whether two dumps define a declaration alike. Its places may differ, and so may an extern's Lean body, of which each
/// dump compiles its own copy.
fn same(first: &Decl, second: &Decl) -> bool {
    let same_code = match (&first.def, &second.def) {
        (Def::Extern(one), Def::Extern(other)) => one.symbol == other.symbol,
        (one, other) => one == other,
    };
    same_code && first.params == second.params && first.result == second.result
}

fn disagree(first: &Dump, second: &Dump, about: &str) -> String {
    let (first, second) = (&first.module, &second.module);
    format!(
        "the dumps of `{first}` and `{second}` disagree about {about}; \
         run `cargo lungo dump {first} {second}`"
    )
}
