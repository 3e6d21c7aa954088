//! Checks a SAT solver's proof that a formula is unsatisfiable, with the LRAT checker that is
//! proved sound in Lean's standard library. [`lrat::refute`] shows the theorem.
//!
//! ```
//! use lrat_check::lrat::refute;
//!
//! // x and not x. Step 3 derives the empty clause from clauses 1 and 2.
//! let proof = b"3 0 1 2 0\n";
//! assert_eq!(refute("p cnf 1 2\n1 0\n-1 0\n", proof), Ok(()));
//!
//! // x and not y can both hold, so no proof will do.
//! assert!(refute("p cnf 2 2\n1 0\n-2 0\n", proof).is_err());
//! ```
//!
//! Lean's checker numbers the clauses itself, so a proof must number its steps without gaps.
//! `cadical --lrat` does.

#![forbid(unsafe_code)]

lungo_rt::lean_module!("Lrat", only = ["Lrat.refute"], samples = true);
