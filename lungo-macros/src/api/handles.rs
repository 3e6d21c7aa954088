//! Handles: typed references to Lean objects, with getters, a view, and a way to the plain form.

use lungo_ir::Bundle;
use lungo_ir::interface::{DefId, Name, Ty, TyId};
use lungo_ir::naming::Item;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Api;
use super::forms::{Form, field_types};
use super::types::{Site, generic};
use super::values::{Value, local};
use crate::rustdoc;

impl Api<'_> {
    /// The documentation of `item`, which stands for the declaration `name` of `source`.
    pub fn item_docs(&self, source: &Bundle, name: &Name, item: Item) -> TokenStream {
        let (docs, remark) = (rustdoc::attributes(source, &name.constant), self.names.remark(item));
        let remark = remark.iter();
        quote!(#docs #(#[doc = #remark] #[doc = ""])*)
    }

    pub fn type_docs(&self, id: DefId) -> TokenStream {
        let name = &self.def(id).name;
        let docs = self.item_docs(self.merged.def_sources[id.index()], name, Item::Type(id));
        let instance = (name.text != name.constant)
            .then(|| format!("This Rust type is {}.", rustdoc::inline_code(&name.text)));
        let instance = instance.iter();
        quote!(#docs #(#[doc = #instance] #[doc = ""])*)
    }

    /// A method that lungo adds to the handle `id`.
    fn added(&self, id: DefId, name: &'static str) -> Ident {
        self.names.of(Item::Added(Some(id), name))
    }

    /// The handle for `id`.
    pub fn handle(&self, id: DefId, site: Site) -> TokenStream {
        let (rt, private, def) = (self.rt, &self.private, self.def(id));
        let (name, path, docs) =
            (self.names.of(Item::Type(id)), self.path(id, site), self.type_docs(id));
        let params: Vec<_> = (0..def.params).map(generic).collect();
        let units = params.iter().map(|_| quote!(()));
        let bounds = quote!(#(#params: #rt::LeanType),*);
        let (text, ty) = (name.to_string(), quote!(#path<#(#params),*>));
        let traits = match self.edition.traits {
            true => quote!(@bare [#bounds] #ty),
            false => quote!(#text, impl[#bounds] #ty),
        };
        let reason = match self.forms.of(id) {
            Form::Kept => Some("it, or a type in it, is under `handles`"),
            _ => self.note(id).handle.as_deref(),
        };
        let reason =
            reason.map(|it| rustdoc::docstring(&format!("It is one because {it}."))).into_iter();
        let (view, access) = match (def.structure, def.ctors.is_empty()) {
            (true, _) => (quote!(), self.getters(id, site)),
            (false, true) => (quote!(), quote!()),
            (false, false) => self.view(id, site),
        };
        let conversions = (self.forms.of(id) == Form::Kept).then(|| self.conversions(id, site));
        quote! {
            #docs
            /// This is a handle to an object on Lean's heap: cloning it costs the same at any size.
            #(#[doc = #reason])*
            pub struct #name<#(#params),*>(#private::boundary::Object<(#path<#(#units),*>, #(#params),*)>);

            #rt::__handle!(#traits);

            impl<#bounds> #path<#(#params),*> { #access #conversions }

            #view
        }
    }

    /// What the type parameters must have for the fields of `id` to be read.
    fn reading(&self, id: DefId, site: Site) -> TokenStream {
        self.shared_predicates(&self.note(id).bounds, site)
    }

    fn getters(&self, id: DefId, site: Site) -> TokenStream {
        let (object, start, predicates) =
            (local("object"), self.lend_value(id), self.reading(id, site));
        let mut getters = TokenStream::new();
        for variant in self.variants(id) {
            for member in &variant.members {
                let item = Item::Getter(id, member.position);
                let (name, remark) = (self.names.of(item), self.names.remark(item).into_iter());
                let (docs, ty) = (self.member_docs(id, member), self.rust(member.ty, site));
                let value = self.read_member(id, &variant, member, &object, site);
                getters.extend(quote! {
                    #docs #(#[doc = #remark])*
                    #[inline]
                    #[must_use]
                    pub fn #name(&self) -> #ty where #predicates {
                        let #object = #start;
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
        let name = self.names.of(Item::View(id));
        let shown = |param: &u32| {
            field_types(def).any(|ty| self.forms.mentions(ty, &mut |ty| *ty == Ty::Param(*param)))
        };
        let params: Vec<_> = (0..def.params).filter(shown).map(generic).collect();
        let (rt, method, object) = (self.rt, self.added(id, "view"), local("object"));
        let is_shown = |ty: &TyId| {
            !self.forms.mentions(*ty, &mut |ty| matches!(ty, Ty::Param(it) if !shown(it)))
        };
        let bounds = self.note(id).bounds.iter().filter(|bound| bound.args.iter().all(is_shown));
        let bounds = self.shared_predicates(&Vec::from_iter(bounds.cloned()), site);
        let declaration =
            self.declaration(id, &quote!(#name<#(#params: #rt::LeanType),*> where #bounds), site);
        let (start, predicates) = (self.lend_value(id), self.reading(id, site));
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
            pub fn #method(&self) -> self::#name<#(#params),*> where #predicates {
                let #object = #start;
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
