lungo_rt::lean_module!("Cart");

fn main() {}
