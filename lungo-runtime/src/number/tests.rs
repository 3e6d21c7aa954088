//! Seeded properties of the public numbers. Rust's own `i128` and `u128` give the expected values.

use super::{Int, Nat};
use std::hash::{BuildHasher, RandomState};
use std::panic::catch_unwind;

/// Numbers of either sign, at random distances from the powers of two where a representation changes.
fn samples() -> Vec<i128> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut samples = vec![0, 1, -1];
    for bits in [8, 30, 31, 32, 62, 63, 64, 100] {
        let distances = [-1, 0, 1, i128::from(random.i64(..) >> random.u32(..64))];
        samples.extend(distances.iter().flat_map(|d| [(1 << bits) + d, -(1 << bits) - d]));
    }
    samples
}

fn pairs() -> impl Iterator<Item = (i128, i128)> {
    samples().into_iter().flat_map(|a| samples().into_iter().map(move |b| (a, b)))
}

/// Checks every form of an operator, where the machine type has a result.
macro_rules! check {
    ($number:ident, $machine:ty, $a:ident, $b:ident: $($op:tt $assign:tt $expected:expr;)*) => {$(
        if let Some(expected) = $expected.map($number::from) {
            let (a, b) = ($number::from($a), $number::from($b));
            let mut assigned = [a.clone(), a.clone()];
            assigned[0] $assign &b;
            assigned[1] $assign b.clone();
            let mut results = vec![&a $op &b, a.clone() $op &b, &a $op b.clone(), a.clone() $op b];
            results.extend(assigned);
            results.extend(<$machine>::try_from($b).map(|b| a $op b));
            assert!(results.iter().all(|r| *r == expected), "{} {} {}", $a, stringify!($op), $b);
        }
    )*};
}

macro_rules! check_all {
    ($number:ident, $machine:ty, $a:ident, $b:ident) => {
        check! { $number, $machine, $a, $b:
            + += $a.checked_add($b);
            - -= $a.checked_sub($b);
            * *= $a.checked_mul($b);
            / /= $a.checked_div($b);
            % %= $a.checked_rem($b);
            & &= Some($a & $b);
            | |= Some($a | $b);
            ^ ^= Some($a ^ $b);
        }
        let (a, b, state) = ($number::from($a), $number::from($b), RandomState::new());
        assert_eq!(a.cmp(&b), $a.cmp(&$b));
        assert_eq!(state.hash_one(&a + &b - &b), state.hash_one(&a));
        assert_eq!(&a << 9 >> 12, $number::from($a >> 3));
        assert_eq!([&a, &b].into_iter().sum::<$number>(), $number::from($a + $b));
        assert_eq!([a.clone(), a.clone()].into_iter().product::<$number>(), a.pow(2));
    };
}

#[test]
fn arithmetic_agrees_with_machine_integers() {
    for (a, b) in pairs() {
        check_all!(Int, i64, a, b);
        let (x, y) = (Int::from(a), Int::from(b));
        assert_eq!(
            (-&x, !&x, x.abs(), x.is_negative()),
            ((-a).into(), (!a).into(), a.abs().into(), a < 0)
        );
        if b != 0 {
            assert_eq!(
                (x.div_euclid(&y), x.rem_euclid(&y)),
                (a.div_euclid(b).into(), a.rem_euclid(b).into())
            );
        }

        let (a, b, x, y) = (a.unsigned_abs(), b.unsigned_abs(), x.unsigned_abs(), y.unsigned_abs());
        check_all!(Nat, u64, a, b);
        assert_eq!(x.checked_sub(&y), a.checked_sub(b).map(Nat::from));
        assert_eq!(x.saturating_sub(&y), Nat::from(a.saturating_sub(b)));
    }
}

#[test]
fn what_has_no_result_panics() {
    assert!(catch_unwind(|| Nat::ONE - 2).is_err());
    assert!(catch_unwind(|| Nat::ONE / 0).is_err());
    assert!(catch_unwind(|| Int::ONE % 0).is_err());
}

#[test]
fn conversions_agree_with_machine_integers() {
    for value in samples() {
        let (int, nat) = (Int::from(value), Nat::try_from(value).ok());
        macro_rules! narrow {
            ($($target:ty)*) => {$(
                #[allow(clippy::useless_conversion)]
                let expected = <$target>::try_from(value).ok();
                assert_eq!(<$target>::try_from(&int).ok(), expected);
                assert!(nat.iter().all(|nat| <$target>::try_from(nat).ok() == expected));
            )*};
        }
        narrow!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
        assert_eq!(nat, u128::try_from(value).ok().map(Nat::from));
        assert_eq!(nat, Nat::try_from(&int).ok());

        let (magnitude, expected) = (int.unsigned_abs(), value.unsigned_abs());
        assert_eq!(magnitude.bits(), (u128::BITS - expected.leading_zeros()) as usize);
        assert_eq!(magnitude.to_le_bytes(), expected.to_le_bytes()[..magnitude.bits().div_ceil(8)]);
        assert_eq!(Nat::from_le_bytes(&expected.to_le_bytes()), magnitude);
    }
    let error = u8::try_from(Nat::from(256u32)).unwrap_err();
    assert_eq!(error.to_string(), "the number is out of range for `u8`");
}

#[test]
fn text_agrees_with_machine_integers() {
    let odd = [
        "", "+", "-", "+7", "-0", "007", "--1", "+-1", "-+1", "++1", "1_0", " 1", "0x1", "1.0", "٣",
    ];
    for text in samples().iter().map(i128::to_string).chain(odd.map(String::from)) {
        assert_eq!(text.parse::<Int>().ok(), text.parse::<i128>().ok().map(Int::from), "{text}");
        assert_eq!(text.parse::<Nat>().ok(), text.parse::<u128>().ok().map(Nat::from), "{text}");
    }
    for i in samples() {
        let (j, m, n) = (Int::from(i), i.unsigned_abs(), Nat::from(i.unsigned_abs()));
        assert_eq!(
            format!("{j} {j:?} {j:+} {j:012} {j:^9}"),
            format!("{i} {i:?} {i:+} {i:012} {i:^9}")
        );
        assert_eq!(
            format!("{n} {n:#x} {n:X} {n:o} {n:#b}"),
            format!("{m} {m:#x} {m:X} {m:o} {m:#b}")
        );
    }
}

#[test]
fn lean_gets_a_tagged_word_exactly_when_one_fits() {
    let half = 1 << (usize::BITS - 2);
    for value in samples() {
        let (int, nat) = (Int::from(value), Nat::from(value.unsigned_abs()));
        let (lean_int, lean_nat) = (int.to_lean(), nat.to_lean());
        assert_eq!(lean_int.raw().is_tagged(), (-half..half).contains(&value));
        assert_eq!(lean_nat.raw().is_odd(), value.abs() < 2 * half);
        assert!(lean_nat.raw().is_tagged() || value.abs() >= 4 * half || value % 4 == 0);
        // SAFETY: each is of the type that it was made from.
        let back = unsafe { (Int::from_lean(lean_int.lend()), Nat::from_lean(lean_nat.lend())) };
        assert_eq!(back, (int, nat));
    }
}

#[cfg(feature = "serde")]
#[test]
fn serde_uses_a_number_where_it_can() {
    for value in samples() {
        let (int, nat) = (Int::from(value), Nat::try_from(value).ok());
        let json = serde_json::to_string(&int).unwrap();
        let fits = (i64::MIN.into()..=u64::MAX.into()).contains(&value);
        assert_eq!(json, if fits { value.to_string() } else { format!("\"{value}\"") });
        assert_eq!(serde_json::from_str::<Int>(&json).unwrap(), int);
        assert_eq!(serde_json::from_str::<Nat>(&json).ok(), nat);

        let binary = postcard::to_allocvec(&(&int, &nat)).unwrap();
        assert_eq!(postcard::from_bytes::<(Int, Option<Nat>)>(&binary).unwrap(), (int, nat));
    }
    assert!(serde_json::from_str::<Int>("1.5").is_err());
}
