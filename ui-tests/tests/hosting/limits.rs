//! `Limits` end a call, and nothing else. Unless they did, most calls here would never return.

use crate::counting::{MIB, SLACK, growth, peak};
use crate::{alone, hostile, panic_of};
use lungo_rt::{Cancel, IoError, Kept, Limits, Shared, Stopped};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

const ENDLESS: u64 = u64::MAX >> 2;

type Call<'a> = (&'a str, &'a dyn Fn());

fn briefly() -> Limits {
    Limits::new().time(Duration::from_millis(15))
}

/// Each is stopped by a deadline, and by a `Cancel` from another thread.
fn interrupt(calls: &[Call]) {
    for (name, call) in calls {
        assert_eq!(briefly().run(call), Err(Stopped::Time), "{name}");
        let cancel = Cancel::new();
        thread::scope(|scope| {
            scope.spawn(|| (thread::sleep(Duration::from_millis(15)), cancel.cancel()));
            assert_eq!(Limits::new().cancel(&cancel).run(call), Err(Stopped::Cancelled), "{name}");
        });
    }
}

#[test]
fn computations_are_interrupted() {
    interrupt(&[
        ("a loop", &|| _ = hostile::spin(ENDLESS)),
        ("a recursion", &|| _ = hostile::fib(200u8)),
        ("the way back", &|| _ = hostile::echo(2_000_000u32)),
        ("mutual tail calls", &|| _ = hostile::ping(ENDLESS, "text")),
        ("tasks", &|| _ = hostile::spin_in_tasks(40u8, ENDLESS)),
        ("a power", &|| _ = hostile::power_bits(3u8, 100_000_000u32)),
        ("products", &|| _ = hostile::square_bits(31u8)),
        ("a task that Rust waits for", &|| _ = hostile::spin_later(ENDLESS).wait()),
    ]);
    assert_eq!(briefly().run(|| hostile::shift_bits(u32::MAX)), Err(Stopped::Time));
    assert_eq!(hostile::spin_later(3).wait(), hostile::spin(3), "the workers are free");
}

#[test]
fn waits_are_interrupted() {
    let ledger = Shared::new(hostile::Ledger::new());
    interrupt(&[
        ("a sleep", &|| _ = hostile::nap(u32::MAX)),
        ("a promise", &|| _ = hostile::await_nothing()),
        ("a condition", &|| _ = hostile::await_condition()),
    ]);
    let other = ledger.clone();
    let while_locked = move || {
        interrupt(&[("a mutex", &|| _ = other.balance())]);
        Ok(())
    };
    ledger
        .transfer(move || thread::scope(|scope| scope.spawn(&while_locked).join().unwrap()))
        .unwrap();
    assert_eq!(ledger.balance(), Ok((99u8.into(), 1u8.into())));
}

#[test]
#[cfg(unix)]
fn waits_for_files_and_processes_are_interrupted() {
    interrupt(&[
        ("a child", &|| _ = hostile::await_child("cat", &[])),
        ("a read", &|| _ = hostile::await_line("cat")),
        ("a write", &|| _ = hostile::flood("sleep", &["3".to_owned()])),
    ]);
    let file = std::fs::File::open("lean/Hostile.lean").unwrap();
    file.lock().unwrap();
    interrupt(&[("a file's lock", &|| _ = hostile::with_file("lean/Hostile.lean", || Ok(())))]);
}

#[test]
fn a_wait_for_input_is_interrupted_and_loses_none() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    // The child makes this file when it wants its input.
    let cue = std::env::temp_dir().join(format!("lungo-input-{}", std::process::id()));
    let path = cue.to_str().unwrap().to_owned();
    let feed = move || {
        while std::fs::remove_file(&cue).is_err() {
            thread::sleep(Duration::from_millis(10));
        }
        std::io::Write::write_all(&mut writer, b"one\ntwo\n").unwrap();
    };
    thread::spawn(feed);
    crate::alone_as(
        |command| command.stdin(reader).env("CUE", path),
        || {
            interrupt(&[("the standard input", &|| _ = hostile::read_line())]);
            std::fs::write(std::env::var("CUE").unwrap(), "").unwrap();
            let lines = Limits::new()
                .cancel(&Cancel::new())
                .run(|| [(); 3].map(|()| hostile::read_line().unwrap()));
            assert_eq!(lines.unwrap(), ["one\n", "two\n", ""]);
        },
    );
}

#[test]
fn limits_work_in_a_destructor_during_a_panic() {
    struct Late;
    impl Drop for Late {
        fn drop(&mut self) {
            assert_eq!(briefly().run(|| hostile::spin(ENDLESS)), Err(Stopped::Time));
        }
    }

    assert_eq!(briefly().run(|| (Late, hostile::spin(ENDLESS)).1), Err(Stopped::Time));
}

#[test]
fn a_call_within_its_limits_gives_its_answer() {
    let limits =
        Limits::new().time(Duration::from_secs(600)).memory(8 * MIB).cancel(&Cancel::new());
    for _ in 0..2 {
        assert_eq!(limits.run(|| hostile::fib(20u8)), Ok(6765u32.into()));
    }
    assert_eq!(limits.run(|| hostile::long_laws(70_000u32, 38_000u32)), Ok(vec![true; 6]));
    assert_eq!(limits.run(|| hostile::churn(300u32, 4000u32)), Ok(1_200_150u32.into()));
    assert_eq!(limits.run(|| hostile::churn(40_000u32, 1u32)), Ok(60_000u32.into()));
    assert_eq!(limits.run(|| hostile::churn_alone(500u32)), Ok(500u32.into()));
    let many = || (0..300).all(|_| hostile::replicated(20_000u32).len() == 20_000);
    assert_eq!(limits.run(many), Ok(true));
    assert_eq!(Limits::new().time(Duration::MAX).run(|| hostile::fib(3u8)), Ok(2u8.into()));
}

#[test]
fn memory_is_bounded_and_given_back() {
    const LIMIT: usize = 16 * MIB;
    alone(|| {
        let words = vec!["word".to_owned(); 1_000_000];
        let calls: [Call; 14] = [
            ("the way back", &|| _ = hostile::count_stacked(30_000u32)),
            ("a list", &|| _ = hostile::range(ENDLESS)),
            ("a growing array", &|| _ = hostile::pushed(ENDLESS)),
            ("a whole array", &|| _ = hostile::replicated(1u32 << 28)),
            ("an absurd array", &|| _ = hostile::replicated(u128::MAX)),
            ("a string", &|| _ = hostile::doubled_text(60u8)),
            ("its characters", &|| _ = hostile::spelled(21u8)),
            ("a power", &|| _ = hostile::power_bits(3u8, u32::MAX)),
            ("an absurd power", &|| _ = hostile::power_bits(3u8, ENDLESS)),
            ("a shift", &|| _ = hostile::shift_bits(u32::MAX)),
            ("a result", &|| _ = hostile::doubled(40u8)),
            ("nested arrays", &|| _ = hostile::cube(3000u32)),
            ("an argument", &|| _ = hostile::count(&words)),
            ("tasks", &|| _ = hostile::range_in_tasks(50u8, 100_000u32)),
        ];
        let stop_all = || {
            for (name, call) in calls {
                let most = peak(|| {
                    assert_eq!(
                        Limits::new().memory(LIMIT).run(call),
                        Err(Stopped::Memory),
                        "{name}"
                    )
                });
                assert!(most < LIMIT + 8 * MIB, "{name} took {most} bytes");
            }
            // The workers hand their lists back when they are idle.
            thread::sleep(Duration::from_millis(300));
        };
        let left = growth(stop_all);
        assert!(left < 2 * SLACK, "{left} bytes");
    });
}

#[test]
fn the_stack_counts_as_memory() {
    alone(|| {
        assert_eq!(
            Limits::new().memory(8 * MIB).run(|| hostile::depth(ENDLESS)),
            Err(Stopped::Stack)
        );
        #[cfg(target_os = "linux")]
        assert!(crate::status("VmHWM") < 40_000);
        lungo_rt::set_stack_size(4 * MIB);
        assert_eq!(Limits::new().run(|| hostile::nest(ENDLESS)), Err(Stopped::Stack));
    });
}

#[test]
fn lean_cannot_catch_a_stop_and_it_prints_nothing() {
    let printed = alone(|| {
        std::panic::set_hook(Box::new(|panic| println!("{panic}")));
        let call = || {
            hostile::stubborn(ENDLESS, || {
                println!("Lean went on");
                Ok(())
            })
        };
        assert_eq!(briefly().run(call), Err(Stopped::Time));
    });
    assert!(printed.is_none_or(|text| text.is_empty()));
}

#[test]
fn nested_limits_only_tighten() {
    let lax = Limits::new().time(Duration::from_secs(600)).memory(1 << 30);
    let mut inner = Ok(0);
    let outer = briefly().run(|| (inner = lax.run(|| hostile::spin(ENDLESS)), hostile::spin(1)));
    assert_eq!((inner, outer), (Err(Stopped::Time), Err(Stopped::Time)));
    let small = Limits::new().memory(MIB);
    assert_eq!(small.run(|| lax.run(|| hostile::range(ENDLESS))), Ok(Err(Stopped::Memory)));
    let goes_on = || (briefly().run(|| hostile::spin(ENDLESS)), hostile::fib(10u8));
    assert_eq!(lax.run(goes_on), Ok((Err(Stopped::Time), 55u8.into())));
}

#[test]
fn limits_work_inside_a_callback_and_through_one() {
    let inside = || {
        assert_eq!(briefly().run(|| hostile::spin(ENDLESS)), Err(Stopped::Time));
        Ok(())
    };
    assert_eq!(hostile::stubborn(3, inside), Ok(hostile::spin(3)));
    let through = || hostile::stubborn(3, || Ok(_ = hostile::spin(ENDLESS)));
    assert_eq!(briefly().run(through), Err(Stopped::Time));
    // A callback that swallows the stop does not end it.
    let swallow = || Ok(_ = std::panic::catch_unwind(|| hostile::spin(ENDLESS)));
    assert_eq!(briefly().run(|| hostile::stubborn(3, swallow)), Err(Stopped::Time));
}

#[test]
fn a_call_that_is_too_late_does_not_start() {
    let (cancel, effects) = (Cancel::new(), Arc::new(AtomicUsize::new(0)));
    cancel.cancel();
    for (limits, reason) in [
        (Limits::new().cancel(&cancel), Stopped::Cancelled),
        (Limits::new().time(Duration::ZERO), Stopped::Time),
    ] {
        let effects = effects.clone();
        let call = || hostile::pledge(move |_| Ok(_ = effects.fetch_add(1, Relaxed)));
        assert_eq!(limits.run(call), Err(reason));
    }
    assert_eq!(effects.load(Relaxed), 0);
}

#[test]
fn tasks_keep_the_limits_of_the_run_that_started_them() {
    alone(|| {
        let cancel = Cancel::new();
        let start = || Vec::from_iter((0..64).map(|_| hostile::spin_later(ENDLESS)));
        let tasks = Limits::new().cancel(&cancel).run(start).unwrap();
        cancel.cancel();
        assert_eq!(hostile::spin_later(3).wait(), hostile::spin(3));
        assert!(panic_of(|| tasks[0].wait()).contains("it was cancelled"));
        assert_eq!(Limits::new().run(|| tasks[63].wait()), Err(Stopped::Cancelled));

        let mut tasks = Vec::new();
        let fails = || (tasks = start(), hostile::replicated(u128::MAX));
        assert_eq!(Limits::new().run(fails), Err(Stopped::Memory));
        assert_eq!(hostile::spin_later(3).wait(), hostile::spin(3), "a failed run stops its tasks");
    });
}

#[test]
fn a_constant_and_a_thunk_are_computed_again() {
    alone(|| {
        assert_eq!(Limits::new().memory(MIB).run(|| hostile::entry(7u8)), Err(Stopped::Memory));
        assert_eq!(hostile::entry(199_999u32), "199999");
        let _ = Limits::new().time(Duration::from_millis(2)).run(|| hostile::background_result(0));
        assert_eq!(hostile::background_result(0), hostile::spin(3_000_000));
        let (local, shared) =
            (hostile::Later::of(3_000_000), Shared::new(hostile::Later::of(3_000_000)));
        for later in [&local, &*shared] {
            let outcome = Limits::new().time(Duration::from_micros(300)).run(|| later.get());
            assert!(outcome == Err(Stopped::Time) || outcome == Ok(hostile::spin(3_000_000)));
            assert_eq!(later.get(), hostile::spin(3_000_000));
        }
    });
}

#[test]
fn a_kept_value_is_not_charged_to_a_call() {
    let names = Kept::new(&vec!["a name".to_owned(); 200_000]);
    assert_eq!(
        Limits::new().memory(MIB).run(|| hostile::power_later(&names, 1u8)),
        Ok(200_003u32.into())
    );
}

#[test]
fn a_mutex_that_is_held_briefly_is_not_poisoned() {
    // A thread that loses its core for the whole grace does poison it.
    let survives = |_: &u32| {
        let ledger = hostile::Ledger::new();
        assert_eq!(
            Limits::new().time(Duration::from_micros(500)).run(|| ledger.shuffle()),
            Err(Stopped::Time)
        );
        std::panic::catch_unwind(|| assert_eq!(ledger.balance(), Ok((100u8.into(), 0u8.into()))))
            .is_ok()
    };
    assert!((0..40).filter(survives).count() >= 30);
}

#[test]
fn destructors_may_call_lean_during_a_stop() {
    struct Farewell(mpsc::Sender<lungo_rt::Nat>);
    impl Drop for Farewell {
        fn drop(&mut self) {
            self.0.send(hostile::fib(10u8)).unwrap();
        }
    }

    let (sender, answers) = mpsc::channel();
    let in_lean = Mutex::new(Farewell(sender.clone()));
    let call = || {
        let _in_rust = (Farewell(sender), hostile::doubled(3u8));
        hostile::stubborn(ENDLESS, move || {
            drop(in_lean.lock());
            Ok::<_, IoError>(())
        })
    };
    assert_eq!(briefly().run(call), Err(Stopped::Time));
    assert_eq!(Vec::from_iter(answers), [55u8.into(), lungo_rt::Nat::from(55u8)]);
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_time_limit_starts_a_thread() {
    alone(|| {
        let before = crate::status("Threads");
        let limits = Limits::new().memory(MIB).cancel(&Cancel::new());
        assert_eq!(limits.run(|| hostile::range(ENDLESS)), Err(Stopped::Memory));
        assert_eq!(crate::status("Threads"), before);
        assert_eq!(briefly().run(|| hostile::spin(ENDLESS)), Err(Stopped::Time));
        assert_eq!(crate::status("Threads"), before + 1);

        // SAFETY: the child runs only the call, and exits.
        unsafe {
            let (child, mut status) = (libc::fork(), 1);
            if child == 0 {
                libc::_exit(briefly().run(|| hostile::spin(ENDLESS)).is_ok().into());
            }
            assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
        }
        while crate::status("Threads") > before {
            thread::sleep(Duration::from_millis(50));
        }
    });
}
