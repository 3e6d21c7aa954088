//! A fault costs what needs it, and nothing else.

use std::collections::BTreeMap;

use lungo_ir::code::{DeclId, Def};
use lungo_ir::interface::{Kind, OmittedKind, Role};
use lungo_ir::{Dump, calls::CallGraph};

use crate::{def, dump, frozen, map, target};

fn decl(dump: &Dump, name: &str) -> DeclId {
    DeclId(dump.code.decls.iter().position(|decl| decl.name == name).expect(name) as u32)
}

/// What is left out, and was not before, once `faulty` cannot run.
#[track_caller]
fn without(dump: &mut Dump, faulty: DeclId) -> Vec<(OmittedKind, String)> {
    let (graph, before) = (CallGraph::new(&dump.code, |_| false), dump.interface.omitted.len());
    dump.leave_out(&graph, &BTreeMap::from([(faulty, "it is broken".to_owned())]));
    dump.verify().unwrap();
    let omitted = &dump.interface.omitted[before..];
    assert!(omitted.iter().all(|it| it.reason.contains("it is broken")));
    omitted.iter().map(|it| (it.kind, it.name.clone())).collect()
}

fn definition(name: &str) -> (OmittedKind, String) {
    (OmittedKind::Definition, name.to_owned())
}

#[test]
fn the_call_graph_follows_fallbacks_and_initialisers() {
    let dump = frozen("Format1/Frozen");
    let [via_host, host, identity, counter] =
        ["viaHost", "host", "identity", "counter"].map(|name| decl(&dump, name));
    let Def::Extern(external) = &dump.code.decls[identity.index()].def else { unreachable!() };
    let fallback = external.fallback.unwrap();

    let graph = CallGraph::new(&dump.code, |_| false);
    assert_eq!(graph.callees(identity), [fallback]);
    assert!(graph.callers(host).contains(&via_host));
    assert_eq!(graph.reached([via_host, via_host])[..4], [via_host, identity, host, fallback]);
    let chains = graph.chains_to([fallback]);
    assert_eq!(Vec::from_iter(chains.from(via_host)), [via_host, identity, fallback]);
    assert_eq!(chains.from(host).count(), 0);
    let initializer = dump.code.initializers.iter().find(|it| it.constant == Some(counter));
    assert_eq!(graph.callees(counter), [initializer.unwrap().action]);

    let replaced = CallGraph::new(&dump.code, |it| it.symbol == "frozen_identity");
    assert_eq!(replaced.callees(identity), []);
}

#[test]
fn an_export_goes_with_its_chain_of_calls() {
    let mut dump = frozen("Format1/Frozen");
    let (host, main) = (decl(&dump, "host"), dump.code.main.unwrap().decl);
    assert_eq!(without(&mut dump, host), ["host", "viaHost"].map(definition));
    let reason = &dump.interface.omitted.last().unwrap().reason;
    assert_eq!(reason, "it is broken\n  reached through: viaHost -> host");
    assert_eq!(without(&mut dump, main), [definition("main")]);
    assert_eq!(dump.code.main, None);
}

#[test]
fn a_member_goes_quietly() {
    let mut dump = dump();
    let (hash, count) = (target(&mut dump, "Even.Hashable"), dump.interface.functions.len());
    assert_eq!(without(&mut dump, hash), []);
    assert_eq!(dump.interface.functions.len(), count - 1);
}

#[test]
fn a_plain_type_needs_the_code_of_its_constructors_and_a_handle_does_not() {
    let mut dump = frozen("Format1/Frozen");
    let make = def(&mut dump, "Chain").ctors[1].make.unwrap();
    let mut as_handle = dump.clone();
    let chain = (OmittedKind::Type, "Chain".to_owned());
    assert_eq!(
        without(&mut dump, make),
        [chain, definition("Chain.length"), definition("Chain.measure")]
    );
    assert!(dump.interface.omitted.last().unwrap().reason.starts_with("it needs `Chain`"));

    def(&mut as_handle, "Chain").handle = Some("the test says so".into());
    assert_eq!(without(&mut as_handle, make), []);
    let constructors = as_handle.interface.functions.iter().filter(|it| it.role != Role::Export);
    let names = constructors.map(|it| &it.name.text).filter(|it| it.starts_with("Chain."));
    assert_eq!(Vec::from_iter(names), ["Chain.stop"]);
}

#[test]
fn a_map_loses_only_the_key_whose_operations_fail() {
    let insert_of_first_key = |dump: &mut Dump| match map(dump) {
        Kind::Map { keyed, .. } => keyed[0].operations.insert,
        _ => unreachable!(),
    };
    let (mut keyed, mut generic) = (frozen("Format1/Frozen"), frozen("Format2/Editions"));
    let faulty = insert_of_first_key(&mut keyed);
    assert_eq!(without(&mut keyed, faulty), [definition("tally")]);
    let faulty = insert_of_first_key(&mut generic);
    assert_eq!(without(&mut generic, faulty), []);
    assert_ne!(insert_of_first_key(&mut generic), faulty);
}

#[test]
fn an_instance_takes_with_it_the_types_that_are_built_on_it() {
    let mut dump = dump();
    let mut instances = dump.interface.instances.iter();
    let hashable = instances.find(|it| it.item.as_deref() == Some("instHashableMethod")).unwrap();
    let code = hashable.code.unwrap();
    let instance = (OmittedKind::Instance, "Hashable Method".to_owned());
    assert_eq!(without(&mut dump, code), [definition("distinct"), instance]);
}

#[test]
fn any_declaration_may_fail() {
    let whole = frozen("Format2/Editions");
    for id in (0..whole.code.decls.len() as u32).step_by(7) {
        without(&mut whole.clone(), DeclId(id));
    }
}

#[test]
fn code_that_does_not_verify_is_dropped_with_all_that_nothing_else_reaches() {
    let spoil = |dump: &mut Dump, id: DeclId| match &mut dump.code.decls[id.index()].def {
        Def::Body(body) => body.blocks.clear(),
        _ => unreachable!(),
    };
    let mut dump = frozen("Format1/Frozen");
    let (halve, exports) = (decl(&dump, "halve"), dump.interface.exports().count());
    spoil(&mut dump, halve);
    dump.prune().unwrap();
    assert_eq!(dump.interface.exports().count(), exports - 2);
    let trusting = dump.interface.omitted.iter().find(|it| it.name == "trusting").unwrap();
    assert!(trusting.reason.starts_with("lungo cannot use the code of `halve`: there is no block"));
    assert!(dump.code.decls.iter().all(|it| it.name != "halve" && it.name != "trusting"));

    let eager = dump.code.initializers[0].action;
    spoil(&mut dump, eager);
    assert_eq!(dump.prune().unwrap_err().reason, "there is no block");
}
