lungo_rt::lean_module!("Damaged");

fn main() {}
