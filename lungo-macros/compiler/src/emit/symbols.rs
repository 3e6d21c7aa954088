//! The names of generated functions, which backtraces, profilers and debuggers show.
//!
//! A name is a [`stem`], which spells the Lean name, and then the suffixes that make it unique, each after `__`:
//!
//! | Suffix | Is added to |
//! |---|---|
//! | `x` and a hash of the [distinct name](crate::names) | Each of several declarations that have one stem |
//! | `entry`, `closure`, `constant` | What Rust calls, the code of a closure, and what computes a constant, unless that is the declaration's only kind of function |
//! | A number | The second and later functions of one kind, the largest first |
//!
//! Nothing in a name depends on a function's number, so it stays when other definitions come and go. The exception
//! is a definition with the same stem: while both have functions, both have the hash.

use crate::names::qualified;
use crate::ssa::{FnId, Program, Role, Table};
use lungo_ir::code::Decl;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The longest stem. A specialised copy of a specialised copy has a very long Lean name.
const MAX_STEM: usize = 200;

/// How the symbols of the declaration `name` start: `l`, then each word of the name after a `_`. It has no `__`.
fn stem(name: &str) -> String {
    let (mut spelt, mut is_private_part) = (String::new(), false);
    for part in name.split('.') {
        // A private name starts with `_private`, its module and a zero.
        if is_private_part || part == "_private" {
            is_private_part = part != "0";
            continue;
        }
        spelt.push('_');
        for letter in part.chars() {
            match letter {
                _ if letter.is_ascii_alphanumeric() => spelt.push(letter),
                '!' => spelt.push_str("_bang_"),
                '?' => spelt.push_str("_opt_"),
                '\'' => spelt.push_str("_prime_"),
                '₀'..='₉' => spelt += &format!("_sub{}_", letter as u32 - '₀' as u32),
                _ if letter.is_ascii() || matches!(letter, '«' | '»') => spelt.push('_'),
                _ => spelt += &format!("_u{:x}_", letter as u32),
            }
        }
    }
    let words = Vec::from_iter(spelt.split('_').filter(|word| !word.is_empty()));
    let mut stem = format!("l_{}", if words.is_empty() { "0".to_owned() } else { words.join("_") });
    stem.truncate(MAX_STEM);
    stem.trim_end_matches('_').to_owned()
}

/// The suffix that tells `name` from others with its stem. The hash is FNV-1a, which no release of Rust changes.
fn mark(name: &str) -> String {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("x{:08x}", name.bytes().fold(0x811c_9dc5, step))
}

/// Whether a function of `decl` can have the name `symbol`, in any invocation.
pub fn is_symbol_of(symbol: &str, decl: &Decl) -> bool {
    let mut parts = symbol.split("__");
    let is_own = |given: &str| given == mark(&decl.name) || given == mark(&qualified(decl));
    parts.next() == Some(&stem(&decl.name))
        && parts.next().filter(|suffix| suffix.starts_with('x')).is_none_or(is_own)
}

/// The order in which a declaration's functions get its plain name, and the suffix of the others.
fn kind(role: Role) -> (u8, &'static str) {
    match role {
        Role::Inner => (0, ""),
        Role::Constant => (1, "__constant"),
        Role::Entry => (2, "__entry"),
        Role::Closure => (3, "__closure"),
    }
}

/// A distinct name for each function that is reached.
pub fn symbols(program: &Program) -> Table<FnId, String> {
    let functions = &program.functions;
    let mut stems: BTreeMap<String, BTreeMap<&str, Vec<FnId>>> = BTreeMap::new();
    for id in program.reachable() {
        let name = &functions[id].name;
        stems.entry(stem(name)).or_default().entry(name).or_default().push(id);
    }
    let mut symbols = functions.beside(String::new());
    for (stem, names) in stems {
        let (is_shared, mut counts) = (names.len() > 1, BTreeMap::new());
        for (name, mut ids) in names {
            let mark = if is_shared { format!("__{}", mark(name)) } else { String::new() };
            ids.sort_by_cached_key(|&id| (kind(functions[id].role), Reverse(functions[id].size())));
            let first = functions[ids[0]].role;
            for id in ids {
                let role = functions[id].role;
                let symbol =
                    format!("{stem}{mark}{}", if role == first { "" } else { kind(role).1 });
                symbols[id] =
                    match counts.entry(symbol.clone()).and_modify(|it| *it += 1).or_insert(1) {
                        1 => symbol,
                        count => format!("{symbol}__{count}"),
                    };
            }
        }
    }
    symbols
}

#[cfg(test)]
mod tests {
    use super::{stem, symbols};
    use crate::ssa::{Function, Program, Role};
    use lungo_ir::code::DeclId;

    #[test]
    fn a_stem_spells_the_name() {
        for (name, expected) in [
            ("Shop.Cart.total", "l_Shop_Cart_total"),
            ("List.head!._redArg", "l_List_head_bang_redArg"),
            ("apply₁₂'", "l_apply_sub1_sub2_prime"),
            ("α?", "l_u3b1_opt"),
            ("_private.Init.While.0.loop._at_._private.A.0.f.spec_0", "l_loop_at_f_spec_0"),
            ("«a\"; fn  b»", "l_a_fn_b"),
            ("«+»", "l_0"),
        ] {
            assert_eq!(stem(name), expected);
        }
        assert_eq!(stem(&"ab.".repeat(500)).len(), 199);
    }

    fn named(functions: &[(&str, Role)]) -> Vec<String> {
        let mut program = Program::default();
        for &(name, role) in functions {
            let id = program.functions.push(Function::new(name, role, Vec::new()));
            program.roots.entries.push((DeclId(id.0), id));
        }
        symbols(&program).values().cloned().collect()
    }

    #[test]
    fn copies_and_namesakes_are_told_apart() {
        let copies =
            [("f", Role::Entry), ("f", Role::Inner), ("f", Role::Inner), ("g", Role::Entry)];
        assert_eq!(named(&copies), ["l_f__entry", "l_f", "l_f__2", "l_g"]);
        let [dotted, joined] = [("a.b", Role::Inner), ("a_b", Role::Inner)];
        let (forward, backward) = (named(&[dotted, joined]), named(&[joined, dotted]));
        assert_ne!(forward[0], forward[1]);
        assert_eq!([&forward[0], &forward[1]], [&backward[1], &backward[0]]);
    }
}
