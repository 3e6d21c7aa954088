//! The Rust in the manual runs as doctests of this crate. This checks the Lean beside it.

use std::fs;

#[test]
fn the_manual_quotes_the_modules_under_test() {
    let files = fs::read_dir("lean/Api").unwrap();
    let sources: String =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let pages =
        ["macro", "types"].map(|page| fs::read_to_string(format!("../docs/{page}.md")).unwrap());
    let blocks = pages
        .iter()
        .flat_map(|page| page.split("```").filter_map(|block| block.strip_prefix("lean")));
    let lines: Vec<_> = blocks.flat_map(str::lines).collect();
    assert!(!lines.is_empty());
    for line in lines {
        assert!(sources.contains(line), "{line}");
    }
}
