lungo_rt::lean_module!("Absent");

fn main() {}
