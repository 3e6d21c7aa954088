//! A page of `scripts/run-browser.mjs`.

use lungo_rt::Stream;
pub use std::process::ExitCode;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn write(is_error: bool, start: *const u8, length: usize);
    safe fn exit(code: u8) -> !;
}

/// Defines the entry point.
#[macro_export]
macro_rules! main {
    ($run:path) => {
        fn main() -> std::process::ExitCode {
            $crate::connect();
            $run()
        }
    };
}

/// Sends Lean's output, and Rust's panics, to the page.
pub fn connect() {
    lungo_rt::set_output(|stream, bytes| write(stream == Stream::Stderr, bytes.as_ptr(), bytes.len()));
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
}

/// Ends the program at its next panic, with success if the message has `text`.
pub fn expect_panic(text: &'static str) {
    std::panic::set_hook(Box::new(move |panic| match panic.to_string() {
        message if message.contains(text) => exit(0),
        message => fail(&message),
    }));
}

fn fail(message: &str) -> ! {
    write(true, message.as_ptr(), message.len());
    exit(101)
}
