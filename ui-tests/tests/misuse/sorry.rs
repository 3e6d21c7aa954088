mod refused {
    lungo_rt::lean_module!("Trust/Unproved");
}

mod needlessly_allowed {
    lungo_rt::lean_module!("Trust/Unproved", only = ["sound"], allow_sorry = true);
}

fn main() {}
