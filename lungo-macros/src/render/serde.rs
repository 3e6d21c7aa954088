//! `Serialize` and `Deserialize` for a type that cannot derive them.

use proc_macro2::TokenStream;
use quote::quote;

use super::building::build;
use super::data::{self, Declaration};
use super::deep::{limited, roomy};
use super::functions::on_self;
use super::scope::{Scope, ident, idents, local};
use crate::model::{Data, Field, Impl, Serde, Source, Through, Type};

pub fn serde(scope: Scope, it: &Impl, how: &Serde) -> TokenStream {
    let (private, written, read) =
        (scope.private, how.writes.then(|| write(scope, it, &how.through)), how.reads);
    let items = written.into_iter().chain(read.then(|| self::read(scope, it, &how.through)));
    quote!(#private::with_serde! { #(const _: () = { #items };)* })
}

fn is_lent(field: &Field) -> bool {
    matches!(field.source, Source::Getter(_))
}

/// What serde sees, with one of the user's derives. If it `lends`, it borrows the fields that have getters.
fn shadow(
    scope: Scope,
    data: &Data,
    args: &[Type],
    derive: Option<&usize>,
    lends: bool,
) -> TokenStream {
    let params = idents(&data.subject.generics);
    let lends = lends && data.variants.iter().flat_map(|variant| &variant.fields).any(is_lent);
    let (lifetime, reference) =
        if lends { (quote!('a,), quote!(&'a)) } else { (quote!(), quote!()) };
    let field_type = |field: &Field| {
        let param = args.iter().zip(&params).find(|(arg, _)| **arg == field.ty);
        let ty = param.map_or_else(|| scope.rust(&field.ty), |(_, param)| quote!(#param));
        quote!(#reference #ty)
    };
    let generics = quote!(<#lifetime #(#params),*>);
    let how = Declaration {
        derives: quote!(),
        for_serde: None,
        generics,
        is_public: true,
        field_type: &field_type,
    };
    data::declare(scope, data, derive.map_or(&[], std::slice::from_ref), &how)
}

fn write(scope: Scope, it: &Impl, through: &Through) -> TokenStream {
    let (Scope { rt, private, .. }, to) = (scope, local("to"));
    let (serde, params, ty) =
        (quote!(#private::serde), idents(&it.subject.generics), scope.subject(&it.subject));
    let (bounds, mut declaration) = (scope.predicates(&it.bounds), quote!());
    let mut predicates = quote!(#(#params: #rt::LeanType,)* #bounds);
    let value = match through {
        Through::Plain(form) => {
            let to_plain = ident(&form.to_plain);
            quote!(Self::#to_plain(self))
        }
        Through::Items(items) => on_self(scope, *items),
        Through::Shadow { data, args, indices, .. } => {
            declaration = shadow(scope, data, args, data.derives.first(), true);
            let name = ident(&data.subject.path.name);
            let value = data::read(scope, data, &quote!(#name));
            if let Some(lend) = indices.map(|indices| data::lend_value(scope, indices)) {
                quote!({ #lend unsafe { #value } })
            } else {
                // A plain type that holds this one derives `Serialize`, which asks no more than this.
                predicates = quote!();
                value
            }
        }
    };
    let body = quote!(#serde::Serialize::serialize(&#value, #to));
    let body = if it.is_recursive { roomy(scope, &body) } else { body };
    quote! {
        #declaration
        impl<#(#params: #serde::Serialize),*> #serde::Serialize for #ty where #predicates {
            fn serialize<__Format: #serde::Serializer>(
                &self,
                #to: __Format,
            ) -> ::core::result::Result<__Format::Ok, __Format::Error> { #body }
        }
    }
}

fn read(scope: Scope, it: &Impl, through: &Through) -> TokenStream {
    let (Scope { rt, private, .. }, from, value) = (scope, local("from"), local("value"));
    let (serde, params, ty) =
        (quote!(#private::serde), idents(&it.subject.generics), scope.subject(&it.subject));
    let (declaration, seen, built) = match through {
        Through::Plain(form) => {
            let from_plain = ident(&form.from_plain);
            (quote!(), quote!(_), quote!(::core::result::Result::Ok(Self::#from_plain(&#value))))
        }
        Through::Items(_) => {
            let built =
                quote!(::core::result::Result::Ok(::core::iter::FromIterator::from_iter(#value)));
            (quote!(), quote!(#private::alloc::vec::Vec<_>), built)
        }
        Through::Shadow { data, args, builders, .. } => {
            let (name, types) =
                (ident(&data.subject.path.name), args.iter().map(|ty| scope.rust(ty)));
            let patterns =
                data.variants.iter().map(|variant| data::pattern(&quote!(#name), variant));
            let refuse =
                |cause: TokenStream| quote!(<__Format::Error as #serde::de::Error>::custom(#cause));
            let values = builders.iter().map(|builder| build(scope, *builder, refuse));
            let declaration = shadow(scope, data, args, data.derives.last(), false);
            (
                declaration,
                quote!(#name<#(#types),*>),
                quote!(match #value { #(#patterns => #values,)* }),
            )
        }
    };
    let predicates = scope.predicates(&it.bounds);
    let body = quote!(let #value: #seen = #serde::Deserialize::deserialize(#from)?; #built);
    let body = if it.is_recursive { limited(scope, &serde, &body) } else { body };
    quote! {
        #declaration
        impl<'de, #(#params: #rt::LeanType + #serde::Deserialize<'de>),*> #serde::Deserialize<'de> for #ty
        where #predicates {
            fn deserialize<__Format: #serde::Deserializer<'de>>(
                #from: __Format,
            ) -> ::core::result::Result<Self, __Format::Error> { #body }
        }
    }
}
