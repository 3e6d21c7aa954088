//! Serde for handles, when `derive` asks for it. A handle is written as the arguments of its constructor,
//! and read through that constructor, which checks them.

use std::collections::BTreeSet;

use lungo_ir::interface::{DefId, Ty, TyId};
use lungo_ir::naming::Item;
use lungo_ir::section::edition2::{Kind, Role};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Api;
use super::data::{Member, Variant, by_tag};
use super::forms::{Form, field_types, is_checked, is_unsafe};
use super::plain::is;
use super::traits::Operand;
use super::types::{Site, generic};
use super::values::local;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Write,
    Read,
}

/// The types that can go in each direction.
pub type Serializable = [BTreeSet<DefId>; 2];

/// Something that is written of a constructor.
struct Entry {
    ty: TyId,
    name: Option<Ident>,
    /// What `attributes` knows it by.
    key: String,
    /// Reads it from `self`, whose value is in `object`.
    source: TokenStream,
}

impl Api<'_> {
    /// The derive macro for `direction`, if the user gives it.
    fn derive_for(&self, direction: Direction) -> Option<&syn::Path> {
        let name = if direction == Direction::Write { "Serialize" } else { "Deserialize" };
        self.options.derive.iter().find(|path| self.edition.traits && is(path, name))
    }

    /// The constructor `tag` of the handle `id`, if safe Rust can call it.
    fn safe_constructor(&self, id: DefId, tag: u32) -> Option<usize> {
        let index = self.member(id, Role::Constructor(tag))?;
        (!is_unsafe(&self.interface.functions[index])).then_some(index)
    }

    /// The parameters of the constructor of `variant`, or without one its fields. Fails if one cannot be read.
    fn entries_of(&self, id: DefId, variant: &Variant, site: Site) -> Option<Vec<Entry>> {
        let field = |member: &Member| Entry {
            ty: member.ty,
            name: member.name.clone(),
            key: member.key.clone(),
            source: self.read_member(id, variant, member, &local("object"), site),
        };
        let Some(index) = self.safe_constructor(id, variant.ctor.layout.tag) else {
            return (!variant.hides_data()).then(|| variant.members.iter().map(field).collect());
        };
        let (params, order) =
            (&self.interface.functions[index].signature.params, &self.notes.functions[index].order);
        let count = order.iter().max().map_or(params.len(), |last| *last as usize + 1);
        let entry = |slot: usize| {
            let place = order.get(slot).map_or(slot, |place| *place as usize);
            if let Some(position) = (place + variant.ctor.fields.len()).checked_sub(count) {
                let member = variant.members.iter().find(|it| it.position as usize == position)?;
                return (Some(member.ty) == params[slot].ty).then(|| field(member));
            }
            let mut getters =
                (0..self.note(id).indices).filter_map(|it| self.member(id, Role::Index(it)));
            let getter = getters.find(|it| {
                Some(&self.interface.functions[*it].name.stem) == params[slot].name.as_ref()
            })?;
            let function = &self.interface.functions[getter];
            (Some(function.signature.result) == params[slot].ty).then(|| Entry {
                ty: function.signature.result,
                name: Some(self.names.parameter(&function.name.stem)),
                key: function.name.text.clone(),
                source: self.invoke_surely(getter, &[Operand::Lent(quote!(self))], site),
            })
        };
        self.rust_order(index).into_iter().map(entry).collect()
    }

    /// The types that `id` is written as, unless something else keeps it from going in `direction`.
    fn serialized_parts(&self, id: DefId, direction: Direction) -> Option<Vec<TyId>> {
        let (def, reads) = (self.def(id), direction == Direction::Read);
        let is_foreign = self.origins.of(id).is_some();
        match self.note(id).kind {
            Kind::Map { .. } | Kind::BitVec(_) | Kind::Fin(_) => Some(Vec::new()),
            Kind::Collection if is_foreign => (!self.note(id).bounds.is_empty()).then(Vec::new),
            Kind::Collection => {
                let is_built =
                    [Role::Empty, Role::Insert].iter().all(|it| self.member(id, *it).is_some());
                let item = self.item_of(self.member(id, Role::Items)?)?;
                (is_built || !reads).then(|| vec![item])
            }
            _ if self.forms.of(id) != Form::Handle => Some(field_types(def).collect()),
            _ if def.ctors.is_empty() => None,
            _ if is_foreign => self.is_open_to(id, reads).then(|| field_types(def).collect()),
            _ => {
                let mut parts = Vec::new();
                for variant in self.variants(id) {
                    if reads {
                        self.safe_constructor(id, variant.ctor.layout.tag)?;
                    }
                    parts
                        .extend(self.entries_of(id, &variant, Site::at(0))?.iter().map(|it| it.ty));
                }
                Some(parts)
            }
        }
    }

    /// Whether the invocation that has the handle `id` can show all its fields, and if `reads` build it.
    fn is_open_to(&self, id: DefId, reads: bool) -> bool {
        let functions = self.interface.functions.iter().zip(&self.notes.functions);
        let safe = functions.filter(|(function, note)| {
            matches!(note.role, Role::Constructor(_))
                && self.merged.owner(function) == Some(id)
                && !is_unsafe(function)
        });
        !self.variants(id).iter().any(Variant::hides_data)
            && (!reads || safe.count() == self.def(id).ctors.len())
    }

    fn serializable(&self, direction: Direction) -> &BTreeSet<DefId> {
        let greatest = |direction| {
            let defs = self.choice.defs.iter().filter(|_| self.derive_for(direction).is_some());
            let mut left: Vec<_> =
                defs.filter_map(|id| Some((*id, self.serialized_parts(*id, direction)?))).collect();
            loop {
                let found: BTreeSet<_> = left.iter().map(|(id, _)| *id).collect();
                let mut fails = |ty: &Ty| match ty {
                    Ty::Named { def, .. } => !found.contains(def),
                    _ => matches!(ty, Ty::Fn { .. } | Ty::Task(_)),
                };
                left.retain(|(_, parts)| {
                    !parts.iter().any(|ty| self.forms.mentions(*ty, &mut fails))
                });
                if left.len() == found.len() {
                    return found;
                }
            }
        };
        &self.serializable.get_or_init(|| [Direction::Write, Direction::Read].map(greatest))
            [direction as usize]
    }

    /// `Serialize` and `Deserialize` for the handle `id`, as far as it can have them.
    pub fn serde(&self, id: DefId, site: Site) -> TokenStream {
        let directions = [Direction::Write, Direction::Read];
        let directions: Vec<_> =
            directions.into_iter().filter(|it| self.serializable(*it).contains(&id)).collect();
        if directions.is_empty() {
            return quote!();
        }
        let (rt, private, note) = (self.rt, &self.private, self.note(id));
        let serde = quote!(#private::serde);
        let (from, to, value) = (local("from"), local("to"), local("value"));
        let (shadow, members, written, (read, built)) = match (self.forms.of(id), &note.kind) {
            (Form::Kept, _) => {
                let [to_plain, from_plain] =
                    ["to_plain", "from_plain"].map(|it| self.names.of(Item::Added(Some(id), it)));
                let built = quote!(::core::result::Result::Ok(Self::#from_plain(&#value)));
                (quote!(), Vec::new(), quote!(Self::#to_plain(self)), (quote!(_), built))
            }
            (_, Kind::Collection) => {
                let members = [Role::Items, Role::Empty, Role::Insert]
                    .into_iter()
                    .filter_map(|it| self.member(id, it));
                let members: Vec<_> = members.collect();
                let items = self.invoke_surely(members[0], &[Operand::Lent(quote!(self))], site);
                let built = quote!(::core::result::Result::Ok(::core::iter::FromIterator::from_iter(#value)));
                (quote!(), members, items, (quote!(#private::alloc::vec::Vec<_>), built))
            }
            _ => self.shadow(id, &directions, site),
        };
        let (path, params) =
            (self.path(id, site), Vec::from_iter((0..self.def(id).params).map(generic)));
        let own = self.shared_predicates(&note.bounds, site);
        let predicates = self.member_predicates(&members, site);
        let implement = |direction: &Direction| match direction {
            Direction::Write => quote! {
                impl<#(#params: #rt::LeanType + #serde::Serialize),*> #serde::Serialize for #path<#(#params),*>
                where #own #predicates {
                    fn serialize<__Format: #serde::Serializer>(&self, #to: __Format) -> ::core::result::Result<__Format::Ok, __Format::Error> {
                        #serde::Serialize::serialize(&#written, #to)
                    }
                }
            },
            Direction::Read => quote! {
                impl<'de, #(#params: #rt::LeanType + #serde::Deserialize<'de>),*> #serde::Deserialize<'de> for #path<#(#params),*>
                where #own #predicates {
                    fn deserialize<__Format: #serde::Deserializer<'de>>(#from: __Format) -> ::core::result::Result<Self, __Format::Error> {
                        let #value: #read = #serde::Deserialize::deserialize(#from)?;
                        #built
                    }
                }
            },
        };
        let items = directions.iter().map(implement);
        quote!(#private::with_serde! { const _: () = { #shadow #(#items)* }; })
    }

    /// The struct or enum that serde sees for `id`; the members that it needs; the value of that type for
    /// `self`; and that type with what builds the handle from a `value` of it.
    fn shadow(
        &self,
        id: DefId,
        directions: &[Direction],
        site: Site,
    ) -> (TokenStream, Vec<usize>, TokenStream, (TokenStream, TokenStream)) {
        let (private, def) = (&self.private, self.def(id));
        let (mut declared, mut written, mut built) = (Vec::new(), Vec::new(), Vec::new());
        let (mut members, mut params, mut args) = (Vec::new(), Vec::new(), Vec::new());
        // It has the handle's name, which serde shows. Other types are named by their paths.
        let mut shadow_name = self.names.of(Item::Type(id));
        if (0..def.params).any(|param| generic(param) == shadow_name) {
            shadow_name = quote::format_ident!("{}_", shadow_name);
        }
        let public = def.structure.then(|| quote!(pub));
        for variant in self.variants(id) {
            let entries = self.entries_of(id, &variant, site).unwrap_or_default();
            let names: BTreeSet<_> = entries.iter().filter_map(|it| it.name.as_ref()).collect();
            let is_named = names.len() == entries.len();
            let (mut fields, mut sources, mut bindings, mut operands) =
                (Vec::new(), Vec::new(), Vec::new(), Vec::new());
            for (index, entry) in entries.iter().enumerate() {
                // A type with a parameter in it would need its bounds here too.
                let mut ty = self.rust(entry.ty, site);
                if self.forms.mentions(entry.ty, &mut |ty| matches!(ty, Ty::Param(_))) {
                    let param = quote::format_ident!("Part{}", params.len());
                    args.push(std::mem::replace(&mut ty, quote!(#param)));
                    params.push(param);
                }
                let (name, number) =
                    (entry.name.as_ref().filter(|_| is_named), syn::Index::from(index));
                let (key, label) =
                    (name.map_or(quote!(#number), |name| quote!(#name)), name.into_iter());
                let (attributes, source, binding) = (
                    self.attributes.of(&entry.key),
                    &entry.source,
                    local(format_args!("part{index}")),
                );
                fields.push(quote!(#attributes #public #(#label:)* #ty));
                sources.push(quote!(#key: #source));
                bindings.push(quote!(#key: #binding));
                operands.push(Operand::Given(quote!(#binding)));
            }
            let name = variant.name.iter();
            let path = quote!(#shadow_name #(::#name)*);
            let fields = match is_named {
                _ if entries.is_empty() => quote!(),
                true => quote!({ #(#fields),* }),
                false => quote!((#(#fields),*)),
            };
            declared.push(match &variant.name {
                Some(name) => {
                    let attributes = self.attributes.of(&variant.ctor.name.text);
                    quote!(#attributes #name #fields,)
                }
                None if is_named && !entries.is_empty() => fields,
                None => quote!(#fields;),
            });
            written.push(quote!(#path { #(#sources),* }));
            if let Some(index) = self.safe_constructor(id, variant.ctor.layout.tag) {
                let call = self.invoke(index, &operands, site);
                members.push(index);
                built.push(match is_checked(&self.interface.functions[index]) {
                    true => quote!(#path { #(#bindings),* } => #call.map_err(#private::serde::de::Error::custom),),
                    false => quote!(#path { #(#bindings),* } => ::core::result::Result::Ok(#call),),
                });
            }
        }
        let derives = directions.iter().filter_map(|it| self.derive_for(*it));
        let attributes = self.attributes.of(&def.name.text);
        let head = quote!(#shadow_name<#(#params),*>);
        let item = if def.structure {
            quote!(pub struct #head #(#declared)*)
        } else {
            quote!(pub enum #head { #(#declared)* })
        };
        let shadow = quote!(#[derive(#(#derives),*)] #attributes #item);
        let (object, value, start) = (local("object"), local("value"), self.lend_value(id));
        let written = by_tag(&object, written);
        let written = quote!({ let #object = #start; unsafe { #written } });
        (
            shadow,
            members,
            written,
            (quote!(#shadow_name<#(#args),*>), quote!(match #value { #(#built)* })),
        )
    }
}
