//! Seeded values for properties.

use fastrand::Rng;
use lungo_rt::{Int, Nat};

/// Tries `property` on a few hundred seeds.
pub fn for_all(property: impl Fn(&mut Rng)) {
    (0..300).for_each(|seed| property(&mut Rng::with_seed(seed)));
}

pub fn some<T>(rng: &mut Rng, item: impl Fn(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..4)).map(|_| item(rng)).collect()
}

pub fn text(rng: &mut Rng) -> String {
    some(rng, |rng| if rng.bool() { rng.char(..) } else { rng.char('\0'..='z') })
        .into_iter()
        .collect()
}

/// Of any size up to 128 bits, so both small and big.
pub fn nat(rng: &mut Rng) -> Nat {
    Nat::from(rng.u128(..) >> rng.u32(..128))
}

pub fn int(rng: &mut Rng) -> Int {
    Int::from(rng.i128(..) >> rng.u32(..128))
}

/// Any float but NaN, whose bits Lean hides.
pub fn float(rng: &mut Rng) -> f64 {
    Some(f64::from_bits(rng.u64(..))).filter(|x| !x.is_nan()).unwrap_or(f64::INFINITY)
}

pub fn single(rng: &mut Rng) -> f32 {
    Some(f32::from_bits(rng.u32(..))).filter(|x| !x.is_nan()).unwrap_or(-0.0)
}
