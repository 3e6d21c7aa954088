lungo_rt::lean_module!("Newer");

fn main() {}
