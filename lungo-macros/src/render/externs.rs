//! The function through which compiled code calls the user's Rust for an extern.
//!
//! The user's function is called from a wrapper whose signature names no lifetime and, for a generic extern, no
//! type. So it can hold on to no borrow, and cannot tell which types it was given.

use lungo_compiler::paths;
use lungo_ir::interface::Builtin;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::functions::allowance;
use super::scope::{Context, Scope, idents, local};
use super::values::{self, Value, scalar};
use crate::model::{Crossing, Effect, Extern, Sequence, Type, Wrapping};

/// One argument on its way to the user's function.
struct Argument {
    /// Binds its variable to what it is made from.
    setup: TokenStream,
    value: TokenStream,
    ty: TokenStream,
    /// Whether it is in an `Option`, from which the user's function takes it or borrows it.
    is_offered: bool,
}

fn argument(scope: Scope, crossing: &Crossing, given: &Value, arg: &Ident) -> Option<Argument> {
    let private = scope.private;
    let decoded = |ty: &Type| values::decode(scope, ty, given);
    let (held, value, ty) = match crossing {
        Crossing::Erased => return None,
        Crossing::Offered(ty) => {
            let (wrapper, value) = (scope.rust(ty), decoded(ty));
            return Some(Argument {
                setup: quote!(let mut #arg = ::core::option::Option::Some(unsafe { #value });),
                value: quote!(&mut #arg),
                ty: quote!(&mut ::core::option::Option<#wrapper>),
                is_offered: true,
            });
        }
        Crossing::InPlace(ty) => {
            let (kind, contents) = match ty {
                Type::Builtin(Builtin::String) => (quote!(Str), quote!(as_str)),
                Type::Vec(Sequence::Bytes) => (quote!(Bytes), quote!(items)),
                _ => (quote!(Floats), quote!(items)),
            };
            let (object, lent) = match given {
                Value::Ref(object) => (object.clone(), quote!(#arg)),
                other => (other.own(scope), quote!(#arg.lend())),
            };
            (
                quote!(#object.cast::<#private::#kind>()),
                quote!(#lent.#contents()),
                scope.borrowed(ty),
            )
        }
        Crossing::Borrowed(ty) => (decoded(ty), quote!(&#arg), scope.borrowed(ty)),
        Crossing::Value(ty) => (decoded(ty), quote!(#arg), scope.rust(ty)),
    };
    Some(Argument { setup: quote!(let #arg = unsafe { #held };), value, ty, is_offered: false })
}

/// `value`, which the user's function returned, with each wrapper that it left out put in.
fn wrapped(wrapping: &Wrapping, value: &TokenStream) -> TokenStream {
    match wrapping {
        Wrapping::None => value.clone(),
        Wrapping::Whole => quote!(::core::convert::Into::into(#value)),
        Wrapping::Option(item) => {
            let item = wrapper(item);
            quote!(::core::option::Option::map(#value, #item))
        }
        Wrapping::Result(sides) => wrapped_result(sides, value),
        Wrapping::Tuple(parts) => {
            let names =
                Vec::from_iter((0..parts.len()).map(|index| local(format_args!("part{index}"))));
            let parts = parts.iter().zip(&names).map(|(part, name)| wrapped(part, &quote!(#name)));
            quote!({ let (#(#names),*) = #value; (#(#parts),*) })
        }
    }
}

/// [`wrapped`], as a closure.
fn wrapper(wrapping: &Wrapping) -> TokenStream {
    let part = local("part");
    let body = wrapped(wrapping, &quote!(#part));
    quote!(|#part| #body)
}

fn wrapped_result(sides: &[Wrapping; 2], value: &TokenStream) -> TokenStream {
    let [ok, error] = sides.each_ref().map(wrapper);
    quote!(::core::result::Result::map(#value, #ok).map_err(#error))
}

/// `__lungo_call`, which takes `arguments` and calls the user's function.
fn caller(scope: Scope, external: &Extern, arguments: &[Argument]) -> TokenStream {
    let (Scope { rt, private, .. }, entry) =
        (scope, &scope.context.options.externs[external.entry].value);
    let names = Vec::from_iter((0..arguments.len()).map(|index| local(format_args!("arg{index}"))));
    let args = arguments.iter().zip(&names).map(|(argument, name)| match argument.is_offered {
        true => quote!(#private::boundary::Accept::accept(#name)),
        false => quote!(#name),
    });
    let function = &entry.function;
    let result = match external.outcome.effect {
        Effect::Pure | Effect::BaseIo => {
            wrapped(&external.wrapping[0], &quote!(#function(#(#args),*)))
        }
        Effect::Io | Effect::Eio(_) => {
            wrapped_result(&external.wrapping, &quote!(#function(#(#args),*)))
        }
    };
    // `LeanType` implies `'static`, which would let a function store a value and return it from a call at another type.
    let bound = entry.promise.map(|_| quote!(+ #rt::LeanType));
    let (params, types) =
        (idents(&external.generics), arguments.iter().map(|argument| &argument.ty));
    let (allowance, output) = (allowance(arguments.len()), scope.returned(&external.outcome));
    quote! {
        #[inline]
        #allowance
        fn __lungo_call<#(#params: ::core::clone::Clone #bound),*>(#(#names: #types),*) -> #output { #result }
    }
}

/// The function that compiled code calls, in the module of the invocation.
pub fn shim(context: &Context, external: &Extern) -> TokenStream {
    let (scope, decl) = (context.outer(&[]), &context.code.decls[external.decl.index()]);
    let (private, name) = (scope.private, paths::foreign(external.decl));
    let raw_type = |ty| scalar(ty).unwrap_or_else(|| quote!(#private::Obj));
    let (mut params, mut owners, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (param, crossing)) in decl.params.iter().zip(&external.params).enumerate() {
        let (arg, raw) = (local(format_args!("arg{index}")), raw_type(param.ty));
        params.push(quote!(#arg: #raw));
        let mut given = Value::from_raw(scope, quote!(#arg), param.ty, param.borrowed);
        // Each reference has an owner before any conversion can unwind.
        if let (Value::Own(own), false) = (&given, matches!(crossing, Crossing::Erased)) {
            owners.push(quote!(let #arg = unsafe { #own };));
            given = Value::Own(quote!(#arg));
        }
        arguments.extend(argument(scope, crossing, &given, &arg));
    }
    // With the user's own span, this is the `unsafe` that `forbid(unsafe_code)` should see.
    let promise = context.options.externs[external.entry].value.promise;
    let promise = promise
        .map(|word| quote_spanned!(word.span=> unsafe { #private::boundary::promise_purity() };));
    let (generics, numbers) = (idents(&external.generics), 0..external.generics.len() as u32);
    let (caller, returned, raw) =
        (caller(scope, external, &arguments), local("returned"), raw_type(decl.result));
    let (setups, args) =
        (arguments.iter().map(|it| &it.setup), arguments.iter().map(|it| &it.value));
    let outcome =
        values::encode_outcome(scope, &external.outcome, &returned).raw(scope, decl.result, false);
    let allowance = allowance(params.len());
    quote! {
        #[inline]
        #allowance
        unsafe fn #name(#(#params),*) -> #raw {
            #promise
            #(type #generics = #private::boundary::Abstract<#numbers>;)*
            #caller
            #private::shielded(|| {
                #(#owners)*
                #(#setups)*
                #private::catch_up();
                let #returned = __lungo_call::<#(#generics),*>(#(#args),*);
                unsafe { #outcome }
            })
        }
    }
}
