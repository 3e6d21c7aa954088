//! Measures the checker: that it accepts sound code, and that it rejects code with a planted fault.
//! `scripts/audit` runs this.

mod census;
mod mutants;
