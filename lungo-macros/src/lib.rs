//! The `lean_module!` macro.

mod load;
mod rustdoc;
