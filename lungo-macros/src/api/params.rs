//! The parameters of a generated function: how Rust passes each, and how it becomes a Lean value.

use std::collections::HashSet;

use lungo_ir::interface::{Builtin, Effect, Function, Param, Target, Ty, TyId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Api;
use super::forms::is_named;
use super::types::Site;
use super::values::{Value, local};

/// How Rust passes a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Absent,
    Value,
    Reference,
}

/// One parameter, ready to be spliced.
pub struct Argument {
    /// Its place in the Rust signature, unless it is erased or an instance.
    pub declaration: Option<TokenStream>,
    pub passing: Passing,
    /// Statements that convert it.
    pub setup: TokenStream,
    /// Its Lean value after those.
    pub value: Value,
    /// Its Rust type, if it is a handle that the call takes by value.
    pub moved: Option<TokenStream>,
}

impl Api<'_> {
    /// Names for the parameters of `function`, all different.
    fn parameter_names(&self, function: &Function) -> Vec<Ident> {
        let (mut taken, mut position) = (HashSet::new(), 0_usize);
        let name = |param: &Param| {
            let named = param.name.as_deref().map(|name| self.names.parameter(name));
            let mut name = named.unwrap_or_else(|| format_ident!("arg{position}"));
            while !taken.insert(name.clone()) {
                name = format_ident!("{}_{position}", name);
            }
            position += usize::from(param.ty.is_some());
            name
        };
        function.signature.params.iter().map(name).collect()
    }

    /// The parameter of the function at `index` that is its `self`.
    pub fn receiver(&self, index: usize) -> Option<usize> {
        self.method_of(index).and(self.interface.functions[index].receiver).map(|it| it as usize)
    }

    /// The positions of the parameters that Rust passes to the function at `index`, in Rust's order.
    pub fn rust_order(&self, index: usize) -> Vec<usize> {
        let (params, order) =
            (&self.interface.functions[index].signature.params, &self.notes.functions[index].order);
        let mut passed: Vec<_> = (0..params.len()).filter(|it| params[*it].ty.is_some()).collect();
        let receiver = self.receiver(index);
        passed.sort_by_key(|it| (receiver != Some(*it), order.get(*it)));
        passed
    }

    /// Each parameter of the function at `index`, in Lean's order.
    pub fn arguments(&self, index: usize, site: Site) -> Vec<Argument> {
        let (function, instances) =
            (&self.interface.functions[index], &self.notes.functions[index].instances);
        let names = self.parameter_names(function);
        let name = |position| (self.receiver(index) != Some(position)).then(|| &names[position]);
        let borrowed_handle = |(position, param): (usize, &Param)| {
            param.ty.filter(|ty| self.forms.is_handle(*ty) && !self.updates(function, *ty))?;
            Some(name(position).map_or(quote!(self), |name| quote!(#name)))
        };
        let params = function.signature.params.iter();
        let handles = Vec::from_iter(params.clone().enumerate().map(borrowed_handle));
        let argument = |(position, param): (usize, &Param)| {
            let lean = local(format_args!("lean{position}"));
            if let Some(ty) = param.ty {
                let transient = || self.is_transient((index, position), &handles, site);
                return self.argument(function, ty, name(position), (&lean, &transient), site);
            }
            let (setup, value) = match instances.iter().find(|(at, _)| *at as usize == position) {
                Some((_, bound)) => {
                    let dictionary = self.dictionary(bound, site);
                    (quote!(let #lean = #dictionary;), Value::Own(quote!(#lean)))
                }
                None => (quote!(), Value::Erased),
            };
            Argument { declaration: None, passing: Passing::Absent, setup, value, moved: None }
        };
        params.enumerate().map(argument).collect()
    }

    /// Whether `function` takes the handle `ty` by value, as it does if the result can hold another.
    fn updates(&self, function: &Function, ty: TyId) -> bool {
        let same = |other: &Ty| match self.ty(ty) {
            Ty::Named { def, .. } => is_named(other, *def),
            own => other == own,
        };
        matches!(function.target, Target::Construct(_))
            || self.forms.contains(function.signature.result, same)
    }

    /// The parameter `name` of type `ty`, or without a name the receiver, converted into `lean`.
    /// `transient` gives the condition under which the call keeps no part of it.
    fn argument(
        &self,
        function: &Function,
        ty: TyId,
        name: Option<&Ident>,
        (lean, transient): (&Ident, &dyn Fn() -> TokenStream),
        site: Site,
    ) -> Argument {
        let (rt, private) = (self.rt, &self.private);
        let variable = name.map_or(quote!(self), |name| quote!(#name));
        let (owned, repr) = (self.rust(ty, site), self.repr(ty, site));
        let by_value = |ty: &TokenStream| name.map_or(quote!(self), |name| quote!(#name: #ty));
        let by_reference = |ty: &TokenStream| name.map_or(quote!(&self), |name| quote!(#name: #ty));
        let (mut moved, mut passing) = (None, Passing::Value);
        let (declaration, value) = match (self.ty(ty), self.borrowed(ty, site)) {
            (Ty::Builtin(Builtin::Nat | Builtin::Int), _) => {
                let converted = quote!(::core::convert::Into::<#owned>::into(#variable));
                (
                    by_value(&quote!(impl ::core::convert::Into<#owned>)),
                    self.encode(ty, &converted, site),
                )
            }
            (Ty::Fn { params, effect, result }, _) if *effect != Effect::Pure => {
                let (bound, closure) = self.callback(params, *effect, *result, &variable, site);
                (by_value(&bound), closure)
            }
            _ if self.forms.is_handle(ty) && self.updates(function, ty) => {
                moved = Some(owned.clone());
                (by_value(&owned), Value::Own(quote!(#rt::Handle::into_object(#variable))))
            }
            (_, Some(borrowed)) if self.forms.is_handle(ty) => {
                passing = Passing::Reference;
                let transient = transient();
                let object = quote!(unsafe { #private::boundary::read(#variable, #transient) });
                (by_reference(&borrowed), Value::Ref(object))
            }
            (_, Some(borrowed)) => {
                passing = Passing::Reference;
                let encode = |value: &TokenStream| match self.ty(ty) {
                    Ty::Named { .. } => self.own(&self.encode(ty, &quote!(*#value), site)),
                    Ty::Builtin(Builtin::String) => {
                        quote!(#private::Own::<#private::Str>::from_text(#value).any())
                    }
                    _ => quote!(<#repr>::from_slice(#value)),
                };
                if self.edition.keeps && (name.is_some() || site.is_on_kept()) {
                    let (value, transient) = (local("value"), transient());
                    let (lent, encode) =
                        (name.map_or(quote!(&self.0), |_| variable), encode(&quote!(#value)));
                    let object = quote!(unsafe { #private::boundary::lend::<#repr>(#lent, #transient, |#value| #encode) });
                    (
                        by_reference(&quote!(&(impl #rt::Lend<#owned> + ?::core::marker::Sized))),
                        Value::Own(object),
                    )
                } else {
                    (by_reference(&borrowed), Value::Own(encode(&variable)))
                }
            }
            // The block moves it, so that a handle inside is released before the call.
            (_, None) => (by_value(&owned), self.encode(ty, &quote!({ #variable }), site)),
        };
        let (converted, value) = match value {
            Value::Number(converted, ty) => (converted, Value::Number(quote!(#lean), ty)),
            Value::Ref(converted) => (converted, Value::Ref(quote!(#lean))),
            other => (self.own(&other), Value::Own(quote!(#lean))),
        };
        Argument {
            declaration: Some(declaration),
            passing,
            setup: quote!(let #lean = #converted;),
            value,
            moved,
        }
    }

    /// The `impl Fn` that stands for a Lean action, and the Lean closure that calls `function`.
    fn callback(
        &self,
        params: &[TyId],
        effect: Effect,
        result: TyId,
        function: &TokenStream,
        site: Site,
    ) -> (TokenStream, Value) {
        let private = &self.private;
        let (types, output) =
            (params.iter().map(|ty| self.rust(*ty, site)), self.returned(effect, result, site));
        // Lean may keep the closure, and call it from any of its tasks.
        let bound = quote! {
            impl ::core::ops::Fn(#(#types),*) -> #output + ::core::marker::Send + ::core::marker::Sync + 'static
        };
        let objects: Vec<_> =
            (0..params.len()).map(|index| local(format_args!("object{index}"))).collect();
        let args = params
            .iter()
            .zip(&objects)
            .map(|(ty, object)| self.decode(*ty, &Value::Own(quote!(#object)), site));
        let returned = local("returned");
        let outcome = self.own(&self.encode_outcome(effect, result, &returned, site));
        let arity = params.len() + 1;
        let closure = quote! {
            #private::Own::<#private::Closure>::from_fn(move |[#(#objects,)* _]: [#private::Own; #arity]| {
                let #returned = #function(#(unsafe { #args }),*);
                #outcome
            }).any()
        };
        (bound, Value::Own(closure))
    }
}
