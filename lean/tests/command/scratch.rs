//! A crate in a temporary folder, whose path has a space in it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use lungo_harness::repository;
use lungo_ir::{Dump, file};
use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    /// A crate without Lean.
    pub fn empty() -> Self {
        let scratch = Scratch(TempDir::with_prefix("a crate ").unwrap());
        scratch
            .write("Cargo.toml", "[package]\nname = \"shop\"\nedition = \"2024\"\n[workspace]\n");
        scratch.write("src/lib.rs", "");
        scratch
    }

    /// A crate whose Lake project has the library `Shop`, with these modules in it.
    pub fn with(modules: &[(&str, &str)]) -> Self {
        let scratch = Self::empty();
        scratch.write("lean/lakefile.toml", "name = \"shop\"\n[[lean_lib]]\nname = \"Shop\"\n");
        for (name, source) in modules {
            scratch.write(&format!("lean/Shop/{name}.lean"), source);
        }
        scratch
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read(path)).unwrap();
        assert!(text.contains(old), "no {old:?} in {path}");
        self.write(path, text.replace(old, new));
    }

    /// Makes it the program `name`, which prints what the function `answer` of `module` returns.
    pub fn with_program(self, name: &str, module: &str) -> Self {
        let runtime = repository().join("lungo-runtime");
        self.write(
            "Cargo.toml",
            format!(
                "[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n[profile.dev]\n\
                 debug = \"line-tables-only\"\n[dependencies]\nlungo-rt.path = {runtime:?}\n"
            ),
        );
        self.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
        let main = "fn main() { println!(\"answer: {}\", answer()); }";
        self.write("src/main.rs", format!("lungo_rt::lean_module!({module:?});\n{main}"));
        self
    }

    /// Builds and runs that program, and gives all that is printed.
    #[track_caller]
    pub fn cargo_run(&self, code: i32) -> String {
        let mut cargo = Command::new(env!("CARGO"));
        // The workspace's own folder has the dependencies built already.
        cargo.args(["run", "--offline", "--color=never", "--target-dir"]);
        cargo.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("..")).current_dir(self.0.path());
        printed(cargo.output().unwrap(), code)
    }

    /// Runs another program in the folder `dir`. It must succeed.
    #[track_caller]
    pub fn tool(&self, dir: &str, line: &str) -> String {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.path(dir));
        printed(command.env("LAKE_CACHE_DIR", self.path("cache")).output().unwrap(), 0)
    }

    pub fn dump(&self, module: &str) -> Dump {
        file::decode(&self.read(&format!("lean-ir/{module}.bir"))).unwrap()
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-lungo"));
        command.arg("lungo").args(args.split(' ')).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env("LAKE_CACHE_DIR", self.path("cache"));
        command
    }

    /// Runs `cargo lungo` and gives all that it prints.
    #[track_caller]
    pub fn run(&self, args: &str, code: i32) -> String {
        printed(self.command(args).output().unwrap(), code)
    }
}

#[track_caller]
pub fn printed(output: Output, code: i32) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    assert!(!text.contains('\x1b'), "colour off a terminal: {text:?}");
    text
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}
