//! `Task` and `IO.Promise`.

use super::primitives;
use crate::object::{Closure, Ext, Own, Ref};
use crate::task::{self, Priority, Promise, Step, TaskObject};

type Task = Ext<TaskObject>;

/// `Task.Priority.max`.
const MAX_PRIORITY: usize = 8;

fn place(priority: Ref<'_>, sync: bool) -> Priority {
    match priority.raw() {
        _ if sync => Priority::Sync,
        level if level.is_tagged() && level.untag() <= MAX_PRIORITY => {
            Priority::Pool(level.untag() as u8)
        }
        _ => Priority::Dedicated,
    }
}

/// Declares the primitives that start a task. Each is unsafe because it trusts the function's type.
macro_rules! starters {
    ($($symbol:literal => $name:ident $params:tt $step:expr, $place:expr;)*) => {
        /// The primitives that create a task which runs a function.
        pub mod start {
            use super::*;

            primitives! {
            all [];

            $(
                $symbol => unsafe fn $name $params -> Own<Task> {
                    // SAFETY: Lean's declaration gives the function this type.
                    unsafe { TaskObject::start($step, $place) }
                }
            )*}
        }
    };
}

starters! {
    "lean_task_spawn" => spawn(function: Own<Closure>, priority: Ref<'_>)
        Step { function, source: None, io: false, binds: false }, place(priority, false);
    "lean_io_as_task" => spawn_io(function: Own<Closure>, priority: Ref<'_>)
        Step { function, source: None, io: true, binds: false }, place(priority, false);
    "lean_task_map" => map(function: Own<Closure>, task: Own<Task>, priority: Ref<'_>, sync: bool)
        Step { function, source: Some(task), io: false, binds: false }, place(priority, sync);
    "lean_io_map_task" => map_io(function: Own<Closure>, task: Own<Task>, priority: Ref<'_>, sync: bool)
        Step { function, source: Some(task), io: true, binds: false }, place(priority, sync);
    "lean_task_bind" => bind(task: Own<Task>, function: Own<Closure>, priority: Ref<'_>, sync: bool)
        Step { function, source: Some(task), io: false, binds: true }, place(priority, sync);
    "lean_io_bind_task" => bind_io(task: Own<Task>, function: Own<Closure>, priority: Ref<'_>, sync: bool)
        Step { function, source: Some(task), io: true, binds: true }, place(priority, sync);
}

primitives! {
    "lean_task_pure" => fn pure(value: Own) -> Own<Task> {
        TaskObject::pure(value)
    }

    "lean_task_get_own" | "lean_io_wait" => fn get(task: Own<Task>) -> Own {
        TaskObject::into_value(task)
    }

    /// # Safety
    /// `tasks` is a list of tasks.
    "lean_io_wait_any" => unsafe fn wait_any(tasks: Ref<'_>) -> Own {
        // SAFETY: as required.
        task::wait_any(unsafe { tasks.list::<Task>() }.map(Ref::get)).to_own()
    }

    "lean_io_cancel" => fn cancel(task: Ref<'_, Task>) {
        task.get().cancel();
    }

    "lean_io_check_canceled" => fn check_canceled() -> bool {
        task::canceled()
    }

    /// The constructors of `IO.TaskState` are `waiting`, `running` and `finished`.
    "lean_io_get_task_state" => fn state(task: Ref<'_, Task>) -> u8 {
        if task.get().is_finished() { 2 } else { u8::from(!task.get().is_waiting()) }
    }

    "lean_io_promise_new" => fn promise() -> Own<Ext<Promise>> {
        Promise::object()
    }

    "lean_io_promise_resolve" => fn resolve(value: Own, promise: Ref<'_, Ext<Promise>>) {
        promise.get().resolve(value);
    }

    "lean_io_promise_result_opt" => fn result(promise: Ref<'_, Ext<Promise>>) -> Own<Task> {
        promise.get().task()
    }

    /// Given `none`, native Lean blocks the thread for ever.
    ///
    /// # Safety
    /// `option` is an `Option`.
    "lean_option_get_or_block" => unsafe fn get_or_block(option: Own) -> Own {
        assert!(
            option.lend().tag() == 1,
            "Promise.result!: promise has been dropped without ever being resolved"
        );
        // SAFETY: it is `some`.
        let [value] = unsafe { option.into_fields() };
        value
    }
}
