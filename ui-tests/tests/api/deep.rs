//! Values and calls far deeper than the caller's stack.

use std::cmp::Ordering;
use std::hash::{BuildHasher, RandomState};

use serde::de::DeserializeOwned;

use crate::lean::builtin;
use crate::lean::plain::shop::{Rope, Rose, Term, Tree};
use crate::random::for_all;

use ordered::shop as derived;

mod ordered {
    lungo_rt::lean_module!(
        "Types/Plain",
        only = ["Shop.Tree.spine"],
        derive = [PartialOrd, Ord, serde::Serialize, serde::Deserialize]
    );
}

mod handles {
    lungo_rt::lean_module!(
        "Types/Plain",
        only = ["Shop.Tree.spine"],
        handles = ["Shop.Tree"],
        derive = [serde::Serialize]
    );
}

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
fn the_standard_traits_recurse() {
    on_small_stack(|| {
        let (tree, shorter) = (derived::Tree::spine(DEPTH), derived::Tree::spine(DEPTH - 1));
        let copy = tree.clone();
        assert!(copy == tree && copy != shorter);
        assert_eq!(copy.cmp(&tree), Ordering::Equal);
        assert!(shorter < tree);
        let hasher = RandomState::new();
        assert_eq!(hasher.hash_one(&copy), hasher.hash_one(&tree));
        assert_ne!(hasher.hash_one(&shorter), hasher.hash_one(&tree));
        assert_eq!(format!("{tree:?}").matches("Node").count(), DEPTH as usize);
    });
}

/// What rustc derives for the same declaration is the reference.
#[test]
fn those_traits_answer_as_their_derives_do() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
    enum Tree {
        Leaf,
        Node { left: Box<Tree>, value: u8, right: Box<Tree> },
    }
    fn both(rng: &mut fastrand::Rng, depth: u8) -> (Tree, derived::Tree<u8>) {
        if rng.u8(..=depth) == 0 {
            return (Tree::Leaf, derived::Tree::Leaf);
        }
        let ((left, own_left), value, (right, own_right)) =
            (both(rng, depth - 1), rng.u8(..2), both(rng, depth - 1));
        let own = derived::Tree::Node { left: own_left.into(), value, right: own_right.into() };
        (Tree::Node { left: left.into(), value, right: right.into() }, own)
    }
    let hasher = RandomState::new();
    for_all(|rng| {
        let ((one, own), (other, own_other)) = (both(rng, 2), both(rng, 2));
        assert_eq!(format!("{own:?} {own:#?}"), format!("{one:?} {one:#?}"));
        assert_eq!((own == own_other, own.cmp(&own_other)), (one == other, one.cmp(&other)));
        assert_eq!(own.partial_cmp(&own_other), one.partial_cmp(&other));
        assert_eq!(hasher.hash_one(&own), hasher.hash_one(&one));
        assert_eq!(serde_json::to_string(&own).unwrap(), serde_json::to_string(&one).unwrap());
    });
}

/// Reads `text` with no limit of serde_json's own.
fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut input = serde_json::Deserializer::from_reader(text.as_bytes());
    input.disable_recursion_limit();
    T::deserialize(&mut input).map_err(|error| error.to_string())
}

#[test]
fn serde_writes_any_depth_and_reads_up_to_a_limit() {
    on_small_stack(|| {
        let text = serde_json::to_string(&derived::Tree::spine(100_000u32)).unwrap();
        assert!(read::<derived::Tree<u8>>(&text).unwrap_err().contains("100,000 levels deep"));
        let tree = derived::Tree::spine(99_999u32);
        assert!(read(&serde_json::to_string(&tree).unwrap()) == Ok(tree));
    });
}

#[test]
fn the_traits_of_a_handle_recurse() {
    on_small_stack(|| {
        let tree = handles::shop::Tree::spine(100_000u32);
        assert_eq!(format!("{tree:?}").matches("Node").count(), 100_000);
        assert_eq!(serde_json::to_string(&tree).unwrap().matches("Node").count(), 100_000);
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
