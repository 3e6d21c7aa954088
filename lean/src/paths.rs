//! Works out which of a dump's sources is the file of a module.
//!
//! A position has a path from the root of its library, and a dump does not say where the roots are. So the source
//! `Db/Main.lean` could be the module `Db.Main`, or `Main` under `srcDir = "Db"`. But the dump lists the project's
//! modules with its lakefiles, among the names of packages, and each source is a different one of those modules.

use lungo_ir::{Dump, inputs::Part};

/// The sources whose module is certain: the path of each from the project, and from the root of its library.
pub struct SourcePaths<'a>(Vec<(&'a str, &'a str)>);

impl<'a> SourcePaths<'a> {
    pub fn of(dump: &'a Dump) -> Self {
        let names = dump.inputs.iter().find_map(|input| match &input.part {
            Part::TomlLakefile(names) | Part::LeanLakefile(names) => Some(&names[..]),
            _ => None,
        });
        Self::new(dump.sources.iter().map(|source| &*source.path), names.unwrap_or_default())
    }

    /// `names` has the module of each of the `paths`, and may have more.
    fn new(paths: impl Iterator<Item = &'a str>, names: &[String]) -> Self {
        let is_named = |file: &&str| {
            file.strip_suffix(".lean").is_some_and(|it| names.contains(&it.replace('/', ".")))
        };
        let readings = |path: &'a str| {
            let endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
            (path, Vec::from_iter(endings.chain([path]).filter(is_named)))
        };
        let (mut open, mut certain) = (Vec::from_iter(paths.map(readings)), Vec::new());
        while let Some(at) = open.iter().position(|(_, files)| files.len() == 1) {
            let (path, files) = open.swap_remove(at);
            open.iter_mut().for_each(|(_, others)| others.retain(|it| *it != files[0]));
            certain.push((path, files[0]));
        }
        SourcePaths(certain)
    }

    /// The path from the project of a position's `file`.
    pub fn find(&self, file: &str) -> Option<&'a str> {
        self.0.iter().find(|it| it.1 == file).map(|it| it.0)
    }
}

#[test]
fn a_path_is_given_only_if_it_is_certain() {
    let check = |paths: &[&str], names: &[&str], expected: &[(&str, Option<&str>)]| {
        let names = Vec::from_iter(names.iter().map(|&name| name.to_owned()));
        let forward = SourcePaths::new(paths.iter().copied(), &names);
        let backward = SourcePaths::new(paths.iter().copied().rev(), &names);
        for &(file, path) in expected {
            assert_eq!([forward.find(file), backward.find(file)], [path; 2], "{file} in {paths:?}");
        }
    };
    let both = ["Db.Main", "Main"];
    let expected = [("Main.lean", Some("app/Main.lean")), ("Db/Main.lean", Some("Db/Main.lean"))];
    check(&["Db/Main.lean", "app/Main.lean"], &both, &expected);
    check(
        &["Db/Main.lean", "a/Db/Main.lean"],
        &both,
        &[("Main.lean", None), ("Db/Main.lean", None)],
    );
    check(
        &["../tax/Top.v2.lean"],
        &["Top.v2", "tax"],
        &[("Top.v2.lean", Some("../tax/Top.v2.lean"))],
    );

    // `Util` is a fetched module, whose package may have the same name.
    let own = ("Shop/Util.lean", Some("Shop/Util.lean"));
    check(&["Shop/Util.lean"], &["Shop.Util", "util"], &[("Util.lean", None), own]);
    check(&["Shop/Util.lean"], &["Shop.Util", "Util"], &[("Util.lean", None)]);
    check(&["Shop/Init/Core.lean"], &["Shop.Init.Core"], &[("Init/Core.lean", None)]);
    check(&["Shop/Util.lean"], &[], &[("Util.lean", None)]);
}
