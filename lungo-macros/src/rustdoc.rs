//! The documentation of generated items, from a dump's facts.

mod markdown;

use lungo_ir::{
    Dump,
    facts::{Caveat, Item},
};
use proc_macro2::TokenStream;
use quote::quote;

pub use markdown::{code_block, docstring, inline_code};

/// The `#[doc]` attribute of the Rust item for the Lean declaration `name`. It is never empty, and
/// further attributes start a new paragraph.
pub fn attributes(dump: &Dump, name: &str) -> TokenStream {
    let text = paragraphs(dump, name).join("\n\n") + "\n";
    quote!(#[doc = #text] #[doc = ""])
}

/// Refuses `name` if it rests on `sorry`, or an initialiser that runs before it does.
pub fn check_sorry(dump: &Dump, name: &str) -> Result<(), String> {
    let sorry = |name: &str| dump.facts.items.get(name).and_then(Item::sorry);
    let place = |name: &str| {
        let position = dump.facts.items.get(name).and_then(|item| item.position.as_ref());
        position.map(|position| format!(" ({position})")).unwrap_or_default()
    };
    match sorry(name) {
        Some(culprit) if culprit == name => {
            Err(format!("`{name}`{} contains `sorry`", place(name)))
        }
        Some(culprit) => {
            Err(format!("`{name}`{} relies on `{culprit}`, which contains `sorry`", place(name)))
        }
        None => dump.code.initializers.iter().try_for_each(|init| {
            let action = &dump.code.decls[init.action.index()];
            sorry(&action.name).map_or(Ok(()), |culprit| {
                let module = &action.module;
                Err(format!("an initialiser of `{module}` relies on `sorry`, in `{culprit}`"))
            })
        }),
    }
}

fn paragraphs(dump: &Dump, name: &str) -> Vec<String> {
    let summary = || format!("Lean’s {}.", inline_code(name));
    let Some(item) = dump.facts.items.get(name) else { return vec![summary()] };
    let mut out = vec![docstring_of(item).unwrap_or_else(summary), code_block(&item.signature)];
    out.extend(
        item.position.iter().map(|at| format!("Defined at {}.", inline_code(&at.to_string()))),
    );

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

#[cfg(test)]
mod tests {
    use lungo_ir::{
        Dump,
        facts::{Caveat, CaveatKind},
        file,
    };

    use super::{check_sorry, paragraphs};

    fn committed(module: &str) -> Dump {
        file::decode(&std::fs::read(format!("../ui-tests/lean-ir/{module}.bir")).unwrap()).unwrap()
    }

    #[test]
    fn sorry_in_an_initialiser_reaches_every_export() {
        let mut dump = committed("Phases");
        assert_eq!(check_sorry(&dump, "square"), Ok(()));
        let action = &dump.code.decls[dump.code.initializers[0].action.index()].name;
        let caveat = Caveat { kind: CaveatKind::Sorry, name: "hole".into() };
        dump.facts.items.get_mut(action).unwrap().caveats.push(caveat);
        let refusal = "an initialiser of `Phases` relies on `sorry`, in `hole`";
        assert_eq!(check_sorry(&dump, "square").unwrap_err(), refusal);
    }

    #[test]
    fn a_page_tells_proofs_from_claims() {
        let dump = committed("Markup");
        let first = paragraphs(&dump, "first");
        let signature = "```text\nfirst (xs : List Nat) : Nat\n```";
        let rest: Vec<_> = first.iter().skip_while(|paragraph| *paragraph != signature).collect();
        let expected = [
            signature,
            "Defined at `Markup.lean:19`.",
            "# Theorems",
            r"Of \`\`\` \[nothing\] \<i\>.",
            "````text\nfirst_nil : first [] = \"\\n```\\n<b>\".length - 8\n````",
            "# Claims that are not proved",
            "```text\nfirst_is_large (xs : List Nat) : first xs > 9\n```",
            "- `first_is_large` contains `sorry`.",
        ];
        assert_eq!(rest, expected);
        // A claim about a function is not something that the function relies on.
        assert_eq!(check_sorry(&dump, "first"), Ok(()));

        let settle = paragraphs(&dump, "settle").join("\n");
        assert!(settle.contains("# What the proofs do not cover\n- `settle` is `partial`"));
    }
}
