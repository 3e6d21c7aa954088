//! Where Lean's panics and traces go: to [`catch_panics`], or to the standard error, which a thread may
//! have redirected.

use crate::object::{Own, Str};
use crate::platform::{Site, console, hosted, shown};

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

        use print as deliver;
    }
    _ => {
        pub(crate) use redirect::redirected;
        use catch::deliver;
    }
}

/// A Lean panic: the program goes on after it. If a redirected stream fails, that ends the call at its next poll.
#[cold]
#[inline(never)]
pub(crate) fn report(site: Site, message: &str) {
    crate::stop::shield(|| deliver(site, message));
}

/// Prints a Lean panic, and its place on a line of its own. Lean code can read what a redirected stream gets, so
/// that is only what native Lean writes.
fn print(site: Site, message: &str) {
    match shown(site).filter(|_| redirected(Standard::Error).is_none()) {
        Some(place) => trace(&[message, "\n  in ", &place.pieces().concat()].concat()),
        None => trace(message),
    }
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
