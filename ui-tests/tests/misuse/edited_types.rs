mod base {
    lungo_rt::lean_module!("Agreement/Base");
}

mod reordered {
    lungo_rt::lean_module!("Agreement/Reordered", only = ["permits"], with = { "Agreement.Base" => crate::base });
}

mod tightened {
    lungo_rt::lean_module!("Agreement/Tightened", only = ["lookup"], with = { "Agreement.Base" => crate::base });
}

mod linked_reordered {
    lungo_rt::lean_module!("Agreement/Base", "Agreement/Reordered");
}

mod linked_tightened {
    lungo_rt::lean_module!("Agreement/Base", "Agreement/Tightened");
}

mod special_instance {
    lungo_rt::lean_module!("Agreement/Special", with = { "Agreement.Base" => crate::base });
}

mod linked_special_instance {
    lungo_rt::lean_module!("Agreement/Base", "Agreement/Special");
}

mod user {
    lungo_rt::lean_module!("Agreement/User", only = ["Word"], with = { "Agreement.Base" => crate::base });
}

mod third_invocation {
    lungo_rt::lean_module!(
        "Agreement/Overriding",
        only = ["sizeHere", "blank"],
        with = { "Agreement.Base" => crate::base, "Agreement.User" => crate::user },
    );
}

mod orphan_instance {
    lungo_rt::lean_module!("Agreement/Overriding", only = ["said"], with = { "Agreement.Base" => crate::base });
}

mod stamps {
    lungo_rt::lean_module!("Agreement/Stamps");
}

mod orphan_case_of_an_imported_instance {
    lungo_rt::lean_module!("Agreement/Parcels", only = ["stampedParcels", "stampedUnnamed"], with = { "Agreement.Stamps" => crate::stamps });
}

fn main() {}
