//! The standard streams, which each thread can redirect.

use super::primitives;
use crate::io::standard;
use crate::message::{Standard, redirected};
use crate::object::Own;
use crate::object::kind::Stream;

fn current(which: Standard) -> Own<Stream> {
    redirected(which).unwrap_or_else(|| standard::stream(which))
}

primitives! {
    all [Acts];

    "lean_get_stdin" => fn stdin() -> Own<Stream> { current(Standard::Input) }
    "lean_get_stdout" => fn stdout() -> Own<Stream> { current(Standard::Output) }
    "lean_get_stderr" => fn stderr() -> Own<Stream> { current(Standard::Error) }
}
