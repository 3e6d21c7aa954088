//! Strings: a buffer of valid UTF-8 that also knows how many characters it holds.

use super::raw::{WORD, tag};
use super::{Buffer, Obj, Own, Ref};

/// The kind of a `String`.
pub enum Str {}

// SAFETY: every string is made as a buffer, with one more word before its bytes.
unsafe impl Buffer for Str {
    type Item = u8;
    const TAG: u8 = tag::STRING;
    const START: usize = 3 * WORD;
}

#[inline]
unsafe fn char_count(string: Obj) -> *mut usize {
    // SAFETY: the caller has a string.
    unsafe { string.body(2 * WORD) }
}

impl<'a> Ref<'a, Str> {
    /// The text.
    #[inline]
    pub fn as_str(self) -> &'a str {
        // SAFETY: only whole `str`s are ever appended.
        unsafe { str::from_utf8_unchecked(self.items()) }
    }

    /// The number of characters.
    #[inline]
    pub fn char_count(self) -> usize {
        // SAFETY: the kind says that it is a string.
        unsafe { *char_count(self.raw()) }
    }
}

impl Own<Str> {
    /// A string with a copy of `text`.
    #[inline]
    pub fn from_text(text: &str) -> Self {
        let mut string = Self::with_capacity(text.len());
        string.push_str(text);
        string
    }

    /// Appends `text`, in place if the string is not shared.
    #[inline]
    pub fn push_str(&mut self, text: &str) {
        let chars = if text.is_ascii() { text.len() } else { text.chars().count() };
        // SAFETY: that is its number of characters.
        unsafe { self.push_counted(text, chars) }
    }

    /// [`Own::push_str`] without the counting.
    ///
    /// # Safety
    /// `text` has `chars` characters.
    #[inline]
    pub unsafe fn push_counted(&mut self, text: &str, chars: usize) {
        // SAFETY: two valid strings make a valid string, and appending leaves it exclusive.
        unsafe {
            self.append_raw(text.as_bytes());
            self.count_chars(chars);
        }
    }

    /// # Safety
    /// The string is exclusive, and `added` characters were just appended to it as bytes.
    #[inline]
    pub unsafe fn count_chars(&mut self, added: usize) {
        // SAFETY: as required.
        unsafe { *char_count(self.raw()) += added }
    }
}
