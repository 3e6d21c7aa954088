//! The Rust modules that stand for Lean's namespaces.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

#[derive(Default)]
pub struct Tree {
    items: TokenStream,
    modules: BTreeMap<Ident, Tree>,
}

impl Tree {
    pub fn add(&mut self, module: &[Ident], items: TokenStream) {
        let tree =
            module.iter().fold(self, |tree, name| tree.modules.entry(name.clone()).or_default());
        tree.items.extend(items);
    }

    pub fn into_tokens(self) -> TokenStream {
        let mut items = self.items;
        for (name, tree) in self.modules {
            let inner = tree.into_tokens();
            items.extend(quote! {
                /// A Lean namespace.
                pub mod #name {
                    use super::__lungo;
                    #inner
                }
            });
        }
        items
    }
}
