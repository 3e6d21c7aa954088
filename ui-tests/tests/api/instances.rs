//! Classes as traits.

use lean::{Distinct, HashMap, HashSet, Method, Tally, Word, classes};
use lungo_rt::{IoError, List, Nat};

mod lean {
    lungo_rt::lean_module!("Instances/Classes");
}

fn counts<A: classes::BEq>(keys: &[A]) -> Vec<Nat> {
    Tally::of_list(keys).counts.into_iter().map(|(_, count)| count).collect()
}

fn word(text: &str) -> Word {
    Word { text: text.into() }
}

#[test]
fn built_in_types_own_types_and_containers_have_instances() {
    assert_eq!(Tally::of_list(&['a', 'b', 'a']).counts, [('a', 2u8.into()), ('b', 1u8.into())]);
    assert_eq!(Tally::of_list(&[Method::Get]).add(Method::Get).counts, [(Method::Get, 2u8.into())]);
    assert_eq!(counts(&[Some(vec![1u8]), None, Some(vec![1])]), [2, 1]);
    assert_eq!(counts(&[(1u8, 'a', true), (1, 'a', false), (1, 'a', true)]), [2, 1]);
}

#[test]
fn the_instance_is_leans_and_not_rusts() {
    assert_eq!(counts(&[word("Lean"), word("LEAN")]), [2]);
    assert_eq!(counts(&[List(vec![word("a")]), List(vec![word("A")])]), [2]);
    assert_eq!(counts(&[f64::NAN, f64::NAN]), [1, 1]);
    let distinct = Distinct::of_list(&[word("a"), word("A"), word("b")]);
    assert_eq!((distinct.items().len(), distinct.has(word("B"))), (2, true));
}

#[test]
fn the_projects_classes_are_traits() {
    assert_eq!(lean::total_weight(&[Method::Get, Method::Put]), 11);
    assert_eq!(lean::total_weight(&[Some(Some(7u8)), Some(None)]), 107);
    assert_eq!(lean::total_weight(&[vec![true, false]]), 2);
    assert_eq!(lean::convert_all::<_, String>(&[Method::Put]), ["PUT"]);
    assert_eq!(lean::convert_all::<_, bool>(&[Method::Get, Method::Put]), [false, true]);
}

#[test]
fn lawful_classes_and_those_of_the_library_are_too() {
    assert_eq!(lean::locate(&[Method::Get, Method::Put], Method::Put), Some(Method::Put));
    assert_eq!(lean::locate(&[3u64], 4), None);
    assert_eq!((lean::first_or_default::<char>(&[]), lean::first_or_default::<u64>(&[])), ('A', 0));
    assert_eq!(lean::greatest(-3i8, &[5, -7]), 5);
    assert_eq!(lean::describe((vec![1u8], Some('x'))), "<(#[1], (some x))>");
}

#[test]
fn any_monad_is_io() {
    assert_eq!(lean::sum_up(|n| Ok(&n * &n), 4u8).unwrap(), 14);
    assert_eq!(lean::sum_up(|_| Err(IoError::new("no")), 4u8).unwrap_err().to_string(), "no");
}

#[test]
fn maps_and_sets_take_any_key() {
    let mut words: HashMap<String, Nat> = lean::histogram(&["a".to_owned(), "a".to_owned()]);
    words.insert("b".into(), 9u8.into());
    assert_eq!([lean::count_of(&words, "a"), lean::count_of(&words, "b")], [2, 9]);
    let mut pairs = lean::histogram(&[(1u8, Method::Get), (1, Method::Get)]);
    assert_eq!(pairs.remove(&(1, Method::Get)).unwrap(), 2);
    assert!(pairs.is_empty());
    assert_eq!(format!("{:?}", lean::ranked(&['b', 'a'])), "{'a': 1, 'b': 0}");

    let set: HashSet<Method> = [Method::Put, Method::Put].into_iter().collect();
    assert_eq!((lean::set_size(&set), format!("{set:?}")), (1u8.into(), "[Put]".into()));
    assert!(set.contains(Method::Put) && !set.contains(Method::Get));
    assert_eq!(set.insert(Method::Get), lean::methods(&[Method::Get, Method::Put]));
}

#[test]
fn a_fallback_that_no_type_needs_leaves_pairs_and_results_their_generic_impl() {
    mod fallback {
        lungo_rt::lean_module!("Instances/Fallback");
    }
    use fallback::{default_of, shown};

    let ours = [
        shown(fallback::named()),
        shown(('a', true)),
        shown((lungo_rt::Int::from(2), Some('b'), "c".to_owned())),
        shown(default_of::<Result<Nat, String>>()),
    ];
    assert_eq!(ours[..], fallback::answers());
}
