//! Puts what the entry points reach into SSA form.

mod body;
mod call;
mod fold;
mod interpret;
mod library;
mod loops;
mod reuse;
mod selection;
mod wrappers;

use crate::entries::Entries;
use crate::error::Error;
use crate::names;
use crate::places::Places;
use crate::ssa::{FnId, Main, Mode, Program, Roots};
use lungo_ir::code::{Code, Def, Initializer};
use lungo_ir::minor_release;
use selection::{Selection, Source};

/// `code` must be verified.
pub fn program(code: &Code, entries: &Entries) -> Result<Program, Error> {
    let mut selection = Selection::new(code, &entries.externs);
    let mut roots = Roots::default();
    for &decl in &entries.functions {
        roots.entries.push((decl, selection.request(Source::Entry(decl))));
    }
    roots.main = code.main.filter(|_| entries.main).map(|main| Main {
        entry: selection.request(Source::Entry(main.decl)),
        args: match &code.decls[main.decl.index()].params[..] {
            [list, _] => Some(Mode::of(list.borrowed)),
            _ => None,
        },
        exit_code: main.exit_code,
    });
    let initializers = initializers(&mut selection)?;
    roots.has_initializers = !initializers.is_empty();
    let starts = roots.main.is_some() || roots.has_initializers;
    let names = names::distinct(code);
    let places = Places::new(code, entries, &names);
    for id in selection.program.functions.ids() {
        let name = &names[selection.decl_of(id).index()];
        let (function, owner) = (&mut selection.program.functions[id], places.owner(name));
        function.name.clone_from(name);
        let insts = function.blocks.values_mut().flat_map(|block| &mut block.insts);
        insts.for_each(|inst| inst.place = owner);
    }
    let mut program = selection.program;
    for packing in &entries.packings {
        if let Some(&(_, entry)) = roots.entries.iter().find(|it| it.0 == packing.decl) {
            let packed = wrappers::packed(&program.functions[entry], packing);
            roots.packed.push((packing.clone(), program.functions.push(packed)));
        }
    }
    if starts {
        let initialize = wrappers::initialize(code, &initializers, &mut program);
        roots.initialize = Some(program.functions.push(initialize));
    }
    Ok(Program { roots, release: minor_release(&entries.lean), places: places.into(), ..program })
}

/// Makes every function that has been asked for, and all that these ask for.
fn complete(selection: &mut Selection) -> Result<(), Error> {
    while let Some(source) = selection.next() {
        let function = match source {
            Source::Own(id) => match &selection.code.decls[id.index()].def {
                Def::Body(body) => body::function(selection, id, body)?,
                _ => wrappers::extern_constant(selection, id)?,
            },
            Source::Entry(id) => wrappers::entry(selection, id)?,
            Source::Loop(id, it) => {
                it.function(&selection.decl(id).name, selection.program.functions.next())
            }
            Source::Closure(id, captured) => wrappers::closure(selection, id, captured)?,
        };
        selection.program.functions.push(function);
    }
    Ok(())
}

/// The initialisers that the program needs, with all the code that they reach made.
fn initializers(selection: &mut Selection) -> Result<Vec<(Initializer, FnId)>, Error> {
    loop {
        complete(selection)?;
        let (known, mut needed) = (selection.program.initialized.len(), Vec::new());
        for &initializer in &selection.code.initializers {
            let is_read = |id| selection.program.initialized.contains_key(&id);
            if !initializer.on_demand || initializer.constant.is_some_and(is_read) {
                needed.push((initializer, selection.request(Source::Entry(initializer.action))));
            }
        }
        complete(selection)?;
        if selection.program.initialized.len() == known {
            return Ok(needed);
        }
    }
}
