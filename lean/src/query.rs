//! Finds the declarations that a Lean name or a symbol stands for.

use lungo_compiler::listing::is_symbol_of;
use lungo_ir::code::{Code, Decl, DeclId};

/// What comes before the name of a generated function in its path.
const MODULE: &str = "__lungo";

/// How well a declaration answers a query. Only the best answers count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Its name is the query, after a namespace.
    WithoutNamespace,
    /// The query is a symbol that one of its functions can have.
    Symbol,
    /// It has that name, or is compiled from a definition that has.
    Name,
}

/// The name of the generated function in `text`, which is that name or a symbol, mangled or not.
fn function_in(text: &str) -> Option<&str> {
    let rest = text.rsplit_once(MODULE).map_or(text, |(_, rest)| rest.trim_start_matches("::"));
    let name = rest.trim_start_matches(|it: char| it.is_ascii_digit());
    // In a mangled symbol, the name follows its length.
    let length = rest[..rest.len() - name.len()].parse().ok();
    let end = length.or_else(|| name.find(|it: char| !it.is_ascii_alphanumeric() && it != '_'));
    name.get(..end.unwrap_or(name.len())).filter(|name| name.starts_with("l_"))
}

/// The declarations of the verified `code` that `query` may mean.
pub fn find(code: &Code, query: &str) -> Vec<(Fit, DeclId)> {
    let symbol = function_in(query);
    let fit = |decl: &Decl| {
        let definition = decl.place.map_or(&decl.name, |id| &code.places[id.index()].definition);
        if decl.name == query || definition == query {
            Some(Fit::Name)
        } else if symbol.is_some_and(|symbol| is_symbol_of(symbol, decl)) {
            Some(Fit::Symbol)
        } else {
            definition.strip_suffix(query)?.ends_with('.').then_some(Fit::WithoutNamespace)
        }
    };
    let decls = (0..).map(DeclId).zip(&code.decls);
    decls.filter_map(|(id, decl)| Some((fit(decl)?, id))).collect()
}

#[test]
fn a_function_is_found_in_each_form_of_symbol() {
    for symbol in [
        "l_Shop_total__2",
        "app::cart::__lungo::l_Shop_total__2",
        "app::cart::__lungo::l_Shop_total__2::h0123456789abcdef",
        "    12.5%  app  [.] app::__lungo::l_Shop_total__2+0x1c",
        "_ZN3app7__lungo15l_Shop_total__217h0123456789abcdefE.llvm.42",
        "_RNvNtCs1234_3app7___lungo15l_Shop_total__2",
    ] {
        assert_eq!(function_in(symbol), Some("l_Shop_total__2"), "{symbol}");
    }
    for other in ["", "Shop.total", "app::__lungo_code::total", "__lungo99l_x", "__lungo3l_é"] {
        assert_eq!(function_in(other), None, "{other}");
    }
}
