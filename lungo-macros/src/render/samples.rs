//! The module of tests for `samples = true`.

mod shapes;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::functions::{Operand, invoke};
use super::scope::{Context, Scope, ident, local};
use crate::model::{FunctionId, Suite, Supply, Test, Type};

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
    let (given, result, variable) =
        (local("given"), local("result"), |at: usize| local(format_args!("arg{at}")));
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
