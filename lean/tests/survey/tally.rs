//! Counts the definitions that dumps export and leave out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use lungo_ir::Dump;
use lungo_ir::interface::OmittedKind;

/// What is left out for these reasons does not exist at run time.
const NOT_RUNTIME: [&str; 3] =
    ["it is `meta`", "it is noncomputable", "it runs inside Lean's elaborator"];

/// Definitions by name, so that one which two parts have counts once.
#[derive(Default)]
pub struct Tally {
    exported: BTreeSet<String>,
    /// Each with its reason.
    left_out: BTreeMap<String, String>,
    not_runtime: BTreeSet<String>,
}

/// `reason` without its cure, and without the Lean text that it quotes.
fn kind_of(reason: &str) -> String {
    let cause = reason.split([';', '\n']).next().unwrap_or(reason);
    let quotes = |(index, part)| if index % 2 == 0 { part } else { "…" };
    cause.split('`').enumerate().map(quotes).collect()
}

impl Tally {
    pub fn of(dump: &Dump) -> Self {
        let exported = dump.interface.exports().map(|function| function.name.text.clone());
        let mut tally = Self { exported: exported.collect(), ..Self::default() };
        let omitted = dump.interface.omitted.iter();
        for it in omitted.filter(|it| it.kind == OmittedKind::Definition) {
            if NOT_RUNTIME.iter().any(|reason| it.reason.starts_with(reason)) {
                tally.not_runtime.insert(it.name.clone());
            } else {
                tally.left_out.insert(it.name.clone(), kind_of(&it.reason));
            }
        }
        tally
    }

    pub fn add(&mut self, other: Self) {
        self.exported.extend(other.exported);
        self.left_out.extend(other.left_out);
        self.not_runtime.extend(other.not_runtime);
    }

    pub fn percent_left_out(&self) -> f64 {
        let all = self.exported.len() + self.left_out.len();
        100.0 * self.left_out.len() as f64 / all.max(1) as f64
    }

    /// A line for each reason for leaving out, with a count and an example, the commonest first.
    pub fn reasons(&self) -> String {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        self.left_out.iter().for_each(|(name, reason)| names.entry(reason).or_default().push(name));
        let mut names = Vec::from_iter(names);
        names.sort_by_key(|(_, names)| Reverse(names.len()));
        let lines =
            names.iter().map(|(reason, it)| format!("{:5}  {reason} (`{}`)\n", it.len(), it[0]));
        lines.collect()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (exported, left_out) = (self.exported.len(), self.left_out.len());
        let (percent, others) = (self.percent_left_out(), self.not_runtime.len());
        write!(
            f,
            "{exported} exported, {left_out} left out ({percent:.1}%), {others} not for run time"
        )
    }
}
