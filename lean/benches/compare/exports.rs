//! How the dump and the expansion grow with the constructors, fields and checked functions of a module.

use std::fs;

use anyhow::Result;
use lungo_harness::{Native, Project, tools};

use crate::builds::dump_and_build;

/// Lean's own lemmas about a large type take minutes to make, and are no part of what is measured.
const HEADER: &str = "set_option maxRecDepth 100000\n\
    set_option genInjectivity false\nset_option genSizeOfSpec false\n";

/// What grows, its smaller count, and a module with so many.
type Subject = (&'static str, usize, fn(usize) -> String);

const SUBJECTS: [Subject; 3] = [
    ("Constructors", 30, |count| {
        // Lean cannot compile a constructor with fields whose tag is above 243.
        let fields =
            |n| if n < count * 4 / 5 { "(left : Tree) (n : Nat) (right : Tree)" } else { "" };
        let ctors: String = (0..count).map(|n| format!("  | node{n} {}\n", fields(n))).collect();
        format!("inductive Tree where\n{ctors}def same (tree : Tree) : Tree := tree\n")
    }),
    ("Fields", 30, |count| {
        let field = |n| format!("  field{n} : {}\n", ["Nat", "UInt16"][n % 2]);
        let fields: String = (0..count).map(field).collect();
        format!("structure Record where\n{fields}def same (record : Record) : Record := record\n")
    }),
    ("Checked", 120, |count| {
        let function = |n| {
            format!(
                "def nth{n} (xs : Array Nat) (i : Nat) (_ : i + {n} < xs.size) := xs[i + {n}]\n"
            )
        };
        (0..count).map(function).collect()
    }),
];

/// Dumps and expands each subject at two sizes.
pub fn growth() -> Result<()> {
    let sources = tempfile::tempdir()?;
    let sized = |(name, count, source): Subject| {
        [count, count * 10].map(|count| (format!("{name}{count}"), source(count)))
    };
    let modules = SUBJECTS.map(sized);
    for (name, lean) in modules.iter().flatten() {
        fs::write(sources.path().join(format!("{name}.lean")), format!("{HEADER}{lean}"))?;
        let rust = format!("lungo_rt::lean_module!({name:?});\nfn main() {{}}");
        fs::write(sources.path().join(format!("{name}.rs")), rust)?;
    }
    let project = Project::new(tools!(), "exports", sources.path(), Native::Optimised)?;
    let seconds = |name: &str| -> Result<[f64; 2]> {
        Ok(dump_and_build(&project, name)?.map(|outcome| outcome.cpu.as_secs_f64()))
    };

    println!("| Ten times the      | Step        | Small s | Large s | Ratio |");
    println!("|--------------------|-------------|--------:|--------:|------:|");
    for ((what, count, _), [small, large]) in SUBJECTS.iter().zip(&modules) {
        let (what, times) = (format!("{what}, {count}"), [seconds(&small.0)?, seconds(&large.0)?]);
        for (index, step) in ["Dump", "Debug build"].iter().enumerate() {
            let [small, large] = times.map(|times| times[index]);
            println!(
                "| {what:18} | {step:11} | {small:7.1} | {large:7.1} | {:5.1} |",
                large / small
            );
        }
    }
    println!();
    Ok(())
}
