//! `String`. A position is a byte offset, and may be anywhere: inside a character, or past the end.

use super::array::{below, proved, size_of};
use super::{nat, primitives};
use crate::message::report;
use crate::object::kind::{List, Slice, Unboxes};
use crate::object::{Bytes, Nat, Own, Ref, Scalar, Stoppable, Str, to_char};
use crate::platform::Site;
use core::cmp::Ordering;

/// Lean's `default : Char`.
const DEFAULT: u32 = 'A' as u32;

#[inline(never)]
fn get_slow(string: Ref<'_, Str>, offset: usize) -> u32 {
    string.char_at(offset).map_or(DEFAULT, u32::from)
}

/// The character at `offset`, where the byte is `first`.
#[inline]
pub(super) fn decode(string: Ref<'_, Str>, offset: usize, first: u8) -> u32 {
    if first.is_ascii() { first.into() } else { get_slow(string, offset) }
}

/// How far `next` moves from a byte: the length of the character that it starts, or else 1.
#[inline]
pub(super) fn step(byte: u8) -> usize {
    if byte.is_ascii() { 1 } else { byte.leading_ones() as usize }
}

/// Two words that may overlap cover a short string, with no loop and no call to `memcmp`.
#[inline]
fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    match a.len() {
        len if len != b.len() => false,
        0 => true,
        len @ 1..4 => (a[len / 2] == b[len / 2]) & ends::<1>(a, b),
        4..8 => ends::<4>(a, b),
        8..=16 => ends::<8>(a, b),
        _ => a == b,
    }
}

/// Most strings that are compared differ early, or are short. Those are not worth a call to `memcmp`.
#[inline]
fn order(a: Ref<'_, Str>, b: Ref<'_, Str>) -> Ordering {
    const EARLY: usize = 8;
    let (a, b) = (a.items(), b.items());
    let common = a.len().min(b.len());
    match (0..common.min(EARLY)).find(|&at| a[at] != b[at]) {
        Some(at) => a[at].cmp(&b[at]),
        None if common <= EARLY => a.len().cmp(&b.len()),
        None => a.cmp(b),
    }
}

/// The character that starts at `offset`, or else the default.
#[inline]
pub(super) fn get_at(string: Ref<'_, Str>, offset: usize) -> u32 {
    string.items().get(offset).map_or(DEFAULT, |&first| decode(string, offset, first))
}

primitives! {
    all [Computes];

    "lean_string_utf8_byte_size" => #[inline] fn byte_size(string: Ref<'_, Str>) -> Own<Nat> {
        size_of(string)
    }

    "lean_string_length" => #[inline] fn length(string: Ref<'_, Str>) -> Own<Nat> {
        nat::small(string.char_count())
    }

    "lean_string_push" => #[inline] fn push(string: Own<Str>, code: u32) -> Stoppable<Str> {
        string.pushed(code)
    }

    "lean_string_append" [Stops] => fn concat(mut string: Own<Str>, suffix: Ref<'_, Str>) -> Own<Str> {
        string.push_string(suffix);
        string
    }

    "lean_string_dec_eq" => #[inline] fn eq(a: Ref<'_, Str>, b: Ref<'_, Str>) -> bool {
        a.raw() == b.raw() || same_bytes(a.items(), b.items())
    }

    /// UTF-8 sorts as its characters do.
    "lean_string_dec_lt" => #[inline] fn lt(a: Ref<'_, Str>, b: Ref<'_, Str>) -> bool {
        order(a, b).is_lt()
    }

    /// The index of an `Ordering`'s constructor.
    "lean_string_compare" => #[inline] fn compare(a: Ref<'_, Str>, b: Ref<'_, Str>) -> i8 {
        order(a, b) as i8 + 1
    }

    "lean_slice_dec_lt" => fn slice_lt(a: Ref<'_, Slice<Str>>, b: Ref<'_, Slice<Str>>) -> bool {
        a.items() < b.items()
    }

    "lean_string_memcmp" => #[inline] fn ranges_eq(
        a: Ref<'_, Str>,
        b: Ref<'_, Str>,
        a_start: Ref<'_, Nat>,
        b_start: Ref<'_, Nat>,
        len: Ref<'_, Nat>,
    ) -> bool {
        let len = proved(len);
        same_bytes(&a.items()[proved(a_start)..][..len], &b.items()[proved(b_start)..][..len])
    }

    /// # Safety
    /// Lean has proved `offset` before the end.
    "lean_string_uget_byte_fast" => #[inline] unsafe fn uget_byte(string: Ref<'_, Str>, offset: usize) -> u8 {
        // SAFETY: Lean has proved the position before the end.
        unsafe { *string.items().get_unchecked(offset) }
    }

    /// # Safety
    /// Lean has proved `position` before the end.
    "lean_string_get_byte_fast" => #[inline] unsafe fn get_byte(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> u8 {
        // SAFETY: Lean has proved the position before the end.
        unsafe { uget_byte(string, proved(position)) }
    }

    /// # Safety
    /// Lean has proved `position` before the end.
    "lean_string_utf8_get_fast" => #[inline] unsafe fn get_fast(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> u32 {
        // SAFETY: Lean has proved the position before the end.
        decode(string, proved(position), unsafe { get_byte(string, position) })
    }

    "lean_string_utf8_get" => #[inline] fn get(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> u32 {
        get_at(string, super::array::position(position))
    }

    "lean_string_utf8_get_opt" => fn get_opt(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> Own {
        Own::option(string.char_at(position.index()).map(|found| u32::from(found).to_own()))
    }

    "lean_string_utf8_get_bang" [Acts] => fn get_or_panic(site: Site, string: Ref<'_, Str>, position: Ref<'_, Nat>) -> u32 {
        string.char_at(position.index()).map(u32::from).unwrap_or_else(|| {
            report(site, "Error: invalid `String.Pos` at `String.get!`");
            DEFAULT
        })
    }

    /// # Safety
    /// Lean has proved `position` before the end.
    "lean_string_utf8_next_fast" => #[inline] unsafe fn next_fast(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> Own<Nat> {
        // SAFETY: Lean has proved the position before the end.
        nat::small(proved(position) + step(unsafe { get_byte(string, position) }))
    }

    "lean_string_utf8_next" => #[inline] fn next(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> Stoppable<Nat> {
        match below(position, string.len()) {
            Some(offset) => nat::small(offset + step(string.items()[offset])).into(),
            None => nat::binary::add(position, Ref::ONE),
        }
    }

    "lean_string_utf8_prev" => #[inline] fn prev(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> Stoppable<Nat> {
        match below(position, string.len() + 1) {
            Some(offset) => nat::small(string.as_str().floor_char_boundary(offset.saturating_sub(1))).into(),
            None => nat::pred(position),
        }
    }

    "lean_string_utf8_at_end" => #[inline] fn at_end(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> bool {
        below(position, string.len()).is_none()
    }

    "lean_string_is_valid_pos" => #[inline] fn is_valid(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> bool {
        string.as_str().is_char_boundary(position.index())
    }

    "lean_string_utf8_extract" | "lean_string_utf8_extract_fast" [Stops] => fn extract(string: Ref<'_, Str>, start: Ref<'_, Nat>, end: Ref<'_, Nat>) -> Own<Str> {
        string.extract(start.index(), end.index())
    }

    "lean_string_utf8_set" => #[inline] fn set(string: Own<Str>, position: Ref<'_, Nat>, code: u32) -> Stoppable<Str> {
        string.with(position.index(), code)
    }

    "lean_string_mk" [Stops] => fn of_list(chars: Ref<'_, List<Unboxes<u32>>>) -> Own<Str> {
        let codes = chars.iter().map(|code| code.unbox());
        let len = codes.clone().map(|code| to_char(code).len_utf8()).sum();
        codes.fold(Own::with_capacity(len), |string, code| push(string, code).unwind())
    }

    "lean_string_data" [Stops] => fn to_list(string: Ref<'_, Str>) -> Own {
        Own::list(string.as_str().chars().map(|each| u32::from(each).to_own()))
    }

    "lean_string_to_utf8" [Folds(Utf8), Stops] => fn to_utf8(string: Ref<'_, Str>) -> Own<Bytes> {
        Own::<Bytes>::from_slice(string.items())
    }

    "lean_string_validate_utf8" => fn validate_utf8(bytes: Ref<'_, Bytes>) -> bool {
        str::from_utf8(bytes.items()).is_ok()
    }

    /// # Safety
    /// Lean has proved that `bytes` is UTF-8.
    "lean_string_from_utf8_unchecked" [Stops] => unsafe fn from_utf8(bytes: Ref<'_, Bytes>) -> Own<Str> {
        // SAFETY: Lean has proved that the bytes are UTF-8.
        Own::from_text(unsafe { str::from_utf8_unchecked(bytes.items()) })
    }

    "lean_string_of_usize" => fn of_usize(n: usize) -> Own<Str> {
        Own::decimal(n)
    }
}

#[test]
fn any_changed_byte_or_length_is_a_difference() {
    let text: Vec<u8> = (0..20).collect();
    for len in 0..text.len() {
        assert!(same_bytes(&text[..len], &text.clone()[..len]));
        assert!(!same_bytes(&text[..len], &text[..=len]));
        for at in 0..len {
            let mut other = text[..len].to_vec();
            other[at] ^= 0x80;
            assert!(!same_bytes(&text[..len], &other), "{at} of {len}");
        }
    }
}
