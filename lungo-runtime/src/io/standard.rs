//! The process's own streams, as values of `IO.FS.Stream`.

use super::{Boxed, result};
use crate::message::Standard;
use crate::object::kind::Stream;
use crate::object::{Own, Shared};
use crate::stop::Once;

core::cfg_select! {
    target_os = "none" => { use super::bare::Handle; }
    _ => { use super::file::Handle; }
}

/// All threads and programs share one of each.
pub(crate) fn stream(which: Standard) -> Own<Stream> {
    static STREAMS: [Once<Shared<Stream>>; 3] = [const { Once::new() }; 3];
    let kept = STREAMS[which as usize].get_or_init(|| make(which).persist());
    kept.map_or_else(|| make(which), |stream| stream.lend().to_own())
}

fn make(which: Standard) -> Own<Stream> {
    let handle = move || Handle::standard(which);
    let action = |perform: fn(Handle) -> Own| Own::native(move |[_]| perform(handle()));
    Own::stream(
        action(|handle| result(handle.flush())),
        move |count| result(handle().read_bytes(count)),
        move |bytes| result(handle().write(bytes)),
        action(|handle| result(handle.read_line())),
        action(|handle| handle.is_terminal().boxed()),
    )
}
