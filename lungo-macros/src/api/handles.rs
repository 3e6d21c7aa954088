//! Handles: typed references to Lean objects, with getters, a view, and a way to the plain form.

use lungo_ir::interface::{DefId, Ty};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Api;
use super::forms::{Form, field_types};
use super::names::{Holder, Scope};
use super::types::{Site, generic};
use super::values::{Value, local};
use crate::rustdoc;

impl Api<'_> {
    pub fn type_docs(&self, id: DefId) -> TokenStream {
        let name = &self.def(id).name;
        let docs = rustdoc::attributes(self.merged.def_sources[id.index()], &name.constant);
        let instance = (name.text != name.constant)
            .then(|| format!("This Rust type is {}.", rustdoc::inline_code(&name.text)));
        let instance = instance.iter();
        quote!(#docs #(#[doc = #instance] #[doc = ""])*)
    }

    /// Claims a method that lungo adds to the handle `id`.
    fn added(&self, id: DefId, name: &str) -> Ident {
        let ident = format_ident!("{name}");
        let what = format!("a method that lungo adds to `{}`", self.def(id).name.text);
        self.names.claim(Scope::Members(id), &ident, Holder::Added(what));
        ident
    }

    /// The handle for `id`.
    pub fn handle(&self, id: DefId, site: Site) -> TokenStream {
        let (rt, private, def) = (self.rt, &self.private, self.def(id));
        let (name, path, docs) =
            (self.names.ty(&def.name), self.path(id, site), self.type_docs(id));
        let text = name.to_string();
        let params: Vec<_> = (0..def.params).map(generic).collect();
        let units = params.iter().map(|_| quote!(()));
        let bounds = quote!(#(#params: #rt::LeanType),*);
        let (view, access) = match (def.structure, def.ctors.is_empty()) {
            (true, _) => (quote!(), self.getters(id, site)),
            (false, true) => (quote!(), quote!()),
            (false, false) => self.view(id, site),
        };
        let conversions = (self.forms.of(id) == Form::Kept).then(|| self.conversions(id, site));
        quote! {
            #docs
            /// This is a handle to an object on Lean's heap: cloning it costs the same at any size.
            pub struct #name<#(#params),*>(#private::boundary::Object<(#path<#(#units),*>, #(#params),*)>);

            #rt::__handle!(#text, impl[#bounds] #path<#(#params),*>);

            impl<#bounds> #path<#(#params),*> { #access #conversions }

            #view
        }
    }

    fn getters(&self, id: DefId, site: Site) -> TokenStream {
        let object = local("object");
        let mut getters = TokenStream::new();
        for variant in self.variants(id) {
            for member in &variant.members {
                let Some(name) = &member.name else { continue };
                self.names.claim(Scope::Members(id), name, Holder::Lean(member.key.clone()));
                let (docs, ty) = (self.member_docs(id, member), self.rust(member.ty, site));
                let field = self.project(variant.ctor, member.field.place, &object);
                let value = self.decode(member.ty, &field, site);
                getters.extend(quote! {
                    #docs
                    #[inline]
                    #[must_use]
                    pub fn #name(&self) -> #ty {
                        let #object = self.0.lend();
                        unsafe { #value }
                    }
                });
            }
        }
        getters
    }

    /// The enum that shows the constructor of a handle, and the method that gives it.
    fn view(&self, id: DefId, site: Site) -> (TokenStream, TokenStream) {
        let def = self.def(id);
        let name = format_ident!("{}View", self.names.ty(&def.name));
        let holder = Holder::Added(format!("the view of `{}`", def.name.text));
        self.names.claim(Scope::Types(self.names.module(&def.name)), &name, holder);
        let shown = |param: &u32| {
            field_types(def).any(|ty| self.forms.mentions(ty, &mut |ty| *ty == Ty::Param(*param)))
        };
        let params: Vec<_> = (0..def.params).filter(shown).map(generic).collect();
        let (rt, method, object) = (self.rt, self.added(id, "view"), local("object"));
        let declaration = self.declaration(id, &quote!(#name<#(#params: #rt::LeanType),*>), site);
        let read = self.read(id, &quote!(self::#name), &object, site);
        let docs =
            format!("The outermost constructor of a {}.", rustdoc::inline_code(&def.name.text));
        let view = quote! {
            #[doc = #docs]
            #[derive(::core::clone::Clone, ::core::fmt::Debug)]
            #declaration
        };
        let method = quote! {
            /// Shows the outermost constructor and its fields, to match on.
            #[must_use]
            pub fn #method(&self) -> self::#name<#(#params),*> {
                let #object = self.0.lend();
                unsafe { #read }
            }
        };
        (view, method)
    }

    fn conversions(&self, id: DefId, site: Site) -> TokenStream {
        let (rt, private) = (self.rt, &self.private);
        let (path, params) = (self.plain_path(id, site), (0..self.def(id).params).map(generic));
        let plain = quote!(#path<#(#params),*>);
        let repr = quote!(<<#plain as #rt::LeanType>::Repr as #private::boundary::Repr>);
        let (to_plain, from_plain) = (self.added(id, "to_plain"), self.added(id, "from_plain"));
        let start = self.start();
        quote! {
            /// Copies the whole value out of Lean's heap.
            #[must_use]
            pub fn #to_plain(&self) -> #plain {
                unsafe { #repr::decode(self.0.lend()) }
            }

            /// Copies the whole value to Lean's heap.
            #[must_use]
            pub fn #from_plain(plain: &#plain) -> Self {
                #start
                unsafe { #private::boundary::take::<Self>(#repr::encode(plain)) }
            }
        }
    }

    /// `impl Display` for each form of `id`, if the project has a `ToString` instance for it.
    pub fn display(&self, id: DefId, site: Site) -> TokenStream {
        let (rt, private, def) = (self.rt, &self.private, self.def(id));
        let Some(display) = def.display else { return quote!() };
        let (value, text, start) = (local("value"), local("text"), self.start());
        let mut args = vec![Value::Erased; def.params as usize];
        args.push(Value::Own(quote!(#value)));
        let call = self.own(&self.call(display, &args));
        let params: Vec<_> = (0..def.params).map(generic).collect();
        let kept = (self.forms.of(id) == Form::Kept).then(|| self.plain_path(id, site));
        let implement = |path: TokenStream| {
            quote! {
                impl<#(#params: #rt::LeanType),*> ::core::fmt::Display for #path<#(#params),*> {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        #start
                        let #value = <<Self as #rt::LeanType>::Repr as #private::boundary::Repr>::encode(self);
                        let #text = unsafe { #call.cast::<#private::Str>() };
                        f.pad(#text.lend().as_str())
                    }
                }
            }
        };
        [self.path(id, site)].into_iter().chain(kept).map(implement).collect()
    }
}
