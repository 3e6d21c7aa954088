//! Times the proved codec against the crate `base64`, each called from Rust on a mebibyte.

#![forbid(unsafe_code)]

use std::hint::black_box;

use base64::{Engine, engine::general_purpose::STANDARD};

mod timing;

mod proved {
    lungo_rt::lean_module!("Base64");
}

fn main() {
    let data: Vec<u8> = timing::numbers().take(1 << 20).map(|n| (n >> 33) as u8).collect();
    let text = STANDARD.encode(&data).into_bytes();
    for odd in ["", "QQ==", "QUI=", "QR==", "QUJ=", "QQ", "Q===", "QQ==QQ==", "QU I"] {
        assert_eq!(proved::decode(odd.as_bytes()), STANDARD.decode(odd).ok(), "{odd}");
    }
    let mut table = timing::Table::new("Base64", "Crate");
    table.row(
        "encode",
        || proved::encode(black_box(&data[..])),
        || STANDARD.encode(black_box(&data)).into_bytes(),
    );
    table.row(
        "decode",
        || proved::decode(black_box(&text[..])),
        || STANDARD.decode(black_box(&text)).ok(),
    );
    table.summarize();
}
