//! The Rust function for each export and for each constructor of a handle.

use lungo_ir::interface::{Builtin, Effect, Function, Guard, Target, Ty, TyId};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Api;
use super::names::{Holder, Scope};
use super::params::Argument;
use super::types::{Site, generic, primitive};
use super::values::{Value, local};
use crate::rustdoc;

fn guards(function: &Function) -> impl Iterator<Item = (usize, &Guard)> {
    let params = function.signature.params.iter().enumerate();
    params.filter_map(|(index, param)| Some((index, param.guard.as_ref()?)))
}

pub fn is_checked(function: &Function) -> bool {
    guards(function).any(|(_, guard)| guard.check.is_some())
}

fn is_unsafe(function: &Function) -> bool {
    function.is_unsafe || guards(function).any(|(_, guard)| guard.check.is_none())
}

/// The `# Errors` and `# Safety` sections.
fn conditions(function: &Function) -> TokenStream {
    let propositions = |checked: bool| {
        let guards = guards(function).filter(|(_, guard)| guard.check.is_some() == checked);
        let lines: Vec<_> = guards.map(|(_, guard)| guard.proposition.as_str()).collect();
        (!lines.is_empty()).then(|| rustdoc::code_block(&lines.join("\n")))
    };
    let (mut errors, mut safety) = (Vec::new(), Vec::new());
    errors.extend(
        propositions(true).map(|all| format!("A `Precondition`, unless this holds:\n\n{all}")),
    );
    if matches!(function.signature.effect, Effect::Io | Effect::Eio(_)) {
        errors.push("What the Lean action throws.".to_owned());
    }
    safety.extend(
        propositions(false).map(|all| format!("Lean assumes this, and cannot check it:\n\n{all}")),
    );
    if function.is_unsafe {
        safety
            .push("This is an `unsafe def`, so Lean vouches for nothing that it does.".to_owned());
    }
    let sections =
        [("Errors", errors), ("Safety", safety)].into_iter().filter(|(_, text)| !text.is_empty());
    let sections = sections.map(|(title, text)| format!("# {title}\n\n{}\n", text.join("\n\n")));
    quote!(#(#[doc = #sections] #[doc = ""])*)
}

impl Api<'_> {
    /// The path of the function at `index` in the interface.
    pub fn function_path(&self, index: usize, site: Site) -> TokenStream {
        let function = &self.interface.functions[index];
        let name = self.names.value(&function.name.text, &function.name.stem);
        if let Some(owner) = function.owner.map(|ty| self.rust(ty, site)) {
            return quote!(<#owner>::#name);
        }
        let (root, module) = (site.root(), self.names.module(&function.name));
        quote!(#root #(::#module)* ::#name)
    }

    /// The function at `index` in the interface, and the module that it goes in.
    pub fn function(&self, index: usize) -> (Vec<Ident>, TokenStream) {
        let function = &self.interface.functions[index];
        let owner = match function.owner.map(|ty| self.ty(ty)) {
            Some(Ty::Named { def, .. }) => Some(*def),
            _ => None,
        };
        let module = self.names.module(owner.map_or(&function.name, |def| &self.def(def).name));
        let site = Site::at(module.len());
        let name = self.names.value(&function.name.text, &function.name.stem);
        let scope = owner.map_or(Scope::Functions(module.clone()), Scope::Members);
        self.names.claim(scope, &name, Holder::Lean(function.name.text.clone()));

        let (outer, own) = self.generics(function);
        let arguments = self.arguments(function, site);
        let mut declarations: Vec<_> =
            arguments.iter().map(|argument| &argument.declaration).collect();
        if let Some(receiver) = function.receiver {
            declarations[..=receiver as usize].rotate_right(1);
        }
        let declarations = declarations.into_iter().flatten();
        let docs =
            rustdoc::attributes(self.merged.function_sources[index], &function.name.constant);
        let (conditions, body) = (conditions(function), self.body(function, &arguments, site));
        let (output, must_use) = self.output_of(function, site);
        let keyword = is_unsafe(function).then(|| quote!(unsafe));
        let item = quote! {
            #docs #conditions #must_use
            #[inline]
            pub #keyword fn #name<#(#own),*>(#(#declarations),*) #output { #body }
        };
        let Some(owner) = function.owner.map(|ty| self.rust(ty, site)) else {
            return (module, item);
        };
        (module, quote!(impl<#(#outer),*> #owner { #item }))
    }

    /// The type parameters of the `impl` block, and those of the function itself.
    fn generics(&self, function: &Function) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let (rt, mut outer, mut own) = (self.rt, Vec::new(), Vec::new());
        for index in 0..function.signature.generics {
            let mentions = |ty: TyId| self.forms.mentions(ty, &mut |ty| *ty == Ty::Param(index));
            let name = generic(index);
            if function.owner.is_some_and(mentions) {
                outer.push(quote!(#name: #rt::LeanType));
            } else if function.signature.types().any(mentions) {
                own.push(quote!(#name: #rt::LeanType));
            }
        }
        (outer, own)
    }

    /// The return type, and `#[must_use]` if the result is all that a call gives.
    fn output_of(&self, function: &Function, site: Site) -> (TokenStream, Option<TokenStream>) {
        let (rt, signature) = (self.rt, &function.signature);
        let returned = self.returned(signature.effect, signature.result, site);
        match (signature.effect, self.ty(signature.result)) {
            _ if is_checked(function) => {
                (quote!(-> ::core::result::Result<#returned, #rt::Precondition>), None)
            }
            (Effect::Pure | Effect::BaseIo, Ty::Builtin(Builtin::Unit)) => (quote!(), None),
            (Effect::Pure, result) if !matches!(result, Ty::Except { .. }) => {
                (quote!(-> #returned), Some(quote!(#[must_use])))
            }
            _ => (quote!(-> #returned), None),
        }
    }

    fn body(&self, function: &Function, arguments: &[Argument], site: Site) -> TokenStream {
        let signature = &function.signature;
        let start = self.start_of(function);
        let setup = arguments.iter().map(|argument| &argument.setup);
        let checks =
            guards(function).map(|(index, guard)| self.check(function, guard, index, arguments));
        let values: Vec<_> = arguments.iter().map(|argument| argument.value.clone()).collect();
        let value = match (function.target, self.ty(signature.result)) {
            (Target::Call(decl), _) => self.call(decl, &values),
            (Target::Construct(tag), Ty::Named { def, .. }) => {
                let ctor = &self.def(*def).ctors[tag as usize];
                Value::Own(self.construct(ctor, &values[values.len() - ctor.fields.len()..]))
            }
            (Target::Construct(_), _) => Value::Erased,
        };
        let mut result = self.decode_outcome(signature.effect, signature.result, &value, site);
        if is_checked(function) {
            result = quote!(::core::result::Result::Ok(#result));
        }
        let is_scalar = |ty: TyId| match self.ty(ty) {
            Ty::Builtin(builtin) => *builtin == Builtin::Unit || primitive(*builtin).is_some(),
            _ => self.is_enumeration(ty),
        };
        let (private, guard) = (&self.private, local("_settle"));
        let settle = (!signature.types().all(is_scalar))
            .then(|| quote!(let #guard = #private::boundary::Settle;));
        let share = self.share(function, arguments);
        quote!(#start #settle #(#setup)* #share unsafe { #(#checks)* #result })
    }

    /// Runs the initialisers. An `IO` function returns their failure as its own.
    fn start_of(&self, function: &Function) -> TokenStream {
        if function.signature.effect != Effect::Io {
            return self.start();
        }
        let (initialize, error) = (lungo_compiler::paths::initialize(), local("error"));
        let mut failure = quote!(::core::result::Result::Err(#error));
        if is_checked(function) {
            failure = quote!(::core::result::Result::Ok(#failure));
        }
        quote!(if let ::core::result::Result::Err(#error) = #initialize { return #failure; })
    }

    /// Returns a `Precondition` unless the `guard` of the parameter at `index` holds.
    fn check(
        &self,
        function: &Function,
        guard: &Guard,
        index: usize,
        arguments: &[Argument],
    ) -> TokenStream {
        let Some(check) = guard.check else { return quote!() };
        let lent: Vec<_> =
            arguments[..=index].iter().map(|argument| argument.value.lent()).collect();
        let holds = self.raw(&self.call(check, &lent), lungo_ir::code::Type::U8, true);
        let (private, name, proposition) = (&self.private, &function.name.text, &guard.proposition);
        let kept = arguments.iter().filter_map(|argument| {
            let (ty, object) = (argument.moved.as_ref()?, self.own(&argument.value));
            Some(quote!(.keep::<#ty>(#object)))
        });
        quote! {
            if #holds == 0 {
                return ::core::result::Result::Err(#private::boundary::refuse(#name, #proposition) #(#kept)*);
            }
        }
    }
}
