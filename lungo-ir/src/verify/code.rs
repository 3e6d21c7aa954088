//! The checks of declarations and entry points.

use std::collections::{BTreeMap, HashSet};

use super::body;
use super::rules::{Check, MAX_PARAMS, class, find, require};
use crate::code::{Code, Decl, DeclId, Def, Initializer, Type};

/// What is wrong with each faulty declaration, where a constructor may have `max_objects` object fields.
/// The error is a fault of the entry points.
pub(super) fn faults(code: &Code, max_objects: u32) -> Check<BTreeMap<DeclId, String>> {
    let initialized = entry_points(code)?;
    let mut names = HashSet::new();
    let faults = (0..).map(DeclId).zip(&code.decls).filter_map(|(id, decl)| {
        let check = match names.insert((&decl.module, &decl.name)) {
            true => declaration(code, decl, initialized.contains(&id.index()), max_objects),
            false => Err("the name is declared twice".to_owned()),
        };
        Some((id, check.err()?))
    });
    Ok(faults.collect())
}

/// The classes of the parameters that carry information, then of the result.
fn classes(decl: &Decl) -> Vec<Type> {
    let params = decl.params.iter().take(MAX_PARAMS).map(|param| param.ty);
    params.filter(|ty| !ty.is_irrelevant()).chain([decl.result]).map(class).collect()
}

fn declaration(code: &Code, decl: &Decl, has_initializer: bool, max_objects: u32) -> Check {
    require!(decl.params.len() <= MAX_PARAMS, "there are more than {MAX_PARAMS} parameters");
    require!(
        has_initializer == (decl.def == Def::Initialized),
        "the definition and the list of initialisers disagree"
    );
    require!(
        decl.place.is_none_or(|id| id.index() < code.places.len()),
        "the place does not exist"
    );
    match &decl.def {
        Def::Body(body) => body::verify(code, decl, body, max_objects)?,
        Def::Initialized => require!(decl.params.is_empty(), "a constant has parameters"),
        Def::Extern(external) => {
            if let Some(id) = external.fallback {
                let fallback = find(code, id)?;
                require!(
                    matches!(fallback.def, Def::Body(_)) && classes(fallback) == classes(decl),
                    "the fallback `{}` is not Lean code of the same signature",
                    fallback.name
                );
            }
        }
    }
    Ok(())
}

/// Whether `decl` takes `objects` objects and then the world token, and returns an object.
fn is_action(decl: &Decl, objects: usize) -> bool {
    let mut types = decl.params.iter().map(|param| param.ty);
    decl.params.len() == objects + 1
        && types.next_back().is_some_and(Type::is_irrelevant)
        && types.chain([decl.result]).all(|ty| !ty.is_scalar())
}

/// Gives the positions of the constants that have an initialiser.
fn entry_points(code: &Code) -> Check<HashSet<usize>> {
    let mut initialized = HashSet::new();
    for &Initializer { action, constant, on_demand } in &code.initializers {
        let action = find(code, action)?;
        require!(is_action(action, 0), "the initialiser `{}` is not an `IO` action", action.name);
        match constant {
            Some(id) => {
                let name = &find(code, id)?.name;
                require!(initialized.insert(id.index()), "`{name}` has two initialisers");
            }
            None => require!(!on_demand, "nothing can demand the initialiser `{}`", action.name),
        }
    }
    let mut symbols = HashSet::new();
    for callback in &code.callbacks {
        let symbol = &callback.symbol;
        let is_body = matches!(find(code, callback.decl)?.def, Def::Body(_));
        require!(is_body, "the callback `{symbol}` is not Lean code");
        require!(symbols.insert(symbol), "the callback `{symbol}` is listed twice");
    }
    if let Some(main) = code.main {
        let main = find(code, main.decl)?;
        require!(is_action(main, 0) || is_action(main, 1), "`main` is not an `IO` action");
    }
    Ok(initialized)
}
