//! The word that each `Lean.Expr` and `Lean.Level` caches about itself, so that programs can build
//! and read terms. Lean's `Expr.Data` and `Level.Data` document the bits.

use super::{hash, primitives};
use crate::object::{Nat, Ref};
use crate::platform::fatal;

const HASH: u64 = u32::MAX as u64;
const MAX_DEPTH: u64 = 255;

/// `value`, which native Lean requires to fit in so many bits.
fn within(bits: u32, value: Ref<'_, Nat>, complaint: &str) -> u64 {
    if value.index() >> bits == 0 { value.index() as u64 } else { fatal(complaint) }
}

fn flags<const N: usize>(flags: [bool; N]) -> u64 {
    flags.into_iter().rfold(0, |bits, flag| bits << 1 | u64::from(flag))
}

primitives! {
    all [Computes];

    "lean_level_mk_data" [Stops] => fn level(hash: u64, depth: Ref<'_, Nat>, mvar: bool, param: bool) -> u64 {
        hash & HASH | flags([mvar, param]) << 32 | within(24, depth, "universe level depth is too big") << 40
    }

    "lean_expr_mk_data" [Stops] => fn expr(
        hash: u64, loose: Ref<'_, Nat>, depth: u32, fvar: bool, expr_mvar: bool, level_mvar: bool, level_param: bool,
    ) -> u64 {
        hash & HASH
            | u64::from(depth).min(MAX_DEPTH) << 32
            | flags([fvar, expr_mvar, level_mvar, level_param]) << 40
            | within(20, loose, "too many bound variables") << 44
    }

    "lean_expr_mk_app_data" => fn application(function: u64, argument: u64) -> u64 {
        let depth = (function >> 32 & MAX_DEPTH).max(argument >> 32 & MAX_DEPTH) + 1;
        hash::mix(function, argument) & HASH
            | depth.min(MAX_DEPTH) << 32
            | (function | argument) & 0xf << 40
            | (function >> 44).max(argument >> 44) << 44
    }
}
