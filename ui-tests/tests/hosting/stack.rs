//! Recursion does not depend on the caller's stack.

use crate::{alone, alone_with, lean, panic_of};
use std::sync::mpsc::{self, Sender};
use std::thread;

fn on_small_thread(call: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(64 << 10).spawn(call).unwrap().join().unwrap();
}

#[test]
fn a_small_thread_recurses_a_million_deep() {
    on_small_thread(|| assert_eq!(lean::descend(1_000_000u32), 1_000_000));
}

#[test]
fn so_does_a_task() {
    assert_eq!(lean::descend_later(1_000_000u32).wait(), 1_000_000);
}

#[test]
fn a_value_a_million_deep_converts_and_drops() {
    on_small_thread(|| assert_eq!(lean::chain_of(1_000_000u32).length(), 1_000_000));
}

#[test]
fn running_out_of_stack_says_so_and_later_calls_work() {
    alone(|| {
        lungo_rt::set_stack_size(1 << 20);
        for message in [
            panic_of(|| lean::descend(1_000_000u32)),
            panic_of(|| lean::descend_later(1_000_000u32).wait()),
        ] {
            assert!(message.contains("overflowed its stack of 1048576 bytes"), "{message}");
            assert!(message.contains("lungo_rt::set_stack_size"), "{message}");
        }
        assert_eq!(lean::descend(100u32), 100);
        assert!(!lean::is_even(3_000_001u32), "mutual tail calls need no stack");
        lungo_rt::set_stack_size(1 << 29);
        assert_eq!(lean::descend(1_000_000u32), 1_000_000);
    });
}

#[test]
fn the_environment_gives_the_default_size() {
    alone_with(&[("LEAN_STACK_SIZE_KB", "2048")], || {
        assert!(panic_of(|| lean::descend(1_000_000u32)).contains("of 2097152 bytes"));
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_gives_a_smaller_stack() {
    alone(|| {
        crate::limit_address_space(crate::status("VmSize") + 400_000);
        assert_eq!(lean::descend(1_000_000u32), 1_000_000);
        assert_eq!(lean::descend_later(1000u32).wait(), 1000);
        let message = panic_of(|| lean::descend(u32::MAX));
        assert!(message.contains("raise the process's limit on memory"), "{message}");
    });
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn a_limit_on_address_space_leaves_most_of_it_to_the_host() {
    // The C library's own arenas take 64 MiB each.
    alone_with(&[("MALLOC_ARENA_MAX", "2")], || {
        crate::limit_address_space(3_500_000);
        let (all_called, measured) = (std::sync::Barrier::new(65), std::sync::Barrier::new(65));
        let size = thread::scope(|scope| {
            for _ in 0..64 {
                scope.spawn(|| (lean::descend(100u32), all_called.wait(), measured.wait()));
            }
            all_called.wait();
            let found = (crate::status("VmSize"), lean::descend(3_000_000u32));
            measured.wait();
            found
        });
        assert!(size.0 < 700_000 && size.1 == 3_000_000, "{size:?}");
    });
}

#[test]
fn running_out_of_stack_unwinds_the_hosts_frames() {
    struct Witness(Sender<()>);
    impl Drop for Witness {
        fn drop(&mut self) {
            self.0.send(()).unwrap();
        }
    }

    alone(|| {
        lungo_rt::set_stack_size(1 << 22);
        let (tally, (sender, dropped)) = (lean::Tally::new(), mpsc::channel());
        let runaway = move || {
            let _witness = Witness(sender.clone());
            lean::descend(u32::MAX)
        };
        assert!(panic_of(|| tally.add(runaway)).contains("overflowed"));
        assert_eq!(dropped.try_iter().count(), 1);
        let message = panic_of(|| tally.add(|| 5u32.into()));
        assert!(message.contains("poisoned") && message.contains("overflowed"), "{message}");
    });
}

#[test]
fn a_plain_value_is_dropped_however_much_deeper_than_the_stack() {
    alone(|| {
        for size in [1, 1 << 20, 64 << 20] {
            lungo_rt::set_stack_size(size);
            let link = |rest, _| lean::Chain::Link { rest: Box::new(rest) };
            drop((0..3_000_000).fold(lean::Chain::Stop, link));
        }
    });
}

#[test]
fn chains_of_tasks_need_no_stack() {
    const LENGTH: u32 = 50_000;
    alone(|| {
        lungo_rt::set_stack_size(1 << 16);
        on_small_thread(|| {
            for sync in [false, true] {
                let gate = lean::Gate::new();
                drop(gate.relay(LENGTH, sync));
                let last = gate.relay(LENGTH, sync);
                gate.release("four");
                assert_eq!(last.wait(), u64::from(LENGTH) + 4);
            }
            let last = lean::Gate::new();
            let echo = last.echo();
            drop(last.dominoes(LENGTH));
            assert_eq!(echo.wait(), None);
        });
    });
}

#[test]
fn a_thread_may_call_as_it_exits() {
    struct Farewell(Sender<bool>, Option<lean::Ledger>);
    impl Drop for Farewell {
        fn drop(&mut self) {
            let works = lean::descend(100_000u32) == 100_000
                && lean::ledger_of(1000u32).size() == 1000
                && lean::descend_later(10u32).wait() == 10
                && lean::Tally::new().add(|| 2u32.into()) == 2
                && lean::say("").is_ok()
                && self.1.iter().all(|ledger| ledger.size() == 5);
            self.0.send(works).unwrap();
        }
    }
    thread_local! {
        static EARLY: std::cell::Cell<Option<Farewell>> = const { std::cell::Cell::new(None) };
        static LATE: std::cell::Cell<Option<Farewell>> = const { std::cell::Cell::new(None) };
    }

    let (sender, results) = mpsc::channel();
    let unused = sender.clone();
    on_small_thread(|| EARLY.set(Some(Farewell(unused, None))));
    on_small_thread(|| {
        // One destructor runs before those of the runtime, and one after.
        EARLY.set(Some(Farewell(sender.clone(), None)));
        drop(Farewell(sender.clone(), None));
        LATE.set(Some(Farewell(sender, Some(lean::ledger_of(5u32)))));
    });
    assert_eq!(results.iter().collect::<Vec<_>>(), [true; 4]);
}
