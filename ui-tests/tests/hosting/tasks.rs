//! Lean's tasks, seen from Rust.

use crate::{alone, lean, panic_of};
use lungo_rt::{Shared, Task};
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::task::{Context, Poll, Wake, Waker};
use std::thread;

struct Bell(Sender<&'static str>, &'static str);

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.0.send(self.1).unwrap();
    }
}

#[test]
fn a_task_wakes_the_executor_that_polled_it_last() {
    let gate = lean::Gate::new();
    let mut echo = pin!(gate.echo());
    let (sender, rung) = mpsc::channel();
    for name in ["first", "second"] {
        let waker = Waker::from(Arc::new(Bell(sender.clone(), name)));
        assert!(echo.as_mut().poll(&mut Context::from_waker(&waker)).is_pending());
    }
    drop(sender);
    gate.release("ha");
    assert_eq!(rung.iter().collect::<Vec<_>>(), ["second"]);
    let ready = echo.poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(ready, Poll::Ready(Some("haha".to_owned())));
}

#[test]
fn any_thread_may_wait_and_a_dropped_promise_ends_the_wait() {
    let gate = lean::Gate::new();
    let echo = gate.echo();
    let waiters = [echo.clone(), echo.clone()].map(|echo| thread::spawn(move || echo.wait()));
    assert!(!echo.is_finished());
    drop(gate);
    assert_eq!(waiters.map(|waiter| waiter.join().unwrap()), [None, None]);
}

#[test]
fn insisting_on_a_dropped_promise_panics_rather_than_hangs() {
    let word = lean::Gate::new().word();
    assert!(panic_of(|| word.wait()).contains("dropped without ever being resolved"));
}

#[test]
fn tasks_go_back_into_lean() {
    assert_eq!(lean::add(lean::descend_later(40u32), Task::ready(&2u32.into())).wait(), 42);
}

#[test]
fn rust_can_cancel_a_task() {
    let task = lean::until_cancelled();
    task.cancel();
    assert!(task.wait());
}

#[test]
fn a_panic_reaches_all_who_wait_and_spares_the_pool() {
    alone(|| {
        for _ in 0..5 {
            let broken = lean::in_pool(|| panic!("broken callback"));
            let sound = lean::descend_later(1u32);
            for task in [
                lean::add(broken.clone(), sound.clone()),
                lean::add(sound.clone(), broken.clone()),
                broken,
            ] {
                assert_eq!(panic_of(|| task.wait()), "broken callback");
            }
            assert_eq!(sound.wait(), 1);
        }
    });
}

#[test]
fn another_thread_does_not_wait_for_a_mutex_that_a_panic_has_left() {
    let tally = Shared::new(lean::Tally::new());
    assert_eq!(panic_of(|| tally.add(|| panic!("while locked"))), "while locked");
    let message = thread::spawn(move || panic_of(|| tally.add(|| 5u32.into())));
    assert!(
        message
            .join()
            .unwrap()
            .ends_with("poisoned, because a call that held it failed: while locked")
    );
}

#[test]
fn workers_that_wait_for_a_constant_do_not_fill_the_pool() {
    alone(|| assert_eq!(lean::crowd(6u32), 6 * 5 + 15));
}

#[test]
#[cfg(target_os = "linux")]
fn no_thread_starts_before_the_first_task() {
    use crate::status;
    alone(|| {
        let threads = status("Threads");
        lean::initialize().unwrap();
        assert_eq!(lean::descend(1000u32), 1000);
        assert_eq!(lean::Tally::new().add(|| 1u32.into()), 1);
        assert!(lean::read_text("Cargo.toml").is_ok());
        assert_eq!(status("Threads"), threads);
        assert_eq!(lean::descend_later(1u32).wait(), 1);
        assert_eq!(status("Threads"), threads + 1);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn holders_that_wait_for_tasks_neither_starve_nor_swell_the_pool() {
    alone(|| {
        assert_eq!(lean::nested_waits(500u32), 499 * 500 / 2);
        let threads = crate::status("Threads");
        assert!(threads < 30, "{threads} threads");
    });
}

#[test]
fn a_task_behind_those_that_want_a_lock_still_runs() {
    alone(|| {
        assert_eq!(lean::rescue(100u32, false), 100);
        assert_eq!(lean::rescue(4u32, true), 4);
    });
}

#[test]
#[cfg(unix)]
fn a_forked_child_runs_its_own_tasks_and_refuses_its_parents() {
    alone(|| {
        let running = lean::until_cancelled();
        assert_eq!(lean::descend_later(1u32).wait(), 1);
        // SAFETY: the child ends with `_exit`, or by its alarm, and the parent only waits for it.
        let status = unsafe {
            let (child, mut status) = (libc::fork(), 0);
            if child == 0 {
                libc::alarm(60);
                let ran = (0..100u64).all(|n| lean::descend_later(n).wait() == n);
                let refused = panic_of(|| running.wait()).contains("started before `fork`");
                libc::_exit(if ran && refused { 42 } else { 1 });
            }
            libc::waitpid(child, &mut status, 0);
            status
        };
        assert_eq!(status, 42 << 8);
        running.cancel();
        assert!(running.wait());
    });
}
