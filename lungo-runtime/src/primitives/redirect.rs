//! Replacing a standard stream for one thread.

use super::primitives;
use crate::io::standard;
use crate::message::{Standard, redirect};
use crate::object::Own;
use crate::object::kind::Stream;

fn replace(which: Standard, stream: Own<Stream>) -> Own<Stream> {
    redirect::replace(which, stream).unwrap_or_else(|| standard::stream(which))
}

primitives! {
    all [Acts, Feature(Std)];

    "lean_get_set_stdin" => fn stdin(stream: Own<Stream>) -> Own<Stream> { replace(Standard::Input, stream) }
    "lean_get_set_stdout" => fn stdout(stream: Own<Stream>) -> Own<Stream> { replace(Standard::Output, stream) }
    "lean_get_set_stderr" => fn stderr(stream: Own<Stream>) -> Own<Stream> { replace(Standard::Error, stream) }
}
