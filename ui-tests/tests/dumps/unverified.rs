lungo_rt::lean_module!("Unverified");

fn main() {}
