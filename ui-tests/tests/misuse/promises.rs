use lungo_rt::Nat;

fn any() -> Nat {
    1_000_000u32.into()
}

mod attached {
    lungo_rt::lean_module!("Trust/Actions", only = ["chosen"], externs = { "host_slot" => super::any });
}

mod carried {
    lungo_rt::lean_module!("Trust/Actions", only = ["see", "pick"], externs = { "host_slot" => super::any });
}

mod unfolded {
    lungo_rt::lean_module!("Trust/Actions", only = ["unfolded"], externs = { "host_slot" => super::any });
}

mod modelled {
    lungo_rt::lean_module!("Trust/Actions", only = ["viaModel"], externs = { "host_other" => super::any });
}

mod initialised {
    lungo_rt::lean_module!("Trust/Declared", only = ["firstOf"], externs = { "host_seed" => super::any });
}

mod tagged {
    lungo_rt::lean_module!("Trust/Actions", only = ["viaSmall"], externs = { "host_small" => super::any });
}

mod needless {
    lungo_rt::lean_module!("Trust/Actions", only = ["attached"], externs = { "host_slot" => unsafe super::any });
}

mod hidden_sorry {
    lungo_rt::lean_module!("Trust/Sorry", only = ["viaExport"]);
}

mod assumed {
    lungo_rt::lean_module!("Trust/Actions", only = ["viaAxiom"], externs = { "host_assumed" => super::any });
}

mod linked_sorry {
    lungo_rt::lean_module!("Trust/Linked/Answering", "Trust/Linked/Other", only = ["viaLink"]);
}

fn main() {}
