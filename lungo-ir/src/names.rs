//! The names of modules and of Lean's releases.

/// The `33` of the version `4.33.1`. Past Lean 4, it is the largest number.
#[doc(hidden)]
pub fn minor_release(version: &str) -> u32 {
    let minor = version.strip_prefix("4.").and_then(|rest| rest.split('.').next()?.parse().ok());
    minor.unwrap_or(u32::MAX)
}

/// The parts of a module's name spelt `Shop.Cart` or `Shop/Cart`; none if it is not such a name.
/// Joined with `/`, they are the path of its dump under `lean-ir`, less the extension.
pub fn module_parts(name: &str) -> Vec<String> {
    let mut quoted = false;
    let is_separator = |c| {
        quoted = c == '«' || (quoted && c != '»');
        c == '/' || c == '\\' || (c == '.' && !quoted)
    };
    let parts: Vec<_> = name.split(is_separator).map(|part| part.replace(['«', '»'], "")).collect();
    let is_file_name = |part: &String| !part.trim_matches('.').is_empty() && !part.contains(':');
    if parts.iter().all(is_file_name) { parts } else { Vec::new() }
}
