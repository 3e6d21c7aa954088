//! Values and calls far deeper than the caller's stack.

use crate::lean::builtin;
use crate::lean::plain::shop::{Rope, Rose, Term, Tree};

const DEPTH: u32 = 1_000_000;

fn on_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(64 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_call_may_recurse() {
    on_small_stack(|| assert_eq!(builtin::depth(DEPTH), u64::from(DEPTH)));
}

#[test]
fn a_tree_converts_both_ways_and_drops() {
    on_small_stack(|| assert_eq!(Tree::spine(DEPTH).height(), u64::from(DEPTH)));
}

#[test]
fn a_type_whose_leaves_are_all_generic_drops() {
    on_small_stack(|| assert_eq!(Rope::spine(DEPTH).size(), u64::from(DEPTH) + 1));
}

#[test]
fn nested_and_mutual_types_drop() {
    on_small_stack(|| {
        assert_eq!(Rose::spine(DEPTH).value, u64::from(DEPTH) - 1);
        let wrapped = Term::Num { value: 1.into() }.wrap(DEPTH / 2);
        assert!(matches!(wrapped, Term::Block { result: None, .. }));
    });
}

#[test]
fn dropping_releases_every_leaf_once() {
    let leaf = std::rc::Rc::new(());
    let one = || Box::new(Rope::One(leaf.clone()));
    let rope = Rope::Join(Box::new(Rope::Join(one(), one())), Box::new(Rope::Join(one(), one())));
    let tree = Tree::Node { left: Box::new(Tree::Leaf), value: rope, right: Box::new(Tree::Leaf) };
    assert_eq!(std::rc::Rc::strong_count(&leaf), 5);
    drop(tree);
    assert_eq!(std::rc::Rc::strong_count(&leaf), 1);
}
