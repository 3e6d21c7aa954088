//! Measures the checker and the validator: that they accept sound code, and reject code with a planted
//! fault. `scripts/audit` runs this.

mod census;
mod mutants;
