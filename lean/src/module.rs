//! Module names.

use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, ensure};

/// The name of a Lean module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
pub struct Module(pub(crate) Vec<String>);

impl Module {
    /// `name` as a path, if it is that of a Lean file and so not a module's name.
    pub fn source_file(name: &str) -> Option<&Path> {
        name.ends_with(".lean").then(|| Path::new(name))
    }

    /// The module whose file has this path from the root of a search path.
    pub(crate) fn of_file(path: &Path) -> anyhow::Result<Self> {
        let stem = path.with_extension("");
        let parts = stem.iter().map(|part| part.to_str().map(String::from)).collect::<Option<_>>();
        parts.map(Module).with_context(|| format!("the path `{}` is not UTF-8", path.display()))
    }

    /// Its file with this extension, from the root of a search path.
    pub fn file(&self, extension: &str) -> PathBuf {
        format!("{}.{extension}", self.0.join("/")).into()
    }
}

impl FromStr for Module {
    type Err = anyhow::Error;

    /// Reads `Shop.Cart` or `Shop/Cart`.
    fn from_str(name: &str) -> anyhow::Result<Self> {
        let parts = lungo_ir::module_parts(name);
        ensure!(
            !parts.is_empty(),
            "`{name}` is not a module's name; write it as `Shop.Cart`, `Shop/Cart` or the path of its `.lean` file"
        );
        Ok(Module(parts))
    }
}

impl fmt::Display for Module {
    /// Writes it as Lean does.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = |part: &String| {
            let plain = part.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && part.chars().all(|c| c.is_alphanumeric() || "_'!?".contains(c));
            if plain { part.clone() } else { format!("«{part}»") }
        };
        f.write_str(&self.0.iter().map(quote).collect::<Vec<_>>().join("."))
    }
}
