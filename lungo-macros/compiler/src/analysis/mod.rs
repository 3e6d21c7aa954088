//! What can be learnt of a function or a program without changing it.

mod addresses;
mod arms;
mod blaming;
mod bounded;
mod definitions;
mod depth;
mod dominance;
mod effects;
mod failing;
mod graph;
mod inner_loops;
mod last_calls;
mod liveness;
mod loops;
mod measuring;
mod rarity;
mod repetition;
mod stopping;

pub use addresses::reads_addresses;
pub use arms::Arms;
pub use blaming::takes_site;
pub use bounded::bounded_turns;
pub use definitions::Definitions;
pub use depth::Depth;
pub use dominance::Dominance;
pub use effects::Effects;
pub use failing::Failing;
pub use graph::Components;
pub use inner_loops::inner_loops;
pub use last_calls::cyclic_last_calls;
pub use liveness::Liveness;
pub use loops::{loops, recursions};
pub use measuring::{guessed_blocks, length_test};
pub use rarity::rare_blocks;
pub use repetition::called_often;
pub use stopping::Stopping;
