//! What a program can learn of, and do to, the objects behind its values.

use super::{nat, primitives, string};
use crate::object::{Own, Ref};

/// The constructor `Lean.Name.str`. The other one with fields is `num`.
const NAME_STR: usize = 1;

/// # Safety
/// Both are `Lean.Name`s.
#[inline(never)]
unsafe fn same_components(mut a: Ref<'_>, mut b: Ref<'_>) -> bool {
    while a.raw() != b.raw() {
        if a.raw().is_tagged() || b.raw().is_tagged() || a.tag() != b.tag() {
            return false;
        }
        // SAFETY: a name that is not anonymous has a prefix, and then a string or a number.
        unsafe {
            let same = match a.tag() {
                NAME_STR => string::eq(a.field(1), b.field(1)),
                _ => nat::eq(a.field(1), b.field(1)),
            };
            if !same {
                return false;
            }
            (a, b) = (a.field(0), b.field(0));
        }
    }
    true
}

primitives! {
    all [Acts];

    /// # Safety
    /// Both are `Lean.Name`s.
    "lean_name_eq" => #[inline] unsafe fn name_eq(a: Ref<'_>, b: Ref<'_>) -> bool {
        // SAFETY: a name that is not anonymous keeps its hash after its two fields.
        a.raw() == b.raw() || unsafe {
            !a.raw().is_tagged()
                && !b.raw().is_tagged()
                && a.raw().scalar::<u64>(2, 0) == b.raw().scalar::<u64>(2, 0)
                && same_components(a, b)
        }
    }

    "lean_ptr_addr" => #[inline] fn address(value: Ref<'_>) -> usize {
        value.raw().bits()
    }

    "lean_is_scalar" => #[inline] fn is_tagged(value: Ref<'_>) -> bool {
        value.raw().is_tagged()
    }

    "lean_is_exclusive_obj" => #[inline] fn is_exclusive(value: Ref<'_>) -> bool {
        // SAFETY: what is not tagged is a live object.
        !value.raw().is_tagged() && unsafe { value.raw().is_exclusive() }
    }

    "lean_runtime_mark_multi_threaded" => fn mark_shared(value: Own) -> Own {
        value.share().into_own()
    }

    "lean_runtime_mark_persistent" => fn mark_persistent(value: Own) -> Own {
        // SAFETY: the value is live.
        unsafe { value.raw().mark_persistent() };
        value
    }

    "lean_runtime_forget" => #[inline] fn forget(value: Own) {
        std::mem::forget(value);
    }

    /// The work is in the caller, which keeps the value until here, or releases it.
    "lean_runtime_hold" | "lean_void_mk" => #[inline] fn hold(_value: Ref<'_>) {}
}
