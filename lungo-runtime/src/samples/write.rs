//! From a Lean object to its text, spelt as the worker spells the kernel's answer.

use core::fmt::{Display, Write};

use super::{Place, Shape, Variant, Width, Written};
use crate::object::{Array, Bytes, Ext, Int, Nat, Ref, Str, Thunk};
use crate::task::TaskObject;

/// How far a text may outgrow the one that it is compared with, before it is cut short.
const EXCESS: usize = 2000;

struct Writer {
    table: &'static [Shape],
    like: &'static str,
    shapes: std::vec::IntoIter<usize>,
    text: String,
}

/// The text of `object`. Once it departs from `like`, parts whose types depend on values are left out.
///
/// # Safety
/// `table` has the layouts of the Lean types, and `object` has the type of `like`.
#[inline]
pub(super) unsafe fn write(table: &'static [Shape], object: Ref<'_>, like: Written) -> String {
    let shapes = Vec::from_iter(like.shapes()).into_iter();
    let mut writer = Writer { table, like: like.text, shapes, text: String::new() };
    // SAFETY: `object` has the type of `like`, which `table` lays out.
    unsafe { writer.value(Shape::Dependent, object) };
    writer.text
}

impl Writer {
    #[inline]
    fn say(&mut self, word: impl Display) {
        let _ = write!(self.text, "{word}");
    }

    #[inline]
    fn number(&mut self, number: impl Display) {
        match number.to_string() {
            digits if digits.starts_with('-') => self.say(format_args!("({digits})")),
            digits => self.say(digits),
        }
    }

    #[inline]
    fn quoted(&mut self, quote: char, text: impl IntoIterator<Item = char>) {
        self.say(quote);
        for next in text {
            match next {
                _ if next == quote || next == '\\' => self.say(format_args!("\\{next}")),
                _ if next.is_ascii_control() => self.say(format_args!("\\x{:02x}", next as u8)),
                _ => self.say(next),
            }
        }
        self.say(quote);
    }

    fn between<T>(
        &mut self,
        [first, last]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        item: impl Fn(&mut Self, T),
    ) {
        self.say(first);
        for (index, next) in items.into_iter().enumerate() {
            self.say(if index == 0 { "" } else { ", " });
            if self.is_too_long() {
                self.say('…');
                break;
            }
            item(self, next);
        }
        self.say(last);
    }

    #[inline]
    fn is_too_long(&self) -> bool {
        self.text.len() > self.like.len() + EXCESS
    }

    /// # Safety
    /// `object` has a type of this shape.
    #[inline]
    unsafe fn value(&mut self, shape: Shape, object: Ref<'_>) {
        // SAFETY: each arm reads what `shape` says is there, and the parts have the shapes that it names.
        unsafe {
            let part = |id: usize| move |it: &mut Self, part: Ref<'_>| it.value(it.table[id], part);
            match shape {
                _ if self.is_too_long() => self.say('…'),
                Shape::Hidden | Shape::Function { .. } => self.say('_'),
                Shape::Dependent => match self.shapes.next() {
                    Some(id) if self.like.starts_with(&self.text) => part(id)(self, object),
                    _ => self.say('_'),
                },
                Shape::Nat => self.number(object.cast::<Nat>().wide()),
                Shape::Int => self.number(object.cast::<Int>().wide()),
                Shape::Unsigned(width) => self.number(width.unbox(object.raw())),
                Shape::Signed(width) => {
                    let spare = 64 - width.bits();
                    self.number((width.unbox(object.raw()) << spare).cast_signed() >> spare);
                }
                Shape::Char => self.quoted('\'', char::from_u32(Width::U32.unbox(object.raw()) as u32)),
                Shape::String => self.quoted('"', object.cast::<Str>().as_str().chars()),
                Shape::ByteArray => self.between(["⟨#[", "]⟩"], object.cast::<Bytes>().items(), Self::number),
                Shape::List(item) => self.between(["[", "]"], object.list(), part(item)),
                Shape::Array(item) => {
                    self.between(["#[", "]"], object.cast::<Array>().elements().iter().copied(), part(item));
                }
                Shape::Task(inner) => {
                    let value = object.cast::<Ext<TaskObject>>().get().wait();
                    self.between(["(Task.pure ", ")"], [value], part(inner));
                }
                Shape::Thunk(inner) => {
                    let value = object.cast::<Thunk>().force().unwind();
                    self.between(["(Thunk.pure ", ")"], [value.lend()], part(inner));
                }
                Shape::Data([only]) => self.variant(only, object),
                Shape::Data(variants) => match variants.get(object.tag()) {
                    Some(variant) => self.variant(variant, object),
                    None => self.say(format_args!("(constructor {})", object.tag())),
                },
            }
        }
    }

    /// # Safety
    /// `object` was made by this constructor.
    #[inline]
    unsafe fn variant(&mut self, variant: &Variant, object: Ref<'_>) {
        self.say(variant.words[0]);
        for (&(shape, place), word) in variant.fields.iter().zip(&variant.words[1..]) {
            let shape = self.table[shape];
            // SAFETY: the constructor has a field of that shape in that place.
            unsafe {
                match place {
                    Place::Nowhere => self.say('_'),
                    Place::Whole => self.value(shape, object),
                    Place::Object(index) => self.value(shape, object.field(index)),
                    Place::Scalar { width, words, offset } => {
                        let boxed = width.boxed(width.load(object.raw(), words, offset));
                        self.value(shape, boxed.lend());
                    }
                }
            }
            self.say(word);
        }
    }
}
