lungo_rt::lean_module!("Api/Proofs", only = ["perfect", "reckless", "Sealed"]);

fn main() {
    let _ = perfect(8u8);
    let _ = reckless(8u8);
    let _ = Sealed::make(9u8, 9u8).room(1u8);
}
