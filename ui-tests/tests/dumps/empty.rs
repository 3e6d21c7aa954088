lungo_rt::lean_module!("Empty");

fn main() {}
