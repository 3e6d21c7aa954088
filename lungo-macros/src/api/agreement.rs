//! Types from other invocations, and the check that both mean the same Lean type by each.
//!
//! Every generated type states a print of its definition. A handle that is built on instances trusts
//! whoever calls it to pass the same ones, so it states their prints too.

use std::collections::BTreeSet;

use lungo_ir::interface::{DefId, Ty, TyId};
use lungo_ir::naming::Item;
use lungo_ir::section::edition2::{Instance, Kind};
use lungo_ir::source::Source;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, Result};

use super::Api;
use super::forms::{Form, is_named};
use super::origins::Origin;
use super::types::{Site, generic};

fn hash(text: &str) -> u64 {
    Source::hash_of(text.as_bytes())
}

/// The name under which the module of the invocation imports `origin`.
pub fn origin_name(origin: Origin) -> Ident {
    format_ident!("__lungo_with{origin}")
}

impl Api<'_> {
    /// `ty` in words that do not depend on the dump.
    fn identity(&self, ty: TyId) -> String {
        let ty = self.ty(ty);
        let head = match ty {
            Ty::Named { def, .. } => self.def(*def).identity.clone(),
            Ty::Map { map, .. } => self.interface.maps[map.index()].identity.clone(),
            Ty::Builtin(_) | Ty::Param(_) => format!("{ty:?}"),
            Ty::Fn { effect, .. } => format!("{:?}", std::mem::discriminant(effect)),
            _ => format!("{:?}", std::mem::discriminant(ty)),
        };
        let parts: Vec<_> = ty.parts().into_iter().map(|part| self.identity(part)).collect();
        format!("{head}({})", parts.join(","))
    }

    fn instance_key(&self, instance: &Instance) -> u64 {
        let class = &self.notes.classes[instance.bound.class.index()].identity;
        let args: Vec<_> = instance.bound.args.iter().map(|ty| self.identity(*ty)).collect();
        hash(&format!("{class}{args:?}"))
    }

    /// The print of `item`, which is a form of `id`. Lean's hash leaves out the names of fields.
    fn print(&self, id: DefId, item: Item) -> Option<u64> {
        let (lean, print) = (&self.merged.def_sources[id.index()].lean, self.note(id).print?);
        let fields = self.def(id).ctors.iter().flat_map(|ctor| &ctor.fields);
        let fields: Vec<_> = fields.map(|f| (&f.name, f.ty.map(|ty| self.identity(ty)))).collect();
        let form = (self.forms.of(id), matches!(item, Item::Plain(_)));
        Some(hash(&format!("{lean} {print} {form:?} {fields:?}")))
    }

    /// The instances on which a value of `id` can be built, directly or as a premise.
    fn underlying(&self, id: DefId) -> Vec<usize> {
        let mut classes: BTreeSet<_> = self.note(id).bounds.iter().map(|it| it.class).collect();
        loop {
            let (known, all) = (classes.len(), &self.notes.instances);
            let found = (0..all.len()).filter(|index| classes.contains(&all[*index].bound.class));
            let found: Vec<_> = found.collect();
            classes.extend(found.iter().flat_map(|index| &all[*index].premises).map(|it| it.class));
            if classes.len() == known {
                return found;
            }
        }
    }

    /// The names that stand for `id`, each with the number of its type parameters.
    fn faces(&self, id: DefId) -> Vec<(Item, Ident, u32)> {
        let (name, params) = (self.names.of(Item::Type(id)), self.def(id).params);
        if let Kind::Map { .. } = self.note(id).kind {
            return vec![(Item::Type(id), super::maps::kind_name(&name), 0)];
        }
        let kept = (self.forms.of(id) == Form::Kept).then_some(Item::Plain(id));
        let plain = kept.map(|item| (item, self.names.of(item), params));
        [(Item::Type(id), name, params)].into_iter().chain(plain).collect()
    }

    /// What lets another invocation take `id` from this one.
    pub fn description(&self, id: DefId) -> TokenStream {
        let (private, all) = (&self.private, &self.notes.instances);
        let about = (0..all.len()).filter(|index| is_named(self.ty(all[*index].bound.args[0]), id));
        let instances = about.chain(self.underlying(id)).filter_map(|index| {
            let (key, print) = (self.instance_key(&all[index]), all[index].print?);
            Some(quote!((#key, #print)))
        });
        let instances: Vec<_> = instances.collect();
        let describe = |(item, name, params): (Item, Ident, u32)| {
            let (print, params) = (self.print(id, item)?, Vec::from_iter((0..params).map(generic)));
            Some(quote! {
                unsafe impl<#(#params),*> #private::boundary::Described<(#(#params,)*)> for self::#name<#(#params),*> {
                    const PRINT: u64 = #print;
                    const INSTANCES: &'static [(u64, u64)] = &[#(#instances),*];
                }
            })
        };
        self.faces(id).into_iter().filter_map(describe).collect()
    }

    /// The imports of the other invocations. Refuses an entry of `with` that gives no type, and a type that
    /// cannot be compared.
    pub fn origin_imports(&self) -> Result<TokenStream> {
        let mut imports = TokenStream::new();
        for (origin, entry) in self.options.with.iter().enumerate() {
            let defs = self.choice.defs.iter().filter(|id| self.origins.of(**id) == Some(origin));
            let (defs, module) = (Vec::from_iter(defs), entry.key.value());
            let message = match defs.iter().find(|id| self.note(***id).print.is_none()) {
                Some(id) => format!(
                    "`{}` cannot come from another invocation: its definition rests on an extern or \
                     an initialised constant, which may differ there\n\
                     help: put both modules in one invocation",
                    self.def(**id).name.text
                ),
                None if defs.is_empty() => format!(
                    "nothing here uses a type of the module `{module}`\nhelp: remove it from `with`"
                ),
                None => {
                    let (path, name) = (&entry.value, origin_name(origin));
                    imports.extend(quote!(use #path as #name;));
                    continue;
                }
            };
            return Err(Error::new(entry.key.span(), message));
        }
        Ok(imports)
    }

    /// Our instances that the invocation which has `id` must agree with, each with whether it must know it.
    /// For a type from a third invocation, that one is asked.
    fn claims_on(&self, id: DefId) -> Vec<TokenStream> {
        let mut is_local = |ty: &Ty| matches!(ty, Ty::Named { def, .. } if self.origins.of(*def).is_none() && !self.is_leaf(*def));
        let mut claims = Vec::new();
        let shared = self.choice.defs.iter().filter(|def| self.origins.of(**def).is_some());
        for &built in shared.filter(|def| !self.note(**def).bounds.is_empty()) {
            for index in self.underlying(built) {
                let instance = &self.notes.instances[index];
                let judge =
                    match self.ty(instance.bound.args[0]) {
                        Ty::Named { def, .. }
                            if self.origins.of(*def) != self.origins.of(built) =>
                        {
                            if self.is_leaf(*def) { built } else { *def }
                        }
                        _ => built,
                    };
                let mut args = instance.bound.args.iter();
                if judge == id
                    && self.choice.instances.contains(&index)
                    && !args.any(|ty| self.forms.mentions(*ty, &mut is_local))
                {
                    let (key, print) = (self.instance_key(instance), instance.print.unwrap_or(0));
                    let required = instance.item.is_some() || instance.print.is_none();
                    claims.push(quote!((#key, #print, #required)));
                }
            }
        }
        claims
    }

    /// `id` as `origin` generates it, with the check that it is our Lean type.
    pub fn import(&self, id: DefId, origin: Origin, site: Site) -> TokenStream {
        let (private, name, entry) =
            (&self.private, &self.def(id).name, &self.options.with[origin]);
        let (root, from, module) = (site.root(), origin_name(origin), self.names.module(name));
        let from = quote!(#root::#from #(::#module)*);
        let message = format!(
            "this invocation and the one for `{}` disagree about `{}`, or about an instance that it \
             is built on\nhelp: dump both modules again, give both the same `handles`, and declare \
             such instances beside their types",
            entry.key.value(),
            name.text
        );
        let claims = self.claims_on(id);
        let face = |(item, name, params): (Item, Ident, u32)| {
            let (print, params) = (self.print(id, item), Vec::from_iter((0..params).map(generic)));
            let units: Vec<_> = params.iter().map(|_| quote!(())).collect();
            let refusal = quote_spanned!(entry.key.span()=> ::core::panic!("{}", #message));
            quote! {
                pub use #from::#name;
                const _: () = {
                    // An alias could stand for the right type at the wrong arguments.
                    fn _generic<#(#params),*>() {
                        #private::boundary::agrees::<#name<#(#params),*>, (#(#params,)*)>(0, &[]);
                    }
                    if !#private::boundary::agrees::<#name<#(#units),*>, (#(#units,)*)>(#print, &[#(#claims),*]) {
                        #refusal
                    }
                };
            }
        };
        let mut items: TokenStream = self.faces(id).into_iter().map(face).collect();
        items.extend(self.names.public(Item::View(id)).map(|view| quote!(pub use #from::#view;)));
        items
    }
}
