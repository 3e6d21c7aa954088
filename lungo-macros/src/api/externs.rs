//! `@[extern]` declarations that the user implements in Rust.

use lungo_compiler::{Compiled, paths};
use lungo_ir::code::{Code, DeclId, Def};
use lungo_ir::interface::{Builtin, Effect, Interface, Signature, Ty};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Error, Result};

use super::Api;
use super::spelling::snake;
use super::types::Site;
use super::values::{local, scalar};
use crate::options::{Entry, Implementation, Options, suggestion};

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
    /// The types of the parameters and of the result of the Rust function for `signature`.
    fn rust_signature(&self, signature: &Signature) -> (Vec<TokenStream>, TokenStream) {
        let site = Site::at(0);
        let params = signature.params.iter().filter_map(|param| param.ty);
        let params =
            params.map(|ty| self.borrowed(ty, site).unwrap_or_else(|| self.rust(ty, site)));
        (params.collect(), self.returned(signature.effect, signature.result, site))
    }

    /// The function that compiled code calls for an extern, which calls the user's.
    pub fn implement(&self, &Supplied { entry, decl: id, signature }: &Supplied) -> TokenStream {
        let (private, site, decl) = (&self.private, Site::at(0), &self.code.decls[id.index()]);
        let name = paths::foreign(id);
        let raw_type = |ty| scalar(ty).unwrap_or_else(|| quote!(#private::Obj));
        let (mut params, mut decoded, mut args) = (Vec::new(), Vec::new(), Vec::new());
        for (index, param) in decl.params.iter().enumerate() {
            let (arg, raw) = (local(format_args!("arg{index}")), raw_type(param.ty));
            let Some(ty) = signature.params.get(index).and_then(|param| param.ty) else {
                params.push(quote!(_: #raw));
                continue;
            };
            params.push(quote!(#arg: #raw));
            let value = self.decode(ty, &self.wrap(quote!(#arg), param.ty, param.borrowed), site);
            decoded.push(quote!(let #arg = unsafe { #value };));
            args.push(if self.borrowed(ty, site).is_some() { quote!(&#arg) } else { quote!(#arg) });
        }
        let Implementation { promise, function } = &entry.value;
        // With the user's own span, this is the `unsafe` that `forbid(unsafe_code)` should see.
        let promise = promise.map(
            |word| quote_spanned!(word.span=> unsafe { #private::boundary::promise_purity() };),
        );
        let (types, output) = self.rust_signature(signature);
        let (checked, returned, raw) =
            (local("function"), local("returned"), raw_type(decl.result));
        let outcome = self.encode_outcome(signature.effect, signature.result, &returned, site);
        let outcome = self.raw(&outcome, decl.result, false);
        quote! {
            unsafe fn #name(#(#params),*) -> #raw {
                #promise
                let #checked: fn(#(#types),*) -> #output = #function;
                #(#decoded)*
                #private::catch_up();
                let #returned = #checked(#(#args),*);
                unsafe { #outcome }
            }
        }
    }

    /// The compile error for `error`. For a missing extern it has the Rust function to write.
    pub fn explain(&self, error: &lungo_compiler::Error) -> Error {
        let missing = declared(self.code).find(|(id, _)| Some(*id) == error.missing_extern);
        let help = missing.map(|(id, symbol)| match signature_of(self.code, self.interface, id) {
            Ok(signature) => self.recipe(symbol, signature),
            Err(reason) => format!("\nnote: {reason}"),
        });
        let root = error.root.map_or("", |root| &self.code.decls[root.index()].name);
        let culprit =
            self.options.only.iter().flatten().find(|name| root.starts_with(&name.value()));
        let span = culprit.unwrap_or(&self.options.modules[0]).span();
        Error::new(span, format!("{error}{}", help.unwrap_or_default()))
    }

    fn recipe(&self, symbol: &str, signature: &Signature) -> String {
        let (types, output) = self.rust_signature(signature);
        let names = signature.params.iter().filter(|param| param.ty.is_some());
        let names = names.map(|param| {
            param.name.as_deref().map_or("_".to_owned(), |name| snake(name).to_string())
        });
        let params: Vec<_> =
            names.zip(&types).map(|(name, ty)| format!("{name}: {}", prose(ty))).collect();
        let output = match (signature.effect, self.ty(signature.result)) {
            (Effect::Pure | Effect::BaseIo, Ty::Builtin(Builtin::Unit)) => String::new(),
            _ => format!(" -> {}", prose(&output)),
        };
        let (name, promise) =
            (snake(symbol), if signature.effect == Effect::Pure { "unsafe " } else { "" });
        format!(
            "\nhelp: write `fn {name}({}){output}`\nhelp: and add `externs = {{ {symbol:?} => {promise}{name} }}`",
            params.join(", ")
        )
    }
}
