//! Names the byte order mark as the cause when Lean or Lake fails on a file that has one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::store;

/// Each mark, and the encoding that editors list it under.
const MARKS: [(&[u8], &str); 3] =
    [(b"\xef\xbb\xbf", "UTF-8"), (b"\xff\xfe", "UTF-16"), (b"\xfe\xff", "UTF-16")];

/// The Lean files under `project`, for when Lake cannot say which of them a module imports.
pub fn sources_in(project: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &DirEntry| entry.file_name() != ".lake";
    let entries = WalkDir::new(project).sort_by_file_name().into_iter().filter_entry(is_own);
    let paths = entries.flatten().map(DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(|it| it == "lean"))
}

/// `error` with its likely cause, if one of the `files` that Lean or Lake parses has such a mark.
pub fn explain(
    error: anyhow::Error,
    files: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Error {
    let cause = files.into_iter().find_map(|file| {
        let bytes = fs::read(&file).ok()?;
        let (_, encoding) = MARKS.iter().find(|(mark, _)| bytes.starts_with(mark))?;
        Some(format!(
            "`{}` starts with the byte order mark (BOM) of {encoding}, which Lean cannot read; \
             save it as UTF-8 without a BOM",
            store::shown(file.as_ref()).display()
        ))
    });
    match cause {
        Some(cause) => anyhow::anyhow!("{error:#}\nhelp: {cause}"),
        None => error,
    }
}
