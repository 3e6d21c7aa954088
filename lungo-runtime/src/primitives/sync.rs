//! Mutexes and condition variables.

use super::primitives;
use crate::object::hold::{note_held, note_released};
use crate::object::{Ext, Own, Ref};
use crate::stop;
use crate::task::locks::{BaseMutex, Condvar, Lock, RecursiveMutex, SharedMutex};

/// Notes an attempt to take a lock, if it succeeded. If the lock is poisoned, or the call is stopped already, this
/// lets go again and unwinds.
fn took<L: Lock>(lock: Ref<'_, Ext<L>>, taken: bool) -> bool {
    if !taken {
        return false;
    }
    note_held(lock);
    let poison = lock.get().poison().get();
    if poison.is_none() && stop::word() == 0 {
        return true;
    }
    note_released(lock);
    lock.get().release();
    match poison {
        Some(cause) => panic!("a Lean mutex is poisoned, because a call that held it failed: {cause}"),
        None => stop::raise(),
    }
}

primitives! {
    all [Feature(Std)];

    "lean_io_basemutex_new" => fn mutex() -> Own<Ext<BaseMutex>> {
        Own::external(BaseMutex::default())
    }

    "lean_io_basemutex_lock" => fn lock(mutex: Ref<'_, Ext<BaseMutex>>) {
        mutex.get().lock();
        took(mutex, true);
    }

    "lean_io_basemutex_try_lock" => fn try_lock(mutex: Ref<'_, Ext<BaseMutex>>) -> bool {
        took(mutex, mutex.get().try_lock())
    }

    "lean_io_basemutex_unlock" => fn unlock(mutex: Ref<'_, Ext<BaseMutex>>) {
        note_released(mutex);
        mutex.get().unlock();
    }

    "lean_io_condvar_new" => fn condvar() -> Own<Ext<Condvar>> {
        Own::external(Condvar::default())
    }

    "lean_io_condvar_wait" => fn wait(condvar: Ref<'_, Ext<Condvar>>, mutex: Ref<'_, Ext<BaseMutex>>) {
        let held = note_released(mutex);
        condvar.get().wait(mutex.get());
        took(mutex, held || mutex.get().poison().get().is_some());
    }

    "lean_io_condvar_notify_one" => fn notify_one(condvar: Ref<'_, Ext<Condvar>>) {
        condvar.get().notify_one();
    }

    "lean_io_condvar_notify_all" => fn notify_all(condvar: Ref<'_, Ext<Condvar>>) {
        condvar.get().notify_all();
    }

    "lean_io_baserecmutex_new" => fn recursive() -> Own<Ext<RecursiveMutex>> {
        Own::external(RecursiveMutex::default())
    }

    "lean_io_baserecmutex_lock" => fn recursive_lock(mutex: Ref<'_, Ext<RecursiveMutex>>) {
        let wait = |mutex: &BaseMutex| {
            mutex.lock();
            true
        };
        took(mutex, mutex.get().enter(wait));
    }

    "lean_io_baserecmutex_try_lock" => fn recursive_try_lock(mutex: Ref<'_, Ext<RecursiveMutex>>) -> bool {
        took(mutex, mutex.get().enter(BaseMutex::try_lock))
    }

    "lean_io_baserecmutex_unlock" => fn recursive_unlock(mutex: Ref<'_, Ext<RecursiveMutex>>) {
        note_released(mutex);
        mutex.get().unlock();
    }

    "lean_io_basesharedmutex_new" => fn shared() -> Own<Ext<SharedMutex>> {
        Own::external(SharedMutex::default())
    }

    "lean_io_basesharedmutex_read" => fn read(mutex: Ref<'_, Ext<SharedMutex>>) {
        mutex.get().lock(false);
        took(mutex, true);
    }

    "lean_io_basesharedmutex_try_read" => fn try_read(mutex: Ref<'_, Ext<SharedMutex>>) -> bool {
        took(mutex, mutex.get().try_lock(false))
    }

    "lean_io_basesharedmutex_unlock_read" => fn unlock_read(mutex: Ref<'_, Ext<SharedMutex>>) {
        note_released(mutex);
        mutex.get().unlock(false);
    }

    "lean_io_basesharedmutex_write" => fn write(mutex: Ref<'_, Ext<SharedMutex>>) {
        mutex.get().lock(true);
        took(mutex, true);
    }

    "lean_io_basesharedmutex_try_write" => fn try_write(mutex: Ref<'_, Ext<SharedMutex>>) -> bool {
        took(mutex, mutex.get().try_lock(true))
    }

    "lean_io_basesharedmutex_unlock_write" => fn unlock_write(mutex: Ref<'_, Ext<SharedMutex>>) {
        note_released(mutex);
        mutex.get().unlock(true);
    }
}
