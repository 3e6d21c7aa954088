//! Numbers for property tests and fuzzers. Small ones and those around a word's end come often.

use super::{BitVec, Digits, Fin, Int, Nat};

/// What both libraries generate: a choice of size, and enough bits for any of them.
type Seed = (u8, [u64; 4]);

fn number(words: &[u64]) -> Nat {
    words.iter().fold(Nat::ZERO, |high, &word| high * Nat::from(2u8).pow(64) + word)
}

/// Smaller seeds give smaller numbers, so shrinking one shrinks the other.
fn nat((size, words): Seed) -> Nat {
    match size {
        0..96 => Nat::from(words[0] >> 60),
        96..160 => Nat::from(words[0] >> 48),
        160..192 => Nat::from(words[0]),
        // Where Lean or lungo changes the representation.
        192..224 => {
            Nat::from(2u8).pow([31, 32, 62, 63, 64][(words[1] % 5) as usize]) + words[0] % 4 - 2
        }
        _ => number(&words),
    }
}

fn int((negative, magnitude): (bool, Seed)) -> Int {
    let magnitude = Int::from(nat(magnitude));
    if negative { -magnitude } else { magnitude }
}

/// A number below `bound`, unless that is 0. `T` is the type whose bound it is.
fn below<T: TryFrom<Nat>>(bound: &Nat, (size, words): Seed) -> Option<T> {
    let last = bound.checked_sub(&Nat::ONE)?;
    let value = match size {
        0..32 => Nat::from(words[0] >> 60) % bound,
        32..240 => {
            let count = bound.bits() / 64 + 1;
            number(&words.into_iter().cycle().take(count).collect::<alloc::vec::Vec<_>>()) % bound
        }
        _ => last,
    };
    value.try_into().ok()
}

macro_rules! generable {
    ($([$($generics:tt)*] $ty:ty, |$seed:ident: $from:ty| $make:expr;)*) => {$(
        #[cfg(feature = "arbitrary")]
        impl<'a, $($generics)*> arbitrary::Arbitrary<'a> for $ty {
            fn arbitrary(input: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
                let $seed: $from = input.arbitrary()?;
                $make.ok_or(arbitrary::Error::IncorrectFormat)
            }

            fn size_hint(depth: usize) -> (usize, Option<usize>) {
                <$from as arbitrary::Arbitrary>::size_hint(depth)
            }
        }

        #[cfg(feature = "proptest")]
        impl<$($generics)*> proptest::arbitrary::Arbitrary for $ty
        where
            Self: core::fmt::Debug,
        {
            type Parameters = ();
            type Strategy = proptest::strategy::BoxedStrategy<Self>;

            fn arbitrary_with((): ()) -> Self::Strategy {
                use proptest::strategy::Strategy;
                let seeds = proptest::arbitrary::any::<$from>();
                seeds.prop_filter_map("the type has no such value", |$seed| $make).boxed()
            }
        }
    )*};
}

generable! {
    [] Nat, |seed: Seed| Some(nat(seed));
    [] Int, |seed: (bool, Seed)| Some(int(seed));
    [const W: u32, S: Digits] BitVec<W, S>, |seed: Seed| below(&Nat::from(2u8).pow(W), seed);
    [const N: u128, S: Digits] Fin<N, S>, |seed: Seed| below(&Nat::from(N), seed);
}

#[cfg(all(test, feature = "arbitrary", feature = "proptest"))]
mod tests {
    use super::*;
    use proptest::strategy::{Strategy, ValueTree};

    /// A thousand values from each library.
    fn draws<T>() -> [Vec<T>; 2]
    where
        T: for<'a> arbitrary::Arbitrary<'a> + proptest::arbitrary::Arbitrary,
    {
        let mut rng = fastrand::Rng::with_seed(1);
        let bytes = Vec::from_iter((0..50_000).map(|_| rng.u8(..)));
        let mut input = arbitrary::Unstructured::new(&bytes);
        let mut runner = proptest::test_runner::TestRunner::deterministic();
        let mut draw = || proptest::arbitrary::any::<T>().new_tree(&mut runner).unwrap().current();
        [
            (0..1000).map(|_| input.arbitrary().unwrap()).collect(),
            (0..1000).map(|_| draw()).collect(),
        ]
    }

    #[test]
    fn small_large_and_last_values_all_come() {
        for nats in draws::<Nat>() {
            assert!(nats.contains(&Nat::ZERO) && nats.contains(&Nat::from(1u64 << 63)));
            assert!(nats.iter().any(|nat| nat.bits() > 128));
        }
        for ints in draws::<Int>() {
            assert!(ints.contains(&Int::from(-1)) && ints.contains(&Int::from(1)));
        }
        for vectors in draws::<BitVec<3>>() {
            let seen = std::collections::BTreeSet::from_iter(vectors.into_iter().map(Nat::from));
            assert_eq!(Vec::from_iter(seen), Vec::from_iter((0..8u8).map(Nat::from)));
        }
    }
}
