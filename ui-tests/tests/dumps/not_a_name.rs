lungo_rt::lean_module!("../Shop");

fn main() {}
