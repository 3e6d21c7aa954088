//! What stays in Lean's memory under `edition = 2`: the buffers and opaque values of externs, and indices.

mod externs;
mod indices;
