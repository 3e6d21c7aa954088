//! Dumps that disagree, and classes that cannot be shared.

use lungo_ir::Dump;
use lungo_ir::interface::{Bound, ClassId, Ty, TyId};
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

#[test]
fn an_override_of_what_a_proof_rests_on_through_a_premise_is_refused() {
    assert_eq!(linked(&["Hashes", "Cases"]), Ok(()));
    for (modules, ty) in [(["Hashes", "Rehashed"], "Float"), (["Cases", "Recased"], "Float32")] {
        let error = linked(&modules).unwrap_err();
        assert!(error.contains(&format!("about the instance `Hashable {ty}`")), "{error}");
    }
}

fn class_id(dump: &Dump, name: &str) -> ClassId {
    ClassId(dump.interface.classes.iter().position(|it| it.name.text == name).unwrap() as u32)
}

#[test]
fn a_class_rests_on_itself_if_one_that_it_takes_needs_it() {
    let mut dumps = [dump("lean-ir/Agreement/Base"), dump("lean-ir/Agreement/Refined")];
    for dump in &mut dumps {
        let (sized, taken) = (class_id(dump, "Sized"), class_id(dump, "Hashable"));
        let interface = &mut dump.interface;
        interface.defs.iter_mut().for_each(|def| def.bounds.clear());
        let identity = interface.classes[taken.index()].identity.clone();
        interface.classes[sized.index()].takes = Some(vec![identity]);
        let mut instances = interface.instances.iter_mut();
        let instance = instances.find(|it| it.bound.class == taken).unwrap();
        instance.premises.push(Bound { class: sized, ..instance.bound.clone() });
    }
    let error = model(&mut dumps, &quote!()).map(drop).unwrap_err();
    assert!(error.contains("an instance of `Sized` may rest on it"), "{error}");
}

/// Whether an invocation for `dumps` takes `class` from the one for `Agreement.Hashes`.
fn is_shared(dumps: &mut [Dump], class: &str) -> bool {
    let model = model(dumps, &quote!(with = { "Agreement.Hashes" => hashes })).unwrap();
    model.sharing.imports.iter().flat_map(|it| &it.items).any(|it| it.path.name == class)
}

#[test]
fn a_class_is_not_shared_if_a_premise_of_its_instances_may_differ_there() {
    let mut dumps = [dump("lean-ir/Agreement/Recased")];
    assert!(is_shared(&mut dumps.clone(), "Weight"));
    let hashable = class_id(&dumps[0], "Hashable");
    let instances = dumps[0].interface.instances.iter_mut();
    instances.filter(|it| it.bound.class == hashable).for_each(|it| it.portable = false);
    assert!(!is_shared(&mut dumps, "Weight"));
}

#[test]
fn a_class_about_instances_of_other_types_is_shared_only_if_its_module_sees_them() {
    let [hashes, recased] =
        ["Hashes", "Recased"].map(|it| dump(&format!("lean-ir/Agreement/{it}")));
    assert!(hashes.interface.classes[class_id(&hashes, "LowAt").index()].module.is_some());
    assert!(is_shared(&mut [recased.clone()], "Low"));
    assert!(!is_shared(&mut [recased.clone()], "LowAt"));

    let mut seeing = recased.clone();
    let id = class_id(&seeing, "LowAt");
    seeing.interface.classes[id.index()].module = Some("Agreement.Hashes".to_owned());
    assert!(is_shared(&mut [seeing.clone()], "LowAt"));
    assert!(!is_shared(&mut [seeing, recased], "LowAt"));
}

#[test]
fn nothing_rests_on_an_importers_instance_of_a_shared_class_for_every_type() {
    let mut dump = dump("lean-ir/Agreement/Overriding");
    let label = class_id(&dump, "Label");
    let interface = &mut dump.interface;
    let any = TyId(interface.types.iter().position(|it| *it == Ty::Param(0)).unwrap() as u32);
    let instance = interface.instances.iter_mut().find(|it| it.bound.class == label).unwrap();
    (instance.generics, instance.bound.args) = (1, vec![any]);
    let shared = |except| {
        let options =
            quote!(only = ["said"], except = [#except], with = { "Agreement.Base" => base });
        model(&mut [dump.clone()], &options).map(drop)
    };
    let error = shared(None).unwrap_err();
    assert!(error.contains("`Label _`\nnote: it is for every type"), "{error}");
    assert_eq!(shared(Some("Label")), Ok(()));
}
