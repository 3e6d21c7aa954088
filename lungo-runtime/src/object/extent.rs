//! How much memory the data of a value takes, with and without its sharing.

use super::raw::{HEADER, WORD, tag};
use super::{Big, Obj, Ref, digit_bytes};
use std::collections::HashMap;

/// In bytes, roughly. A closure, a cell or a Rust value counts as a word.
pub(crate) struct Extent {
    /// With each object counted once.
    pub(crate) shared: usize,
    /// With each counted once for each way that leads to it.
    pub(crate) unshared: usize,
}

/// An object whose parts are being measured.
struct Open {
    object: Obj,
    next: usize,
    unshared: usize,
}

/// Its own bytes, and its parts.
///
/// # Safety
/// `object` is a live object, and stays so while the parts are used.
unsafe fn inspect<'a>(object: Obj) -> (usize, &'a [Obj]) {
    // SAFETY: the tag says what the body is, and constructors and arrays do not change while they are lent.
    unsafe {
        match object.object_tag() {
            ..=tag::MAX_CTOR | tag::ARRAY => {
                let (first, len) = object.children();
                (HEADER + WORD + len * WORD, std::slice::from_raw_parts(first, len))
            }
            tag::BYTES | tag::STRING => (HEADER + *object.buffer_len(), &[]),
            tag::FLOATS => (HEADER + *object.buffer_len() * size_of::<f64>(), &[]),
            tag::BIG => (HEADER + digit_bytes(Ref::<Big>::from_raw(object).value()), &[]),
            _ => (WORD, &[]),
        }
    }
}

impl Extent {
    pub(crate) fn of(value: Ref<'_>) -> Extent {
        let (mut extent, mut known) = (Extent { shared: 0, unshared: 0 }, HashMap::new());
        let start = |object| Open { object, next: 0, unshared: 0 };
        let mut path = Vec::from_iter((!value.raw().is_tagged()).then(|| start(value.raw())));
        while let Some(open) = path.last_mut() {
            crate::stop::check();
            // SAFETY: all that a live value holds is live.
            let ((own, parts), count) = unsafe { (inspect(open.object), open.object.count()) };
            let Some(&part) = parts.get(open.next) else {
                extent = Extent { shared: extent.shared + own, unshared: open.unshared.saturating_add(own) };
                // With one reference, it is not met again.
                if !matches!(count, 1 | -1) {
                    known.insert(open.object.bits(), extent.unshared);
                }
                path.pop();
                path.last_mut().into_iter().for_each(|it| it.unshared = it.unshared.saturating_add(extent.unshared));
                continue;
            };
            open.next += 1;
            match if part.is_tagged() { Some(&0) } else { known.get(&part.bits()) } {
                Some(&bytes) => open.unshared = open.unshared.saturating_add(bytes),
                None => path.push(start(part)),
            }
        }
        extent
    }
}
