//! The Rust function for each export and each member of a type, and calls of it from other generated code.

use lungo_compiler::{Packing, paths};
use lungo_ir::code::Type as Raw;
use lungo_ir::interface::Builtin;
use proc_macro2::TokenStream;
use quote::quote;

use super::scope::{Context, Scope, docs, ident, local};
use super::sharing::require;
use super::tree::Tree;
use super::values::{self, Value};
use crate::model::{Argument, Check, Condition, Effect, Function, FunctionId, Outcome, Passing};
use crate::model::{Supply, Target, Type, Uncounted};

/// An argument for a generated function.
pub enum Operand {
    /// A reference to the value.
    Lent(TokenStream),
    /// The value.
    Given(TokenStream),
}

/// A call of the function `id`, with `operands` in the order of its Rust parameters.
pub fn invoke(scope: Scope, id: FunctionId, operands: &[Operand]) -> TokenStream {
    invocation(scope, &scope.context.model.functions[&id], operands, false)
}

/// [`invoke`], with a `Kept` as the receiver if the method can have one.
pub fn invoke_on_kept(scope: Scope, id: FunctionId, operands: &[Operand]) -> TokenStream {
    let function = &scope.context.model.functions[&id];
    invocation(scope, function, operands, function.is_kept_method)
}

fn invocation(
    scope: Scope,
    function: &Function,
    operands: &[Operand],
    on_kept: bool,
) -> TokenStream {
    let are_references = function.arguments().into_iter().map(|(_, it)| it.passing.is_reference());
    let args = are_references.zip(operands).map(|pair| match pair {
        (true, Operand::Lent(it)) | (false, Operand::Given(it)) => it.clone(),
        (false, Operand::Lent(it)) => quote!(::core::clone::Clone::clone(#it)),
        (true, Operand::Given(it)) => quote!(&#it),
    });
    let path = match &function.owner {
        Some((owner, _)) => {
            let (owner, name) = (scope.rust(owner), ident(&function.path.name));
            let root = scope.root();
            if on_kept {
                quote!(<#root::__LungoKept<#owner>>::#name)
            } else {
                quote!(<#owner>::#name)
            }
        }
        None => scope.path(&function.path),
    };
    quote!(#path(#(#args),*))
}

/// [`invoke`], for a call whose checks cannot fail, such as the check of a handle against its own indices.
pub fn invoke_surely(scope: Scope, id: FunctionId, operands: &[Operand]) -> TokenStream {
    let call = invoke(scope, id, operands);
    if scope.context.model.functions[&id].is_checked() { quote!(#call.unwrap()) } else { call }
}

/// [`invoke_surely`] on `self`, which is a reference.
pub fn on_self(scope: Scope, id: FunctionId) -> TokenStream {
    invoke_surely(scope, id, &[Operand::Lent(quote!(self))])
}

/// What keeps Clippy quiet about a function of `count` parameters. An `allow` where there is no need would
/// clash with a user's `forbid`.
pub fn allowance(count: usize) -> Option<TokenStream> {
    (count > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]))
}

pub fn function(context: &Context, tree: &mut Tree, function: &Function) {
    let (module, scope) = (&function.path.module, context.inner(&function.path.module));
    let item = |on_kept| Writer { scope, function, on_kept }.item();
    let Some((owner, generics)) = &function.owner else {
        return tree.export(module, &function.path.name, item(false));
    };
    let (owner, generics, method) = (scope.rust(owner), scope.lean_types(generics), item(false));
    tree.implement(module, quote!(impl<#generics> #owner { #method }));
    if function.is_kept_method {
        let (root, method) = (scope.root(), item(true));
        tree.implement(module, quote!(impl<#generics> #root::__LungoKept<#owner> { #method }));
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    scope: Scope<'a>,
    function: &'a Function,
    /// Whether this is the copy of a method whose receiver is a `Kept`.
    on_kept: bool,
}

fn variable(argument: &Argument) -> TokenStream {
    argument.name.as_deref().map(ident).map_or(quote!(self), |name| quote!(#name))
}

/// Whether the parameter at `position` is passed as an unboxed array.
fn is_packed(packing: Option<&Packing>, position: usize) -> bool {
    packing.is_some_and(|it| it.params.get(position).is_some_and(Option::is_some))
}

impl Writer<'_> {
    fn item(self) -> TokenStream {
        let Writer { scope, function, .. } = self;
        let (rt, name) = (scope.rt, ident(&function.path.name));
        let (outcome, returned) = (&function.outcome, scope.returned(&function.outcome));
        let output = match () {
            () if function.is_checked() => {
                quote!(-> ::core::result::Result<#returned, #rt::Precondition>)
            }
            () if outcome.is_nothing() => quote!(),
            () => quote!(-> #returned),
        };
        let is_all_it_gives = outcome.effect == Effect::Pure
            && !(function.is_checked()
                || outcome.is_nothing()
                || matches!(outcome.value, Type::Result { .. }));
        let must_use = is_all_it_gives.then(|| quote!(#[must_use]));
        let visibility = function
            .docs
            .as_ref()
            .map(docs)
            .map_or(quote!(pub(super)), |it| quote!(#it #must_use pub));
        let params =
            Vec::from_iter(function.arguments().into_iter().map(|(_, it)| self.declaration(it)));
        let (allowance, keyword) =
            (allowance(params.len()), function.is_unsafe.then(|| quote!(unsafe)));
        let (generics, predicates) =
            (scope.lean_types(&function.generics), scope.predicates(&function.bounds));
        let body = self.body();
        quote! {
            #[inline]
            #allowance #visibility #keyword fn #name<#generics>(#(#params),*) #output where #predicates { #body }
        }
    }

    fn declaration(self, argument: &Argument) -> TokenStream {
        let (scope, rt, owned) = (self.scope, self.scope.rt, self.scope.rust(&argument.ty));
        let Some(name) = argument.name.as_deref().map(ident) else {
            return if argument.passing.is_reference() { quote!(&self) } else { quote!(self) };
        };
        let ty = match &argument.passing {
            Passing::Value | Passing::MovedHandle => owned,
            Passing::Number => quote!(impl ::core::convert::Into<#owned>),
            Passing::BorrowedHandle(_) => quote!(&#owned),
            Passing::Lent(_) => quote!(&(impl #rt::Lend<#owned> + ?::core::marker::Sized)),
            // Lean may hold on to the closure, and call it from any of its tasks.
            Passing::Callback { params, outcome } => {
                let (params, output) =
                    (params.iter().map(|ty| scope.rust(ty)), scope.returned(outcome));
                quote!(impl ::core::ops::Fn(#(#params),*) -> #output + ::core::marker::Send + ::core::marker::Sync + 'static)
            }
        };
        quote!(#name: #ty)
    }

    fn body(self) -> TokenStream {
        let Writer { scope, function, .. } = self;
        let (private, guard) = (scope.private, local("settle"));
        let agreements =
            function.agreements.iter().map(|(bound, message)| require(scope, bound, message));
        let settle = function.settles.then(|| quote!(let #guard = #private::boundary::Settle;));
        let (start, call) = (self.start(), self.call(None));
        let packed = function.packing.as_ref().map(|packing| self.packed(packing));
        quote!(#(const { #agreements };)* #start #settle #packed #call)
    }

    /// A statement that calls the entry point for `packing` and returns, if Rust has each of its arrays as a slice.
    fn packed(self, packing: &Packing) -> TokenStream {
        let Scope { rt, private, .. } = self.scope;
        let packed =
            self.function.arguments().into_iter().filter(|it| is_packed(Some(packing), it.0));
        let (slices, loans): (Vec<_>, Vec<_>) = packed
            .map(|(position, argument)| {
                let (ty, variable) = (self.scope.rust(&argument.ty), variable(argument));
                (local(format_args!("slice{position}")), quote!(#rt::Lend::<#ty>::loan(#variable)))
            })
            .unzip();
        let call = self.call(Some(packing));
        // A sample's test that holds on to the arguments cannot read an unboxed array.
        let is_free = local("is_free");
        let unless_held = self.function.is_sampled.then(
            || quote!(#[cfg(test)] let #is_free = #is_free && !#private::samples::is_sharing();),
        );
        quote! {
            let #is_free = true;
            #unless_held
            if let (true, #(#private::boundary::Loan::Rust(#slices)),*) = (#is_free, #(#loans),*) { return { #call }; }
        }
    }

    /// The statements that convert the arguments and check them, and then the result.
    fn call(self, packing: Option<&Packing>) -> TokenStream {
        let Writer { scope, function, .. } = self;
        let private = scope.private;
        let bind = |position: usize| {
            let (lean, slice) =
                (local(format_args!("lean{position}")), local(format_args!("slice{position}")));
            let converted = match is_packed(packing, position) {
                true => Value::Own(quote!(#private::boundary::pack(#slice))),
                false => self.convert(&function.params[position].supply),
            };
            let (converted, value) = match converted {
                Value::Erased => return (quote!(), Value::Erased),
                Value::Number(converted, ty) => (converted, Value::Number(quote!(#lean), ty)),
                Value::Ref(converted) => (converted, Value::Ref(quote!(#lean))),
                Value::Own(converted) => (converted, Value::Own(quote!(#lean))),
            };
            (quote!(let #lean = #converted;), value)
        };
        let (conversions, args): (TokenStream, Vec<_>) =
            (0..function.params.len()).map(bind).unzip();
        let params = function.params.iter().enumerate();
        let checks =
            params.filter_map(|(at, param)| Some(self.check(param.check.as_ref()?, at, &args)));
        let value = match &function.target {
            Target::Call(decl) => values::call_with(scope, *decl, packing, &args),
            Target::Construct(layout) => Value::Own(values::construct(
                scope,
                layout,
                &args[args.len() - layout.places.len()..],
            )),
        };
        let result = match (packing.and_then(|it| it.result), &value) {
            (Some(_), Value::Own(array)) => quote!(#private::boundary::unpack(#array)),
            _ => self.accepted(values::decode_outcome(scope, &function.outcome, &value)),
        };
        let share = (function.is_sampled && packing.is_none()).then(|| self.share(&args));
        quote!(#conversions #share unsafe { #(#checks)* #result })
    }

    /// `result`, as a call gives it whose checks have passed.
    fn accepted(self, result: TokenStream) -> TokenStream {
        if self.function.is_checked() {
            quote!(::core::result::Result::Ok(#result))
        } else {
            result
        }
    }

    /// Runs the initialisers. An `IO` function returns their failure as its own.
    fn start(self) -> TokenStream {
        if self.function.outcome.effect != Effect::Io {
            return values::start(self.scope);
        }
        let (initialize, error) = (paths::initialize(), local("error"));
        let failure = self.accepted(quote!(::core::result::Result::Err(#error)));
        quote!(if let ::core::result::Result::Err(#error) = #initialize { return #failure; })
    }

    /// The Lean value of a parameter.
    fn convert(self, supply: &Supply) -> Value {
        let (scope, Scope { rt, private, .. }) = (self.scope, self.scope);
        let argument = match supply {
            Supply::Erased => return Value::Erased,
            Supply::Instance(bound) => {
                let instance = scope.instance(bound);
                return Value::Own(quote!(#instance::dictionary()));
            }
            Supply::Rust(argument) => argument,
        };
        let (ty, variable) = (&argument.ty, variable(argument));
        match &argument.passing {
            // The block moves it, so that a handle inside is released before the call.
            Passing::Value => values::encode(scope, ty, &quote!({ #variable })),
            Passing::Number => {
                let owned = scope.rust(ty);
                values::encode(scope, ty, &quote!(::core::convert::Into::<#owned>::into(#variable)))
            }
            Passing::Callback { params, outcome } => callback(scope, params, outcome, &variable),
            Passing::MovedHandle => Value::Own(quote!(#rt::Handle::into_object(#variable))),
            Passing::BorrowedHandle(uncounted) => {
                let transient = self.is_transient(uncounted);
                Value::Ref(quote!(unsafe { #private::boundary::read(#variable, #transient) }))
            }
            Passing::Lent(_) if argument.name.is_none() && !self.on_kept => {
                Value::Own(encode_borrowed(scope, ty, &variable))
            }
            Passing::Lent(uncounted) => {
                let (value, repr, transient) =
                    (local("value"), scope.repr(ty), self.is_transient(uncounted));
                let lent = if argument.name.is_some() { variable } else { quote!(&self.0) };
                let encode = encode_borrowed(scope, ty, &quote!(#value));
                Value::Own(
                    quote!(unsafe { #private::boundary::lend::<#repr>(#lent, #transient, |#value| #encode) }),
                )
            }
        }
    }

    /// A condition under which no part of an argument outlives the call.
    fn is_transient(self, uncounted: &Uncounted) -> TokenStream {
        let Writer { scope, function, .. } = self;
        let Some(conditions) = uncounted else { return quote!(false) };
        let private = scope.private;
        let is_plain = |repr: TokenStream| quote!(<#repr as #private::boundary::Repr>::PLAIN);
        let conditions = conditions.iter().map(|condition| match condition {
            Condition::PlainResult => is_plain(scope.outcome_repr(&function.outcome)),
            Condition::Plain(ty) => is_plain(scope.repr(ty)),
            Condition::Inert(position) => match &function.params[*position].supply {
                Supply::Rust(other) => {
                    let handle = variable(other);
                    quote!(#private::boundary::is_inert(#handle))
                }
                _ => quote!(false),
            },
        });
        quote!(#(#conditions)&&*)
    }

    /// Returns a `Precondition` unless `check` holds of the `args` up to the one at `position`.
    fn check(self, check: &Check, position: usize, args: &[Value]) -> TokenStream {
        let Writer { scope, function, .. } = self;
        let lent = Vec::from_iter(args[..=position].iter().map(Value::lent));
        let holds = values::call(scope, check.decl, &lent).raw(scope, Raw::U8, true);
        let unused = function.params.iter().zip(args).filter_map(|(param, arg)| {
            let Supply::Rust(Argument { ty, passing: Passing::MovedHandle, .. }) = &param.supply
            else {
                return None;
            };
            let (ty, object) = (scope.rust(ty), arg.own(scope));
            Some(quote!(.with_unused::<#ty>(#object)))
        });
        let (private, name, proposition) = (scope.private, &function.lean, &check.proposition);
        quote! {
            if #holds == 0 {
                return ::core::result::Result::Err(#private::boundary::refuse(#name, #proposition) #(#unused)*);
            }
        }
    }

    /// A statement that lets a test hold a reference to each argument, so that the call gets shared ones.
    fn share(self, args: &[Value]) -> TokenStream {
        let passed = self
            .function
            .params
            .iter()
            .zip(args)
            .filter(|(it, _)| matches!(it.supply, Supply::Rust(_)));
        let objects = passed.enumerate().filter_map(|(position, (_, arg))| match arg.lent() {
            Value::Ref(object) => Some(quote!((#position, #object.any()))),
            _ => None,
        });
        let private = self.scope.private;
        quote!(#[cfg(test)] #private::samples::share(&[#(#objects),*]);)
    }
}

/// An `Own` for `value`, which has the type that [`Scope::borrowed`] gives for `ty`.
fn encode_borrowed(scope: Scope, ty: &Type, value: &TokenStream) -> TokenStream {
    let (private, repr) = (scope.private, scope.repr(ty));
    match ty {
        Type::Builtin(Builtin::String) => {
            quote!(#private::Own::<#private::Str>::from_text(#value).any())
        }
        Type::Vec(_) => quote!(<#repr>::from_slice(#value)),
        _ => quote!(<#repr as #private::boundary::Repr>::encode(#value)),
    }
}

/// The Lean action that calls the Rust closure `function`.
fn callback(scope: Scope, params: &[Type], outcome: &Outcome, function: &TokenStream) -> Value {
    let (private, returned, arity) = (scope.private, local("returned"), params.len() + 1);
    let objects =
        Vec::from_iter((0..params.len()).map(|index| local(format_args!("object{index}"))));
    let args = params
        .iter()
        .zip(&objects)
        .map(|(ty, object)| values::decode(scope, ty, &Value::Own(quote!(#object))));
    let outcome = values::encode_outcome(scope, outcome, &returned).own(scope);
    Value::Own(quote! {
        #private::Own::<#private::Closure>::from_fn(move |[#(#objects,)* _]: [#private::Own; #arity]| {
            let #returned = #function(#(unsafe { #args }),*);
            #outcome
        }).any()
    })
}
