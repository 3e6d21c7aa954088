//! The Rust modules that stand for Lean's namespaces.
//!
//! A parameter cannot have the name of a constant or a tuple struct that is in scope, and both Lean and the
//! user put those in these modules. So each module has a private submodule, which holds its code.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::scope::ident;

/// The name of that module.
pub const CODE: &str = "__lungo_code";

#[derive(Default)]
pub struct Tree {
    declarations: TokenStream,
    code: TokenStream,
    /// The public names among `code`.
    exports: BTreeSet<String>,
    modules: BTreeMap<String, Tree>,
}

impl Tree {
    fn at(&mut self, module: &[String]) -> &mut Tree {
        module.iter().fold(self, |tree, name| tree.modules.entry(name.clone()).or_default())
    }

    /// Adds items that were written for [`Context::outer`](super::Context::outer).
    pub fn declare(&mut self, module: &[String], items: TokenStream) {
        self.at(module).declarations.extend(items);
    }

    /// Adds items that were written for [`Context::inner`](super::Context::inner), and have no public name.
    pub fn implement(&mut self, module: &[String], items: TokenStream) {
        self.at(module).code.extend(items);
    }

    /// Adds such an item that users find in `module` by `name`.
    pub fn export(&mut self, module: &[String], name: &str, item: TokenStream) {
        self.implement(module, item);
        self.at(module).exports.insert(name.to_owned());
    }

    pub fn into_tokens(self) -> TokenStream {
        let Tree { declarations: mut items, code, exports, modules } = self;
        if !code.is_empty() {
            let (module, exports) = (ident(CODE), exports.iter().map(|name| ident(name)));
            items.extend(quote! {
                #(pub use self::#module::#exports;)*
                mod #module { use super::__lungo; #code }
            });
        }
        for (name, tree) in modules {
            let (name, inner) = (ident(&name), tree.into_tokens());
            items.extend(quote! {
                /// A Lean namespace.
                pub mod #name { use super::__lungo; #inner }
            });
        }
        items
    }
}
