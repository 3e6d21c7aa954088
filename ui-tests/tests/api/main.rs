//! How generated functions and types behave, on the committed dumps.

mod agreement;
mod algebra;
mod builtin;
mod callbacks;
mod clashes;
mod computed;
mod constructors;
mod data;
mod deep;
mod elaborator;
mod externs;
mod fixed;
mod handles;
mod hiding;
mod instances;
mod linking;
mod maps;
mod monads;
mod names;
mod overlap;
mod plain;
mod premises;
mod proofs;
mod random;
mod sharing;
mod slices;
mod synonyms;
mod traits;
mod twice;
mod wide;

mod lean {
    pub mod builtin {
        lungo_rt::lean_module!("Types/Builtin");
    }
    pub mod callbacks {
        lungo_rt::lean_module!("Types/Callbacks");
    }
    pub mod data {
        lungo_rt::lean_module!(
            "Types/Data",
            handles = ["Net.Ledger", "Net.Range"],
            derive = [serde::Serialize, serde::Deserialize],
            attributes = {
                "Net.Event" => #[serde(tag = "kind")] #[derive(PartialOrd)],
                "Net.Event.closed" => #[serde(rename = "shut")],
                "Net.Event.opened.port" => #[serde(rename = "at")],
                "Net.Rule" => #[serde(rename_all = "lowercase")],
                "Net.Range.high" => #[serde(rename = "to")],
            },
        );
    }
    pub mod plain {
        lungo_rt::lean_module!("Types/Plain");
    }
    pub mod proofs {
        lungo_rt::lean_module!("Types/Proofs");
    }
}
