//! The function through which compiled code calls the user's Rust for an extern.
//!
//! The user's function is called from one whose signature names no lifetime and, for a generic extern, no
//! type. So it can keep no borrow, and cannot tell which types it was given.

use lungo_compiler::paths;
use lungo_ir::code::Param;
use lungo_ir::interface::{Builtin, Effect, Signature, Ty, TyId};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::Supplied;
use crate::api::Api;
use crate::api::functions::allowance;
use crate::api::types::{Site, generic};
use crate::api::values::{Value, local, scalar};
use crate::options::Implementation;

/// One argument on its way to the user's function.
struct Crossing {
    /// Binds its variable to what it is made from.
    setup: TokenStream,
    /// The argument.
    value: TokenStream,
    ty: TokenStream,
    /// Whether it is in an `Option`, from which the user's function takes it or borrows it.
    is_offered: bool,
}

impl Api<'_> {
    /// The kind of object of `ty` and the method that lends its contents, if Rust can read them in place.
    fn lender(&self, ty: TyId) -> Option<(TokenStream, TokenStream)> {
        Some(match self.ty(ty) {
            Ty::Builtin(Builtin::String) => (quote!(Str), quote!(as_str)),
            Ty::Builtin(Builtin::ByteArray) => (quote!(Bytes), quote!(items)),
            Ty::Builtin(Builtin::FloatArray) => (quote!(Floats), quote!(items)),
            _ => return None,
        })
    }

    /// Whether `ty` has a wrapper that the user's function may take or return in the place of its contents.
    pub fn is_wrapped(&self, ty: TyId) -> bool {
        match self.ty(ty) {
            Ty::Builtin(Builtin::ByteArray | Builtin::FloatArray) => self.edition.lends_to_externs,
            Ty::Named { def, .. } => self.hosted.contains_key(def),
            _ => false,
        }
    }

    fn crossing(&self, ty: TyId, param: Param, arg: &Ident) -> Crossing {
        let (private, site) = (&self.private, Site::at(0));
        let given = self.wrap(quote!(#arg), param.ty, param.borrowed);
        let lender = self.lender(ty);
        if self.is_wrapped(ty) && !(param.borrowed && lender.is_some()) {
            let (wrapper, value) =
                (self.rust(ty, site.lending()), self.decode(ty, &given, site.lending()));
            return Crossing {
                setup: quote!(let mut #arg = ::core::option::Option::Some(unsafe { #value });),
                value: quote!(&mut #arg),
                ty: quote!(&mut ::core::option::Option<#wrapper>),
                is_offered: true,
            };
        }
        let (held, value) = match (lender, &given) {
            (Some((kind, method)), Value::Ref(object)) => {
                (quote!(#object.cast::<#private::#kind>()), quote!(#arg.#method()))
            }
            (Some((kind, method)), Value::Own(object)) => {
                (quote!(#object.cast::<#private::#kind>()), quote!(#arg.lend().#method()))
            }
            _ if self.borrowed(ty, site).is_some() => {
                (self.decode(ty, &given, site), quote!(&#arg))
            }
            _ => (self.decode(ty, &given, site), quote!(#arg)),
        };
        let ty = self.borrowed(ty, site).unwrap_or_else(|| self.rust(ty, site));
        Crossing { setup: quote!(let #arg = unsafe { #held };), value, ty, is_offered: false }
    }

    /// `value`, which the user's function returned for `ty`, with each wrapper that it left out put in.
    fn wrapped(&self, ty: TyId, value: &TokenStream) -> TokenStream {
        let part = local("part");
        let inside = |ty: &TyId| self.wrapped(*ty, &quote!(#part));
        match self.ty(ty) {
            _ if self.is_wrapped(ty) => quote!(::core::convert::Into::into(#value)),
            Ty::Option(item) => {
                let item = inside(item);
                quote!(::core::option::Option::map(#value, |#part| #item))
            }
            Ty::Except { error, ok } => {
                let (error, ok) = (inside(error), inside(ok));
                quote!(::core::result::Result::map(#value, |#part| #ok).map_err(|#part| #error))
            }
            Ty::Prod(..) => {
                let types = self.tuple(ty);
                let names: Vec<_> =
                    (0..types.len()).map(|it| local(format_args!("part{it}"))).collect();
                let parts =
                    types.iter().zip(&names).map(|(ty, name)| self.wrapped(*ty, &quote!(#name)));
                quote!({ let (#(#names),*) = #value; (#(#parts),*) })
            }
            _ => value.clone(),
        }
    }

    /// Binds `caller` to a function of `crossings` that calls the user's.
    fn caller(
        &self,
        implementation: &Implementation,
        signature: &Signature,
        crossings: &[Crossing],
    ) -> TokenStream {
        let (rt, private, function) = (self.rt, &self.private, &implementation.function);
        let (caller, types) = (local("caller"), crossings.iter().map(|it| &it.ty));
        let output = self.returned(signature.effect, signature.result, self.extern_site());
        if !self.edition.lends_to_externs {
            return quote!(let #caller: fn(#(#types),*) -> #output = #function;);
        }
        let names: Vec<_> = (0..crossings.len()).map(|it| local(format_args!("arg{it}"))).collect();
        let args = crossings.iter().zip(&names).map(|(crossing, name)| match crossing.is_offered {
            true => quote!(#private::boundary::Accept::accept(#name)),
            false => quote!(#name),
        });
        let (call, part) = (quote!(#function(#(#args),*)), local("part"));
        let result = match signature.effect {
            Effect::Pure | Effect::BaseIo => self.wrapped(signature.result, &call),
            Effect::Io | Effect::Eio(_) => {
                let mut result = call;
                let ok = self.wrapped(signature.result, &quote!(#part));
                result = quote!(::core::result::Result::map(#result, |#part| #ok));
                let error =
                    signature.effect.error().map(|ty| self.wrapped(ty, &quote!(#part))).into_iter();
                quote!(#result #(.map_err(|#part| #error))*)
            }
        };
        // `LeanType` is `'static`, with which a function could keep a value for a call at another type.
        let bound = implementation.promise.map(|_| quote!(+ #rt::LeanType));
        let params: Vec<_> = (0..signature.generics).map(generic).collect();
        let allowance = allowance(crossings.len());
        quote! {
            #[inline]
            #allowance
            fn __lungo_call<#(#params: ::core::clone::Clone #bound),*>(#(#names: #types),*) -> #output { #result }
            let #caller = __lungo_call::<#(#params),*>;
        }
    }

    /// Where the result of an extern is written.
    pub fn extern_site(&self) -> Site {
        if self.edition.lends_to_externs { Site::at(0).lending() } else { Site::at(0) }
    }

    /// The function that compiled code calls for an extern, which calls the user's.
    pub fn implement(&self, &Supplied { entry, decl: id, signature }: &Supplied) -> TokenStream {
        let (private, decl, name) =
            (&self.private, &self.code.decls[id.index()], paths::foreign(id));
        let raw_type = |ty| scalar(ty).unwrap_or_else(|| quote!(#private::Obj));
        let (mut params, mut crossings) = (Vec::new(), Vec::new());
        for (index, param) in decl.params.iter().enumerate() {
            let (arg, raw) = (local(format_args!("arg{index}")), raw_type(param.ty));
            let ty = signature.params.get(index).and_then(|param| param.ty);
            params.push(if ty.is_some() { quote!(#arg: #raw) } else { quote!(_: #raw) });
            crossings.extend(ty.map(|ty| self.crossing(ty, *param, &arg)));
        }
        // With the user's own span, this is the `unsafe` that `forbid(unsafe_code)` should see.
        let promise = entry.value.promise.map(
            |word| quote_spanned!(word.span=> unsafe { #private::boundary::promise_purity() };),
        );
        let stand_ins = (0..signature.generics).map(|index| {
            let name = generic(index);
            quote!(type #name = #private::boundary::Abstract<#index>;)
        });
        let (binding, caller) = (self.caller(&entry.value, signature, &crossings), local("caller"));
        let (setups, args) =
            (crossings.iter().map(|it| &it.setup), crossings.iter().map(|it| &it.value));
        let (returned, raw) = (local("returned"), raw_type(decl.result));
        let outcome =
            self.encode_outcome(signature.effect, signature.result, &returned, self.extern_site());
        let (outcome, allowance) =
            (self.raw(&outcome, decl.result, false), allowance(params.len()));
        quote! {
            #[inline]
            #allowance
            unsafe fn #name(#(#params),*) -> #raw {
                #promise
                #(#stand_ins)*
                #binding
                #(#setups)*
                #private::catch_up();
                let #returned = #caller(#(#args),*);
                unsafe { #outcome }
            }
        }
    }
}
