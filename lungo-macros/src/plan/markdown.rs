//! Lean's text as Markdown in which rustdoc finds no doctest, link or HTML.
//!
//! A docstring is rebuilt rather than patched. Paragraphs, list items, emphasis and code survive. Each
//! paragraph becomes one unindented line, each fence is labelled `text`, and all other markup is escaped.

use std::iter;

/// What begins each line of a code block that has no fence.
const INDENT: &str = "    ";

/// A block that shows `text` as it is.
pub fn code_block(text: &str) -> String {
    let fence = "`".repeat(longest_run(text).max(2) + 1);
    format!("{fence}text\n{}\n{fence}", text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A span that shows `text` on one line.
pub fn inline_code(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let ticks = "`".repeat(longest_run(&text) + 1);
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

pub fn docstring(text: &str) -> String {
    let mut blocks = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let trimmed = line.trim();
        if let Some(fence) = opening_fence(trimmed) {
            let indent = &line[..line.len() - line.trim_start().len()];
            let code = lines.by_ref().take_while(|line| !line.trim_start().starts_with(fence));
            let code: Vec<_> = code.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
            blocks.push(code_block(&code.join("\n")));
        } else if line.starts_with(INDENT) && !starts_block(trimmed) {
            let more = iter::from_fn(|| lines.next_if(|line| line.starts_with(INDENT)));
            let code: Vec<_> =
                iter::once(line).chain(more).map(|line| &line[INDENT.len()..]).collect();
            blocks.push(code_block(&code.join("\n")));
        } else if let Some(title) = heading(trimmed) {
            blocks.push(format!("**{}**", prose(title)));
        } else if !trimmed.is_empty() {
            let mut paragraph = trimmed.to_owned();
            while let Some(more) = lines.next_if(|line| !starts_block(line.trim())) {
                paragraph.extend([" ", more]);
            }
            blocks.push(prose(&paragraph));
        }
    }
    blocks.join("\n\n")
}

fn longest_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// The run of `mark` with which `text` begins, and the rest.
fn split_run(text: &str, mark: char) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(mark).len())
}

fn opening_fence(line: &str) -> Option<&str> {
    let mut runs = ['`', '~'].into_iter().map(|mark| split_run(line, mark));
    runs.find(|(fence, label)| fence.len() >= 3 && !label.contains('`')).map(|(fence, _)| fence)
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}

fn starts_block(line: &str) -> bool {
    let marker = line.split(' ').next().unwrap_or(line);
    let is_item = matches!(marker, "-" | "*" | "+")
        || marker.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok());
    line.is_empty() || is_item || opening_fence(line).is_some() || heading(line).is_some()
}

/// One line of running text, with its code spans.
fn prose(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut out = String::new();
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        if let Some((code, after)) = code_span(rest).or_else(|| address(rest)) {
            // Two spans that touch would merge their backticks.
            if out.ends_with('`') {
                out.push(' ');
            }
            out += &inline_code(code);
            rest = after;
        } else {
            let length = split_run(rest, '`').0.len().max(first.len_utf8());
            for c in rest[..length].chars() {
                out.extend("\\`[]<>&#|~".contains(c).then_some('\\'));
                out.push(c);
            }
            rest = &rest[length..];
        }
    }
    out
}

/// The code span with which `text` begins, and the rest.
fn code_span(text: &str) -> Option<(&str, &str)> {
    let (ticks, inside) = split_run(text, '`');
    let mut rest = (!ticks.is_empty()).then_some(inside)?;
    loop {
        let (run, after) = split_run(&rest[rest.find('`')?..], '`');
        if run == ticks {
            return Some((&inside[..inside.len() - after.len() - run.len()], after));
        }
        rest = after;
    }
}

/// The web address with which `text` begins, and the rest. Rustdoc warns of a bare one.
fn address(text: &str) -> Option<(&str, &str)> {
    let is_address = text.starts_with("http://") || text.starts_with("https://");
    is_address.then(|| text.split_at(text.find([' ', ')', '>']).unwrap_or(text.len())))
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

    use super::{code_block, docstring, inline_code};

    /// The text that rustdoc's parser finds in `markdown`, in which it must find nothing live.
    fn inert_text(markdown: &str) -> String {
        let extensions =
            Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_TASKLISTS;
        let any_link = |_| Some(("".into(), "".into()));
        let mut text = String::new();
        for event in Parser::new_with_broken_link_callback(markdown, extensions, Some(any_link)) {
            match event {
                Event::Text(part) => {
                    assert!(
                        markdown.contains("```text") || !part.contains("https://"),
                        "{markdown:?}"
                    );
                    text += &part;
                }
                Event::Code(part) => text += &part,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) if &*label == "text" => {
                }
                Event::Start(
                    Tag::Paragraph | Tag::List(_) | Tag::Item | Tag::Emphasis | Tag::Strong,
                )
                | Event::End(_)
                | Event::Rule => {}
                live => panic!("{live:?} in {markdown:?}"),
            }
        }
        text
    }

    #[test]
    fn a_docstring_keeps_its_shape() {
        let lean = "Reads `a[i]` or a[j], **not** <b>.\n  Goes on.\n\n# Use\n- one\n- two\n  ```\n  f 1\n  ```";
        let markdown = "Reads `a[i]` or a\\[j\\], **not** \\<b\\>. Goes on.\n\n**Use**\n\n- one\n\n- two\n\n```text\nf 1\n```";
        assert_eq!(docstring(lean), markdown);
        assert_eq!(docstring("As:\n\n    f --x\n      y"), "As:\n\n```text\nf --x\n  y\n```");
    }

    #[test]
    fn no_text_comes_alive() {
        let pieces: Vec<_> =
            "`,``,```,~~~,rust,\n,\n\n,\r,    ,\t, ,[a],(b),[a]: b,[^c],![,<i>,</i>,<!--,&amp;,\
            \\,- ,* ,1. ,> ,# ,|,---,===,https://a.b,α,x"
                .split(',')
                .collect();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let after = inert_text(&format!("{}\n\nEnd", docstring(&text)));
            assert!(after.ends_with("End"), "{text:?} swallows what follows it");
            let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
            assert_eq!(words(&inert_text(&code_block(&text))), words(&text));
            assert_eq!(words(&inert_text(&inline_code(&text))), words(&text));
        }
    }
}
