//! The primitives that inspect or mark the object behind a value, rather than use the value.

use super::{nat, primitives, string};
use crate::object::kind::{Component, Name};
use crate::object::{Own, Ref};

#[inline(never)]
fn same_components<'a>(mut a: Ref<'a, Name>, mut b: Ref<'a, Name>) -> bool {
    while a.raw() != b.raw() {
        let (Some(first), Some(second)) = (a.split(), b.split()) else { return false };
        match (first.1, second.1) {
            (Component::Text(a), Component::Text(b)) if string::eq(a, b) => {}
            (Component::Number(a), Component::Number(b)) if nat::eq(a, b) => {}
            _ => return false,
        }
        (a, b) = (first.0, second.0);
    }
    true
}

primitives! {
    all [Acts];

    "lean_name_eq" [Forgets] => #[inline] fn name_eq(a: Ref<'_, Name>, b: Ref<'_, Name>) -> bool {
        a.raw() == b.raw() || a.kept_hash() == b.kept_hash() && same_components(a, b)
    }

    "lean_ptr_addr" [Forgets, SeesAddresses] => #[inline] fn address(value: Ref<'_>) -> usize {
        value.raw().bits()
    }

    "lean_is_scalar" [Forgets] => #[inline] fn is_tagged(value: Ref<'_>) -> bool {
        value.raw().is_tagged()
    }

    "lean_is_exclusive_obj" [Forgets] => #[inline] fn is_exclusive(value: Ref<'_>) -> bool {
        value.is_exclusive()
    }

    "lean_runtime_mark_multi_threaded" => fn mark_shared(value: Own) -> Own {
        value.share().into_own()
    }

    "lean_runtime_mark_persistent" => fn mark_persistent(value: Own) -> Own {
        value.persist().into_own()
    }

    "lean_runtime_forget" => #[inline] fn forget(value: Own) {
        core::mem::forget(value);
    }

    /// The work is in the caller, which keeps the value until here, or releases it.
    "lean_runtime_hold" | "lean_void_mk" [Forgets] => #[inline] fn hold(_value: Ref<'_>) {}
}
