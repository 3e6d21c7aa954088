//! The documentation of generated functions.

use quote::quote;

use super::{dump, model};

fn page(name: &str) -> Vec<String> {
    let model = model(&mut [dump("lean-ir/Markup")], &quote!(only = [#name])).unwrap();
    model.functions.into_values().find(|function| function.lean == name).unwrap().docs.unwrap()
}

/// A claim about a function is not something that the function relies on, so `first` needs no `allow_sorry`.
#[test]
fn a_page_tells_proofs_from_claims() {
    let (first, signature) = (page("first"), "```text\nfirst (xs : List Nat) : Nat\n```");
    let expected = [
        signature,
        "Defined at `Markup.lean:19`.",
        "# Theorems",
        r"Of \`\`\` \[nothing\] \<i\>.",
        "````text\nfirst_nil : first [] = \"\\n```\\n<b>\".length - 8\n````",
        "# Claims that are not proved",
        "```text\nfirst_is_large (xs : List Nat) : first xs > 9\n```",
        "- `first_is_large` contains `sorry`.",
        "# Cost",
        "- `xs` is converted at each call, unless it is a `Kept`.",
    ];
    assert_eq!(
        Vec::from_iter(first.iter().skip_while(|paragraph| *paragraph != signature)),
        expected
    );
}

#[test]
fn a_page_says_what_the_proofs_do_not_cover() {
    let settle = page("settle").join("\n");
    assert!(settle.contains("# What the proofs do not cover\n- `settle` is `partial`"), "{settle}");
}
