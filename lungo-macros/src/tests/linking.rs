//! Dumps of one invocation that differ in ways that no two committed dumps do.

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
