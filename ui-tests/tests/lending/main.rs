//! What stays in Lean's memory: `Kept` values, the buffers and opaque values of externs, and indices.
//!
//! `scripts/check-memory` also runs these under Valgrind and ThreadSanitizer, which are what would see a
//! part of a value being used after it was freed.

mod externs;
mod indices;
mod kept;
