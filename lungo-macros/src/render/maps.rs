//! `HashMap` and `TreeMap`: the runtime's `Map`, bound to the operations that Lean compiled.

use lungo_ir::interface::MapOperations;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::classes::marker_declaration;
use super::scope::{Context, Scope, core_type, docs, ident, local};
use super::tree::Tree;
use super::values::{self, Value};
use crate::model::{GenericMap, KeyedMap, Map};

/// Each operation, in the order of [`MapOperations::all`], with its parameters. `&` marks a borrowed one.
const OPERATIONS: [(&str, &[&str]); 6] = [
    ("empty", &[]),
    ("insert", &["map", "key", "value"]),
    ("erase", &["map", "key"]),
    ("get", &["&map", "key"]),
    ("size", &["&map"]),
    ("entries", &["&map"]),
];

pub fn map(context: &Context, tree: &mut Tree, map: &Map) {
    let (module, marker, rt) = (&map.path.module, map.path.marker(), context.runtime);
    let (docs, name, kind) = (docs(&map.docs), ident(&map.path.name), ident(&marker.name));
    tree.declare(module, quote!(#docs pub type #name<K, V> = #rt::Map<K, V, self::#kind>;));
    if map.is_imported {
        return;
    }
    tree.declare(module, marker_declaration(&marker));
    let scope = context.inner(module);
    let marker = scope.path(&marker);
    let impls = match &map.generic {
        Some(generic) => for_any_key(scope, &marker, generic, &map.keyed),
        None => map.keyed.iter().map(|keyed| for_one_key(scope, &marker, keyed)).collect(),
    };
    tree.implement(module, impls);
}

fn for_one_key(scope: Scope, marker: &TokenStream, map: &KeyedMap) -> TokenStream {
    let (private, key, is_transient) =
        (scope.private, scope.rust(&map.key), map.reads_are_transient);
    let methods = methods(scope, &quote!(#is_transient), |index, args| {
        operation(scope, &map.operations, index, &[Value::Erased], args)
    });
    quote!(unsafe impl #private::boundary::MapOps<#key> for #marker { #methods })
}

/// A key for which Lean has specialised the operations gets those.
fn for_any_key(
    scope: Scope,
    marker: &TokenStream,
    map: &GenericMap,
    keyed: &[KeyedMap],
) -> TokenStream {
    let (Scope { rt, private, .. }, key) = (scope, ident(&map.key));
    let is_key = |keyed: &KeyedMap| {
        let fixed = scope.rust(&keyed.key);
        quote!(::core::any::TypeId::of::<#key>() == ::core::any::TypeId::of::<#fixed>())
    };
    let names =
        Vec::from_iter((0..map.bounds.len()).map(|index| local(format_args!("instance{index}"))));
    let dictionaries = names.iter().map(|name| Value::Own(quote!(#name)));
    let first = Vec::from_iter([Value::Erased, Value::Erased].into_iter().chain(dictionaries));
    let transient = keyed.iter().filter(|keyed| keyed.reads_are_transient).map(is_key);
    let methods = methods(scope, &quote!(#(#transient ||)* false), |index, args| {
        let (tests, instances) =
            (keyed.iter().map(is_key), map.bounds.iter().map(|bound| scope.instance(bound)));
        let shortcuts = keyed
            .iter()
            .map(|keyed| operation(scope, &keyed.operations, index, &[Value::Erased], args));
        let call = operation(scope, &map.operations, index, &first, args);
        quote!(#(if #tests { return #shortcuts; })* #(let #names = #instances::dictionary();)* #call)
    });
    let predicates = scope.predicates(&map.bounds);
    quote!(unsafe impl<#key: #rt::LeanType> #private::boundary::MapOps<#key> for #marker where #predicates { #methods })
}

fn operation(
    scope: Scope,
    all: &MapOperations,
    index: usize,
    first: &[Value],
    args: &[Value],
) -> TokenStream {
    let call = values::call(scope, all.all()[index].0, &[first, args].concat()).own(scope);
    quote!(unsafe { #call })
}

/// The methods of `MapOps`. `body` gets the position of each operation and its arguments.
fn methods(
    scope: Scope,
    is_transient: &TokenStream,
    body: impl Fn(usize, &[Value]) -> TokenStream,
) -> TokenStream {
    let (private, bool) = (scope.private, core_type("bool"));
    let param = |name: &&str| match name.strip_prefix('&').map(local).ok_or_else(|| local(name)) {
        Ok(name) => (quote!(#name: #private::Ref<'_>), Value::Ref(quote!(#name))),
        Err(name) => (quote!(#name: #private::Own), Value::Own(quote!(#name))),
    };
    let operations = OPERATIONS.iter().enumerate().map(|(index, (name, params))| {
        // Every map comes from `empty` or from a call, so the others run after the initialisers.
        let start = params.is_empty().then(|| values::start(scope));
        let (params, args): (Vec<_>, Vec<_>) = params.iter().map(param).unzip();
        let (name, body) = (format_ident!("{name}"), body(index, &args));
        quote!(#[inline] unsafe fn #name(#(#params),*) -> #private::Own { #start #body })
    });
    quote!(#(#operations)* fn reads_are_transient() -> #bool { #is_transient })
}
