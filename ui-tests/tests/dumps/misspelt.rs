lungo_rt::lean_module!("Shop/Kart");

fn main() {}
