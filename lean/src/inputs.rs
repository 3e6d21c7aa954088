//! A snapshot of the files that a module's code depends on.

mod manifest;
mod scan;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Result, ensure};
use lungo_ir::{
    inputs::{Input, Part},
    source::Source,
};
use serde::Deserialize;

use self::{manifest::Package, scan::Scan};
use crate::{
    lake::{self, Lake, Sources},
    module::Module,
    report, store,
};

/// What a file held, or that there was none.
#[derive(PartialEq)]
struct Seen {
    contents: Option<Vec<u8>>,
    /// Shows an edit that has been undone.
    stamp: u64,
}

impl Seen {
    fn now(path: &Path) -> Self {
        Seen { stamp: store::stamp(path), contents: fs::read(path).ok() }
    }
}

/// The inputs of some modules, read before Lake builds them.
pub struct Snapshot<'a> {
    lake: &'a Lake,
    files: BTreeMap<PathBuf, Seen>,
    toolchain_file: PathBuf,
    packages: Vec<Package>,
    /// Every module that is not part of Lean's own library.
    pub sources: Sources,
    /// The files that each of them includes, if there are any.
    pub included: BTreeMap<Module, BTreeSet<PathBuf>>,
    /// The files that each lakefile declares as inputs.
    declared: BTreeMap<PathBuf, Vec<PathBuf>>,
}

/// One file of a module's inputs, and the part that counts. A source has none.
type Use = (PathBuf, Option<Part>);

impl<'a> Snapshot<'a> {
    /// Reads `sources` and all else that their code depends on. The dumps are for the crate in `home`.
    pub fn take(lake: &'a Lake, sources: Sources, home: &Path) -> Result<Self> {
        let manifest_file = lake.dir.join(manifest::FILE);
        let manifest = Seen::now(&manifest_file);
        let mut snapshot = Snapshot {
            lake,
            toolchain_file: toolchain_file(&lake.dir, home),
            packages: manifest::packages(lake, manifest.contents.as_deref())?,
            files: BTreeMap::from([(manifest_file, manifest)]),
            sources,
            included: BTreeMap::new(),
            declared: BTreeMap::new(),
        };
        let modules = Vec::from_iter(snapshot.sources.keys().cloned());
        snapshot.read(&modules);
        snapshot.included = snapshot.find_included();
        snapshot.declared = snapshot.find_declared();
        snapshot.read(&modules);
        Ok(snapshot)
    }

    fn read(&mut self, modules: &[Module]) {
        for (path, _) in self.uses(modules) {
            for path in [self.original(&path), path] {
                self.files.entry(path).or_insert_with_key(|path| Seen::now(path));
            }
        }
    }

    /// The file that the user edits: `path`, unless Lake has copied that from a path dependency.
    fn original(&self, path: &Path) -> PathBuf {
        let copied =
            |it: &Package| Some(it.original.as_ref()?.join(path.strip_prefix(&it.dir).ok()?));
        self.packages.iter().find_map(copied).unwrap_or_else(|| path.to_owned())
    }

    /// Fails if Lake would build an outdated copy of a path dependency. Only `lake update` copies it again.
    pub fn check_copies(&self) -> Result<()> {
        for Package { name, dir, .. } in self.packages.iter().filter(|it| it.original.is_some()) {
            for copy in self.paths().filter(|path| path.starts_with(dir)) {
                let original = self.original(copy);
                ensure!(
                    self.contents(copy) == self.contents(&original),
                    "`{}` differs from the copy that Lake builds; run `lake update {name}` in `{}`",
                    store::shown(&original).display(),
                    self.lake.dir.display()
                );
            }
        }
        Ok(())
    }

    /// What `path` held. A file that was not there counts as empty.
    pub fn contents(&self, path: &Path) -> &[u8] {
        self.files.get(path).and_then(|seen| seen.contents.as_deref()).unwrap_or_default()
    }

    /// Whether Lake fetched or generated the file, so that it is not the user's to edit.
    fn is_lakes(&self, path: &Path) -> bool {
        let path = &self.original(path);
        let way = pathdiff::diff_paths(path, &self.lake.dir).unwrap_or_default();
        way.iter().any(|part| part == ".lake")
            || self.packages.iter().any(|it| it.lakefile.is_none() && path.starts_with(&it.dir))
    }

    fn find_included(&self) -> BTreeMap<Module, BTreeSet<PathBuf>> {
        let own = self.sources.iter().filter(|(_, path)| self.files.contains_key(*path));
        let texts: Vec<_> = own
            .map(|(module, path)| (module, path, String::from_utf8_lossy(self.contents(path))))
            .collect();
        if !texts.iter().any(|(_, _, text)| text.contains("include_str")) {
            return BTreeMap::new();
        }
        let scans: Vec<Scan> = texts.iter().map(|(_, _, text)| scan::scan(text)).collect();
        // A computed path may come from a macro's caller, or from a constant of another module.
        let computes = scans.iter().any(|scan| scan.computes);
        let (mut included, mut guessed) = (BTreeMap::new(), false);
        for ((module, source, _), scan) in texts.iter().zip(&scans) {
            let beside = |name: &String| source.with_file_name(name);
            let mut files = BTreeSet::from_iter(scan.included.iter().map(beside));
            let suspects = scans.iter().filter(|it| scan.computes || std::ptr::eq(*it, scan));
            for file in suspects.filter(|_| computes).flat_map(|it| &it.strings).map(beside) {
                if file.is_file() && file.starts_with(source.with_file_name("")) {
                    guessed = true;
                    files.insert(file);
                }
            }
            if !files.is_empty() {
                let located = files.into_iter().map(|file| store::locate(&file).unwrap_or(file));
                included.insert((*module).clone(), located.collect());
            }
        }
        for ((module, ..), _) in texts.iter().zip(&scans).filter(|it| it.1.computes && !guessed) {
            report::warning(format_args!(
                "cannot tell which file `include_str` reads in {module}, so a change to it will go \
                 unnoticed; write its path out, or declare it as an `input_file` that the library `needs`"
            ));
        }
        included
    }

    fn find_declared(&self) -> BTreeMap<PathBuf, Vec<PathBuf>> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Lakefile {
            input_file: Vec<Target>,
            input_dir: Vec<Target>,
        }
        #[derive(Deserialize)]
        struct Target {
            name: String,
        }
        let mut declared = BTreeMap::new();
        for Package { name: package, lakefile, .. } in &self.packages {
            let Some(lakefile) = lakefile else { continue };
            let text = String::from_utf8_lossy(self.contents(lakefile));
            let names = if is_toml(lakefile) {
                let Lakefile { input_file, input_dir } = toml::from_str(&text).unwrap_or_default();
                input_file.into_iter().chain(input_dir).map(|target| target.name).collect()
            } else {
                scan::input_targets(&text)
            };
            // If a module needs an input that is missing, the build says so.
            let ask = |name| self.lake.query(&[format!("@{package}/{name}")], Stdio::null);
            let answers = names.iter().flat_map(ask).flatten();
            let files = answers.flat_map(|answer| lake::paths_in(&answer));
            let files = files.flat_map(|file| store::locate(&self.lake.dir.join(file)));
            declared.insert(lakefile.clone(), Vec::from_iter(files.collect::<BTreeSet<_>>()));
        }
        declared
    }

    /// The inputs of a module, given that module and its imports.
    fn uses(&self, modules: &[Module]) -> Vec<Use> {
        let sources = || modules.iter().filter_map(|it| Some((it, self.sources.get(it)?)));
        let own: Vec<_> = sources().filter(|(_, path)| !self.is_lakes(path)).collect();
        // A library's `srcDir` may lead out of its package, and then any package may be its owner.
        let holds = |package: &Package, path: &Path| path.starts_with(&package.dir);
        let astray = own.iter().any(|(_, path)| !self.packages.iter().any(|it| holds(it, path)));
        let is_used = |package: &&Package| {
            package.name.is_empty()
                || (astray && package.lakefile.is_some())
                || sources().any(|(_, path)| holds(package, path))
        };
        let packages: Vec<_> = self.packages.iter().filter(is_used).collect();
        let names = own.iter().map(|(module, _)| module.0.join("."));
        let names = names.chain(packages.iter().skip(1).map(|package| package.name.clone()));
        let names = Vec::from_iter(names.collect::<BTreeSet<_>>());

        let mut uses: Vec<Use> = own.iter().map(|&(_, path)| (path.clone(), None)).collect();
        uses.push((self.toolchain_file.clone(), Some(Part::Words)));
        for pin in packages.iter().filter_map(|it| it.pin.clone()).collect::<BTreeSet<_>>() {
            uses.push((self.lake.dir.join(manifest::FILE), Some(Part::Mentions(pin))));
        }
        let included = own.iter().filter_map(|(module, _)| self.included.get(module));
        let mut data = BTreeSet::from_iter(included.flatten());
        let lakefiles = packages.iter().filter_map(|package| package.lakefile.as_ref());
        for lakefile in BTreeSet::from_iter(lakefiles.filter(|path| !self.is_lakes(path))) {
            let part = if is_toml(lakefile) { Part::TomlLakefile } else { Part::LeanLakefile };
            uses.push((lakefile.clone(), Some(part(names.clone()))));
            data.extend(self.declared.get(lakefile).into_iter().flatten());
        }
        let data = data.into_iter().filter(|path| !self.is_lakes(path));
        let parts =
            |path: &PathBuf| [Part::Contents, Part::Bytes].map(|it| (path.clone(), Some(it)));
        uses.extend(data.flat_map(parts));
        uses
    }

    /// What a dump records of its inputs, given its module and that module's imports.
    pub fn record(&self, modules: &[Module]) -> Result<(Vec<Source>, Vec<Input>)> {
        let (mut sources, mut inputs) = (Vec::new(), Vec::new());
        for (file, part) in self.uses(modules) {
            let path = store::relative(&self.original(&file), &self.lake.dir)?;
            let contents = self.contents(&file);
            match part {
                None => sources.push(Source { path, hash: Source::hash_of(contents) }),
                Some(part) => inputs.push(Input { path, hash: part.hash_of(contents), part }),
            }
        }
        Ok((sources, inputs))
    }

    /// The files behind [`record`](Self::record), each with a hash of all its bytes.
    pub fn hashes(&self, modules: &[Module]) -> BTreeMap<PathBuf, u64> {
        let files =
            self.uses(modules).into_iter().flat_map(|(path, _)| [self.original(&path), path]);
        files.map(|path| (path.clone(), store::hash(self.contents(&path)))).collect()
    }

    /// Every file that was read.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    /// The files that have been written since.
    pub fn changed(&self) -> Vec<&PathBuf> {
        let differing = self.files.iter().filter(|(path, seen)| Seen::now(path) != **seen);
        differing.map(|(path, _)| path).collect()
    }

    /// The modules that read one of `files` themselves.
    pub fn readers(&self, files: &[&PathBuf]) -> Vec<&Module> {
        let reads = |(module, source): &(&Module, &PathBuf)| {
            let included = self.included.get(module).into_iter().flatten();
            included.chain([*source]).any(|path| files.contains(&path))
        };
        self.sources.iter().filter(reads).map(|(module, _)| module).collect()
    }
}

fn is_toml(lakefile: &Path) -> bool {
    lakefile.extension().is_some_and(|extension| extension == "toml")
}

/// The file that elan follows in `project`, looking no higher than a folder that also holds `home`.
/// If there is none, it is the place where one would be made.
fn toolchain_file(project: &Path, home: &Path) -> PathBuf {
    let depth = project.ancestors().take_while(|dir| !home.starts_with(dir)).count();
    let mut places = project.ancestors().take(depth + 1).map(|dir| dir.join("lean-toolchain"));
    places.find(|path| path.is_file()).unwrap_or_else(|| project.join("lean-toolchain"))
}
