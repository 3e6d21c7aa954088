//! Classes as traits, and their instances as `impl`s that give Lean's own dictionary.

use lungo_ir::interface::{Ty, TyId};
use lungo_ir::naming::Item;
use lungo_ir::section::edition2::{Bound, ClassId, Instance};
use lungo_ir::source::Source;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Api;
use super::agreement::origin_name;
use super::types::{MAX_TUPLE, Site, generic};
use super::values::{Value, local};
use crate::rustdoc;

impl Api<'_> {
    /// The one method of the trait. Its name tells it from that of any other class.
    fn method(&self, class: ClassId) -> Ident {
        let identity = &self.notes.classes[class.index()].identity;
        format_ident!("__instance{:016x}", Source::hash_of(identity.as_bytes()))
    }

    /// The first type of `bound`, and the trait that it has, among the items of the invocation at `root`.
    fn split(&self, bound: &Bound, root: &TokenStream, site: Site) -> (TokenStream, TokenStream) {
        let module = self.names.module(&self.notes.classes[bound.class.index()].name);
        let name = self.names.of(Item::Class(bound.class));
        let mut args = bound.args.iter().map(|ty| self.rust(*ty, site.exact()));
        (args.next().unwrap_or_default(), quote!(#root #(::#module)* ::#name<#(#args),*>))
    }

    /// `bounds` as the predicates of a `where` clause, each with its comma.
    pub fn predicates<'b>(
        &self,
        bounds: impl IntoIterator<Item = &'b Bound>,
        site: Site,
    ) -> TokenStream {
        let predicate = |bound| {
            let (ty, class) = self.split(bound, &site.root(), site);
            quote!(#ty: #class,)
        };
        bounds.into_iter().map(predicate).collect()
    }

    /// `bound` with the trait of each other invocation that has a type built on its class.
    fn foreign_traits(&self, bound: &Bound, site: Site) -> Vec<(TokenStream, TokenStream)> {
        let is_used = |origin: &_| {
            self.choice.defs.iter().any(|id| {
                self.origins.of(*id) == Some(*origin)
                    && self.note(*id).bounds.iter().any(|own| own.class == bound.class)
            })
        };
        let foreign = self.origins.of_class(bound.class).filter(is_used).map(|origin| {
            let (root, origin) = (site.root(), origin_name(origin));
            self.split(bound, &quote!(#root::#origin), site)
        });
        foreign.collect()
    }

    /// [`Api::predicates`] for code that also uses the traits of types from other invocations.
    pub fn shared_predicates(&self, bounds: &[Bound], site: Site) -> TokenStream {
        let foreign = bounds.iter().flat_map(|bound| self.foreign_traits(bound, site));
        let foreign = foreign.map(|(ty, class)| quote!(#ty: #class,));
        foreign.chain([self.predicates(bounds, site)]).collect()
    }

    /// An `Own` for the instance that Rust picks for `bound`.
    pub fn dictionary(&self, bound: &Bound, site: Site) -> TokenStream {
        let ((ty, class), method) =
            (self.split(bound, &site.root(), site), self.method(bound.class));
        quote!(<#ty as #class>::#method())
    }

    /// The trait for `id`. It has the name of the class, so that rustc's own error names that:
    /// `diagnostic::on_unimplemented` cannot be named under `no_implicit_prelude`.
    pub fn class(&self, id: ClassId) -> TokenStream {
        let (rt, private, class) = (self.rt, &self.private, &self.notes.classes[id.index()]);
        let (name, method) = (self.names.of(Item::Class(id)), self.method(id));
        let docs =
            self.item_docs(self.merged.class_sources[id.index()], &class.name, Item::Class(id));
        let params: Vec<_> = (1..class.params).map(generic).collect();
        let about = format!(
            "The types for which Lean has an instance of {}.",
            rustdoc::inline_code(&class.name.text)
        );
        quote! {
            #docs
            #[doc = #about]
            ///
            /// # Safety
            /// Only lungo implements it, since Lean's proofs rest on the instance.
            #[allow(clippy::missing_safety_doc, reason = "Clippy reads no documentation from a macro")]
            pub unsafe trait #name<#(#params),*>: #rt::LeanType {
                #[doc(hidden)]
                fn #method() -> #private::Own;
            }
        }
    }

    /// The `impl` for `instance`, in the module of the invocation.
    pub fn instance(&self, instance: &Instance) -> TokenStream {
        let (rt, private, site) = (self.rt, &self.private, Site::at(0));
        let Instance { bound, premises, generics, .. } = instance;
        let body = instance.code.map_or(quote!(#private::Own::UNIT), |code| {
            let mut args = vec![Value::Erased; *generics as usize];
            let names: Vec<_> =
                (0..premises.len()).map(|i| local(format_args!("premise{i}"))).collect();
            args.extend(names.iter().map(|name| Value::Own(quote!(#name))));
            let values = premises.iter().map(|premise| self.dictionary(premise, site));
            let pair = match self.call(code, &args) {
                Value::Ref(pair) => pair,
                other => {
                    let pair = self.own(&other);
                    quote!(#pair.lend())
                }
            };
            let start = self.start();
            quote!(#start #(let #names = #values;)* unsafe { #pair.field(0).to_own() })
        });
        let (method, predicates) = (self.method(bound.class), self.predicates(premises, site));
        let params: Vec<_> = (0..*generics).map(generic).collect();
        let implement = |(ty, class): (TokenStream, TokenStream), body: &TokenStream| {
            quote! {
                unsafe impl<#(#params: #rt::LeanType),*> #class for #ty where #predicates {
                    #[inline]
                    fn #method() -> #private::Own { #body }
                }
            }
        };
        let mut items = implement(self.split(bound, &site.root(), site), &body);
        if self.is_own_type(bound.args[0]) {
            let (foreign, ours) = (self.foreign_traits(bound, site), self.dictionary(bound, site));
            items.extend(foreign.into_iter().map(|header| implement(header, &ours)));
        }
        items.extend(self.longer_tuples(instance));
        items
    }

    /// Whether `ty` is a struct or an enum of this invocation.
    fn is_own_type(&self, ty: TyId) -> bool {
        matches!(self.ty(ty), Ty::Named { def, .. } if self.can_have_methods(*def))
    }

    /// If `instance` is for every pair, its `impl`s for the tuples that are nested pairs in Lean.
    fn longer_tuples(&self, instance: &Instance) -> Option<TokenStream> {
        let ([pair], 2) = (&instance.bound.args[..], instance.generics) else { return None };
        let Ty::Prod(..) = self.ty(*pair) else { return None };
        let (rt, private, site) = (self.rt, &self.private, Site::at(0));
        let ((_, class), method) =
            (self.split(&instance.bound, &site.root(), site), self.method(instance.bound.class));
        let implement = |length: u32| {
            let (first, rest) = (generic(0), Vec::from_iter((1..length).map(generic)));
            let nested = quote!((#first, (#(#rest),*)));
            quote! {
                unsafe impl<#first: #rt::LeanType, #(#rest: #rt::LeanType),*> #class for (#first, #(#rest),*)
                where #nested: #class {
                    #[inline]
                    fn #method() -> #private::Own { <#nested as #class>::#method() }
                }
            }
        };
        Some((3..=MAX_TUPLE as u32).map(implement).collect())
    }
}
