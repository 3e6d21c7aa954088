//! How values cross between compiled code and the user's Rust for an extern.

use lungo_ir::code::DeclId;
use lungo_ir::interface::{Builtin, Effect, Kind, Signature, Ty, TyId};
use lungo_ir::naming::snake;

use super::decide::Decisions;
use super::promises::{Supplied, signature_of};
use crate::model::{Crossing, Extern, Wrapping};

/// Whether `ty` has a wrapper that the user's function may take or return in the place of its contents.
fn is_wrapped(plan: &Decisions, ty: TyId) -> bool {
    match plan.ty(ty) {
        Ty::Builtin(builtin) => matches!(builtin, Builtin::ByteArray | Builtin::FloatArray),
        other => other.def().is_some_and(|def| plan.hosted.contains_key(&def)),
    }
}

fn wrapping(plan: &Decisions, ty: TyId) -> Wrapping {
    match plan.ty(ty) {
        _ if is_wrapped(plan, ty) => Wrapping::Whole,
        Ty::Option(item) => Wrapping::Option(Box::new(wrapping(plan, *item))),
        Ty::Except { error, ok } => {
            Wrapping::Result(Box::new([*ok, *error].map(|it| wrapping(plan, it))))
        }
        Ty::Prod(..) => Wrapping::Tuple(
            plan.types().components(ty).into_iter().map(|it| wrapping(plan, it)).collect(),
        ),
        _ => Wrapping::None,
    }
}

fn crossings(plan: &Decisions, decl: DeclId, signature: &Signature) -> Vec<Crossing> {
    let types = plan.types();
    let crossing = |(position, raw): (usize, &lungo_ir::code::Param)| {
        let Some(ty) = signature.params.get(position).and_then(|param| param.ty) else {
            return Crossing::Erased;
        };
        let is_flat = matches!(
            plan.ty(ty),
            Ty::Builtin(Builtin::String | Builtin::ByteArray | Builtin::FloatArray)
        );
        if is_wrapped(plan, ty) && !(raw.borrowed && is_flat) {
            Crossing::Offered(types.lending().of(ty))
        } else if is_flat && !raw.ty.is_scalar() {
            Crossing::InPlace(types.of(ty))
        } else if plan.boundary.is_handle(ty) || plan.boundary.can_be_kept(ty) {
            Crossing::Borrowed(types.of(ty))
        } else {
            Crossing::Value(types.of(ty))
        }
    };
    plan.code.decls[decl.index()].params.iter().enumerate().map(crossing).collect()
}

pub fn describe(plan: &Decisions, &Supplied { entry, decl, signature, .. }: &Supplied) -> Extern {
    let error = signature.effect.error().map_or(Wrapping::None, |ty| wrapping(plan, ty));
    Extern {
        decl,
        entry,
        generics: plan.names.generics(signature.generics),
        params: crossings(plan, decl, signature),
        outcome: plan.types().lending().outcome(signature.effect, signature.result),
        wrapping: [wrapping(plan, signature.result), error],
    }
}

/// The lines of an error that give the function to write for the extern `id`, and the options that supply it.
pub fn recipe(plan: &Decisions, id: DeclId, symbol: &str) -> String {
    let signature = match signature_of(plan.code, plan.interface, id) {
        Ok((_, signature)) => signature,
        Err(reason) => return format!("\nnote: {reason}"),
    };
    let written = |name: &str| crate::model::written(&snake(name));
    let params = crossings(plan, id, signature)
        .into_iter()
        .zip(&signature.params)
        .zip(&plan.code.decls[id.index()].params);
    let params = params.filter_map(|((crossing, param), raw)| {
        let ty = match crossing {
            Crossing::Erased => return None,
            Crossing::Offered(ty) if raw.borrowed => ty.borrowed(),
            Crossing::InPlace(ty) | Crossing::Borrowed(ty) => ty.borrowed(),
            Crossing::Offered(ty) | Crossing::Value(ty) => ty.to_string(),
        };
        Some(format!("{}: {ty}", param.name.as_deref().map_or("_".to_owned(), written)))
    });
    let outcome = plan.types().lending().outcome(signature.effect, signature.result);
    let output = if outcome.is_nothing() { String::new() } else { format!(" -> {outcome}") };
    let generics = Vec::from_iter(
        plan.names.generics(signature.generics).into_iter().map(|it| it + ": Clone"),
    );
    let generics =
        if generics.is_empty() { String::new() } else { format!("<{}>", generics.join(", ")) };
    let (name, promise) =
        (written(symbol), if signature.effect == Effect::Pure { "unsafe " } else { "" });
    let mut help = format!(
        "\nhelp: write `fn {name}{generics}({}){output}`\nhelp: and add `externs = {{ {symbol:?} => {promise}{name} }}`",
        Vec::from_iter(params).join(", "),
    );
    plan.interface.mentions(signature.result, &mut |ty| {
        let def = ty
            .def()
            .filter(|def| plan.def(*def).kind == Kind::Opaque && !plan.hosted.contains_key(def));
        help.extend(def.map(|def| {
            let name = &plan.def(def).name.text;
            format!(
                "\nhelp: and `opaque = {{ {name:?} => YourType }}`, so that it holds a Rust value"
            )
        }));
        def.is_some()
    });
    help
}
