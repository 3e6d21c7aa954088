//! The maps of format 1, whose Rust type does not say which instances a key has.

use lungo_ir::{Dump, file, interface::Kind};
use quote::quote;

use super::model;

/// The part of `Keys.bir` before its sections, which is a dump of format 1.
fn keys() -> Dump {
    let mut bytes = std::fs::read("../ui-tests/frozen/Format2/Keys.bir").unwrap();
    bytes.truncate(bytes.windows(10).position(|it| it == b"\x03\x08edition2").unwrap());
    bytes[8] = 1;
    file::seal(&mut bytes);
    file::decode(&bytes).unwrap()
}

#[test]
fn two_dumps_share_a_map_only_if_its_key_has_the_same_instances() {
    model(&mut [keys(), keys()], &quote!()).unwrap();

    // As in a module that has the map of the synonym first.
    let mut other = keys();
    let defs = other.interface.defs.iter_mut();
    let mut maps = defs.filter(|it| it.name.constant == "Std.HashMap").map(|it| &mut it.kind);
    let [first, second]: [&mut Kind; 2] = [(); 2].map(|()| maps.next().unwrap());
    std::mem::swap(first, second);
    let error = model(&mut [keys(), other], &quote!()).unwrap_err();
    assert!(
        error.contains("`Std.HashMap`\nnote: they differ in the instances of a key"),
        "{error}"
    );
}
