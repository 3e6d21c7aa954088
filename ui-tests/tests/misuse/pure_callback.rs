lungo_rt::lean_module!("Types/Callbacks", only = ["applyTwice"]);

use lungo_rt::{Fn1, Nat};

fn unpromised() -> Nat {
    apply_twice(&Fn1::pure(|n| n), 1u8)
}

fn bare() -> Nat {
    apply_twice(&|n: Nat| n, 1u8)
}

fn as_an_action() -> Fn1<u8, u8> {
    Fn1::new(|n| n)
}

fn main() {}
