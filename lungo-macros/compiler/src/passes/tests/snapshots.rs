//! Each file `snapshots/PASS.CASE.ssa` has a program, and then what that pass makes of it, which the checker
//! and the validator must accept. `LUNGO_BLESS=1` rewrites the second half.

use crate::check;
use crate::passes::{Context, PASSES, Pass};
use crate::pipeline::attempt;
use crate::ssa::parse;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

const AFTER: &str = "\n-- After the pass:\n";

/// Each file, with its pass.
fn snapshots() -> impl Iterator<Item = (PathBuf, &'static Pass)> {
    fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots")).unwrap().map(|entry| {
        let path = entry.unwrap().path();
        let pass = PASSES.iter().find(|pass| path.file_prefix().unwrap() == pass.name);
        (path, pass.expect("a file names its pass"))
    })
}

#[test]
fn each_pass_does_what_its_snapshots_show() {
    let mut idle: BTreeSet<_> = PASSES.iter().map(|pass| pass.name).collect();
    for (path, pass) in snapshots() {
        let text = fs::read_to_string(&path).unwrap();
        let (before, expected) = text.split_once(AFTER).unwrap_or((&text, ""));
        let program = parse::program(before);
        check::program(&program).unwrap_or_else(|failure| panic!("{path:?}, before: {failure}"));
        let unchanged = program.to_string();
        let (program, objections) = attempt(pass, &program, Context::new(&BTreeSet::new(), None));
        if let Some(objection) = objections.first() {
            panic!("{path:?}, after: {}", objection.reason);
        }
        let after = program.to_string();
        let after = if after == unchanged { "-- The same.\n".to_owned() } else { after };
        if !after.starts_with("--") {
            idle.remove(pass.name);
        }
        if std::env::var_os("LUNGO_BLESS").is_some() {
            fs::write(&path, [before, &after].join(AFTER)).unwrap();
        } else {
            assert!(
                after == expected,
                "{path:?} differs; if it should, set LUNGO_BLESS=1:\n{after}"
            );
        }
    }
    assert!(idle.is_empty(), "no snapshot shows these passes at work: {idle:?}");
}

#[test]
fn each_optional_pass_leaves_a_spared_function_as_it_was() {
    for (path, pass) in snapshots().filter(|(_, pass)| !pass.required) {
        let text = fs::read_to_string(&path).unwrap();
        let before = parse::program(text.split(AFTER).next().unwrap());
        for (id, function) in before.functions.iter() {
            let spared = BTreeSet::from([function.name.clone()]);
            let (after, objections) = attempt(pass, &before, Context::new(&spared, None));
            assert!(objections.is_empty(), "{path:?} without {id}: {}", objections[0].reason);
            assert!(after.functions[id] == *function, "{path:?}: {id} has changed");
        }
    }
}
