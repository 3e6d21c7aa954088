//! One run of `Limits`, which its thread and its tasks share.

use super::timer::{Alarm, Time};
use crate::platform::{Place, Site};
use crate::stop::{Cancel, Limits, Stopped};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicPtr, AtomicU8, Ordering};
use std::time::Instant;
use std::{iter, ptr};

const REASONS: [Stopped; 4] = [Stopped::Time, Stopped::Memory, Stopped::Stack, Stopped::Cancelled];

/// What the clones of a `Cancel` share.
#[derive(Clone, Default)]
pub(in crate::stop) struct Switch(Arc<AtomicBool>);

impl Switch {
    pub(in crate::stop) fn turn_on(&self) {
        if !self.0.swap(true, Ordering::SeqCst) {
            super::seats::sweep_until_done();
        }
    }

    pub(in crate::stop) fn is_on(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}

pub(super) struct Scope {
    /// The run that this one is inside.
    outer: Option<Arc<Scope>>,
    deadline: Option<(Instant, Alarm)>,
    cancel: Option<Cancel>,
    memory: Option<usize>,
    /// The bytes that it has taken, less those that it has freed.
    used: AtomicIsize,
    /// Its place in [`REASONS`] once it has been stopped, and until then beyond them.
    reason: AtomicU8,
    /// Null, or the `&'static Place` that was noted first after it was stopped.
    site: AtomicPtr<Place>,
}

impl Scope {
    pub(super) fn new(limits: &Limits, outer: Option<Arc<Scope>>) -> Scope {
        let scope = Scope {
            outer,
            deadline: limits.time.and_then(|Time(limit, alarm)| Some((Instant::now().checked_add(limit)?, alarm))),
            cancel: limits.cancel.clone(),
            memory: limits.memory,
            used: AtomicIsize::new(0),
            reason: AtomicU8::new(u8::MAX),
            site: AtomicPtr::default(),
        };
        if limits.time.is_some_and(|time| time.0.is_zero()) {
            scope.stop(Stopped::Time);
        }
        scope
    }

    /// This scope, and those around it.
    fn chain(&self) -> impl Iterator<Item = &Scope> {
        iter::successors(Some(self), |scope| scope.outer.as_deref())
    }

    /// Records `reason`, unless there is one already. Its threads learn of it at the next sweep.
    pub(super) fn stop(&self, reason: Stopped) {
        let reason = if self.is_cancelled() { Stopped::Cancelled } else { reason };
        let place = REASONS.iter().position(|&known| known == reason).unwrap_or(0) as u8;
        let _ = self.reason.compare_exchange(u8::MAX, place, Ordering::SeqCst, Ordering::SeqCst);
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    /// Why it is stopped. Once it has a reason, it always has one.
    pub(super) fn reason(&self) -> Option<Stopped> {
        self.chain().find_map(|scope| {
            let recorded = REASONS.get(usize::from(scope.reason.load(Ordering::SeqCst)));
            recorded.copied().or_else(|| scope.is_cancelled().then_some(Stopped::Cancelled))
        })
    }

    /// Gives `place` to each scope of the chain that is stopped and has none.
    #[inline]
    pub(super) fn note(&self, place: &'static Place) {
        #[cold]
        #[inline(never)]
        fn first(scope: &Scope, place: *mut Place) {
            for scope in scope.chain().filter(|scope| scope.reason().is_some()) {
                let _ = scope.site.compare_exchange(ptr::null_mut(), place, Ordering::SeqCst, Ordering::SeqCst);
            }
        }

        if self.site().is_none() {
            first(self, ptr::from_ref(place).cast_mut());
        }
    }

    #[inline]
    pub(super) fn site(&self) -> Site {
        // SAFETY: only `note` stores a pointer, and that is of a `&'static Place`.
        unsafe { self.site.load(Ordering::SeqCst).as_ref() }
    }

    pub(super) fn deadline(&self) -> Option<(Instant, Alarm)> {
        self.chain().filter_map(|scope| scope.deadline).min_by_key(|deadline| deadline.0)
    }

    /// Stops each scope of the chain whose time has run out.
    pub(super) fn expire(&self, now: Instant) {
        let late = self.chain().filter(|scope| scope.deadline.is_some_and(|it| it.0 <= now));
        late.for_each(|scope| scope.stop(Stopped::Time));
    }

    /// Whether something other than its own use of memory can stop it.
    pub(super) fn can_be_interrupted(&self) -> bool {
        self.chain().any(|scope| scope.deadline.is_some() || scope.cancel.is_some())
    }

    pub(super) fn memory_limit(&self) -> Option<usize> {
        self.chain().filter_map(|scope| scope.memory).min()
    }

    pub(super) fn count(&self, bytes: isize) {
        let metered = self.chain().filter(|scope| scope.memory.is_some());
        metered.for_each(|scope| _ = scope.used.fetch_add(bytes, Ordering::Relaxed));
    }

    /// The scopes of the chain that hold more than `slack` bytes above their limits.
    pub(super) fn over_budget(&self, slack: usize) -> impl Iterator<Item = &Scope> {
        self.chain().filter(move |scope| {
            let used = usize::try_from(scope.used.load(Ordering::Relaxed)).unwrap_or(0);
            scope.memory.is_some_and(|limit| used > limit.saturating_add(slack))
        })
    }
}
