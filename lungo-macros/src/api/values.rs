//! Lean values in generated code: making them, passing them to compiled code, and reading them.
//!
//! Every expression here may need an `unsafe` block around it.

use lungo_compiler::paths;
use lungo_ir::code::{DeclId, Type};
use lungo_ir::interface::{Builtin, Constructor, Effect, Place, Ty, TyId};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::Api;
use super::types::{Site, primitive};

/// An expression for a Lean value.
#[derive(Clone)]
pub enum Value {
    /// A type, a proof or the world token.
    Erased,
    /// An unboxed number of this type.
    Number(TokenStream, Type),
    /// An `Own`.
    Own(TokenStream),
    /// A `Ref`.
    Ref(TokenStream),
}

impl Value {
    /// The same value, without giving up the variable that holds it.
    pub fn lent(&self) -> Value {
        match self {
            Value::Own(own) => Value::Ref(quote!(#own.lend())),
            other => other.clone(),
        }
    }
}

/// A variable that no name from Lean or from the user can capture.
pub fn local(name: impl std::fmt::Display) -> Ident {
    Ident::new(&name.to_string(), Span::mixed_site())
}

pub fn number(value: u32) -> Literal {
    Literal::u32_unsuffixed(value)
}

/// The Rust type of an unboxed `ty`, if that is a number.
pub fn scalar(ty: Type) -> Option<TokenStream> {
    Some(match ty {
        Type::F64 => quote!(f64),
        Type::F32 => quote!(f32),
        Type::U8 => quote!(u8),
        Type::U16 => quote!(u16),
        Type::U32 => quote!(u32),
        Type::U64 => quote!(u64),
        Type::USize => quote!(usize),
        _ => return None,
    })
}

/// How Lean keeps a `builtin` where it knows the type, if as a number.
fn unboxed(builtin: Builtin) -> Option<Type> {
    Some(match builtin {
        Builtin::Bool | Builtin::UInt8 | Builtin::Int8 => Type::U8,
        Builtin::UInt16 | Builtin::Int16 => Type::U16,
        Builtin::Char | Builtin::UInt32 | Builtin::Int32 => Type::U32,
        Builtin::UInt64 | Builtin::Int64 => Type::U64,
        Builtin::USize | Builtin::ISize => Type::USize,
        Builtin::Float32 => Type::F32,
        Builtin::Float => Type::F64,
        _ => return None,
    })
}

impl Api<'_> {
    /// The Lean value for `place`, an expression of the owned Rust type for `ty`. It is not moved.
    pub fn encode(&self, ty: TyId, place: &TokenStream, site: Site) -> Value {
        let private = &self.private;
        if let Ty::Builtin(builtin) = self.ty(ty)
            && let Some(stored) = unboxed(*builtin)
        {
            let number = scalar(stored);
            return Value::Number(quote!((#place as #number)), stored);
        }
        let repr = self.repr(ty, site);
        Value::Own(quote!(<#repr as #private::boundary::Repr>::encode(&#place)))
    }

    /// The Rust value for `value`, which has the type `ty`.
    pub fn decode(&self, ty: TyId, value: &Value, site: Site) -> TokenStream {
        let private = &self.private;
        if let (Ty::Builtin(builtin), Value::Number(number, stored)) = (self.ty(ty), value)
            && unboxed(*builtin) == Some(*stored)
        {
            let primitive = primitive(*builtin);
            return match builtin {
                Builtin::Bool => quote!(::core::cmp::PartialEq::ne(&#number, &0)),
                Builtin::Char => quote!(::core::char::from_u32(#number).unwrap_or_default()),
                _ => quote!(#number as #primitive),
            };
        }
        let repr = self.repr(ty, site);
        if let Value::Ref(object) = value {
            return quote!(<#repr as #private::boundary::Repr>::decode(#object));
        }
        let own = self.own(value);
        quote!(#private::boundary::take::<#repr>(#own))
    }

    /// What Rust makes of `value`, which a function in `effect` returned.
    pub fn decode_outcome(
        &self,
        effect: Effect,
        ty: TyId,
        value: &Value,
        site: Site,
    ) -> TokenStream {
        let Some(repr) = self.outcome_repr(effect, ty, site) else {
            return self.decode(ty, value, site);
        };
        let (private, own) = (&self.private, self.own(value));
        quote!(#private::boundary::take::<#repr>(#own))
    }

    /// What Lean makes of the variable `result`, which a Rust function in `effect` returned.
    pub fn encode_outcome(&self, effect: Effect, ty: TyId, result: &Ident, site: Site) -> Value {
        let private = &self.private;
        match self.outcome_repr(effect, ty, site) {
            Some(repr) => Value::Own(quote!(<#repr as #private::boundary::Repr>::encode(&#result))),
            None => self.encode(ty, &quote!(#result), site),
        }
    }

    /// The `Repr` of the outcome of an action that can fail.
    pub fn outcome_repr(&self, effect: Effect, ty: TyId, site: Site) -> Option<TokenStream> {
        let (private, value) = (&self.private, self.repr(ty, site));
        let error = match effect {
            Effect::Pure | Effect::BaseIo => return None,
            Effect::Io => quote!(#private::boundary::AsIoError),
            Effect::Eio(error) => self.repr(error, site.keeping(false)),
        };
        Some(quote!(#private::boundary::Outcome<#value, #error>))
    }

    /// `value` as an `Own`.
    pub fn own(&self, value: &Value) -> TokenStream {
        let private = &self.private;
        match value {
            Value::Erased => quote!(#private::Own::UNIT),
            Value::Number(number, _) => quote!(#private::Scalar::to_own(#number)),
            Value::Own(own) => own.clone(),
            Value::Ref(object) => quote!(#object.to_own()),
        }
    }

    /// `value` as compiled code takes a `ty`. It takes the reference too, unless `borrowed`.
    pub fn raw(&self, value: &Value, ty: Type, borrowed: bool) -> TokenStream {
        let private = &self.private;
        let word = || match value {
            Value::Ref(object) => quote!(#object.raw()),
            _ => {
                let own = self.own(value);
                quote!(#own.raw())
            }
        };
        match (value, scalar(ty)) {
            (Value::Number(number, stored), _) if *stored == ty => number.clone(),
            (_, Some(number)) => {
                let word = word();
                quote!(<#number as #private::Scalar>::unbox(#word))
            }
            _ if ty.is_irrelevant() || matches!(value, Value::Erased) => {
                quote!(#private::Obj::UNIT)
            }
            _ if borrowed => word(),
            _ => {
                let own = self.own(value);
                quote!(#own.into_raw())
            }
        }
    }

    /// The value that compiled code gives as `raw`, with a reference unless `borrowed`.
    pub fn wrap(&self, raw: TokenStream, ty: Type, borrowed: bool) -> Value {
        let private = &self.private;
        match (ty.is_scalar(), borrowed) {
            (true, _) => Value::Number(raw, ty),
            (false, true) => Value::Ref(quote!(#private::Ref::<#private::Any>::from_raw(#raw))),
            (false, false) => Value::Own(quote!(#private::Own::<#private::Any>::from_raw(#raw))),
        }
    }

    /// A call of compiled code, on Lean's stack if it may recurse. Missing last `args` are erased.
    /// `decl` must be among the entry points of `plan`.
    pub fn call(&self, decl: DeclId, args: &[Value]) -> Value {
        let callee = &self.code.decls[decl.index()];
        let args = args.iter().chain(std::iter::repeat(&Value::Erased));
        let args = callee.params.iter().zip(args).map(|(p, arg)| self.raw(arg, p.ty, p.borrowed));
        let args: Vec<_> = args.collect();
        let (run, function) = (paths::runner(decl), paths::function(decl));
        self.wrap(quote!(#run(|| #function(#(#args),*))), callee.result, callee.params.is_empty())
    }

    /// An `Own` for `ctor` applied to `fields`.
    pub fn construct(&self, ctor: &Constructor, fields: &[Value]) -> TokenStream {
        let (private, layout) = (&self.private, ctor.layout);
        if let Some(make) = ctor.make {
            let params = self.code.decls[make.index()].params.len();
            let mut args = vec![Value::Erased; params.saturating_sub(fields.len())];
            args.extend_from_slice(fields);
            return self.own(&self.call(make, &args));
        }
        let object = local("object");
        let mut objects = vec![quote!(#private::Obj::UNIT); layout.objects as usize];
        let mut stores = Vec::new();
        for (field, value) in ctor.fields.iter().zip(fields) {
            let (ty, words, offset) = match field.place {
                Place::Erased => continue,
                Place::Whole => return self.own(value),
                Place::Object(index) => {
                    objects[index as usize] = self.raw(value, Type::TObject, false);
                    continue;
                }
                Place::USize(slot) => (Type::USize, slot, 0),
                Place::Scalar { ty, offset } => (ty, layout.objects + layout.usizes, offset),
            };
            let (value, words, offset) = (self.raw(value, ty, true), number(words), number(offset));
            stores.push(quote!(#object.set_scalar(#words, #offset, #value);));
        }
        let [tag, usizes, bytes] = [layout.tag, layout.usizes, layout.scalar_bytes].map(number);
        if layout.is_fieldless() {
            return quote!(#private::Own::tagged(#tag));
        }
        quote!({
            let #object = #private::Obj::ctor(#tag, [#(#objects),*], #usizes, #bytes);
            #(#stores)*
            #private::Own::<#private::Any>::from_raw(#object)
        })
    }

    /// The field at `place` of `object`, a `Ref` to a value built by `ctor`.
    pub fn project(&self, ctor: &Constructor, place: Place, object: &Ident) -> Value {
        let (ty, words, offset) = match place {
            Place::Erased => return Value::Erased,
            Place::Whole => return Value::Ref(quote!(#object)),
            Place::Object(index) => {
                let index = number(index);
                return Value::Ref(quote!(#object.field(#index)));
            }
            Place::USize(slot) => (Type::USize, slot, 0),
            Place::Scalar { ty, offset } => (ty, ctor.layout.objects + ctor.layout.usizes, offset),
        };
        let (stored, words, offset) = (scalar(ty), number(words), number(offset));
        Value::Number(quote!(#object.raw().scalar::<#stored>(#words, #offset)), ty)
    }
}
