//! An ordinary process.

pub use std::process::ExitCode;

/// Defines the entry point.
#[macro_export]
macro_rules! main {
    ($run:path) => {
        fn main() -> std::process::ExitCode {
            $run()
        }
    };
}

/// Ends the program at its next panic, with success if the message has `text`.
pub fn expect_panic(text: &'static str) {
    std::panic::set_hook(Box::new(move |panic| {
        let expected = panic.to_string().contains(text);
        if !expected {
            eprintln!("{panic}");
        }
        std::process::exit(if expected { 0 } else { 101 });
    }));
}
