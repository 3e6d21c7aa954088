//! Lists the worker's files, so that the command can embed them.

use std::{env, error::Error, fmt::Write, fs, path::Path};

use walkdir::WalkDir;

/// Not the whole folder: building the worker in place leaves `.lake` there.
const PARTS: [&str; 5] =
    ["lakefile.toml", "Main.lean", "Sample.lean", "LungoWorker.lean", "LungoWorker"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut list = String::new();
    for part in PARTS {
        println!("cargo::rerun-if-changed=worker/{part}");
        for entry in WalkDir::new(Path::new("worker").join(part)).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix("worker")?;
                let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/worker/", {name:?})"#);
                writeln!(list, "({name:?}, include_str!({path})),")?;
            }
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("worker.rs"), format!("&[{list}]"))?;
    Ok(())
}
