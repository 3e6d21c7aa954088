mod empty {
    lungo_rt::lean_module!();
}

mod unknown {
    lungo_rt::lean_module!("Types/Plain", handle = []);
}

mod repeated {
    lungo_rt::lean_module!("Types/Plain", only = [], only = []);
}

mod repeated_module {
    lungo_rt::lean_module!("Types/Plain", "Types.Plain");
}

mod unknown_handle {
    lungo_rt::lean_module!("Types/Plain", handles = ["Ledger"]);
}

mod unused_handle {
    lungo_rt::lean_module!("Types/Plain", only = ["Shop.Color"], handles = ["Shop.Ledger"]);
}

mod first_edition {
    lungo_rt::lean_module!("Types/Proofs", edition = 1);
}

mod unknown_edition {
    lungo_rt::lean_module!("Types/Proofs", edition = 2024);
}

mod unused_rename {
    lungo_rt::lean_module!("Types/Plain", rename = { "Shop.Color.nxt" => next });
}

mod needless_derive {
    lungo_rt::lean_module!("Types/Plain", derive = [Clone]);
}

mod unused_derive {
    lungo_rt::lean_module!("Types/Builtin", derive = [Default]);
}

fn main() {}
