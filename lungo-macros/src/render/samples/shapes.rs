//! The shapes of a file of samples, as the runtime's types of the same names.

use lungo_ir::code::Type;
use lungo_ir::interface::{Builtin, Place};
use lungo_ir::samples::{Shape, Variant};
use proc_macro2::TokenStream;
use quote::quote;

use crate::render::scope::number;

pub fn shape(shape: &Shape) -> TokenStream {
    let around = |name: TokenStream, inner: &u32| {
        let inner = number(*inner);
        quote!(Shape::#name(#inner))
    };
    match shape {
        Shape::Hidden => quote!(Shape::Hidden),
        Shape::Dependent => quote!(Shape::Dependent),
        Shape::Builtin(it) => builtin(*it),
        Shape::List(item) => around(quote!(List), item),
        Shape::Array(item) => around(quote!(Array), item),
        Shape::Task(inner) => around(quote!(Task), inner),
        Shape::Thunk(inner) => around(quote!(Thunk), inner),
        Shape::Function { params, result } => {
            let (params, result) = (params.iter().copied().map(number), number(*result));
            quote!(Shape::Function { params: &[#(#params),*], result: #result })
        }
        Shape::Data(variants) => {
            let variants = variants.iter().map(variant);
            quote!(Shape::Data(&[#(#variants),*]))
        }
    }
}

fn builtin(builtin: Builtin) -> TokenStream {
    match builtin {
        Builtin::Nat => quote!(Shape::Nat),
        Builtin::Int => quote!(Shape::Int),
        Builtin::Char => quote!(Shape::Char),
        Builtin::String => quote!(Shape::String),
        Builtin::ByteArray => quote!(Shape::ByteArray),
        Builtin::UInt8 => quote!(Shape::Unsigned(Width::U8)),
        Builtin::UInt16 => quote!(Shape::Unsigned(Width::U16)),
        Builtin::UInt32 => quote!(Shape::Unsigned(Width::U32)),
        Builtin::UInt64 => quote!(Shape::Unsigned(Width::U64)),
        Builtin::USize => quote!(Shape::Unsigned(Width::USize)),
        Builtin::Int8 => quote!(Shape::Signed(Width::U8)),
        Builtin::Int16 => quote!(Shape::Signed(Width::U16)),
        Builtin::Int32 => quote!(Shape::Signed(Width::U32)),
        Builtin::Int64 => quote!(Shape::Signed(Width::U64)),
        Builtin::ISize => quote!(Shape::Signed(Width::USize)),
        _ => quote!(Shape::Hidden),
    }
}

fn variant(Variant { words, layout, fields }: &Variant) -> TokenStream {
    let scalar = |width: TokenStream, words: u32, offset: u32| {
        let (words, offset) = (number(words), number(offset));
        quote!(Place::Scalar { width: Width::#width, words: #words, offset: #offset })
    };
    let fields = fields.iter().map(|&(shape, place)| {
        let place = match place {
            Place::Erased => quote!(Place::Nowhere),
            Place::Whole => quote!(Place::Whole),
            Place::Object(index) => {
                let index = number(index);
                quote!(Place::Object(#index))
            }
            Place::USize(slot) => scalar(quote!(USize), slot, 0),
            Place::Scalar { ty, offset } => {
                let width = match ty {
                    Type::U8 => quote!(U8),
                    Type::U16 => quote!(U16),
                    Type::U32 | Type::F32 => quote!(U32),
                    _ => quote!(U64),
                };
                scalar(width, layout.objects.saturating_add(layout.usizes), offset)
            }
        };
        let shape = number(shape);
        quote!((#shape, #place))
    });
    let [tag, objects, usizes, bytes] =
        [layout.tag, layout.objects, layout.usizes, layout.scalar_bytes].map(number);
    quote! {
        Variant {
            words: &[#(#words),*],
            tag: #tag,
            objects: #objects,
            usizes: #usizes,
            scalar_bytes: #bytes,
            fields: &[#(#fields),*],
        }
    }
}
