//! An expansion gives its crate nothing to silence, whatever Rust's edition and the name of the dependency.

use std::{fs, path::Path, process::Command};

const LIBRARY: &str = r#"
//! A crate that tolerates nothing.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, unused, rust_2018_idioms)]
#![deny(clippy::all, clippy::pedantic, clippy::undocumented_unsafe_blocks, rustdoc::all)]

/// Everything, public.
pub mod all {
    renamed::lean_module!(
        "Types/Builtin", "Types/Callbacks", "Names/Reserved", "Types/Plain", "Types/Proofs",
        handles = ["Shop.Ledger", "Shop.Rope"],
    );
}

/// Instances, indices and clashes, without the prelude.
#[no_implicit_prelude]
pub mod bare {
    ::renamed::lean_module!(
        "Types/Data", "Types/Indices", "Instances/Classes", "Names/Clashes",
        handles = ["Net.Ledger"],
    );
}

/// The options, without the prelude.
#[no_implicit_prelude]
pub mod options {
    /// Kept results, and an extern that runs its Lean body.
    pub mod kept {
        ::renamed::lean_module!("Types/Large", keep = ["load"]);
        /// Rust-backed values.
        pub mod hosted {
            ::renamed::lean_module!(
                "Externs/Lending",
                only = ["pickLength", "Summer.start", "countWords"],
                opaque = { "Summer" => crate::Sum },
                externs = { "summer_new" => crate::start, "count_words" => crate::count },
            );
        }
    }
    /// Types for the next module.
    pub mod types {
        ::renamed::lean_module!("Linking/Types");
    }
    /// It takes those.
    pub mod cart {
        ::renamed::lean_module!("Linking/Cart", with = { "Linking.Types" => super::types });
    }
}

/// What a `Summer` holds.
#[derive(Clone, Copy, Debug)]
pub struct Sum(pub u64);

fn start(first: u64) -> Result<Sum, renamed::IoError> {
    first.checked_add(1).map(Sum).ok_or_else(|| renamed::IoError::new("too large"))
}

fn count(text: &str) -> Result<u64, renamed::IoError> {
    text.parse().map_err(|_| renamed::IoError::new("no number"))
}

/// Computed types.
pub mod computed {
    renamed::lean_module!("Types/Computed");
}

// Private, so that most of it is unused.
mod private {
    renamed::lean_module!(
        "Externs/Host", "Types/Proofs",
        only = ["stamp", "Point", "Command", "store"],
        rename = { "stamp" => sign },
        externs = { "host_now" => crate::now, "host_read" => crate::read },
    );
}

/// Uses the externs.
#[must_use]
pub fn works() -> bool {
    private::sign("").is_ok()
}

fn now() -> u64 {
    0
}

fn read(path: &str, limit: renamed::Nat) -> Result<Vec<u8>, renamed::IoError> {
    let limit = usize::try_from(limit).map_err(|_| renamed::IoError::new("too many"))?;
    Ok(path.bytes().take(limit).collect())
}
"#;

#[test]
fn expansions_are_clean() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let runtime = here.with_file_name("lungo-runtime");
    for edition in ["2021", "2024"] {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("lints-{edition}"));
        let manifest = format!(
            "[package]\nname = \"strict{edition}\"\nedition = \"{edition}\"\n[workspace]\n\
             [profile.dev]\ndebug = \"line-tables-only\"\n\
             [dependencies]\nrenamed = {{ package = \"lungo-rt\", path = {runtime:?} }}\n"
        );
        fs::create_dir_all(root.join("src")).unwrap();
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        fs::write(root.join("src/lib.rs"), LIBRARY).unwrap();
        fs::copy(here.with_file_name("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        for command in [&["clippy"][..], &["doc", "--no-deps"]] {
            let mut cargo = Command::new(env!("CARGO"));
            // The workspace's own folder has the dependencies built already.
            cargo.args(command).args(["--offline", "--target-dir"]).arg(root.join("../.."));
            cargo.env("LUNGO_IR_DIR", here.join("lean-ir")).current_dir(&root);
            let output = cargo.output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        for (page, text) in [
            ("bare/net/struct.Firewall.html", "It is one because its field"),
            ("options/kept/hosted/fn.pick_length.html", "Externs that run their Lean body"),
        ] {
            let page = root.join(format!("../../doc/strict{edition}/{page}"));
            assert!(fs::read_to_string(&page).unwrap().contains(text), "{}", page.display());
        }
    }
}
