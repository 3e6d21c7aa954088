//! `Drop` for recursive plain types, whose values may be too deep for the caller's stack.
//!
//! The outermost value drops its children on the Lean stack. Since the compiler drops the fields again
//! afterwards, each child is exchanged for a small placeholder. Where a type has none, as when every
//! leaf holds a type parameter, the value is replaced by one of its own children until it is a leaf.

use std::collections::HashMap;

use lungo_ir::interface::{DefId, Ty, TyId};
use lungo_ir::section::edition2::Kind;
use proc_macro2::TokenStream;
use quote::quote;

use super::Api;
use super::data::{Member, Variant};
use super::forms::{Form, is_named};
use super::types::{Site, generic};

/// The most constructors and fields in a placeholder.
const MAX_PLACEHOLDER: usize = 256;

/// For each plain form that has a placeholder, its constructor and its size. The types in the fields of
/// that constructor have smaller placeholders, so dropping one ends.
pub type Placeholders = HashMap<DefId, (usize, usize)>;

impl Api<'_> {
    fn placeholders(&self) -> &Placeholders {
        self.placeholders.get_or_init(|| {
            let mut found = Placeholders::new();
            loop {
                let known = found.len();
                for (id, def) in self.forms.defs() {
                    if found.contains_key(&id) || self.forms.of(id) == Form::Handle {
                        continue;
                    }
                    let sizes = def.ctors.iter().enumerate().filter_map(|(tag, ctor)| {
                        let fields = ctor.fields.iter().filter_map(|field| field.ty);
                        Some((tag, self.placeholder_size(fields, &found)?))
                    });
                    found.extend(sizes.min_by_key(|(_, size)| *size).map(|best| (id, best)));
                }
                if found.len() == known {
                    return found;
                }
            }
        })
    }

    /// The size of a constructor with placeholders of these types as its fields.
    fn placeholder_size(
        &self,
        fields: impl IntoIterator<Item = TyId>,
        known: &Placeholders,
    ) -> Option<usize> {
        let size = |ty: TyId| match self.ty(ty) {
            Ty::Builtin(_) | Ty::Array(_) | Ty::List(_) | Ty::Option(_) => Some(1),
            Ty::Prod(first, second) => self.placeholder_size([*first, *second], known),
            Ty::Except { error, .. } => self.placeholder_size([*error], known),
            Ty::Named { def, .. } if self.is_leaf(*def) => {
                (self.note(*def).kind != Kind::Fin(0)).then_some(1)
            }
            Ty::Named { def, .. } => Some(known.get(def)?.1),
            _ => None,
        };
        let total = 1 + fields.into_iter().map(size).sum::<Option<usize>>()?;
        (total <= MAX_PLACEHOLDER).then_some(total)
    }

    /// The placeholder of a type that has one.
    fn placeholder(&self, ty: TyId, site: Site) -> TokenStream {
        match self.ty(ty) {
            Ty::Prod(..) => {
                let parts = self.tuple(ty).into_iter().map(|part| self.placeholder(part, site));
                quote!((#(#parts),*))
            }
            Ty::Except { error, .. } => {
                let error = self.placeholder(*error, site);
                quote!(::core::result::Result::Err(#error))
            }
            Ty::Named { def, args } if !self.is_leaf(*def) => {
                let variant = self.variant(*def, self.placeholders()[def].0);
                let path = self.plain_path(*def, site);
                let value =
                    variant.with(&path, |member| self.placeholder(member.ty, site.within(*def)));
                if self.is_boxed(*def, args, site) {
                    let private = &self.private;
                    quote!(#private::alloc::boxed::Box::new(#value))
                } else {
                    value
                }
            }
            _ => quote!(::core::default::Default::default()),
        }
    }

    /// What drops the children of `variant`, if it has any and there is a way.
    fn release(&self, id: DefId, variant: &Variant, site: Site) -> Option<TokenStream> {
        let children = variant.members.iter().filter(|member| self.forms.reaches(member.ty, id));
        let (replaceable, others): (Vec<_>, Vec<_>) = children
            .partition(|member| self.placeholder_size([member.ty], self.placeholders()).is_some());
        if let Some(Member { binding: heir, .. }) =
            others.iter().find(|m| is_named(self.ty(m.ty), id))
        {
            let bindings = variant.members.iter().map(|member| &member.binding);
            // Every field is moved out before the value is overwritten, and nothing between can panic.
            return Some(quote!({ unsafe {
                #(let #bindings = ::core::ptr::read(#bindings);)*
                ::core::ptr::write(self, *#heir);
                continue;
            } }));
        }
        let assignments = replaceable.iter().map(|Member { binding, ty, .. }| {
            let placeholder = self.placeholder(*ty, site);
            quote!(*#binding = #placeholder;)
        });
        (!replaceable.is_empty()).then(|| quote!({ #(#assignments)* }))
    }

    /// `impl Drop` for the plain form of the recursive type `id`.
    pub fn destructor(&self, id: DefId, site: Site) -> TokenStream {
        let (private, path) = (&self.private, self.plain_path(id, site));
        let params: Vec<_> = (0..self.def(id).params).map(generic).collect();
        let (mut tests, mut arms) = (Vec::new(), Vec::new());
        for variant in self.variants(id) {
            let Some(release) = self.release(id, &variant, site) else { continue };
            let pattern = variant.pattern(&path);
            tests.push(variant.with(&path, |_| quote!(_)));
            arms.push(quote!(if let #pattern = self #release));
        }
        if arms.is_empty() {
            return quote!();
        }
        quote! {
            impl<#(#params),*> ::core::ops::Drop for #path<#(#params),*> {
                fn drop(&mut self) {
                    if ::core::matches!(self, #(#tests)|*) {
                        #private::boundary::dismantle(|| loop { #(#arms)* break; });
                    }
                }
            }
        }
    }
}
