//! `HashMap` and `TreeMap`: the runtime's `Map`, bound to the operations that Lean compiled.

use std::collections::BTreeMap;

use lungo_ir::interface::Map;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Api;
use super::names::{Holder, Scope};
use super::types::Site;
use super::values::{Value, local};
use crate::rustdoc;

impl Api<'_> {
    /// One type alias for each name, with operations for each type of key.
    pub fn maps(&self) -> TokenStream {
        let mut families = BTreeMap::<Ident, Vec<&Map>>::new();
        for map in self.choice.maps.iter().map(|id| &self.interface.maps[id.index()]) {
            let name = self.names.ty(&map.name);
            let family = families.entry(name.clone()).or_default();
            // A second map with the same key has other instances, and so needs another name.
            if family.is_empty() || family.iter().any(|other| other.key == map.key) {
                self.names.claim(
                    Scope::Types(Vec::new()),
                    &name,
                    Holder::Lean(map.name.text.clone()),
                );
            }
            family.push(map);
        }
        families.iter().map(|(name, maps)| self.family(name, maps)).collect()
    }

    fn family(&self, name: &Ident, maps: &[&Map]) -> TokenStream {
        let (rt, kind) = (self.rt, format_ident!("__{}Kind", name));
        let types: Vec<_> = maps.iter().map(|map| rustdoc::inline_code(&map.name.text)).collect();
        let docs = format!("A handle to Lean's {}.", types.join(" or "));
        let operations = maps.iter().map(|map| self.operations(&kind, map));
        quote! {
            #[doc = #docs]
            pub type #name<K, V> = #rt::Map<K, V, self::#kind>;

            #[doc(hidden)]
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            pub enum #kind {}

            #(#operations)*
        }
    }

    fn operations(&self, kind: &Ident, map: &Map) -> TokenStream {
        let (private, site) = (&self.private, Site::at(0));
        let param = |name: &str, borrowed: bool| {
            let name = local(name);
            match borrowed {
                true => (quote!(#name: #private::Ref<'_>), Value::Ref(quote!(#name))),
                false => (quote!(#name: #private::Own), Value::Own(quote!(#name))),
            }
        };
        let (owned, lent) = (param("map", false), param("map", true));
        let (key, value) = (param("key", false), param("value", false));
        let operations = [
            (quote!(empty), map.empty, vec![]),
            (quote!(insert), map.insert, vec![&owned, &key, &value]),
            (quote!(erase), map.erase, vec![&owned, &key]),
            (quote!(get), map.get, vec![&lent, &key]),
            (quote!(size), map.size, vec![&lent]),
            (quote!(entries), map.entries, vec![&lent]),
        ];
        let operations = operations.map(|(name, decl, params)| {
            // Every map comes from `empty` or from a call, so the others run after the initialisers.
            let start = params.is_empty().then(|| self.start());
            let (params, args): (Vec<_>, Vec<_>) = params.into_iter().cloned().unzip();
            let call = self.own(&self.call(decl, &[vec![Value::Erased], args].concat()));
            quote!(#[inline] unsafe fn #name(#(#params),*) -> #private::Own { #start unsafe { #call } })
        });
        let key = self.rust(map.key, site.exact());
        quote!(unsafe impl #private::boundary::MapOps<#key> for self::#kind { #(#operations)* })
    }
}
