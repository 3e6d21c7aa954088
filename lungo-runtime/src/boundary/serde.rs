//! Serde for the sequences and maps that appear in handles.

use super::map::{Map, MapOps};
use super::{ByteArray, FloatArray, LeanType, List};
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! sequences {
    ($($name:ident $(<$A:ident>)?)*) => {$(
        impl $(<$A: Serialize>)? Serialize for $name $(<$A>)? {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.serialize(serializer)
            }
        }

        impl<'de, $($A: Deserialize<'de>)?> Deserialize<'de> for $name $(<$A>)? {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Vec::deserialize(deserializer).map(Self)
            }
        }
    )*};
}

sequences!(List<A> ByteArray FloatArray);

impl<K, V, Kind> Serialize for Map<K, V, Kind>
where
    K: LeanType + Serialize,
    V: LeanType + Serialize,
    Kind: MapOps<K>,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

struct Entries<K, V, Kind>(PhantomData<(K, V, Kind)>);

impl<'de, K, V, Kind> Visitor<'de> for Entries<K, V, Kind>
where
    K: LeanType + Deserialize<'de>,
    V: LeanType + Deserialize<'de>,
    Kind: MapOps<K>,
{
    type Value = Map<K, V, Kind>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        core::iter::from_fn(|| entries.next_entry().transpose()).collect()
    }
}

impl<'de, K, V, Kind> Deserialize<'de> for Map<K, V, Kind>
where
    K: LeanType + Deserialize<'de>,
    V: LeanType + Deserialize<'de>,
    Kind: MapOps<K>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(PhantomData))
    }
}
