//! The product as its users get it: from a git URL and from packages, outside this workspace.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use lungo_harness::{output_of, repository, write_if_changed};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A user's empty folder.
struct Home(TempDir);

impl Home {
    fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    /// A command whose Cargo installs into this folder, and reuses the workspace's dependencies.
    fn command(&self, program: impl AsRef<OsStr>, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(folder).env("CARGO_INSTALL_ROOT", self.0.path());
        command.env("CARGO_TARGET_DIR", self.join("target"));
        command.env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join(".."));
        let debug = env::var_os("CARGO_PROFILE_DEV_DEBUG");
        command.env("CARGO_PROFILE_DEV_DEBUG", debug.unwrap_or("line-tables-only".into()));
        command
    }

    /// Runs a shell script that must succeed.
    fn sh(&self, folder: &Path, script: &str) -> Result<String> {
        output_of(self.command("sh", folder).args(["-ec", script]).env("HERE", self.0.path()))
    }

    /// Packages and unpacks every publishable crate, and has Cargo take ours from there.
    /// Returns the folders of the examples.
    fn unpack(&self) -> Result<Vec<PathBuf>> {
        let metadata = self.sh(repository(), "cargo metadata --no-deps --format-version=1")?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let packages = metadata["packages"].as_array().context("no packages")?.iter();
        let names = packages.filter(|p| p["publish"].is_null()).filter_map(|p| p["name"].as_str());

        let (mut flags, mut patches, mut examples) = (String::new(), String::new(), Vec::new());
        for name in names {
            let folder = self.join(format!("{name}-{VERSION}"));
            flags += &format!(" -p {name}");
            if name.starts_with("lungo-") {
                patches += &format!("{name}.path = {folder:?}\n");
            } else {
                examples.push(folder);
            }
        }
        self.sh(repository(), &format!("cargo package --allow-dirty --no-verify{flags}"))?;
        self.sh(self.0.path(), "for crate in target/package/*.crate; do tar xzf $crate; done")?;
        write_if_changed(
            &self.join(".cargo/config.toml"),
            format!("[patch.crates-io]\n{patches}"),
        )?;
        Ok(examples)
    }

    /// Follows the tutorial, with `tool` and `library` as the sources of the two crates.
    ///
    /// A `console` block holds commands and what they print. Any other block is a file, named by
    /// the comment on its first line.
    fn follow_tutorial(&self, tool: &str, library: &str) -> Result<()> {
        let tutorial = fs::read_to_string(repository().join("docs/tutorial.md"))?
            .replace("lungo-dump --git \"$LUNGO\"", &format!("lungo-dump --debug {tool}"))
            .replace("lungo-rt --git \"$LUNGO\"", &format!("lungo-rt {library}"));
        let mut folder = self.join("");
        for block in tutorial.split("```").skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').context("an empty block")?;
            if language != "console" {
                let name = text.split_whitespace().nth(1).context("a block without a file name")?;
                fs::write(folder.join(name), text)?;
                continue;
            }
            for exchange in text.split("$ ").skip(1) {
                let (line, expected) = exchange.split_once('\n').context("an unfinished line")?;
                match line.strip_prefix("cd ") {
                    Some(name) => folder.push(name),
                    None => self.type_in(&folder, line, expected).context(line.to_owned())?,
                }
            }
        }
        let page = fs::read_to_string(self.join("target/doc/scores/verified/struct.Player.html"))?;
        ensure!(page.contains("le_better"), "the documentation lacks the theorem");
        Ok(())
    }

    fn type_in(&self, folder: &Path, line: &str, expected: &str) -> Result<()> {
        let result = self.sh(folder, &format!("PATH=$HERE/bin:$PATH; {line}"));
        if expected.starts_with("error") {
            let error = result.err().context("it should fail")?.to_string();
            ensure!(error.contains(expected.trim_end()), "it fails otherwise: {error}");
        } else {
            let output = result?;
            ensure!(expected.is_empty() || output == expected, "it prints {output:?}");
        }
        Ok(())
    }
}

#[test]
#[ignore = "needs Lean"]
fn the_tutorial_works_from_a_git_url() -> Result<()> {
    let home = Home::new()?;
    // A commit of the working tree, so that changes are tested before they are committed here.
    let commit = r#"git init -q "$HERE/lungo"
        export GIT_DIR="$HERE/lungo/.git" GIT_WORK_TREE=.
        git add --all
        git -c user.name=test -c user.email=test@example.invalid commit -q --no-gpg-sign -m test"#;
    home.sh(repository(), commit)?;
    let source = "--git \"file://$HERE/lungo\"";
    home.follow_tutorial(source, source)
}

#[test]
#[ignore = "needs Lean"]
fn the_packages_serve_the_tutorial_and_docs_rs() -> Result<()> {
    let home = Home::new()?;
    let examples = home.unpack()?;
    ensure!(!examples.is_empty(), "no example can be published");
    for example in examples {
        build_as_docs_rs(&home, &example).with_context(|| example.display().to_string())?;
    }
    let [tool, library] =
        ["dump", "rt"].map(|name| format!("--path \"$HERE/lungo-{name}-{VERSION}\""));
    home.follow_tutorial(&tool, &library)
}

/// Builds and documents an unpacked crate offline, read-only and without Lean.
fn build_as_docs_rs(home: &Home, example: &Path) -> Result<()> {
    let path = env::var_os("PATH").context("no PATH")?;
    let path = env::join_paths(env::split_paths(&path).filter(|dir| !dir.join("lean").is_file()))?;
    let cargo = |args: &[&str]| {
        output_of(
            home.command(env!("CARGO"), example).args(args).arg("--offline").env("PATH", &path),
        )
    };
    cargo(&["update", "--workspace"])?;

    // Permissions do not bind root, so the times of the files must show that none was written.
    let before = times_under(example)?;
    home.sh(example, "chmod -R a-w .")?;
    let built =
        cargo(&["build", "--locked"]).and_then(|_| cargo(&["doc", "--locked", "--no-deps"]));
    home.sh(example, "chmod -R u+w .")?;
    built?;
    ensure!(times_under(example)? == before, "the build wrote among the sources");
    Ok(())
}

fn times_under(folder: &Path) -> Result<Vec<SystemTime>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.map(|entry| Ok(entry?.metadata()?.modified()?)).collect()
}
