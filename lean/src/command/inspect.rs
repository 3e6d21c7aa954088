//! `cargo lungo inspect`.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};
use lungo_compiler::primitive::leave_out_unsupported;
use lungo_ir::{Dump, file::FORMAT};

use crate::{
    krate::{self, Crate},
    listings,
    module::Module,
    report, samples,
};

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
        let (mut dump, path) = self.find()?;
        leave_out_unsupported(&mut dump, &[]);
        let mut all = listings::all(&dump);
        if let Some(samples) = samples::load_beside(&path, &dump.module)? {
            all.extend(samples.listings(self.samples));
        }
        let Dump { module, lean, format, adapter, code, .. } = &dump;
        report::print(fmt::from_fn(|f| {
            let count = code.decls.len();
            writeln!(f, "{module}: {count} declarations from Lean {lean}, adapter {adapter}")?;
            if *format < FORMAT {
                writeln!(
                    f,
                    "It has the older format {format}, so it may lack exports and instances that a \
                     new dump has; run `cargo lungo dump {module}`"
                )?;
            }
            for (title, entries) in all.iter().filter(|(_, entries)| !entries.is_empty()) {
                writeln!(f, "\n{title}")?;
                entries.iter().try_for_each(|it| writeln!(f, "  {}", it.replace('\n', "\n  ")))?;
            }
            if self.ir { write!(f, "\nCode\n{code}") } else { Ok(()) }
        }))
    }

    fn find(&self) -> Result<(Dump, PathBuf)> {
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
            let (krate, module) = (Crate::current()?, name.parse::<Module>()?);
            let dump = krate.load(&module).map(|dump| (dump, krate.dump_path(&module)));
            dump.map_err(|error| match module.respelt(|it| krate.dump_path(it).exists()) {
                Some(meant) => anyhow!("{error:#}; did you mean `{meant}`?"),
                None => anyhow!("{error:#}; run `cargo lungo dump {name}`"),
            })
        }
    }
}
