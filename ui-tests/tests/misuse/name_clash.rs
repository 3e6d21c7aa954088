mod clash {
    lungo_rt::lean_module!("Api/Clash");
}

mod by_rename {
    lungo_rt::lean_module!("Api/Proofs", only = ["Range"], rename = { "Range.width" => low });
}

mod with_lungo {
    lungo_rt::lean_module!("Api/Builtin", only = ["answer"], rename = { "answer" => initialize });
}

fn main() {}
