//! Decides how each function is laid out in Rust: how its blocks nest, which variables share a register,
//! which iterations of a loop skip its first test, and where it polls. The checker sees these decisions before they are
//! written.

mod head;
mod nesting;
mod polls;
mod registers;

use crate::analysis::{Depth, Stopping};
use crate::ssa::{FnId, Function, Program};
pub use head::Head;
pub use nesting::Nesting;
pub use polls::{Exit, Poll, Polls};
pub use registers::{Bank, Register, Registers};
use std::collections::BTreeMap;

pub struct Frame {
    pub nesting: Nesting,
    /// The test at the start of the function's loop, if some iterations may skip it.
    pub head: Option<Head>,
    pub registers: Registers,
    /// The checker fills in what each poll's early return must release.
    pub polls: Polls,
}

/// The frame of each reachable function.
pub type Frames = BTreeMap<FnId, Frame>;

impl Frame {
    fn new(function: &Function, id: FnId, depth: &Depth, stopping: &Stopping) -> Frame {
        let nesting = Nesting::new(function);
        let head = Head::of(function, id, &nesting);
        let pinned = head.as_ref().map_or(&[][..], |head| &head.bound);
        let polls = polls::place(function, id, &nesting.order, depth, stopping);
        Frame { registers: Registers::new(function, &nesting.order, pinned), nesting, head, polls }
    }
}

pub fn frames(program: &Program, depth: &Depth, stopping: &Stopping) -> Frames {
    let frame = |id| (id, Frame::new(&program.functions[id], id, depth, stopping));
    program.reachable().into_iter().map(frame).collect()
}
