//! `Task` and `IO.Promise`.

use super::primitives;
use crate::object::kind::{Function, List, Maybe};
use crate::object::{Ext, Own, Ref};
use crate::task::{self, Priority, Promise, Task, TaskObject};

/// `Task.Priority.max`.
const MAX_PRIORITY: usize = 8;

fn place(priority: Ref<'_>, sync: bool) -> Priority {
    match priority.raw() {
        _ if sync => Priority::Sync,
        level if level.is_odd() && level.untag() <= MAX_PRIORITY => {
            Priority::Pool(level.untag() as u8)
        }
        _ => Priority::Dedicated,
    }
}

primitives! {
    all [Feature(Std)];

    "lean_task_spawn" => fn spawn(function: Own<Function<1>>, priority: Ref<'_>) -> Own<Task> {
        TaskObject::spawn(function, false, place(priority, false))
    }

    "lean_io_as_task" => fn spawn_io(action: Own<Function<1>>, priority: Ref<'_>) -> Own<Task> {
        TaskObject::spawn(action, true, place(priority, false))
    }

    "lean_task_map" => fn map(function: Own<Function<1>>, task: Own<Task>, priority: Ref<'_>, sync: bool) -> Own<Task> {
        TaskObject::after(task, function, place(priority, sync))
    }

    "lean_io_map_task" => fn map_io(function: Own<Function<2>>, task: Own<Task>, priority: Ref<'_>, sync: bool) -> Own<Task> {
        TaskObject::after(task, function, place(priority, sync))
    }

    "lean_task_bind" => fn bind(task: Own<Task>, function: Own<Function<1, Task>>, priority: Ref<'_>, sync: bool) -> Own<Task> {
        TaskObject::after(task, function, place(priority, sync))
    }

    "lean_io_bind_task" => fn bind_io(task: Own<Task>, function: Own<Function<2, Task>>, priority: Ref<'_>, sync: bool) -> Own<Task> {
        TaskObject::after(task, function, place(priority, sync))
    }

    "lean_task_pure" => fn pure(value: Own) -> Own<Task> {
        TaskObject::pure(value)
    }

    "lean_task_get_own" | "lean_io_wait" => fn get(task: Own<Task>) -> Own {
        TaskObject::into_value(task)
    }

    "lean_io_wait_any" => fn wait_any(tasks: Ref<'_, List<Task>>) -> Own {
        task::wait_any(tasks.iter().map(|task| task.get())).to_own()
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
    "lean_option_get_or_block" => fn get_or_block(option: Own<Maybe>) -> Own {
        option.into_option().expect("Promise.result!: promise has been dropped without ever being resolved")
    }
}
