//! The option `constructors`: the types that Rust can build only through a function of the module.

use std::collections::BTreeMap;

use lungo_ir::interface::{Builtin, DefId, Effect, Interface, Kind, Role, Ty};
use syn::{Error, LitStr, Result};

use super::merge::Merged;
use super::origins::Origins;
use super::represent::is_unsafe;
use crate::input::options::{Entry, Options, suggestion};
use crate::model::{Builder, FunctionId, Refusal};

/// The function for each such type. Another invocation has that of a type under `with`.
pub type Builders = BTreeMap<DefId, Option<Builder>>;

pub fn builders(merged: &Merged, origins: &Origins, options: &Options) -> Result<Builders> {
    let find = |Entry { key, value }: &Entry<LitStr>| {
        let id = merged.named_type(key)?;
        let def = &merged.interface.defs[id.index()];
        if !def.structure || def.kind != Kind::Ordinary {
            let message = format!(
                "`{}` is not a type with one public constructor\n\
                 help: wrap it in a structure, and list that under `constructors`",
                def.name.text
            );
            return Err(Error::new(key.span(), message));
        }
        let builder = origins
            .of(id)
            .is_none()
            .then(|| builder(&merged.interface, options, id, &value.value()));
        Ok((id, builder.transpose().map_err(|message| Error::new(value.span(), message))?))
    };
    options.constructors.iter().map(find).collect()
}

fn builder(
    interface: &Interface,
    options: &Options,
    id: DefId,
    name: &str,
) -> std::result::Result<Builder, String> {
    let mut functions = interface.functions.iter().enumerate();
    let (index, function) = functions
        .find(|(_, it)| it.role == Role::Export && it.name.text == name)
        .ok_or_else(|| match interface.omitted.iter().find(|omitted| omitted.name == name) {
            Some(omitted) => format!("`{name}` cannot be exported: {}", omitted.reason),
            None => {
                let help = suggestion(name, interface.exports().map(|it| it.name.text.as_str()));
                format!("no export is named `{name}`{help}")
            }
        })?;
    let (signature, def) = (&function.signature, &interface.defs[id.index()]);
    let ty = |ty: &lungo_ir::interface::TyId| &interface.types[ty.index()];
    let (built, refusal) = match ty(&signature.result) {
        Ty::Option(built) => (ty(built), Refusal::Option),
        Ty::Except { ok, error } if *ty(error) == Ty::Builtin(Builtin::String) => {
            (ty(ok), Refusal::Text)
        }
        Ty::Except { ok, .. } => (ty(ok), Refusal::Error),
        built => (built, Refusal::Never),
    };
    let is_it = built.def() == Some(id)
        && signature.generics == def.params
        && built.parts().iter().zip(0..).all(|(arg, index)| *ty(arg) == Ty::Param(index));
    let fault = match () {
        () if !is_it || signature.effect != Effect::Pure => format!(
            "does not return a `{}` with the same type parameters, alone or in an `Option` or an `Except`",
            def.name.text
        ),
        () if is_unsafe(function) => "is `unsafe` in Rust".to_owned(),
        () if signature
            .params
            .iter()
            .any(|it| matches!(it.ty.as_ref().map(ty), Some(Ty::Fn { .. }))) =>
        {
            "takes a function".to_owned()
        }
        () if options.keep.iter().any(|kept| kept.value() == name) => "is under `keep`".to_owned(),
        () => return Ok(Builder { function: FunctionId(index), refusal }),
    };
    Err(format!("`{name}` cannot be a constructor, since it {fault}"))
}
