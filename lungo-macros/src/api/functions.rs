//! The Rust function for each export and for each constructor of a handle.

use lungo_ir::interface::{Builtin, DefId, Effect, Function, Guard, Target, Ty, TyId};
use lungo_ir::naming::Item;
use lungo_ir::section::edition2::Role;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Api;
use super::forms::{guards, is_checked, is_unsafe};
use super::params::Argument;
use super::types::{Site, generic, primitive};
use super::values::{Value, local};
use crate::rustdoc;

/// What keeps Clippy quiet about a function of `count` parameters. An `allow` where there is no need would
/// clash with a user's `forbid`.
pub fn allowance(count: usize) -> Option<TokenStream> {
    (count > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]))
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
    /// The type that has the function at `index` among its associated functions.
    pub fn method_of(&self, index: usize) -> Option<DefId> {
        self.merged
            .owner(&self.interface.functions[index])
            .filter(|def| self.can_have_methods(*def))
    }

    /// The module that the function at `index` goes in.
    fn home(&self, index: usize) -> Vec<Ident> {
        let own = &self.interface.functions[index].name;
        self.names.module(self.method_of(index).map_or(own, |def| &self.def(def).name))
    }

    /// How code at `site` names the function at `index`.
    pub fn function_path(&self, index: usize, site: Site) -> TokenStream {
        let name = self.names.of(Item::Function(index));
        match self.method_of(index).and(self.interface.functions[index].owner) {
            Some(owner) => {
                let owner = self.rust(owner, site);
                quote!(<#owner>::#name)
            }
            None => {
                let (root, module) = (site.root(), self.home(index));
                quote!(#root #(::#module)* ::#name)
            }
        }
    }

    fn function_docs(&self, index: usize) -> TokenStream {
        let (function, source) =
            (&self.interface.functions[index], self.merged.function_sources[index]);
        let item = Item::Function(index);
        let summary = match self.notes.functions[index].role {
            Role::Export | Role::Constructor(_) => {
                let (docs, bodies) = (
                    self.item_docs(source, &function.name, item),
                    self.unsupplied(source, &function.name.constant),
                );
                return quote!(#docs #bodies);
            }
            Role::Index(_) => {
                format!("The index {} of its type.", rustdoc::inline_code(&function.name.stem))
            }
            Role::New => "A value with Lean's default for each field that has one.".to_owned(),
            Role::Insert => {
                "The collection with one more item. It is updated in place unless a clone is alive."
                    .to_owned()
            }
            Role::Contains => "Whether the item is in the collection.".to_owned(),
            _ => return quote!(),
        };
        let remark = self.names.remark(item).into_iter();
        quote!(#[doc = #summary] #[doc = ""] #(#[doc = #remark] #[doc = ""])*)
    }

    /// The function at `index` in the interface, and the module that it goes in.
    pub fn function(&self, index: usize) -> (Vec<Ident>, TokenStream) {
        let module = self.home(index);
        let site = Site::at(module.len());
        let mut items = self.function_at(index, site);
        if self.is_kept_method(index) {
            items.extend(self.function_at(index, site.on_kept()));
        }
        (module, items)
    }

    fn function_at(&self, index: usize, site: Site) -> TokenStream {
        let (function, name) =
            (&self.interface.functions[index], self.names.of(Item::Function(index)));
        let result = self.result_site(index, site);
        let owner = self.method_of(index).and(function.owner);
        let (outer, own) = self.generics(index, owner);
        let (arguments, order) = (self.arguments(index, site), self.rust_order(index));
        let declarations = order.iter().map(|position| &arguments[*position].declaration);
        let predicates = self.member_predicates(&[index], site);
        let (body, (output, must_use)) =
            (self.body(function, &arguments, result), self.output_of(function, result));
        let (keyword, allowance) =
            (is_unsafe(function).then(|| quote!(unsafe)), allowance(order.len()));
        let public = self.names.public(Item::Function(index)).map(|_| {
            let (docs, conditions) = (self.function_docs(index), conditions(function));
            quote!(#docs #conditions #must_use pub)
        });
        let item = quote! {
            #[inline]
            #allowance #public #keyword fn #name<#(#own),*>(#(#declarations),*) #output where #predicates { #body }
        };
        let Some(owner) = owner.map(|ty| self.rust(ty, site)) else {
            return item;
        };
        let root = site.root();
        let owner = if site.is_on_kept() { quote!(#root::__Kept<#owner>) } else { owner };
        quote!(impl<#(#outer),*> #owner { #item })
    }

    /// The type parameters of the `impl` block for `owner`, and those of the function itself.
    fn generics(&self, index: usize, owner: Option<TyId>) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let (rt, mut outer, mut own) = (self.rt, Vec::new(), Vec::new());
        let (signature, note) =
            (&self.interface.functions[index].signature, &self.notes.functions[index]);
        let bounded = || note.instances.iter().flat_map(|(_, bound)| bound.args.iter().copied());
        for index in 0..signature.generics {
            let mentions = |ty: TyId| self.forms.mentions(ty, &mut |ty| *ty == Ty::Param(index));
            let name = generic(index);
            if owner.is_some_and(mentions) {
                outer.push(quote!(#name: #rt::LeanType));
            } else if signature.types().chain(bounded()).any(mentions) {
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

    /// `site` is that of the result.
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
            Ty::Named { def, .. } if self.is_leaf(*def) => false,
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
