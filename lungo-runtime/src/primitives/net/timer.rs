//! `Std.Internal.UV.Timer` and `Loop`.

use super::finish;
use super::reactor::{self, Handle, Source};
use super::reply::Outbox;
use super::trigger::{Phase, Trigger};
use crate::io::{Release, ok};
use crate::object::{Ext, Own, Ref};
use crate::primitives::primitives;
use std::time::{Duration, Instant};

/// A `Timer`.
pub struct Clock {
    trigger: Trigger,
    period: Duration,
    /// When it fires if it is running, unless that is never.
    due: Option<Instant>,
}

type Timer = Ext<Handle<Clock>>;

impl Clock {
    fn wind(&mut self) {
        self.due = Instant::now().checked_add(self.period);
    }
}

impl Source for Clock {
    fn advance(&mut self, outbox: &mut Outbox) {
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.trigger.fire(Own::UNIT, outbox);
            if !self.period.is_zero() {
                self.wind();
            }
        }
    }

    fn is_waiting(&self) -> bool {
        self.trigger.phase == Phase::Running
    }

    fn deadline(&self) -> Option<Instant> {
        self.due.filter(|_| self.is_waiting())
    }
}

primitives! {
    all [Feature(Net)];

    "lean_uv_timer_mk" => fn new(release: &'static Release, milliseconds: u64, repeating: bool) -> Own {
        let period = Duration::from_millis(milliseconds.max(u64::from(repeating && release.keeps_ticking())));
        let clock = Clock { trigger: Trigger::new(repeating), period, due: None };
        finish(release, Handle::new(|_| Ok(clock)).map(Own::external))
    }

    "lean_uv_timer_next" => fn next(timer: Ref<'_, Timer>) -> Own {
        ok(timer.get().with(|clock, _| {
            match clock.trigger.phase {
                Phase::Initial if clock.trigger.repeating => clock.due = Some(Instant::now()),
                Phase::Initial => clock.wind(),
                Phase::Running | Phase::Finished => {}
            }
            clock.trigger.next()
        }))
    }

    "lean_uv_timer_reset" => fn reset(timer: Ref<'_, Timer>) -> Own {
        timer.get().with(|clock, _| clock.wind());
        ok(())
    }

    "lean_uv_timer_cancel" => fn cancel(timer: Ref<'_, Timer>) -> Own {
        timer.get().with(|clock, outbox| clock.trigger.cancel(outbox));
        ok(())
    }

    "lean_uv_timer_stop" => fn stop(timer: Ref<'_, Timer>) -> Own {
        timer.get().with(|clock, outbox| clock.trigger.stop(outbox));
        ok(())
    }

    "lean_uv_event_loop_alive" => fn loop_alive() -> bool {
        reactor::is_alive()
    }

    /// The options tune libuv for profilers, and change nothing that a program can see.
    "lean_uv_event_loop_configure" => fn configure_loop(_options: Ref<'_>) {}

    /// From 4.36 it is an `IO` action, and no longer a `BaseIO` one.
    "lean_uv_event_loop_configure.later" => fn configure_loop_later(_options: Ref<'_>) -> Own {
        ok(())
    }
}
