//! The `lean_module!` macro.
