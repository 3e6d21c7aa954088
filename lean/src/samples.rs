//! The file of samples beside a dump: asking the worker for it, writing it and showing it.

use std::{
    collections::BTreeSet,
    fmt::Display,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use lungo_ir::{
    Dump, file,
    samples::{EXTENSION, Found, Function, INPUTS_EXTENSION, Samples, Settings},
    source::Source,
};

use crate::{listings::Listing, memo::Memo, module::Module, report, store};

const USUAL: Settings = Settings { seed: 0, count: 64 };

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Wish {
    /// What the inputs are chosen by [default: the one last used, else 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs chance gives one export, which also sets the time spent on it and on the search [default: as last time, else 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
}

/// What the worker is asked about one module.
#[derive(serde::Serialize)]
pub struct Request {
    #[serde(flatten)]
    settings: Settings,
    /// The user's own, each after the place where it is written.
    calls: Vec<(String, String)>,
    /// The file that has those, if it exists, and what it held.
    #[serde(skip)]
    pub inputs: PathBuf,
    #[serde(skip)]
    text: Vec<u8>,
}

/// Samples and their file.
pub struct Sampled {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    samples: Samples,
    module: String,
    is_stale: bool,
}

pub fn path_beside(dump: &Path) -> PathBuf {
    dump.with_extension(EXTENSION)
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| store::cannot("read", path)),
    }
}

/// The samples in `bytes`, which the file `path` of `module` holds.
fn decode(bytes: &[u8], path: &Path, module: impl Display) -> Result<Samples> {
    Samples::decode(bytes).map_err(|error| {
        let cure = match error {
            file::Error::LfsPointer => "fetch it with `git lfs pull`",
            file::Error::NewerFormat(_) => "raise the version of lungo-dump",
            _ => "restore it from version control",
        };
        let Settings { seed, count } = USUAL;
        anyhow::anyhow!(
            "{}: {error}; {cure}, or give up its seed and count with \
             `cargo lungo sample {module} --seed {seed} --count {count}`",
            store::cannot("use", store::shown(path))
        )
    })
}

impl Request {
    /// The request for the module of `dump`, if there is a wish for samples or it has some.
    pub fn new(dump: &Path, module: &Module, wish: Option<Wish>) -> Result<Option<Self>> {
        let path = path_beside(dump);
        let old = read_if_present(&path)?;
        let Some(wish) = wish.or(old.as_ref().map(|_| Wish::default())) else { return Ok(None) };
        let last = match old.filter(|_| wish.seed.is_none() || wish.count.is_none()) {
            Some(old) => decode(&old, &path, module)?.settings,
            None => USUAL,
        };
        let settings = Settings {
            seed: wish.seed.unwrap_or(last.seed),
            count: wish.count.unwrap_or(last.count),
        };
        let inputs = dump.with_extension(INPUTS_EXTENSION);
        let text = read_if_present(&inputs)?.unwrap_or_default();
        let calls = str::from_utf8(&text).with_context(|| store::cannot("read", &inputs))?;
        let place = |(line, call)| (format!("{}:{line}", store::shown(&inputs).display()), call);
        let calls = calls_in(calls).into_iter().map(place).collect();
        Ok(Some(Request { settings, calls, inputs, text }))
    }
}

/// Each call with the number of its first line. An indented line goes on with the call above it.
fn calls_in(text: &str) -> Vec<(usize, String)> {
    let mut calls = Vec::<(usize, String)>::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        match calls.last_mut() {
            _ if line.trim().is_empty() || line.trim_start().starts_with("--") => {}
            Some((_, call)) if line.starts_with([' ', '\t']) => {
                call.extend(["\n ", line.trim_start()])
            }
            _ => calls.push((number, line.to_owned())),
        }
    }
    calls
}

/// The samples that were `found` for `dump`, whose file is `place` and is to hold `bytes`. It notes them in the memo.
pub fn finish(
    found: Option<(&Request, Found)>,
    dump: &Dump,
    (place, bytes): (&Path, &[u8]),
    memo: &mut Memo,
) -> Result<Option<Sampled>> {
    let path = path_beside(place);
    let Some((request, mut found)) = found else {
        memo.note(path, store::hash(b""));
        return Ok(None);
    };
    // The worker has also sampled the exports that did not verify.
    let exports = BTreeSet::from_iter(dump.interface.exports().map(|it| &it.name.constant));
    found.functions.retain(|it| exports.contains(&it.name));
    found.skipped.retain(|it| exports.contains(&it.name));
    let (checksum, inputs) = (file::checksum(bytes), Source::hash_of(&request.text));
    let samples = Samples { dump: checksum, inputs, settings: request.settings, found };
    let bytes = samples.encode(&dump.lean);
    let bytes = bytes
        .with_context(|| format!("{} with so high a --count", store::cannot("write", &path)))?;
    memo.note(request.inputs.clone(), store::hash(&request.text));
    memo.note(path.clone(), store::hash(&bytes));
    Ok(Some(Sampled { path, bytes, samples, module: dump.module.clone(), is_stale: false }))
}

/// The samples of the file `dump`, if it has any.
pub fn load_beside(dump: &Path, module: &str) -> Result<Option<Sampled>> {
    let path = path_beside(dump);
    let Some(bytes) = read_if_present(&path)? else { return Ok(None) };
    let samples = decode(&bytes, &path, module)?;
    let inputs = read_if_present(&dump.with_extension(INPUTS_EXTENSION))?.unwrap_or_default();
    let is_stale = (samples.dump, samples.inputs)
        != (file::checksum(&store::read(dump)?), Source::hash_of(&inputs));
    Ok(Some(Sampled { path, bytes, samples, module: module.to_owned(), is_stale }))
}

/// The share of branches that samples reach.
fn share((reached, all): (u64, u64)) -> String {
    format!("{reached} of {all} branches ({}%)", 100 * reached / all.max(1))
}

/// That share for `function`, and the first few definitions that have the rest.
fn reach(function: &Function) -> String {
    let mut text = share(function.branches());
    let open = Vec::from_iter(function.unreached().map(|it| it.definition.as_str()));
    let (first, more) = open.split_at(open.len().min(3));
    text.extend((!first.is_empty()).then(|| format!("; the rest are in {}", first.join(", "))));
    text.extend((!more.is_empty()).then(|| format!(" and {} more", more.len())));
    text
}

impl Sampled {
    /// Writes the file, unless the same bytes are there, and says how far the samples of each export reach.
    pub fn save(&self) -> Result<()> {
        let is_same = store::read(&self.path).is_ok_and(|old| old == self.bytes);
        if !is_same {
            store::write(&self.path, &self.bytes)?;
        }
        report::status(
            if is_same { "Unchanged" } else { "Wrote" },
            store::shown(&self.path).display(),
        );
        for function in self.samples.found.functions.iter().filter(|it| it.branches().1 > 0) {
            report::status("Reached", format_args!("{}: {}", function.name, reach(function)));
        }
        self.advice().iter().for_each(|entry| report::status("Weak", entry));
        self.skipped().iter().for_each(|entry| report::status("Not sampled", entry));
        Ok(())
    }

    fn skipped(&self) -> Vec<String> {
        self.samples.found.skipped.iter().map(|it| format!("{}: {}", it.name, it.reason)).collect()
    }

    /// For each export whose samples are weak, why, with a call for the user to start from.
    fn advice(&self) -> Vec<String> {
        let file = self.path.with_extension(INPUTS_EXTENSION);
        let advice = |function: &Function| {
            let (name, weakness, file) =
                (&function.name, function.weakness()?, store::shown(&file));
            let calls = function.samples.iter().map(|sample| function.input(sample));
            let call = calls.min_by_key(|call| call.len().abs_diff(60))?;
            let file = file.display();
            Some(format!(
                "{name}: {weakness}; put calls that go further in {file}, in this form:\n  {call}"
            ))
        };
        self.samples.found.functions.iter().filter_map(advice).collect()
    }

    /// How many exports have samples that are not weak, of how many, and what all the samples reach.
    pub fn count(&self) -> String {
        let Found { functions, skipped, .. } = &self.samples.found;
        let weak = functions.iter().filter_map(Function::weakness).count();
        let samples: usize = functions.iter().map(|it| it.samples.len()).sum();
        let (sampled, all) = (functions.len() - weak, functions.len() + skipped.len());
        let (module, branches) = (&self.module, self.samples.found.branches());
        let mut text = format!("{sampled} of {all} exports of {module}, with {samples} samples");
        text.extend((branches.1 > 0).then(|| format!(" that reach {}", share(branches))));
        text.extend((weak > 0).then(|| format!("; {weak} more weakly")));
        text
    }

    /// Titled lists for `inspect`. With `each`, they have every sample.
    pub fn listings(&self, each: bool) -> [Listing; 3] {
        let entry = |function: &Function| {
            let mut entry = format!("{}: {}", function.name, function.samples.len());
            entry.extend(
                (function.branches().1 > 0).then(|| format!("; {}", share(function.branches()))),
            );
            for (count, reason) in &function.unanswered {
                entry += &format!("; {count} without an answer, as {reason}");
            }
            for it in function.unreached() {
                let is_all = it.missed.len() == it.branches as usize;
                let missed = if is_all { "every branch".to_owned() } else { it.missed.join(", ") };
                entry += &format!("\n  not reached in {}: {missed}", it.definition);
            }
            for sample in function.samples.iter().filter(|_| each) {
                entry += &format!("\n  {}", function.equation(sample));
                entry.extend(sample.word_bits.map(|bits| format!("  -- with {bits} bits")));
            }
            entry
        };
        let Settings { seed, count } = self.samples.settings;
        let stale = if self.is_stale { ", STALE until the next `cargo lungo dump`" } else { "" };
        let title = format!("Samples: {} (seed {seed}, count {count}){stale}", self.count());
        [
            (title, self.samples.found.functions.iter().map(entry).collect()),
            ("Weak samples".into(), self.advice()),
            ("Not sampled".into(), self.skipped()),
        ]
    }
}
