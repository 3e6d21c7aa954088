//! Several modules in one invocation, and the options.

use both::store::{Color, Ledger};

mod both {
    lungo_rt::lean_module!(
        "Linking/Extra", "Types/Plain", "Names/Totals",
        only = ["Shop.Ledger", "Shop.Color", "Shop.grandTotal", "Shop.grand_total"],
        rename = {
            "Shop" => store,
            "Shop.grand_total" => other_total,
            "Shop.Color.darkBlue" => Navy,
            "Shop.Ledger.entries" => lines,
        },
        derive = [PartialOrd, Ord, serde::Serialize, serde::Deserialize],
    );
}

mod unproved {
    lungo_macros::lean_module!("Trust/Unproved", allow_sorry = true);
}

mod with_edition {
    lungo_rt::lean_module!("Names/Totals", edition = 2);
}

mod proved {
    lungo_rt::lean_module!("Trust/Unproved", only = ["sound"]);
}

#[test]
fn modules_share_their_types() {
    let ledger = Ledger { owner: "Ada".into(), lines: vec![] }.record(-4);
    assert_eq!((ledger.size(), ledger.balance()), (1u8.into(), (-4).into()));
}

#[test]
fn renamed_items_keep_their_meaning() {
    assert_eq!([both::store::grand_total(), both::store::other_total()], [1, 2]);
    assert_eq!(Color::Green.next(), Color::Navy);
}

#[test]
fn plain_types_derive_what_is_asked() {
    assert!(Color::Red < Color::Navy);
    let ledger = Ledger { owner: "Ada".into(), lines: vec![i128::MIN.into(), 3.into()] };
    let json = serde_json::to_string(&ledger).unwrap();
    assert_eq!(serde_json::from_str::<Ledger>(&json).unwrap(), ledger);
}

#[test]
fn edition_2_is_accepted() {
    assert_eq!([with_edition::shop::grandTotal(), with_edition::shop::grand_total()], [1, 2]);
}

#[test]
fn sorry_can_be_allowed_or_left_out() {
    assert_eq!(unproved::risky(&[5u8.into()]), 5);
    assert_eq!(proved::sound(&[]), 0);
}
