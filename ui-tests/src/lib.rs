//! Modules whose generated documentation is under test: `cargo test` runs any doctest that gets into
//! it, and `cargo doc` warns of any broken link or stray HTML.

#![deny(rustdoc::all)]

/// Docstrings that are full of markup.
pub mod markup {
    lungo_rt::lean_module!("Markup");
}

/// Types that a test takes from this crate, through `with`.
#[allow(missing_docs)]
pub mod types {
    lungo_rt::lean_module!("Linking/Types");
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/macro.md")]
mod macro_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/types.md")]
mod types_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/io.md")]
mod io_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/hosting.md")]
mod hosting_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/debugging.md")]
mod debugging_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/targets.md")]
mod targets_page {}

/// An instance cannot hand out a shared type that is built on an instance which this invocation overrides.
/// Only a build sees that, and `misuse` only checks.
///
/// ```
#[doc = include_str!("overriding.in")]
/// fn main() { assert_eq!(here::any_of::<base::Row<u8>>().own(), 7) }
/// ```
///
/// ```compile_fail
#[doc = include_str!("overriding.in")]
/// fn main() { assert_eq!(here::any_of::<base::Row<bool>>().own(), 7) }
/// ```
#[cfg(doctest)]
struct Overriding;

/// A proof goes to another invocation's trait only if that one has the instances which the proof is about. Each
/// refused call would read out of bounds. The first example shows that they have no error of types.
///
/// ```
#[doc = include_str!("below.in")]
/// fn _unbuilt() {
///     pins::pick_below::<linking::Peg, f64>();
///     pins::pick_below::<pinning::Peg, f64>();
///     salted::pick_salted::<unsalted::Peg, lungo_rt::Nat>();
///     digits::pick_under::<flat::Peg, _>(lungo_rt::Fin::<10>::new(9).unwrap());
/// }
/// fn main() { assert_eq!(pins::pick_below::<pegs::Peg, lungo_rt::Nat>(), 1) }
/// ```
///
/// The importer overrides the instance.
///
/// ```compile_fail
#[doc = include_str!("below.in")]
/// fn main() { pins::pick_below::<linking::Peg, f64>(); }
/// ```
///
/// The same, where no shared type has that class as a parameter.
///
/// ```compile_fail
#[doc = include_str!("below.in")]
/// fn main() { pins::pick_below::<pinning::Peg, f64>(); }
/// ```
///
/// The other invocation overrides it, and the importer has that of Lean's library.
///
/// ```compile_fail
#[doc = include_str!("below.in")]
/// fn main() { salted::pick_salted::<unsalted::Peg, lungo_rt::Nat>(); }
/// ```
///
/// The other invocation has no such instance, but a third that shares its trait does.
///
/// ```compile_fail
#[doc = include_str!("below.in")]
/// fn main() { digits::pick_under::<flat::Peg, _>(lungo_rt::Fin::<10>::new(9).unwrap()); }
/// ```
#[cfg(doctest)]
struct Below;
