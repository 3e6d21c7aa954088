//! Starts a test program so that its output and its exit code reach whoever runs it.
//!
//! `main!(run)` makes a function such as `run_main` the entry point. `expect_panic(text)` has the
//! program end with success at its next Rust panic, if the message has that text, since not every target
//! can catch one.

#![cfg_attr(target_os = "none", no_std)]

core::cfg_select! {
    target_os = "none" => { mod board; pub use board::*; }
    target_os = "unknown" => { mod browser; pub use browser::*; }
    _ => { mod process; pub use process::*; }
}
