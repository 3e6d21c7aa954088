lungo_rt::lean_module!("Types/Proofs", only = ["Stack"]);

use lungo_rt::Nat;

fn main() {
    let _ = Stack::sum(&Stack::empty().push('x'));
    // An `Array` is not a `List`, and a `Nat` is not a `Fin 10`.
    let _ = Stack::lengths(&Stack::empty().push(Vec::<Nat>::new()));
    let _ = Stack::digits(&Stack::empty().push(Nat::from(10u8)));
}
