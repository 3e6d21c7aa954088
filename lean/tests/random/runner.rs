//! The `main` of each random program. A second run must leave no more blocks in use than the first.

mod watched;

mod program {
    lungo_rt::lean_module!(
        "MODULE",
        only = ["report"],
        externs = {
            "host_name" => unsafe super::name,
            "host_join" => unsafe super::join,
            "host_mix" => unsafe super::mix,
            "host_length" => super::length,
        },
    );
}

fn name() -> String {
    "host".into()
}

fn join(first: &str, second: &str) -> String {
    [first, second].concat()
}

fn mix(word: u64) -> u64 {
    word.wrapping_mul(6364136223846793005).wrapping_add(4)
}

fn length(bytes: &[u8]) -> Result<lungo_rt::Nat, lungo_rt::IoError> {
    Ok(bytes.len().into())
}

fn main() {
    let report = program::report(12u32).unwrap();
    let blocks = watched::live_blocks();
    assert_eq!(program::report(12u32).unwrap(), report);
    assert_eq!(watched::live_blocks(), blocks, "the program leaks");
    print!("{report}");
}
