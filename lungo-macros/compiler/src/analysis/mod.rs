//! What can be learnt of a function or a program without changing it.

mod definitions;
mod depth;
mod dominance;
mod graph;
mod last_calls;
mod liveness;
mod loops;

pub use definitions::Definitions;
pub use depth::Depth;
pub use dominance::{Dominance, Visit};
pub use graph::Components;
pub use last_calls::cyclic_last_calls;
pub use liveness::Liveness;
pub use loops::loops;
