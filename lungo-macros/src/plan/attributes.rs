//! The option `attributes`.

use proc_macro2::TokenTree;
use syn::Meta;

use super::decide::Decisions;
use crate::input::options::Options;
use crate::model::Attributes;

/// Those for the type, constructor or field `key`.
pub fn attributes(plan: &Decisions, key: String) -> Attributes {
    Attributes {
        entry: plan.options.attributes.iter().position(|entry| entry.key.value() == key),
        key,
    }
}

/// Whether the user's `#[serde(…)]` among `attributes` has one of `words`.
pub fn says(options: &Options, attributes: &Attributes, words: &[&str]) -> bool {
    let all = attributes.entry.iter().flat_map(|entry| &options.attributes[*entry].value.0);
    let lists = all.filter_map(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("serde") => Some(list.tokens.clone()),
        _ => None,
    });
    lists.flatten().any(
        |token| matches!(token, TokenTree::Ident(name) if words.iter().any(|word| name == word)),
    )
}
