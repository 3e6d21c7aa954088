//! The part of a lakefile that can change the code of some modules.
//!
//! Every crate that uses a dump builds this, so it has no parser. It works line by line, and drops only what it can
//! tell has no effect on the code: comments, keys that describe the package, and the targets and dependencies that name
//! none of the modules and packages in use. Released dumps hold hashes of these results, so the rules never change.

/// The keys of a package that no build reads.
const DESCRIPTIVE: [&str; 14] = [
    "defaultTargets",
    "description",
    "homepage",
    "keywords",
    "license",
    "licenseFiles",
    "lintDriver",
    "lintDriverArgs",
    "readmeFile",
    "reservoir",
    "testDriver",
    "testDriverArgs",
    "version",
    "versionTags",
];

/// What counts of a `lakefile.toml`, given the `names` of the modules and packages in use.
pub fn toml(text: &str, names: &[String]) -> String {
    // A line inside a long string can look like anything.
    if ["\"\"\"", "'''"].iter().any(|quotes| text.contains(quotes)) {
        return text.replace("\r\n", "\n");
    }
    let table = |line: &str| {
        let name = line.trim_start_matches('[').split([']', '.']).next().unwrap_or_default();
        ["lean_lib", "lean_exe", "require"].contains(&name.trim())
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    // `[lean_lib.leanOptions]` goes on with the target above it.
    let starts = |line: &str| line.starts_with('[') && (line.starts_with("[[") || !table(line));
    let mut blocks = blocks(lines, starts);
    if let Some(package) = blocks.first_mut().filter(|block| !block[0].starts_with('[')) {
        let is_descriptive = |(key, value): (&str, &str)| {
            DESCRIPTIVE.contains(&key.trim())
                && value.matches('[').count() == value.matches(']').count()
        };
        package.retain(|line| !line.split_once('=').is_some_and(is_descriptive));
    }
    let texts = blocks.iter().map(|block| block.join("\n"));
    join(texts.filter(|block| !(block.starts_with("[[") && table(block)) || bears_on(block, names)))
}

/// What counts of a `lakefile.lean`, given the `names` of the modules and packages in use.
pub fn lean(text: &str, names: &[String]) -> String {
    let marks = ["@[default_target]", "@[test_driver]", "@[lint_driver]"];
    let text = marks.iter().fold(text.to_owned(), |text, mark| {
        text.replace(&format!("{mark} "), "").replace(mark, "")
    });
    let lines = text.lines().map(str::trim_end).filter(|line| !line.trim_start().starts_with("--"));
    let commands = ["abbrev", "def", "lean_exe", "lean_lib", "package", "require"];
    let blocks = blocks(lines, |line| {
        !line.starts_with([' ', '\t', '}', ']', ')'])
            || line.split_whitespace().next().is_some_and(|word| commands.contains(&word))
    });
    // These fields may hold any term, so they can claim a module without naming it.
    let claims = |block: &str| {
        let named = block.replace("root := `", "");
        named.contains("root") || named.contains("globs")
    };
    let counts = |block: &String| match block.split_whitespace().next() {
        Some("script") => false,
        Some("lean_lib" | "lean_exe" | "require") => claims(block) || bears_on(block, names),
        _ => true,
    };
    join(blocks.iter().map(|block| block.join("\n")).filter(counts))
}

/// The lines that are not empty, in runs that each begin where `starts` says.
fn blocks<'a>(
    lines: impl Iterator<Item = &'a str>,
    starts: impl Fn(&str) -> bool,
) -> Vec<Vec<&'a str>> {
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    lines.chunk_by(|_, next| !starts(next)).map(<[_]>::to_vec).collect()
}

fn join(blocks: impl Iterator<Item = String>) -> String {
    Vec::from_iter(blocks).join("\n")
}

/// Whether `block` may name one of `names`, or a module above one of them.
fn bears_on(block: &str, names: &[String]) -> bool {
    let block = block.replace(['«', '»'], "");
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let has = |name: &str| {
        block.match_indices(name).any(|(at, _)| {
            let after = &block[at + name.len()..];
            !block[..at].ends_with(in_name)
                && !after.strip_prefix('.').unwrap_or(after).starts_with(in_name)
        })
    };
    let has_prefix = |name: &String| name.match_indices('.').any(|(at, _)| has(&name[..at]));
    // An escape can spell any name.
    block.contains('\\') || names.iter().any(|name| has(name) || has_prefix(name))
}
