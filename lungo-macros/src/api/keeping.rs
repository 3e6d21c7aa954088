//! Large values that cross the boundary without being converted or counted: `Kept` and `Shared`.

use lungo_compiler::Retention;
use lungo_ir::code::DeclId;
use lungo_ir::interface::{DefId, Target, Ty, TyId};
use lungo_ir::naming::Item;
use lungo_ir::section::edition2::Role;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr, Result};

use super::Api;
use super::forms::{Form, guards};
use super::plain::is_enumeration;
use super::types::{Site, generic};

impl Api<'_> {
    /// Whether Rust passes a `ty` by reference, and converts it at each call unless it is kept.
    pub fn is_keepable(&self, ty: TyId) -> bool {
        self.edition.keeps && !self.forms.is_handle(ty) && self.borrowed(ty, Site::at(0)).is_some()
    }

    /// Refuses an entry of `keep` that is not a function here with such a result.
    pub fn check_keep(&self) -> Result<()> {
        let fail = |name: &LitStr, fault: String| Err(Error::new(name.span(), fault));
        for literal in &self.options.keep {
            let name = literal.value();
            let mut chosen = self.choice.functions.iter().filter(|index| self.keeps(**index));
            let Some(&index) = chosen.find(|it| self.interface.functions[**it].name.text == name)
            else {
                let all = self.choice.functions.iter().map(|it| &self.interface.functions[*it]);
                let help = crate::options::suggestion(&name, all.map(|it| it.name.text.as_str()));
                return fail(literal, format!("no function here is named `{name}`{help}"));
            };
            let mut result = self.interface.functions[index].signature.result;
            while let Ty::Option(inner) | Ty::Except { ok: inner, .. } = self.ty(result) {
                result = *inner;
            }
            if !self.is_keepable(result) {
                let fault = format!(
                    "the result of `{name}` cannot be kept: it is not a plain structure, a vector or a \
                     string, alone or in an `Option` or an `Except`\nhelp: remove it from `keep`"
                );
                return fail(literal, fault);
            }
        }
        Ok(())
    }

    fn keeps(&self, index: usize) -> bool {
        let name = &self.interface.functions[index].name.text;
        matches!(self.notes.functions[index].role, Role::Export)
            && self.options.keep.iter().any(|it| it.value() == *name)
    }

    /// Where to write the result of the function at `index`, whose other types are at `site`.
    pub fn result_site(&self, index: usize, site: Site) -> Site {
        site.keeping(self.keeps(index))
    }

    /// The most that any of `decls` may keep of an argument.
    pub fn retention(&self, decls: impl IntoIterator<Item = DeclId>) -> Retention {
        let each = decls.into_iter().map(|decl| self.retention[decl.index()]);
        each.max().unwrap_or(Retention::Never)
    }

    /// A condition under which no part of the argument at `position` outlives a call of the function at
    /// `index`. `handles` has the variable of each argument that is a borrowed handle.
    pub fn is_transient(
        &self,
        (index, position): (usize, usize),
        handles: &[Option<TokenStream>],
        site: Site,
    ) -> TokenStream {
        let (private, function) = (&self.private, &self.interface.functions[index]);
        let Target::Call(decl) = function.target else { return quote!(false) };
        let (signature, checks) = (&function.signature, guards(function).flat_map(|it| it.1.check));
        let is_plain = |repr| quote!(<#repr as #private::boundary::Repr>::PLAIN);
        let result = self.result_site(index, site);
        let result = (self.outcome_repr(signature.effect, signature.result, result))
            .unwrap_or_else(|| self.repr(signature.result, result));
        let mut conditions = vec![is_plain(result)];
        // A sample's test holds on to the arguments.
        conditions.extend(self.options.samples.as_ref().map(|_| quote!(!::core::cfg!(test))));
        match self.retention(checks.chain([decl])) {
            Retention::Never => {}
            // An instance is a structure of closures.
            Retention::ThroughArguments if self.notes.functions[index].instances.is_empty() => {
                let others = signature.params.iter().zip(handles).enumerate();
                for (_, (param, handle)) in others.filter(|(other, _)| *other != position) {
                    conditions.extend(match (handle, param.ty.map(|ty| (ty, self.ty(ty)))) {
                        (_, Some((_, Ty::Fn { .. }))) => return quote!(false),
                        (Some(handle), _) => Some(quote!(#private::boundary::is_inert(#handle))),
                        (None, ty) => ty.map(|(ty, _)| is_plain(self.repr(ty, site))),
                    });
                }
            }
            _ => return quote!(false),
        }
        quote!(#(#conditions)&&*)
    }

    /// Whether the function at `index` is a method that a `Kept` of its type has too.
    pub fn is_kept_method(&self, index: usize) -> bool {
        let params = &self.interface.functions[index].signature.params;
        let receiver = self.receiver(index).and_then(|at| params[at].ty);
        receiver.is_some_and(|ty| self.is_keepable(ty))
            && self.names.public(Item::Function(index)).is_some()
    }

    /// What lets the type `id` be kept, if it can be, at the `site` of its module.
    pub fn keeping(&self, id: DefId, site: Site) -> Option<TokenStream> {
        let (rt, def) = (self.rt, self.def(id));
        (self.edition.keeps && self.forms.of(id) == Form::Plain && !is_enumeration(def)).then(|| {
            let (path, root) = (self.plain_path(id, site), site.root());
            let params = Vec::from_iter((0..def.params).map(generic));
            quote!(#rt::__keep!(impl[#(#params: #rt::LeanType),*] #path<#(#params),*>, #root::__Kept<Self>);)
        })
    }

    /// The type on which the methods of kept values are, since only its own crate may give a type methods.
    pub fn kept_methods(&self) -> Option<TokenStream> {
        let (rt, defs) = (self.rt, &self.choice.defs);
        defs.iter()
            .any(|id| self.can_have_methods(*id) && self.keeping(*id, Site::at(0)).is_some())
            .then(|| {
                quote! {
                    #[doc(hidden)]
                    #[derive(::core::fmt::Debug)]
                    #[repr(transparent)]
                    pub struct __Kept<T>(#rt::Kept<T>);
                }
            })
    }
}
