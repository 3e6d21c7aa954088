//! Values that are made by a function which may reject its arguments, for serde and for `Arbitrary`.

use proc_macro2::TokenStream;
use quote::quote;

use super::data::binding;
use super::functions::{Operand, invoke};
use super::scope::{Scope, idents, local};
use crate::model::{Builder, Generator, Impl, Refusal};

/// A `Result` of the value that `builder` makes from the variables of [`binding`]. `refuse` gives its error
/// for the `format_args!` that say why there is none.
pub fn build(
    scope: Scope,
    builder: Builder,
    refuse: impl Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let function = &scope.context.model.functions[&builder.function];
    let operands =
        Vec::from_iter((0..function.arguments().len()).map(|it| Operand::Given(binding(it))));
    let (call, name) = (invoke(scope, builder.function, &operands), &function.lean);
    let (made, cause) = (local("made"), local("cause"));
    let verbatim = refuse(quote!(::core::format_args!("{}", #cause)));
    let result = match builder.refusal {
        Refusal::Never => quote!(::core::result::Result::Ok(#made)),
        Refusal::Text => quote!(#made.map_err(|#cause| #verbatim)),
        Refusal::Option => {
            let error = refuse(quote!(::core::format_args!("`{}` refuses this value", #name)));
            quote!(#made.ok_or_else(|| #error))
        }
        Refusal::Error => {
            let error = refuse(quote!(
                ::core::format_args!("`{}` refuses this value: {:?}", #name, #cause)
            ));
            quote!(#made.map_err(|#cause| #error))
        }
    };
    match function.is_checked() {
        true => quote!(#call.map_err(|#cause| #verbatim).and_then(|#made| #result)),
        false => quote!({ let #made = #call; #result }),
    }
}

/// `Arbitrary`, from arbitrary arguments for `builder`. The crates are named as their derives name them.
pub fn arbitrary(scope: Scope, it: &Impl, builder: Builder, library: Generator) -> TokenStream {
    let arguments = scope.context.model.functions[&builder.function].arguments();
    // Pairs nest to any length, and tuples end at a dozen.
    let (mut pattern, mut parts) = (quote!(()), quote!(()));
    for (position, (_, argument)) in arguments.into_iter().enumerate().rev() {
        let (binding, ty) = (binding(position), scope.rust(&argument.ty));
        (pattern, parts) = (quote!((#binding, #pattern)), quote!((#ty, #parts)));
    }
    let (rt, params, input) = (scope.rt, idents(&it.subject.generics), local("input"));
    let (ty, predicates) = (scope.subject(&it.subject), scope.predicates(&it.bounds));
    let built = build(scope, builder, |_| quote!(()));
    let built = quote!(::core::result::Result::<Self, ()>::ok(#built));
    match library {
        Generator::Arbitrary => quote! {
            impl<'a, #(#params: #rt::LeanType + ::arbitrary::Arbitrary<'a>),*> ::arbitrary::Arbitrary<'a> for #ty
            where #predicates {
                fn arbitrary(#input: &mut ::arbitrary::Unstructured<'a>) -> ::arbitrary::Result<Self> {
                    let #pattern: #parts = #input.arbitrary()?;
                    #built.ok_or(::arbitrary::Error::IncorrectFormat)
                }
            }
        },
        Generator::Proptest => quote! {
            impl<#(#params: #rt::LeanType + ::proptest::arbitrary::Arbitrary),*> ::proptest::arbitrary::Arbitrary for #ty
            where #predicates {
                type Parameters = ();
                type Strategy = ::proptest::strategy::BoxedStrategy<Self>;

                fn arbitrary_with((): ()) -> ::proptest::strategy::BoxedStrategy<Self> {
                    ::proptest::strategy::Strategy::boxed(::proptest::strategy::Strategy::prop_filter_map(
                        ::proptest::arbitrary::any::<#parts>(),
                        "the constructor refuses this value",
                        |#pattern| #built,
                    ))
                }
            }
        },
    }
}
