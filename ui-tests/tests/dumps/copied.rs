lungo_rt::lean_module!("Copied");

fn main() {}
