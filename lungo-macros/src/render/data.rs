//! A struct or an enum that lists a type's constructors: a plain form, a view, or what serde sees.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::functions::on_self;
use super::scope::{Scope, docs, ident, local, number};
use super::{user, values};
use crate::model::{Attributes, Data, Field, Source, Variant};

/// How a [`Data`] is declared.
pub struct Declaration<'a> {
    /// The derives of the standard library, each with its comma.
    pub derives: TokenStream,
    /// An attribute for serde, if this is the copy that serde sees. That copy keeps only the user's serde attributes.
    pub for_serde: Option<TokenStream>,
    /// What follows the name, a `where` clause included.
    pub generics: TokenStream,
    /// Whether the fields of a struct are public.
    pub is_public: bool,
    pub field_type: &'a dyn Fn(&Field) -> TokenStream,
}

/// `data`, with the entries of the option `derive` at the positions `derives`.
pub fn declare(scope: Scope, data: &Data, derives: &[usize], how: &Declaration) -> TokenStream {
    let (context, module) = (scope.context, &data.subject.path.module);
    let public = (how.is_public && data.only_variant().is_some()).then(|| quote!(pub));
    let attributes =
        |it: &Attributes| user::attributes(context, module, it, how.for_serde.is_some());
    let fields = |variant: &Variant| {
        let fields = variant.fields.iter().map(|field| {
            let (docs, attributes) = (docs(&field.docs), attributes(&field.attributes));
            let (name, ty) = (field.name.iter().map(|name| ident(name)), (how.field_type)(field));
            quote!(#docs #attributes #public #(#name:)* #ty)
        });
        match variant.fields.first() {
            None => quote!(),
            Some(Field { name: Some(_), .. }) => quote!({ #(#fields),* }),
            Some(_) => quote!((#(#fields),*)),
        }
    };
    let (name, generics) = (ident(&data.subject.path.name), &how.generics);
    let item = if let Some(only) = data.only_variant() {
        let is_braced = only.fields.first().is_some_and(|field| field.name.is_some());
        let (fields, end) = (fields(only), (!is_braced).then(|| quote!(;)));
        quote!(pub struct #name #generics #fields #end)
    } else {
        let variants = data.variants.iter().map(|variant| {
            let (docs, attributes) = (docs(&variant.docs), attributes(&variant.attributes));
            let (name, fields) = (variant.name.as_deref().map(ident), fields(variant));
            quote!(#docs #attributes #name #fields)
        });
        quote!(pub enum #name #generics { #(#variants),* })
    };
    let (docs, attributes) = (docs(&data.docs), attributes(&data.attributes));
    let (own, users) = (&how.derives, user::derives(context, module, derives));
    let first = &how.for_serde;
    quote!(#docs #[derive(#own #users)] #first #attributes #item)
}

/// What names the field at `position` in a literal or a pattern.
pub fn key(name: Option<&str>, position: usize) -> TokenStream {
    let position = syn::Index::from(position);
    name.map(ident).map_or(quote!(#position), |name| quote!(#name))
}

/// `variant` of the type at `path`, with `part` for each field: an expression or a pattern.
pub fn literal(
    path: &TokenStream,
    variant: &Variant,
    part: impl Fn(usize, &Field) -> TokenStream,
) -> TokenStream {
    let name = variant.name.iter().map(|name| ident(name));
    let fields = variant.fields.iter().enumerate().map(|(position, field)| {
        let (key, part) = (key(field.name.as_deref(), position), part(position, field));
        quote!(#key: #part)
    });
    quote!(#path #(::#name)* { #(#fields),* })
}

/// The variable to which [`pattern`] binds the field at `position`.
pub fn binding(position: usize) -> TokenStream {
    let name = local(format_args!("field{position}"));
    quote!(#name)
}

pub fn pattern(path: &TokenStream, variant: &Variant) -> TokenStream {
    literal(path, variant, |position, _| binding(position))
}

/// The variable from which [`read`] and [`read_field`] read: a `Ref` to the Lean value.
pub fn object() -> Ident {
    local("object")
}

/// Binds [`object`] to the value of `self`, a handle that pairs it with so many `indices`.
pub fn lend_value(scope: Scope, indices: u32) -> TokenStream {
    let (private, object) = (scope.private, object());
    let steps = std::iter::repeat_n(quote!(.field::<#private::Any>(1)), indices as usize);
    match indices {
        0 => quote!(let #object = self.0.lend();),
        _ => quote!(let #object = unsafe { self.0.lend() #(#steps)* };),
    }
}

pub fn read_field(scope: Scope, variant: &Variant, field: &Field) -> TokenStream {
    match &field.source {
        Source::Stored(place) => {
            values::decode(scope, &field.ty, &values::project(&variant.layout, *place, &object()))
        }
        Source::Member(reader) => on_self(scope, *reader),
        Source::Getter(name) => {
            let name = ident(name);
            quote!(Self::#name(self))
        }
    }
}

/// Reads [`object`] into `data`, which is at `path`.
pub fn read(scope: Scope, data: &Data, path: &TokenStream) -> TokenStream {
    let build =
        |variant: &Variant| literal(path, variant, |_, field| read_field(scope, variant, field));
    let (object, mut values) = (object(), Vec::from_iter(data.variants.iter().map(build)));
    match values.pop() {
        None => quote!(::core::unreachable!("Lean made a value of an empty type")),
        Some(only) if values.is_empty() => only,
        Some(last) => {
            let tags = (0..).map(number).take(values.len());
            quote!(match #object.tag() { #(#tags => #values,)* _ => #last })
        }
    }
}
