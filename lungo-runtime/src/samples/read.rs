//! From the text of a value to a Lean object.
//!
//! It shares no code with the conversions that a call goes through, so it does not share their faults.

use super::{Place, Shape, Variant, Written};
use crate::object::{Array, Bytes, Int, Nat, Obj, Own, Scalar, Str, Thunk};
use crate::task::TaskObject;

pub(super) struct Reader {
    pub table: &'static [Shape],
    pub rest: &'static str,
    shapes: std::vec::IntoIter<usize>,
}

/// The object for `written`.
///
/// # Safety
/// `table` has the layouts of the Lean types, and `written` is a value of one of them.
#[inline]
pub(super) unsafe fn read(table: &'static [Shape], written: Written) -> Own {
    let shapes = Vec::from_iter(written.shapes()).into_iter();
    Reader { table, rest: written.text, shapes }.value(Shape::Dependent)
}

impl Reader {
    /// Skips `word` if it comes next.
    #[inline]
    pub fn eat(&mut self, word: &str) -> bool {
        self.rest.strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    #[inline]
    pub fn expect(&mut self, word: &str) {
        assert!(self.eat(word), "a sample has `{}` where `{word}` belongs", self.rest);
    }

    pub fn number<T: core::str::FromStr>(&mut self) -> T {
        let is_negative = self.eat("(");
        let end = self.rest.find(|c: char| c != '-' && !c.is_ascii_digit());
        let digits;
        (digits, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if is_negative {
            self.expect(")");
        }
        digits.parse().ok().expect("a sample has a number here")
    }

    #[inline]
    fn quoted(&mut self, quote: &str) -> String {
        self.expect(quote);
        let mut text = String::new();
        while !self.eat(quote) {
            let is_code = self.eat("\\x");
            if !is_code {
                self.eat("\\");
            }
            let next = self.rest.chars().next().expect("a sample's text has an end");
            let spelt;
            (spelt, self.rest) = self.rest.split_at(if is_code { 2 } else { next.len_utf8() });
            text.push(u8::from_str_radix(spelt, 16).ok().filter(|_| is_code).map_or(next, char::from));
        }
        text
    }

    fn between<T>(&mut self, [first, last]: [&str; 2], item: impl Fn(&mut Self) -> T) -> Vec<T> {
        self.expect(first);
        let mut items = Vec::new();
        while !self.eat(last) {
            self.eat(", ");
            items.push(item(self));
        }
        items
    }

    #[inline]
    pub fn value(&mut self, shape: Shape) -> Own {
        let mut items = |ends, item: usize| self.between(ends, |it| it.value(it.table[item]));
        match shape {
            Shape::List(item) => Own::list(items(["[", "]"], item).into_iter()),
            Shape::Array(item) => Own::<Array>::from_iter(items(["#[", "]"], item)).any(),
            Shape::Task(inner) => TaskObject::pure(items(["(Task.pure ", ")"], inner).remove(0)).any(),
            Shape::Thunk(inner) => {
                Own::<Thunk>::evaluated(items(["(Thunk.pure ", ")"], inner).remove(0)).any()
            }
            Shape::Hidden => {
                self.expect("_");
                Own::UNIT
            }
            Shape::Dependent => {
                let id = self.shapes.next().expect("a sample has a shape for each part");
                self.value(self.table[id])
            }
            Shape::Nat => Own::<Nat>::normalized(self.number()).any(),
            Shape::Int => Own::<Int>::normalized(self.number()).any(),
            Shape::Unsigned(width) | Shape::Signed(width) => width.boxed(self.number::<i128>() as u64),
            Shape::Char => self.quoted("'").chars().map(u32::from).sum::<u32>().to_own(),
            Shape::String => Own::<Str>::from_text(&self.quoted("\"")).any(),
            Shape::ByteArray => {
                Own::<Bytes>::from_slice(&self.between(["⟨#[", "]⟩"], Self::number)).any()
            }
            Shape::Function { params, result } => self.function(params, self.table[result]),
            Shape::Data(variants) => {
                let fitting = variants.iter().filter(|it| self.rest.starts_with(it.words[0]));
                let longest = fitting.max_by_key(|it| it.words[0].len());
                self.variant(longest.expect("a sample has a constructor here"))
            }
        }
    }

    #[inline]
    fn variant(&mut self, variant: &Variant) -> Own {
        let Variant { words, tag, objects, usizes, scalar_bytes, fields } = *variant;
        self.expect(words[0]);
        let mut values = Vec::new();
        for (&(shape, place), word) in fields.iter().zip(&words[1..]) {
            values.push((self.value(self.table[shape]), place));
            self.expect(word);
        }
        if let Some((whole, _)) = values.iter().find(|it| matches!(it.1, Place::Whole)) {
            return whole.clone();
        }
        if usize::from(objects) + usizes + scalar_bytes == 0 {
            return Own::tagged(tag);
        }
        // SAFETY: a `Reader` is made only by `read`, whose caller vouches for the layout.
        unsafe {
            let object = Obj::blank_ctor(tag as u8, objects, usizes, scalar_bytes);
            (0..objects).for_each(|index| object.set_field(index.into(), Obj::UNIT));
            for (value, place) in values {
                match place {
                    Place::Nowhere | Place::Whole => {}
                    Place::Object(index) => object.set_field(index, value.into_raw()),
                    Place::Scalar { width, words, offset } => {
                        width.store(object, words, offset, width.unbox(value.raw()));
                    }
                }
            }
            Own::from_raw(object)
        }
    }
}
