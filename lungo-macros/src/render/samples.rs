//! The module of tests for `samples = true`.

mod shapes;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::functions::{Operand, invoke, invoke_on_kept};
use super::scope::{Context, Scope, ident, local};
use crate::model::{FunctionId, Passing, Suite, Supply, Test, Type};

pub fn tests(context: &Context, suites: &[Suite]) -> TokenStream {
    // It lies as deep as the code of the invocation's module.
    let scope = context.inner(&[]);
    let suites = suites.iter().enumerate().map(|(position, suite)| {
        let (table, shapes) =
            (format_ident!("SHAPES_{position}"), suite.shapes.iter().map(shapes::shape));
        let tests = suite.tests.iter().map(|it| test(scope, it, &table));
        quote!(const #table: &[Shape] = &[#(#shapes),*]; #(#tests)*)
    });
    let private = scope.private;
    quote! {
        mod lean_samples {
            use #private::samples::{Export, Place, Shape, Variant, Width};
            #(#suites)*
        }
    }
}

fn test(scope: Scope, test: &Test, table: &Ident) -> TokenStream {
    let (Test { function, words, suspects, samples, .. }, name) = (test, ident(&test.name));
    let Some(generics) = &test.generics else {
        return quote! {
            #[::core::prelude::v1::test]
            #[ignore = "it was sampled at a type that `only` leaves out"]
            fn #name() {
                ::core::panic!("add that type to `only`");
            }
        };
    };
    let (private, lean, call) = (
        scope.private,
        &scope.context.model.functions[function].lean,
        call(scope, *function, generics),
    );
    let (path, widths) = (format!("::{name}"), test.lacks_widths.iter().map(u32::to_string));
    let (args, result) = (test.args.iter().map(|&at| at as usize), test.result as usize);
    quote! {
        #[::core::prelude::v1::test]
        #(#[cfg_attr(target_pointer_width = #widths, ignore = "no sample has this size of word")])*
        fn #name() {
            let export = Export {
                test: ::core::concat!(::core::module_path!(), #path),
                name: #lean,
                words: &[#(#words),*],
                shapes: #table,
                args: &[#(#args),*],
                result: #result,
                suspects: #suspects,
                samples: #samples,
            };
            unsafe { #private::samples::check(&export, #call) }
        }
    }
}

/// The runtime's `Call` for the function `id`.
fn call(scope: Scope, id: FunctionId, generics: &[(String, Type)]) -> TokenStream {
    let (private, function) = (scope.private, &scope.context.model.functions[&id]);
    let (given, result) = (local("given"), local("result"));
    let (params, types) = (
        generics.iter().map(|(name, _)| ident(name)),
        generics.iter().map(|(_, ty)| scope.rust(ty)),
    );
    let takes = function.params.iter().enumerate().filter_map(|(position, param)| {
        let Supply::Rust(argument) = &param.supply else { return None };
        let (name, repr) = (variable(position), scope.repr(&argument.ty));
        Some(quote!(let #name = #given.take::<#repr>();))
    });
    let operands = function.arguments().into_iter().map(|(position, _)| variable(position));
    let call =
        invoke(scope, id, &Vec::from_iter(operands.map(|name| Operand::Given(quote!(#name)))));
    let call = match kept_call(scope, id) {
        Some(kept) => quote!((if #given.are_kept() { #kept } else { #call })),
        None => call,
    };
    let (repr, checked) =
        (scope.repr(&function.outcome.value), function.is_checked().then(|| quote!(?)));
    quote! {
        |mut #given| {
            #(type #params = #types;)*
            #(#takes)*
            let #result = #call #checked;
            ::core::result::Result::Ok(<#repr as #private::boundary::Repr>::encode(&#result))
        }
    }
}

/// The variable that holds the argument for the parameter at `position`.
fn variable(position: usize) -> Ident {
    local(format_args!("arg{position}"))
}

/// The call of the function `id` on arguments that are kept or shared between threads, if it takes any that can be.
fn kept_call(scope: Scope, id: FunctionId) -> Option<TokenStream> {
    let (rt, private, result) = (scope.rt, scope.private, local("result"));
    let function = &scope.context.model.functions[&id];
    let passed = function.params.iter().enumerate().filter_map(|(at, it)| match &it.supply {
        Supply::Rust(argument) => Some((variable(at), argument)),
        _ => None,
    });
    let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
    for (position, (name, argument)) in passed.enumerate() {
        match argument.passing {
            Passing::Lent(_) if argument.name.is_some() || function.is_kept_method => {
                let (ty, repr) = (scope.rust(&argument.ty), scope.repr(&argument.ty));
                before.extend(quote!(let #name = #rt::Kept::<#ty>::new(&#name);));
                after.extend(quote!(#private::samples::reread::<#repr>(#position, &#name);));
            }
            Passing::BorrowedHandle(_) => {
                before.extend(quote!(let #name = #private::samples::contended(#name);));
            }
            _ => {}
        }
    }
    if before.is_empty() {
        return None;
    }
    let operands = function.arguments().into_iter().map(|(position, _)| variable(position));
    let operands = Vec::from_iter(operands.map(|name| Operand::Given(quote!(#name))));
    let call = invoke_on_kept(scope, id, &operands);
    Some(quote!(#before let #result = #call; #after #result))
}
