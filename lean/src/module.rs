//! Module names.

use std::{
    fmt,
    path::{MAIN_SEPARATOR_STR, Path, PathBuf},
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
        format!("{}.{extension}", self.0.join(MAIN_SEPARATOR_STR)).into()
    }

    /// The module that `exists` and whose file has this name's last dots in its own name, as `«Top.v2»` does.
    pub fn respelt(&self, exists: impl Fn(&Module) -> bool) -> Option<Module> {
        let join = |at| Module([&self.0[..at], &[self.0[at..].join(".")]].concat());
        (0..self.0.len().saturating_sub(1)).map(join).find(exists)
    }

    /// Fails if `source`, which is spelt as on disk, is this module's only to a file system that ignores
    /// case, as those of Windows and macOS do. The dump would be of no use on any other.
    pub(crate) fn check_case(&self, source: &Path) -> anyhow::Result<()> {
        let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let file = self.file("lean");
        ensure!(
            source.ends_with(&file) || !lower(source).ends_with(lower(&file)),
            "the source of `{self}` is `{}`; write the module's name with the same capitals",
            source.display()
        );
        Ok(())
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

#[test]
fn a_name_must_have_the_capitals_of_its_file() {
    let check = |name: &str, source| name.parse::<Module>().unwrap().check_case(Path::new(source));
    check("Shop.Cart", "/lean/Shop/Cart.lean").unwrap();
    check("Shop.Cart", "/target/of/a/link.lean").unwrap();
    let error = check("Shop.cart", "/lean/Shop/Cart.lean").unwrap_err();
    assert!(error.to_string().contains("same capitals"));
}
