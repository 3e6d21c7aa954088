lungo_rt::lean_module!("Types/Proofs", only = ["perfect", "reckless", "Ranked"]);

fn compare(a: &Ranked, b: &Ranked) {
    let _ = a.gap(b);
}

fn main() {
    let _ = perfect(8u8);
    let _ = reckless(8u8);
}
