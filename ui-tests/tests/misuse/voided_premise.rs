mod hashes {
    lungo_rt::lean_module!("Agreement/Hashes");
}

// With the `Weight` of `hashes` and its own proof, `pick_light::<Option<f64>>()` would read out of bounds.
mod premise {
    lungo_rt::lean_module!("Agreement/Rehashed", only = ["pickLight"], with = { "Agreement.Hashes" => crate::hashes });
}

mod cases {
    lungo_rt::lean_module!("Agreement/Cases", only = ["Case", "pickLow"], with = { "Agreement.Hashes" => crate::hashes });
}

// With the proof of `cases` and its own `Hashable`, so would `pick_case::<Case<f32>>(..)`.
mod middle {
    lungo_rt::lean_module!(
        "Agreement/Recased",
        only = ["pickCase"],
        with = { "Agreement.Hashes" => crate::hashes, "Agreement.Cases" => crate::cases },
    );
}

// It shares no class. But `Hashed` is built on `Hashable`, so `Case` gets the trait that `hashes` has for that.
mod lending {
    lungo_rt::lean_module!(
        "Agreement/Cases",
        only = ["Case", "knownOf"],
        except = ["Low", "LowAt"],
        with = { "Agreement.Hashes" => crate::hashes },
    );
}

// `Weight (Option (Case Float32))` would rest on the `Hashable Float32` of `lending`.
mod borrowing {
    lungo_rt::lean_module!(
        "Agreement/Recased",
        only = ["weighCase"],
        with = { "Agreement.Hashes" => crate::hashes, "Agreement.Cases" => crate::lending },
    );
}

fn main() {}
