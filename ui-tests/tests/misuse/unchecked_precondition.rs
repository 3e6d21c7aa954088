lungo_rt::lean_module!("Types/Proofs", only = ["perfect", "reckless"]);

fn main() {
    let _ = perfect(8u8);
    let _ = reckless(8u8);
}
