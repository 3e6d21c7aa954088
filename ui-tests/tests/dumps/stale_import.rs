lungo_rt::lean_module!("StaleImport");

fn main() {}
