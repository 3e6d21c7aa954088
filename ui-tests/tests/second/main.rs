//! How generated code behaves under `edition = 2`, on the committed dumps of `lean/Second`.

mod data;
mod handles;
mod instances;
mod names;
mod sharing;

mod lean {
    lungo_rt::lean_module!(
        "Second/Data",
        edition = 2,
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
