//! The option `externs`: which declarations each entry implements, and whether it must have `unsafe`.

use std::collections::HashSet;

use lungo_ir::Dump;
use lungo_ir::code::{Code, DeclId, Def, Type};
use lungo_ir::interface::{Builtin, Effect, Interface, Signature, Ty};
use syn::{Error, Result};

use crate::input::options::{Options, suggestion};

/// One declaration that an entry of `externs` implements.
pub struct Supplied<'a> {
    pub entry: usize,
    pub decl: DeclId,
    /// Its position among the externs of the interface.
    pub position: usize,
    pub signature: &'a Signature,
}

/// The externs of the project and its dependencies, each with its symbol.
fn declared(code: &Code) -> impl Iterator<Item = (DeclId, &str)> {
    (0..).map(DeclId).zip(&code.decls).filter_map(|(id, decl)| match &decl.def {
        Def::Extern(external) if !external.toolchain => Some((id, external.symbol.as_str())),
        _ => None,
    })
}

/// The position and the type of the extern `id`, or why Rust cannot implement it.
pub fn signature_of<'a>(
    code: &Code,
    interface: &'a Interface,
    id: DeclId,
) -> std::result::Result<(usize, &'a Signature), String> {
    let decl = &code.decls[id.index()];
    let known = interface.externs.iter().enumerate().find(|(_, known)| known.decl == decl.name);
    let reason = match known.map(|(position, known)| (position, &known.signature)) {
        Some((position, Ok(signature))) if signature.arity() == decl.params.len() => {
            return Ok((position, signature));
        }
        Some((_, Err(reason))) => reason,
        _ => "the dump does not give its type",
    };
    Err(format!("Rust cannot implement `{}`: {reason}", decl.name))
}

pub fn supplied<'a>(
    code: &Code,
    interface: &'a Interface,
    options: &Options,
) -> Result<Vec<Supplied<'a>>> {
    let mut all = Vec::new();
    for (entry, key) in options.externs.iter().map(|entry| &entry.key).enumerate() {
        let (symbol, known) = (key.value(), all.len());
        let fail = |message: String| Error::new(key.span(), message);
        for (decl, _) in declared(code).filter(|(_, declared)| *declared == symbol) {
            let (position, signature) = signature_of(code, interface, decl).map_err(fail)?;
            all.push(Supplied { entry, decl, position, signature });
        }
        if all.len() == known {
            let help = suggestion(&symbol, declared(code).map(|(_, symbol)| symbol));
            return Err(fail(format!(
                "the dumps use no `@[extern {symbol:?}]` declaration of the project{help}"
            )));
        }
    }
    Ok(all)
}

/// What Lean takes for granted of `supplied`, as an error message. `generated` has the Lean names of the
/// generated items.
fn assumption(
    supplied: &Supplied,
    symbol: &str,
    (code, interface): (&Code, &Interface),
    dumps: &[Dump],
    generated: &HashSet<&str>,
) -> Option<String> {
    let decl = &code.decls[supplied.decl.index()];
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
        let promises = dump.promises.iter();
        promises.filter(|promise| promise.external == decl.name).find_map(|promise| {
            let witness = &promise.witness;
            let assumes = format!("assumes that {symbol:?} answers as Lean's definition says\n{cure}");
            if promise.items.is_empty() {
                return Some(format!(
                    "`{witness}` {assumes}\nhelp: if no code rests on it, `cargo lungo dump {}` will record that",
                    dump.module
                ));
            }
            let item = promise.items.iter().find(|item| generated.contains(item.as_str()))?;
            Some(match item == witness {
                true => format!("`{item}` {assumes}"),
                false => format!("`{item}` relies on `{witness}`, which {assumes}"),
            })
        })
    })
}

/// Refuses a missing promise, and a needless one.
pub fn check<'a>(
    options: &Options,
    all: &[Supplied],
    program: (&Code, &Interface),
    dumps: &'a [Dump],
    items: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let initializers = dumps.iter().flat_map(|dump| {
        let code = &dump.code;
        code.initializers.iter().map(|init| code.decls[init.action.index()].name.as_str())
    });
    let generated = items.chain(initializers).collect();
    for same in all.chunk_by(|first, second| first.entry == second.entry) {
        let entry = &options.externs[same[0].entry];
        let assumed = same.iter().find_map(|supplied| {
            assumption(supplied, &entry.key.value(), program, dumps, &generated)
        });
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
