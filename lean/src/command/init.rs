//! `cargo lungo init`.

use anyhow::{Result, ensure};

use crate::{krate::Crate, lake, report, store, toolchain::TESTED};

const MODULE: &str = "Verified";

const SOURCE: &str = "\
/-- The number from `low` to `high` that is nearest to `x`. -/
def clamp (low high x : Nat) : Nat := max low (min high x)

/-- The result is in the range, if the range is not empty. -/
theorem clamp_in_range {low high x : Nat} (h : low ≤ high) :
    low ≤ clamp low high x ∧ clamp low high x ≤ high := by
  unfold clamp
  omega
";

/// Add a Lake project with one proved function to the crate
#[derive(clap::Args)]
pub struct Init {}

impl Init {
    pub fn run(self) -> Result<()> {
        let krate = Crate::current()?;
        let dir = krate.dir().join("lean");
        ensure!(
            !lake::is_project(&dir),
            "`{}` is a Lake project already; dump a module of it with `cargo lungo dump MODULE`",
            dir.display()
        );
        let lakefile = format!(
            "name = \"verified\"\ndefaultTargets = [\"{MODULE}\"]\n\n[[lean_lib]]\nname = \"{MODULE}\"\n"
        );
        let files = [
            (&*format!("{MODULE}.lean"), SOURCE),
            (".gitignore", "/.lake\n"),
            ("lean-toolchain", &format!("leanprover/lean4:v{TESTED}\n")),
            ("lakefile.toml", &lakefile),
        ];
        for (name, _) in files {
            let path = dir.join(name);
            ensure!(
                path.symlink_metadata().is_err(),
                "`{}` is in the way, so nothing was written; move it and try again",
                path.display()
            );
        }
        for (name, text) in files {
            store::write(&dir.join(name), text.as_bytes())?;
            report::status("Created", format_args!("lean/{name}"));
        }
        let first = match krate.has_runtime() {
            true => "Dump the module:\n",
            false => "Add the library, and dump the module:\n\n    cargo add lungo-rt",
        };
        report::print(format_args!(
            "
{first}
    cargo lungo dump {MODULE}

Then call it from Rust:

    mod verified {{
        lungo_rt::lean_module!(\"{MODULE}\");
    }}

    fn main() {{
        println!(\"{{}}\", verified::clamp(1u32, 10u32, 42u32));
    }}
"
        ))
    }
}
