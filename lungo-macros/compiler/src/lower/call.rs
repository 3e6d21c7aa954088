//! Calls to declarations of every kind.

use super::selection::{Selection, Source};
use super::{interpret, library};
use crate::error::Error;
use crate::primitive::{Operand, Primitive, lacking};
use crate::ssa::{Atom, Function, Label, Op};
use lungo_ir::code::{Decl, DeclId, Def, Extern};

/// Appends a call to `id` with all its arguments, or the reading of a constant, which is immortal.
pub fn call(
    selection: &mut Selection,
    function: &mut Function,
    at: Label,
    id: DeclId,
    args: Vec<Atom>,
) -> Result<Atom, Error> {
    let decl = selection.decl(id);
    let (op, args) = match &decl.def {
        Def::Initialized => {
            selection.program.initialized.insert(id, decl.result.into());
            (Op::Initialized(id), args)
        }
        _ if args.is_empty() => match interpret::constant(selection, id) {
            Some(value) => return Ok(value),
            None => (Op::Constant(selection.request(Source::Own(id))), args),
        },
        Def::Extern(external) => return call_extern(selection, function, at, id, external, args),
        Def::Body(_) if let Some(list) = library::range(function, at, decl, &args) => {
            return Ok(list);
        }
        Def::Body(_) if let Some(square) = library::square(function, at, decl, &args) => {
            return Ok(square);
        }
        Def::Body(_) => {
            (Op::Call(selection.request(Source::Own(id))), relevant(function, at, decl, args))
        }
    };
    Ok(function.compute(at, op, args, decl.result.into()))
}

/// The arguments that are neither erased nor the world token.
fn relevant(function: &mut Function, at: Label, decl: &Decl, mut args: Vec<Atom>) -> Vec<Atom> {
    let mut params = decl.params.iter();
    args.retain(|&arg| {
        let stays = params.next().is_some_and(|param| !param.ty.is_irrelevant());
        if !stays {
            function.run(at, Op::Uncounted, vec![arg]);
        }
        stays
    });
    args
}

/// Calls the user's Rust, a primitive or a fallback, and makes up for where it disagrees about ownership.
pub fn call_extern(
    selection: &mut Selection,
    function: &mut Function,
    at: Label,
    id: DeclId,
    external: &Extern,
    args: Vec<Atom>,
) -> Result<Atom, Error> {
    let decl = selection.decl(id);
    if selection.foreign.contains(&id) {
        selection.program.foreign.insert(id, (decl.params.clone(), decl.result.into()));
        return Ok(function.compute(at, Op::Foreign(id), args, decl.result.into()));
    }
    let args = relevant(function, at, decl, args);
    let borrowed = |decl: &Decl| -> Vec<bool> {
        decl.params
            .iter()
            .filter(|param| !param.ty.is_irrelevant())
            .map(|param| param.borrowed)
            .collect()
    };
    let (op, borrows, lends) = match (Primitive::named(&external.symbol), external.fallback) {
        (Some(primitive), _) => {
            available(primitive, decl).map_err(|reason| selection.error(id, reason))?;
            if primitive.needs_std() && selection.program.needs_std.is_none() {
                let reason = format!(
                    "`{}` needs files, clocks, threads or a process, and this target has no \
                     `std`; leave out the exports that reach it, with `only = [..]`",
                    decl.name
                );
                selection.program.needs_std = Some(selection.error(id, reason).to_string());
            }
            selection.program.sees_addresses |=
                primitive.sees_addresses() && !selection.is_in_check();
            let is_lent = |operand: &Operand| matches!(operand, Operand::Ref(_));
            let lends = is_lent(&primitive.result) && primitive.lender().is_none();
            (Op::Primitive(primitive), primitive.params().iter().map(is_lent).collect(), lends)
        }
        (None, Some(fallback)) if selection.decl(fallback).params.is_empty() => {
            return call(selection, function, at, fallback, Vec::new());
        }
        (None, Some(fallback)) => (
            Op::Call(selection.request(Source::Own(fallback))),
            borrowed(selection.decl(fallback)),
            false,
        ),
        (None, None) => return Err(unimplemented(selection, id, external)),
    };
    let lent = borrowed(decl);
    let disputed = |is_lent: bool| {
        let all = args.iter().zip(lent.iter().zip(&borrows));
        all.filter(move |(_, (lent, borrows))| **lent == is_lent && lent != borrows)
            .map(|(&arg, _)| vec![arg])
    };
    disputed(true).for_each(|arg| function.run(at, Op::INC, arg));
    let result = function.compute(at, op, args.clone(), decl.result.into());
    if lends {
        function.run(at, Op::INC, vec![result]);
    }
    disputed(false).for_each(|arg| function.run(at, Op::DEC, arg));
    Ok(result)
}

fn available(primitive: &Primitive, decl: &Decl) -> Result<(), String> {
    match primitive.missing_feature() {
        Some(feature) => Err(format!(
            "`{}` needs lungo-rt's feature `{feature}`; run `cargo add lungo-rt --features {feature}`",
            decl.name
        )),
        None => primitive.check(decl),
    }
}

fn unimplemented(selection: &Selection, id: DeclId, external: &Extern) -> Error {
    let (name, symbol) = (&selection.decl(id).name, &external.symbol);
    if external.toolchain {
        return selection.error(id, lacking(selection.decl(id), symbol));
    }
    selection.error(id, format!("`{name}` is `@[extern {symbol:?}]` and has no Lean body"))
}
