mod internal_name {
    lungo_rt::lean_module!("Names/Clashes", only = ["_twice"]);
}

mod unused_with {
    lungo_rt::lean_module!("Names/Clashes", with = { "Linking.Types" => super::types });
}

mod misplaced_attribute {
    lungo_rt::lean_module!("Names/Clashes", attributes = { "Modifer" => #[repr(u8)] });
}

mod not_an_attribute {
    lungo_rt::lean_module!("Names/Clashes", attributes = { "Modifier" => repr(u8) });
}

mod not_opaque {
    lungo_rt::lean_module!("Names/Clashes", opaque = { "Window" => u64 });
}

mod opaque_elsewhere {
    lungo_rt::lean_module!(
        "Linking/Cart",
        with = { "Linking.Types" => ui_tests::types },
        opaque = { "Shop.Item" => u64 },
    );
}

mod indexed_opaque {
    lungo_rt::lean_module!("Linking/Lookalike", opaque = { "Slot" => u64 });
}

mod rests_on_an_extern {
    lungo_rt::lean_module!(
        "Linking/Lookalike",
        only = ["room"],
        with = { "Linking.Lookalike" => ui_tests::types },
    );
}

mod unsupplied_opaque {
    lungo_rt::lean_module!("Externs/Lending", only = ["Summer.start"]);
}

mod unsupplied_generic {
    lungo_rt::lean_module!("Externs/Lending", only = ["rotate"]);
}

fn main() {}
