//! Each rule of the verifier refuses what breaks it, and pruning makes the dump good again.

use lungo_ir::interface::{Builtin, Kind, Place, Role, Ty, TyId};
use lungo_ir::{Dump, code::DeclId};

use crate::{add, def, dump, frozen, function, map};

#[track_caller]
fn refused_in(mut dump: Dump, reason: &str, spoil: impl FnOnce(&mut Dump)) {
    spoil(&mut dump);
    let error = dump.verify().expect_err(reason).to_string();
    assert!(error.contains(reason), "{error}");
    assert_eq!(dump.prune(), Ok(()));
}

#[track_caller]
fn refused(reason: &str, spoil: impl FnOnce(&mut Dump)) {
    refused_in(dump(), reason, spoil);
}

#[test]
fn a_plain_type_can_be_a_rust_type() {
    let with_field = |ty: fn(&mut Dump) -> TyId| {
        move |dump: &mut Dump| def(dump, "Packet").ctors[0].fields[0].ty = Some(ty(dump))
    };
    let holds = "in `Packet`, the type cannot be plain, because its field `port` holds a handle";
    refused(holds, with_field(|dump| function(dump, "rest").signature.result));
    refused(holds, with_field(|dump| add(dump, Ty::Task(TyId(0)))));
    refused("`even` is a proof", |dump| def(dump, "Even").handle = None);
    refused("a plain type has indices", |dump| def(dump, "Packet").indices = 1);
    refused_in(frozen("Format2/Editions"), "one of its type parameters", |dump| {
        def(dump, "Phantom").handle = None;
    });
}

#[test]
fn the_kind_of_a_type_decides_whether_it_is_a_handle() {
    for name in ["Std.HashMap", "Std.HashSet", "Counter"] {
        refused("an opaque type is plain", |dump| def(dump, name).handle = None);
    }
    refused("in `Packet`", |dump| def(dump, "Fin 8").handle = Some("so".into()));
    refused("shows constructors", |dump| def(dump, "Even").kind = Kind::Opaque);
}

#[test]
fn a_map_has_operations_for_each_key() {
    let first = || frozen("Format1/Frozen");
    let spoil_keys = |change: fn(&mut Vec<_>)| {
        move |dump: &mut Dump| {
            let Kind::Map { keyed, .. } = map(dump) else { unreachable!() };
            change(keyed);
        }
    };
    refused_in(first(), "no operations for its key", spoil_keys(Vec::clear));
    refused_in(first(), "two sets", spoil_keys(|keyed| keyed.extend_from_within(..)));
    refused_in(
        first(),
        "is given 3 arguments and takes 2",
        spoil_keys(|keyed| keyed[0].operations.get = keyed[0].operations.size),
    );
    refused("arguments and takes", |dump| def(dump, "Std.HashMap").bounds.clear());
}

#[test]
fn a_field_lies_in_its_constructor() {
    refused("outside", |dump| def(dump, "Packet").ctors[0].fields[0].place = Place::Object(3));
    refused("wrong tag", |dump| def(dump, "Method").ctors.swap(0, 1));
}

#[test]
fn a_function_fits_its_code_and_its_role() {
    refused("in `second`, `", |dump| drop(function(dump, "second").signature.params.pop()));
    refused("does not exist", |dump| function(dump, "shift").signature.result = TyId(9999));
    refused("type parameter does not", |dump| function(dump, "total").signature.generics = 0);
    refused("another type", |dump| function(dump, "shift").receiver = Some(0));
    refused("fit its role", |dump| function(dump, "Even.Hashable").role = Role::ToString);
    refused("fit its role", |dump| function(dump, "Even.Hashable").role = Role::Index(0));
    refused("one place", |dump| {
        function(dump, "Packet.mk").signature.params.iter_mut().for_each(|it| it.place = 0);
    });
    refused("both an instance and a value", |dump| {
        function(dump, "total").signature.params[1].ty = Some(TyId(0));
    });
    refused("`Weight` has the wrong arguments", |dump| {
        function(dump, "total").signature.params[1].instance.as_mut().unwrap().args.clear();
    });
}

#[test]
fn instances_and_identities_are_single() {
    refused("listed twice", |dump| dump.interface.instances.extend_from_within(..1));
    refused("listed twice", |dump| dump.interface.defs.extend_from_within(..1));
    refused("listed twice", |dump| dump.interface.classes.extend_from_within(..1));
    refused("listed twice", |dump| dump.interface.types.extend_from_within(..1));
    refused("do not decide", |dump| dump.interface.instances[0].generics += 1);
    refused("no declaration", |dump| dump.interface.instances[0].code = Some(DeclId(9999)));
}

#[test]
fn a_type_has_limits() {
    let nest = |times: usize, wrap: fn(TyId) -> Ty| {
        move |dump: &mut Dump| {
            let leaf = add(dump, Ty::Task(TyId(0)));
            let outer = (0..times).fold(leaf, |inner, _| add(dump, wrap(inner)));
            function(dump, "shift").signature.result = outer;
        }
    };
    refused("in `shift`, a type nests deeper", nest(64, Ty::List));
    refused("in `shift`, a type has more than 2048", nest(10, |part| Ty::Prod(part, part)));
    refused("before its part", |dump| dump.interface.types.push(Ty::List(TyId(9999))));
    refused("listed twice", |dump| dump.interface.types.push(Ty::Builtin(Builtin::Nat)));
}

#[test]
fn inputs_and_promises_name_something() {
    let error = |spoil: fn(&mut Dump)| {
        let mut dump = dump();
        spoil(&mut dump);
        dump.verify().unwrap_err().reason
    };
    assert_eq!(error(|dump| dump.inputs[0].path.clear()), "an input has no path");
    assert!(error(|dump| dump.promises[0].items[0].clear()).contains("does not describe"));
}
