//! Objects as plain data, whatever their type.

use super::{Array, Big, Bytes, Floats, Obj, Own, Ref, Str, tag};
use alloc::vec::Drain;
use core::slice;

/// What an object is made of, if it is plain data. Two objects with equal parts are interchangeable.
#[derive(PartialEq)]
pub(crate) struct Parts<'a> {
    tag: u8,
    children: &'a [Obj],
    negative: bool,
    bytes: &'a [u8],
}

fn bytes_of<T: Copy>(numbers: &[T]) -> &[u8] {
    // SAFETY: it is called on numbers and pointers, which have no padding.
    unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), size_of_val(numbers)) }
}

/// `None` for a tagged scalar, a closure, a cell or an external.
pub(crate) fn parts(value: Ref<'_>) -> Option<Parts<'_>> {
    let object = Some(value.raw()).filter(|object| !object.is_tagged())?;
    // SAFETY: the tag says what the body is.
    unsafe {
        let mut parts =
            Parts { tag: object.object_tag(), children: &[], negative: false, bytes: &[] };
        match parts.tag {
            ..=tag::MAX_CTOR => {
                parts.children = slice::from_raw_parts(object.body(0), object.field_count());
                parts.bytes = object.scalar_bytes();
            }
            tag::ARRAY => parts.children = value.cast::<Array>().items(),
            tag::BYTES => parts.bytes = value.cast::<Bytes>().items(),
            tag::FLOATS => parts.bytes = bytes_of(value.cast::<Floats>().items()),
            tag::STRING => parts.bytes = value.cast::<Str>().items(),
            tag::BIG => {
                let (sign, words) = value.cast::<Big>().value().as_sign_words();
                (parts.negative, parts.bytes) = (sign.into(), bytes_of(words));
            }
            _ => return None,
        }
        Some(parts)
    }
}

impl<'a> Parts<'a> {
    pub(crate) fn children(&self) -> &'a [Ref<'a>] {
        // SAFETY: a `Ref` is its word, and children live as long as their parent.
        unsafe { slice::from_raw_parts(self.children.as_ptr().cast(), self.children.len()) }
    }

    /// The tag, the children's words, and all else.
    pub(crate) fn contents(&self) -> (u8, &'a [u8], &'a [u8]) {
        (self.tag, bytes_of(self.children), self.bytes)
    }

    /// The constructor or array with other children, each equal to the one that it replaces.
    pub(crate) fn rebuilt(&self, children: Drain<'_, Own>) -> Own {
        if self.tag == tag::ARRAY {
            return children.collect::<Own<Array>>().any();
        }
        assert!(self.tag <= tag::MAX_CTOR && children.len() == self.children.len());
        // SAFETY: the copy has the original's layout, and all of it is written.
        unsafe {
            let copy = Obj::blank_ctor(self.tag, children.len() as u16, 0, self.bytes.len());
            children.enumerate().for_each(|(index, child)| copy.set_field(index, child.into_raw()));
            let scalars = copy.body::<u8>(size_of_val(self.children));
            scalars.copy_from_nonoverlapping(self.bytes.as_ptr(), self.bytes.len());
            Own::from_raw(copy)
        }
    }
}
