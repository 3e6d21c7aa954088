//! The header and the checksum.

use lungo_ir::{
    Dump,
    file::{Error, FORMAT, MAX_BYTES, decode, encode, seal},
    module_parts,
    source::Source,
};

fn sample() -> (Dump, Vec<u8>) {
    let sources = vec![Source { path: "Shop/Cart.lean".into(), hash: u64::MAX }];
    let dump = Dump {
        module: "Shop.Cart".into(),
        lean: "4.33.0".into(),
        format: FORMAT,
        sources,
        ..Dump::default()
    };
    let bytes = encode(&dump).unwrap();
    (dump, bytes)
}

#[test]
fn a_dump_survives_its_file() {
    let (dump, bytes) = sample();
    assert_eq!(decode(&bytes), Ok(dump));
    assert_eq!(&bytes[..12], b"lungo\0\r\n\x03\0\0\0");
    assert_eq!(&bytes[28..35], b"4.33.0\0");
}

#[test]
fn every_prefix_is_cut() {
    let (_, bytes) = sample();
    assert_eq!(decode(&[]), Err(Error::Empty));
    for length in 1..bytes.len() {
        assert_eq!(decode(&bytes[..length]), Err(Error::Cut), "{length} bytes");
    }
}

#[test]
fn every_flipped_bit_is_noticed() {
    let (_, bytes) = sample();
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(decode(&damaged).is_err(), "bit {bit}");
    }
}

#[test]
fn each_fault_has_its_own_error() {
    let (_, bytes) = sample();
    let changed = |change: fn(&mut Vec<u8>)| {
        let mut bytes = bytes.clone();
        change(&mut bytes);
        decode(&bytes).unwrap_err()
    };
    assert_eq!(changed(|bytes| bytes[8] = 4), Error::NewerFormat(4));
    assert_eq!(changed(|bytes| bytes[8] = 2), Error::Malformed);
    assert_eq!(changed(|bytes| bytes.push(0)), Error::Damaged);
    assert_eq!(changed(|bytes| bytes.retain(|&byte| byte != b'\r')), Error::Damaged);
    assert_eq!(changed(|bytes| bytes.resize(MAX_BYTES + 1, 0)), Error::TooLarge);
    let resealed = changed(|bytes| {
        bytes.push(0);
        seal(bytes);
    });
    assert_eq!(resealed, Error::Malformed);
    assert_eq!(decode(b"def x := 1"), Err(Error::NotADump));
    assert_eq!(decode(b"version https://git-lfs.github.com/spec/v1\n"), Err(Error::LfsPointer));
}

#[test]
fn what_could_not_be_read_is_not_written() {
    let dump = Dump { module: "x".repeat(MAX_BYTES), ..Dump::default() };
    assert_eq!(encode(&dump).err(), Some(Error::TooLarge));
}

#[test]
fn only_line_ends_are_normalised_in_sources() {
    assert_eq!(Source::hash_of(b"a\r\nb\r\n"), Source::hash_of(b"a\nb\n"));
    assert_ne!(Source::hash_of(b"a\rb"), Source::hash_of(b"ab"));
    assert_ne!(Source::hash_of(b"a \nb"), Source::hash_of(b"a\nb"));
}

#[test]
fn a_module_name_stays_inside_the_folder_of_dumps() {
    for name in ["Shop.Cart", "Shop/Cart", "Shop\\Cart", "«Shop».Cart"] {
        assert_eq!(module_parts(name), ["Shop", "Cart"]);
    }
    assert_eq!(module_parts("«v1.2 beta».A"), ["v1.2 beta", "A"]);
    for name in ["", "Shop.", "/Shop", "../Shop", "«..»/Shop", "«a/../..»", "C:/Shop", "A..B"] {
        assert!(module_parts(name).is_empty(), "{name:?}");
    }
}
