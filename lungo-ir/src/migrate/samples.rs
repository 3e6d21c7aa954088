//! From format 1 of samples, where a function has a call for each edition, to format 2.

use std::collections::HashSet;

use serde::Deserialize;

use super::{format1::Omitted, interface::omitted};
use crate::frame::{Error, whole};
use crate::interface::OmittedKind;
use crate::samples::{self as new, Sample, Settings, Shape, TypeArgument};

#[derive(Deserialize)]
struct Samples {
    dump: u64,
    inputs: u64,
    settings: Settings,
    shapes: Vec<Shape>,
    /// An export is listed twice if the editions pass it different arguments.
    functions: Vec<Function>,
    skipped: Vec<Omitted>,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    words: Vec<String>,
    calls: Vec<Call>,
    replaced: Vec<String>,
    samples: Vec<Sample>,
    unanswered: Vec<(u32, String)>,
}

#[derive(Deserialize)]
struct Call {
    edition: u32,
    generics: Vec<TypeArgument>,
    args: Vec<u32>,
    result: u32,
}

/// Each export keeps the samples of the latest edition that has some, as it keeps that edition's signature.
pub fn migrate(payload: &[u8]) -> Result<new::Samples, Error> {
    let Samples { dump, inputs, settings, shapes, functions, skipped } = whole(payload)?;
    let in_second = functions.iter().filter(|it| it.calls.iter().any(|call| call.edition == 2));
    let in_second = HashSet::<_>::from_iter(in_second.map(|it| it.name.clone()));
    let function = |Function { name, words, calls, replaced, samples, unanswered }| {
        let edition = if in_second.contains(&name) { 2 } else { 1 };
        let Call { generics, args, result, .. } =
            calls.into_iter().find(|call| call.edition == edition)?;
        let call = new::Call { generics, args, result };
        Some(new::Function { name, words, call, replaced, samples, unanswered, coverage: None })
    };
    let functions = functions.into_iter().filter_map(function).collect();
    let skipped = skipped.into_iter().map(|it| omitted(it, OmittedKind::Definition)).collect();
    Ok(new::Samples { dump, inputs, settings, found: new::Found { shapes, functions, skipped } })
}
