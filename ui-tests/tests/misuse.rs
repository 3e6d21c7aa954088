//! What safe Rust must not be able to write, and options that make no sense.

use std::{env, path::Path};

#[test]
fn misuse_is_refused() {
    let dumps = Path::new(env!("CARGO_MANIFEST_DIR")).join("lean-ir");
    // SAFETY: this is the only test in its process, so no other thread reads the environment.
    unsafe { env::set_var("LUNGO_IR_DIR", dumps) };
    trybuild::TestCases::new().compile_fail("tests/misuse/*.rs");
}
