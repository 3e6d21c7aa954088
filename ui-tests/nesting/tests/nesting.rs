//! Neither the macro nor rustc overflows on the function that `build.rs` makes.

mod lean {
    lungo_rt::lean_module!("Frozen", only = ["trusting"]);
}

#[test]
fn each_level_is_reached() {
    for level in [0u32, 1, 97, 2000, 4095] {
        assert_eq!(lean::trusting(level), lungo_rt::Nat::from(level));
    }
}
