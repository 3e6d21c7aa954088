//! Finds the files that Lean text names. Neither Lean nor Lake records what `include_str` read.

#[derive(Debug, PartialEq)]
enum Token<'a> {
    Text(String),
    /// A name, or any other character.
    Word(&'a str),
}

use Token::{Text, Word};

/// What a source file says of other files.
#[derive(Debug, Default, PartialEq)]
pub struct Scan {
    /// The paths that follow `include_str` and are written out.
    pub included: Vec<String>,
    /// Whether it also has an `include_str` whose path is computed.
    pub computes: bool,
    /// Every string, alone and joined to its neighbours as a path.
    pub strings: Vec<String>,
}

pub fn scan(source: &str) -> Scan {
    let (tokens, mut scan) = (tokens(source), Scan::default());
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Word("include_str") => {
                let open = tokens[at + 1..].iter().take_while(|it| **it == Word("(")).count();
                match path(&tokens[at + 1 + open..]) {
                    Some((path, rest)) if !goes_on(rest, open) => scan.included.push(path),
                    _ => scan.computes = true,
                }
            }
            Text(text) => {
                let joined = path(&tokens[at..]).map(|(path, _)| path).filter(|path| path != text);
                scan.strings.extend([text.clone()].into_iter().chain(joined));
            }
            Word(_) => {}
        }
    }
    scan
}

/// Whether a term goes on with `rest`, when it began with `open` brackets.
fn goes_on(rest: &[Token], open: usize) -> bool {
    let closed = rest.iter().take(open).take_while(|it| **it == Word(")")).count();
    closed < open || matches!(rest.get(closed), Some(Word("/" | "+" | "." | "|>")))
}

/// The names that `lakefile.lean` gives to input files and folders.
pub fn input_targets(lakefile: &str) -> Vec<String> {
    let named = |pair: &[Token]| match pair {
        [Word("input_file" | "input_dir"), Word(name)] => Some(name.to_string()),
        [Word("input_file" | "input_dir"), Text(name)] => Some(name.clone()),
        _ => None,
    };
    tokens(lakefile).windows(2).filter_map(named).collect()
}

/// The strings at the start of `tokens` that `/` and `++` join, and what follows them.
fn path<'a, 'b>(tokens: &'a [Token<'b>]) -> Option<(String, &'a [Token<'b>])> {
    let [Text(first), rest @ ..] = tokens else { return None };
    let (mut path, mut rest) = (first.clone(), rest);
    loop {
        (path, rest) = match rest {
            [Word("/"), Text(next), rest @ ..] => (path + "/" + next, rest),
            [Word("+"), Word("+"), Text(next), rest @ ..] => (path + next, rest),
            _ => return Some((path, rest)),
        };
    }
}

fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let in_name = |c: char| c.is_alphanumeric() || "_'!?".contains(c);
    let mut tokens = Vec::new();
    // For each open brace, whether it interrupts a string.
    let mut braces = Vec::new();
    while let Some(first) = rest.chars().next() {
        let mut end = first.len_utf8();
        let resumes = first == '}' && braces.pop() == Some(true);
        let hashes = rest.strip_prefix('r').map(|it| it.len() - it.trim_start_matches('#').len());
        if first == '"' || resumes {
            let interpolated = resumes || matches!(tokens.last(), Some(Word("s!" | "f!" | "m!")));
            let (text, length) = string(&rest[1..], interpolated);
            end += length;
            if interpolated && rest[..end].ends_with('{') {
                braces.push(true);
            }
            tokens.push(if interpolated { Word("\"") } else { Text(text) });
        } else if let Some(hashes) = hashes.filter(|count| rest[1 + count..].starts_with('"')) {
            let (body, close) = (&rest[2 + hashes..], format!("\"{}", "#".repeat(hashes)));
            let text = body.split(&close).next().unwrap_or_default();
            end = rest.len().min(2 + hashes + text.len() + close.len());
            tokens.push(Text(text.to_owned()));
        } else if rest.starts_with("--") {
            end = rest.find('\n').unwrap_or(rest.len());
        } else if rest.starts_with("/-") {
            end = comment(rest);
        } else if let Some(quote) =
            ["'\"'", "'\\\"'", "'{'", "'}'"].iter().find(|it| rest.starts_with(*it))
        {
            end = quote.len();
        } else if !first.is_whitespace() {
            if first == '«' {
                end = rest.find('»').map_or(end, |at| at + '»'.len_utf8());
            } else if first != '\'' && in_name(first) {
                end = rest.find(|c| !in_name(c)).unwrap_or(rest.len());
            } else if rest.starts_with("|>") {
                end = 2;
            } else if first == '{' {
                braces.push(false);
            }
            tokens.push(Word(&rest[..end]));
        }
        rest = &rest[end..];
    }
    tokens
}

/// The text of a string that has been opened, and the length of the source up to its end.
fn string(source: &str, interpolated: bool) -> (String, usize) {
    let (mut text, mut chars) = (String::new(), source.char_indices());
    while let Some((at, c)) = chars.next() {
        match c {
            '"' => return (text, at + 1),
            '{' if interpolated => return (text, at + 1),
            '\\' => text.extend(chars.next().map(|(_, escaped)| escaped)),
            _ => text.push(c),
        }
    }
    (text, source.len())
}

/// The length of the block comment at the start of `source`.
fn comment(source: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    while let Some(pair) = source.as_bytes().get(at..at + 2) {
        let step = i32::from(pair == b"/-") - i32::from(pair == b"-/");
        depth += step;
        at += if step == 0 { 1 } else { 2 };
        if depth == 0 {
            return at;
        }
    }
    source.len()
}

#[cfg(test)]
mod tests {
    use super::{input_targets, scan};

    #[test]
    fn written_paths_are_read() {
        let source = r##"
            -- include_str "line"
            /- /- nested -/ include_str "block" -/
            def a := include_str "a.txt"
            def quote := ('"', '\"', x', "include_str \"text\"")
            def b := (include_str ".." / "b" ++ ".txt") ++ "no"
            def c := s!"{ {x := 1}.x } \{ {include_str ("c" / r#"d"e"#)} include_str"
            def my_include_str := «include_str»
        "##;
        let found = scan(source);
        assert_eq!(found.included, ["a.txt", "../b.txt", "c/d\"e"]);
        assert!(!found.computes);
    }

    #[test]
    fn computed_paths_are_noticed() {
        for term in ["path", "\"a\" / name", "(\"a\") / \"b\"", "$s", "(\"a\" |> f)", ""] {
            let found = scan(&format!("def a := include_str {term}"));
            assert!(found.computes && found.included.is_empty(), "{term}");
        }
        assert_eq!(scan("f (\"a\" / \"b\")").strings, ["a", "a/b", "b"]);
    }

    #[test]
    fn text_may_stop_anywhere() {
        let source = "é /- é -/ s!\"é{ é }\\é\" r#\"é\"# «é» '\"' include_str (\"é\" / \"é\") -- é";
        for (end, _) in source.char_indices() {
            assert!(scan(&source[..end]).included.iter().all(|path| path == "é/é"));
        }
    }

    #[test]
    fn input_targets_are_named() {
        let lakefile = "input_file table where\n  path := \"t\"\n-- input_dir no\ninput_dir «a-b»";
        assert_eq!(input_targets(lakefile), ["table", "«a-b»"]);
    }
}
