//! A Lean file with a `main`, and the comments that say how to run it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{Outcome, measure};

/// A Lean file with a `main`.
#[derive(Clone)]
pub struct Program {
    /// The file's stem, which is its module's name.
    pub name: String,
    /// The words of its `-- tags:` lines.
    pub tags: Vec<String>,
    /// One for each of its `-- run:` lines, or one without arguments.
    pub runs: Vec<Run>,
}

/// The input of one run of a [`Program`].
#[derive(Clone, Default)]
pub struct Run {
    /// The leading `NAME=value` words of the line.
    pub env: Vec<(String, String)>,
    /// Its other words.
    pub args: Vec<String>,
    /// The contents of the file beside the program whose name ends in `.stdin`.
    pub stdin: Vec<u8>,
}

impl Program {
    /// The `.lean` files directly in `folder`, by name.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut programs = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "lean") {
                programs.push(Self::read(&path).with_context(|| path.display().to_string())?);
            }
        }
        programs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(programs)
    }

    fn read(path: &Path) -> Result<Self> {
        let source = fs::read_to_string(path)?;
        let lines = |key| source.lines().filter_map(move |line| line.strip_prefix(key));
        let stdin = path.with_extension("stdin");
        let stdin = if stdin.exists() { fs::read(stdin)? } else { Vec::new() };
        let mut runs: Vec<_> = lines("-- run:").map(|line| Run::parse(line, &stdin)).collect();
        if runs.is_empty() {
            runs.push(Run::parse("", &stdin));
        }
        Ok(Self {
            name: path.file_stem().context("no name")?.to_string_lossy().into_owned(),
            tags: lines("-- tags:").flat_map(str::split_whitespace).map(str::to_owned).collect(),
            runs,
        })
    }

    /// Whether it has this tag.
    pub fn is(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Whether one of `words` is a tag of it or, if it starts with a capital, a part of its name.
    pub fn matches(&self, words: &[String]) -> bool {
        let names = |word: &str| word.starts_with(char::is_uppercase) && self.name.contains(word);
        words.iter().any(|word| self.is(word) || names(word))
    }
}

impl Run {
    fn parse(line: &str, stdin: &[u8]) -> Self {
        let words = line.split_whitespace();
        let settings = words.clone().map_while(|word| word.split_once('='));
        let env: Vec<_> = settings.map(|(name, value)| (name.into(), value.into())).collect();
        let args = words.skip(env.len()).map(str::to_owned).collect();
        Self { env, args, stdin: stdin.to_vec() }
    }

    /// Runs `command` on this input, in a new empty folder.
    pub fn of(&self, command: &mut Command) -> Result<Outcome> {
        let folder = tempfile::tempdir()?;
        command.current_dir(&folder).args(&self.args);
        command
            .env("LEAN_BACKTRACE", "0")
            .env_remove("RUST_BACKTRACE")
            .envs(self.env.iter().cloned());
        let emulated = !crate::env_words("LUNGO_RUNNER").is_empty();
        measure(command, &self.stdin, if emulated { 900 } else { 120 })
    }
}
