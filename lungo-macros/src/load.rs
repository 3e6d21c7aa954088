//! From the name that the user wrote to a verified dump that matches its Lean sources.

use std::{
    env, fs,
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
};

use lungo_ir::{Bundle, file, module_parts, source::Source};
use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;
use walkdir::WalkDir;

/// Names the folder of dumps where the manifest's folder is not the crate's, as under trybuild.
const DIR_VARIABLE: &str = "LUNGO_IR_DIR";

/// A dump, ready for the later stages.
pub struct Loaded {
    pub dump: Bundle,
    /// The dump's file and those of its sources that are present.
    pub watched: Vec<String>,
}

impl Loaded {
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

pub fn load(name: &LitStr) -> syn::Result<Loaded> {
    let in_crate = || env::var_os("CARGO_MANIFEST_DIR").map(|dir| Path::new(&dir).join("lean-ir"));
    let dir = env::var_os(DIR_VARIABLE).map(PathBuf::from).or_else(in_crate);
    dir.ok_or_else(|| format!("cannot find the dumps; build with Cargo, or set {DIR_VARIABLE}"))
        .and_then(|dir| load_from(&dir, &name.value()))
        .map_err(|message| syn::Error::new(name.span(), message))
}

fn load_from(dir: &Path, name: &str) -> Result<Loaded, String> {
    let parts = module_parts(name);
    if parts.is_empty() {
        return Err(format!("{name:?} is not a module's name; write it as \"Shop/Cart\""));
    }
    let wanted = parts.join("/");
    let path = dir.join(format!("{wanted}.bir"));
    let shown = format!("{}/{wanted}.bir", dir.file_name().unwrap_or_default().display());
    let redo = format!("`cargo lungo dump {}`", shell_word(name));
    let unusable = |reason, cure| format!("cannot use `{shown}`: {reason}\nhelp: {cure}");

    let bytes = read_dump(&path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            format!("there is no dump `{shown}`\n{}help: make it with {redo}", near(dir, &wanted))
        }
        _ => format!("cannot read `{shown}`: {error}"),
    })?;
    let dump = file::decode_bundle(&bytes)
        .map_err(|error| unusable(error.to_string(), cure(&error, &redo)))?;
    let again = format!("make it again with {redo}");
    dump.verify().map_err(|error| unusable(error.to_string(), again.clone()))?;

    let mut watched = vec![path];
    let sources = dump.sources.iter().map(|source| (&source.path, None, source.hash));
    let inputs = dump.sections.inputs.iter().flat_map(|inputs| &inputs.0);
    for (path, part, hash) in sources.chain(inputs.map(|it| (&it.path, Some(&it.part), it.hash))) {
        let from_crate = Path::new(&dump.project).join(path);
        let path = dir.with_file_name(&from_crate);
        // A published crate need not carry its Lean sources.
        if !path.is_file() {
            continue;
        }
        let source_shown = from_crate.display();
        let text =
            fs::read(&path).map_err(|error| format!("cannot read `{source_shown}`: {error}"))?;
        if part.map_or_else(|| Source::hash_of(&text), |part| part.hash_of(&text)) != hash {
            let reason = format!("`{source_shown}` has changed since it was made");
            return Err(unusable(reason, again));
        }
        watched.push(path);
    }
    let watched = watched.into_iter().map(includable).collect::<Result<_, _>>()?;
    Ok(Loaded { dump, watched })
}

/// Reads just enough of an oversized file for the decoder to refuse it.
fn read_dump(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(file::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn includable(path: PathBuf) -> Result<String, String> {
    let absolute = std::path::absolute(&path).ok().and_then(|path| path.to_str().map(String::from));
    absolute
        .ok_or_else(|| format!("rustc cannot watch `{}`: its path is not UTF-8", path.display()))
}

fn shell_word(word: &str) -> String {
    let plain = word.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    if plain { word.to_owned() } else { format!("{word:?}") }
}

fn cure(error: &file::Error, redo: &str) -> String {
    match error {
        file::Error::LfsPointer => "fetch it with `git lfs pull`".to_owned(),
        file::Error::NewerFormat(_) | file::Error::UnknownSection(_) => format!(
            "raise the version of `lungo-rt` in Cargo.toml, or run {redo} with lungo-dump {}",
            env!("CARGO_PKG_VERSION")
        ),
        file::Error::TooLarge => format!("split the module, then run {redo}"),
        _ => format!("restore it from version control, or make it again with {redo}"),
    }
}

/// A line that suggests the dumps in `dir` whose names are like `wanted`, if there are any.
fn near(dir: &Path, wanted: &str) -> String {
    let wanted = wanted.to_lowercase();
    let stem = wanted.strip_suffix("/bir").or(wanted.strip_suffix("/lean")).unwrap_or(&wanted);
    let is_near = |name: &String| {
        let name = name.to_lowercase();
        name.rsplit('/').next() == stem.rsplit('/').next()
            || strsim::damerau_levenshtein(&name, stem) <= stem.len().div_ceil(4)
    };
    let entries = WalkDir::new(dir).sort_by_file_name().into_iter().flatten();
    let names = entries.filter_map(|entry| {
        let name = entry.path().strip_prefix(dir).ok()?.to_str()?.strip_suffix(".bir")?;
        Some(name.replace('\\', "/"))
    });
    let names: Vec<_> = names.filter(is_near).take(3).map(|name| format!("{name:?}")).collect();
    if names.is_empty() {
        String::new()
    } else {
        format!("help: did you mean {}?\n", names.join(" or "))
    }
}
