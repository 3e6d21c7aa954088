#![cfg_attr(target_os = "none", no_std, no_main)]

extern crate alloc;

use alloc::{string::String, vec, vec::Vec};

mod program {
    lungo_rt::lean_module!(
        "HostConstants",
        only = ["main"],
        externs = {
            "host_name" => unsafe super::name,
            "host_big" => unsafe super::big,
            "host_words" => unsafe super::words,
            "host_bytes" => unsafe super::bytes,
            "host_maybe" => unsafe super::maybe,
            "host_setting" => unsafe super::setting,
            "host_word" => unsafe super::word,
            "host_float" => unsafe super::float,
        },
    );
}

fn name() -> String {
    "host".into()
}

fn big() -> lungo_rt::Nat {
    (1u128 << 100).into()
}

fn words() -> Vec<u64> {
    vec![1, word()]
}

fn bytes() -> Vec<u8> {
    vec![1, 2]
}

fn maybe() -> Option<String> {
    Some("some".into())
}

fn setting() -> program::Setting {
    program::Setting { name: "setting".into(), level: 7 }
}

fn word() -> u64 {
    0xF000000000000004
}

fn float() -> f64 {
    -1.5
}

lungo_launch::main!(program::run_main);
