//! A test for each export that has samples. It calls the function that a user would.

mod shapes;
mod suspects;

use std::collections::{HashMap, HashSet};

use lungo_ir::Bundle;
use lungo_ir::interface::{Effect, Function, Target};
use lungo_ir::naming::Spelling;
use lungo_ir::samples::{self, Call, Samples, TypeArgument};
use lungo_ir::section::edition2::Role;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Api;
use super::forms::is_checked;
use super::params::Argument;
use super::traits::Operand;
use super::types::{Site, generic, primitive};
use super::values::{Value, local};

/// The samples of a function in the form of the runtime's `Export::samples`.
fn lines(sampled: &samples::Function) -> String {
    let mut text = String::new();
    for sample in &sampled.samples {
        text.extend(sample.word_bits.map(|bits| bits.to_string()));
        for value in &sample.values {
            let shapes = Vec::from_iter(value.shapes.iter().map(u32::to_string)).join(",");
            text.extend(["\t", &shapes, ":", &value.text]);
        }
        text.push('\n');
    }
    text
}

/// A name for the test of `function` that is not yet `taken`.
fn test_name(function: &Function, taken: &mut HashSet<String>) -> Ident {
    let parts = function.name.namespace.iter().chain([&function.name.stem]);
    let stem = Vec::from_iter(parts.map(|part| Spelling::ByCase.snake(part))).join("_");
    let mut names = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}_{n}") });
    let is_free = |name: &String| {
        syn::parse_str::<Ident>(name).is_ok() && name != "gen" && taken.insert(name.clone())
    };
    format_ident!("{}", names.find(is_free).unwrap_or_default())
}

impl Api<'_> {
    /// A statement that lets a test keep a reference to each argument of a call, which then has shared ones.
    pub fn share(&self, function: &Function, arguments: &[Argument]) -> Option<TokenStream> {
        let is_sampled =
            function.signature.effect == Effect::Pure && matches!(function.target, Target::Call(_));
        self.options.samples.as_ref().filter(|_| is_sampled)?;
        let passed =
            arguments.iter().zip(&function.signature.params).filter(|it| it.1.ty.is_some());
        let objects = passed.enumerate().filter_map(|(position, (argument, _))| {
            match argument.value.lent() {
                Value::Ref(object) => Some(quote!((#position, #object.any()))),
                _ => None,
            }
        });
        let private = &self.private;
        Some(quote!(#[cfg(test)] #private::samples::share(&[#(#objects),*]);))
    }

    /// The module of tests. `all` has the samples of each of `dumps`.
    pub fn tests(&self, dumps: &[&Bundle], all: &[Samples]) -> syn::Result<TokenStream> {
        let (private, edition) = (&self.private, self.options.edition.into());
        let (mut tables, mut tests, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
        for (position, (dump, samples)) in dumps.iter().zip(all).enumerate() {
            let table = format_ident!("SHAPES_{position}");
            let shapes = samples.found.shapes.iter().map(shapes::shape);
            tables.push(quote!(const #table: &[Shape] = &[#(#shapes),*];));
            let calls = samples.found.functions.iter().flat_map(|sampled| {
                let calls = sampled.calls.iter().filter(|call| call.edition == edition);
                calls.map(move |call| (sampled.name.as_str(), (sampled, call)))
            });
            let calls: HashMap<_, _> = calls.collect();
            for &index in &self.choice.functions {
                let function = &self.interface.functions[index];
                let is_its = std::ptr::eq(self.merged.function_sources[index], *dump)
                    && self.notes.functions[index].role == Role::Export;
                let Some(&(sampled, call)) =
                    calls.get(function.name.constant.as_str()).filter(|_| is_its)
                else {
                    continue;
                };
                let (name, lean_name) = (test_name(function, &mut taken), &function.name.text);
                let Some(closure) = self.sample_call(index, call) else {
                    tests.push(quote! {
                        #[::core::prelude::v1::test]
                        #[ignore = "it was sampled at a type that `only` leaves out"]
                        fn #name() {
                            ::core::panic!("add that type to `only`");
                        }
                    });
                    continue;
                };
                let lacks = |width: &u32| {
                    sampled.samples.iter().all(|it| it.word_bits.is_some_and(|bits| bits != *width))
                };
                let widths = [32, 64].into_iter().filter(lacks).map(|width| width.to_string());
                let (path, words, lines) = (format!("::{name}"), &sampled.words, lines(sampled));
                let suspects = self.suspects(function, dump, &sampled.replaced);
                let (args, result) =
                    (call.args.iter().map(|&at| at as usize), call.result as usize);
                tests.push(quote! {
                    #[::core::prelude::v1::test]
                    #(#[cfg_attr(target_pointer_width = #widths, ignore = "no sample has this size of word")])*
                    fn #name() {
                        let export = Export {
                            test: ::core::concat!(::core::module_path!(), #path),
                            name: #lean_name,
                            words: &[#(#words),*],
                            shapes: #table,
                            args: &[#(#args),*],
                            result: #result,
                            suspects: #suspects,
                            samples: #lines,
                        };
                        unsafe { #private::samples::check(&export, #closure) }
                    }
                });
            }
        }
        if let (true, Some(option)) = (tests.is_empty(), &self.options.samples) {
            let message = "no export here has samples\n\
                           help: `cargo lungo inspect` gives the reason for each; or remove `samples`";
            return Err(syn::Error::new(option.span, message));
        }
        Ok(quote! {
            mod lean_samples {
                use #private::samples::{Export, Place, Shape, Variant, Width};
                #(#tables)*
                #(#tests)*
            }
        })
    }

    /// The runtime's `Call` for the function at `index`, unless a type that it needs is not generated.
    fn sample_call(&self, index: usize, call: &Call) -> Option<TokenStream> {
        let (private, function, site) =
            (&self.private, &self.interface.functions[index], Site::at(1));
        let types = call.generics.iter().map(|argument| self.type_argument(argument, site));
        let (generics, types) = ((0..).map(generic), types.collect::<Option<Vec<_>>>()?);
        let generics = generics.take(types.len());
        let (given, result) = (local("_given"), local("result"));
        let passed = function.signature.params.iter().enumerate();
        let takes = passed.filter_map(|(position, param)| {
            let (name, repr) = (local(format_args!("arg{position}")), self.repr(param.ty?, site));
            Some(quote!(let #name = #given.take::<#repr>();))
        });
        let operands = self.rust_order(index).into_iter().map(|position| {
            let name = local(format_args!("arg{position}"));
            Operand::Given(quote!(#name))
        });
        let call = self.invoke(index, &Vec::from_iter(operands), site);
        let repr = self.repr(function.signature.result, self.result_site(index, site));
        let checked = is_checked(function).then(|| quote!(?));
        Some(quote! {
            |mut #given| {
                #(type #generics = #types;)*
                #(#takes)*
                let #result = #call #checked;
                ::core::result::Result::Ok(<#repr as #private::boundary::Repr>::encode(&#result))
            }
        })
    }

    fn type_argument(&self, argument: &TypeArgument, site: Site) -> Option<TokenStream> {
        use lungo_ir::interface::Builtin::{Int, Nat, String};
        let rt = self.rt;
        match argument {
            TypeArgument::Builtin(Nat) => Some(quote!(#rt::Nat)),
            TypeArgument::Builtin(Int) => Some(quote!(#rt::Int)),
            TypeArgument::Builtin(String) => Some(quote!(#rt::__private::alloc::string::String)),
            TypeArgument::Builtin(builtin) => primitive(*builtin).map(|name| quote!(#name)),
            TypeArgument::Named(identity) => {
                let def =
                    self.choice.defs.iter().find(|def| self.def(**def).identity == *identity)?;
                Some(self.path(*def, site))
            }
        }
    }
}
