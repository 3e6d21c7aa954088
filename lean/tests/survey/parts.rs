//! Divides Lean's library into parts, each of which is one dump and one crate.
//!
//! The dump of a module of the library also exports the modules below it that it re-exports, so one dump can
//! stand for a whole folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use lungo_harness::output_of;
use serde::Deserialize;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

/// A module to dump.
pub struct Part {
    pub module: String,
    /// How many modules its dump exports.
    pub size: usize,
}

/// What Lean's `.ilean` file says of a module.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Index {
    decls: BTreeMap<String, IgnoredAny>,
    /// Each has a name, and whether it is private, `all` and `meta`.
    direct_imports: Vec<(String, bool, bool, bool)>,
}

/// Some modules of the installed Lean, by name.
pub struct Library(BTreeMap<String, Index>);

fn is_within(module: &str, root: &str) -> bool {
    module.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Library {
    /// The modules `roots`, and all below them.
    pub fn read(roots: &[String]) -> Result<Self> {
        let folder = output_of(Command::new("lean").arg("--print-libdir"))?;
        let folder = Path::new(folder.trim());
        let mut modules = BTreeMap::new();
        for entry in WalkDir::new(folder) {
            let path = entry?.into_path();
            let file = path.strip_prefix(folder)?.to_string_lossy().replace('/', ".");
            let Some(module) = file.strip_suffix(".ilean") else { continue };
            if roots.iter().any(|root| is_within(module, root)) {
                modules.insert(module.to_owned(), serde_json::from_slice(&fs::read(path)?)?);
            }
        }
        for root in roots {
            let found = modules.keys().find(|module| is_within(module, root));
            found.with_context(|| format!("Lean's library has no module `{root}`"))?;
        }
        Ok(Self(modules))
    }

    /// How many modules it has.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The modules that the dump of `root` exports.
    fn exported_by<'a>(&'a self, root: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(module) = pending.pop() {
            if is_within(module, root) && found.insert(module) {
                let imports = self.0[module].direct_imports.iter();
                let public = imports.filter(|(_, private, _, meta)| !private && !meta);
                pending.extend(public.map(|(name, ..)| name.as_str()));
            }
        }
        found
    }

    /// Parts that export every module that declares something. One is larger than `limit` only if its own
    /// module declares something.
    pub fn parts(&self, limit: usize) -> Vec<Part> {
        let (mut parts, mut covered) = (Vec::new(), BTreeSet::new());
        // A module comes before those below it.
        for (module, index) in &self.0 {
            let exported = self.exported_by(module);
            let only_gathers = exported.len() > limit && index.decls.is_empty();
            if !covered.contains(module.as_str()) && !only_gathers {
                parts.push(Part { module: module.clone(), size: exported.len() });
                covered.extend(exported);
            }
        }
        parts
    }
}
