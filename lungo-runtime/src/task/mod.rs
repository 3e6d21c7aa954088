//! Lean's tasks and promises, and the threads that run them.
//!
//! A `Task` object is a finished value or a `Node`, which queues and other tasks can hold without
//! keeping the object alive. So a pure task whose object is dropped is never run, as in native Lean.
//! No Lean value is released, and no Lean code is run, while a lock of this module is held.

mod context;
pub(crate) mod held;
pub(crate) mod locks;
mod node;
mod pool;
mod promise;
mod public;
mod wait;

pub(crate) use context::{
    HEARTBEATS, canceled, main_is_running, run_as_main, thread_token, under_main,
};
pub use node::TaskObject;
pub(crate) use node::{Priority, Step};
pub(crate) use pool::blocking;
pub use promise::Promise;
pub use public::Task;
pub(crate) use wait::wait_any;
