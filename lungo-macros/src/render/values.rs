//! Lean values in generated code: making them, passing them to compiled code, and reading them.
//!
//! Every expression here may need an `unsafe` block around it.

use lungo_compiler::{Packing, paths};
use lungo_ir::code::{DeclId, Type as Raw};
use lungo_ir::interface::{Builtin, Place};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::scope::{Scope, core_type, local, number};
use crate::model::{Effect, Layout, Outcome, Type};

/// An expression for a Lean value.
#[derive(Clone)]
pub enum Value {
    /// A type, a proof or the world token.
    Erased,
    /// An unboxed number of this type.
    Number(TokenStream, Raw),
    /// An `Own`.
    Own(TokenStream),
    /// A `Ref`.
    Ref(TokenStream),
}

/// The Rust type of an unboxed `ty`, if that is a number.
pub fn scalar(ty: Raw) -> Option<TokenStream> {
    Some(core_type(match ty {
        Raw::F64 => "f64",
        Raw::F32 => "f32",
        Raw::U8 => "u8",
        Raw::U16 => "u16",
        Raw::U32 => "u32",
        Raw::U64 => "u64",
        Raw::USize => "usize",
        _ => return None,
    }))
}

/// How Lean holds a `ty` where it knows the type, if as a number.
fn unboxed(ty: &Type) -> Option<Raw> {
    let Type::Builtin(builtin) = ty else { return None };
    builtin.unboxed()
}

impl Value {
    /// The value that compiled code gives as `raw`, with a reference unless `borrowed`.
    pub fn from_raw(scope: Scope, raw: TokenStream, ty: Raw, borrowed: bool) -> Value {
        let private = scope.private;
        match (ty.is_scalar(), borrowed) {
            (true, _) => Value::Number(raw, ty),
            (false, true) => Value::Ref(quote!(#private::Ref::<#private::Any>::from_raw(#raw))),
            (false, false) => Value::Own(quote!(#private::Own::<#private::Any>::from_raw(#raw))),
        }
    }

    /// The same value, without giving up the variable that holds it.
    pub fn lent(&self) -> Value {
        match self {
            Value::Own(own) => Value::Ref(quote!(#own.lend())),
            other => other.clone(),
        }
    }

    /// It as an `Own`.
    pub fn own(&self, scope: Scope) -> TokenStream {
        let private = scope.private;
        match self {
            Value::Erased => quote!(#private::Own::UNIT),
            Value::Number(number, _) => quote!(#private::Scalar::to_own(#number)),
            Value::Own(own) => own.clone(),
            Value::Ref(object) => quote!(#object.to_own()),
        }
    }

    /// It as compiled code takes a `ty`. That takes the reference too, unless `borrowed`.
    pub fn raw(&self, scope: Scope, ty: Raw, borrowed: bool) -> TokenStream {
        let private = scope.private;
        let word = || {
            let object =
                if let Value::Ref(object) = self { object.clone() } else { self.own(scope) };
            quote!(#object.raw())
        };
        match (self, scalar(ty)) {
            (Value::Number(number, stored), _) if *stored == ty => number.clone(),
            (_, Some(number)) => {
                let word = word();
                quote!(<#number as #private::Scalar>::unbox(#word))
            }
            _ if ty.is_irrelevant() || matches!(self, Value::Erased) => quote!(#private::Obj::UNIT),
            _ if borrowed => word(),
            _ => {
                let own = self.own(scope);
                quote!(#own.into_raw())
            }
        }
    }
}

/// A statement that runs the initialisers, and panics if they fail.
pub fn start(scope: Scope) -> TokenStream {
    let (private, initialize) = (scope.private, paths::initialize());
    quote!(#private::boundary::started(#initialize);)
}

/// The Lean value for `place`, an expression of the type `ty`. It is not moved.
pub fn encode(scope: Scope, ty: &Type, place: &TokenStream) -> Value {
    if let Some(stored) = unboxed(ty) {
        let number = scalar(stored);
        return Value::Number(quote!((#place as #number)), stored);
    }
    let (private, repr) = (scope.private, scope.repr(ty));
    Value::Own(quote!(<#repr as #private::boundary::Repr>::encode(&#place)))
}

/// The Rust value of type `ty` for `value`.
pub fn decode(scope: Scope, ty: &Type, value: &Value) -> TokenStream {
    let (private, repr) = (scope.private, scope.repr(ty));
    match value {
        Value::Number(number, stored) if unboxed(ty) == Some(*stored) => match ty {
            Type::Builtin(Builtin::Bool) => quote!(::core::cmp::PartialEq::ne(&#number, &0)),
            Type::Builtin(Builtin::Char) => {
                quote!(::core::char::from_u32(#number).unwrap_or_default())
            }
            _ => quote!(#number as #repr),
        },
        Value::Ref(object) => quote!(<#repr as #private::boundary::Repr>::decode(#object)),
        _ => {
            let own = value.own(scope);
            quote!(#private::boundary::take::<#repr>(#own))
        }
    }
}

/// What Lean makes of the variable `result`, which a Rust function returned for `outcome`.
pub fn encode_outcome(scope: Scope, outcome: &Outcome, result: &Ident) -> Value {
    if let Effect::Pure | Effect::BaseIo = outcome.effect {
        return encode(scope, &outcome.value, &quote!(#result));
    }
    let (private, repr) = (scope.private, scope.outcome_repr(outcome));
    Value::Own(quote!(<#repr as #private::boundary::Repr>::encode(&#result)))
}

/// What Rust makes of `value`, which Lean gave for `outcome`.
pub fn decode_outcome(scope: Scope, outcome: &Outcome, value: &Value) -> TokenStream {
    if let Effect::Pure | Effect::BaseIo = outcome.effect {
        return decode(scope, &outcome.value, value);
    }
    let (private, repr, own) = (scope.private, scope.outcome_repr(outcome), value.own(scope));
    quote!(#private::boundary::take::<#repr>(#own))
}

/// A call of the entry point `decl`, on Lean's stack if it may recurse. Missing last `args` are erased.
pub fn call(scope: Scope, decl: DeclId, args: &[Value]) -> Value {
    call_with(scope, decl, None, args)
}

/// [`call`], of the entry point for `packing` if that is given.
pub fn call_with(scope: Scope, decl: DeclId, packing: Option<&Packing>, args: &[Value]) -> Value {
    let callee = &scope.context.code.decls[decl.index()];
    let args = args.iter().chain(std::iter::repeat(&Value::Erased));
    let args =
        callee.params.iter().zip(args).map(|(param, arg)| arg.raw(scope, param.ty, param.borrowed));
    let (function, run) =
        packing.map_or_else(|| (paths::function(decl), paths::runner(decl)), paths::packed);
    let (private, call) = (scope.private, quote!(#function(#(#args),*)));
    // If the call is stopped, `run` drops what its closure gives.
    match (callee.result.is_scalar(), callee.params.is_empty()) {
        (false, false) => {
            Value::Own(quote!(#run(|| #private::Own::<#private::Any>::from_raw(#call.or_unit()))))
        }
        (_, is_constant) => {
            Value::from_raw(scope, quote!(#run(|| #call)), callee.result, is_constant)
        }
    }
}

/// An `Own` that has these `fields`, the erased ones included.
pub fn construct(scope: Scope, layout: &Layout, fields: &[Value]) -> TokenStream {
    let (private, ctor) = (scope.private, layout.ctor);
    if let Some(make) = layout.make {
        let params = scope.context.code.decls[make.index()].params.len();
        let types = vec![Value::Erased; params.saturating_sub(fields.len())];
        // Each field has an owner while the next is made, which may unwind.
        let bind = |(position, field): (usize, &Value)| match (
            field,
            local(format_args!("made{position}")),
        ) {
            (Value::Own(own), name) => (quote!(let #name = #own;), Value::Own(quote!(#name))),
            (other, _) => (quote!(), other.clone()),
        };
        let (bindings, fields): (TokenStream, Vec<_>) = fields.iter().enumerate().map(bind).unzip();
        let made = call(scope, make, &[types, fields].concat()).own(scope);
        return quote!({ #bindings #made });
    }
    let (object, mut stores) = (local("object"), Vec::new());
    let mut objects = vec![Value::Erased.own(scope); ctor.objects as usize];
    for (place, value) in layout.places.iter().zip(fields) {
        let (ty, words, offset) = match *place {
            Place::Erased => continue,
            Place::Whole => return value.own(scope),
            Place::Object(index) => {
                objects[index as usize] = value.own(scope);
                continue;
            }
            Place::USize(slot) => (Raw::USize, slot, 0),
            Place::Scalar { ty, offset } => (ty, ctor.objects + ctor.usizes, offset),
        };
        let (value, words, offset) = (value.raw(scope, ty, true), number(words), number(offset));
        stores.push(quote!(#object.raw().set_scalar(#words, #offset, #value);));
    }
    let [tag, usizes, bytes] = [ctor.tag, ctor.usizes, ctor.scalar_bytes].map(number);
    if ctor.is_fieldless() {
        return quote!(#private::Own::tagged(#tag));
    }
    quote!({
        let #object = #private::Own::build(#tag, [#(#objects),*], #usizes, #bytes);
        #(#stores)*
        #object
    })
}

/// The field at `place` of `object`, a `Ref` to a value with this `layout`.
pub fn project(layout: &Layout, place: Place, object: &Ident) -> Value {
    let (ty, words, offset) = match place {
        Place::Erased => return Value::Erased,
        Place::Whole => return Value::Ref(quote!(#object)),
        Place::Object(index) => {
            let index = number(index);
            return Value::Ref(quote!(#object.field(#index)));
        }
        Place::USize(slot) => (Raw::USize, slot, 0),
        Place::Scalar { ty, offset } => (ty, layout.ctor.objects + layout.ctor.usizes, offset),
    };
    let (stored, words, offset) = (scalar(ty), number(words), number(offset));
    Value::Number(quote!(#object.raw().scalar::<#stored>(#words, #offset)), ty)
}
