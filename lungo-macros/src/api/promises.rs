//! Which entries of `externs` must have `unsafe` before their path, and which must not.

use std::collections::HashSet;

use lungo_ir::Bundle;
use lungo_ir::code::{Code, Type};
use lungo_ir::interface::{Builtin, Effect, Interface, Ty};
use syn::{Error, Result};

use super::externs::Supplied;

/// What Lean takes for granted of `supplied`, as an error message. `kept` has the Lean names of the
/// generated items.
fn assumption(
    supplied: &Supplied,
    (code, interface): (&Code, &Interface),
    dumps: &[&Bundle],
    kept: &HashSet<&str>,
) -> Option<String> {
    let (symbol, decl) = (supplied.entry.key.value(), &code.decls[supplied.decl.index()]);
    let cure = "help: promise that by writing `unsafe` before this path";
    if supplied.signature.effect == Effect::Pure {
        return Some(format!(
            "Lean's proofs assume that {symbol:?} is pure, and agrees with its Lean body if it has one\n{cure}"
        ));
    }
    let is_always_small = match &interface.types[supplied.signature.result.index()] {
        Ty::Builtin(builtin) => *builtin == Builtin::Unit,
        Ty::Named { def, .. } => {
            let ctors = &interface.defs[def.index()].ctors;
            !ctors.is_empty() && ctors.iter().all(|ctor| ctor.layout.is_fieldless())
        }
        _ => false,
    };
    if decl.result == Type::Tagged && !is_always_small {
        return Some(format!(
            "`@[tagged_return]` makes Lean assume that {symbol:?} returns nothing that needs the heap\n{cure}"
        ));
    }
    dumps.iter().find_map(|dump| {
        let promises = dump.sections.promises.iter().flat_map(|promises| &promises.0);
        promises.filter(|promise| promise.external == decl.name).find_map(|promise| {
            let witness = &promise.witness;
            let assumes = format!("assumes that {symbol:?} answers as Lean's definition says\n{cure}");
            if promise.items.is_empty() {
                return Some(format!(
                    "`{witness}` {assumes}\nhelp: if no code rests on it, `cargo lungo dump {}` will record that",
                    dump.module
                ));
            }
            let item = promise.items.iter().find(|item| kept.contains(item.as_str()))?;
            Some(match item == witness {
                true => format!("`{item}` {assumes}"),
                false => format!("`{item}` relies on `{witness}`, which {assumes}"),
            })
        })
    })
}

/// Refuses a missing promise, and a needless one.
pub fn check<'a>(
    all: &[Supplied],
    program: (&Code, &Interface),
    dumps: &[&'a Bundle],
    items: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let initializers = dumps.iter().flat_map(|dump| {
        let code = &dump.code;
        code.initializers.iter().map(|init| code.decls[init.action.index()].name.as_str())
    });
    let kept = items.chain(initializers).collect();
    for same in all.chunk_by(|first, second| std::ptr::eq(first.entry, second.entry)) {
        let entry = same[0].entry;
        let assumed = same.iter().find_map(|supplied| assumption(supplied, program, dumps, &kept));
        match (assumed, entry.value.promise) {
            (Some(message), None) => {
                return Err(Error::new_spanned(&entry.value.function, message));
            }
            // It lets a generic function ask for `LeanType`.
            (None, Some(_)) if same.iter().any(|supplied| supplied.signature.generics > 0) => {}
            (None, Some(promise)) => {
                let message = format!(
                    "{:?} is an action, so it needs no promise\nhelp: remove this `unsafe`",
                    entry.key.value()
                );
                return Err(Error::new(promise.span, message));
            }
            _ => {}
        }
    }
    Ok(())
}
