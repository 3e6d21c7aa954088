lungo_rt::lean_module!("Text");

fn main() {}
