//! Names the likely cause of a failure of Lean or Lake, where their own message does not.

use std::{
    fs,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::{lake, store};

/// Each byte order mark, and the encoding that editors list it under.
const MARKS: [(&[u8], &str); 3] =
    [(b"\xef\xbb\xbf", "UTF-8"), (b"\xff\xfe", "UTF-16"), (b"\xfe\xff", "UTF-16")];

/// The Lean files under `project`, for when Lake cannot say which of them a module imports.
pub fn sources_in(project: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &DirEntry| entry.file_name() != ".lake";
    let entries = WalkDir::new(project).sort_by_file_name().into_iter().filter_entry(is_own);
    let paths = entries.flatten().map(DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(|it| it == "lean"))
}

/// Says that the first of `files` with a byte order mark has one.
fn byte_order_mark(files: &[PathBuf]) -> Option<String> {
    files.iter().find_map(|file| {
        let bytes = fs::read(file).ok()?;
        let (_, encoding) = MARKS.iter().find(|(mark, _)| bytes.starts_with(mark))?;
        Some(format!(
            "`{}` starts with the byte order mark (BOM) of {encoding}, which Lean cannot read; \
             save it as UTF-8 without a BOM",
            store::shown(file).display()
        ))
    })
}

/// Lake cannot link a precompiled module with an extern that only Rust implements. Lake's message goes straight to the
/// user, so this cannot know that it is the cause.
fn precompiled_extern(project: &Path, files: &[PathBuf]) -> Option<String> {
    let has_line = |file: &Path, words: &[&str]| {
        let text = fs::read_to_string(file).unwrap_or_default();
        text.lines().any(|line| words.iter().all(|word| line.contains(word)))
    };
    let lakefile =
        lake::lakefile(project).filter(|it| has_line(it, &["precompileModules", "true"]))?;
    files.iter().any(|file| has_line(file, &["[", "extern "])).then(|| {
        format!(
            "if that is about an undefined symbol, `precompileModules` has met an `@[extern]` that only Rust \
             implements; remove the option from `{}`, or set it only on a library without such externs",
            store::shown(&lakefile).display()
        )
    })
}

/// `error` with its likely cause. `files` are those of `project` that Lean or Lake was to parse.
pub fn explain(
    error: anyhow::Error,
    project: &Path,
    files: impl IntoIterator<Item = PathBuf>,
) -> anyhow::Error {
    let files = Vec::from_iter(files);
    match byte_order_mark(&files).or_else(|| precompiled_extern(project, &files)) {
        Some(cause) => anyhow::anyhow!("{error:#}\nhelp: {cause}"),
        None => error,
    }
}
