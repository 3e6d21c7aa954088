//! The Rust in the manual runs as doctests. This checks the Lean beside it.

use std::fs;
use std::path::Path;
use std::process::Command;

use lungo_harness::{output_of, repository};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

fn lean_in(page: &str) -> String {
    let lean: String =
        read(page).split("```").filter_map(|block| block.strip_prefix("lean")).collect();
    assert!(!lean.is_empty(), "{page} has no Lean");
    lean
}

#[test]
fn pages_quote_the_modules_that_their_doctests_call() {
    for (page, folders) in [
        ("docs/macro.md", &["ui-tests/lean/Externs", "examples/checksum/lean"][..]),
        ("docs/types.md", &["ui-tests/lean/Types", "ui-tests/lean/Instances"]),
        ("README.md", &["lungo-runtime/lean/Shop"]),
        ("lungo-runtime/src/guide.md", &["lungo-runtime/lean/Shop"]),
    ] {
        let files = folders.iter().flat_map(|it| fs::read_dir(repository().join(it)).unwrap());
        let files = files.map(|file| file.unwrap().path()).filter(|path| path.is_file());
        let sources: String = files.map(read).collect();
        for line in lean_in(page).lines().filter(|line| !line.starts_with("-- ")) {
            assert!(sources.contains(line.trim_end_matches(" …")), "{page}: {line}");
        }
    }
}

#[test]
#[ignore = "needs Lean"]
fn programs_that_stand_alone_compile() -> anyhow::Result<()> {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Manual.lean");
    for page in ["docs/network.md", "docs/testing.md"] {
        fs::write(&file, lean_in(page))?;
        output_of(Command::new("lean").arg(&file))?;
    }
    Ok(())
}
