//! Functions over the types that Rust has too.

use crate::lean::builtin::*;
use crate::random::{self, for_all, some};
use lungo_rt::{Int, IoError, Nat};

#[test]
fn lean_sees_each_number() {
    for_all(|rng| {
        let (a, b, c, d, e) = (rng.u8(..), rng.u16(..), rng.u32(..), rng.u64(..), rng.usize(..));
        assert_eq!(show_unsigned(a, b, c, d, e), format!("{a} {b} {c} {d} {e}"));
        assert_eq!(add_wrapping(d, u64::MAX), d.wrapping_sub(1));
        let (a, b, c, d, e) = (rng.i8(..), rng.i16(..), rng.i32(..), rng.i64(..), rng.isize(..));
        assert_eq!(show_signed(a, b, c, d, e), format!("{a} {b} {c} {d} {e}"));
        let negated = (a.wrapping_neg(), b.wrapping_neg(), -c, -d, -e);
        assert_eq!((negate_all(a, b, c, d, e), negate32(c)), (negated, -c));
        let (b, c, x, y) = (rng.bool(), rng.char(..), random::float(rng), random::single(rng));
        let shown = format!("{b} {} {} {}", c as u32, x.to_bits(), y.to_bits());
        assert_eq!((show_others(b, c, x, y, ()), halve(x)), (shown, x / 2.0));
    });
    assert_eq!(next_char('α'), 'β');
}

#[test]
fn big_numbers_cross_both_ways() {
    for_all(|rng| {
        let n = random::int(rng);
        assert_eq!(power(n.clone(), 2u8), &n * &n);
    });
    assert_eq!(power(-2, 127u32), Int::from(i128::MIN));
}

#[test]
fn sequences_keep_their_items() {
    for_all(|rng| {
        let text = random::text(rng);
        assert_eq!(shout(&text), (text.to_ascii_uppercase(), Nat::from(text.chars().count())));
        assert_eq!(reverse_bytes(text.as_bytes()), text.bytes().rev().collect::<Vec<_>>());
        let floats = some(rng, random::float);
        assert_eq!(scale(&floats, -1.0), floats.iter().map(|x| -x).collect::<Vec<_>>());
        let words: Vec<_> = (0..rng.usize(..200)).map(|_| rng.u64(..)).collect();
        assert_eq!(to_list(&words), words.iter().rev().copied().collect::<Vec<_>>());
        let nested = some(rng, |rng| some(rng, |rng| some(rng, random::text)));
        assert_eq!(flatten(&nested), nested.concat().concat());
    });
}

#[test]
fn options_results_and_tuples_keep_their_sides() {
    for_all(|rng| {
        let (error, ok) = (rng.bool().then(|| random::int(rng)), (rng.bool(), random::text(rng)));
        assert_eq!(swap(Ok(ok.clone())), Err(ok));
        assert_eq!(swap(Err(error.clone())), Ok(error));
    });
    assert_eq!((first_opt(&[]), first_prime(&[])), (None, Nat::from(7u8)));
    assert_eq!(first_or_default(&[Nat::from(3u8)]), 3);
}

#[test]
fn generic_functions_take_any_lean_type() {
    for_all(|rng| {
        let a = (random::float(rng), vec![Some(rng.u64(..))], rng.char(..));
        let b = random::nat(rng);
        assert_eq!(pick(true, a.clone(), b.clone()), Err(a.clone()));
        assert_eq!(twice(std::slice::from_ref(&a)), [a.clone(), a.clone()]);
        assert_eq!(pick(false, a, b.clone()), Ok(b));
    });
    assert_eq!(largest_nat(3u8, 4u8), 4);
    assert_eq!(largest(-3i8, 2), 2);
}

#[test]
fn constants_can_be_read_again() {
    for _ in 0..3 {
        assert_eq!((answer(), greeting()), (Nat::from(42u8), "héllo".to_owned()));
    }
}

#[test]
fn actions_return_their_errors() {
    assert_eq!(parse("12"), Ok(Nat::from(12u8)));
    assert_eq!(parse("x"), Err(IoError::new("not a number: x")));
    assert_eq!((checked(9), checked(10)), (Ok(10), Err("too large".to_owned())));
}

#[test]
fn the_first_call_runs_the_initialisers() {
    assert_eq!((tick(), tick()), (100, 101));
    assert_eq!((reset(u64::MAX), initialize()), (Ok(()), Ok(())));
    assert_eq!(tick(), u64::MAX);
}

#[test]
fn a_monad_stack_shows_as_its_arguments() {
    assert_eq!(step(4u8, 7u8), Ok((true, Nat::from(11u8))));
    assert_eq!(step(0u8, 7u8), Err("zero".to_owned()));
}

#[test]
fn a_call_runs_what_lean_would_run() {
    assert_eq!([replaced(1u8), specified(4u8)], [1001, 8]);
    assert!(inlined(true, false) && !inlined(true, true));
    assert_eq!(total(&[Nat::from(1u8), Nat::from(2u8)]), 3);
}

#[test]
fn a_task_can_be_waited_for() {
    assert_eq!(spawn(u64::MAX).wait(), Nat::from(u64::MAX) * u64::MAX);
}
