//! Dumps and samples of released formats. Each source is beside its file, and gives the expected values.

use std::fs;

use lungo_ir::file::{self, Error};
use lungo_ir::interface::{Builtin, Function, Kind, Role, Ty, TypeDef};
use lungo_ir::{Dump, samples::Samples};

fn read(name: &str) -> Vec<u8> {
    fs::read(format!("../ui-tests/frozen/{name}")).unwrap()
}

fn open(bytes: &[u8]) -> Dump {
    let dump = file::decode(bytes).unwrap();
    dump.verify().unwrap();
    dump
}

fn def<'a>(dump: &'a Dump, name: &str) -> &'a TypeDef {
    dump.interface.defs.iter().find(|def| def.name.text == name).expect(name)
}

fn export<'a>(dump: &'a Dump, name: &str) -> &'a Function {
    dump.interface.exports().find(|function| function.name.text == name).expect(name)
}

fn result_def<'a>(dump: &'a Dump, name: &str) -> &'a TypeDef {
    let result = &dump.interface.types[export(dump, name).signature.result.index()];
    &dump.interface.defs[result.def().unwrap().index()]
}

fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let mut names = Vec::from_iter(names.map(String::as_str));
    names.sort_unstable();
    names.join(" ")
}

/// The part of `Editions.bir` before its three sections, under the header of `format`.
fn without_sections(format: u8, rest: &[u8]) -> Vec<u8> {
    first_part("Format2/Editions.bir", format, rest)
}

fn first_part(name: &str, format: u8, rest: &[u8]) -> Vec<u8> {
    let mut bytes = read(name);
    bytes.truncate(bytes.windows(10).position(|it| it == b"\x03\x08edition2").unwrap());
    bytes.extend(rest);
    bytes[8] = format;
    file::seal(&mut bytes);
    bytes
}

#[test]
fn a_migrated_dump_is_one_of_the_current_format() {
    for (format, name) in [(1, "Frozen"), (1, "Holes"), (2, "Frozen"), (2, "Editions")] {
        let mut dump = open(&read(&format!("Format{format}/{name}.bir")));
        for def in &mut dump.interface.defs {
            if let Kind::Map { keyed, .. } = &mut def.kind {
                keyed.iter_mut().for_each(|it| it.instances = None);
            }
        }
        assert_eq!((dump.format, dump.inputs.is_empty()), (format, format == 1));
        let again = open(&file::encode(&dump).unwrap());
        assert!(again == Dump { format: file::FORMAT, ..dump }, "{name}");
    }
}

#[test]
fn format_1_keeps_its_exports_and_says_why_a_type_is_a_handle() {
    let dump = open(&read("Format1/Frozen.bir"));
    assert_eq!(
        sorted(dump.interface.exports().map(|it| &it.name.text)),
        "Chain.length Chain.measure Scalars.bump Side.flip Side.mirror adder counter firstTwo halve \
         host huge identity later never next only positive root second sizes slow tally \
         trusting twice unchecked viaHost"
    );
    assert!(def(&dump, "Even").handle.as_ref().unwrap().contains("`even`"));
    assert!(["Scalars", "Side", "Chain"].iter().all(|name| def(&dump, name).handle.is_none()));
    let members = dump.interface.functions.iter().filter(|it| it.role == Role::ToString);
    assert_eq!(sorted(members.map(|it| &it.name.text)), "Metres.toString");
}

#[test]
fn the_maps_of_format_1_share_a_definition_if_they_shared_a_name() {
    let dump = open(&without_sections(1, &[]));
    let usual = result_def(&dump, "byName");
    assert_eq!(usual, result_def(&dump, "byNumber"));
    assert_ne!(usual, result_def(&dump, "byParity"));
    let Kind::Map { generic: None, keyed } = &usual.kind else { panic!("{usual:?}") };
    let keys = Vec::from_iter(keyed.iter().map(|it| &dump.interface.types[it.key.index()]));
    assert_eq!(keys, [&Ty::Builtin(Builtin::String), &Ty::Builtin(Builtin::Nat)]);

    let later = open(&read("Format2/Editions.bir"));
    let generic = result_def(&later, "byName");
    assert!(matches!(&generic.kind, Kind::Map { generic: Some(_), keyed } if keyed.len() == 2));
    assert_ne!(generic.identity, usual.identity);
}

#[test]
fn the_map_of_a_synonym_with_its_own_instances_stays_apart() {
    for bytes in [first_part("Format2/Keys.bir", 1, &[]), read("Format2/Keys.bir")] {
        let dump = open(&bytes);
        assert_ne!(result_def(&dump, "rising"), result_def(&dump, "falling"));
        assert_ne!(result_def(&dump, "numbers"), result_def(&dump, "tickets"));
        assert_eq!(lungo_ir::naming::unusual(&dump.interface), [""; 0]);
    }
}

#[test]
fn a_type_with_an_unused_parameter_is_a_handle_and_so_is_what_holds_it() {
    for dump in [open(&without_sections(1, &[])), open(&read("Format2/Editions.bir"))] {
        assert!(def(&dump, "Phantom").handle.as_ref().unwrap().contains("type parameters"));
        assert!(def(&dump, "Haunted").handle.as_ref().unwrap().contains("`phantom`"));
        assert_eq!(def(&dump, "Box").handle, None);
    }
}

#[test]
fn what_only_edition_1_exported_is_kept() {
    let dump = open(&read("Format2/Editions.bir"));
    let exports = sorted(dump.interface.exports().map(|it| &it.name.text));
    assert_eq!(exports, "byName byNumber byParity first restart same unbox");
    assert_eq!(dump.interface.omitted, []);
    assert_eq!(export(&dump, "same").signature.bounds().count(), 1);

    // A type is shared where both editions hold it alike, and only there.
    assert_eq!(dump.interface.defs.iter().filter(|it| it.name.constant == "Box").count(), 1);
    assert_eq!((def(&dump, "Steps").indices, result_def(&dump, "restart").indices), (1, 0));
    assert_eq!(lungo_ir::naming::unusual(&dump.interface), [""; 0]);
}

#[test]
fn each_export_keeps_the_samples_of_its_own_call() {
    let bytes = read("Format2/Editions.bir");
    let (dump, samples) =
        (open(&bytes), Samples::decode(&read("Format2/Editions.samples")).unwrap());
    assert_eq!(samples.dump, file::checksum(&bytes));
    let all = samples.found.functions.iter();
    let (fitting, others): (Vec<_>, Vec<_>) =
        all.partition(|it| it.call.fits(&export(&dump, &it.name).signature));
    assert_eq!(sorted(fitting.iter().map(|it| &it.name)), "byNumber byParity restart same unbox");
    assert_eq!(sorted(others.iter().map(|it| &it.name)), "first");
    assert!(samples.found.functions.iter().all(|it| it.coverage.is_none()));
    assert_eq!(Samples::decode(&samples.encode("4.33.0").unwrap()), Ok(samples));
}

#[test]
fn format_2_keeps_its_notes_and_its_promises() {
    let dump = open(&read("Format2/Frozen.bir"));
    let role = |name: &str| {
        dump.interface.functions.iter().find(|it| it.name.text == name).expect(name).role
    };
    assert_eq!(["Even.ToString", "Even.Hashable"].map(role), [Role::ToString, Role::Hash]);
    assert_eq!((def(&dump, "Row").indices, &def(&dump, "Counter").kind), (1, &Kind::Opaque));
    assert_eq!(dump.promises[0].items, ["chosen"]);
}

#[test]
fn a_section_is_skipped_only_if_it_says_so_and_promises_are_required() {
    let decode = |sections: &[u8]| file::decode(&without_sections(2, sections)).map(drop);
    assert_eq!(decode(b"\x02\x03new\x01\x00\x08promises\x00\x01\x00"), Ok(()));
    assert_eq!(decode(b"\x02\x03new\x00\x00\x08promises\x00\x01\x00"), Err(Error::Malformed));
    assert_eq!(decode(b"\x01\x08promises\x00\x02\x00\x00"), Err(Error::Malformed));
    assert_eq!(decode(b"\x00"), Err(Error::Malformed));
}

#[test]
fn the_ways_around_the_kernel_that_format_1_shows_are_closed() {
    let dump = open(&read("Format1/Holes.bir"));
    let exports = sorted(dump.interface.exports().map(|it| &it.name.text));
    assert_eq!(exports, "chosen getBody getOr0 slot viaCsimp viaExport");

    let sorry = |name: &str| dump.facts.items[name].sorry();
    assert_eq!((sorry("viaExport"), sorry("getOr0")), (Some("getBody"), None));
    assert!(sorry("viaCsimp").unwrap().ends_with(".fast"));

    let promises = Vec::from_iter(dump.promises.iter().map(|it| (&*it.external, &*it.witness)));
    assert_eq!(promises, [("slot", "slot_zero")]);
}
