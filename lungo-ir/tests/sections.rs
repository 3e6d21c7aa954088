//! Format 2: the list of sections after the dump.

use lungo_ir::{
    Bundle, Dump,
    file::{Error, decode, decode_bundle, encode, encode_bundle, seal},
    section::{
        Sections,
        inputs::{Input, Inputs, Part},
    },
};

const REFUSE: u8 = 0;
const SKIP: u8 = 1;
/// One input: the path `f`, its words, and the hash 7.
const INPUTS: &[u8] = &[1, 1, b'f', 0, 7];

fn dump() -> Dump {
    Dump { module: "Shop.Cart".into(), lean: "4.33.0".into(), ..Dump::default() }
}

fn bundle(path: &str) -> Bundle {
    let mut sections = Sections::default();
    sections.inputs = Some(Inputs(vec![Input { path: path.into(), part: Part::Words, hash: 7 }]));
    Bundle::new(dump(), sections)
}

/// A file as the manual lays it out.
fn file(sections: &[(&str, u8, &[u8])]) -> Vec<u8> {
    let mut bytes = encode(&dump()).unwrap();
    bytes[8] = 2;
    bytes.push(sections.len() as u8);
    for &(tag, flag, body) in sections {
        bytes
            .extend([&[tag.len() as u8], tag.as_bytes(), &[flag, body.len() as u8], body].concat());
    }
    seal(&mut bytes);
    bytes
}

#[test]
fn sections_follow_the_payload_of_format_1() {
    let bytes = file(&[("inputs", SKIP, INPUTS)]);
    assert_eq!(encode_bundle(&bundle("f")).as_ref(), Ok(&bytes));
    assert_eq!(decode_bundle(&bytes), Ok(bundle("f")));
    assert_eq!(decode(&bytes), Ok(dump()));
}

#[test]
fn format_1_has_no_sections() {
    let bytes = encode(&dump()).unwrap();
    assert_eq!(decode_bundle(&bytes), Ok(Bundle::new(dump(), Sections::default())));
}

#[test]
fn an_unknown_section_is_skipped_only_if_it_says_so() {
    let with = |flag| decode_bundle(&file(&[("future", flag, b"??"), ("inputs", SKIP, INPUTS)]));
    assert_eq!(with(SKIP), Ok(bundle("f")));
    assert_eq!(with(REFUSE), Err(Error::UnknownSection("future".into())));
    assert_eq!(with(2), Err(Error::Malformed));
}

#[test]
fn a_known_section_is_whole_and_single() {
    let longer = [INPUTS, &[0]].concat();
    for sections in [
        &[("inputs", SKIP, &INPUTS[..4])][..],
        &[("inputs", SKIP, &longer)],
        &[("inputs", SKIP, INPUTS), ("inputs", SKIP, INPUTS)],
    ] {
        assert_eq!(decode_bundle(&file(sections)), Err(Error::Malformed));
    }
}

#[test]
fn every_flipped_bit_is_noticed() {
    let bytes = encode_bundle(&bundle("f")).unwrap();
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(decode_bundle(&damaged).is_err(), "bit {bit}");
    }
}

#[test]
fn sections_are_verified_and_listed() {
    assert_eq!(bundle("").verify().unwrap_err().reason, "an input has no path");
    assert_eq!(bundle("f").verify(), Ok(()));
    assert_eq!(bundle("f").listings()[0].entries, ["f"]);
}
