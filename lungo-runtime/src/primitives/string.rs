//! `String`. A position is a byte offset, and may be anywhere: inside a character, or past the end.

use super::array::{append, below, has_room, proved, size_of};
use super::packed::slice;
use super::{nat, panic, primitives};
use crate::object::{Buffer, Bytes, Nat, Own, Ref, Scalar, Str};
use std::cmp::Ordering;

/// Lean's `default : Char`.
const DEFAULT: u32 = 'A' as u32;

/// The character that starts at `offset`, if one does.
fn char_at(string: Ref<'_, Str>, offset: usize) -> Option<char> {
    string.as_str().get(offset..)?.chars().next()
}

#[inline(never)]
fn get_slow(string: Ref<'_, Str>, offset: usize) -> u32 {
    char_at(string, offset).map_or(DEFAULT, u32::from)
}

/// How far `next` moves from a byte: the length of the character that it starts, or else 1.
#[inline]
fn step(byte: u8) -> usize {
    if byte.is_ascii() { 1 } else { byte.leading_ones() as usize }
}

/// A Lean `Char` is proved to be a Unicode scalar value. Only unsafe Lean code can forge another.
fn to_char(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[inline(never)]
fn push_slow(mut string: Own<Str>, code: u32) -> Own<Str> {
    // SAFETY: that is one character.
    unsafe { string.push_counted(to_char(code).encode_utf8(&mut [0; 4]), 1) };
    string
}

#[inline(never)]
fn set_slow(mut string: Own<Str>, offset: usize, code: u32) -> Own<Str> {
    let new = to_char(code);
    let Some(old) = char_at(string.lend(), offset) else { return string };
    let (len, mut encoded) = (string.lend().len(), [0; 4]);
    let new = new.encode_utf8(&mut encoded);
    string.reserve(new.len().saturating_sub(old.len_utf8()));
    // SAFETY: the string is exclusive and has room, and one whole character replaces another.
    unsafe {
        let place = Str::data(string.raw()).add(offset);
        if new.len() != old.len_utf8() {
            place
                .add(new.len())
                .copy_from(place.add(old.len_utf8()), len - offset - old.len_utf8());
            string.set_len(len - old.len_utf8() + new.len());
        }
        place.copy_from_nonoverlapping(new.as_ptr(), new.len());
    }
    string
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

primitives! {
    all [Computes];

    "lean_string_utf8_byte_size" => #[inline] fn byte_size(string: Ref<'_, Str>) -> Own<Nat> {
        size_of(string)
    }

    "lean_string_length" => #[inline] fn length(string: Ref<'_, Str>) -> Own<Nat> {
        nat::small(string.char_count())
    }

    "lean_string_push" => #[inline] fn push(mut string: Own<Str>, code: u32) -> Own<Str> {
        if code >= 0x80 || !has_room(&string) {
            return push_slow(string, code);
        }
        // SAFETY: it has room, and an ASCII byte is one character.
        unsafe {
            append(&mut string, code as u8);
            string.count_chars(1);
        }
        string
    }

    "lean_string_append" => fn concat(mut string: Own<Str>, suffix: Ref<'_, Str>) -> Own<Str> {
        // SAFETY: a string knows its number of characters.
        unsafe { string.push_counted(suffix.as_str(), suffix.char_count()) };
        string
    }

    "lean_string_dec_eq" => #[inline] fn eq(a: Ref<'_, Str>, b: Ref<'_, Str>) -> bool {
        a.raw() == b.raw() || a.len() == b.len() && order(a, b).is_eq()
    }

    /// UTF-8 sorts as its characters do.
    "lean_string_dec_lt" => #[inline] fn lt(a: Ref<'_, Str>, b: Ref<'_, Str>) -> bool {
        order(a, b).is_lt()
    }

    /// The index of an `Ordering`'s constructor.
    "lean_string_compare" => #[inline] fn compare(a: Ref<'_, Str>, b: Ref<'_, Str>) -> i8 {
        order(a, b) as i8 + 1
    }

    /// # Safety
    /// Both are `String.Slice`s.
    "lean_slice_dec_lt" => unsafe fn slice_lt(a: Ref<'_>, b: Ref<'_>) -> bool {
        // SAFETY: as required.
        unsafe { slice::<Str>(a) < slice::<Str>(b) }
    }

    "lean_string_memcmp" => #[inline] fn ranges_eq(
        a: Ref<'_, Str>,
        b: Ref<'_, Str>,
        a_start: Ref<'_, Nat>,
        b_start: Ref<'_, Nat>,
        len: Ref<'_, Nat>,
    ) -> bool {
        a.items()[proved(a_start)..][..proved(len)] == b.items()[proved(b_start)..][..proved(len)]
    }

    /// # Safety
    /// Lean has proved `offset` before the end.
    "lean_string_uget_byte_fast" => #[inline] unsafe fn uget_byte(string: Ref<'_, Str>, offset: usize) -> u8 {
        // SAFETY: as required.
        unsafe { *string.items().get_unchecked(offset) }
    }

    /// # Safety
    /// Lean has proved `position` before the end.
    "lean_string_get_byte_fast" => #[inline] unsafe fn get_byte(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> u8 {
        // SAFETY: as required.
        unsafe { uget_byte(string, proved(position)) }
    }

    /// # Safety
    /// Lean has proved `position` before the end.
    "lean_string_utf8_get_fast" => #[inline] unsafe fn get_fast(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> u32 {
        // SAFETY: as required.
        let byte = unsafe { get_byte(string, position) };
        if byte.is_ascii() { byte.into() } else { get_slow(string, proved(position)) }
    }

    "lean_string_utf8_get" => #[inline] fn get(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> u32 {
        match below(position, string.len()) {
            // SAFETY: it is before the end.
            Some(_) => unsafe { get_fast(string, position) },
            None => DEFAULT,
        }
    }

    "lean_string_utf8_get_opt" => fn get_opt(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> Own {
        Own::option(char_at(string, position.index()).map(|found| u32::from(found).to_own()))
    }

    "lean_string_utf8_get_bang" [Acts] => fn get_or_panic(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> u32 {
        char_at(string, position.index()).map(u32::from).unwrap_or_else(|| {
            panic::report("Error: invalid `String.Pos` at `String.get!`");
            DEFAULT
        })
    }

    /// # Safety
    /// Lean has proved `position` before the end.
    "lean_string_utf8_next_fast" => #[inline] unsafe fn next_fast(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> Own<Nat> {
        // SAFETY: as required.
        nat::small(proved(position) + step(unsafe { get_byte(string, position) }))
    }

    "lean_string_utf8_next" => #[inline] fn next(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> Own<Nat> {
        match below(position, string.len()) {
            // SAFETY: it is before the end.
            Some(_) => unsafe { next_fast(string, position) },
            None => nat::binary::add(position, nat::one()),
        }
    }

    "lean_string_utf8_prev" => #[inline] fn prev(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> Own<Nat> {
        match below(position, string.len() + 1) {
            Some(offset) => nat::small(string.as_str().floor_char_boundary(offset.saturating_sub(1))),
            None => nat::pred(position),
        }
    }

    "lean_string_utf8_at_end" => #[inline] fn at_end(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> bool {
        below(position, string.len()).is_none()
    }

    "lean_string_is_valid_pos" => #[inline] fn is_valid(string: Ref<'_, Str>, position: Ref<'_, Nat>) -> bool {
        string.as_str().is_char_boundary(position.index())
    }

    /// Nothing, if no character starts at `start`. To the end of the string, if none starts at `end`.
    "lean_string_utf8_extract" => fn extract(string: Ref<'_, Str>, start: Ref<'_, Nat>, end: Ref<'_, Nat>) -> Own<Str> {
        let rest = string.as_str().get(start.index()..).unwrap_or_default();
        let text = rest.get(..end.index().saturating_sub(start.index())).unwrap_or(rest);
        let ascii = string.char_count() == string.len();
        let mut part = Own::<Str>::with_capacity(text.len());
        // SAFETY: each byte of an ASCII string is a character.
        unsafe { part.push_counted(text, if ascii { text.len() } else { text.chars().count() }) };
        part
    }

    "lean_string_utf8_set" => #[inline] fn set(string: Own<Str>, position: Ref<'_, Nat>, code: u32) -> Own<Str> {
        let offset = position.index();
        if code >= 0x80 || !string.is_exclusive() || !string.lend().items().get(offset).is_some_and(u8::is_ascii) {
            return set_slow(string, offset, code);
        }
        // SAFETY: the string is exclusive, and one ASCII character replaces another.
        unsafe { Str::data(string.raw()).add(offset).write(code as u8) };
        string
    }

    /// # Safety
    /// `chars` is a `List Char`.
    "lean_string_mk" => unsafe fn of_list(chars: Ref<'_>) -> Own<Str> {
        // SAFETY: as required.
        let codes = unsafe { chars.list::<u32>().map(|code| u32::unbox(code.raw())) };
        let len = codes.clone().map(|code| to_char(code).len_utf8()).sum();
        codes.fold(Own::with_capacity(len), push)
    }

    "lean_string_data" => fn to_list(string: Ref<'_, Str>) -> Own {
        Own::list(string.as_str().chars().map(|each| u32::from(each).to_own()))
    }

    "lean_string_to_utf8" => fn to_utf8(string: Ref<'_, Str>) -> Own<Bytes> {
        Own::<Bytes>::from_slice(string.items())
    }

    "lean_string_validate_utf8" => fn validate_utf8(bytes: Ref<'_, Bytes>) -> bool {
        str::from_utf8(bytes.items()).is_ok()
    }

    /// # Safety
    /// Lean has proved that `bytes` is UTF-8.
    "lean_string_from_utf8_unchecked" => unsafe fn from_utf8(bytes: Ref<'_, Bytes>) -> Own<Str> {
        // SAFETY: as required.
        Own::from_text(unsafe { str::from_utf8_unchecked(bytes.items()) })
    }

    "lean_string_of_usize" => fn of_usize(mut n: usize) -> Own<Str> {
        let mut digits = [0; usize::MAX.ilog10() as usize + 1];
        let len = (n | 1).ilog10() as usize + 1;
        for digit in digits[..len].iter_mut().rev() {
            (*digit, n) = (b'0' + (n % 10) as u8, n / 10);
        }
        let mut string = Own::<Str>::with_capacity(len);
        // SAFETY: digits are ASCII.
        unsafe { string.push_counted(str::from_utf8_unchecked(&digits[..len]), len) };
        string
    }
}
