//! Which primitives compute the same function. The passes read that from the runtime's declarations; this is an
//! independent list. `lean/tests/conformance/WordRules.lean` proves its arithmetic, and a test checks that the
//! declarations, this list and those proofs agree.

use std::collections::HashMap;
use std::sync::LazyLock;

/// How a primitive deals with an index that is out of bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bounds {
    /// The primitive has a result, and nothing else happens. This also covers primitives that take no index.
    Any,
    /// It reports a panic, and has a result.
    Reported,
    /// Lean has proved that the index is in bounds.
    Proved,
    /// The checker shows that a guard has tested the index.
    Tested,
}

use Bounds::*;

/// Each primitive on machine words (a *twin*), with the ordinary primitive that it agrees with whenever it has a
/// result.
pub const ARITHMETIC: &[(&str, &str)] = &[
    ("nat.add", "lean_nat_add"),
    ("nat.sub", "lean_nat_sub"),
    ("nat.sub_exact", "lean_nat_sub"),
    ("nat.pred", "lean_nat_pred"),
    ("nat.mul", "lean_nat_mul"),
    ("nat.div", "lean_nat_div"),
    ("nat.mod", "lean_nat_mod"),
    ("nat.pow", "lean_nat_pow"),
    ("nat.shiftl", "lean_nat_shiftl"),
    ("nat.shiftr", "lean_nat_shiftr"),
    ("nat.land", "lean_nat_land"),
    ("nat.lor", "lean_nat_lor"),
    ("nat.lxor", "lean_nat_lxor"),
    ("nat.log2", "lean_nat_log2"),
    ("nat.eq", "lean_nat_dec_eq"),
    ("nat.lt", "lean_nat_dec_lt"),
    ("nat.le", "lean_nat_dec_le"),
    ("uint8.of_nat", "lean_uint8_of_nat"),
    ("uint16.of_nat", "lean_uint16_of_nat"),
    ("uint32.of_nat", "lean_uint32_of_nat"),
    ("uint64.of_nat", "lean_uint64_of_nat"),
    ("usize.of_nat", "lean_usize_of_nat"),
    ("uint8.to_nat", "lean_uint8_to_nat"),
    ("uint16.to_nat", "lean_uint16_to_nat"),
    ("uint32.to_nat", "lean_uint32_to_nat"),
    ("uint64.to_nat", "lean_uint64_to_nat"),
    ("usize.to_nat", "lean_usize_to_nat"),
    ("int.of_nat", "lean_nat_to_int"),
    ("int.add", "lean_int_add"),
    ("int.sub", "lean_int_sub"),
    ("int.mul", "lean_int_mul"),
    ("int.neg", "lean_int_neg"),
    ("int.tdiv", "lean_int_div"),
    ("int.ediv", "lean_int_ediv"),
    ("int.tmod", "lean_int_mod"),
    ("int.emod", "lean_int_emod"),
    ("int.abs", "lean_nat_abs"),
    ("int.eq", "lean_int_dec_eq"),
    ("int.lt", "lean_int_dec_lt"),
    ("int.le", "lean_int_dec_le"),
    ("int.nonneg", "lean_int_dec_nonneg"),
];

/// Groups of primitives that give the same result. The first of each group stands for the others.
const ALIKE: &[&[(&str, Bounds)]] = &[
    &[("lean_nat_div", Any), ("lean_nat_div_exact", Any)],
    &[("lean_int_div", Any), ("lean_int_div_exact", Any)],
    &[("nat.mul_add_mod", Any), ("nat.mul_add_mod.words", Any)],
    &[("int.mul_add_emod", Any), ("int.mul_add_emod.words", Any)],
    &[("lean_array_get_size", Any), ("array.size", Any)],
    &[("lean_array_get", Reported), ("lean_array_get_borrowed", Reported), ("array.get", Tested)],
    &[("lean_array_fget", Any), ("lean_array_fget_borrowed", Any), ("array.fget", Any)],
    &[("lean_array_uget", Any), ("lean_array_uget_borrowed", Any)],
    &[
        ("lean_array_set", Reported),
        ("lean_array_fset", Proved),
        ("array.fset", Proved),
        ("array.set", Tested),
        ("array.store", Tested),
        ("array.renew", Tested),
    ],
    &[("lean_array_push", Any), ("array.push", Any)],
    &[
        ("lean_array_swap", Any),
        ("lean_array_fswap", Proved),
        ("array.swap", Any),
        ("array.fswap", Proved),
    ],
    &[("byte_array.element", Reported)],
    &[("lean_byte_array_size", Any), ("bytes.size", Any)],
    &[("lean_byte_array_get", Any), ("bytes.get", Any)],
    &[("lean_byte_array_fget", Any), ("bytes.fget", Any)],
    &[("lean_byte_array_set", Any), ("lean_byte_array_fset", Proved), ("bytes.set", Any)],
    &[("lean_byte_array_push", Any), ("bytes.push", Any)],
    &[("lean_float_array_size", Any), ("floats.size", Any)],
    &[("lean_float_array_get", Any), ("floats.get", Any)],
    &[("lean_float_array_fget", Any), ("floats.fget", Any)],
    &[("lean_float_array_set", Any), ("lean_float_array_fset", Proved), ("floats.set", Any)],
    &[("lean_float_array_push", Any), ("floats.push", Any)],
    &[("lean_string_utf8_byte_size", Any), ("string.byte_size", Any)],
    &[("lean_string_utf8_at_end", Any), ("string.at_end", Any)],
    &[("lean_string_get_byte_fast", Any), ("string.get_byte", Any)],
    &[("lean_string_utf8_get", Any), ("string.get_any", Any)],
    &[("lean_string_utf8_next", Any), ("string.next_any", Any)],
    &[("lean_string_utf8_get_fast", Any), ("string.get", Any)],
    &[("lean_string_utf8_next_fast", Any), ("string.next", Any)],
    &[("lean_string_utf8_set", Any), ("string.set", Any)],
];

/// The primitive whose result `symbol` gives, if there is a rule for it.
pub fn meaning(symbol: &'static str) -> Option<(&'static str, Bounds)> {
    static RULES: LazyLock<HashMap<&str, (&str, Bounds)>> = LazyLock::new(|| {
        let arithmetic = ARITHMETIC.iter().map(|&(twin, primitive)| (twin, (primitive, Any)));
        let alike =
            ALIKE.iter().flat_map(|all| all.iter().map(|&(it, bounds)| (it, (all[0].0, bounds))));
        arithmetic.chain(alike).collect()
    });
    // Such a twin runs the same code as its primitive, but may reuse the first operand.
    RULES.get(symbol).copied().or_else(|| Some((symbol.strip_suffix(".own")?, Any)))
}

/// The two primitives that `symbol` does one after the other.
pub fn combined(symbol: &str) -> Option<(&'static str, &'static str)> {
    match symbol {
        "byte_array.replicate" => Some(("lean_mk_array", "lean_byte_array_mk")),
        "float_array.replicate" => Some(("lean_mk_array", "lean_float_array_mk")),
        _ => None,
    }
}

/// The multiplication, the addition and the remainder that `symbol` does one after the other.
pub fn reduced(symbol: &str) -> Option<[&'static str; 3]> {
    match symbol {
        "nat.mul_add_mod" => Some(["lean_nat_mul", "lean_nat_add", "lean_nat_mod"]),
        "int.mul_add_emod" => Some(["lean_int_mul", "lean_int_add", "lean_int_emod"]),
        _ => None,
    }
}

/// The position of the array among the operands of `symbol`, and the primitive that does the same on the `ByteArray`
/// from which that array was made.
pub fn on_bytes(symbol: &str) -> Option<(usize, &'static str)> {
    match symbol {
        "lean_array_get_size" => Some((0, "lean_byte_array_size")),
        "lean_array_size" | "lean_sarray_size" => Some((0, "lean_sarray_size")),
        "lean_array_uget" | "lean_array_uget_borrowed" => Some((0, "lean_byte_array_uget")),
        "lean_array_fget" | "lean_array_fget_borrowed" => Some((0, "lean_byte_array_fget")),
        "lean_array_get" | "lean_array_get_borrowed" => Some((1, "byte_array.element")),
        _ => None,
    }
}

/// If `symbol` works on arrays with unboxed items, its counterpart for ordinary arrays.
pub fn on_boxed(symbol: &'static str) -> Option<&'static str> {
    let (item, rest) = symbol.split_once('.')?;
    matches!(item, "u8" | "u16" | "u32" | "u64" | "f32" | "f64").then_some(rest)
}

/// Whether `symbol` only says if a twin may be used.
pub fn is_guard(symbol: &str) -> bool {
    symbol == "array.has" || symbol.contains(".can_")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primitive::Primitive;

    #[test]
    fn the_rules_are_what_the_runtime_declares() {
        let same = |symbol| meaning(symbol).map_or(symbol, |rule| rule.0);
        let mut twins = Vec::new();
        for primitive in Primitive::all() {
            let own = [
                primitive.on_words(),
                primitive.on_indices(),
                primitive.on_numbers(),
                primitive.on_objects(),
                primitive.in_place(),
                primitive.borrowing(),
            ];
            for twin in own.into_iter().flatten() {
                assert_eq!(same(twin.symbol), same(primitive.symbol));
                assert!(twin.condition().is_none_or(|test| is_guard(test.symbol)));
                twins.push(twin.symbol);
            }
            assert!(!is_guard(primitive.symbol));
            assert_eq!(
                on_bytes(primitive.symbol),
                primitive.on_bytes().map(|it| (it.0, it.1.symbol))
            );
        }
        assert!(ARITHMETIC.iter().all(|rule| twins.contains(&rule.0)));
        for &(symbol, bounds) in ALIKE.iter().copied().flatten() {
            let primitive = Primitive::any(symbol).unwrap();
            assert_eq!(primitive.is_function(), bounds != Reported, "{symbol}");
            assert!(bounds != Tested || primitive.condition().is_some(), "{symbol}");
        }
    }
}
