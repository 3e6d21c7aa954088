mod refused {
    lungo_rt::lean_module!("Api/Unproved");
}

mod needlessly_allowed {
    lungo_rt::lean_module!("Api/Unproved", only = ["sound"], allow_sorry = true);
}

fn main() {}
