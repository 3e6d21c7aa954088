//! `cargo lungo sample`.

use anyhow::Result;

use super::dump;
use crate::samples::Wish;

/// Dump Lean modules, and record what Lean's kernel answers for their exports, for `samples = true` to test
#[derive(clap::Args)]
pub struct Sample {
    #[command(flatten)]
    dump: dump::Options,
    #[command(flatten)]
    wish: Wish,
}

impl Sample {
    pub fn run(mut self) -> Result<()> {
        self.dump.sample = Some(self.wish);
        self.dump.run()
    }
}
