//! The scratch crate, and the three tools that work in it: Lake, `cargo lungo` and Cargo.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{Program, env_words, output_of};

/// What Cargo tells a test or a benchmark; see [`tools!`](crate::tools).
#[derive(Clone, Copy)]
pub struct Tools {
    /// The `cargo-lungo` executable.
    pub cargo_lungo: &'static Path,
    /// The folder `target/tmp`.
    pub scratch: &'static Path,
}

/// How native executables are built.
#[derive(Clone, Copy)]
pub enum Native {
    /// `-O0`, against Lean's shared library: the quickest to build.
    Quick,
    /// Lake's default, which is `-O3` and static linking.
    Optimised,
}

/// A crate with a binary for each Lean program in a folder.
///
/// Subfolders of that folder are Lean libraries for the programs to import.
pub struct Project {
    /// The crate's folder.
    pub root: PathBuf,
    /// The programs, by name.
    pub programs: Vec<Program>,
    tools: Tools,
    native: Native,
    /// A hash of the tool, Lake's options and the libraries' sources, on which every dump depends.
    shared_inputs: DefaultHasher,
    /// Keeps other tests and processes out of `root`.
    _lock: File,
}

/// The root of lungo's workspace.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(3)
        .expect("this crate is in lean/tests/harness")
}

/// Writes a file, unless that would change only its time.
pub fn write_if_changed(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).ok().as_deref() != Some(contents.as_ref()) {
        fs::create_dir_all(path.parent().context("no folder")?)?;
        fs::write(path, contents)?;
    }
    Ok(())
}

impl Project {
    /// Creates or refreshes the crate `name` from the Lean files in `sources`.
    pub fn new(tools: Tools, name: &str, sources: &Path, native: Native) -> Result<Self> {
        let root = tools.scratch.join(name);
        fs::create_dir_all(&root)?;
        let lock = File::create(root.join("lock"))?;
        lock.lock()?;

        let mut shared_inputs = DefaultHasher::new();
        fs::metadata(tools.cargo_lungo)?.modified()?.hash(&mut shared_inputs);
        let mut lakefile = String::from("name = \"programs\"\n");
        if let Native::Quick = native {
            let lib = output_of(Command::new("lean").arg("--print-libdir"))?;
            let lib = lib.trim();
            let link = [format!("-L{lib}"), format!("-Wl,-rpath,{lib}"), "-lleanshared".into()];
            writeln!(lakefile, "buildType = \"debug\"\nmoreLeancArgs = [\"-g0\"]")?;
            writeln!(lakefile, "moreLinkArgs = {link:?}")?;
        }
        lakefile.hash(&mut shared_inputs);
        for library in entries(sources)?.iter().filter(|path| path.is_dir()) {
            let name = library.strip_prefix(sources)?;
            writeln!(lakefile, "[[lean_lib]]\nname = {name:?}")?;
            copy_tree(library, &root.join("lean").join(name), &mut shared_inputs)?;
        }

        let runtime = repository().join("lungo-runtime");
        let launch = repository().join("lean/tests/launch");
        let mut manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\nautobins = false\n\
             [workspace]\n[profile.dev]\ndebug = \"line-tables-only\"\n\
             [dependencies]\nlungo-rt.path = {runtime:?}\nlungo-launch.path = {launch:?}\n"
        );
        let mut programs = Program::all_in(sources)?;
        if !crate::lean_is_tested()? {
            programs.retain(|program| !program.is("4.33"));
        }
        for program @ Program { name, .. } in &programs {
            let file = format!("{name}.lean");
            write_if_changed(&root.join("lean").join(&file), fs::read(sources.join(&file))?)?;
            writeln!(lakefile, "[[lean_exe]]\nname = \"{name}_native\"\nroot = {name:?}")?;
            if program.is("optimised") {
                writeln!(lakefile, "moreLeancArgs = [\"-O2\"]")?;
            }
            // A C header beside the Lean file has its externs, for native Lean.
            let externs = sources.join(format!("{name}.h"));
            if externs.exists() {
                writeln!(lakefile, "moreLeancArgs = [\"-include\", {externs:?}]")?;
            }

            // A Rust file beside the Lean file takes the place of the usual `main`.
            let own = sources.join(format!("{name}.rs"));
            let main = if own.exists() { fs::read_to_string(own)? } else { usual_main(program) };
            write_if_changed(&root.join(format!("src/{name}.rs")), main)?;
            writeln!(manifest, "[[bin]]\nname = {name:?}\npath = \"src/{name}.rs\"")?;
        }
        write_if_changed(&root.join("lean/lakefile.toml"), lakefile)?;
        write_if_changed(&root.join("Cargo.toml"), manifest)?;
        fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock"))?;
        Ok(Self { root, programs, tools, native, shared_inputs, _lock: lock })
    }

    /// `lake`, in the Lake project.
    pub fn lake(&self) -> Command {
        let mut lake = Command::new("lake");
        lake.current_dir(self.root.join("lean"));
        lake
    }

    /// Builds the [`native`](Self::native) executables of `programs`.
    pub fn build_native(&self, programs: &[Program]) -> Result<()> {
        let targets = programs.iter().map(|program| format!("{}_native", program.name));
        output_of(self.lake().args(["build", "--quiet"]).args(targets)).map(drop)
    }

    /// The native executable of `program`.
    pub fn native(&self, program: &Program) -> PathBuf {
        self.root.join(format!("lean/.lake/build/bin/{}_native", program.name))
    }

    /// `cargo lungo dump`, without modules.
    pub fn dump_command(&self) -> Command {
        let mut command = Command::new(self.tools.cargo_lungo);
        command.current_dir(&self.root).args(["lungo", "dump"]);
        command
    }

    /// Brings the dump of `program` up to date, and returns its path.
    pub fn dump(&self, program: &Program) -> Result<PathBuf> {
        let mut inputs = self.shared_inputs.clone();
        fs::read(self.root.join(format!("lean/{}.lean", program.name)))?.hash(&mut inputs);
        let inputs = inputs.finish().to_le_bytes();
        let stamp = self.root.join("stamps").join(&program.name);
        if !fs::read(&stamp).is_ok_and(|old| old == inputs) {
            output_of(self.dump_command().arg(&program.name))?;
            write_if_changed(&stamp, inputs)?;
        }
        Ok(self.root.join(format!("lean-ir/{}.bir", program.name)))
    }

    /// The program with this name.
    pub fn program(&self, name: &str) -> Result<&Program> {
        self.programs.iter().find(|program| program.name == name).context("no such program")
    }

    /// Builds `program` through the macro from its dump, and returns its executable.
    pub fn build_one(&self, program: &Program, args: &[&str]) -> Result<PathBuf> {
        let executable = self.build_rust(&[program], args)?.remove(&program.name);
        executable.with_context(|| format!("{} does not compile; see above", program.name))
    }

    /// [`cargo`](Self::cargo) `build`.
    pub fn cargo_build(&self) -> Command {
        self.cargo("build")
    }

    /// A command of Cargo, with `LUNGO_CARGO_ARGS` and `LUNGO_RUSTFLAGS`. It shares the workspace's
    /// target folder, where the dependencies are built already.
    pub fn cargo(&self, command: &str) -> Command {
        let [args, flags] = ["LUNGO_CARGO_ARGS", "LUNGO_RUSTFLAGS"].map(env_words);
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.root).env("CARGO_TARGET_DIR", self.tools.scratch.parent().unwrap());
        cargo.arg(command).args(&args);
        // A benchmark builds as users do.
        if matches!(self.native, Native::Quick) && env_words("LUNGO_OPTIMIZE").is_empty() {
            cargo.env("LUNGO_OPTIMIZE", "strict");
        }
        if !flags.is_empty() {
            cargo.env("RUSTFLAGS", flags.join(" "));
        }
        if args.iter().chain(&flags).any(|word| word.starts_with("-Z")) {
            // Allowing these rebuilds everything, so they get the folder that the scripts use too.
            let unstable = self.tools.scratch.with_file_name("unstable");
            cargo.env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", unstable);
        }
        cargo
    }

    /// Builds `programs` through the macro from their dumps, and returns their executables by name.
    /// One that does not compile is missing, and rustc has said why on standard error.
    pub fn build_rust(
        &self,
        programs: &[&Program],
        args: &[&str],
    ) -> Result<HashMap<String, PathBuf>> {
        let mut executables = HashMap::new();
        if programs.is_empty() {
            return Ok(executables);
        }
        let mut cargo = self.cargo_build();
        cargo.args(["--keep-going", "--message-format=json-render-diagnostics"]).args(args);
        cargo.args(programs.iter().flat_map(|program| ["--bin", &program.name]));
        let messages = cargo.stderr(Stdio::inherit()).output()?.stdout;
        for message in serde_json::Deserializer::from_slice(&messages).into_iter::<Value>() {
            let message = message?;
            let (name, path) = (&message["target"]["name"], &message["executable"]);
            if let (Some(name), Some(path)) = (name.as_str(), path.as_str()) {
                executables.insert(name.to_owned(), path.into());
            }
        }
        Ok(executables)
    }
}

fn usual_main(program: &Program) -> String {
    let module = &program.name;
    let sorry = if program.is("sorry") { ", allow_sorry = true" } else { "" };
    format!(
        r#"#![cfg_attr(target_os = "none", no_std, no_main)]

mod program {{
    lungo_rt::lean_module!({module:?}, only = ["main"]{sorry});
}}

lungo_launch::main!(program::run_main);
"#
    )
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|e| Ok(e?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Copies a folder, and feeds the contents of its files to `hasher`.
fn copy_tree(from: &Path, to: &Path, hasher: &mut DefaultHasher) -> Result<()> {
    if from.is_file() {
        let contents = fs::read(from)?;
        contents.hash(hasher);
        return write_if_changed(to, contents);
    }
    let copy = |path: &PathBuf| copy_tree(path, &to.join(path.strip_prefix(from)?), hasher);
    entries(from)?.iter().try_for_each(copy)
}
