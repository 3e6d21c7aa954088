//! From the name that the user wrote to a verified dump, and whether it matches its inputs.

use std::{
    env, fs,
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
};

use lungo_ir::{Dump, file, inputs::line_end_advice, module_parts, source::Source};
use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;
use walkdir::WalkDir;

/// Names the folder of dumps where the manifest's folder is not the crate's, as under trybuild.
const DIR_VARIABLE: &str = "LUNGO_IR_DIR";
/// Cargo leaves one of these in a crate that it has copied out of its repository, to vendor or publish it.
const MARKS_OF_A_COPY: [&str; 2] = [".cargo-checksum.json", "Cargo.toml.orig"];

/// Where a dump was read from, and how it stands to its inputs.
pub struct DumpFile {
    pub path: PathBuf,
    /// What tells this dump from any other.
    pub checksum: u64,
    /// The dump's file and those of its inputs that are present.
    watched: Vec<String>,
    stale: Option<Stale>,
}

/// A dump that was made from other files than those that are there now.
struct Stale {
    name: LitStr,
    shown: String,
    changed: Vec<String>,
    advice: Vec<String>,
}

impl DumpFile {
    /// An item that makes Cargo rebuild when a watched file changes.
    pub fn watch(&self) -> TokenStream {
        let paths = &self.watched;
        // In a function that nothing calls, the bytes stay out of the compiled crate.
        quote! {
            const _: () = {
                fn _watch() {
                    let _ = ::core::option_env!(#DIR_VARIABLE);
                    #(let _ = ::core::include_bytes!(#paths);)*
                }
            };
        }
    }
}

/// One error for all of `files` that are stale, if any is.
pub fn staleness(files: &[DumpFile]) -> Option<syn::Error> {
    let stale: Vec<_> = files.iter().filter_map(|it| it.stale.as_ref()).collect();
    let span = stale.first()?.name.span();
    let reasons = stale.iter().map(|Stale { shown, changed, advice, .. }| {
        let mut files: Vec<_> = changed.iter().map(|path| format!("`{path}`")).collect();
        let last = files.pop().unwrap_or_default();
        let subject = match files.is_empty() {
            true => format!("{last} has"),
            false => format!("{} and {last} have", files.join(", ")),
        };
        let notes = advice.iter().map(|advice| format!("note: {advice}\n")).collect::<String>();
        format!("cannot use `{shown}`: {subject} changed since it was made\n{notes}")
    });
    let names: Vec<_> = stale.iter().map(|it| shell_word(&it.name.value())).collect();
    let message = format!(
        "{}help: make {} again with `cargo lungo dump {}`",
        reasons.collect::<String>(),
        if stale.len() == 1 { "it" } else { "them" },
        names.join(" ")
    );
    Some(syn::Error::new(span, message))
}

/// The dumps of one invocation.
pub fn load(names: &[LitStr]) -> syn::Result<(Vec<Dump>, Vec<DumpFile>)> {
    let load =
        |name: &LitStr| load_named(name).map_err(|message| syn::Error::new(name.span(), message));
    names.iter().map(load).collect()
}

/// The folder of dumps in which to look for `file`.
fn folder(file: &str) -> Option<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let krate = variable("CARGO_MANIFEST_DIR");
    let own = krate.as_ref().map(|dir| dir.join("lean-ir"));
    let Some(named) = variable(DIR_VARIABLE) else { return own };
    // Every crate of a build sees the user's environment, which is not meant for dependencies.
    let is_from_build_script = variable("OUT_DIR").is_some_and(|out| {
        named.starts_with(out) || krate.as_ref().is_some_and(|dir| named.starts_with(dir))
    });
    let is_meant = is_from_build_script || variable("CARGO_PRIMARY_PACKAGE").is_some();
    match own.filter(|own| own.join(file).exists()) {
        Some(own) if !(is_meant && named.join(file).exists()) => Some(own),
        _ => Some(named),
    }
}

fn load_named(literal: &LitStr) -> Result<(Dump, DumpFile), String> {
    let name = &literal.value();
    let parts = module_parts(name);
    if parts.is_empty() {
        return Err(format!("{name:?} is not a module's name; write it as \"Shop/Cart\""));
    }
    let wanted = parts.join("/");
    let file = format!("{wanted}.bir");
    let dir = folder(&file)
        .ok_or_else(|| format!("cannot find the dumps; build with Cargo, or set {DIR_VARIABLE}"))?;
    let path = dir.join(&file);
    let shown = format!("{}/{file}", dir.file_name().unwrap_or_default().display());
    let redo = format!("`cargo lungo dump {}`", shell_word(name));
    let unusable = |reason, cure| format!("cannot use `{shown}`: {reason}\nhelp: {cure}");

    let bytes = read_dump(&path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            format!("there is no dump `{shown}`\n{}help: make it with {redo}", near(&dir, &wanted))
        }
        _ => format!("cannot read `{shown}`: {error}"),
    })?;
    let dump =
        file::decode(&bytes).map_err(|error| unusable(error.to_string(), cure(&error, &redo)))?;
    let again = format!("make it again with {redo}");
    dump.verify().map_err(|error| unusable(error.to_string(), again))?;
    if module_parts(&dump.module) != parts {
        let reason = format!("it is the dump of `{}`", dump.module);
        return Err(unusable(reason, format!("make the right one with {redo}")));
    }

    let is_copy = MARKS_OF_A_COPY.iter().any(|mark| dir.with_file_name(mark).exists());
    let (mut watched, mut changed, mut changed_inputs) = (vec![path.clone()], vec![], vec![]);
    let sources = dump.sources.iter().map(|source| (&source.path, None, source.hash));
    let inputs = dump.inputs.iter().map(|input| (&input.path, Some(input), input.hash));
    for (path, input, hash) in sources.chain(inputs) {
        let from_crate = dump.path_from_crate(path);
        let path = dir.with_file_name(&from_crate);
        // A published crate need not carry its Lean sources, and what lies around a copy is another's.
        if !path.is_file() || (is_copy && leads_out(&from_crate)) {
            continue;
        }
        let text =
            fs::read(&path).map_err(|error| format!("cannot read `{from_crate}`: {error}"))?;
        if input.map_or_else(|| Source::hash_of(&text), |it| it.part.hash_of(&text)) != hash {
            changed.push(from_crate);
            changed_inputs.extend(input);
        }
        watched.push(path);
    }
    changed.dedup();
    watched.dedup();
    let advice = line_end_advice(&changed_inputs, |path| dump.path_from_crate(path));
    let stale = Stale { name: literal.clone(), shown, changed, advice };
    let stale = Some(stale).filter(|stale| !stale.changed.is_empty());
    let watched = watched.into_iter().map(includable).collect::<Result<_, _>>()?;
    Ok((dump, DumpFile { path, checksum: file::checksum(&bytes), watched, stale }))
}

/// Whether the relative `path`, whose parts have `/` between them, leaves the folder that it starts in.
fn leads_out(path: &str) -> bool {
    let step =
        |depth: usize, part| if part == ".." { depth.checked_sub(1) } else { Some(depth + 1) };
    path.split('/').try_fold(0, step).is_none()
}

/// Reads just enough of an oversized file for the decoder to refuse it.
pub fn read_dump(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(file::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn includable(path: PathBuf) -> Result<String, String> {
    let absolute = std::path::absolute(&path).ok().and_then(|path| path.to_str().map(String::from));
    absolute
        .ok_or_else(|| format!("rustc cannot watch `{}`: its path is not UTF-8", path.display()))
}

pub fn shell_word(word: &str) -> String {
    let plain = word.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    if plain { word.to_owned() } else { format!("{word:?}") }
}

fn cure(error: &file::Error, redo: &str) -> String {
    match error {
        file::Error::LfsPointer => "fetch it with `git lfs pull`".to_owned(),
        file::Error::NewerFormat(_) => format!(
            "raise the version of `lungo-rt` in Cargo.toml, or run {redo} with lungo-dump {}",
            env!("CARGO_PKG_VERSION")
        ),
        file::Error::TooLarge => format!("split the module, then run {redo}"),
        _ => format!("restore it from version control, or make it again with {redo}"),
    }
}

/// A line that suggests the dumps in `dir` whose names are like `wanted`, if there are any.
fn near(dir: &Path, wanted: &str) -> String {
    let wanted = wanted.to_lowercase().replace('.', "/");
    let stem = wanted.strip_suffix("/bir").or(wanted.strip_suffix("/lean")).unwrap_or(&wanted);
    let is_near = |name: &String| {
        let name = name.to_lowercase().replace('.', "/");
        name.rsplit('/').next() == stem.rsplit('/').next()
            || strsim::damerau_levenshtein(&name, stem) <= stem.len().div_ceil(4)
    };
    let entries = WalkDir::new(dir).sort_by_file_name().into_iter().flatten();
    let names = entries.filter_map(|entry| {
        let name = entry.path().strip_prefix(dir).ok()?.to_str()?.strip_suffix(".bir")?;
        Some(name.replace('\\', "/"))
    });
    // A bare dot would be read as `/`.
    let quote =
        |part: &str| if part.contains('.') { format!("«{part}»") } else { part.to_owned() };
    let spell =
        |name: String| format!("{:?}", Vec::from_iter(name.split('/').map(quote)).join("/"));
    let names: Vec<_> = names.filter(is_near).take(3).map(spell).collect();
    if names.is_empty() {
        String::new()
    } else {
        format!("help: did you mean {}?\n", names.join(" or "))
    }
}
