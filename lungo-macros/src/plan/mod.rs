//! From options and dumps to the model. Every error of an invocation is found here.
//!
//! [`decide`] settles which items there are, how Rust holds each type, and what all are called. Each
//! file after that describes one kind of item from those decisions, and [`validate`] checks the whole.

mod attributes;
mod builders;
mod classes;
mod data;
mod decide;
mod deep;
mod destructors;
mod document;
mod externs;
mod functions;
mod identify;
mod impls;
mod lend;
mod markdown;
mod merge;
mod name;
mod origins;
mod placeholders;
mod promises;
mod represent;
mod samples;
mod select;
mod serde;
mod share;
mod suspects;
mod tuples;
mod types;
mod validate;

use lungo_ir::Dump;
use lungo_ir::naming::Item;
use lungo_ir::samples::Samples;

use crate::input::{link::Program, options::Options};
use crate::model::{FunctionId, Model, Suite};
use decide::Decisions;

/// Returns the items of an invocation, and the tests for `samples`. `samples` is empty, or has an entry for each dump.
pub fn plan(
    options: &Options,
    dumps: &[Dump],
    program: &Program,
    samples: &[Samples],
) -> syn::Result<(Model, Vec<Suite>)> {
    let mut merged = merge::merge(dumps, program).map_err(|message| options.error(message))?;
    let origins = origins::Origins::new(&mut merged, dumps, options)?;
    let decisions = Decisions::new(options, dumps, &program.code, &merged, origins)?;
    let model = describe(&decisions)?;
    validate::validate(&decisions, &model, samples)?;
    Ok((model, samples::suites(&decisions, samples)?))
}

fn describe(plan: &Decisions) -> syn::Result<Model> {
    let (sharing, imports) = share::sharing(plan)?;
    let main = plan.dumps.iter().find(|dump| plan.selection.main && dump.code.main.is_some());
    let function = |&index: &usize| (FunctionId(index), functions::function(plan, index));
    let mut model = Model {
        functions: plan.selection.functions.iter().map(function).collect(),
        aliases: plan.selection.aliases.iter().map(|&index| data::alias(plan, index)).collect(),
        classes: classes::classes(plan),
        instances: classes::instances(plan, &imports),
        externs: plan.externs.iter().map(|supplied| externs::describe(plan, supplied)).collect(),
        sharing,
        initialize: plan.names.of(Item::Added(None, "initialize")),
        run_main: main.map(|dump| {
            (plan.names.of(Item::Added(None, "run_main")), document::page(dump, "main", []))
        }),
        ..Model::default()
    };
    let (placeholders, serde) =
        (placeholders::Placeholders::new(plan), serde::Serializable::new(plan));
    model.nests = destructors::nests(plan, &placeholders);
    for &id in &plan.selection.defs {
        model.maps.extend(data::map(plan, id));
        if plan.is_own(id) {
            model.plains.extend(data::plain(plan, &placeholders, id));
            model.handles.extend(data::handle(plan, id));
            model.impls.extend(impls::impls(plan, id).into_iter().chain(serde.of(plan, id)));
        }
    }
    Ok(model)
}
