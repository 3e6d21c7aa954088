//! The streams that a thread has put in place of the standard ones.

use super::Standard;
use crate::object::Own;
use crate::object::kind::Stream;
use crate::platform::lasting;
use std::cell::Cell;

/// Releases the redirections when its thread ends.
struct Janitor;

lasting::declare! {
    static REDIRECTED: [Cell<Option<Own<Stream>>>; 3] = [const { Cell::new(None) }; 3];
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
    REDIRECTED.with(|streams| streams[which as usize].replace(Some(stream)))
}
