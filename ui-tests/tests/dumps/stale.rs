lungo_rt::lean_module!("Stale");

fn main() {}
