//! Panics and traces.

use super::{primitives, stream};
use crate::object::{Closure, Own, Ref, Str};
use crate::unwind::fatal;
use crate::{panics, stack};
use std::backtrace::Backtrace;
use std::time::Duration;

/// A Lean panic: the program goes on after it.
#[cold]
#[inline(never)]
pub(crate) fn report(message: &str) {
    if !panics::record(message) {
        trace(message);
        if std::env::var_os("LEAN_BACKTRACE").is_some_and(|wanted| wanted == "1") {
            trace(&format!("backtrace:\n{}", Backtrace::force_capture()));
        }
    }
}

#[cold]
#[inline(never)]
pub(super) fn out_of_bounds() {
    report("Error: index out of bounds");
}

fn trace(line: &str) {
    stream::eprint(&format!("{line}\n"));
}

/// # Safety
/// `rest` is a function of `Unit`.
pub(super) unsafe fn resume(rest: Own<Closure>) -> Own {
    // SAFETY: as required.
    stack::enter(|| unsafe { rest.apply([Own::UNIT]) })
}

primitives! {
    "lean_panic_fn_borrowed" [Acts] => #[cold] fn panic(default: Ref<'_>, message: Ref<'_, Str>) -> Own {
        report(message.as_str());
        default.to_own()
    }

    "lean_sorry" [Acts] => #[cold] fn sorry(_synthetic: bool) -> Own {
        fatal("executed 'sorry'")
    }

    /// # Safety
    /// `rest` is a function of `Unit`.
    "lean_dbg_trace" => unsafe fn dbg_trace(message: Ref<'_, Str>, rest: Own<Closure>) -> Own {
        trace(message.as_str());
        // SAFETY: as required.
        unsafe { resume(rest) }
    }

    /// # Safety
    /// `rest` is a function of `Unit`.
    "lean_dbg_sleep" => unsafe fn dbg_sleep(milliseconds: u32, rest: Own<Closure>) -> Own {
        crate::io::stdout::catch_up();
        std::thread::sleep(Duration::from_millis(milliseconds.into()));
        // SAFETY: as required.
        unsafe { resume(rest) }
    }

    /// # Safety
    /// `rest` is a function of `Unit`.
    "lean_dbg_stack_trace" => unsafe fn dbg_stack_trace(rest: Own<Closure>) -> Own {
        trace(&Backtrace::force_capture().to_string());
        // SAFETY: as required.
        unsafe { resume(rest) }
    }

    "lean_dbg_trace_if_shared" => fn dbg_trace_if_shared(message: Ref<'_, Str>, value: Own) -> Own {
        if !value.raw().is_tagged() && !value.is_exclusive() {
            trace(&format!("shared RC {}", message.as_str()));
        }
        value
    }
}
