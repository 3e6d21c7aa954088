#![cfg_attr(target_os = "none", no_std, no_main)]
#![allow(unexpected_cfgs)]

extern crate alloc;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::ToString;
use lean::{Log, Tree};
use lungo_rt::IoError;

mod lean {
    lungo_rt::lean_module!(
        "Embedded",
        only = [
            "say", "factorial", "hypotenuse", "nth", "nthOrPanic", "Tree", "Log", "sample", "twice",
            "digits", "runaway",
        ],
        externs = { "embedded_sensor" => super::sensor },
    );
}

/// `scripts/check-targets` expects this not to compile for a board.
#[cfg(with_clock)]
mod clock {
    lungo_rt::lean_module!("Embedded", only = ["now"]);
}

fn sensor(channel: u8) -> u32 {
    u32::from(channel) * 100
}

fn calls() -> Result<(), IoError> {
    lean::say(&lean::factorial(30u8).to_string())?;
    lean::say(&lean::hypotenuse(3.0, 4.5))?;
    let words = ["α".into(), "β".into()];
    lean::say(&lean::nth(&words, 1u8).unwrap())?;
    assert_eq!(lean::nth(&words, 2u8).unwrap_err().proposition(), "i < words.size");
    lean::say(&lean::nth_or_panic(&words, 2u8))?;
    let node = |left, value| Tree::Node { left: Box::new(left), value, right: Box::new(Tree::Leaf) };
    lean::say(&format!("{:?}", node(node(Tree::Leaf, 1), u64::MAX - 1).mirror().values()))?;
    lean::say(&lean::twice(|| lean::sample(3))?.to_string())?;
    lean::say(&lean::sample(0).unwrap_err().to_string())?;
    #[cfg(target_os = "none")]
    interrupts::share_a_handle_and_a_constant();
    lean::say(&lean::digits(&Log::empty().add("one")).to_string())
}

#[cfg(target_os = "none")]
mod interrupts {
    use super::{Box, Log, lean};
    use core::sync::atomic::{AtomicPtr, Ordering};
    use lungo_rt::Shared;

    static LOG: AtomicPtr<Shared<Log>> = AtomicPtr::new(core::ptr::null_mut());

    pub fn share_a_handle_and_a_constant() {
        LOG.store(Box::leak(Box::new(Shared::new(Log::empty().add("one")))), Ordering::Release);
        let work = || {
            // SAFETY: it points to the leaked box.
            let log: &Log = unsafe { &*LOG.load(Ordering::Acquire) };
            assert_eq!(lean::digits(&log.clone().add("four")), lean::digits(log) + 4);
        };
        lungo_launch::interrupted(2000, work, work);
    }
}

fn run() -> lungo_launch::ExitCode {
    calls().unwrap();
    lungo_launch::expect_panic("Lean code overflowed");
    unreachable!("{} came back", runaway())
}

#[cfg(any(target_os = "none", target_family = "wasm"))]
fn runaway() -> lungo_rt::Nat {
    lungo_rt::set_stack_size(50_000);
    lean::runaway(0u8)
}

/// Where the stack cannot be switched, the thread's own ends first.
#[cfg(not(any(target_os = "none", target_family = "wasm")))]
fn runaway() -> lungo_rt::Nat {
    lungo_rt::set_stack_size(4 << 20);
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    thread.spawn(|| lean::runaway(0u8)).unwrap().join().unwrap()
}

lungo_launch::main!(run);
