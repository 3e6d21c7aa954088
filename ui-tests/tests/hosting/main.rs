//! Lean code as a guest in a Rust process: threads, stacks, memory, tasks, output and errors.

mod counting;
mod failures;
mod io;
mod limits;
mod memory;
mod places;
mod stack;
mod startup;
mod tasks;

use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::{env, thread};

mod lean {
    lungo_rt::lean_module!("Hosting");
}

mod hostile {
    lungo_rt::lean_module!("Hostile");
}

/// Runs the calling test again in a process of its own, and `body` only there. Returns what `body`
/// printed, or nothing in that process.
fn alone(body: impl FnOnce()) -> Option<String> {
    alone_with(&[], body)
}

/// [`alone`], with more environment variables.
fn alone_with(variables: &[(&str, &str)], body: impl FnOnce()) -> Option<String> {
    alone_as(|command| command.envs(variables.iter().copied()), body)
}

/// [`alone`], in a process that `prepare` has set up.
fn alone_as(
    prepare: impl FnOnce(&mut Command) -> &mut Command,
    body: impl FnOnce(),
) -> Option<String> {
    const MARK: &str = "\u{1}";
    if env::var_os("HOSTING_ALONE").is_some() {
        print!("{MARK}");
        body();
        print!("{MARK}");
        return None;
    }
    let output = prepare(&mut Command::new(env::current_exe().unwrap()))
        .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
        .envs([("HOSTING_ALONE", "1"), ("LEAN_NUM_THREADS", "2"), ("RUST_BACKTRACE", "0")])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Some(String::from_utf8(output.stdout).unwrap().split(MARK).nth(1).expect("it ran").to_owned())
}

/// The message of the panic with which `call` ends.
fn panic_of<T>(call: impl FnOnce() -> T) -> String {
    let payload = panic::catch_unwind(AssertUnwindSafe(call)).err().expect("it panics");
    let literal = payload.downcast_ref::<&str>().map(|text| text.to_string());
    literal.unwrap_or_else(|| *payload.downcast().unwrap())
}

/// A number from Linux's account of this process. Sizes are in KiB.
#[cfg(target_os = "linux")]
fn status(field: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// As `ulimit -v` does.
#[cfg(target_os = "linux")]
fn limit_address_space(kib: usize) {
    let most = (kib as libc::rlim_t) << 10;
    let limit = libc::rlimit { rlim_cur: most, rlim_max: most };
    // SAFETY: the call only reads its argument.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
}

/// Native Lean ends the process for each of these.
#[test]
fn a_huge_power_follows_the_definition_where_it_fits() {
    for exponent in [1u128 << 32, 1 << 40, 1 << 100] {
        assert_eq!(
            (lean::power(0u8, exponent), lean::power(1u8, exponent)),
            (0u8.into(), 1u8.into())
        );
        assert!(panic_of(|| lean::power(2u8, exponent)).contains("exponent is too big"));
    }
}
