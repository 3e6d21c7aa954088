//! Names and types, as they are written from a place in the expansion.

use std::collections::BTreeSet;
use std::fmt::Display;

use lungo_ir::code::Code;
use lungo_ir::interface::Builtin;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};

use crate::input::options::Options;
use crate::model::{Bound, Docs, Effect, Model, Outcome, Path, Sequence, Subject, Trait, Type};
use crate::model::{primitive, written};

/// What is being rendered.
pub struct Context<'a> {
    /// The path of `lungo_rt`.
    pub runtime: &'a TokenStream,
    pub options: &'a Options,
    pub code: &'a Code,
    pub model: &'a Model,
    pub modules: BTreeSet<&'a [String]>,
    private: TokenStream,
}

/// A place in the expansion.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub context: &'a Context<'a>,
    /// The path of `lungo_rt`.
    pub rt: &'a TokenStream,
    /// The path of `lungo_rt::__private`.
    pub private: &'a TokenStream,
    /// How many generated modules are around it.
    depth: usize,
    /// Whether the type parameters are themselves `Repr`s.
    has_repr_params: bool,
}

impl<'a> Context<'a> {
    pub fn new(
        runtime: &'a TokenStream,
        options: &'a Options,
        code: &'a Code,
        model: &'a Model,
    ) -> Self {
        Context {
            runtime,
            options,
            code,
            model,
            modules: model.modules(),
            private: quote!(#runtime::__private),
        }
    }

    /// In `module`, where the user's own paths mean what the user expects.
    pub fn outer(&self, module: &[String]) -> Scope<'_> {
        let (rt, private) = (self.runtime, &self.private);
        Scope { context: self, rt, private, depth: module.len(), has_repr_params: false }
    }

    /// In the private module that has the code of `module`.
    pub fn inner(&self, module: &[String]) -> Scope<'_> {
        Scope { depth: module.len() + 1, ..self.outer(module) }
    }
}

pub fn ident(name: &str) -> Ident {
    let new = if written(name) == name { Ident::new } else { Ident::new_raw };
    new(name, Span::call_site())
}

pub fn idents(names: &[String]) -> Vec<Ident> {
    names.iter().map(|name| ident(name)).collect()
}

/// A variable that captures no name from Lean or from the user, and is not taken for one of their constants.
pub fn local(name: impl Display) -> Ident {
    Ident::new(&format!("__{name}"), Span::mixed_site())
}

pub fn number(value: u32) -> Literal {
    Literal::u32_unsuffixed(value)
}

/// The primitive type `name`, whatever else is called so.
pub fn core_type(name: impl Display) -> TokenStream {
    let name = format_ident!("{name}");
    quote!(::core::primitive::#name)
}

pub fn docs(paragraphs: &Docs) -> Option<TokenStream> {
    let text = paragraphs.join("\n\n");
    (!text.is_empty()).then(|| quote!(#[doc = #text]))
}

/// The name under which the module of the invocation imports an entry of `with`.
pub fn origin_name(origin: usize) -> Ident {
    format_ident!("__lungo_with{origin}")
}

impl Scope<'_> {
    /// The same place, in the `impl Repr` of a plain type.
    pub fn with_repr_params(self) -> Self {
        Scope { has_repr_params: true, ..self }
    }

    /// The path from here to the module of the invocation.
    pub fn root(self) -> TokenStream {
        let supers = std::iter::repeat_n(quote!(super), self.depth);
        if self.depth == 0 { quote!(self) } else { quote!(#(#supers)::*) }
    }

    pub fn path(self, path: &Path) -> TokenStream {
        self.path_in(None, path)
    }

    /// `path` among the items of an entry of `with`, or without one among ours.
    pub fn path_in(self, origin: Option<usize>, path: &Path) -> TokenStream {
        let (root, origin) = (self.root(), origin.map(origin_name).into_iter());
        let (module, name) = (idents(&path.module), ident(&path.name));
        quote!(#root #(::#origin)* #(::#module)* ::#name)
    }

    /// The type, at its own parameters.
    pub fn subject(self, subject: &Subject) -> TokenStream {
        let (path, params) = (self.path(&subject.path), idents(&subject.generics));
        quote!(#path<#(#params),*>)
    }

    /// The type parameters `names`, as an `impl` or a function declares them, each with its comma.
    pub fn lean_types(self, names: &[String]) -> TokenStream {
        let (rt, names) = (self.rt, idents(names));
        quote!(#(#names: #rt::LeanType,)*)
    }

    pub fn rust(self, ty: &Type) -> TokenStream {
        let Scope { rt, private, .. } = self;
        match ty {
            Type::Builtin(Builtin::Unit) => quote!(()),
            Type::Builtin(Builtin::Nat) => quote!(#rt::Nat),
            Type::Builtin(Builtin::Int) => quote!(#rt::Int),
            Type::Builtin(builtin) => primitive(*builtin)
                .map_or_else(|| quote!(#private::alloc::string::String), core_type),
            Type::Param(name) => {
                let name = ident(name);
                quote!(#name)
            }
            Type::Vec(sequence) => {
                applied(quote!(#private::alloc::vec::Vec), [self.rust(&sequence.item())])
            }
            Type::Newtype(Sequence::Bytes) => quote!(#rt::ByteArray),
            Type::Newtype(Sequence::Floats) => quote!(#rt::FloatArray),
            Type::Newtype(list) => applied(quote!(#rt::List), [self.rust(&list.item())]),
            Type::Buffer(item) => applied(quote!(#rt::Buffer), [self.rust(&Type::Builtin(*item))]),
            Type::Task(value) => applied(quote!(#rt::Task), [self.rust(value)]),
            Type::Closure { params, outcome } => {
                let name = format_ident!("Fn{}", params.len());
                applied(
                    quote!(#rt::#name),
                    params.iter().map(|it| self.rust(it)).chain([self.action(outcome)]),
                )
            }
            Type::Bits(width) => core_type(format_args!("u{width}")),
            Type::Bounded { name, bound, bits } => {
                let (name, bound) = (format_ident!("{name}"), Literal::u128_unsuffixed(*bound));
                let digits = match bits {
                    0..=64 => None,
                    65..=128 => Some(core_type("u128")),
                    _ => Some(quote!(#rt::Nat)),
                };
                applied(quote!(#rt::#name), [quote!(#bound)].into_iter().chain(digits))
            }
            Type::Handle(path, args) => {
                applied(self.path(path), args.iter().map(|it| self.rust(it)))
            }
            Type::Kept(value) => applied(quote!(#rt::Kept), [self.rust(value)]),
            _ => self.compound(ty, Self::rust),
        }
    }

    /// The `Repr` that converts values of `ty`.
    pub fn repr(self, ty: &Type) -> TokenStream {
        let Scope { rt, private, .. } = self;
        match ty {
            Type::Param(_) if self.has_repr_params => self.rust(ty),
            Type::Param(_) | Type::Newtype(_) => {
                let ty = self.rust(ty);
                quote!(<#ty as #rt::LeanType>::Repr)
            }
            Type::Vec(Sequence::Bytes) => quote!(#private::boundary::AsBytes),
            Type::Vec(Sequence::Floats) => quote!(#private::boundary::AsFloats),
            Type::Vec(Sequence::Array(item)) => {
                applied(quote!(#private::boundary::ArrayOf), [self.repr(item)])
            }
            Type::Vec(Sequence::List(item)) => {
                applied(quote!(#private::boundary::ListOf), [self.repr(item)])
            }
            Type::Bits(_) => applied(quote!(#private::boundary::AsBits), [self.rust(ty)]),
            Type::Kept(value) => applied(quote!(#private::boundary::AsKept), [self.repr(value)]),
            _ => self.compound(ty, Self::repr),
        }
    }

    /// A type whose `Repr` is the same type around the `Repr`s of its parts, each written by `part`.
    fn compound(self, ty: &Type, part: fn(Self, &Type) -> TokenStream) -> TokenStream {
        let private = self.private;
        match ty {
            Type::Option(value) => applied(quote!(::core::option::Option), [part(self, value)]),
            Type::Result { ok, error } => {
                applied(quote!(::core::result::Result), [part(self, ok), part(self, error)])
            }
            Type::Tuple(parts) => {
                let parts = parts.iter().map(|ty| part(self, ty));
                quote!((#(#parts),*))
            }
            Type::Plain(path, args) => {
                applied(self.path(path), args.iter().map(|ty| part(self, ty)))
            }
            Type::Boxed(value) => applied(quote!(#private::alloc::boxed::Box), [part(self, value)]),
            _ => self.rust(ty),
        }
    }

    /// The reference through which a function reads a `ty`.
    pub fn borrowed(self, ty: &Type) -> TokenStream {
        let target = match ty {
            Type::Builtin(Builtin::String) => core_type("str"),
            Type::Vec(sequence) => {
                let item = self.rust(&sequence.item());
                quote!([#item])
            }
            other => self.rust(other),
        };
        quote!(&#target)
    }

    /// The result of a closure, as the runtime's function types write it.
    fn action(self, outcome: &Outcome) -> TokenStream {
        let (rt, value) = (self.rt, self.rust(&outcome.value));
        match &outcome.effect {
            Effect::Pure => value,
            Effect::BaseIo => quote!(#rt::BaseIo<#value>),
            Effect::Io => quote!(#rt::Io<#value>),
            Effect::Eio(error) => applied(quote!(#rt::Eio), [value, self.rust(error)]),
        }
    }

    /// What a Rust function returns for `outcome`.
    pub fn returned(self, outcome: &Outcome) -> TokenStream {
        let (rt, value) = (self.rt, self.rust(&outcome.value));
        let error = match &outcome.effect {
            Effect::Pure | Effect::BaseIo => return value,
            Effect::Io => quote!(#rt::IoError),
            Effect::Eio(error) => self.rust(error),
        };
        quote!(::core::result::Result<#value, #error>)
    }

    /// The `Repr` of what a Rust function returns for `outcome`.
    pub fn outcome_repr(self, outcome: &Outcome) -> TokenStream {
        let (private, value) = (self.private, self.repr(&outcome.value));
        let error = match &outcome.effect {
            Effect::Pure | Effect::BaseIo => return value,
            Effect::Io => quote!(#private::boundary::AsIoError),
            Effect::Eio(error) => self.repr(error),
        };
        quote!(#private::boundary::Outcome<#value, #error>)
    }

    /// `bounds` as the predicates of a `where` clause, each with its comma.
    pub fn predicates(self, bounds: &[Bound]) -> TokenStream {
        let predicate = |Bound { ty, class, args }: &Bound| {
            let class = applied(
                self.path_in(class.origin, &class.path),
                args.iter().map(|it| self.rust(it)),
            );
            let ty = self.rust(ty);
            quote!(#ty: #class,)
        };
        bounds.iter().map(predicate).collect()
    }

    /// The type that stands for `class`.
    pub fn marker(self, class: &Trait) -> TokenStream {
        self.path_in(class.origin, &class.path.marker())
    }

    /// The arguments of `bound` after the first, as a tuple.
    pub fn other_args(self, bound: &Bound) -> TokenStream {
        let args = bound.args.iter().map(|ty| self.rust(ty));
        quote!((#(#args,)*))
    }

    /// The runtime's trait that the type of `bound` has.
    pub fn has(self, bound: &Bound) -> TokenStream {
        let private = self.private;
        applied(
            quote!(#private::boundary::Has),
            [self.marker(&bound.class), self.other_args(bound)],
        )
    }

    /// The `impl` that rustc picks for `bound`, as the start of a path.
    pub fn instance(self, bound: &Bound) -> TokenStream {
        let (ty, has) = (self.rust(&bound.ty), self.has(bound));
        quote!(<#ty as #has>)
    }
}

fn applied(head: TokenStream, args: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let (mut ty, args) = (head, args.into_iter());
    ty.extend(quote!(<#(#args),*>));
    ty
}
