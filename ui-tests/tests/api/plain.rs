//! Structures and inductive types as structs and enums.

use crate::lean::plain::{Ordering, shop::*};
use crate::random::{self, for_all, some};
use fastrand::Rng;
use lungo_rt::Nat;

#[test]
fn every_size_of_field_is_where_lean_looks() {
    let colors = [(Color::Red, "rouge"), (Color::Green, "vert"), (Color::DarkBlue, "bleu")];
    for_all(|rng| {
        let pick = rng.usize(..3);
        let m = Mixed {
            byte: rng.u8(..),
            name: random::text(rng),
            word: rng.usize(..),
            half: rng.i16(..),
            real: random::float(rng),
            flag: rng.bool(),
            count: random::nat(rng),
            single: random::single(rng),
            letter: rng.char(..),
            color: colors[pick].0,
            long: rng.u64(..),
            size: rng.isize(..),
            nothing: (),
        };
        let Mixed { byte, name, word, half, flag, count, long, size, .. } = &m;
        let (real, single, letter) = (m.real.to_bits(), m.single.to_bits(), m.letter as u32);
        let color = colors[pick].1;
        assert_eq!(
            m.describe(),
            format!(
                "{byte} {name} {word} {half} {real} {flag} {count} {single} {letter} {color} {long} {size}"
            )
        );
        let bumped =
            Mixed { byte: byte.wrapping_add(5), color: colors[(pick + 1) % 3].0, ..m.clone() };
        assert_eq!(m.bump(5), bumped);
    });
}

#[test]
fn enumerations_are_copied_and_displayed() {
    assert_eq!(Color::DarkBlue.next(), Color::Red);
    assert_eq!(format!("{:>6}", Color::Green), "  vert");
    assert_eq!(compare_words("b", "a"), Ordering::Gt);
    assert_eq!(Marker.same(), Marker);
}

#[test]
fn wrappers_and_parents_are_fields() {
    for_all(|rng| {
        let (price, discount) = (rng.u64(..), rng.u64(..));
        let mut offer = Offer::sample("tea");
        let sample =
            Item { label: Label { text: "tea".into() }, price: Cents { amount: (1 << 63) + 5 } };
        assert_eq!(
            (&offer.to_item, &offer.tags[..]),
            (&sample, &[Label { text: "new".into() }][..])
        );
        (offer.to_item.price.amount, offer.discount.amount) = (price, discount);
        assert_eq!(offer.due().amount, price.wrapping_sub(discount));
        assert_eq!(Cents { amount: price }.double().amount, price.wrapping_mul(2));
    });
}

#[test]
fn constructors_keep_their_fields() {
    for_all(|rng| {
        let (radius, width, height) = (random::float(rng), rng.u32(..), rng.u32(..));
        let (label, n, b) = (random::text(rng), random::nat(rng), rng.bool());
        let expected = [
            "point".into(),
            format!("circle {}", radius.to_bits()),
            format!("box {width} {height} {label}"),
            format!("pair {n} {b}"),
        ];
        let shapes = [
            Shape::Point,
            Shape::Circle { radius },
            Shape::Box { width, height, label },
            Shape::Pair(n, b),
        ];
        assert_eq!(shapes.each_ref().map(Shape::describe), expected);
        assert_eq!(Shape::all(&shapes), shapes);
    });
}

fn tree<A: Clone>(rng: &mut Rng, values: &[A]) -> Tree<A> {
    if values.is_empty() {
        return Tree::Leaf;
    }
    let middle = rng.usize(..values.len());
    let (left, right) = (tree(rng, &values[..middle]), tree(rng, &values[middle + 1..]));
    Tree::Node { left: Box::new(left), value: values[middle].clone(), right: Box::new(right) }
}

#[test]
fn generic_recursive_types_round_trip() {
    for_all(|rng| {
        let values: Vec<_> =
            (0..rng.usize(..20)).map(|_| (rng.u64(..), random::text(rng))).collect();
        let pairs = tree(rng, &values);
        assert_eq!(pairs.to_list(), values);
        assert_eq!(pairs.mirror().mirror(), pairs);
        let lists = some(rng, |rng| some(rng, random::nat));
        let lengths: Vec<_> = lists.iter().map(|list| Nat::from(list.len())).collect();
        assert_eq!(tree(rng, &lists).lengths(), lengths);
    });
    assert_eq!(Tree::single(Color::Red).to_list(), [Color::Red]);
}

/// A term, with what Lean's `describe` should make of it.
fn term(rng: &mut Rng, depth: u32) -> (Term, String) {
    if depth == 0 {
        let value = random::int(rng);
        return (Term::Num { value: value.clone() }, value.to_string());
    }
    let (terms, texts): (Vec<_>, Vec<_>) =
        some(rng, |rng| term(rng, depth - 1)).into_iter().unzip();
    let stmts = terms.into_iter().map(|term| Stmt::Emit { term: Box::new(term) }).collect();
    let body = texts.iter().map(|text| format!("emit {text}")).collect::<Vec<_>>().join(";");
    let result = rng.bool().then(|| (random::text(rng), term(rng, depth - 1)));
    let tail =
        result.as_ref().map(|(name, (_, text))| format!(" {name}={text}")).unwrap_or_default();
    let result = result.map(|(name, (term, _))| (name, Box::new(term)));
    (Term::Block { body: Box::new(Stmt::Many { stmts }), result }, format!("[({body}){tail}]"))
}

#[test]
fn mutual_and_nested_types_round_trip() {
    for_all(|rng| {
        let (term, text) = term(rng, 3);
        assert_eq!(term.describe(), text);
        assert_eq!(term.wrap(0u8), term);
    });
    let leaf = |value: u8| Rose { value: Nat::from(value), children: vec![] };
    assert_eq!(Rose { value: Nat::from(1u8), children: vec![leaf(2), leaf(4)] }.sum(), 7);
}

#[test]
fn computed_fields_are_computed() {
    for_all(|rng| {
        let heads = some(rng, |rng| rng.u16(..));
        let built =
            heads.iter().fold(Sized::Nil, |tail, &head| Sized::Cons { head, tail: Box::new(tail) });
        assert_eq!(built.length(), heads.len() as u64);
        assert_eq!(heads.iter().fold(Sized::Nil, |tail, &head| tail.push(head)), built);
    });
}

#[test]
fn plain_types_have_the_usual_traits() {
    fn usual<T: Clone + std::fmt::Debug + Eq + std::hash::Hash + Send + Sync>(value: T) {
        assert_eq!(std::collections::HashSet::from([value.clone(), value]).len(), 1);
    }
    usual(Offer::sample("tea"));
    usual(Tree::single(Term::Num { value: 1.into() }));
}
