//! Values and calls far deeper than the caller's stack.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt::Debug;
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use serde::de::DeserializeOwned;

use crate::lean::builtin;
use crate::lean::plain::shop::{Both, Even, Knot, Link, Odd, Rope, Rose, Term, Tree};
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

mod sealed {
    lungo_rt::lean_module!(
        "Types/Plain",
        only = ["Shop.Knot", "Shop.Both.make"],
        constructors = { "Shop.Both" => "Shop.Both.make" }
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
    let leaf = Rc::new(());
    let one = || Box::new(Rope::One(leaf.clone()));
    let rope = Rope::Join(Box::new(Rope::Join(one(), one())), Box::new(Rope::Join(one(), one())));
    let tree = Tree::Node { left: Box::new(Tree::Leaf), value: rope, right: Box::new(Tree::Leaf) };
    assert_eq!(Rc::strong_count(&leaf), 5);
    drop(tree);
    assert_eq!(Rc::strong_count(&leaf), 1);
}

/// Checks a deep value, which `build` makes of leaves that it takes from its argument.
fn works_when_deep<T: Clone + Debug + PartialEq>(build: impl Fn(&dyn Fn() -> Rc<char>) -> T) {
    let leaf = Rc::new('?');
    let value = build(&|| leaf.clone());
    let leaves = Rc::strong_count(&leaf) - 1;
    let copy = value.clone();
    assert!(copy == value);
    assert_eq!(format!("{value:?}").matches('?').count(), leaves);
    drop(copy);
    assert_eq!(Rc::strong_count(&leaf), leaves + 1);
    drop(value);
    assert_eq!(Rc::strong_count(&leaf), 1);
}

fn deepen<T>(first: T, wrap: impl Fn(T) -> T) -> T {
    (0..DEPTH).fold(first, |value, _| wrap(value))
}

#[test]
fn mutual_types_whose_leaves_are_all_generic_work() {
    on_small_stack(|| {
        works_when_deep(|leaf| {
            deepen(Even::Leaf(leaf()), |it| Even::Step(Odd::Step(it.into()).into()))
        });
        // No `Even` below the first can take its place.
        works_when_deep(|leaf| {
            Even::Step(deepen(Odd::Leaf(leaf()), |it| Odd::Stay(it.into())).into())
        });
    });
}

/// `inner` inside a knot of the kind `way`, which is below `WAYS`.
fn tie<T>(way: u8, inner: Knot<T>, leaf: &dyn Fn() -> T) -> Knot<T> {
    let end = || Knot::Leaf(leaf());
    match way {
        0 => Knot::Tuple((leaf(), inner.into(), None)),
        1 => Knot::Tuple((leaf(), end().into(), Some(inner.into()))),
        2 => Knot::Ok(Ok(inner.into())),
        3 => Knot::Error(Err((inner.into(), 0u8.into()))),
        4 => Knot::Both(Both { first: inner, second: leaf() }.into()),
        5 => {
            let second = Both { first: (inner, leaf()), second: 0u8.into() };
            Knot::Twice(Both { first: leaf(), second }.into())
        }
        _ => Knot::Rope(Rope::Join(Rope::One(end()).into(), Rope::One(inner).into()).into()),
    }
}

const WAYS: u8 = 7;

/// Each way has a run of its own that is too long for the stack.
#[test]
fn children_inside_other_types_work() {
    on_small_stack(|| {
        works_when_deep(|leaf| {
            let ways = (0..DEPTH).map(|level| (level * u32::from(WAYS) / DEPTH) as u8);
            ways.fold(Knot::Leaf(leaf()), |knot, way| tie(way, knot, leaf))
        });
    });
}

#[test]
fn each_way_to_a_child_drops_by_itself() {
    on_small_stack(|| {
        let leaf = Rc::new(());
        for way in 0..WAYS {
            let first = Knot::Ok(Err(leaf.clone()));
            drop((0..10_000).fold(first, |knot, _| tie(way, knot, &|| leaf.clone())));
            assert_eq!(Rc::strong_count(&leaf), 1, "way {way}");
        }
        drop(deepen(Link::Last, |first| Link::Next(Both { first, second: 0u8.into() }.into())));
    });
}

#[test]
fn a_child_inside_a_sealed_struct_drops() {
    use sealed::shop::Knot;

    on_small_stack(|| {
        assert!(matches!(&Knot::spine(DEPTH), Knot::Both(both) if *both.second() == 2));
    });
}

#[test]
fn every_leaf_drops_once_though_one_panics() {
    /// It counts its drops at its position, and panics if that is the one given.
    struct Leaf<'a>(&'a RefCell<Vec<u8>>, usize, usize);
    impl Drop for Leaf<'_> {
        fn drop(&mut self) {
            self.0.borrow_mut()[self.1] += 1;
            if self.1 == self.2 {
                resume_unwind(Box::new(()));
            }
        }
    }
    fn even<T>(rng: &mut fastrand::Rng, depth: u8, leaf: &dyn Fn() -> T) -> Even<T> {
        match rng.u8(..=depth) {
            0 => Even::Leaf(leaf()),
            _ => Even::Step(odd(rng, depth - 1, leaf).into()),
        }
    }
    fn odd<T>(rng: &mut fastrand::Rng, depth: u8, leaf: &dyn Fn() -> T) -> Odd<T> {
        match (rng.u8(..=depth), rng.u8(..4)) {
            (0, _) => Odd::Leaf(leaf()),
            (_, 0) => Odd::Step(even(rng, depth - 1, leaf).into()),
            (_, 1) => Odd::Stay(odd(rng, depth - 1, leaf).into()),
            _ => Odd::Fork(even(rng, depth - 1, leaf).into(), odd(rng, depth - 1, leaf).into()),
        }
    }
    for_all(|rng| {
        let (drops, faulty) = (RefCell::new(Vec::new()), rng.usize(..24));
        let leaf = || {
            drops.borrow_mut().push(0);
            Leaf(&drops, drops.borrow().len() - 1, faulty)
        };
        let knot = (0..8).fold(Knot::Leaf(leaf()), |knot, _| tie(rng.u8(..WAYS), knot, &leaf));
        let values = (knot, even(rng, 8, &leaf));
        let panicked = catch_unwind(AssertUnwindSafe(|| drop(values))).is_err();
        let drops = drops.borrow();
        assert_eq!(panicked, faulty < drops.len());
        assert!(drops.iter().all(|count| *count == 1), "{drops:?}");
    });
}
