//! The documentation of generated items, from a dump's facts.

use lungo_ir::Dump;
use lungo_ir::facts::{Caveat, Item};

use super::markdown::{code_block, docstring, inline_code};
use crate::model::Docs;

/// The page for the Lean declaration `name`, with `remarks` before its theorems. It is never empty.
pub fn page(dump: &Dump, name: &str, remarks: impl IntoIterator<Item = String>) -> Docs {
    let summary = || format!("Lean’s {}.", inline_code(name));
    let Some(item) = dump.facts.items.get(name) else {
        return [summary()].into_iter().chain(remarks).collect();
    };
    let mut out = vec![docstring_of(item).unwrap_or_else(summary), code_block(&item.signature)];
    out.extend(
        item.position.iter().map(|at| format!("Defined at {}.", inline_code(&at.to_string()))),
    );
    out.extend(remarks);

    let theorems = dump.facts.theorems.iter();
    let theorems = theorems.filter(|theorem| theorem.mentions.iter().any(|other| other == name));
    let (proved, unproved): (Vec<_>, Vec<_>) =
        theorems.map(|theorem| &theorem.item).partition(|item| item.sorry().is_none());
    for (heading, theorems) in [("# Theorems", proved), ("# Claims that are not proved", unproved)]
    {
        out.extend((!theorems.is_empty()).then(|| heading.to_owned()));
        for theorem in theorems {
            out.extend(docstring_of(theorem));
            out.push(code_block(&theorem.signature));
            out.extend(caveats(&theorem.caveats));
        }
    }
    if let Some(list) = caveats(&item.caveats) {
        out.extend(["# What the proofs do not cover".to_owned(), list]);
    }
    out
}

fn docstring_of(item: &Item) -> Option<String> {
    item.doc.as_deref().map(docstring).filter(|text| !text.is_empty())
}

fn caveats(caveats: &[Caveat]) -> Option<String> {
    let line =
        |caveat: &Caveat| format!("- {} {}.", inline_code(&caveat.name), caveat.kind.predicate());
    (!caveats.is_empty()).then(|| caveats.iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// A section with a `title`, unless it has no `paragraphs`.
pub fn section(title: &str, paragraphs: Vec<String>) -> Docs {
    let heading = (!paragraphs.is_empty()).then(|| format!("# {title}"));
    heading.into_iter().chain(paragraphs).collect()
}
