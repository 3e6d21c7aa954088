//! `@[extern]` declarations that the user implements in Rust.

mod call;

use lungo_compiler::Compiled;
use lungo_compiler::primitive::Primitive;
use lungo_ir::Bundle;
use lungo_ir::code::{Code, DeclId, Def};
use lungo_ir::facts::CaveatKind;
use lungo_ir::interface::{Builtin, Effect, Interface, Signature, Ty, TyId};
use lungo_ir::section::edition2::Kind;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Result};

use super::Api;
use super::types::{Site, generic};
use crate::options::{Entry, Implementation, Options, suggestion};
use crate::rustdoc;

/// One declaration that an entry of `externs` implements.
pub struct Supplied<'a> {
    pub entry: &'a Entry<Implementation>,
    pub decl: DeclId,
    pub signature: &'a Signature,
}

/// The externs of the project and its dependencies, each with its symbol.
fn declared(code: &Code) -> impl Iterator<Item = (DeclId, &str)> {
    (0..).map(DeclId).zip(&code.decls).filter_map(|(id, decl)| match &decl.def {
        Def::Extern(external) if !external.toolchain => Some((id, external.symbol.as_str())),
        _ => None,
    })
}

/// The type of the extern `id`, or why Rust cannot implement it.
fn signature_of<'a>(
    code: &Code,
    interface: &'a Interface,
    id: DeclId,
) -> std::result::Result<&'a Signature, String> {
    let decl = &code.decls[id.index()];
    let reason = match interface
        .externs
        .iter()
        .find(|known| known.decl == decl.name)
        .map(|known| &known.signature)
    {
        Some(Ok(signature)) if signature.arity() == decl.params.len() => return Ok(signature),
        Some(Err(reason)) => reason,
        _ => "the dump does not give its type",
    };
    Err(format!("Rust cannot implement `{}`: {reason}", decl.name))
}

pub fn supplied<'a>(
    code: &Code,
    interface: &'a Interface,
    options: &'a Options,
) -> Result<Vec<Supplied<'a>>> {
    let mut all = Vec::new();
    for entry in &options.externs {
        let (symbol, known) = (entry.key.value(), all.len());
        let fail = |message: String| Error::new(entry.key.span(), message);
        for (decl, _) in declared(code).filter(|(_, declared)| *declared == symbol) {
            all.push(Supplied {
                entry,
                decl,
                signature: signature_of(code, interface, decl).map_err(fail)?,
            });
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

/// Refuses an entry of `externs` none of whose declarations compiled code reaches.
pub fn check_used(all: &[Supplied], compiled: &Compiled) -> Result<()> {
    let is_used =
        |entry| all.iter().any(|s| std::ptr::eq(s.entry, entry) && compiled.calls_extern(s.decl));
    let Some(Supplied { entry, .. }) = all.iter().find(|supplied| !is_used(supplied.entry)) else {
        return Ok(());
    };
    let message = format!(
        "nothing under `only` uses {:?}\nhelp: remove it from `externs`",
        entry.key.value()
    );
    Err(Error::new(entry.key.span(), message))
}

/// Rust's tokens as a user would write them.
fn prose(tokens: &TokenStream) -> String {
    let text = tokens.to_string().split_whitespace().collect::<String>().replace(',', ", ");
    let text = text.replace("::lungo_rt", "lungo_rt").replace("$crate", "lungo_rt");
    let prefixes = [
        "::core::option::",
        "::core::result::",
        "lungo_rt::__private::alloc::string::",
        "lungo_rt::__private::alloc::vec::",
        "self::",
        "<>",
    ];
    prefixes.iter().fold(text, |text, prefix| text.replace(prefix, ""))
}

impl Api<'_> {
    /// A section for the documentation of the item `name` of `source`, if it reaches externs that have no
    /// Rust function.
    pub fn unsupplied(&self, source: &Bundle, name: &str) -> Option<TokenStream> {
        let caveats = &source.facts.items.get(name)?.caveats;
        let runs_body = |name: &&String| {
            self.code.decls.iter().any(|decl| match &decl.def {
                Def::Extern(external)
                    if decl.name == **name || decl.name.ends_with(&format!(".0.{name}")) =>
                {
                    external.fallback.is_some()
                        && Primitive::named(&external.symbol).is_none()
                        && !self
                            .options
                            .externs
                            .iter()
                            .any(|entry| entry.key.value() == external.symbol)
                }
                _ => false,
            })
        };
        let externs = caveats.iter().filter(|it| it.kind == CaveatKind::Extern).map(|it| &it.name);
        let lines: Vec<_> = externs
            .filter(runs_body)
            .map(|name| format!("- {}", rustdoc::inline_code(name)))
            .collect();
        let text = format!(
            "# Externs that run their Lean body\n\nNo Rust function is given for these.\n\n{}\n",
            lines.join("\n")
        );
        (!lines.is_empty()).then(|| quote!(#[doc = #text] #[doc = ""]))
    }

    /// The compile error for `error`. For a missing extern it has the Rust function to write.
    pub fn explain(&self, error: &lungo_compiler::Error) -> Error {
        let missing = declared(self.code).find(|(id, _)| Some(*id) == error.missing_extern);
        let help = missing.map(|(id, symbol)| match signature_of(self.code, self.interface, id) {
            Ok(signature) => self.recipe(id, symbol, signature),
            Err(reason) => format!("\nnote: {reason}"),
        });
        let root = error.root.map_or("", |root| &self.code.decls[root.index()].name);
        let culprit =
            self.options.only.iter().flatten().find(|name| root.starts_with(&name.value()));
        let span = culprit.unwrap_or(&self.options.modules[0]).span();
        Error::new(span, format!("{error}{}", help.unwrap_or_default()))
    }

    /// The function to write for the extern `id`, and the options that supply it.
    fn recipe(&self, id: DeclId, symbol: &str, signature: &Signature) -> String {
        let (site, lending) = (Site::at(0), self.extern_site());
        let params = signature.params.iter().zip(&self.code.decls[id.index()].params);
        let params = params.filter_map(|(param, raw)| {
            let name = param
                .name
                .as_deref()
                .map_or("_".to_owned(), |name| self.names.parameter(name).to_string());
            let ty = match param.ty? {
                ty if self.is_wrapped(ty) && !raw.borrowed => self.rust(ty, lending),
                ty => self.borrowed(ty, site).unwrap_or_else(|| self.rust(ty, site)),
            };
            Some(format!("{name}: {}", prose(&ty)))
        });
        let output = match (signature.effect, self.ty(signature.result)) {
            (Effect::Pure | Effect::BaseIo, Ty::Builtin(Builtin::Unit)) => String::new(),
            _ => format!(
                " -> {}",
                prose(&self.returned(signature.effect, signature.result, lending))
            ),
        };
        let generics: Vec<_> =
            (0..signature.generics).map(|it| format!("{}: Clone", generic(it))).collect();
        let generics =
            if generics.is_empty() { String::new() } else { format!("<{}>", generics.join(", ")) };
        let name = self.names.parameter(symbol);
        let promise = if signature.effect == Effect::Pure { "unsafe " } else { "" };
        format!(
            "\nhelp: write `fn {name}{generics}({}){output}`\nhelp: and add `externs = {{ {symbol:?} => {promise}{name} }}`{}",
            Vec::from_iter(params).join(", "),
            self.opaque_help(signature.result)
        )
    }

    /// A line about the option `opaque`, if Rust has no way yet to make a value of `result`.
    fn opaque_help(&self, result: TyId) -> String {
        let mut help = String::new();
        self.forms.mentions(result, &mut |ty| match ty {
            Ty::Named { def, .. } if self.note(*def).kind == Kind::Opaque && !self.hosted.contains_key(def) => {
                let name = &self.def(*def).name.text;
                help = format!("\nhelp: and `opaque = {{ {name:?} => YourType }}`, so that it holds a Rust value");
                true
            }
            _ => false,
        });
        help
    }
}
