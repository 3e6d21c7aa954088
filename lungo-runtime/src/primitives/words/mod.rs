//! *Twins*: versions of primitives for code that holds its `Nat`s and `Int`s in machine words.
//!
//! No Lean code names these. Each says, with `OnWords`, which primitive it stands for.

pub mod ints;

use super::{Input, Output, array, nat, primitives};
use crate::object::{Array, Bytes, Floats, MAX_SMALL_NAT, Own, Ref, Stoppable, Str};

/// A `Nat` that could be tagged, or the bits of such an `Int`: at most [`MAX_SMALL_NAT`].
#[derive(Clone, Copy)]
pub struct Small(pub(super) usize);

/// A `Nat` if it is at most [`MAX_SMALL_NAT`]. Any larger word is no answer, and the primitive must be asked.
#[derive(Clone, Copy)]
pub struct Wide(usize);

impl Input for Small {
    type Raw = usize;

    #[inline]
    unsafe fn from_raw(raw: usize) -> Self {
        debug_assert!(raw <= MAX_SMALL_NAT);
        Small(raw)
    }
}

impl Output for Small {
    type Raw = usize;

    #[inline]
    fn into_raw(self) -> usize {
        self.0
    }
}

impl Output for Wide {
    type Raw = usize;

    #[inline]
    fn into_raw(self) -> usize {
        self.0
    }
}

impl Small {
    /// # Safety
    /// `n` is at most [`MAX_SMALL_NAT`].
    #[inline]
    unsafe fn known(n: usize) -> Small {
        // SAFETY: the caller vouches for the bound.
        unsafe { core::hint::assert_unchecked(n <= MAX_SMALL_NAT) };
        Small(n)
    }
}

impl Wide {
    #[inline]
    fn of(exact: Option<usize>) -> Wide {
        Wide(exact.unwrap_or_else(|| {
            core::hint::cold_path();
            usize::MAX
        }))
    }
}

primitives! {
    all [Computes, Internal, Brief];

    "nat.add" [OnWords("lean_nat_add"), Steps(Add)] => #[inline] fn add(a: Small, b: Small) -> Wide {
        // SAFETY: each is less than half of the range.
        Wide(unsafe { a.0.unchecked_add(b.0) })
    }
    /// Whether `a` is at most half the largest small `Nat`, so that LLVM can drop the overflow test of an addition to it.
    /// Always true on 32-bit targets, where such numbers are common.
    "nat.can_grow" => #[inline] fn can_grow(a: Small) -> bool {
        usize::BITS < 64 || a.0 <= MAX_SMALL_NAT / 2
    }
    /// A signed product overflows just where it stops being small.
    "nat.can_mul" => #[inline] fn can_mul(a: Small, b: Small) -> bool {
        a.0.cast_signed().checked_mul(b.0.cast_signed()).is_some()
    }
    "nat.mul" [OnWords("lean_nat_mul"), If("nat.can_mul")] => #[inline] unsafe fn mul(a: Small, b: Small) -> Small {
        // SAFETY: `can_mul` has said that the product is small.
        unsafe { Small::known(a.0.unchecked_mul(b.0)) }
    }
    "nat.can_shiftl" => #[inline] fn can_shl(a: Small, b: Small) -> bool {
        b.0 < usize::BITS as usize && a.0 <= MAX_SMALL_NAT >> b.0
    }
    "nat.shiftl" [OnWords("lean_nat_shiftl"), If("nat.can_shiftl")] => #[inline] unsafe fn shl(a: Small, b: Small) -> Small {
        // SAFETY: `can_shl` has said that the result is small.
        unsafe { Small::known(a.0 << b.0) }
    }
    "nat.pow" [OnWords("lean_nat_pow")] => #[inline] fn pow(base: Small, power: Small) -> Wide {
        Wide::of(nat::small_power(base.0, power.0))
    }
    "nat.sub" [OnWords("lean_nat_sub")] => #[inline] fn sub(a: Small, b: Small) -> Small {
        Small(a.0.saturating_sub(b.0))
    }
    "nat.sub_exact" [OnIndices("lean_nat_sub"), Steps(Sub)] => #[inline] fn sub_exact(a: Small, b: Small) -> Wide {
        Wide(a.0.wrapping_sub(b.0))
    }
    "nat.pred" [OnWords("lean_nat_pred")] => #[inline] fn pred(a: Small) -> Small {
        Small(a.0.saturating_sub(1))
    }
    "nat.div" [OnWords("lean_nat_div"), OnWords("lean_nat_div_exact")] => #[inline] fn div(a: Small, b: Small) -> Small {
        Small(a.0.checked_div(b.0).unwrap_or(0))
    }
    "nat.mod" [OnWords("lean_nat_mod")] => #[inline] fn rem(a: Small, b: Small) -> Small {
        Small(a.0.checked_rem(b.0).unwrap_or(a.0))
    }
    "nat.shiftr" [OnWords("lean_nat_shiftr")] => #[inline] fn shr(a: Small, b: Small) -> Small {
        Small(if b.0 < usize::BITS as usize { a.0 >> b.0 } else { 0 })
    }
    "nat.land" [OnWords("lean_nat_land")] => #[inline] fn and(a: Small, b: Small) -> Small { Small(a.0 & b.0) }
    "nat.lor" [OnWords("lean_nat_lor")] => #[inline] fn or(a: Small, b: Small) -> Small { Small(a.0 | b.0) }
    "nat.lxor" [OnWords("lean_nat_lxor")] => #[inline] fn xor(a: Small, b: Small) -> Small { Small(a.0 ^ b.0) }
    "nat.log2" [OnWords("lean_nat_log2")] => #[inline] fn log2(a: Small) -> Small { Small((a.0 | 1).ilog2() as usize) }
    "nat.eq" [OnWords("lean_nat_dec_eq")] => #[inline] fn eq(a: Small, b: Small) -> bool { a.0 == b.0 }
    "nat.lt" [OnWords("lean_nat_dec_lt"), Steps(Lt)] => #[inline] fn lt(a: Small, b: Small) -> bool { a.0 < b.0 }
    "nat.le" [OnWords("lean_nat_dec_le")] => #[inline] fn le(a: Small, b: Small) -> bool { a.0 <= b.0 }

    "uint8.of_nat" [OnWords("lean_uint8_of_nat")] => #[inline] fn to_u8(n: Small) -> u8 { n.0 as u8 }
    "uint16.of_nat" [OnWords("lean_uint16_of_nat")] => #[inline] fn to_u16(n: Small) -> u16 { n.0 as u16 }
    "uint32.of_nat" [OnWords("lean_uint32_of_nat")] => #[inline] fn to_u32(n: Small) -> u32 { n.0 as u32 }
    "uint64.of_nat" [OnWords("lean_uint64_of_nat")] => #[inline] fn to_u64(n: Small) -> u64 { n.0 as u64 }
    "usize.of_nat" [OnWords("lean_usize_of_nat")] => #[inline] fn to_usize(n: Small) -> usize { n.0 }
    "uint8.to_nat" [OnWords("lean_uint8_to_nat")] => #[inline] fn of_u8(n: u8) -> Small { Small(n.into()) }
    "uint16.to_nat" [OnWords("lean_uint16_to_nat")] => #[inline] fn of_u16(n: u16) -> Small { Small(n.into()) }
    "uint32.to_nat" [OnWords("lean_uint32_to_nat")] => #[inline] fn of_u32(n: u32) -> Wide { Wide(n as usize) }
    "uint64.to_nat" [OnWords("lean_uint64_to_nat")] => #[inline] fn of_u64(n: u64) -> Wide { Wide::of(n.try_into().ok()) }
    "usize.to_nat" [OnWords("lean_usize_to_nat")] => #[inline] fn of_usize(n: usize) -> Wide { Wide(n) }

    "array.size" [OnWords("lean_array_get_size"), OnRecords("usize")] => #[inline] fn size(array: Ref<'_, Array>) -> Small {
        Small(array.len())
    }
    "array.has" [OnRecords("has")] => #[inline] fn has(_default: Ref<'_>, array: Ref<'_, Array>, index: Small) -> bool {
        index.0 < array.len()
    }
    "array.get" [OnWords("lean_array_get"), OnWords("lean_array_get_borrowed"), If("array.has"), Lends(1), Reaches(2), OnRecords("get_tested")] =>
    #[inline] fn get<'a>(_default: Ref<'_>, array: Ref<'a, Array>, index: Small) -> Ref<'a> {
        array.elements()[index.0]
    }
    "array.fget" [OnWords("lean_array_fget"), OnWords("lean_array_fget_borrowed"), Lends(0), Reaches(1), OnRecords("uget_borrowed")] =>
    #[inline] unsafe fn fget<'a>(array: Ref<'a, Array>, index: Small) -> Ref<'a> {
        // SAFETY: Lean has the proof that the index is in bounds.
        unsafe { array::uget_borrowed(array, index.0) }
    }
    "array.can_set" [Acts, OnRecords("can_set")] => #[inline] fn can_set(array: Ref<'_, Array>, index: Small, _value: Ref<'_>) -> bool {
        index.0 < array.len() && array.is_sole()
    }
    "array.set" [OnWords("lean_array_set"), If("array.can_set"), Releases, Reaches(1), OnRecords("set_tested")] =>
    #[inline] unsafe fn set(array: Own<Array>, index: Small, value: Own) -> Own<Array> {
        // SAFETY: `can_set` has said that the array is exclusive and has the index.
        unsafe { array.overwritten(index.0, value) }
    }
    "array.can_fset" [Acts, OnRecords("can_fset")] => #[inline] fn can_fset(array: Ref<'_, Array>, _index: Small, _value: Ref<'_>) -> bool {
        array.is_sole()
    }
    "array.fset" [OnWords("lean_array_fset"), If("array.can_fset"), Releases, Reaches(1), OnRecords("set_tested")] =>
    #[inline] unsafe fn fset(array: Own<Array>, index: Small, value: Own) -> Own<Array> {
        // SAFETY: `can_fset` has said that the array is exclusive, and Lean has the proof that it has the index.
        unsafe { array.overwritten(index.0, value) }
    }
    "array.can_store" [Acts, OnRecords("can_store")] => #[inline] fn can_store(array: Ref<'_, Array>, index: Small, _value: Ref<'_>) -> bool {
        array.is_sole() && array.items().get(index.0).is_some_and(|old| old.is_tagged())
    }
    "array.store" [OnNumbers("lean_array_set"), OnNumbers("lean_array_fset"), If("array.can_store"), Reaches(1), OnRecords("set_tested")] =>
    #[inline] unsafe fn store(mut array: Own<Array>, index: Small, value: Own) -> Own<Array> {
        // SAFETY: `can_store` has said that the array is exclusive, and has a tagged value at the index.
        unsafe { array.write(index.0, value.into_raw()) };
        array
    }
    "array.renew" [OnObjects("lean_array_set"), OnObjects("lean_array_fset"), If("array.can_set"), Releases, Reaches(1), OnRecords("set_tested")] =>
    #[inline] unsafe fn renew(array: Own<Array>, index: Small, value: Own) -> Own<Array> {
        // SAFETY: `can_set` has said that the array is exclusive and has the index.
        unsafe { array.renewed(index.0, value) }
    }
    "array.can_push" [Acts, OnRecords("can_push")] => #[inline] fn can_push(array: Ref<'_, Array>, _value: Ref<'_>) -> bool {
        array.has_room()
    }
    "array.push" [OnNumbers("lean_array_push"), If("array.can_push"), OnRecords("push_tested")] =>
    #[inline] unsafe fn push(mut array: Own<Array>, value: Own) -> Own<Array> {
        // SAFETY: `can_push` has said that the array is exclusive and has room.
        unsafe { array.append(value.into_raw()) };
        array
    }
    "array.swap" [OnWords("lean_array_swap"), OnRecords("uswap")] => #[inline] fn swap(array: Own<Array>, first: Small, second: Small) -> Stoppable<Array> {
        array.swapped(first.0, second.0)
    }
    "array.fswap" [OnWords("lean_array_fswap"), OnRecords("uswap")] => #[inline] unsafe fn fswap(array: Own<Array>, first: Small, second: Small) -> Stoppable<Array> {
        // SAFETY: Lean has the proofs that the indices are in bounds.
        unsafe { array.swapped_unchecked(first.0, second.0) }
    }

    "string.byte_size" [OnWords("lean_string_utf8_byte_size")] => #[inline] fn byte_size(string: Ref<'_, Str>) -> Small {
        Small(string.len())
    }
    "string.at_end" [OnWords("lean_string_utf8_at_end")] => #[inline] fn at_end(string: Ref<'_, Str>, position: Small) -> bool {
        position.0 >= string.len()
    }
    "string.get_byte" [OnWords("lean_string_get_byte_fast"), Reaches(1)] => #[inline] unsafe fn get_byte(string: Ref<'_, Str>, position: Small) -> u8 {
        // SAFETY: Lean has the proof that the position is before the end.
        unsafe { super::string::uget_byte(string, position.0) }
    }
    "string.get_any" [OnWords("lean_string_utf8_get")] => #[inline] fn get_any(string: Ref<'_, Str>, position: Small) -> u32 {
        super::string::get_at(string, position.0)
    }
    "string.next_any" [OnWords("lean_string_utf8_next")] => #[inline] fn next_any(string: Ref<'_, Str>, position: Small) -> Wide {
        Wide(position.0 + string.items().get(position.0).map_or(1, |&byte| super::string::step(byte)))
    }
    "string.set" [OnWords("lean_string_utf8_set")] => #[inline] fn set_char(string: Own<Str>, position: Small, code: u32) -> Stoppable<Str> {
        string.with(position.0, code)
    }
    "string.get" [OnWords("lean_string_utf8_get_fast"), Reaches(1)] => #[inline] unsafe fn get_char(string: Ref<'_, Str>, position: Small) -> u32 {
        // SAFETY: as in `get_byte`.
        super::string::decode(string, position.0, unsafe { get_byte(string, position) })
    }
    "string.next" [OnWords("lean_string_utf8_next_fast")] => #[inline] unsafe fn next(string: Ref<'_, Str>, position: Small) -> Small {
        // SAFETY: as in `get_byte`. The result is at most the length.
        Small(position.0 + super::string::step(unsafe { get_byte(string, position) }))
    }
}

macro_rules! packed {
    ($($name:ident: $kind:ident of $item:ty, $ours:literal for $theirs:literal;)*) => {$(
        #[doc = concat!("Arrays of `", stringify!($item), "`.")]
        pub mod $name {
            use super::*;

            primitives! {
                all [Computes, Internal, Brief];

                (concat!($ours, "size")) [OnWords(concat!($theirs, "size"))] => #[inline] fn size(array: Ref<'_, $kind>) -> Small {
                    Small(array.len())
                }
                (concat!($ours, "get")) [OnWords(concat!($theirs, "get"))] => #[inline] fn get(array: Ref<'_, $kind>, index: Small) -> $item {
                    if index.0 < array.len() { array.items()[index.0] } else { <$item>::default() }
                }
                (concat!($ours, "fget")) [OnWords(concat!($theirs, "fget")), Reaches(1)] =>
                #[inline] unsafe fn fget(array: Ref<'_, $kind>, index: Small) -> $item {
                    // SAFETY: Lean has the proof that the index is in bounds.
                    unsafe { *array.items().get_unchecked(index.0) }
                }
                (concat!($ours, "can_set")) [Acts] => #[inline] fn can_set(array: Ref<'_, $kind>, index: Small, _item: $item) -> bool {
                    index.0 < array.len() && array.is_sole()
                }
                (concat!($ours, "set")) [OnWords(concat!($theirs, "set")), OnWords(concat!($theirs, "fset")), If(concat!($ours, "can_set")), Reaches(1)] =>
                #[inline] unsafe fn set(mut array: Own<$kind>, index: Small, item: $item) -> Own<$kind> {
                    // SAFETY: `can_set` has said that the array is exclusive and has the index.
                    unsafe { array.write(index.0, item) };
                    array
                }
                (concat!($ours, "can_push")) [Acts] => #[inline] fn can_push(array: Ref<'_, $kind>, _item: $item) -> bool {
                    array.has_room()
                }
                (concat!($ours, "push")) [OnWords(concat!($theirs, "push")), If(concat!($ours, "can_push"))] =>
                #[inline] unsafe fn push(mut array: Own<$kind>, item: $item) -> Own<$kind> {
                    // SAFETY: `can_push` has said that the array is exclusive and has room.
                    unsafe { array.append(item) };
                    array
                }
            }
        }
    )*};
}

packed! {
    bytes: Bytes of u8, "bytes." for "lean_byte_array_";
    floats: Floats of f64, "floats." for "lean_float_array_";
}
