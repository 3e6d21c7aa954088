//! What the runtime implements, from the table that its `primitives!` declarations generate.

use lungo_ir::code::{Decl, Type};
use std::collections::HashMap;

/// One row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Primitive {
    pub symbol: &'static str,
    /// Its path from the runtime's module `primitives`.
    pub path: &'static str,
    /// The kind of its result, then of each parameter.
    signature: &'static str,
}

/// The primitives, by symbol.
pub struct Table(HashMap<&'static str, Primitive>);

impl Table {
    pub fn new() -> Self {
        let rows = include_str!("../primitives.txt").lines().skip(1).filter_map(|row| {
            let (symbol, rest) = row.split_once(' ')?;
            let (path, signature) = rest.split_once(' ')?;
            Some((symbol, Primitive { symbol, path, signature }))
        });
        Table(rows.collect())
    }

    pub fn get(&self, symbol: &str) -> Option<Primitive> {
        self.0.get(symbol).copied()
    }
}

impl Primitive {
    /// Whether its first argument is the program's `Host`.
    pub fn needs_host(self) -> bool {
        self.signature.split(' ').nth(1) == Some("host")
    }

    /// The Cargo feature that it needs, if that is off.
    pub fn missing_feature(self) -> Option<&'static str> {
        (self.path.starts_with("net::") && !cfg!(feature = "net")).then_some("net")
    }

    /// Whether it lends its result.
    pub fn lends(self) -> bool {
        self.signature.starts_with("ref")
    }

    /// The kinds of the arguments that Lean passes.
    fn params(self) -> impl Iterator<Item = &'static str> {
        self.signature.split(' ').skip(1 + usize::from(self.needs_host()))
    }

    /// For each argument that Lean passes, whether the caller keeps its reference.
    pub fn borrows(self) -> impl Iterator<Item = bool> {
        self.params().map(|kind| kind == "ref")
    }

    /// Whether it is arithmetic or a look-up, which releases nothing and ignores reference counts.
    pub fn only_reads(self) -> bool {
        let families =
            ["nat::", "int::", "fixed::", "float::", "string::", "array::", "packed::", "hash::"];
        // A checked look-up can panic, and so call the function that stands for stderr.
        let checked = ["lean_array_get", "lean_array_get_borrowed"].contains(&self.symbol);
        families.iter().any(|family| self.path.starts_with(family))
            && !checked
            && self.params().all(|kind| kind != "own")
    }

    /// Checks that `decl` has this signature, ownership apart.
    pub fn check(self, decl: &Decl) -> Result<(), String> {
        let name = |ty: Type| if ty.is_scalar() { super::emit::rust_type(ty) } else { "object" };
        let kind = |kind| if matches!(kind, "own" | "ref") { "object" } else { kind };
        let relevant = decl.params.iter().filter(|param| !param.ty.is_irrelevant());
        let declared: Vec<_> = relevant.map(|param| name(param.ty)).collect();
        let implemented: Vec<_> = self.params().map(kind).collect();
        let result = kind(self.signature.split(' ').next().unwrap_or_default());
        if declared == implemented && name(decl.result) == result {
            return Ok(());
        }
        Err(format!(
            "`{}` declares the primitive `{}` as ({}) -> {}, but lungo implements it as ({}) -> {result}; \
             correct the declaration, or dump with a version of Lean that this lungo supports",
            decl.name,
            self.symbol,
            declared.join(", "),
            name(decl.result),
            implemented.join(", "),
        ))
    }
}
