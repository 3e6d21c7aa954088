//! The pure primitives that releases after 4.33 add. The other new primitives are aliases of older ones, or belong to
//! `float`'s and `net`'s families.

use super::{long, nat, primitives};
use crate::object::{Bytes, Nat, Own, Ref};
use crate::platform::Site;
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::UnsignedAbs;

fn natural(n: Ref<'_, Nat>) -> UBig {
    (&*n.wide()).unsigned_abs()
}

primitives! {
    all [Computes];

    "lean_obj_tag_nat" => #[inline] fn tag(value: Ref<'_>) -> Own<Nat> {
        nat::small(value.tag())
    }

    /// The mark is an aid to debugging: with `LEAN_ABORT_ON_NONLINEAR`, native Lean aborts rather than
    /// copy what has it. Here nothing is marked.
    "lean_array_mark_linear" | "lean_sarray_mark_linear" | "lean_string_mark_linear" =>
    #[inline] fn mark_linear(buffer: Own) -> Own { buffer }

    "lean_array_propagate_mark" | "lean_sarray_propagate_mark" | "lean_string_propagate_mark" =>
    #[inline] fn propagate_mark(_from: Ref<'_>, to: Own) -> Own { to }

    "lean_byte_array_dec_lt" => #[inline] fn bytes_lt(a: Ref<'_, Bytes>, b: Ref<'_, Bytes>) -> bool {
        a.items() < b.items()
    }

    /// The constructor of an `Ordering`.
    "lean_byte_array_compare" => #[inline] fn compare_bytes(a: Ref<'_, Bytes>, b: Ref<'_, Bytes>) -> u8 {
        (a.items().cmp(b.items()) as i8 + 1) as u8
    }

    "lean_nat_powmod" [Stops] => fn pow_mod(site: Site, base: Ref<'_, Nat>, power: Ref<'_, Nat>, modulus: Ref<'_, Nat>) -> Own<Nat> {
        match modulus.small() {
            Some(0) => nat::pow(site, base, power).unwind(),
            Some(1) => nat::small(0),
            _ => {
                let [base, power, modulus] = [base, power, modulus].map(natural);
                let result = long::modular_power(&base, &power, &modulus)
                    .unwrap_or_else(|| ConstDivisor::new(modulus).reduce(base).pow(&power).residue());
                Own::normalized(result.into())
            }
        }
    }
}
