//! Lean's tasks and promises, and the threads that run them.
//!
//! A `Task` object is a finished value, or points to a `Node`, which queues and other tasks can hold
//! without keeping the object alive. So a pure task whose object is dropped is never run, as in native
//! Lean, and a finished task is four words. Nodes are external objects too, so a chain of tasks or of nodes is dropped
//! without recursion. No Lean value is freed, and no Lean code is run, while a lock of this module is held.

mod context;
pub(crate) mod locks;
mod node;
mod object;
mod pool;
mod promise;
mod wait;

pub(crate) use context::{HEARTBEATS, canceled, main_is_running, run_as_main};
pub(crate) use node::Priority;
pub use object::TaskObject;
pub use promise::Promise;
pub(crate) use wait::{Ticket, wait_any};

/// The kind of a `Task`.
pub(crate) type Task = crate::object::Ext<TaskObject>;
