//! How much of Lean's own library edition 2 exports, and that all of it compiles with warnings denied.
//!
//! `LUNGO_SURVEY` is `all`, or names modules. Without it, a few are surveyed.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};
use lungo_harness::{Native, Project, env_words, output_of, tools, write_if_changed};

const FEW: &str = "Init.Data.Ord.Basic Std.Data.HashSet.Basic Lean.Data.Json.Basic";

const ALL: &str = "
    Init.Control.Except Init.Control.State Init.Data.Array.Basic Init.Data.Array.BinSearch
    Init.Data.Array.QSort.Basic Init.Data.Array.Subarray Init.Data.BitVec.Basic Init.Data.ByteArray.Basic
    Init.Data.Char.Basic Init.Data.Dyadic.Basic Init.Data.Fin.Basic Init.Data.FloatArray.Basic
    Init.Data.Format.Basic Init.Data.Int.Basic Init.Data.List.Basic Init.Data.List.Control
    Init.Data.List.Sort.Basic Init.Data.Option.Basic Init.Data.Ord.Basic Init.Data.Queue Init.Data.Random
    Init.Data.Rat.Basic Init.Data.SInt.Basic Init.Data.String.Basic Init.Data.String.Slice
    Init.Data.Vector.Basic Init.System.FilePath Init.System.IO Init.System.Uri
    Std.Data.ByteSlice Std.Data.HashMap.Basic Std.Data.HashSet.Basic Std.Data.TreeMap.Basic
    Std.Data.TreeSet.Basic Std.Sat.CNF Std.Sync.Channel Std.Sync.Mutex Std.Time
    Lean.Data.AssocList Lean.Data.Json.Basic Lean.Data.Json.Parser Lean.Data.PersistentArray
    Lean.Data.PersistentHashMap Lean.Data.Position Lean.Data.RBMap Lean.Data.Trie";

/// What is left out for these reasons does not exist at run time.
const NOT_RUNTIME: [&str; 3] =
    ["it is `meta`", "it is noncomputable", "it runs inside Lean's elaborator"];

/// `reason` without its cure, and without the Lean text that it quotes.
fn kind_of(reason: &str) -> String {
    let cause = reason.split(';').next().unwrap_or(reason);
    let quotes = |(index, part)| if index % 2 == 0 { part } else { "…" };
    cause.split('`').enumerate().map(quotes).collect()
}

#[test]
#[ignore = "needs Lean"]
fn the_library_is_exported_and_compiles() -> Result<()> {
    let asked = env_words("LUNGO_SURVEY").join(" ");
    let modules = match asked.as_str() {
        "" => FEW,
        "all" => ALL,
        named => named,
    };
    let modules: Vec<_> = modules.split_whitespace().collect();
    let project = Project::new(tools!(), "survey", tempfile::tempdir()?.path(), Native::Quick)?;
    write_if_changed(&project.root.join("src/lib.rs"), "")?;
    let mut manifest = fs::read_to_string(project.root.join("Cargo.toml"))?;
    for module in &modules {
        let name = module.replace('.', "_").to_lowercase();
        let source =
            format!("#![deny(warnings)]\nlungo_rt::lean_module!({module:?}, edition = 2);\n");
        write_if_changed(&project.root.join(format!("src/{name}.rs")), source)?;
        writeln!(
            manifest,
            "[[example]]\nname = {name:?}\npath = \"src/{name}.rs\"\ncrate-type = [\"lib\"]"
        )?;
    }
    fs::write(project.root.join("Cargo.toml"), manifest)?;
    output_of(project.dump_command().args(&modules))?;

    let (mut exported, mut reasons) = (0, BTreeMap::<String, Vec<String>>::new());
    for module in &modules {
        let path = project.root.join(format!("lean-ir/{}.bir", module.replace('.', "/")));
        let section = lungo_ir::file::decode_bundle(&fs::read(path)?)?.sections.edition2;
        let section = section.context("the dump lacks edition 2")?;
        let omitted = section.interface.omitted.iter();
        let omitted =
            omitted.filter(|it| !NOT_RUNTIME.iter().any(|reason| it.reason.starts_with(reason)));
        println!(
            "{module:32} {:5} exported {:4} left out",
            section.exports().count(),
            omitted.clone().count()
        );
        exported += section.exports().count();
        omitted
            .for_each(|it| reasons.entry(kind_of(&it.reason)).or_default().push(it.name.clone()));
    }
    for (reason, names) in &reasons {
        println!("{:5}  {reason} (`{}`)", names.len(), names[0]);
    }
    let left_out: usize = reasons.values().map(Vec::len).sum();
    let share = 100.0 * left_out as f64 / (exported + left_out) as f64;
    println!(
        "{} modules: {exported} exported, {left_out} left out, which is {share:.1}%",
        modules.len()
    );

    output_of(project.cargo_build().args(["--examples", "--keep-going"]))?;
    ensure!(share <= 4.0, "more than 4% is left out");
    Ok(())
}
