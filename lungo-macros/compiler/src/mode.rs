//! Whether to optimise, and what to do if that goes wrong.

use std::str::FromStr;

/// Whether to optimise, and what to do if that goes wrong. In every mode the final code is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A pass whose work on a function is rejected leaves that function as it was.
    Optimized,
    /// Runs only the passes that a program needs to be right.
    Unoptimized,
    /// Checks and validates every pass. A rejection, or a pass that runs out of budget, is an error.
    Strict,
    /// Like `Strict`, but passes copy far more, and the tests of quick copies fail at random by this seed.
    /// If that is odd, even narrow numbers are held in limbs.
    Stress(u32),
    /// Takes only so many steps, and names the last. A step is one pass on one Lean declaration.
    Bisect(usize),
}

impl FromStr for Mode {
    type Err = ();

    /// Reads a value of `LUNGO_OPTIMIZE`.
    fn from_str(text: &str) -> Result<Mode, ()> {
        match text.split_once('=').unwrap_or((text, "")) {
            ("" | "1", "") => Ok(Mode::Optimized),
            ("0", "") => Ok(Mode::Unoptimized),
            ("strict", "") => Ok(Mode::Strict),
            ("stress", seed) => seed.parse().map(Mode::Stress).map_err(drop),
            ("bisect", steps) => steps.parse().map(Mode::Bisect).map_err(drop),
            _ => Err(()),
        }
    }
}
