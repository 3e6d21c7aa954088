lungo_rt::lean_module!("Pointer");

fn main() {}
