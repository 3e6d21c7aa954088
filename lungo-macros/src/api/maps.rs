//! `HashMap` and `TreeMap`: the runtime's `Map`, bound to the operations that Lean compiled.

use std::collections::BTreeMap;

use lungo_compiler::Retention;
use lungo_ir::code::DeclId;
use lungo_ir::interface::{DefId, Map, MapId};
use lungo_ir::naming::Item;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Api;
use super::types::{Site, generic};
use super::values::{Value, local};
use crate::rustdoc;

/// Each operation, in the order of `Map::operations`, with its parameters. `&` marks a borrowed one.
const OPERATIONS: [(&str, &[&str]); 6] = [
    ("empty", &[]),
    ("insert", &["map", "key", "value"]),
    ("erase", &["map", "key"]),
    ("get", &["&map", "key"]),
    ("size", &["&map"]),
    ("entries", &["&map"]),
];

/// The type that tells the map `name` from others.
pub fn kind_name(name: &Ident) -> Ident {
    format_ident!("__{}Kind", name)
}

impl Api<'_> {
    /// For the maps whose key is fixed: one type alias for each name, with operations for each type of key.
    pub fn maps(&self) -> TokenStream {
        let mut families = BTreeMap::<Ident, Vec<&Map>>::new();
        for &id in &self.choice.maps {
            if let Some(name) = self.names.public(Item::Map(id)) {
                families.entry(name).or_default().push(&self.interface.maps[id.index()]);
            }
        }
        families.iter().map(|(name, maps)| self.family(name, maps)).collect()
    }

    fn family(&self, name: &Ident, maps: &[&Map]) -> TokenStream {
        let types: Vec<_> = maps.iter().map(|map| rustdoc::inline_code(&map.name.text)).collect();
        let docs = format!("A handle to Lean's {}.", types.join(" or "));
        let (private, kind) = (&self.private, kind_name(name));
        let implement = |map: &&Map| {
            let key = self.rust(map.key, Site::at(0).exact());
            let operations = self.operations(|index, args| {
                self.operation(map.operations()[index].0, &[Value::Erased], args)
            });
            let is_transient = self.reads_are_transient(map);
            quote! {
                unsafe impl #private::boundary::MapOps<#key> for self::#kind {
                    #operations
                    fn reads_are_transient() -> bool { #is_transient }
                }
            }
        };
        let (alias, operations) = (self.map_alias(name), maps.iter().map(implement));
        let kind = kind_declaration(&kind);
        quote!(#[doc = #docs] #alias #kind #(#operations)*)
    }

    /// The only other argument of a read is the key, which the runtime sees to.
    fn reads_are_transient(&self, map: &Map) -> bool {
        self.retention([map.get, map.size, map.entries]) < Retention::Anything
    }

    fn map_alias(&self, name: &Ident) -> TokenStream {
        let (rt, kind) = (self.rt, kind_name(name));
        quote!(pub type #name<K, V> = #rt::Map<K, V, self::#kind>;)
    }

    /// The map `id`, for every key that has its instances. A key for which Lean has `specialised` the
    /// operations gets those.
    pub fn any_map(
        &self,
        id: DefId,
        decls: &[DeclId; 6],
        specialised: &[MapId],
        site: Site,
    ) -> TokenStream {
        let (rt, private, name) = (self.rt, &self.private, self.names.of(Item::Type(id)));
        let (docs, alias, kind) = (self.type_docs(id), self.map_alias(&name), kind_name(&name));
        if self.origins.of(id).is_some() {
            return quote!(#docs #alias);
        }
        let (key, bounds) = (generic(0), &self.note(id).bounds);
        let instances: Vec<_> =
            (0..bounds.len()).map(|it| local(format_args!("instance{it}"))).collect();
        let mut first = vec![Value::Erased; 2];
        first.extend(instances.iter().map(|name| Value::Own(quote!(#name))));
        let operations = self.operations(|index, args| {
            let chosen = specialised.iter().filter(|map| self.choice.maps.contains(map));
            let shortcuts = chosen.map(|map| &self.interface.maps[map.index()]).map(|map| {
                let fixed = self.rust(map.key, site.exact());
                let call = self.operation(map.operations()[index].0, &[Value::Erased], args);
                quote!(if ::core::any::TypeId::of::<#key>() == ::core::any::TypeId::of::<#fixed>() { return #call; })
            });
            let dictionaries = bounds.iter().map(|bound| self.dictionary(bound, site));
            let call = self.operation(decls[index], &first, args);
            quote!(#(#shortcuts)* #(let #instances = #dictionaries;)* #call)
        });
        let chosen = specialised.iter().filter(|map| self.choice.maps.contains(map));
        let transient = (chosen.map(|map| &self.interface.maps[map.index()]))
            .filter(|map| self.reads_are_transient(map))
            .map(|map| self.rust(map.key, site.exact()));
        let (declaration, predicates) = (kind_declaration(&kind), self.predicates(bounds, site));
        quote! {
            #docs #alias #declaration
            unsafe impl<#key: #rt::LeanType> #private::boundary::MapOps<#key> for self::#kind where #predicates {
                #operations
                fn reads_are_transient() -> bool {
                    #(::core::any::TypeId::of::<#key>() == ::core::any::TypeId::of::<#transient>() ||)* false
                }
            }
        }
    }

    fn operation(&self, decl: DeclId, first: &[Value], args: &[Value]) -> TokenStream {
        let call = self.own(&self.call(decl, &[first, args].concat()));
        quote!(unsafe { #call })
    }

    /// The methods of `MapOps`. `body` gets the position of each and its arguments.
    fn operations(&self, body: impl Fn(usize, &[Value]) -> TokenStream) -> TokenStream {
        let private = &self.private;
        let param = |name: &&str| match name.strip_prefix('&').map(local).ok_or_else(|| local(name))
        {
            Ok(name) => (quote!(#name: #private::Ref<'_>), Value::Ref(quote!(#name))),
            Err(name) => (quote!(#name: #private::Own), Value::Own(quote!(#name))),
        };
        let method = |(index, (name, params)): (usize, &(&str, &[&str]))| {
            // Every map comes from `empty` or from a call, so the others run after the initialisers.
            let start = params.is_empty().then(|| self.start());
            let (params, args): (Vec<_>, Vec<_>) = params.iter().map(param).unzip();
            let (name, body) = (format_ident!("{name}"), body(index, &args));
            quote!(#[inline] unsafe fn #name(#(#params),*) -> #private::Own { #start #body })
        };
        OPERATIONS.iter().enumerate().map(method).collect()
    }
}

fn kind_declaration(kind: &Ident) -> TokenStream {
    quote! {
        #[doc(hidden)]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        pub enum #kind {}
    }
}
