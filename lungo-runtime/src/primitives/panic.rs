//! Panics and traces.

use super::primitives;
use crate::message::{report, trace};
use crate::object::kind::Function;
use crate::object::{Own, Ref, Str};
use crate::platform::{Site, fatal_at};

#[cold]
#[inline(never)]
pub(super) fn out_of_bounds(site: Site) {
    report(site, "Error: index out of bounds");
}

primitives! {
    "lean_panic_fn_borrowed" [Acts, Fails, Forgets] => #[cold] fn panic(site: Site, default: Ref<'_>, message: Ref<'_, Str>) -> Own {
        report(site, message.as_str());
        default.to_own()
    }

    "lean_sorry" [Acts, Fails, Forgets] => #[cold] fn sorry(site: Site, _synthetic: bool) -> Own {
        fatal_at(site, "executed 'sorry'")
    }

    "lean_dbg_trace" [Stores] => fn dbg_trace(message: Ref<'_, Str>, rest: Own<Function<1>>) -> Own {
        trace(message.as_str());
        rest.run()
    }

    "lean_dbg_trace_if_shared" [Forgets] => fn dbg_trace_if_shared(message: Ref<'_, Str>, value: Own) -> Own {
        if !value.raw().is_tagged() && !value.is_exclusive() {
            trace(&["shared RC ", message.as_str()].concat());
        }
        value
    }
}
