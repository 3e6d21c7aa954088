//! The streams that a thread has put in place of the standard ones.

use super::Standard;
use crate::object::Own;
use crate::object::kind::Stream;
use crate::platform::lasting;
use crate::stop::holds;
use std::cell::Cell;

/// Releases the redirections when its thread ends.
struct Janitor;

lasting::declare! {
    static REDIRECTED: [Cell<Option<Own<Stream>>>; 3] = [const { Cell::new(None) }; 3];
}

lasting::declare! {
    /// What those were before the running call first changed one.
    static BEFORE: Cell<Option<[Option<Own<Stream>>; 3]>> = Cell::new(None);
}

thread_local! {
    static JANITOR: Janitor = const { Janitor };
}

impl Drop for Janitor {
    fn drop(&mut self) {
        restore();
    }
}

/// Ends this thread's redirections.
pub(crate) fn restore() {
    REDIRECTED.with(|streams| streams.iter().for_each(|stream| stream.set(None)));
}

pub(crate) fn redirected(which: Standard) -> Option<Own<Stream>> {
    REDIRECTED.with(|streams| {
        let stream = streams[which as usize].take();
        streams[which as usize].set(stream.clone());
        stream
    })
}

/// Redirects a stream, and gives the redirection that this ends.
pub(crate) fn replace(which: Standard, stream: Own<Stream>) -> Option<Own<Stream>> {
    let _ = JANITOR.try_with(|_| ());
    let before = BEFORE.with(|before| before.take());
    let is_first = before.is_none();
    let now = || [Standard::Input, Standard::Output, Standard::Error].map(redirected);
    BEFORE.with(|slot| slot.set(Some(before.unwrap_or_else(now))));
    if is_first {
        holds::at_end(put_back);
    }
    REDIRECTED.with(|streams| streams[which as usize].replace(Some(stream)))
}

/// A call that has ended early leaves the streams as it found them.
fn put_back(has_failed: bool) {
    if let Some(before) = BEFORE.with(|before| before.take()).filter(|_| has_failed) {
        REDIRECTED.with(|streams| streams.iter().zip(before).for_each(|(slot, it)| slot.set(it)));
    }
}
