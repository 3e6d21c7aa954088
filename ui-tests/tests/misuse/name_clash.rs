mod clash {
    lungo_rt::lean_module!("Names/Clashes", only = ["toHTML", "toHtml"]);

    // Neither has the better claim to this name.
    use self::to_html as _;
}

mod by_rename {
    lungo_rt::lean_module!(
        "Types/Proofs",
        only = ["Range"],
        rename = { "Range.width" => size, "Range.low" => size },
    );
}

fn main() {}
