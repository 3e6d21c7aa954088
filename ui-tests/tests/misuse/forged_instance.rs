mod lean {
    lungo_rt::lean_module!("Instances/Classes", only = ["totalWeight", "locate", "Word"]);
}

impl lean::Weigh for char {}

fn main() {
    let _ = lean::total_weight(&[lean::Word { text: String::new() }]);
    let _ = lean::locate(&[1.0], 1.0_f64);
}
