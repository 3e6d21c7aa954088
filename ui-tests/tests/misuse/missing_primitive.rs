lungo_rt::lean_module!("Externs/Kernel", only = ["sameLevel"]);

fn main() {}
