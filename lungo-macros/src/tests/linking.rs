//! Dumps of one invocation that disagree.

use lungo_ir::interface::{Ty, TyId};
use quote::quote;

use super::{dump, model};

#[test]
fn the_layout_of_what_a_type_mentions_is_compared_where_both_dumps_record_it() {
    let linked = |layout: Option<u64>| {
        let mut dumps = [dump("lean-ir/Agreement/Key"), dump("lean-ir/Agreement/User")];
        dumps[0].interface.defs.iter_mut().for_each(|def| def.layout = layout);
        model(&mut dumps, &quote!()).map(drop)
    };
    assert_eq!(linked(None), Ok(()));
    let error = linked(Some(1)).unwrap_err();
    assert!(
        error.contains("about `Key`\nnote: they differ in the constructors or fields of a type"),
        "{error}"
    );
}

#[test]
fn rules_that_only_an_infinite_type_could_match_do_not_overlap() {
    let mut dump = dump("lean-ir/Agreement/Base");
    let types = &mut dump.interface.types;
    let mut intern = |ty: Ty| {
        let position = types.iter().position(|known| *known == ty).unwrap_or(types.len());
        types.extend((position == types.len()).then_some(ty));
        TyId(position as u32)
    };
    let (a, b) = (intern(Ty::Param(0)), intern(Ty::Param(1)));
    let (option, same) = (intern(Ty::Option(a)), intern(Ty::Prod(a, a)));
    let (nested, any) = (intern(Ty::Prod(option, a)), intern(Ty::Prod(option, b)));
    let linked = |second: TyId| {
        let mut dumps = [(same, 1), (second, 2)].map(|(ty, fingerprint)| {
            let mut dump = dump.clone();
            let instances = &mut dump.interface.instances;
            instances.truncate(1);
            instances[0].bound.args = vec![ty];
            (instances[0].generics, instances[0].fingerprint) = (2, Some(fingerprint));
            dump
        });
        model(&mut dumps, &quote!(only = ["Colour"])).map(drop)
    };
    assert_eq!(linked(nested), Ok(()));
    assert!(linked(any).unwrap_err().contains("disagree about the instance"));
}

/// What one invocation says of these dumps under `Agreement`. Their order must not decide whether it is an error.
fn linked(modules: &[&str]) -> Result<(), String> {
    let mut dumps =
        Vec::from_iter(modules.iter().map(|name| dump(&format!("lean-ir/Agreement/{name}"))));
    let result = model(&mut dumps.clone(), &quote!()).map(drop);
    dumps.reverse();
    assert_eq!(model(&mut dumps, &quote!()).is_ok(), result.is_ok());
    result
}

#[test]
fn an_instance_that_a_proof_is_about_cannot_be_overridden() {
    let error = linked(&["Briefs", "Large"]).unwrap_err();
    assert!(
        error.contains("`Size (List Char)`\nnote: an instance of `Small` may rest on it"),
        "{error}"
    );
}

#[test]
fn a_class_of_an_older_format_may_rest_on_any_other() {
    assert_eq!(linked(&["Base", "Refined"]), Ok(()));
    let mut dumps = [dump("lean-ir/Agreement/Base"), dump("lean-ir/Agreement/Refined")];
    dumps[0].interface.classes.iter_mut().for_each(|class| class.takes = None);
    let error = model(&mut dumps, &quote!()).map(drop).unwrap_err();
    assert!(error.contains("may rest on it"), "{error}");
}

#[test]
fn a_general_rule_over_an_imported_instance_is_refused_whichever_dump_has_that() {
    assert_eq!(linked(&["Briefs", "Beside"]), Ok(()));
    for modules in
        [&["Briefs", "Hiding"][..], &["Beside", "Hiding"], &["Briefs", "Beside", "Hiding"]]
    {
        let error = linked(modules).unwrap_err();
        assert!(
            error.contains("`Brief (List Char)`\nnote: `Agreement.Hiding` imports it and yet"),
            "{error}"
        );
    }
}
