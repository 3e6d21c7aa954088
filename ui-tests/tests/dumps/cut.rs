lungo_rt::lean_module!("Cut");

fn main() {}
