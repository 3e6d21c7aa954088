//! Reads the samples that belong to a dump.

use std::{fs, io::ErrorKind};

use lungo_ir::samples::{EXTENSION, INPUTS_EXTENSION, Samples};
use lungo_ir::{file, source::Source};

use super::load::{self, DumpFile};

/// The samples that belong to `dump`. It adds the files that it has read to `watched`.
pub fn read(name: &str, dump: &DumpFile, watched: &mut Vec<String>) -> Result<Samples, String> {
    let [path, inputs] = [EXTENSION, INPUTS_EXTENSION].map(|it| dump.path.with_extension(it));
    let shown =
        |extension| format!("`lean-ir/{}.{extension}`", lungo_ir::module_parts(name).join("/"));
    let (file, redo) =
        (shown(EXTENSION), format!("`cargo lungo sample {}`", load::shell_word(name)));
    let unusable =
        |reason: String| format!("cannot use {file}: {reason}\nhelp: make it again with {redo}");

    let bytes = load::read_dump(&path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => format!("there is no {file}\nhelp: make it with {redo}"),
        _ => format!("cannot read {file}: {error}"),
    })?;
    let samples = Samples::decode(&bytes).map_err(|error| {
        let cure = match error {
            file::Error::NewerFormat(_) => "raise the version of `lungo-rt`",
            file::Error::LfsPointer => "fetch it with `git lfs pull`",
            _ => "restore it from version control",
        };
        format!("cannot use {file}: {error}\nhelp: {cure}, or delete it and run {redo}")
    })?;
    if samples.dump != dump.checksum {
        return Err(unusable("its dump has changed since it was made".into()));
    }
    watched.push(load::includable(path)?);
    // A published crate need not carry the `.inputs` file.
    if let Ok(text) = fs::read(&inputs) {
        if Source::hash_of(&text) != samples.inputs {
            return Err(unusable(format!(
                "{} has changed since it was made",
                shown(INPUTS_EXTENSION)
            )));
        }
        watched.push(load::includable(inputs)?);
    }
    Ok(samples)
}
