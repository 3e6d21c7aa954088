mod types {
    lungo_rt::lean_module!("Second/Types", edition = 2, only = ["Shop.Sorted", "Shop.Item"]);
}

mod other_instance {
    lungo_rt::lean_module!(
        "Second/Reversed",
        edition = 2,
        only = ["largest"],
        with = { "Second.Types" => crate::types },
    );
}

mod orders {
    lungo_rt::lean_module!("Second/Types", edition = 2, only = ["Shop.Order"]);
}

mod other_definition {
    lungo_rt::lean_module!(
        "Second/Lookalike",
        edition = 2,
        only = ["count"],
        with = { "Second.Lookalike" => crate::orders },
    );
}

mod handmade {
    pub mod shop {
        pub struct Order;
    }
}

mod not_generated {
    lungo_rt::lean_module!(
        "Second/Lookalike",
        edition = 2,
        only = ["count"],
        with = { "Second.Lookalike" => crate::handmade },
    );
}

fn main() {}
