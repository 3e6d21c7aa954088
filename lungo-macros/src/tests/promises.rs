//! What rests on `sorry` or on a promise, where only the macro can see it or the dump is of format 1.

use lungo_ir::facts::{Caveat, CaveatKind};
use lungo_ir::samples::Samples;
use proc_macro2::TokenStream;
use quote::quote;

use super::{dump, model, sampled_model};
use crate::model::Model;

fn holes(options: &TokenStream) -> Result<Model, String> {
    model(&mut [dump("frozen/Format1/Holes")], options)
}

#[test]
fn sorry_in_an_initialiser_reaches_every_export() {
    let (mut dumps, options) = ([dump("lean-ir/Phases")], quote!(only = ["square"]));
    model(&mut dumps, &options).unwrap();
    let lungo_ir::Dump { code, facts, .. } = &mut dumps[0];
    let action = &code.decls[code.initializers[0].action.index()].name;
    facts
        .items
        .get_mut(action)
        .unwrap()
        .caveats
        .push(Caveat { kind: CaveatKind::Sorry, name: "hole".into() });
    let error = model(&mut dumps, &options).unwrap_err();
    assert!(
        error.starts_with("an initialiser of `Phases` relies on `sorry`, in `hole`"),
        "{error}"
    );
}

#[test]
fn the_helpers_of_an_unsafe_term_are_not_exported() {
    let functions = holes(&quote!(only = ["getOr0"])).unwrap().functions.into_values();
    assert_eq!(Vec::from_iter(functions.map(|function| function.lean)), ["getOr0"]);
}

#[test]
fn sorry_is_found_in_the_code_that_runs() {
    for (name, culprit) in [("viaExport", "`getBody`"), ("viaCsimp", "fast`")] {
        let error = holes(&quote!(only = [#name])).unwrap_err();
        assert!(error.contains(&format!("{culprit}, which contains `sorry`")), "{error}");
        holes(&quote!(only = [#name], allow_sorry = true)).unwrap();
    }
}

#[test]
fn a_theorem_on_what_an_action_returns_asks_for_a_promise() {
    let error = holes(&quote!(only = ["chosen"], externs = { "host_slot" => slot })).unwrap_err();
    assert!(error.starts_with("`slot_zero` assumes that \"host_slot\" answers"), "{error}");
    holes(&quote!(only = ["chosen"], externs = { "host_slot" => unsafe slot })).unwrap();
}

#[test]
fn a_policy_refuses_what_it_denies_but_for_its_exceptions() {
    let settle = |options: TokenStream| {
        model(&mut [dump("lean-ir/Markup")], &quote!(only = ["settle"], #options)).map(drop)
    };
    assert_eq!(settle(quote!(deny = [axioms, implemented_by, extern])), Ok(()));
    assert!(settle(quote!(deny = [partial])).unwrap_err().starts_with("`settle` is `partial`"));
    assert_eq!(settle(quote!(deny = [partial], allow = ["settle"])), Ok(()));
    assert!(
        settle(quote!(allow = ["settle"])).unwrap_err().starts_with("nothing that `deny` forbids")
    );
}

#[test]
fn a_policy_sees_what_an_export_reaches() {
    let options = quote!(only = ["quadruple"], deny = [extern]);
    let error = model(&mut [dump("lean-ir/Externs/Host")], &options).unwrap_err();
    assert!(error.starts_with("`quadruple` rests on `double`, which is `@[extern]`"), "{error}");
}

#[test]
fn a_policy_refuses_samples_that_are_absent_or_of_unknown_reach() {
    let check = |path: &str, options: TokenStream| {
        let samples = std::fs::read(format!("../ui-tests/{path}.samples")).unwrap();
        let (samples, options) =
            ([Samples::decode(&samples).unwrap()], quote!(deny = [weak_samples], #options));
        sampled_model(&mut [dump(path)], &samples, &options).map(drop)
    };
    let sampled = |options| check("lean-ir/Sampled", options);
    assert_eq!(sampled(quote!(only = ["Text.order", "Never.now"])), Ok(()));
    let error = sampled(quote!(only = ["Never.scale"])).unwrap_err();
    assert!(error.starts_with("`Never.scale` has no samples: the kernel does not"), "{error}");
    assert_eq!(sampled(quote!(only = ["Never.scale"], allow = ["Never"])), Ok(()));
    let error = check("frozen/Format2/Editions", quote!(only = ["byParity"])).unwrap_err();
    assert!(error.starts_with("`byParity` has samples of an older format"), "{error}");
}
