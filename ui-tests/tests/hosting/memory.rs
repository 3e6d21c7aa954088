//! Memory stays flat, as the global allocator sees it.

use crate::counting::{MIB, SLACK, growth};
use crate::{alone, lean};
use lungo_rt::{IoError, Shared};
use std::sync::mpsc;
use std::thread;

#[test]
fn results_errors_and_failed_preconditions_leak_nothing() {
    alone(|| {
        let words = ["word".to_owned()];
        let failing = || Err(IoError::new("from Rust"));
        let round = || {
            assert!(lean::parse("18446744073709551616").is_ok() && lean::parse("x").is_err());
            assert!(lean::demand("7").is_ok() && lean::demand("x").is_err());
            assert!(lean::pick(&words, 0u32).is_ok() && lean::pick(&words, 1u32).is_err());
            assert!(lean::caught(failing).is_some());
        };
        round();
        // Leaking the smallest object in each round would outgrow the first segment.
        // The test harness's own thread may allocate a little meanwhile.
        assert!(growth(|| (0..140_000).for_each(|_| round())) < 4096);
    });
}

#[test]
fn tasks_and_abandoned_waits_leak_nothing() {
    alone(|| {
        let gate = lean::Gate::new();
        let pending = gate.echo();
        let mut context = std::task::Context::from_waker(std::task::Waker::noop());
        let mut round = || {
            assert_eq!(lean::descend_later(2u32).wait(), 2);
            drop(gate.echo());
            assert!(std::pin::pin!(pending.clone()).poll(&mut context).is_pending());
        };
        (0..1000).for_each(|_| round());
        let grown = growth(|| (0..10_000).for_each(|_| round()));
        assert!(grown < 10_000, "{grown} bytes");
    });
}

#[test]
fn what_another_thread_drops_is_reused() {
    alone(|| {
        let (sender, ledgers) = mpsc::sync_channel(0);
        thread::spawn(|| ledgers.into_iter().for_each(drop::<Shared<lean::Ledger>>));
        // Over 40 MiB in all. Both threads are still alive when it is measured.
        let produce = |_| sender.send(Shared::new(lean::ledger_of(1000u32))).unwrap();
        let grown = growth(|| (0..700).for_each(produce));
        assert!(grown < SLACK, "{grown} bytes");
    });
}

#[test]
fn a_spike_is_given_back() {
    alone(|| {
        // Constants that are first used during the spike would each keep a segment.
        drop(lean::ledger_of(1000u32));
        let grown = growth(|| {
            let mut ledger = None;
            let spike = growth(|| ledger = Some(lean::ledger_of(600_000u32)));
            assert!(spike > 30 * MIB, "the pools draw on the global allocator: {spike} bytes");
            drop(ledger);
        });
        assert!(grown < SLACK, "{grown} bytes");
    });
}

#[test]
fn a_spike_that_another_thread_made_is_given_back() {
    alone(|| {
        drop(lean::ledger_of(1000u32));
        let make = || Shared::new(lean::ledger_of(600_000u32));
        let grown = growth(|| drop(thread::spawn(make).join().unwrap()));
        assert!(grown < SLACK, "{grown} bytes");
    });
}

#[test]
fn a_thread_that_ends_gives_back_its_pool() {
    alone(|| {
        let work = || assert_eq!(lean::ledger_of(5000u32).size(), 5000);
        let grown = growth(|| (0..100).for_each(|_| thread::spawn(work).join().unwrap()));
        assert!(grown < SLACK, "{grown} bytes");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn stacks_are_given_back() {
    use crate::status;
    alone(|| {
        let (resident, mapped) = (status("VmRSS"), status("VmSize"));
        (0..20).for_each(|_| drop(thread::spawn(|| lean::descend(10u32)).join().unwrap()));
        assert!(status("VmSize") < mapped + (1 << 20), "a thread's stack outlives it");
        assert_eq!(lean::descend(3_000_000u32), 3_000_000);
        assert!(status("VmHWM") > resident + (40 << 10), "the recursion is deep");
        assert!(status("VmRSS") < resident + (10 << 10), "and its memory is returned");
    });
}

#[test]
fn a_spike_that_goes_with_its_task_is_given_back() {
    alone(|| {
        drop(lean::ledger_later(1000u32).wait());
        let grown = growth(|| {
            let task = lean::ledger_later(600_000u32);
            while !task.is_finished() {
                thread::sleep(std::time::Duration::from_millis(1));
            }
        });
        assert!(grown < SLACK, "{grown} bytes");
    });
}
