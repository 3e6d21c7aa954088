//! Where Lean's panics and traces go: to [`catch_panics`], or to the standard error, which a thread may
//! have redirected.

use crate::object::{Own, Str};
use crate::platform::{console, hosted};

hosted! {
    mod catch;
    pub(crate) mod redirect;

    pub(crate) use catch::Scope;
    pub use catch::{Panic, catch_panics};
}

/// A standard stream.
#[derive(Clone, Copy)]
pub(crate) enum Standard {
    Input,
    Output,
    Error,
}

core::cfg_select! {
    target_os = "none" => {
        pub(crate) fn redirected(_: Standard) -> Option<Own<crate::object::kind::Stream>> {
            None
        }

        use trace as deliver;
    }
    _ => {
        pub(crate) use redirect::redirected;
        use catch::deliver;
    }
}

/// A Lean panic: the program goes on after it. If a redirected stream fails, that ends the call at its next poll.
#[cold]
#[inline(never)]
pub(crate) fn report(message: &str) {
    crate::stop::shield(|| deliver(message));
}

/// Writes a line to Lean's standard error. A failure is ignored.
pub(crate) fn trace(line: &str) {
    let text = [line, "\n"].concat();
    match redirected(Standard::Error) {
        None => console::complain(&text),
        Some(stream) => {
            stream.lend().put_str().to_own().call([Own::<Str>::from_text(&text).any(), Own::UNIT]);
        }
    }
}
