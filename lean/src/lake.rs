//! Queries Lake, and makes it treat a module as out of date.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::{module::Module, search, store, toolchain::Toolchain};

/// Keeps a command line under Windows' limit of 32,767 characters.
const MOST_TARGETS: usize = 200;
/// The extensions of a module's files, other than `olean`, that Lean reads when it imports the module.
const OTHER_PARTS: [&str; 4] = ["olean.server", "olean.private", "ir", "ir.sig"];

/// The Lake of one project.
pub struct Lake {
    pub dir: PathBuf,
    pub toolchain: Toolchain,
}

/// The source file of each of some modules.
pub type Sources = BTreeMap<Module, PathBuf>;

/// Where Lake left a module that it built.
pub struct Built {
    /// Its `.olean` file, and then the others that an import reads.
    pub files: Vec<PathBuf>,
    /// Lake's own description of the files, unless the search path leads to them and to no others.
    pub described: Option<Value>,
    /// Whether they are in a build folder, and not in Lake's cache.
    pub is_local: bool,
}

pub fn is_project(dir: &Path) -> bool {
    lakefile(dir).is_some()
}

/// The configuration that Lake reads in `dir`.
pub fn lakefile(dir: &Path) -> Option<PathBuf> {
    ["lakefile.lean", "lakefile.toml"].iter().map(|name| dir.join(name)).find(|path| path.exists())
}

/// Lake itself does not keep two runs apart.
pub fn lock(project: &Path) -> Result<fs::File> {
    store::lock(&project.join(".lake"), "the Lake project")
}

/// The target for one facet of `module`.
pub fn facet(module: &Module, name: &str) -> String {
    format!("+{module}:{name}")
}

/// Unlike `olean`, this target also has the code of a file with the `module` header.
fn compiled(module: &Module) -> String {
    facet(module, "importAllArts")
}

impl Lake {
    /// Builds `targets`, and gives the value of each.
    pub fn query(&self, targets: &[String], messages: fn() -> Stdio) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for targets in targets.chunks(MOST_TARGETS) {
            let mut lake = self.toolchain.command("lake")?;
            lake.args(["query", "--json"]).args(targets).current_dir(&self.dir);
            let output = lake.stderr(messages()).output().context("cannot run `lake`")?;
            ensure!(
                output.status.success(),
                "Lake failed in `{}`, so no dump was changed; its own message is above",
                self.dir.display()
            );
            // A `lakefile.lean` may print before Lake answers.
            let text = String::from_utf8_lossy(&output.stdout);
            let lines = Vec::from_iter(text.lines());
            let answers = lines.len().checked_sub(targets.len()).map(|start| &lines[start..]);
            for line in answers.context(UNREADABLE)? {
                values.push(serde_json::from_str(line).context(UNREADABLE)?);
            }
        }
        Ok(values)
    }

    /// The module whose source is the file `path`.
    pub fn module_at(&self, path: &Path) -> Result<Module> {
        let path = store::locate(path)?;
        // Lake splits a target at `:`, which an absolute path has on Windows.
        let target = format!("./{}:setup", store::relative(&path, &self.dir)?);
        let setup = self.query(&[target], Stdio::inherit)?;
        setup[0]["name"].as_str().context(UNREADABLE)?.parse()
    }

    /// The sources of `roots`, and of every module that they import from outside Lean's own library.
    /// It builds only what generates a source.
    pub fn sources(&self, roots: &[Module]) -> Result<Sources> {
        let targets = |facets: &[&str]| {
            let each = |root| facets.iter().map(move |name| facet(root, name));
            Vec::from_iter(roots.iter().flat_map(each))
        };
        let wanted = targets(&["lean", "transImports"]);
        let answers = self.query(&wanted, Stdio::null).or_else(|_| {
            self.query(&targets(&["olean"]), Stdio::inherit)?;
            self.query(&wanted, Stdio::inherit)
        })?;
        let locate =
            |source: &Value| store::locate(&self.dir.join(source.as_str().context(UNREADABLE)?));
        let (mut sources, mut imports) = (Sources::new(), BTreeSet::<Module>::new());
        for (root, [source, names]) in roots.iter().zip(answers.as_chunks().0) {
            sources.insert(root.clone(), locate(source)?);
            for name in Vec::<&str>::deserialize(names).context(UNREADABLE)? {
                imports.insert(name.parse()?);
            }
        }
        let mut unclear = Vec::new();
        for module in imports.into_iter().filter(|it| !roots.contains(it)) {
            match &*search::all(&self.toolchain.source_path, &module, "lean") {
                [] => {}
                [source] => drop(sources.insert(module, store::locate(source)?)),
                _ => unclear.push(module),
            }
        }
        let targets = Vec::from_iter(unclear.iter().map(|module| facet(module, "lean")));
        for (module, source) in unclear.into_iter().zip(self.query(&targets, Stdio::inherit)?) {
            sources.insert(module, locate(&source)?);
        }
        Ok(sources)
    }

    /// Whether some library has a source for `module`.
    pub fn has_source(&self, module: &Module) -> bool {
        !search::all(&self.toolchain.source_path, module, "lean").is_empty()
    }

    /// Builds `roots`, and finds the compiled form of `modules`, which are they and their imports.
    pub fn build<'a>(
        &self,
        roots: &[Module],
        modules: impl Iterator<Item = &'a Module>,
    ) -> Result<BTreeMap<Module, Built>> {
        self.query(&Vec::from_iter(roots.iter().map(compiled)), Stdio::inherit)?;
        let (mut built, mut unclear) = (BTreeMap::new(), Vec::new());
        for module in modules {
            match search::compiled(&self.toolchain.lean_path, module) {
                Some(path) => {
                    let others = OTHER_PARTS.map(|extension| path.with_extension(extension));
                    let others = others.into_iter().filter(|it| it.exists());
                    let files = [path].into_iter().chain(others).collect();
                    built.insert(module.clone(), Built { files, described: None, is_local: true });
                }
                None => unclear.push(module),
            }
        }
        let targets = Vec::from_iter(unclear.iter().copied().map(compiled));
        let mut answers = self.query(&targets, Stdio::inherit)?;
        // Despite its name, that facet leaves out the private part of a file with the `module` header.
        let gaps =
            unclear.iter().zip(&mut answers).filter_map(|(it, answer)| Some((it, gap(answer)?)));
        let (targets, gaps): (Vec<_>, Vec<_>) =
            gaps.map(|(module, gap)| (facet(module, "olean.private"), gap)).unzip();
        for (gap, private) in gaps.into_iter().zip(self.query(&targets, Stdio::inherit)?) {
            gap.push(private);
        }
        for (module, answer) in unclear.into_iter().zip(answers) {
            let files = paths_in(&answer);
            let is_local = files.first().context(UNREADABLE)?.ends_with(module.file("olean"));
            built.insert(module.clone(), Built { files, described: Some(answer), is_local });
        }
        self.confirm_imports(roots, built.keys())?;
        Ok(built)
    }

    /// A target can name the root of an executable, which an `import` never does. So where two files have
    /// one name, this makes sure that Lake has answered for the one that is imported.
    fn confirm_imports<'a>(
        &self,
        roots: &[Module],
        modules: impl Iterator<Item = &'a Module>,
    ) -> Result<()> {
        let Toolchain { source_path, lean_path, .. } = &self.toolchain;
        let has_namesake = |module: &&Module| {
            search::all(source_path, module, "lean").len() > 1
                || search::all(lean_path, module, "trace").len() > 1
        };
        let doubtful = Vec::from_iter(modules.filter(has_namesake));
        if doubtful.is_empty() {
            return Ok(());
        }
        let named = doubtful.iter().map(|module| facet(module, "olean"));
        let targets = Vec::from_iter(named.chain(roots.iter().map(|root| facet(root, "setup"))));
        let answers = self.query(&targets, Stdio::inherit)?;
        let (named, setups) = answers.split_at(doubtful.len());
        let contents = |answer: &Value| paths_in(answer).first().map(|path| fs::read(path).ok());
        for (module, named) in doubtful.into_iter().zip(named) {
            let name = module.to_string();
            let mut imported = setups.iter().filter_map(|it| contents(&it["importArts"][&name]));
            ensure!(
                imported.all(|it| Some(it) == contents(named)),
                "{module} is both a module that is imported and the root of an executable, and Lake \
                 cannot be asked for the first; give the executable's root another name"
            );
        }
        Ok(())
    }

    /// Whether Lake has built `module` at some time.
    pub fn has_built(&self, module: &Module) -> bool {
        self.traces(module).next().is_some()
    }

    /// Whether [`build`](Self::build) would have nothing to do.
    pub fn is_built(&self, roots: &[Module]) -> Result<bool> {
        for roots in roots.chunks(MOST_TARGETS) {
            let mut lake = self.toolchain.command("lake")?;
            lake.args(["build", "--no-build"]).args(roots.iter().map(compiled));
            if !lake.current_dir(&self.dir).output().context("cannot run `lake`")?.status.success()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The files in which Lake notes what a module of this name was built from, with their contents.
    fn traces(&self, module: &Module) -> impl Iterator<Item = (Value, PathBuf)> {
        let paths = search::all(&self.toolchain.lean_path, module, "trace").into_iter();
        paths.filter_map(|path| Some((store::load(&path)?, path)))
    }

    /// Lake's hash of what it has built `module` from, since that was [forgotten](Self::forget).
    pub fn input_hash(&self, module: &Module) -> Option<String> {
        let hash = |(trace, _): (Value, _)| trace[INPUT_HASH].as_str().map(String::from);
        self.traces(module).filter_map(hash).find(|hash| hash != FORGOTTEN)
    }

    /// The entries of Lake's cache that would stand in for a build from inputs of this hash.
    pub fn cache_entries(&self, input_hash: &str) -> Vec<PathBuf> {
        let outputs = self.toolchain.cache.iter().flat_map(|dir| dir.join("outputs").read_dir());
        let packages = outputs.flatten().flatten().map(|entry| entry.path());
        let entries = packages.map(|package| package.join(format!("{input_hash}.json")));
        entries.filter(|entry| entry.exists()).collect()
    }

    /// Makes the next build compile any module of this name again, and gives the hashes of the inputs that
    /// they had.
    pub fn forget(&self, module: &Module) -> Result<Vec<String>> {
        let mut forgotten = Vec::new();
        for (mut trace, path) in self.traces(module) {
            let Some(Value::String(hash)) = trace.get_mut(INPUT_HASH) else { continue };
            self.cache_entries(hash).iter().try_for_each(|entry| store::remove(entry))?;
            forgotten.push(std::mem::replace(hash, FORGOTTEN.into()));
            store::write(&path, trace.to_string().as_bytes())?;
        }
        Ok(forgotten)
    }
}

/// The extension of each file that Lake wrote when it last built `olean`, with Lake's hash of that file.
pub fn output_hashes(olean: &Path) -> BTreeMap<String, String> {
    let trace: Value = store::load(&olean.with_extension("trace")).unwrap_or_default();
    let outputs = trace["outputs"].as_object().into_iter().flat_map(|it| it.values());
    let split = |name: PathBuf| {
        let (hash, extension) = name.to_str()?.split_once('.')?;
        Some((extension.to_owned(), hash.to_owned()))
    };
    outputs.flat_map(paths_in).filter_map(split).collect()
}

const INPUT_HASH: &str = "depHash";
const FORGOTTEN: &str = "0000000000000000";
const UNREADABLE: &str = "cannot read the answer of `lake query`";

/// The list in `answer` that ends with a module's server part, which its private part should follow.
fn gap(answer: &mut Value) -> Option<&mut Vec<Value>> {
    let list = answer.as_array_mut()?;
    match list.last()?.as_str() {
        Some(last) => last.ends_with(".olean.server").then_some(list),
        None => list.iter_mut().find_map(gap),
    }
}

/// The strings in an answer, however its arrays are nested.
pub fn paths_in(answer: &Value) -> Vec<PathBuf> {
    match answer {
        Value::String(path) => vec![path.into()],
        Value::Array(parts) => parts.iter().flat_map(paths_in).collect(),
        _ => Vec::new(),
    }
}
