//! The struct or enum that lists a type's constructors: its plain form, or the view of a handle.

use lungo_ir::interface::{Constructor, DefId, Field, Place, TyId};
use lungo_ir::naming::Item;
use lungo_ir::section::edition2::Role;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Api;
use super::traits::Operand;
use super::types::Site;
use super::values::{local, number};
use crate::rustdoc;

/// A constructor as Rust writes it.
pub struct Variant<'a> {
    pub ctor: &'a Constructor,
    /// None in a struct.
    pub name: Option<Ident>,
    pub members: Vec<Member<'a>>,
}

/// A field that Rust sees.
pub struct Member<'a> {
    pub field: &'a Field,
    /// Its position among all the fields of its constructor.
    pub position: u32,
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

    /// Whether a field with data in it is not among the members.
    pub fn hides_data(&self) -> bool {
        self.ctor.fields.iter().any(|field| field.ty.is_none() && field.place != Place::Erased)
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
        let visible =
            (0..).zip(&ctor.fields).filter_map(|(at, field)| Some((at, field, field.ty?)));
        let owner = if def.structure { &def.name.text } else { &ctor.name.text };
        let members = visible.map(|(position, field, ty)| {
            let stem = field.name.clone().unwrap_or_else(|| format!("field{position}"));
            let name = self.names.public(Item::Field(id, ctor.layout.tag, position));
            let binding = local(format_args!("field{position}"));
            Member { field, position, ty, key: format!("{owner}.{stem}"), name, binding }
        });
        let name = (!def.structure).then(|| self.names.of(Item::Variant(id, ctor.layout.tag)));
        Variant { ctor, name, members: members.collect() }
    }

    pub fn member_docs(&self, id: DefId, member: &Member) -> TokenStream {
        let source = self.merged.def_sources[id.index()];
        rustdoc::attributes(source, member.field.projection.as_ref().unwrap_or(&member.key))
    }

    /// `pub struct` or `pub enum`, for `id` under the name and generics `head`. Only its plain form has
    /// the user's attributes.
    pub fn declaration(&self, id: DefId, head: &TokenStream, site: Site) -> TokenStream {
        let public = self.def(id).structure.then(|| quote!(pub));
        let attributes = |key: &str| site.is_within().then(|| self.attributes.of(key));
        let fields = |variant: &Variant| {
            let fields = variant.members.iter().map(|member| {
                let (name, ty) = (member.name.iter(), self.rust(member.ty, site));
                let docs = member.name.as_ref().map(|_| self.member_docs(id, member));
                let remark =
                    self.names.remark(Item::Field(id, variant.ctor.layout.tag, member.position));
                let (remark, attributes) = (remark.iter(), attributes(&member.key));
                quote!(#docs #(#[doc = #remark])* #attributes #public #(#name:)* #ty)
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
            let docs = self.item_docs(
                source,
                &variant.ctor.name,
                Item::Variant(id, variant.ctor.layout.tag),
            );
            let (name, fields) = (&variant.name, fields(variant));
            let attributes = attributes(&variant.ctor.name.text);
            quote!(#docs #attributes #name #fields)
        });
        quote!(pub enum #head { #(#variants),* })
    }

    /// A `Ref` to the value of `self`, a handle for `id`, without the indices that it holds.
    pub fn lend_value(&self, id: DefId) -> TokenStream {
        match self.note(id).indices as usize {
            0 => quote!(self.0.lend()),
            count => {
                let private = &self.private;
                let steps = std::iter::repeat_n(quote!(.field::<#private::Any>(1)), count);
                quote!(unsafe { self.0.lend() #(#steps)* })
            }
        }
    }

    /// Reads `member` of `object`, a `Ref` to such a `variant` of `id`. One that has indices is read from
    /// the handle `self`, by a function that pairs it with them.
    pub fn read_member(
        &self,
        id: DefId,
        variant: &Variant,
        member: &Member,
        object: &Ident,
        site: Site,
    ) -> TokenStream {
        match self.member(id, Role::Field(variant.ctor.layout.tag, member.position)) {
            Some(reader) => self.invoke_surely(reader, &[Operand::Lent(quote!(self))], site),
            None => self.decode(
                member.ty,
                &self.project(variant.ctor, member.field.place, object),
                site,
            ),
        }
    }

    /// Reads `object`, a `Ref` to a value of `id`, into the struct or enum at `path`.
    pub fn read(&self, id: DefId, path: &TokenStream, object: &Ident, site: Site) -> TokenStream {
        let build = |variant: &Variant| {
            variant.with(path, |member| self.read_member(id, variant, member, object, site))
        };
        by_tag(object, self.variants(id).iter().map(build).collect())
    }
}

/// The one of `values` that is at the tag of `object`.
pub fn by_tag(object: &Ident, mut values: Vec<TokenStream>) -> TokenStream {
    let Some(last) = values.pop() else {
        return quote!(::core::unreachable!("Lean made a value of an empty type"));
    };
    if values.is_empty() {
        return last;
    }
    let arms = (0..).map(number).zip(values).map(|(tag, value)| quote!(#tag => #value,));
    quote!(match #object.tag() { #(#arms)* _ => #last })
}
