//! Strings: a buffer of valid UTF-8 that also knows how many characters it holds.

use super::raw::{WORD, tag};
use super::{Buffer, Obj, Own, Ref, Stoppable};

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

/// A Lean `Char` is proved to be a Unicode scalar value. Only unsafe Lean code can forge another.
pub(crate) fn to_char(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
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

    /// The character that starts at `offset`, if one does.
    pub(crate) fn char_at(self, offset: usize) -> Option<char> {
        self.as_str().get(offset..)?.chars().next()
    }

    /// Nothing, if no character starts at `start`. To the end of the string, if none starts at `end`.
    #[inline]
    pub(crate) fn extract(self, start: usize, end: usize) -> Own<Str> {
        let rest = self.as_str().get(start..).unwrap_or_default();
        let text = rest.get(..end.saturating_sub(start)).unwrap_or(rest);
        let ascii = self.char_count() == self.len();
        let mut part = Own::<Str>::with_capacity(text.len());
        // SAFETY: each byte of an ASCII string is a character.
        unsafe { part.push_counted(text, if ascii { text.len() } else { text.chars().count() }) };
        part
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
    unsafe fn push_counted(&mut self, text: &str, chars: usize) {
        // SAFETY: two valid strings make a valid string, and appending leaves it exclusive.
        unsafe {
            self.append_raw(text.as_bytes());
            self.count_chars(chars);
        }
    }

    /// # Safety
    /// The string is exclusive, and `added` characters were just appended to it as bytes.
    #[inline]
    unsafe fn count_chars(&mut self, added: usize) {
        // SAFETY: no one else sees the string.
        unsafe { *char_count(self.raw()) += added }
    }

    /// Appends another string, in place if this one is not shared.
    #[inline]
    pub(crate) fn push_string(&mut self, suffix: Ref<'_, Str>) {
        // SAFETY: a string knows its number of characters.
        unsafe { self.push_counted(suffix.as_str(), suffix.char_count()) }
    }

    /// The decimal digits of `n`.
    #[inline]
    pub(crate) fn decimal(mut n: usize) -> Self {
        let mut digits = [0; usize::MAX.ilog10() as usize + 1];
        let len = (n | 1).ilog10() as usize + 1;
        for digit in digits[..len].iter_mut().rev() {
            (*digit, n) = (b'0' + (n % 10) as u8, n / 10);
        }
        let mut string = Self::with_capacity(len);
        // SAFETY: digits are ASCII.
        unsafe { string.push_counted(str::from_utf8_unchecked(&digits[..len]), len) };
        string
    }

    /// The string with one more character.
    #[inline]
    pub(crate) fn pushed(mut self, code: u32) -> Stoppable<Str> {
        #[inline(never)]
        fn slow(mut string: Own<Str>, code: u32) -> Stoppable<Str> {
            Stoppable::shield(move || {
                // SAFETY: that is one character.
                unsafe { string.push_counted(to_char(code).encode_utf8(&mut [0; 4]), 1) };
                string
            })
        }

        if code >= 0x80 || !self.lend().has_room() {
            return slow(self, code);
        }
        // SAFETY: it has room, and an ASCII byte is one character.
        unsafe {
            self.append(code as u8);
            self.count_chars(1);
        }
        self.into()
    }

    /// The string with another character in place of the one that starts at `offset`, if one does.
    #[inline]
    pub(crate) fn with(self, offset: usize, code: u32) -> Stoppable<Str> {
        #[inline(never)]
        fn slow(string: Own<Str>, offset: usize, code: u32) -> Stoppable<Str> {
            Stoppable::shield(|| string.with_any(offset, to_char(code)))
        }

        let ascii = code < 0x80 && self.lend().items().get(offset).is_some_and(u8::is_ascii);
        if !ascii || !self.lend().is_sole() {
            return slow(self, offset, code);
        }
        // SAFETY: the string is exclusive, and one ASCII character replaces another.
        unsafe { Str::data(self.raw()).add(offset).write(code as u8) };
        self.into()
    }

    fn with_any(mut self, offset: usize, new: char) -> Self {
        let Some(old) = self.lend().char_at(offset).map(char::len_utf8) else { return self };
        let (len, mut encoded) = (self.lend().len(), [0; 4]);
        let new = new.encode_utf8(&mut encoded);
        self.reserve(new.len().saturating_sub(old));
        // SAFETY: the string is exclusive and has room, and one whole character replaces another.
        unsafe {
            let place = Str::data(self.raw()).add(offset);
            if new.len() != old {
                place.add(new.len()).copy_from(place.add(old), len - offset - old);
                self.set_len(len - old + new.len());
            }
            place.copy_from_nonoverlapping(new.as_ptr(), new.len());
        }
        self
    }
}
