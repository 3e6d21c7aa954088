//! The `.samples` file beside a dump: calls of its exports, with what Lean's kernel answers.
//!
//! It has the header of a [dump](crate::file) under another magic. Values are text in Lean's syntax,
//! and [`Shape`]s say how to read that text and how each value is laid out in memory.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::code::Ctor;
use crate::interface::{Builtin, Omitted, Place, Signature};

/// The extension of the file.
pub const EXTENSION: &str = "samples";
/// The extension of the text file, beside it, in which a user writes calls of their own.
pub const INPUTS_EXTENSION: &str = "inputs";

/// A position in [`Found::shapes`].
pub type ShapeId = u32;

/// All that the file holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Samples {
    /// The [`checksum`](crate::file::checksum) of the dump that it belongs to.
    pub dump: u64,
    /// The [hash](crate::source::Source::hash_of) of the user's calls. No file counts as an empty one.
    pub inputs: u64,
    /// What was asked for.
    pub settings: Settings,
    /// What came of it.
    pub found: Found,
}

/// What decides the inputs, beside the sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Of every choice.
    pub seed: u64,
    /// The most inputs that chance gives an export for one size of word.
    pub count: u32,
}

/// What the worker says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    /// Those of all values.
    pub shapes: Vec<Shape>,
    /// The exports that have samples.
    pub functions: Vec<Function>,
    /// Those that have none.
    pub skipped: Vec<Omitted>,
}

/// A type, less its indices and proofs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Shape {
    /// A proof, a type, or what cannot be read. It is written `_`.
    Hidden,
    /// One that other values decide. It is the next of [`Value::shapes`].
    Dependent,
    /// A number, a character, a string or a `ByteArray`.
    Builtin(Builtin),
    /// `List α`.
    List(ShapeId),
    /// `Array α`.
    Array(ShapeId),
    /// `Task α`.
    Task(ShapeId),
    /// `Thunk α`.
    Thunk(ShapeId),
    /// A pure function.
    Function { params: Vec<ShapeId>, result: ShapeId },
    /// An inductive type, with its constructors in the order of their tags.
    Data(Vec<Variant>),
}

/// A constructor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    /// The text before, between and after its fields.
    pub words: Vec<String>,
    /// Its tag and layout, unless a field is [`Place::Whole`].
    pub layout: Ctor,
    /// Those of its fields that are no proof or type.
    pub fields: Vec<(ShapeId, Place)>,
}

/// An export with its samples.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// Its constant.
    pub name: String,
    /// The text of a call before, between and after its arguments.
    pub words: Vec<String>,
    /// How Rust makes that call.
    pub call: Call,
    /// What it reaches of Lean's library that has `@[implemented_by]`.
    pub replaced: Vec<String>,
    /// The user's own first, then edge values, then random ones, then what the search has found.
    pub samples: Vec<Sample>,
    /// How many inputs had no answer, for each reason.
    pub unanswered: Vec<(u32, String)>,
    /// Each definition with branches that it reaches outside Lean's library. Format 1 does not record this.
    pub coverage: Option<Vec<Coverage>>,
}

/// What the samples of one export reach of one definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// Its name.
    pub definition: String,
    /// How many arms its `if`s and `match`es have.
    pub branches: u32,
    /// Those that no sample reaches, in words.
    pub missed: Vec<String>,
}

/// A call of the Rust function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// One for each type parameter.
    pub generics: Vec<TypeArgument>,
    /// For each parameter that has a type, a position in [`Sample::values`].
    pub args: Vec<u32>,
    /// The same for the result.
    pub result: u32,
}

/// The type at which a generic function is sampled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TypeArgument {
    /// One that Rust has too.
    Builtin(Builtin),
    /// The type without parameters that has this [`identity`](crate::interface::TypeDef::identity).
    Named(String),
}

/// One call and its answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// The size of `USize` for which it holds, if not for both.
    pub word_bits: Option<u32>,
    /// The arguments that go between [`Function::words`], the answer, and any other forms in which Rust has them.
    pub values: Vec<Value>,
}

/// A value in normal form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    /// In Lean's syntax, without any control character.
    pub text: String,
    /// Its shape, then that of each [`Shape::Dependent`] part.
    pub shapes: Vec<ShapeId>,
}

impl Call {
    /// Whether it has as many types and values as a function of this `signature` takes.
    pub fn fits(&self, signature: &Signature) -> bool {
        let values = signature.params.iter().filter(|param| param.ty.is_some());
        self.generics.len() == signature.generics as usize && self.args.len() == values.count()
    }
}

impl Found {
    /// How many branches the samples of any export reach, and how many the exports that have samples have.
    pub fn branches(&self) -> (u64, u64) {
        let mut definitions = HashMap::<(&str, u32), Vec<&String>>::new();
        for it in self.functions.iter().flat_map(|function| function.coverage.iter().flatten()) {
            definitions
                .entry((&it.definition, it.branches))
                .and_modify(|missed| missed.retain(|label| it.missed.contains(label)))
                .or_insert_with(|| it.missed.iter().collect());
        }
        let all: u64 = definitions.keys().map(|(_, branches)| u64::from(*branches)).sum();
        (all.saturating_sub(definitions.values().map(|missed| missed.len() as u64).sum()), all)
    }
}

impl Function {
    /// Whether each sample has every value that the words and the call refer to.
    pub(crate) fn is_complete(&self) -> bool {
        let positions = self.call.args.iter().chain([&self.call.result]);
        let needed = positions.map(|&at| at as usize + 1).fold(self.words.len(), usize::max);
        !self.words.is_empty() && self.samples.iter().all(|it| it.values.len() >= needed)
    }

    /// How many branches its samples reach, and how many there are.
    pub fn branches(&self) -> (u64, u64) {
        let all: u64 = self.coverage.iter().flatten().map(|it| u64::from(it.branches)).sum();
        let missed: u64 = self.coverage.iter().flatten().map(|it| it.missed.len() as u64).sum();
        (all.saturating_sub(missed), all)
    }

    /// The definitions that have a branch which no sample reaches.
    pub fn unreached(&self) -> impl Iterator<Item = &Coverage> {
        self.coverage.iter().flatten().filter(|it| !it.missed.is_empty())
    }

    /// Why its samples could hardly fail, if that is so.
    pub fn weakness(&self) -> Option<String> {
        let (arity, (reached, all)) = (self.words.len() - 1, self.branches());
        let values = &self.samples.first()?.values;
        let answer = &values[arity].text;
        let could_vary = answer != "()" && values[..arity].iter().any(|it| it.text != "()");
        if could_vary && self.samples.iter().all(|it| it.values[arity].text == *answer) {
            let shown = if answer.len() <= 60 { &format!("`{answer}`") } else { "the same answer" };
            return Some(format!("every sample gives {shown}"));
        }
        (2 * reached < all).then(|| format!("its samples reach {reached} of {all} branches"))
    }

    /// The call of `sample` in Lean's syntax.
    pub fn input(&self, sample: &Sample) -> String {
        let args = sample.values[..self.words.len() - 1].iter().map(|it| it.text.as_str());
        self.words.iter().zip(args.chain([""])).flat_map(|(word, arg)| [word, arg]).collect()
    }

    /// `sample` as an equation in Lean's syntax.
    pub fn equation(&self, sample: &Sample) -> String {
        format!("{} = {}", self.input(sample), sample.values[self.words.len() - 1].text)
    }
}
