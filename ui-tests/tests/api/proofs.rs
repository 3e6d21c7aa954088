//! Propositions as checks.

use crate::lean::proofs::*;
use crate::random::{for_all, some};
use lungo_rt::{BitVec, Fin, Int, Nat, Precondition};

fn broken<T: std::fmt::Debug>(result: Result<T, Precondition>) -> &'static str {
    result.unwrap_err().proposition()
}

#[test]
fn a_proof_argument_is_decided() {
    for_all(|rng| {
        let (xs, i) = (some(rng, |rng| rng.u64(..)), rng.usize(..5));
        assert_eq!(nth(&xs, i).ok(), xs.get(i).copied());
    });
    let error: Box<dyn std::error::Error + Send + Sync> = nth(&[1], u128::MAX).unwrap_err().into();
    assert_eq!(error.to_string(), "`nth` requires `i < xs.size`");
}

#[test]
fn a_check_may_rely_on_those_before_it() {
    let xs = [Nat::from(0u8), Nat::from(4u8)];
    assert_eq!(quotient(&xs, 1u8), Ok(Nat::from(25u8)));
    assert_eq!(broken(quotient(&xs, 0u8)), "xs[i] ≠ 0");
    assert_eq!(broken(quotient(&xs, u32::MAX)), "i < xs.size");
}

#[test]
fn a_named_proposition_is_unfolded() {
    assert_eq!((digit(9u8), broken(digit(10u8))), (Ok('9'), "Small n"));
    assert_eq!(teen_share(14u8, 2u8), Ok(Nat::from(7u8)));
    let refused = [(14u8, 0u8), (12, 1), (20, 1)].map(|(n, parts)| broken(teen_share(n, parts)));
    assert_eq!(refused, ["NeZero parts", "Teen n", "Teen n"]);
}

#[test]
fn an_action_is_checked_before_it_runs() {
    assert_eq!((guarded_io(1u8), broken(guarded_io(0u8))), (Ok(Ok(Nat::from(0u8))), "0 < n"));
}

#[test]
fn what_cannot_be_decided_is_promised() {
    // SAFETY: nine is a square, and the cast is from a type to itself.
    assert_eq!(unsafe { perfect(9u8) + reckless(1u8) }, 10);
}

#[test]
fn refinements_are_their_base_types() {
    let words = ["a".to_owned(), "b".to_owned()];
    assert_eq!((at_fin(&words, 1u8), broken(at_fin(&words, 2u8))), (Ok("b".into()), "i < xs.size"));
    assert_eq!(last_fin(4u8), 4);
    for n in 0..=u8::MAX {
        assert_eq!(
            half_of_even(n).map_err(|e| e.proposition()),
            [Ok(n / 2), Err("n % 2 = 0")][usize::from(n % 2)]
        );
    }
    assert_eq!(rotate(BitVec::new(0xabc).unwrap()).get(), 0xbca);
    assert!(BitVec::<12>::new(0x1000).is_none());
    let ints = [2, 3].map(Int::from);
    assert_eq!(dot(2u8, &ints, &ints), Ok(Int::from(13)));
    assert_eq!(broken(dot(2u8, &ints, &ints[..1])), "b : Vector Int n");
}

#[test]
fn refinements_are_checked_inside_collections() {
    let (words, at) = (["a".to_owned()], |i: u8| (Some(Nat::from(i)), true));
    assert_eq!(gather(&words, &[at(0), (None, false)]).unwrap(), ["a", "-"]);
    assert_eq!(
        broken(gather(&words, &[at(0), at(1)])),
        "indices : List (Option (Fin xs.size) × Bool)"
    );
}

#[test]
fn constructors_check_their_invariants() {
    for_all(|rng| {
        let (low, high) = (rng.u8(..), rng.u8(..));
        let range =
            Range::mk(low, high).ok().map(|range| (range.low(), range.high(), range.width()));
        assert_eq!(
            range,
            high.checked_sub(low).map(|width| (low.into(), high.into(), width.into()))
        );
        let survey = Percent::mk(low).ok().map(|yes| Survey::mk(yes, "tea?"));
        assert_eq!(
            survey.map(|s| (s.yes().value(), s.no())),
            100u8.checked_sub(low).map(|no| (low, no))
        );
    });
    assert_eq!(NonEmpty::mk(&['x', 'y']).unwrap().head(), 'x');
    assert_eq!(broken(NonEmpty::<char>::mk(&[])), "val.length > 0");
    let load =
        |register| Fin::new(register).map(|register| Command::Load { register, value: 0.into() });
    assert_eq!(load(3).unwrap().register(), Some(Nat::from(3u8)));
    assert!(load(4).is_none());
}

#[test]
fn a_refused_call_gives_its_handle_back() {
    let mut refused = Range::mk(1u8, 5u8).unwrap().raise(6u8).unwrap_err();
    assert_eq!(refused.function(), "Range.raise");
    assert!(refused.recover::<Percent>().is_none());
    assert_eq!(refused.recover::<Range>().unwrap().raise(4u8).unwrap().width(), 1);
    assert!(refused.recover::<Range>().is_none());
}

#[test]
fn a_parameter_that_a_signature_fixes_is_checked() {
    assert_eq!(Matrix::zero(2u8, 2u8).corner(), Ok(Int::from(0)));
    assert_eq!(broken(Matrix::zero(1u8, 3u8).corner()), "m : Matrix 2 2");
    assert_eq!(
        Matrix::mk(2u8, 2u8, &[1, 2, 3, 4].map(Int::from)).unwrap().corner(),
        Ok(Int::from(4))
    );
    assert_eq!(unseal_byte(&seal_byte(3u8)), Ok(Nat::from(5u8)));
    assert_eq!(broken(unseal_byte(&Sealed::make(9u8, 4u8))), "s : Sealed 8");
    assert_eq!(Sealed::make(9u8, 4u8).room(), 5);
}

#[test]
fn an_index_that_is_a_function_must_be_the_same_closure() {
    // SAFETY: it is pure.
    let score = unsafe { lungo_rt::Fn1::pure(|n: Nat| n * 10) };
    let [high, low] = [5u8, 2].map(|best| Ranked::make(&score, best));
    assert_eq!(high.gap(&low), Ok(Nat::from(30u8)));
}

#[test]
fn an_index_that_a_signature_fixes_is_checked() {
    let (number, chain) = (Typed::number(3u8), Chain::replicate('x', 2u8));
    assert_eq!(number.value(), Ok(Nat::from(3u8)));
    let truth = Typed::is_zero(number).unwrap();
    assert_eq!(broken(truth.value()), "a : Typed Kind.number");
    assert!(Typed::is_zero(truth).is_err());
    assert_eq!(chain.head(), Ok('x'));
    assert!(Chain::<char>::nil().head().is_err());
}

#[test]
fn a_type_that_is_a_field_stays_hidden() {
    let hidden = Crate::mk(Stack::empty().push('x'));
    let stack: StackAny = hidden.stack();
    assert_eq!([hidden.size(), stack.size()], [1, 1]);
}

#[test]
fn a_dependent_pair_passes_through() {
    let pair = pack(3u8);
    assert_eq!((unpack(&pair), pair.fst()), (Nat::from(3u8), Nat::from(3u8)));
    assert_eq!(pair.snd().head(), Ok("x".to_owned()));
    assert_eq!(SigmaChainString::mk(pair.snd()).fst(), 3);
}
