//! Lean types written in Rust, and the `Repr` that converts each.

use lungo_ir::interface::{Builtin, DefId, Effect, Ty, TyId};
use lungo_ir::naming::Item;
use lungo_ir::section::edition2::Kind;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};

use super::Api;
use super::forms::Form;

/// The longest tuple that the runtime converts.
pub const MAX_TUPLE: usize = 12;

/// Where a type is being written.
#[derive(Clone, Copy)]
pub struct Site {
    /// How many generated modules are around it.
    pub depth: usize,
    /// Whether to write its `Repr` instead.
    repr: bool,
    /// Among the type arguments of a handle, where each Rust type must mean one Lean type.
    exact: bool,
    /// In the definition of this plain form, where type parameters are themselves `Repr`s.
    within: Option<DefId>,
    /// Behind a `Vec`, so that recursion needs no `Box`.
    indirect: bool,
    /// In the signature of an extern, where bytes and floats stay in Lean's memory.
    lending: bool,
    /// In the result of a function that is listed under `keep`.
    keeping: bool,
    /// In the copy of a method whose receiver is a `Kept`.
    on_kept: bool,
}

impl Site {
    pub fn at(depth: usize) -> Self {
        Site {
            depth,
            repr: false,
            exact: false,
            within: None,
            indirect: false,
            lending: false,
            keeping: false,
            on_kept: false,
        }
    }

    /// In the plain form of `def`.
    pub fn within(self, def: DefId) -> Self {
        Site { within: Some(def), ..self }
    }

    pub fn is_within(self) -> bool {
        self.within.is_some()
    }

    pub fn exact(self) -> Self {
        Site { exact: true, repr: false, lending: false, ..self }
    }

    pub fn on_kept(self) -> Self {
        Site { on_kept: true, ..self }
    }

    pub fn is_on_kept(self) -> bool {
        self.on_kept
    }

    pub fn keeping(self, keeping: bool) -> Self {
        Site { keeping, ..self }
    }

    pub fn lending(self) -> Self {
        Site { lending: true, ..self }
    }

    /// The path from here to the module of the invocation.
    pub fn root(self) -> TokenStream {
        let supers = std::iter::repeat_n(quote!(super), self.depth);
        if self.depth == 0 { quote!(self) } else { quote!(#(#supers)::*) }
    }
}

/// The name of a type parameter.
pub fn generic(index: u32) -> Ident {
    match char::from_u32(index.saturating_add(b'A'.into())).filter(char::is_ascii_uppercase) {
        Some(letter) => format_ident!("{letter}"),
        None => format_ident!("T{index}"),
    }
}

/// The Rust primitive for `builtin`, if it is a number, `Bool` or `Char`.
pub fn primitive(builtin: Builtin) -> Option<Ident> {
    let name = match builtin {
        Builtin::Bool => "bool",
        Builtin::Char => "char",
        Builtin::UInt8 => "u8",
        Builtin::UInt16 => "u16",
        Builtin::UInt32 => "u32",
        Builtin::UInt64 => "u64",
        Builtin::USize => "usize",
        Builtin::Int8 => "i8",
        Builtin::Int16 => "i16",
        Builtin::Int32 => "i32",
        Builtin::Int64 => "i64",
        Builtin::ISize => "isize",
        Builtin::Float32 => "f32",
        Builtin::Float => "f64",
        _ => return None,
    };
    Some(Ident::new(name, Span::call_site()))
}

impl Api<'_> {
    /// The `Repr` that converts values of `ty`.
    pub fn repr(&self, ty: TyId, site: Site) -> TokenStream {
        self.rust(ty, Site { repr: true, ..site })
    }

    /// The type of an owned value of `ty`.
    pub fn rust(&self, ty: TyId, site: Site) -> TokenStream {
        let rt = self.rt;
        let part = |ty: &TyId| self.rust(*ty, site);
        let exact = |ty: &TyId| self.rust(*ty, site.exact());
        let element = |ty: &TyId| self.rust(*ty, Site { indirect: true, lending: false, ..site });
        let sequence =
            |repr: TokenStream, newtype: Option<TokenStream>, item: TokenStream| match newtype
                .filter(|_| site.exact)
            {
                _ if site.repr => quote!(#rt::__private::boundary::#repr),
                Some(newtype) => quote!(#rt::#newtype),
                None => quote!(#rt::__private::alloc::vec::Vec<#item>),
            };
        match self.ty(ty) {
            other if site.keeping && !matches!(other, Ty::Option(_) | Ty::Except { .. }) => {
                let value = self.rust(ty, site.keeping(false));
                if site.repr {
                    quote!(#rt::__private::boundary::AsKept<#value>)
                } else {
                    quote!(#rt::Kept<#value>)
                }
            }
            Ty::Builtin(Builtin::Unit) => quote!(()),
            Ty::Builtin(Builtin::Nat) => quote!(#rt::Nat),
            Ty::Builtin(Builtin::Int) => quote!(#rt::Int),
            Ty::Builtin(Builtin::String) => quote!(#rt::__private::alloc::string::String),
            Ty::Builtin(Builtin::ByteArray) if site.lending => quote!(#rt::Buffer<u8>),
            Ty::Builtin(Builtin::FloatArray) if site.lending => quote!(#rt::Buffer<f64>),
            Ty::Builtin(Builtin::ByteArray) => {
                sequence(quote!(AsBytes), Some(quote!(ByteArray)), quote!(u8))
            }
            Ty::Builtin(Builtin::FloatArray) => {
                sequence(quote!(AsFloats), Some(quote!(FloatArray)), quote!(f64))
            }
            Ty::Builtin(builtin) => {
                let primitive = primitive(*builtin);
                quote!(#primitive)
            }
            Ty::Param(index) => {
                let param = generic(*index);
                let projected = site.repr && site.within.is_none();
                if projected { quote!(<#param as #rt::LeanType>::Repr) } else { quote!(#param) }
            }
            Ty::Array(item) => {
                let item = element(item);
                sequence(quote!(ArrayOf<#item>), None, item)
            }
            Ty::List(item) => {
                let item = element(item);
                sequence(quote!(ListOf<#item>), Some(quote!(List<#item>)), item)
            }
            Ty::Option(value) => {
                let value = part(value);
                quote!(::core::option::Option<#value>)
            }
            Ty::Except { error, ok } => {
                let (error, ok) = (self.rust(*error, site.keeping(false)), part(ok));
                quote!(::core::result::Result<#ok, #error>)
            }
            Ty::Prod(..) => {
                let parts = self.tuple(ty);
                let parts = parts.iter().map(part);
                quote!((#(#parts),*))
            }
            Ty::Task(value) => {
                let value = exact(value);
                quote!(#rt::Task<#value>)
            }
            Ty::Map { map, value } => {
                let (root, name) = (site.root(), self.names.of(Item::Map(*map)));
                let (key, value) = (exact(&self.interface.maps[map.index()].key), exact(value));
                quote!(#root::#name<#key, #value>)
            }
            Ty::Fn { params, effect, result } => {
                let name = format_ident!("Fn{}", params.len());
                let params = params.iter().map(exact);
                let output = self.output(*effect, *result, site.exact());
                quote!(#rt::#name<#(#params,)* #output>)
            }
            Ty::Named { def, args } => self.named(*def, args, site),
        }
    }

    /// The result of a function as the runtime's function types write it, which is also a `Repr`.
    fn output(&self, effect: Effect, result: TyId, site: Site) -> TokenStream {
        let (rt, result) = (self.rt, self.rust(result, site));
        match effect {
            Effect::Pure => result,
            Effect::BaseIo => quote!(#rt::BaseIo<#result>),
            Effect::Io => quote!(#rt::Io<#result>),
            Effect::Eio(error) => {
                let error = self.rust(error, site);
                quote!(#rt::Eio<#result, #error>)
            }
        }
    }

    /// What a Rust function returns when Lean's returns `result` in `effect`.
    pub fn returned(&self, effect: Effect, result: TyId, site: Site) -> TokenStream {
        let (rt, result) = (self.rt, self.rust(result, site));
        let error = match effect {
            Effect::Pure | Effect::BaseIo => return result,
            Effect::Io => quote!(#rt::IoError),
            Effect::Eio(error) => self.rust(error, site.keeping(false)),
        };
        quote!(::core::result::Result<#result, #error>)
    }

    /// The components of the tuple for the product `ty`.
    pub fn tuple(&self, mut ty: TyId) -> Vec<TyId> {
        let mut parts = Vec::new();
        while let (Ty::Prod(first, rest), true) = (self.ty(ty), parts.len() + 1 < MAX_TUPLE) {
            parts.push(*first);
            ty = *rest;
        }
        parts.push(ty);
        parts
    }

    /// Whether `def` is one of the runtime's checked numbers.
    pub fn is_leaf(&self, def: DefId) -> bool {
        matches!(self.note(def).kind, Kind::BitVec(_) | Kind::Fin(_))
    }

    /// Whether `def` is a struct or an enum of this invocation.
    pub fn can_have_methods(&self, def: DefId) -> bool {
        !self.is_leaf(def)
            && self.origins.of(def).is_none()
            && !matches!(self.note(def).kind, Kind::Map { .. })
    }

    /// A `BitVec` of a primitive's width is that primitive, except where that would mean `UInt8` or its like.
    fn leaf(&self, def: DefId, site: Site) -> Option<TokenStream> {
        let (rt, private) = (self.rt, &self.private);
        let (name, bound, bits) = match self.note(def).kind {
            Kind::BitVec(width @ (8 | 16 | 32 | 64 | 128)) if !site.exact => {
                let integer = format_ident!("u{width}");
                return Some(if site.repr {
                    quote!(#private::boundary::AsBits<#integer>)
                } else {
                    quote!(#integer)
                });
            }
            Kind::BitVec(width) => (quote!(BitVec), width.into(), width),
            Kind::Fin(bound) => {
                (quote!(Fin), bound, u128::BITS - bound.saturating_sub(1).leading_zeros())
            }
            _ => return None,
        };
        let digits = match bits {
            0..=64 => quote!(),
            65..=128 => quote!(, u128),
            _ => quote!(, #rt::Nat),
        };
        let bound = Literal::u128_unsuffixed(bound);
        Some(quote!(#rt::#name<#bound #digits>))
    }

    fn named(&self, def: DefId, args: &[TyId], site: Site) -> TokenStream {
        if let Some(leaf) = self.leaf(def, site) {
            return leaf;
        }
        let plain = site.within.is_some() || self.forms.of(def) == Form::Plain;
        let (path, inner) = match plain {
            true => {
                let indirect = site.indirect || self.edition.boxes_outside;
                (self.plain_path(def, site), Site { indirect, lending: false, ..site })
            }
            false => (self.path(def, site), site.exact()),
        };
        let (private, written) = (&self.private, args.iter().map(|arg| self.rust(*arg, inner)));
        let named = quote!(#path<#(#written),*>);
        if self.is_boxed(def, args, site) {
            quote!(#private::alloc::boxed::Box<#named>)
        } else {
            named
        }
    }

    /// Whether the plain form of `def`, at `args`, is in a `Box` at `site`.
    pub fn is_boxed(&self, def: DefId, args: &[TyId], site: Site) -> bool {
        let args = if self.edition.boxes_outside { args } else { &[] };
        site.within.is_some_and(|outer| !site.indirect && self.forms.needs_box(def, args, outer))
    }

    /// The path of the type that stands for `def` in signatures.
    pub fn path(&self, def: DefId, site: Site) -> TokenStream {
        self.beside(def, &self.names.of(Item::Type(def)), site)
    }

    /// The name of the plain form of `def`.
    pub fn plain_name(&self, def: DefId) -> Ident {
        self.names.of(if self.forms.of(def) == Form::Plain {
            Item::Type(def)
        } else {
            Item::Plain(def)
        })
    }

    pub fn plain_path(&self, def: DefId, site: Site) -> TokenStream {
        self.beside(def, &self.plain_name(def), site)
    }

    fn beside(&self, def: DefId, name: &Ident, site: Site) -> TokenStream {
        let (root, module) = (site.root(), self.names.module(&self.def(def).name));
        quote!(#root #(::#module)* ::#name)
    }

    /// Whether `ty` is a plain enum without fields, or a checked number. These are passed by value.
    pub fn is_enumeration(&self, ty: TyId) -> bool {
        matches!(self.ty(ty), Ty::Named { def, .. }
            if self.forms.of(*def) == Form::Plain && super::plain::is_enumeration(self.def(*def)))
    }

    /// The borrowed type in which Rust passes a `ty`, unless it passes the value itself.
    pub fn borrowed(&self, ty: TyId, site: Site) -> Option<TokenStream> {
        Some(match self.ty(ty) {
            Ty::Builtin(Builtin::String) => quote!(&str),
            Ty::Builtin(Builtin::ByteArray) => quote!(&[u8]),
            Ty::Builtin(Builtin::FloatArray) => quote!(&[f64]),
            Ty::Array(item) | Ty::List(item) => {
                let item = self.rust(*item, site);
                quote!(&[#item])
            }
            Ty::Named { .. } | Ty::Map { .. } | Ty::Fn { .. } if !self.is_enumeration(ty) => {
                let ty = self.rust(ty, site);
                quote!(&#ty)
            }
            _ => return None,
        })
    }
}
