//! A test for each export that has samples. It calls the function that a user would.

use std::collections::{HashMap, HashSet};

use lungo_ir::calls::CallGraph;
use lungo_ir::interface::{Builtin, Function, Role};
use lungo_ir::naming::snake;
use lungo_ir::samples::{self, Samples, TypeArgument};

use super::decide::Decisions;
use super::suspects::suspects;
use crate::model::{FunctionId, Suite, Test, Type, written};

/// `all` is empty, or has the samples of each dump.
pub fn suites(plan: &Decisions, all: &[Samples]) -> syn::Result<Vec<Suite>> {
    let (Some(option), false) = (&plan.options.samples, all.is_empty()) else {
        return Ok(Vec::new());
    };
    let (graph, mut taken, mut suites) =
        (CallGraph::new(plan.code, |_| false), HashSet::new(), Vec::new());
    for (dump, Samples { found, .. }) in plan.dumps.iter().zip(all) {
        let by_name =
            HashMap::<_, _>::from_iter(found.functions.iter().map(|it| (it.name.as_str(), it)));
        let test = |&index: &usize| {
            let function = plan.function(index);
            let is_its = std::ptr::eq(plan.merged.sources.functions[index], dump)
                && function.role == Role::Export;
            let sampled = by_name
                .get(function.name.constant.as_str())
                .filter(|it| is_its && it.call.fits(&function.signature))?;
            let generic = |(index, argument)| {
                Some((plan.names.generic(index), type_argument(plan, argument)?))
            };
            let lacks = |width: &u32| {
                sampled.samples.iter().all(|it| it.word_bits.is_some_and(|bits| bits != *width))
            };
            Some(Test {
                name: test_name(function, &mut taken),
                function: FunctionId(index),
                generics: (0..).zip(&sampled.call.generics).map(generic).collect(),
                lacks_widths: [32, 64].into_iter().filter(lacks).collect(),
                words: sampled.words.clone(),
                args: sampled.call.args.clone(),
                result: sampled.call.result,
                suspects: suspects(plan, &graph, function, dump, &sampled.replaced),
                samples: lines(sampled),
            })
        };
        let tests = plan.selection.functions.iter().filter_map(test).collect();
        suites.push(Suite { shapes: found.shapes.clone(), tests });
    }
    if suites.iter().all(|suite| suite.tests.is_empty()) {
        let message = "no export here has samples\n\
                       help: `cargo lungo inspect` gives the reason for each; or remove `samples`";
        return Err(syn::Error::new(option.span, message));
    }
    Ok(suites)
}

/// The samples of a function in the form of the runtime's `Export::samples`.
fn lines(sampled: &samples::Function) -> String {
    let mut text = String::new();
    for sample in &sampled.samples {
        text.extend(sample.word_bits.map(|bits| bits.to_string()));
        for value in &sample.values {
            let shapes = Vec::from_iter(value.shapes.iter().map(u32::to_string)).join(",");
            text.extend(["\t", &shapes, ":", &value.text]);
        }
        text.push('\n');
    }
    text
}

/// A name for the test of `function` that is not yet `taken`, and is no keyword.
fn test_name(function: &Function, taken: &mut HashSet<String>) -> String {
    let parts = function.name.namespace.iter().chain([&function.name.stem]);
    let stem = Vec::from_iter(parts.map(|part| snake(part))).join("_");
    let mut names = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}_{n}") });
    names.find(|name| written(name) == *name && taken.insert(name.clone())).unwrap_or_default()
}

/// The Rust type for `argument`, unless it is not generated.
fn type_argument(plan: &Decisions, argument: &TypeArgument) -> Option<Type> {
    match argument {
        TypeArgument::Builtin(Builtin::ByteArray | Builtin::FloatArray) => None,
        TypeArgument::Builtin(builtin) => Some(Type::Builtin(*builtin)),
        TypeArgument::Named(identity) => {
            let def =
                plan.selection.defs.iter().find(|def| plan.def(**def).identity == *identity)?;
            Some(plan.types().exact().named(*def, &[]))
        }
    }
}
