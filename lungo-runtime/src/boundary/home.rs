//! The copy of a kept value that belongs to one thread, which counts its objects without atomic operations.
//!
//! Only that thread may free such objects, since its handles may refer to them too. So the thread holds the
//! copy, and the kept value holds only a [`Home`] by which the thread finds it.

use crate::object::Own;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

/// Names a value. The thread that has its copy holds the one weak reference.
pub(super) struct Home(Option<Arc<()>>);

/// How many values have been dropped away from the thread that has their copy.
static ORPHANS: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
struct Copies {
    /// By the address of the weak reference, which no other value gets while that lives.
    held: BTreeMap<usize, (Weak<()>, Own)>,
    /// What `ORPHANS` was when this thread last looked for its own.
    orphans: usize,
}

thread_local! {
    static COPIES: RefCell<Copies> = RefCell::default();
}

/// Runs `action` on this thread's copies, unless the thread is ending. It first frees those of dropped values.
fn with_copies<T>(action: impl FnOnce(&mut Copies) -> Option<T>) -> Option<T> {
    let swept = |copies: &RefCell<Copies>| {
        // A copy is only data, so making or freeing one runs no code that could come back here.
        let (mut copies, orphans) = (copies.borrow_mut(), ORPHANS.load(Ordering::Acquire));
        if std::mem::replace(&mut copies.orphans, orphans) != orphans {
            copies.held.retain(|_, (value, _)| value.strong_count() > 0);
        }
        action(&mut copies)
    };
    COPIES.try_with(swept).ok().flatten()
}

impl Home {
    pub(super) fn new() -> Home {
        Home(Some(Arc::new(())))
    }

    /// This thread's copy, which it makes if no thread has one.
    pub(super) fn copy(&self, make: impl FnOnce() -> Own) -> Option<Own> {
        let name = self.0.as_ref()?;
        let key = Arc::as_ptr(name).addr();
        with_copies(|copies| {
            if Arc::weak_count(name) == 0 {
                copies.held.insert(key, (Arc::downgrade(name), make()));
            }
            Some(copies.held.get(&key)?.1.clone())
        })
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        let Some(name) = self.0.take().filter(|name| Arc::weak_count(name) > 0) else { return };
        with_copies(|copies| copies.held.remove(&Arc::as_ptr(&name).addr()));
        let is_elsewhere = Arc::weak_count(&name) > 0;
        drop(name);
        if is_elsewhere {
            ORPHANS.fetch_add(1, Ordering::Release);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::Str;
    use std::thread;

    fn text() -> Own {
        Own::<Str>::from_text("kept").any()
    }

    #[test]
    fn one_thread_at_a_time_has_the_copy() {
        let home = Home::new();
        let elsewhere =
            || thread::scope(|scope| scope.spawn(|| home.copy(text).is_some()).join().unwrap());
        assert!(elsewhere());
        let first = home.copy(text).unwrap();
        assert!(!elsewhere());
        assert!(home.copy(|| unreachable!()).unwrap().raw() == first.raw());
        assert!(!first.is_exclusive());
        drop(home);
        assert!(first.is_exclusive());
    }

    #[test]
    fn the_copy_of_a_value_dropped_elsewhere_goes_at_the_next_use_of_any() {
        let home = Home::new();
        let copy = home.copy(text).unwrap();
        thread::spawn(|| drop(home)).join().unwrap();
        assert!(!copy.is_exclusive());
        Home::new().copy(text);
        assert!(copy.is_exclusive());
    }
}
