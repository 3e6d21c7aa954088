//! The form in which code is optimised, checked and emitted: acyclic graphs of blocks in SSA form.
//!
//! Compared with Bridge IR, erased parameters are gone, externs are resolved, constants are static where they
//! can be, a function may return several values, and every loop is an explicit tail call.

mod copies;
mod data;
mod digits;
mod function;
mod ids;
mod literals;
mod natural;
mod op;
pub mod parse;
mod program;
mod text;
mod types;
mod witness;

pub use data::{Data, Static};
pub use digits::always_fits;
pub use function::{
    Block, CONS, End, Function, Guard, Inst, Mode, PAIR, Position, Role, SOME, Switch, fieldless,
    release_order,
};
pub use ids::{FnId, Id, Label, StaticId, Table, Var};
pub use natural::Natural;
pub use op::{Atom, Op, PORTABLE, Slot};
pub use program::{Main, Program, Roots};
pub use types::{ITEMS, Layout, MAX_LIMBS, Type};
pub use witness::{Origin, Recipe, Returns, Unfolded, Witness};
