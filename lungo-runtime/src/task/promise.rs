//! `IO.Promise`.

use super::Task;
use super::node::{self, Node};
use crate::object::{Ext, Opaque, Own, Shared};

/// The right to finish a task. Dropping it unresolved finishes the task with `none`, unless its `main`
/// has met what ends a native process. Then those who wait end too.
///
/// Resolving or dropping it runs the `sync` continuations there and then, so hold no lock.
pub struct Promise(Shared<Task>);

impl Opaque for Promise {}

impl Promise {
    /// An unresolved `IO.Promise`.
    pub(crate) fn object() -> Own<Ext<Promise>> {
        Own::external(Promise(Node::promised().share()))
    }

    /// The `Task (Option α)`.
    pub(crate) fn task(&self) -> Own<Task> {
        self.0.lend().to_own()
    }

    #[cfg(feature = "net")]
    pub(crate) fn is_resolved(&self) -> bool {
        self.0.lend().get().is_finished()
    }

    /// Only the first call has an effect. Any thread may make it.
    pub(crate) fn resolve(&self, value: Own) {
        if let Some(node) = self.0.lend().get().node() {
            node.lend().get().resolve(Own::option(Some(value)).share());
        }
    }
}

impl Drop for Promise {
    fn drop(&mut self) {
        let Some(node) = self.0.lend().get().node() else { return };
        match node.lend().get().context.run.as_ref().and_then(|run| run.fatal()) {
            Some(panic) => node::fail(node, &panic),
            None => node.lend().get().resolve(Own::option(None::<Own>).share()),
        }
    }
}
