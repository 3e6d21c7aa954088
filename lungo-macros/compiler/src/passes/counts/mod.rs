//! Makes reference counting cheaper. Each step looks at one function, and changes no value.

mod cancel;
mod consume;
mod forms;
mod fuse;
mod held;
mod lent;
mod retained;
mod shared;
mod sink;
mod stores;
mod tokens;

use crate::ssa::Function;

/// Brings each `Inc` to the `Dec` that undoes it, and removes both.
pub fn cancel(function: &mut Function) {
    shared::run(function);
    tokens::run(function);
    lent::run(function);
    sink::run(function);
    cancel::run(function);
    retained::run(function);
}

/// Lets an object that dies hand over its fields or its memory, and gives each count that is left its
/// cheapest form.
pub fn cheapen(function: &mut Function) {
    fuse::run(function);
    consume::run(function);
    stores::run(function);
    forms::run(function);
}
