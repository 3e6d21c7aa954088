//! Externs that use Lean's own memory, that are generic, and that keep Rust values.

use std::panic::catch_unwind;
use std::sync::Arc;

use lean::Summer;
use lungo_rt::{Buffer, Fn1, IoError, LeanType, Nat, Opaque};

mod lean {
    lungo_rt::lean_module!(
        "Externs/Lending",
        opaque = { "Summer" => super::Sum },
        externs = {
            "address" => super::address,
            "invert" => super::invert,
            // SAFETY: it is pure.
            "scale" => unsafe super::scale,
            "count_words" => super::count_words,
            "rotate" => super::rotate,
            // SAFETY: it is pure.
            "pick" => unsafe super::pick,
            "summer_new" => super::start,
            // SAFETY: it is pure.
            "summer_add" => unsafe super::add,
            // SAFETY: it is pure.
            "summer_total" => unsafe super::total,
        },
    );
}

fn address(bytes: &[u8]) -> usize {
    bytes.as_ptr().addr()
}

fn invert(mut bytes: Buffer<u8>) -> Buffer<u8> {
    for byte in bytes.iter_mut() {
        assert_ne!(*byte, 13, "unlucky");
        *byte = !*byte;
    }
    bytes
}

fn scale(floats: &[f64], by: f64) -> Result<(Vec<f64>, Nat), String> {
    let scaled = floats.iter().map(|float| float * by).collect();
    if by == 0.0 { Err("zero".into()) } else { Ok((scaled, floats.len().into())) }
}

fn count_words(text: &str) -> Result<u64, IoError> {
    Ok(text.split_whitespace().count() as u64)
}

fn rotate<A: Clone>(items: &[A]) -> Vec<A> {
    items.iter().cycle().skip(1).take(items.len()).cloned().collect()
}

fn pick<A: LeanType + Clone, B: LeanType>(key: &Fn1<A, B>, item: A) -> (B, A) {
    (key.call(item.clone()), item)
}

/// It is aligned more strictly than Lean's heap is.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Sum {
    total: u64,
    clones: Arc<()>,
}

fn start(first: u64) -> Result<Sum, IoError> {
    Ok(Sum { total: first, ..Sum::default() })
}

fn add(mut summer: Summer, n: u64) -> Summer {
    summer.make_mut().total += n;
    summer
}

fn total(sum: &Sum) -> u64 {
    sum.total
}

#[test]
fn an_owned_buffer_is_updated_in_place() {
    assert_eq!(lean::invert_fresh(3u8), (false, vec![254; 3]));
    assert_eq!(lean::invert_shared(&[0, 1]), (vec![255, 254], vec![0, 1]));
}

#[test]
fn a_panic_in_the_middle_of_an_update_harms_nothing() {
    assert!(catch_unwind(|| lean::invert_shared(&[0, 13])).is_err());
    assert_eq!(lean::invert(&[0]), [255]);
}

#[test]
fn slices_and_vectors_do_as_well() {
    assert_eq!(lean::scale(&[1.5], 2.0), Ok((vec![3.0], 1u8.into())));
    assert_eq!(lean::scale(&[1.5], 0.0), Err("zero".into()));
    assert_eq!(lean::count_words("é b").unwrap(), 2);
}

#[test]
fn an_extern_can_be_generic() {
    let (words, numbers) = lean::rotate_both(&["a".into(), "b".into()], &[1 << 63, 2, 3]);
    assert_eq!((words, numbers), (vec!["b".to_owned(), "a".to_owned()], vec![2, 3, 1 << 63]));
    assert_eq!(lean::pick_length("né"), (2u8.into(), "né".into()));
}

#[test]
fn an_opaque_type_holds_a_rust_value_until_its_last_reference_goes() {
    assert_eq!(lean::sum_twice(&[1, 2]).unwrap(), (100, 103));
    let sum = Sum::default();
    let clones = Arc::clone(&sum.clones);
    let mut summer = Summer::from(sum).add(5);
    assert_eq!((summer.total(), summer.value().total, Arc::strong_count(&clones)), (5, 5, 2));
    let other = summer.clone();
    assert!(summer.value_mut().is_none());
    drop(other);
    assert!(summer.value_mut().is_some());
    let shared = lungo_rt::Shared::new(summer);
    assert!(shared.clone().into_inner().value_mut().is_none());
    let mut summer = shared.into_inner();
    assert!(summer.value_mut().is_some());
    drop(summer);
    assert_eq!(Arc::strong_count(&clones), 1);
    assert_eq!(lean::total_elsewhere(&Summer::start(4).unwrap()), 5);
}
