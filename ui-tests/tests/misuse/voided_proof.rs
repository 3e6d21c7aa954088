mod briefs {
    lungo_rt::lean_module!("Agreement/Briefs");
}

mod linked {
    lungo_rt::lean_module!("Agreement/Briefs", "Agreement/Large");
}

// With the `Small` of `briefs` and its own `Size`, `pick_here::<List<char>>()` would read out of bounds.
mod shared {
    lungo_rt::lean_module!("Agreement/Large", except = ["Size"], with = { "Agreement.Briefs" => crate::briefs });
}

fn main() {}
