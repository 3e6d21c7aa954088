lungo_rt::lean_module!("Api/Kernel");

fn main() {}
