mod empty {
    lungo_rt::lean_module!();
}

mod unknown {
    lungo_rt::lean_module!("Api/Plain", handle = []);
}

mod repeated {
    lungo_rt::lean_module!("Api/Plain", only = [], only = []);
}

mod repeated_module {
    lungo_rt::lean_module!("Api/Plain", "Api.Plain");
}

mod unknown_handle {
    lungo_rt::lean_module!("Api/Plain", handles = ["Ledger"]);
}

mod unused_handle {
    lungo_rt::lean_module!("Api/Plain", only = ["Shop.Color"], handles = ["Shop.Ledger"]);
}

mod unknown_edition {
    lungo_rt::lean_module!("Api/Proofs", edition = 2024);
}

mod unused_rename {
    lungo_rt::lean_module!("Api/Plain", rename = { "Shop.Color.nxt" => next });
}

mod needless_derive {
    lungo_rt::lean_module!("Api/Plain", derive = [Clone]);
}

mod unused_derive {
    lungo_rt::lean_module!("Api/Builtin", derive = [Default]);
}

fn main() {}
