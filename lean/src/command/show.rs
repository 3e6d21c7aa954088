//! `cargo lungo show`.

use std::{collections::BTreeSet, env, fmt};

use anyhow::{Context, Result, anyhow, ensure};
use lungo_compiler::{Mode, listing, listing::Listed, primitive::leave_out_unsupported};
use lungo_ir::{
    Dump,
    calls::CallGraph,
    code::{Code, Decl, DeclId, Def, PlaceId},
    file::FORMAT,
};

use crate::{krate::Crate, module::Module, paths::SourcePaths, query, report};

/// Show where a definition is, the IR that Lean makes of it, and the Rust that lungo makes of that
#[derive(clap::Args)]
pub struct Show {
    /// A Lean name, or a symbol from a backtrace, a profile or a debugger
    #[arg(value_name = "NAME|SYMBOL")]
    query: String,
    /// The module whose dump to look in [default: each dump of the crate]
    module: Option<String>,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let (krate, query) = (Crate::current()?, self.query.trim());
        let modules = match &self.module {
            Some(name) => vec![name.parse::<Module>()?],
            None => krate.dumped()?,
        };
        ensure!(!modules.is_empty(), "this crate has no dump; run `cargo lungo dump` first");
        let mut found = Vec::new();
        for module in &modules {
            let dump = krate.load(module)?;
            found.push((query::find(&dump.code, query), dump));
        }
        let best = found.iter().flat_map(|(fits, _)| fits).map(|fit| fit.0).max();
        let best = best.with_context(|| {
            format!(
                "no dump has code for `{query}`; give the name of a definition that an export reaches, or a \
                 symbol that has `__lungo::l_` in it. A definition that Lean always inlines is part of its callers"
            )
        })?;
        let mut found = found.into_iter().filter_map(|(fits, dump)| {
            let decls = BTreeSet::from_iter(fits.iter().filter(|it| it.0 == best).map(|it| it.1));
            (!decls.is_empty()).then_some((decls, dump))
        });
        let (decls, dump) = found.next().context("no dump has it")?;
        let others = Vec::from_iter(found.map(|(_, dump)| dump.module));
        show(dump, decls, &others)
    }
}

/// The mode in which the macro would compile.
fn mode() -> Result<Mode> {
    let text = env::var_os("LUNGO_OPTIMIZE").unwrap_or_default();
    let mode = text.to_string_lossy().parse();
    mode.map_err(|()| anyhow!("LUNGO_OPTIMIZE is {text:?}; unset it, or set it to 0"))
}

/// Prints `decls`. `others` are the other modules whose dumps answer the query.
fn show(mut dump: Dump, decls: BTreeSet<DeclId>, others: &[String]) -> Result<()> {
    leave_out_unsupported(&mut dump, &[]);
    let functions = listing::functions(&dump, mode()?).map_err(|error| anyhow!("{error}"))?;
    let (code, module) = (&dump.code, &dump.module);
    let asked = || decls.iter().map(|id| &code.decls[id.index()]);
    let places = BTreeSet::from_iter(asked().filter_map(|decl| decl.place));
    // The body of a loop is in a copy of the library's loop, which is in the module of the definition.
    let is_loop = |id: DeclId, decl: &Decl| {
        let is_beside = |owner| asked().any(|it| it.place == owner && it.module == decl.module);
        decl.place.is_some_and(|id| code.places[id.index()].is_library)
            && functions
                .iter()
                .any(|it| it.decl == Some(id) && it.owner.is_some() && is_beside(it.owner))
    };
    let called = with_called_copies(code, &decls);
    let all = (0..).map(DeclId).zip(&code.decls);
    let (mut shown, copies): (Vec<_>, Vec<_>) = all
        .filter(|&(id, decl)| called.contains(&id) || is_loop(id, decl))
        .partition(|it| decls.contains(&it.0));
    shown.extend(copies);
    let (own, rest): (Vec<&Listed>, Vec<_>) =
        functions.iter().partition(|it| shown.iter().any(|&(id, _)| it.decl == Some(id)));
    let of_asked = own.iter().filter(|it| it.decl.is_some_and(|id| decls.contains(&id)));
    let owners = BTreeSet::from_iter(of_asked.filter_map(|it| it.owner));
    let hosts = rest
        .iter()
        .filter(|it| it.holds.iter().any(|id| places.contains(id) && it.owner != Some(*id)));
    let hosts = Vec::from_iter(hosts.copied());
    let paths = SourcePaths::of(&dump);
    report::print(fmt::from_fn(|f| {
        for &id in &places {
            writeln!(f, "{}", position(&dump, &paths, id))?;
        }
        for &id in owners.difference(&places) {
            writeln!(f, "used by {}", position(&dump, &paths, id))?;
        }
        if dump.format < FORMAT {
            writeln!(
                f,
                "This dump knows only where its exports are; run `cargo lungo dump {module}`"
            )?;
        }
        if !others.is_empty() {
            writeln!(
                f,
                "This is from {module}. To see another dump, add its module: {}",
                others.join(", ")
            )?;
        }
        write!(f, "\nIR")?;
        shown.iter().try_for_each(|&(id, _)| write!(f, "{}", code.text_of(id)))?;
        write_rust(f, "Rust", own.iter().copied())?;
        write_rust(f, "Rust into which it is inlined", hosts.iter().copied())?;
        if own.is_empty() && hosts.is_empty() {
            let is_extern = asked().all(|decl| matches!(decl.def, Def::Extern(_)));
            let cause =
                if is_extern { "it is an extern" } else { "it is inlined, static or not reached" };
            writeln!(f, "\nNo Rust function is generated for it: {cause}")?;
        }
        Ok(())
    }))
}

/// `decls` and the specialised copies that they call, directly or through other copies.
fn with_called_copies(code: &Code, decls: &BTreeSet<DeclId>) -> BTreeSet<DeclId> {
    let graph = CallGraph::new(code, |_| false);
    let (mut found, mut pending) = (decls.clone(), Vec::from_iter(decls.iter().copied()));
    while let Some(id) = pending.pop() {
        let copies = graph.callees(id).iter().filter(|id| code.decls[id.index()].is_specialized());
        pending.extend(copies.filter(|&&id| found.insert(id)));
    }
    found
}

/// A definition and its position. A file of the project has its path from the crate, if that is certain.
fn position(dump: &Dump, paths: &SourcePaths, id: PlaceId) -> String {
    let place = &dump.code.places[id.index()];
    let (file, line) = (&place.position.file, place.position.line);
    let path = paths.find(file).map(|path| dump.path_from_crate(path));
    format!("{} at {}:{line}", place.definition, path.as_ref().unwrap_or(file))
}

/// Writes each of `functions` once, under `title`, if there are any.
fn write_rust<'a>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    functions: impl Iterator<Item = &'a Listed>,
) -> fmt::Result {
    let (mut functions, mut seen) = (Vec::from_iter(functions), BTreeSet::new());
    functions.retain(|it| seen.insert(&it.rust));
    if !functions.is_empty() {
        write!(f, "\n{title}")?;
    }
    functions.iter().try_for_each(|it| write!(f, "\n{}", it.rust))
}
