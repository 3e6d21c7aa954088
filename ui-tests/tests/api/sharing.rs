//! Types that one invocation takes from another, through `with`.

use cart::shop::{Cart, Shelf};
use ui_tests::types::shop::{Item, Order, Size, Sorted};

mod cart {
    lungo_rt::lean_module!("Linking/Cart", with = { "Linking.Types" => ui_tests::types });
}

fn order(size: Size) -> Order {
    Order::single(&Item { name: "tea".into(), size })
}

#[test]
fn values_pass_between_invocations() {
    assert_eq!(cart::shop::order::first(&order(Size::Large)).size, Size::Large);
    assert_eq!(cart::shop::note_count(&order(Size::Large).notes()), 1);
    let sizes: Sorted<Size> = Cart::mk(&[order(Size::Large), order(Size::Small)]).sizes();
    assert_eq!(sizes.items(), [Size::Small, Size::Large]);
}

#[test]
fn the_other_invocation_takes_this_ones_instances() {
    let shelves = Sorted::of_list(&[Shelf::Bottom, Shelf::Top]);
    assert_eq!(cart::shop::highest(&shelves), Some(Shelf::Top));
}
