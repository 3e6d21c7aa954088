//! Names that are hard to spell in Rust, or that clash there.

#[no_implicit_prelude]
mod lean {
    ::lungo_rt::lean_module!("Names/Clashes");
}

use lean::*;

#[test]
fn a_run_of_capitals_is_a_word() {
    assert_eq!([user_ids(), ipv4(), ine()], [1, 2, 3]);
}

#[test]
fn a_clash_leaves_each_item_a_name() {
    assert_eq!([grandTotal(), grand_total(), toHTML(), toHtml()], [4, 5, 6, 7]);
    assert_eq!(
        [Modifier::y.letter(), Modifier::Y.letter(), Modifier::Other.letter()],
        ['y', 'Y', '?']
    );
    assert_ne!(
        Pair::Both { value_0: 1u8.into(), value_1: std::string::String::new() },
        Pair::Neither
    );
    assert_eq!(Std::answer(), 42);
    assert_eq!(Frame::empty().view(), 8);
    assert!(matches!(Frame::empty().lungo_view(), FrameView::Empty));
    assert_eq!((nine().len(), ten().len(), eight(1, 1, 1, 1, 1, 1, 1, 1)), (1, 0, 8));
}

#[test]
fn only_changes_no_name() {
    mod some {
        lungo_rt::lean_module!("Names/Clashes", only = ["toHTML"]);
    }
    assert_eq!(some::toHTML(), 6);
}
