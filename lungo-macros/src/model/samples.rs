//! The tests of `samples = true`.

use lungo_ir::samples::Shape;

use super::functions::FunctionId;
use super::types::Type;

/// The tests for the exports of one dump.
#[derive(Debug)]
pub struct Suite {
    pub shapes: Vec<Shape>,
    pub tests: Vec<Test>,
}

#[derive(Debug)]
pub struct Test {
    pub name: String,
    pub function: FunctionId,
    /// The type for each type parameter. It is absent if one of them is not generated.
    pub generics: Option<Vec<(String, Type)>>,
    /// The sizes of word for which there is no sample.
    pub lacks_widths: Vec<u32>,
    /// These are as in the runtime's `Export`.
    pub words: Vec<String>,
    pub args: Vec<u32>,
    pub result: u32,
    pub suspects: String,
    pub samples: String,
}
