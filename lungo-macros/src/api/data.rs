//! The struct or enum that lists a type's constructors: its plain form, or the view of a handle.

use lungo_ir::interface::{Constructor, DefId, Field, TyId};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Api;
use super::names::{Holder, Scope};
use super::types::Site;
use super::values::{local, number};
use crate::rustdoc;

/// A constructor as Rust writes it.
pub struct Variant<'a> {
    pub ctor: &'a Constructor,
    /// None in a struct.
    name: Option<Ident>,
    pub members: Vec<Member<'a>>,
}

/// A field that Rust sees.
pub struct Member<'a> {
    pub field: &'a Field,
    pub ty: TyId,
    /// What `rename` knows it by.
    pub key: String,
    /// None unless every field of the constructor has a name.
    pub name: Option<Ident>,
    /// A variable to bind it to.
    pub binding: Ident,
}

impl Variant<'_> {
    /// This variant of the type at `path` with `part` for each field: an expression or a pattern.
    pub fn with(
        &self,
        path: &TokenStream,
        part: impl FnMut(&Member) -> TokenStream,
    ) -> TokenStream {
        let name = self.name.iter();
        let keys = self.members.iter().zip(0..).map(|(member, index)| match &member.name {
            Some(name) => quote!(#name),
            None => {
                let index = number(index);
                quote!(#index)
            }
        });
        let parts = self.members.iter().map(part);
        quote!(#path #(::#name)* { #(#keys: #parts),* })
    }

    /// A pattern that binds each field of this variant of `Self`.
    pub fn pattern(&self, path: &TokenStream) -> TokenStream {
        self.with(path, |Member { binding, .. }| quote!(#binding))
    }
}

impl<'a> Api<'a> {
    pub fn variants(&self, id: DefId) -> Vec<Variant<'a>> {
        (0..self.def(id).ctors.len()).map(|tag| self.variant(id, tag)).collect()
    }

    pub fn variant(&self, id: DefId, tag: usize) -> Variant<'a> {
        let (def, ctor) = (self.def(id), &self.def(id).ctors[tag]);
        let visible = || ctor.fields.iter().filter_map(|field| Some((field, field.ty?)));
        let named = visible().all(|(field, _)| field.name.is_some());
        let owner = if def.structure { &def.name.text } else { &ctor.name.text };
        let members = visible().enumerate().map(|(index, (field, ty))| {
            let stem = field.name.as_deref().unwrap_or_default();
            let key = format!("{owner}.{stem}");
            let name = named.then(|| self.names.value(&key, stem));
            Member { field, ty, key, name, binding: local(format_args!("field{index}")) }
        });
        let name = (!def.structure).then(|| self.names.ty(&ctor.name));
        Variant { ctor, name, members: members.collect() }
    }

    /// Claims the names of the variants and fields of `id`, which its forms share.
    pub fn claim_variants(&self, id: DefId) {
        for Variant { ctor, name, members } in self.variants(id) {
            if let Some(name) = name {
                self.names.claim(Scope::Variants(id), &name, Holder::Lean(ctor.name.text.clone()));
            }
            for Member { key, name, .. } in members {
                let Some(name) = name else { continue };
                self.names.claim(Scope::Fields(id, ctor.layout.tag), &name, Holder::Lean(key));
            }
        }
    }

    pub fn member_docs(&self, id: DefId, member: &Member) -> TokenStream {
        let source = self.merged.def_sources[id.index()];
        rustdoc::attributes(source, member.field.projection.as_ref().unwrap_or(&member.key))
    }

    /// `pub struct` or `pub enum`, for `id` under the name and generics `head`.
    pub fn declaration(&self, id: DefId, head: &TokenStream, site: Site) -> TokenStream {
        let public = self.def(id).structure.then(|| quote!(pub));
        let fields = |variant: &Variant| {
            let fields = variant.members.iter().map(|member| {
                let (name, ty) = (member.name.iter(), self.rust(member.ty, site));
                let docs = member.name.as_ref().map(|_| self.member_docs(id, member));
                quote!(#docs #public #(#name:)* #ty)
            });
            match variant.members.first() {
                None => quote!(),
                Some(Member { name: Some(_), .. }) => quote!({ #(#fields),* }),
                Some(_) => quote!((#(#fields),*)),
            }
        };
        let variants = self.variants(id);
        if let ([only], Some(_)) = (&variants[..], &public) {
            let braced = only.members.first().is_some_and(|member| member.name.is_some());
            let (fields, end) = (fields(only), (!braced).then(|| quote!(;)));
            return quote!(pub struct #head #fields #end);
        }
        let variants = variants.iter().map(|variant| {
            let source = self.merged.def_sources[id.index()];
            let docs = rustdoc::attributes(source, &variant.ctor.name.constant);
            let (name, fields) = (&variant.name, fields(variant));
            quote!(#docs #name #fields)
        });
        quote!(pub enum #head { #(#variants),* })
    }

    /// Reads `object`, a `Ref` to a value of `id`, into the struct or enum at `path`.
    pub fn read(&self, id: DefId, path: &TokenStream, object: &Ident, site: Site) -> TokenStream {
        let mut variants = self.variants(id);
        let build = |variant: &Variant| {
            variant.with(path, |member| {
                self.decode(
                    member.ty,
                    &self.project(variant.ctor, member.field.place, object),
                    site,
                )
            })
        };
        let Some(last) = variants.pop().as_ref().map(build) else {
            return quote!(::core::unreachable!("Lean made a value of an empty type"));
        };
        if variants.is_empty() {
            return last;
        }
        let (tags, values) = ((0..).map(number), variants.iter().map(build));
        let arms = tags.zip(values).map(|(tag, value)| quote!(#tag => #value,));
        quote!(match #object.tag() { #(#arms)* _ => #last })
    }
}
