//! Decides how each function is laid out in Rust: how its blocks nest, which variables share a register,
//! and which turns of a loop skip its first test. The checker sees these decisions before they are written.

mod head;
mod nesting;
mod registers;

use crate::ssa::{FnId, Function, Program};
pub use head::Head;
pub use nesting::Nesting;
pub use registers::{Bank, Register, Registers};
use std::collections::BTreeMap;

pub struct Frame {
    pub nesting: Nesting,
    /// The test at the start of its loop, if turns may skip that.
    pub head: Option<Head>,
    pub registers: Registers,
}

/// The frame of each reachable function.
pub type Frames = BTreeMap<FnId, Frame>;

impl Frame {
    pub fn new(function: &Function, id: FnId) -> Frame {
        let nesting = Nesting::new(function);
        let head = Head::of(function, id, &nesting);
        let pinned = head.as_ref().map_or(&[][..], |head| &head.bound);
        Frame { registers: Registers::new(function, &nesting.order, pinned), nesting, head }
    }
}

pub fn frames(program: &Program) -> Frames {
    program.reachable().into_iter().map(|id| (id, Frame::new(&program.functions[id], id))).collect()
}
