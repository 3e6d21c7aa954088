//! Serde for `Nat` and `Int`. A value is written as a number if it fits 64 bits and the format can tell a number from a
//! string, and otherwise as decimal text.

use super::{BitVec, Digits, Fin, Int, Nat};
use core::fmt;
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! serialize {
    ($($number:ident)*) => {$(
        impl Serialize for $number {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match (serializer.is_human_readable(), i64::try_from(self), u64::try_from(self)) {
                    (true, Ok(value), _) => serializer.serialize_i64(value),
                    (true, _, Ok(value)) => serializer.serialize_u64(value),
                    _ => serializer.collect_str(self),
                }
            }
        }
    )*};
}

serialize!(Nat Int);

struct Integer;

macro_rules! visit {
    ($($method:ident $integer:ty),*) => {$(
        fn $method<E>(self, value: $integer) -> Result<Int, E> {
            Ok(value.into())
        }
    )*};
}

impl Visitor<'_> for Integer {
    type Value = Int;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer, as a decimal string if it needs more than 64 bits")
    }

    visit!(visit_i64 i64, visit_u64 u64, visit_i128 i128, visit_u128 u128);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Int, E> {
        text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }
}

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Int, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Integer)
        } else {
            deserializer.deserialize_str(Integer)
        }
    }
}

impl<'de> Deserialize<'de> for Nat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Nat, D::Error> {
        let negative = |_| {
            de::Error::invalid_value(Unexpected::Other("a negative number"), &"a natural number")
        };
        Int::deserialize(deserializer)?.try_into().map_err(negative)
    }
}

macro_rules! bounded {
    ($($name:ident<$P:ident: $kind:ty> $range:literal)*) => {$(
        impl<const $P: $kind, T: Digits + Serialize> Serialize for $name<$P, T> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.get().serialize(serializer)
            }
        }

        impl<'de, const $P: $kind, T: Digits + Deserialize<'de>> Deserialize<'de> for $name<$P, T> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = T::deserialize(deserializer)?;
                Self::new(value.clone()).ok_or_else(|| de::Error::custom(format_args!($range, value, $P)))
            }
        }
    )*};
}

bounded!(BitVec<W: u32> "{} does not fit in {} bits" Fin<N: u128> "{} is not below {}");
