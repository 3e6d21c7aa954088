//! The traits of a recursive plain type. Each does what its derive would, and first makes room on the stack.

use proc_macro2::TokenStream;
use quote::quote;

use super::data::{self, Declaration, binding};
use super::scope::{Scope, core_type, ident, idents, local};
use super::user;
use crate::model::{Data, Deep, Plain, Variant};

/// `body`, as an expression that runs where there is room to recurse.
pub fn roomy(scope: Scope, body: &TokenStream) -> TokenStream {
    let private = scope.private;
    quote!(#private::boundary::roomy(|| { #body }))
}

/// Like [`roomy`], for a `body` in `Deserialize`, which fails past a depth. `serde` is the path of that crate.
pub fn limited(scope: Scope, serde: &TokenStream, body: &TokenStream) -> TokenStream {
    let private = scope.private;
    quote!(#private::boundary::nested(<__Format::Error as #serde::de::Error>::custom, || { #body }))
}

/// The `impl`s of the standard library's traits.
pub fn standard(scope: Scope, plain: &Plain, deep: &Deep) -> TokenStream {
    let (data, path) = (&plain.data, scope.path(&plain.data.subject.path));
    let (params, ty, bool) =
        (idents(&data.subject.generics), scope.subject(&data.subject), core_type("bool"));
    let (out, other, state) = (local("out"), local("other"), local("state"));
    let implement = |name: TokenStream, head: TokenStream, body: TokenStream| {
        let body = roomy(scope, &body);
        quote!(#[automatically_derived] impl<#(#params: #name),*> #name for #ty { #head { #body } })
    };
    let by_variant = |arm: &dyn Fn(&Variant) -> TokenStream| {
        let (patterns, arms) = (
            data.variants.iter().map(|it| data::pattern(&path, it)),
            data.variants.iter().map(arm),
        );
        quote!(match self { #(#patterns => #arms,)* })
    };

    let clone = by_variant(&|variant| {
        data::literal(&path, variant, |position, _| {
            let field = binding(position);
            quote!(::core::clone::Clone::clone(#field))
        })
    });
    let mut items = implement(quote!(::core::clone::Clone), quote!(fn clone(&self) -> Self), clone);

    let head = quote!(fn fmt(&self, #out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result);
    items.extend(implement(
        quote!(::core::fmt::Debug),
        head,
        by_variant(&|variant| debug(data, variant)),
    ));

    let equal =
        pairwise(data, &path, &quote!(false), |own, others| quote!(true #(&& #own == #others)*));
    items.extend(implement(
        quote!(::core::cmp::PartialEq),
        quote!(fn eq(&self, #other: &Self) -> #bool),
        equal,
    ));

    if plain.is_exact {
        let fields = by_variant(&|variant| {
            let fields = (0..variant.fields.len()).map(binding);
            quote!({ #(::core::hash::Hash::hash(#fields, #state);)* })
        });
        let tag = (data.variants.len() > 1)
            .then(|| quote!(::core::hash::Hash::hash(&::core::mem::discriminant(self), #state);));
        let head = quote!(fn hash<__Hasher: ::core::hash::Hasher>(&self, #state: &mut __Hasher));
        items.extend(implement(quote!(::core::hash::Hash), head, quote!(#tag #fields)));
    }

    let (ordering, some) = (quote!(::core::cmp::Ordering), quote!(::core::option::Option::Some));
    let partial = (
        quote!(::core::cmp::PartialOrd),
        quote!(partial_cmp),
        quote!(::core::option::Option<#ordering>),
    );
    let orders = [
        deep.is_partially_ordered.then(|| (partial, quote!(#some(#ordering::Equal)))),
        deep.is_ordered.then(|| {
            ((quote!(::core::cmp::Ord), quote!(cmp), ordering.clone()), quote!(#ordering::Equal))
        }),
    ];
    for ((name, method, output), equal) in orders.into_iter().flatten() {
        let (rank, order, unsigned) = (local("rank"), local("order"), core_type("usize"));
        let (patterns, ranks) = (
            data.variants.iter().map(|it| data::literal(&path, it, |_, _| quote!(_))),
            0..data.variants.len(),
        );
        let by_rank = quote!({
            let #rank = |#order: &Self| -> #unsigned { match #order { #(#patterns => #ranks,)* } };
            #name::#method(&#rank(self), &#rank(#other))
        });
        let body = pairwise(
            data,
            &path,
            &by_rank,
            |own, others| quote!({ #(match #name::#method(#own, #others) { #equal => {} #order => return #order })* #equal }),
        );
        items.extend(implement(name, quote!(fn #method(&self, #other: &Self) -> #output), body));
    }
    items
}

fn debug(data: &Data, variant: &Variant) -> TokenStream {
    let (out, name) = (local("out"), variant.name.as_ref().unwrap_or(&data.subject.path.name));
    let (labels, fields) =
        (variant.fields.iter().flat_map(|it| &it.name), (0..variant.fields.len()).map(binding));
    match variant.fields.first() {
        None => quote!(#out.write_str(#name)),
        Some(field) if field.name.is_some() => {
            quote!(#out.debug_struct(#name) #(.field(#labels, #fields))* .finish())
        }
        Some(_) => quote!(#out.debug_tuple(#name) #(.field(#fields))* .finish()),
    }
}

/// A match of `self` and `other`. `alike` gets their fields if they are the same variant.
fn pairwise(
    data: &Data,
    path: &TokenStream,
    unlike: &TokenStream,
    alike: impl Fn(&[TokenStream], &[TokenStream]) -> TokenStream,
) -> TokenStream {
    let arms = data.variants.iter().map(|variant| {
        let count = variant.fields.len();
        let (own, others): (Vec<_>, Vec<_>) =
            (0..count).map(|at| (binding(at), binding(count + at))).unzip();
        let (first, second) = (
            data::pattern(path, variant),
            data::literal(path, variant, |at, _| others[at].clone()),
        );
        let body = alike(&own, &others);
        quote!((#first, #second) => #body,)
    });
    let (other, rest) = (local("other"), (data.variants.len() > 1).then(|| quote!(_ => #unlike)));
    quote!(match (self, #other) { #(#arms)* #rest })
}

/// The `impl`s of serde's traits. They are derived for a copy of the declaration that stands for the type.
pub fn serde(scope: Scope, data: &Data, deep: &Deep) -> TokenStream {
    let (subject, format) = (&data.subject, local("format"));
    let (name, params, ty) =
        (ident(&subject.path.name), idents(&subject.generics), scope.subject(subject));
    let crate_of = |derive: usize| user::derive_crate(scope.context, &subject.path.module, derive);
    let write = deep.writes.map(crate_of).map(|serde| {
        let body = roomy(scope, &quote!(#name::serialize(self, #format)));
        quote! {
            impl<#(#params: #serde::Serialize),*> #serde::Serialize for #ty {
                fn serialize<__Format: #serde::Serializer>(
                    &self,
                    #format: __Format,
                ) -> ::core::result::Result<__Format::Ok, __Format::Error> { #body }
            }
        }
    });
    let read = deep.reads.map(crate_of).map(|serde| {
        let body = limited(scope, &serde, &quote!(#name::deserialize(#format)));
        quote! {
            impl<'de, #(#params: #serde::Deserialize<'de>),*> #serde::Deserialize<'de> for #ty {
                fn deserialize<__Format: #serde::Deserializer<'de>>(
                    #format: __Format,
                ) -> ::core::result::Result<Self, __Format::Error> { #body }
            }
        }
    });
    let derives = Vec::from_iter(deep.writes.into_iter().chain(deep.reads));
    if derives.is_empty() {
        return quote!();
    }
    let remote = format!("self::{name}");
    let how = Declaration {
        derives: quote!(),
        for_serde: Some(quote!(#[serde(remote = #remote)])),
        generics: quote!(<#(#params),*>),
        is_public: true,
        field_type: &|field| scope.rust(&field.ty),
    };
    let copy = data::declare(scope, data, &derives, &how);
    quote!(const _: () = { #copy #write #read };)
}
