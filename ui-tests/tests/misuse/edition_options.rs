mod with_needs_the_edition {
    lungo_rt::lean_module!("Second/Cart", with = { "Second.Types" => super::types });
}

mod instance_needs_the_edition {
    lungo_rt::lean_module!("Second/Instances", only = ["Tally.ofList"]);
}

mod every_clash_at_once {
    lungo_rt::lean_module!("Second/Names");
}

mod internal_name {
    lungo_rt::lean_module!("Second/Names", edition = 2, only = ["_twice"]);
}

mod unused_with {
    lungo_rt::lean_module!("Second/Names", edition = 2, with = { "Second.Types" => super::types });
}

mod misplaced_attribute {
    lungo_rt::lean_module!("Second/Names", edition = 2, attributes = { "Modifer" => #[repr(u8)] });
}

mod not_an_attribute {
    lungo_rt::lean_module!("Second/Names", edition = 2, attributes = { "Modifier" => repr(u8) });
}

mod not_opaque {
    lungo_rt::lean_module!("Second/Names", edition = 2, opaque = { "Window" => u64 });
}

mod opaque_elsewhere {
    lungo_rt::lean_module!(
        "Second/Cart",
        edition = 2,
        with = { "Second.Types" => ui_tests::types },
        opaque = { "Shop.Item" => u64 },
    );
}

mod indexed_opaque {
    lungo_rt::lean_module!("Second/Lookalike", edition = 2, opaque = { "Slot" => u64 });
}

mod rests_on_an_extern {
    lungo_rt::lean_module!(
        "Second/Lookalike",
        edition = 2,
        only = ["room"],
        with = { "Second.Lookalike" => ui_tests::types },
    );
}

mod unsupplied_opaque {
    lungo_rt::lean_module!("Second/Externs", edition = 2, only = ["Summer.start"]);
}

mod unsupplied_generic {
    lungo_rt::lean_module!("Second/Externs", edition = 2, only = ["rotate"]);
}

fn main() {}
