//! Files each frozen dump under its module's name, away from `lean-ir`, where `cargo lungo dump` would make
//! it again.

use std::{env, fs, io, path::Path};

/// Each file, and where the macro looks for it.
const FILES: [(&str, &str); 10] = [
    ("Format1/Frozen.bir", "Frozen.bir"),
    ("Format1/Holes.bir", "Format1/Holes.bir"),
    ("Format2/Editions.bir", "Format2/Editions.bir"),
    ("Format2/Editions.samples", "Format2/Editions.samples"),
    ("Format2/Frozen.bir", "Format2/Frozen.bir"),
    ("Format2/Frozen.samples", "Format2/Frozen.samples"),
    ("Format2/Keys.bir", "Format2/Keys.bir"),
    ("Format3/Frozen.bir", "Format3/Frozen.bir"),
    ("Format3/Frozen.samples", "Format3/Frozen.samples"),
    ("Format3/General.bir", "Format3/General.bir"),
];

fn main() -> io::Result<()> {
    let dumps = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("lean-ir");
    for (file, place) in FILES {
        let place = dumps.join(place);
        fs::create_dir_all(place.parent().expect("it is in a folder"))?;
        fs::copy(file, place)?;
        println!("cargo::rerun-if-changed={file}");
    }
    println!("cargo::rustc-env=LUNGO_IR_DIR={}", dumps.display());
    Ok(())
}
