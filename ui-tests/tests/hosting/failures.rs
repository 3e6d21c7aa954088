//! A call that fails, with no `Limits`, releases what it held and poisons what it was changing.

use crate::counting::{MIB, SLACK, growth};
use crate::{alone, hostile, panic_of};
use lungo_rt::{IoError, Kept, Limits, Shared};
use std::sync::mpsc;
use std::time::Duration;

const ABSURD: u64 = 1 << 40;

fn fail() -> Result<(), IoError> {
    panic!("the first failure")
}

fn quietly() {
    std::panic::set_hook(Box::new(|panic| {
        if panic.to_string().contains("assert")
            || panic.location().unwrap().file().contains("failures")
        {
            eprintln!("{panic}");
        }
    }));
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_frees_it() {
    alone(|| {
        assert_eq!(hostile::range(3u8), 3);
        crate::limit_address_space(crate::status("VmSize") + 100_000);
        let left = growth(|| {
            for _ in 0..2 {
                assert!(panic_of(|| hostile::range(ABSURD)).contains("out of memory"));
                assert!(panic_of(|| hostile::doubled_text(60u8)).contains("out of memory"));
                assert_eq!(hostile::range(300_000u32), 300_000);
            }
        });
        assert!(left < SLACK, "{left} bytes");
    });
}

#[test]
fn running_out_of_stack_frees_what_its_frames_held() {
    alone(|| {
        lungo_rt::set_stack_size(32 * MIB);
        let left = growth(|| {
            (0..3).for_each(|_| assert!(panic_of(|| hostile::nest(ABSURD)).contains("overflowed")))
        });
        assert!(left < SLACK, "{left} bytes");
    });
}

#[test]
fn a_panic_in_a_task_frees_a_kept_argument() {
    alone(|| {
        quietly();
        let left = growth(|| {
            for _ in 0..12 {
                let names = Kept::new(&vec!["a name".to_owned(); 30_000]);
                assert!(
                    panic_of(|| hostile::power_later(&names, ABSURD))
                        .contains("exponent is too big")
                );
            }
        });
        assert!(left < SLACK + 4 * MIB, "{left} bytes");
    });
}

#[test]
fn a_file_is_closed_and_unlocked() {
    assert_eq!(panic_of(|| hostile::with_file("lean/lakefile.toml", fail)), "the first failure");
    // A child of another test may have the file for a moment, until it starts its program.
    std::fs::File::open("lean/lakefile.toml").unwrap().lock().unwrap();
}

#[test]
fn a_mutex_is_poisoned_and_names_the_first_failure() {
    let ledger = hostile::Ledger::new();
    assert!(ledger.transfer(|| Err(IoError::new("Lean's own errors poison nothing"))).is_err());
    assert_eq!(panic_of(|| ledger.transfer(fail)), "the first failure");
    assert!(panic_of(|| hostile::power_bits(3u8, ABSURD)).contains("exponent"));
    for _ in 0..2 {
        let expected =
            "a Lean mutex is poisoned, because a call that held it failed: the first failure";
        assert_eq!(panic_of(|| ledger.balance()), expected);
    }

    let ledger = hostile::Ledger::new();
    let endless = || ledger.transfer(|| Ok(_ = hostile::spin(u64::MAX >> 2)));
    assert!(Limits::new().time(Duration::from_millis(200)).run(endless).is_err());
    assert!(panic_of(|| ledger.balance()).ends_with("it ran out of time"));
}

#[test]
fn an_emptied_reference_names_the_failure() {
    let (local, shared) = (hostile::Counter::new(), Shared::new(hostile::Counter::new()));
    for counter in [&local, &*shared] {
        assert_eq!(counter.raise(2u8), 9);
        panic_of(|| counter.raise(ABSURD));
        let message = panic_of(|| counter.raise(2u8));
        assert!(
            message.contains("has no value") && message.contains("exponent is too big"),
            "{message}"
        );
    }
    let elsewhere = std::thread::spawn(move || panic_of(|| shared.raise(2u8)));
    assert!(elsewhere.join().unwrap().contains("exponent is too big"));
}

#[test]
fn a_shared_handle_names_the_failure_of_its_update() {
    let mut shared = Shared::new(hostile::Counter::new());
    let late = Limits::new().time(Duration::ZERO);
    assert!(late.run(|| shared.update(|counter| counter)).is_err());
    assert_eq!(shared.raise(1u8), 3, "an update that does not start loses nothing");
    panic_of(|| shared.update(|counter| (fail(), counter).1));
    assert!(panic_of(|| shared.raise(1u8)).ends_with("in `update`: the first failure"));
}

#[test]
fn a_promise_is_dropped() {
    let (sender, tasks) = mpsc::channel();
    panic_of(|| hostile::pledge(move |task| (sender.send(task), fail()).1));
    assert_eq!(tasks.recv().unwrap().wait(), None);
}

#[test]
fn streams_are_put_back() {
    let printed = alone(|| {
        panic_of(|| hostile::silently(fail));
        hostile::say("heard").unwrap();
    });
    assert!(printed.is_none_or(|text| text == "heard\n"));
}

#[test]
fn a_result_that_cannot_be_copied_names_keep() {
    alone(|| {
        let left = growth(|| {
            assert!(panic_of(|| hostile::doubled(40u8)).contains("list the function under `keep`"));
            assert!(
                panic_of(|| hostile::cube(100_000u32)).contains("list the function under `keep`")
            );
        });
        assert!(left < SLACK, "{left} bytes");
        assert_eq!(hostile::cube(210u8)[209][209].len(), 210, "sharing alone is no fault");
    });
}
