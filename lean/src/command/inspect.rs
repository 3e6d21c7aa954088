//! `cargo lungo inspect`.

use std::{
    collections::BTreeSet,
    fmt::{self, Formatter},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use lungo_ir::{Bundle, Dump, facts::Item};

use crate::{Crate, Module, exports, krate, report, samples};

/// Show a dump's exports, what it leaves out, its theorems and what they take on trust
#[derive(clap::Args)]
pub struct Inspect {
    /// A module, spelt as for `dump`, or the path of a dump
    #[arg(value_name = "MODULE|FILE")]
    dump: String,
    /// Also show its code as text; with this, the command can be Git's `textconv` for dumps
    #[arg(long)]
    ir: bool,
    /// Also show each of its samples
    #[arg(long)]
    samples: bool,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let (dump, path) = self.find()?;
        let samples = samples::load_beside(&path, &dump.module)?;
        report::print(fmt::from_fn(|f| {
            describe(f, &dump)?;
            for (title, entries) in samples.iter().flat_map(|it| it.listings(self.samples)) {
                section(f, &title, entries.into_iter())?;
            }
            if self.ir { write!(f, "\nCode\n{}", dump.code) } else { Ok(()) }
        }))
    }

    fn find(&self) -> Result<(Bundle, PathBuf)> {
        let name = &self.dump;
        if let Some(source) = Module::source_file(name) {
            let krate = Crate::current()?;
            let module = krate.module_of_source(source);
            let module = module
                .with_context(|| format!("`{name}` has no dump; run `cargo lungo dump {name}`"))?;
            Ok((krate.load(&module)?, krate.dump_path(&module)))
        } else if let Some(stem) =
            name.strip_suffix(".samples").filter(|_| Path::new(name).is_file())
        {
            let path = PathBuf::from(format!("{stem}.bir"));
            Ok((krate::load(&path)?, path))
        } else if name.ends_with(".bir") || Path::new(name).is_file() {
            Ok((krate::load(Path::new(name))?, name.into()))
        } else {
            let (krate, module) = (Crate::current()?, name.parse()?);
            let dump = krate.load(&module).map(|dump| (dump, krate.dump_path(&module)));
            dump.map_err(|error| anyhow::anyhow!("{error:#}; run `cargo lungo dump {name}`"))
        }
    }
}

fn describe(f: &mut Formatter<'_>, bundle: &Bundle) -> fmt::Result {
    let Dump { module, lean, adapter, sources, code, interface, facts, .. } = &bundle.dump;
    let count = code.decls.len();
    writeln!(f, "{module}: {count} declarations from Lean {lean}, adapter {adapter}")?;

    let signature =
        |name: &str| facts.items.get(name).map_or(name, |item| &item.signature).to_owned();
    let types = interface.defs.iter().filter(|def| def.declared).map(|def| &def.name);
    let functions = exports::functions(bundle).into_iter().map(|function| &function.name);
    let exported = functions.map(|name| signature(&name.constant));
    let [omitted, by_edition_1] = [exports::omitted(bundle), exports::omitted_by_edition_1(bundle)]
        .map(|all| all.into_iter().map(|it| format!("{}: {}", it.name, it.reason)));
    let (proved, unproved): (Vec<_>, Vec<_>) =
        facts.theorems.iter().map(|theorem| &theorem.item).partition(|item| item.sorry().is_none());
    let trusted = facts.items.values().flat_map(|item| &item.caveats);
    let trusted = trusted.map(|caveat| format!("{} {}", caveat.name, caveat.kind.predicate()));
    let sources = sources.iter().map(|it| bundle.path_from_crate(&it.path));

    section(f, "Sources", sources)?;
    section(f, "Types", types.map(|name| signature(&name.constant)))?;
    section(f, "Exports", exported.chain(code.main.map(|_| signature("main"))))?;
    section(f, "Left out", omitted)?;
    section(f, "Left out without `edition = 2`", by_edition_1)?;
    section(
        f,
        "Externs that run their Lean body unless Rust supplies them",
        exports::fallbacks(bundle),
    )?;
    section(f, "Theorems", proved.into_iter().map(theorem))?;
    section(f, "Claims that are not proved", unproved.into_iter().map(theorem))?;
    section(f, "What the proofs do not cover", trusted.collect::<BTreeSet<_>>().into_iter())?;
    bundle.listings().into_iter().try_for_each(|it| section(f, it.title, it.entries.into_iter()))
}

fn theorem(item: &Item) -> String {
    let caveats =
        item.caveats.iter().map(|it| format!("\n  -- {} {}", it.name, it.kind.predicate()));
    item.signature.clone() + &caveats.collect::<String>()
}

fn section(
    f: &mut Formatter<'_>,
    title: &str,
    entries: impl Iterator<Item = String>,
) -> fmt::Result {
    let mut entries = entries.peekable();
    if entries.peek().is_some() {
        writeln!(f, "\n{title}")?;
    }
    entries.try_for_each(|entry| writeln!(f, "  {}", entry.replace('\n', "\n  ")))
}
