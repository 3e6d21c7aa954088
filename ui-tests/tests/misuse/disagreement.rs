mod types {
    lungo_rt::lean_module!("Linking/Types", only = ["Shop.Sorted", "Shop.Item"]);
}

mod other_instance {
    lungo_rt::lean_module!(
        "Linking/Reversed",
        only = ["largest"],
        with = { "Linking.Types" => crate::types },
    );
}

mod orders {
    lungo_rt::lean_module!("Linking/Types", only = ["Shop.Order"]);
}

mod other_definition {
    lungo_rt::lean_module!(
        "Linking/Lookalike",
        only = ["count"],
        with = { "Linking.Lookalike" => crate::orders },
    );
}

mod handmade {
    pub mod shop {
        pub struct Order;
    }
}

mod not_generated {
    lungo_rt::lean_module!(
        "Linking/Lookalike",
        only = ["count"],
        with = { "Linking.Lookalike" => crate::handmade },
    );
}

fn main() {}
