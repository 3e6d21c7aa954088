//! Plain types: structs and enums that are copied at each call.

use lungo_ir::interface::{DefId, TypeDef};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Path, Result};

use super::Api;
use super::forms::Form;
use super::types::{Site, generic};
use super::values::local;
use crate::rustdoc;

/// What every plain type derives if it can.
const DERIVED: [&str; 5] = ["Clone", "Debug", "PartialEq", "Eq", "Hash"];

/// Whether `def` is an enum without fields.
pub fn is_enumeration(def: &TypeDef) -> bool {
    !def.structure && def.ctors.iter().all(|ctor| ctor.fields.is_empty())
}

pub fn is(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

impl Api<'_> {
    /// Refuses an entry of `derive` that changes nothing.
    pub fn check_derives(&self) -> Result<()> {
        let any_plain = self.choice.defs.iter().any(|def| self.forms.of(*def) != Form::Handle);
        let is_for_handles =
            |path| self.edition.traits && (is(path, "Serialize") || is(path, "Deserialize"));
        for path in &self.options.derive {
            let fault = match DERIVED.iter().find(|name| is(path, name)) {
                Some(name) => {
                    format!("each plain type derives `{name}` already, if its fields allow")
                }
                None if !any_plain && !is_for_handles(path) => {
                    "there is no plain type to derive this for".to_owned()
                }
                None => continue,
            };
            return Err(Error::new_spanned(path, fault + "\nhelp: remove it from `derive`"));
        }
        Ok(())
    }

    fn derives(&self, id: DefId) -> TokenStream {
        let copy = is_enumeration(self.def(id));
        let has_default = self.forms.of(id) == Form::Plain && self.default_of(id).is_some();
        let is_there = |path| (copy && is(path, "Copy")) || (has_default && is(path, "Default"));
        let extra = self.options.derive.iter().filter(|path| !is_there(path));
        let copy = copy.then(|| quote!(::core::marker::Copy,));
        let exact =
            (!self.forms.has_float(id)).then(|| quote!(::core::cmp::Eq, ::core::hash::Hash,));
        quote!(#[derive(::core::clone::Clone, #copy ::core::fmt::Debug, ::core::cmp::PartialEq, #exact #(#extra),*)])
    }

    /// The plain form of `id`, with its conversions.
    pub fn plain(&self, id: DefId, site: Site) -> TokenStream {
        let (rt, private, def) = (self.rt, &self.private, self.def(id));
        let site = site.within(id);
        let name = self.plain_name(id);
        let params: Vec<_> = (0..def.params).map(generic).collect();
        let docs = match self.forms.of(id) {
            Form::Plain => self.type_docs(id),
            _ => {
                let text = format!(
                    "A copy of a {}, with public fields.",
                    rustdoc::inline_code(&def.name.text)
                );
                quote!(#[doc = #text])
            }
        };
        let (derives, attributes) = (self.derives(id), self.attributes.of(&def.name.text));
        let declaration = self.declaration(id, &quote!(#name<#(#params),*>), site);
        let (value, object, path) = (local("value"), local("object"), self.plain_path(id, site));
        let arms = self.variants(id).into_iter().map(|variant| {
            let fields = variant.members.iter().map(|member| {
                let binding = &member.binding;
                self.encode(member.ty, &quote!(*#binding), site)
            });
            let built = self.construct(variant.ctor, &fields.collect::<Vec<_>>());
            let pattern = variant.pattern(&path);
            quote!(#pattern => #built)
        });
        let subject = if def.ctors.is_empty() { quote!(*#value) } else { quote!(#value) };
        let read = self.read(id, &path, &object, site);
        let this = quote!(<Self as #private::boundary::Repr>);
        // The plain form of a handle may have handles in it.
        let is_plain = self.forms.of(id) == Form::Plain;
        let recursive = self.forms.is_recursive(id);
        let enter = |again: TokenStream| match recursive {
            true => quote!(if !#private::boundary::on_lean_stack() {
                return #private::stack::enter(|| #again);
            }),
            false => quote!(),
        };
        let enter_encode = enter(quote!(#this::encode(#value)));
        let enter_decode = enter(quote!(#this::decode(#object)));
        let destructor = recursive.then(|| self.destructor(id, site));
        quote! {
            #docs #derives #attributes #declaration

            unsafe impl<#(#params: #private::boundary::Repr),*> #private::boundary::Repr for #path<#(#params),*> {
                type Value = #path<#(#params::Value),*>;
                const PLAIN: bool = #is_plain #(&& #params::PLAIN)*;

                #[inline]
                fn encode(#value: &<Self as #private::boundary::Repr>::Value) -> #private::Own {
                    #enter_encode
                    unsafe { match #subject { #(#arms),* } }
                }

                #[inline]
                unsafe fn decode(#object: #private::Ref<'_>) -> <Self as #private::boundary::Repr>::Value {
                    unsafe { #enter_decode #read }
                }
            }

            unsafe impl<#(#params: #rt::LeanType),*> #rt::LeanType for #path<#(#params),*> {
                type Repr = #path<#(#params::Repr),*>;
            }

            #destructor
        }
    }
}
