//! An enumeration of 300 constructors, and a structure of 200 fields.

mod codes {
    lungo_rt::lean_module!("Types/Wide", only = ["Tagged"]);
}

mod rows {
    lungo_rt::lean_module!("Types/Wide", only = ["Row"], derive = [Default]);
}

use codes::{Code, Tagged};
use rows::Row;

#[test]
fn a_wide_enumeration_is_a_wide_field() {
    assert_eq!(Tagged { code: Code::C257, flag: true }.position(), 257);
    assert_eq!(Tagged::last(), Tagged { code: Code::C299, flag: true });
}

#[test]
fn a_wide_structure_keeps_its_fields() {
    let row = Row { f100: 5u8.into(), f198: u128::MAX.into(), f199: 7, ..Row::default() };
    assert_eq!(row.shift(), Row { f0: u128::MAX.into(), f1: 7, ..row });
}
