//! Rust's traits for a type, from the functions that the dump has for its Lean instances.

use lungo_ir::interface::{DefId, Ty, TyId};
use lungo_ir::naming::Item;
use lungo_ir::section::edition2::{Kind, Role};
use proc_macro2::TokenStream;
use quote::quote;

use super::Api;
use super::forms::{Form, is_checked, is_unsafe};
use super::params::Passing;
use super::types::{Site, generic};
use super::values::local;

/// An argument for a member.
pub enum Operand {
    /// A reference to it.
    Lent(TokenStream),
    /// The value.
    Given(TokenStream),
}

/// The type whose traits are being written.
struct Subject<'a> {
    api: &'a Api<'a>,
    id: DefId,
    site: Site,
    /// The type, with its parameters.
    ty: TokenStream,
}

impl Api<'_> {
    /// The function that has `role` for the type `id`, if that is generated.
    pub fn member(&self, id: DefId, role: Role) -> Option<usize> {
        self.choice.members.get(&(id, role)).copied()
    }

    /// A call of the member at `index`, with `operands` in the order of its Rust parameters.
    pub fn invoke(&self, index: usize, operands: &[Operand], site: Site) -> TokenStream {
        let arguments = self.arguments(index, site);
        let passings = self.rust_order(index).into_iter().map(|place| arguments[place].passing);
        let args = passings.zip(operands).map(|pair| match pair {
            (Passing::Reference, Operand::Lent(it)) | (Passing::Value, Operand::Given(it)) => {
                it.clone()
            }
            (_, Operand::Lent(it)) => quote!(::core::clone::Clone::clone(#it)),
            (_, Operand::Given(it)) => quote!(&#it),
        });
        let path = self.function_path(index, site);
        quote!(#path(#(#args),*))
    }

    /// [`Api::invoke`] where every check holds, as that of a handle against its own indices does.
    pub fn invoke_surely(&self, index: usize, operands: &[Operand], site: Site) -> TokenStream {
        let call = self.invoke(index, operands, site);
        if is_checked(&self.interface.functions[index]) { quote!(#call.unwrap()) } else { call }
    }

    /// What the members at `indices` need of the type parameters.
    pub fn member_predicates(&self, indices: &[usize], site: Site) -> TokenStream {
        let instances = indices.iter().flat_map(|index| &self.notes.functions[*index].instances);
        self.predicates(instances.map(|(_, bound)| bound), site)
    }

    /// The type of the items that the member `index` gives in an array.
    pub fn item_of(&self, index: usize) -> Option<TyId> {
        self.ty(self.interface.functions[index].signature.result).parts().first().copied()
    }

    /// Whether Lean's definition gives `id` its `Default`.
    pub fn default_of(&self, id: DefId) -> Option<usize> {
        let mut members =
            [Role::New, Role::Empty].into_iter().filter_map(|role| self.member(id, role));
        members.find(|index| {
            let function = &self.interface.functions[*index];
            self.rust_order(*index).is_empty() && !is_checked(function) && !is_unsafe(function)
        })
    }

    /// The traits of `id` that do not come from `derive`.
    pub fn traits(&self, id: DefId, site: Site) -> TokenStream {
        let (path, params) = (self.path(id, site), (0..self.def(id).params).map(generic));
        let subject = Subject { api: self, id, site, ty: quote!(#path<#(#params),*>) };
        let all = [
            subject.debug(),
            subject.display(),
            subject.error(),
            subject.comparisons(),
            subject.hash(),
            subject.default(),
            subject.items(),
            subject.iterator(),
            subject.collect(),
            subject.conversions(),
        ];
        all.into_iter().flatten().collect()
    }
}

impl Subject<'_> {
    fn member(&self, role: Role) -> Option<usize> {
        self.api.member(self.id, role)
    }

    /// `impl header`, where the type parameters have what `members` need and `more` holds.
    fn implement(
        &self,
        header: TokenStream,
        members: &[usize],
        more: TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let (rt, params) = (self.api.rt, (0..self.api.def(self.id).params).map(generic));
        let predicates = self.api.member_predicates(members, self.site);
        quote!(impl<#(#params: #rt::LeanType),*> #header where #predicates #more { #body })
    }

    /// Predicates that give every type parameter `bound`.
    fn each_param(&self, bound: &TokenStream) -> TokenStream {
        let params = (0..self.api.def(self.id).params).map(generic);
        quote!(#(#params: #bound,)*)
    }

    /// A call of the member at `index` on `self`, which is a reference.
    fn on_self(&self, index: usize) -> TokenStream {
        self.api.invoke_surely(index, &[Operand::Lent(quote!(self))], self.site)
    }

    fn formatter(body: &TokenStream) -> TokenStream {
        quote!(fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body })
    }

    fn debug(&self) -> Option<TokenStream> {
        let Subject { api, id, site, ty } = self;
        let (def, note) = (api.def(*id), api.note(*id));
        let name = api.names.of(Item::Type(*id)).to_string();
        // A type that holds this one can ask no more of its parameters than this one's own instances.
        let items = self.member(Role::Items).filter(|index| {
            let mut needed = api.notes.functions[*index].instances.iter();
            note.kind == Kind::Collection && needed.all(|(_, bound)| note.bounds.contains(bound))
        });
        let body = match (self.member(Role::Repr), items) {
            _ if api.forms.of(*id) == Form::Plain => return None,
            (Some(repr), _) if def.params == 0 => {
                let text = self.on_self(repr);
                quote!(f.write_str(&#text))
            }
            (_, Some(items)) => {
                let items = self.on_self(items);
                quote!(f.debug_list().entries(#items).finish())
            }
            _ if def.structure => {
                let variant = api.variant(*id, 0);
                let getters = variant.members.iter().map(|it| Item::Getter(*id, it.position));
                let getters: Vec<_> = getters.map(|item| api.names.of(item)).collect();
                let labels = getters.iter().map(|it| it.to_string().replace("r#", ""));
                let finish = match variant.hides_data() {
                    true => quote!(finish_non_exhaustive),
                    false => quote!(finish),
                };
                quote!(f.debug_struct(#name) #(.field(#labels, &Self::#getters(self)))* .#finish())
            }
            _ if def.ctors.is_empty() => quote!(f.debug_struct(#name).finish_non_exhaustive()),
            _ => {
                let view = api.names.of(Item::Added(Some(*id), "view"));
                quote!(::core::fmt::Debug::fmt(&Self::#view(self), f))
            }
        };
        let mut more = self.each_param(&quote!(::core::fmt::Debug));
        more.extend(api.shared_predicates(&note.bounds, *site));
        Some(self.implement(quote!(::core::fmt::Debug for #ty), &[], more, Self::formatter(&body)))
    }

    fn display(&self) -> Option<TokenStream> {
        let (Subject { api, id, site, ty }, index) = (self, self.member(Role::ToString)?);
        let (text, header) = (self.on_self(index), quote!(::core::fmt::Display for));
        let body = Self::formatter(&quote!(f.pad(&#text)));
        let mut items = self.implement(quote!(#header #ty), &[index], quote!(), body);
        if api.forms.of(*id) == Form::Kept {
            let (plain, params) =
                (api.plain_path(*id, *site), (0..api.def(*id).params).map(generic));
            let from_plain = api.names.of(Item::Added(Some(*id), "from_plain"));
            let body =
                Self::formatter(&quote!(::core::fmt::Display::fmt(&<#ty>::#from_plain(self), f)));
            items.extend(self.implement(
                quote!(#header #plain<#(#params),*>),
                &[index],
                quote!(),
                body,
            ));
        }
        Some(items)
    }

    /// Without a `ToString` instance, an error is displayed as it is debugged.
    fn error(&self) -> Option<TokenStream> {
        let ty = self.api.forms.is_thrown(self.id).then_some(&self.ty)?;
        let more = quote!(Self: ::core::fmt::Debug + ::core::fmt::Display);
        let mut items = self.implement(quote!(::core::error::Error for #ty), &[], more, quote!());
        if self.member(Role::ToString).is_none() {
            let body = Self::formatter(&quote!(::core::fmt::Debug::fmt(self, f)));
            let more = quote!(Self: ::core::fmt::Debug);
            items.extend(self.implement(quote!(::core::fmt::Display for #ty), &[], more, body));
        }
        Some(items)
    }

    /// Handles with different indices are unequal, and have no order.
    fn comparisons(&self) -> Option<TokenStream> {
        let Subject { api, id, site, ty } = self;
        let (equal, compare) = (self.member(Role::Equal), self.member(Role::Compare));
        let (test, other) = (equal.or(compare)?, local("other"));
        let answer = |index: usize| {
            let operands = [quote!(self), quote!(#other)].map(Operand::Lent);
            let call = api.invoke(index, &operands, *site);
            match is_checked(&api.interface.functions[index]) {
                true => quote!(#call.ok()),
                false => quote!(::core::option::Option::Some(#call)),
            }
        };
        let (given, same) = (answer(test), if equal.is_some() { quote!(true) } else { quote!(1) });
        let body = quote! {
            #[inline]
            fn eq(&self, #other: &Self) -> bool { #given == ::core::option::Option::Some(#same) }
        };
        let mut items =
            self.implement(quote!(::core::cmp::PartialEq for #ty), &[test], quote!(), body);
        let (is_total, each_eq) =
            (!api.forms.has_float(*id), self.each_param(&quote!(::core::cmp::Eq)));
        if is_total {
            items.extend(self.implement(
                quote!(::core::cmp::Eq for #ty),
                &[test],
                each_eq.clone(),
                quote!(),
            ));
        }
        let Some(compare) = compare else { return Some(items) };
        let (given, order) = (answer(compare), local("order"));
        let body = quote! {
            #[inline]
            fn partial_cmp(&self, #other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                #given.map(|#order| ::core::cmp::Ord::cmp(&#order, &1))
            }
        };
        let both = [test, compare];
        items.extend(self.implement(
            quote!(::core::cmp::PartialOrd for #ty),
            &both,
            quote!(),
            body,
        ));
        if is_total && !is_checked(&api.interface.functions[compare]) {
            let call =
                api.invoke(compare, &[quote!(self), quote!(#other)].map(Operand::Lent), *site);
            let body = quote! {
                #[inline]
                fn cmp(&self, #other: &Self) -> ::core::cmp::Ordering { ::core::cmp::Ord::cmp(&#call, &1) }
            };
            items.extend(self.implement(quote!(::core::cmp::Ord for #ty), &both, each_eq, body));
        }
        Some(items)
    }

    fn hash(&self) -> Option<TokenStream> {
        let (index, ty, state) = (self.member(Role::Hash)?, &self.ty, local("state"));
        let hash = self.on_self(index);
        let body = quote! {
            #[inline]
            fn hash<Hasher: ::core::hash::Hasher>(&self, #state: &mut Hasher) { #state.write_u64(#hash); }
        };
        Some(self.implement(quote!(::core::hash::Hash for #ty), &[index], quote!(), body))
    }

    fn default(&self) -> Option<TokenStream> {
        let (index, ty) = (self.api.default_of(self.id)?, &self.ty);
        let call = self.api.invoke(index, &[], self.site);
        let body = quote!(fn default() -> Self { #call });
        Some(self.implement(quote!(::core::default::Default for #ty), &[index], quote!(), body))
    }

    fn items(&self) -> Option<TokenStream> {
        let (Subject { api, id, site, ty }, index) = (self, self.member(Role::Items)?);
        let (private, item) = (&api.private, api.rust(api.item_of(index)?, *site));
        let (name, items) = (api.names.of(Item::Added(Some(*id), "iter")), self.on_self(index));
        let iterator = quote!(#private::alloc::vec::IntoIter<#item>);
        let method = quote! {
            /// Copies of the items that Lean's `for` visits.
            #[must_use]
            pub fn #name(&self) -> #iterator { ::core::iter::IntoIterator::into_iter(#items) }
        };
        let into = |header: TokenStream, this: TokenStream| {
            let body = quote! {
                type Item = #item;
                type IntoIter = #iterator;
                fn into_iter(self) -> #iterator { <#ty>::#name(#this) }
            };
            self.implement(quote!(::core::iter::IntoIterator for #header), &[index], quote!(), body)
        };
        let all = [
            self.implement(ty.clone(), &[index], quote!(), method),
            into(quote!(&#ty), quote!(self)),
            into(ty.clone(), quote!(&self)),
        ];
        Some(all.into_iter().collect())
    }

    fn iterator(&self) -> Option<TokenStream> {
        let (Subject { api, site, ty, .. }, index) = (self, self.member(Role::Next)?);
        let step = api.item_of(index)?;
        let (Ty::Prod(item, _), None) = (api.ty(step), self.member(Role::Items)) else {
            return None;
        };
        let item = api.rust(*api.ty(*item).parts().first()?, *site);
        let (step, found, rest) = (self.on_self(index), local("found"), local("rest"));
        let body = quote! {
            type Item = #item;
            fn next(&mut self) -> ::core::option::Option<#item> {
                loop {
                    let (#found, #rest) = #step?;
                    *self = #rest;
                    if #found.is_some() {
                        return #found;
                    }
                }
            }
        };
        Some(self.implement(quote!(::core::iter::Iterator for #ty), &[index], quote!(), body))
    }

    /// `Extend`, and with an empty collection `FromIterator`.
    fn collect(&self) -> Option<TokenStream> {
        let (Subject { api, site, ty, .. }, insert) = (self, self.member(Role::Insert)?);
        let params = &api.interface.functions[insert].signature.params;
        let item = api.rust(params[*api.rust_order(insert).last()?].ty?, *site);
        let (all, one, source) = (local("all"), local("one"), local("source"));
        let added = api.invoke(insert, &[quote!(#all), quote!(#one)].map(Operand::Given), *site);
        let filled = |start: TokenStream| quote!(::core::iter::Iterator::fold(::core::iter::IntoIterator::into_iter(#source), #start, |#all, #one| #added));
        let (from, extended) = (
            quote!(<Source: ::core::iter::IntoIterator<Item = #item>>),
            filled(quote!(::core::clone::Clone::clone(self))),
        );
        let body = quote!(fn extend #from(&mut self, #source: Source) { *self = #extended; });
        let mut items =
            self.implement(quote!(::core::iter::Extend<#item> for #ty), &[insert], quote!(), body);
        if let Some(empty) = self.member(Role::Empty) {
            let built = filled(api.invoke_surely(empty, &[], *site));
            let body = quote!(fn from_iter #from(#source: Source) -> Self { #built });
            items.extend(self.implement(
                quote!(::core::iter::FromIterator<#item> for #ty),
                &[insert, empty],
                quote!(),
                body,
            ));
        }
        Some(items)
    }

    /// `From`, or `TryFrom` where there is a check.
    fn conversions(&self) -> Option<TokenStream> {
        let (Subject { api, site, .. }, rt, value) = (self, self.api.rt, local("value"));
        let convert = |role: Role| {
            let index = self.member(role)?;
            let function = &api.interface.functions[index];
            let source = function.signature.params[*api.rust_order(index).first()?].ty?;
            let (source, operand) = match role {
                Role::Coerce => (quote!(&str), Operand::Lent(quote!(#value))),
                _ => (api.rust(source, *site), Operand::Given(quote!(#value))),
            };
            let (target, call) =
                (api.rust(function.signature.result, *site), api.invoke(index, &[operand], *site));
            let (header, body) = match is_checked(function) {
                true => (
                    quote!(TryFrom),
                    quote! {
                        type Error = #rt::Precondition;
                        fn try_from(#value: #source) -> ::core::result::Result<Self, #rt::Precondition> { #call }
                    },
                ),
                false => (quote!(From), quote!(fn from(#value: #source) -> Self { #call })),
            };
            Some(self.implement(
                quote!(::core::convert::#header<#source> for #target),
                &[index],
                quote!(),
                body,
            ))
        };
        Some([Role::Widen, Role::Narrow, Role::Coerce].into_iter().filter_map(convert).collect())
    }
}
