//! The model of each invocation here, as text, is the one in `snapshots`. `LUNGO_BLESS=1` writes those again,
//! and their diff then shows what a change does to the API.

use std::{env, fs};

use proc_macro2::TokenStream;
use quote::quote;

use super::{dump, model};

fn compare(name: &str, paths: &[&str], options: &TokenStream) {
    let text = model(&mut Vec::from_iter(paths.iter().map(|path| dump(path))), options)
        .unwrap()
        .to_string();
    let file = format!("src/tests/snapshots/{name}.txt");
    if env::var_os("LUNGO_BLESS").is_some() {
        fs::write(&file, &text).unwrap();
    }
    let expected = fs::read_to_string(&file).unwrap();
    let difference = text.lines().zip(expected.lines()).find(|(line, expected)| line != expected);
    assert!(
        text.lines().eq(expected.lines()),
        "{file} differs, and LUNGO_BLESS=1 shows how: {difference:#?}"
    );
}

#[test]
fn a_dump_of_format_1() {
    let options = quote!(externs = { "frozen_host" => host });
    compare("format1", &["frozen/Format1/Frozen"], &options);
}

#[test]
fn plain_types_and_their_options() {
    let options = quote!(handles = ["Net.Ledger"], derive = [serde::Serialize, serde::Deserialize]);
    compare("data", &["lean-ir/Types/Data"], &options);
}

#[test]
fn handles_and_preconditions() {
    compare("proofs", &["lean-ir/Types/Proofs"], &quote!());
}

#[test]
fn types_of_another_invocation() {
    compare("with", &["lean-ir/Linking/Cart"], &quote!(with = { "Linking.Types" => types }));
}
