//! The environment, clocks, randomness, and this process.

use super::primitives;
use crate::io::{Boxed, IoError, Release, code, ok, os_text, result, variables};
use crate::message::trace;
use crate::object::kind::Function;
use crate::object::{Bytes, Int, Nat, Own, Ref, Str};
use crate::platform::process::{self, fill_random, monotonic};
use crate::{stop, task};
use std::backtrace::Backtrace;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// `value` as C's `%.3g` prints it.
fn three_digits(value: f64) -> String {
    let trim = |digits: &str| {
        let significant = if digits.contains('.') { digits.trim_end_matches('0') } else { digits };
        significant.trim_end_matches('.').to_owned()
    };
    let scientific = format!("{value:.2e}");
    match scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((_, Ok(exponent @ -4..3))) => trim(&format!("{value:.*}", (2 - exponent) as usize)),
        Some((digits, Ok(exponent))) => format!("{}e{exponent:+03}", trim(digits)),
        _ => scientific,
    }
}

primitives! {
    all [Feature(Std)];

    "lean_io_getenv" => fn get_env(name: Ref<'_, Str>) -> Own {
        variables::get(name.as_str()).map(os_text).boxed()
    }

    "lean_io_get_random_bytes" => fn random_bytes(release: &'static Release, count: usize) -> Own {
        release.attempt(|| {
            code::check_size(count)?;
            let mut bytes = Own::<Bytes>::with_capacity(count);
            let mut chunk = [0; 4096];
            while bytes.lend().len() < count {
                let chunk = &mut chunk[..(count - bytes.lend().len()).min(4096)];
                stop::check();
                fill_random(chunk)?;
                bytes.extend_from_slice(chunk);
            }
            Ok(bytes)
        })
    }

    "lean_io_mono_ms_now" => fn milliseconds() -> Own<Nat> {
        (monotonic().as_millis() as u64).into()
    }

    "lean_io_mono_nanos_now" => fn nanoseconds() -> Own<Nat> {
        (monotonic().as_nanos() as u64).into()
    }

    /// A `Timestamp` is seconds and nanoseconds of the same sign.
    "lean_get_current_time" => fn now() -> Own {
        let since = SystemTime::now().duration_since(UNIX_EPOCH);
        let (sign, span) = since.map_or_else(|before| (-1, before.duration()), |after| (1, after));
        let signed = |part: u64| Own::<Int>::from(sign * part as i64);
        ok((signed(span.as_secs()), signed(span.subsec_nanos().into())))
    }

    /// Natively this asks ICU on Windows, and fails elsewhere. Here it fails everywhere.
    "lean_windows_get_next_transition" => fn next_transition(_zone: Ref<'_, Str>, _time: i64, _default: bool) -> Own {
        result(Err::<(), IoError>(code::invalid("failed to get timezone, its windows only.")))
    }

    /// As `next_transition`.
    "lean_get_windows_local_timezone_id_at" => fn local_zone(_time: i64) -> Own {
        result(Err::<(), IoError>(code::invalid("timezone retrieval is Windows-only")))
    }

    /// Allocations do not count, so that they can be fast.
    "lean_io_get_num_heartbeats" => fn heartbeats() -> Own<Nat> {
        task::HEARTBEATS.get().into()
    }

    "lean_io_set_heartbeats" => fn set_heartbeats(count: Ref<'_, Nat>) {
        task::HEARTBEATS.set(count.wrapping_u64());
    }

    "lean_io_timeit" => fn time_it(label: Ref<'_, Str>, action: Own<Function<1>>) -> Own {
        let start = Instant::now();
        let result = action.run();
        let seconds = start.elapsed().as_secs_f64();
        let (amount, unit) = if seconds < 1.0 { (seconds * 1e3, "ms") } else { (seconds, "s") };
        trace(&format!("{} {}{unit}", label.as_str(), three_digits(amount)));
        result
    }

    /// It says what a release of Lean says, which has no allocation profiler either.
    "lean_io_allocprof" => fn profile_allocations(label: Ref<'_, Str>, action: Own<Function<1>>) -> Own {
        const ABSENT: &str = "Allocation profiling data is not available, compile lean using `-D RUNTIME_STATS=ON`";
        let result = action.run();
        trace(&format!("{}\n{ABSENT}\n", label.as_str()));
        result
    }

    "lean_dbg_sleep" => fn dbg_sleep(milliseconds: u32, rest: Own<Function<1>>) -> Own {
        stop::wait::sleep(Duration::from_millis(milliseconds.into()));
        rest.run()
    }

    "lean_dbg_stack_trace" => fn dbg_stack_trace(rest: Own<Function<1>>) -> Own {
        trace(&Backtrace::force_capture().to_string());
        rest.run()
    }

    "lean_io_process_get_pid" => fn process_id() -> u32 { process::id() }
    "lean_io_get_tid" => fn thread_id() -> u64 { process::thread_id() }
    "lean_io_exit" => fn exit(code: u8) -> Own { process::exit(code) }
    "lean_io_force_exit" => fn force_exit(code: u8) -> Own { process::exit_at_once(code) }
}

#[test]
fn three_digits_is_what_printf_gives() {
    let printed = [
        (0.0, "0"),
        (0.00005, "5e-05"),
        (0.000123456, "0.000123"),
        (1.5, "1.5"),
        (9.996, "10"),
        (100.0, "100"),
        (999.6, "1e+03"),
        (1234.0, "1.23e+03"),
    ];
    for (value, text) in printed {
        assert_eq!(three_digits(value), text);
    }
}
