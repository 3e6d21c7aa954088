//! Points the macro away from `lean-ir`, where `cargo lungo dump` would make these dumps again.

fn main() {
    println!("cargo::rustc-env=LUNGO_IR_DIR={}", env!("CARGO_MANIFEST_DIR"));
}
