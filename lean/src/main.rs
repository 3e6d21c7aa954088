//! `cargo lungo`.

fn main() {}
