//! Refuses an option that changes nothing or cannot work, and an item that could not run or is not proved.

mod buffering;
mod policy;
mod sealing;

use std::collections::BTreeSet;

use lungo_compiler::primitive::Primitive;
use lungo_ir::Dump;
use lungo_ir::calls::CallGraph;
use lungo_ir::code::{self, Def};
use lungo_ir::facts::Item;
use lungo_ir::interface::{Role, Ty};
use lungo_ir::naming::Form;
use lungo_ir::samples::Samples;
use syn::{Error, Result};

use super::decide::Decisions;
use super::{externs, promises};
use crate::input::options::suggestion;
use crate::model::{ImplKind, Model, Serde, Target, Through};

/// What every plain type derives if it can.
const DERIVED: [&str; 5] = ["Clone", "Debug", "PartialEq", "Eq", "Hash"];

pub fn validate(plan: &Decisions, model: &Model, samples: &[Samples]) -> Result<()> {
    let mut items = plan.selection.items(plan.merged);
    // The empty name is no declaration, so only the initialisers are checked.
    items.extend(
        plan.dumps.iter().map(|dump| (dump, if plan.selection.main { "main" } else { "" })),
    );
    named_types(plan)?;
    let names = items.iter().map(|(_, name)| *name);
    promises::check(plan.options, &plan.externs, (plan.code, plan.interface), plan.dumps, names)?;
    sorry(plan, &items)?;
    policy::check(plan.options, plan.dumps, samples, &items)?;
    derives(plan)?;
    keep(plan)?;
    reached_externs(plan, model)?;
    plan.names.check(plan.options, plan.interface, &plan.selection)?;
    attributes(plan, model)?;
    sealing::check(plan)?;
    buffering::check(plan, model)
}

/// Refuses an entry for a type that is not generated.
fn named_types(plan: &Decisions) -> Result<()> {
    let options = plan.options;
    let entries = (options.handles.iter().map(|key| (key, "handles")))
        .chain(options.opaque.iter().map(|entry| (&entry.key, "opaque")))
        .chain(options.constructors.iter().map(|entry| (&entry.key, "constructors")));
    for (key, option) in entries {
        if !plan.selection.defs.contains(&plan.merged.named_type(key)?) {
            let message = format!(
                "nothing under `only` uses `{}`\nhelp: remove it from `{option}`",
                key.value()
            );
            return Err(Error::new(key.span(), message));
        }
    }
    Ok(())
}

fn sorry(plan: &Decisions, items: &[(&Dump, &str)]) -> Result<()> {
    match (items.iter().find_map(|(dump, name)| rests_on_sorry(dump, name)), &plan.options.allow_sorry) {
        (Some(message), None) => Err(plan.options.error(format!(
            "{message}\nhelp: finish the proof and dump again, leave it out with `only` or `except`, \
             or accept the risk with `allow_sorry = true`"
        ))),
        (None, Some(allow)) => Err(Error::new(allow.span(), "nothing here rests on `sorry`\nhelp: remove `allow_sorry`")),
        _ => Ok(()),
    }
}

/// How `name` rests on `sorry`, or an initialiser that runs before it does.
fn rests_on_sorry(dump: &Dump, name: &str) -> Option<String> {
    let sorry = |name: &str| dump.facts.items.get(name).and_then(Item::sorry);
    let position = dump.facts.items.get(name).and_then(|item| item.position.as_ref());
    let place = position.map(|position| format!(" ({position})")).unwrap_or_default();
    match sorry(name) {
        Some(culprit) if culprit == name => Some(format!("`{name}`{place} contains `sorry`")),
        Some(culprit) => {
            Some(format!("`{name}`{place} relies on `{culprit}`, which contains `sorry`"))
        }
        None => dump.code.initializers.iter().find_map(|init| {
            let action = &dump.code.decls[init.action.index()];
            Some(format!(
                "an initialiser of `{}` relies on `sorry`, in `{}`",
                action.module,
                sorry(&action.name)?
            ))
        }),
    }
}

fn derives(plan: &Decisions) -> Result<()> {
    let any_plain = plan.selection.defs.iter().any(|def| plan.boundary.form(*def) != Form::Handle);
    for (index, path) in plan.options.derive.iter().enumerate() {
        let is = |name: &str| plan.options.derive_named(name) == Some(index);
        let fault = match DERIVED.into_iter().find(|name| is(name)) {
            Some(name) => format!("each plain type derives `{name}` already, if its fields allow"),
            None if any_plain || is("Serialize") || is("Deserialize") => continue,
            None => "there is no plain type to derive this for".to_owned(),
        };
        return Err(Error::new_spanned(path, fault + "\nhelp: remove it from `derive`"));
    }
    Ok(())
}

fn keep(plan: &Decisions) -> Result<()> {
    let all = || plan.selection.functions.iter().map(|index| plan.function(*index));
    for literal in &plan.options.keep {
        let name = literal.value();
        let Some(function) = all().find(|it| it.role == Role::Export && it.name.text == name)
        else {
            let help = suggestion(&name, all().map(|it| it.name.text.as_str()));
            return Err(Error::new(
                literal.span(),
                format!("no function here is named `{name}`{help}"),
            ));
        };
        let mut result = function.signature.result;
        while let Ty::Option(inner) | Ty::Except { ok: inner, .. } = plan.ty(result) {
            result = *inner;
        }
        if !plan.boundary.can_be_kept(result) {
            let message = format!(
                "the result of `{name}` cannot be kept: it is not a plain structure, a vector or a string, alone or \
                 in an `Option` or an `Except`\nhelp: remove it from `keep`"
            );
            return Err(Error::new(literal.span(), message));
        }
    }
    Ok(())
}

/// Refuses an extern that is reached and that nothing implements, and an entry of `externs` that is not reached.
fn reached_externs(plan: &Decisions, model: &Model) -> Result<()> {
    let (code, options) = (plan.code, plan.options);
    let is_answered = |external: &code::Extern| {
        Primitive::named(&external.symbol).is_some()
            || (!external.toolchain
                && options.externs.iter().any(|entry| entry.key.value() == external.symbol))
    };
    let graph = CallGraph::new(code, is_answered);
    let eager = code.initializers.iter().filter(|it| !it.on_demand).map(|it| it.action);
    let main = code.main.filter(|_| plan.selection.main).map(|main| main.decl);
    let exports = model.functions.values().filter_map(|function| match function.target {
        Target::Call(decl) => Some(decl),
        Target::Construct(_) => None,
    });
    let roots = Vec::from_iter(exports.chain(model.entries()).chain(main).chain(eager));
    let reached = graph.reached(roots.iter().copied());
    for &id in &reached {
        let decl = &code.decls[id.index()];
        let Def::Extern(external) = &decl.def else { continue };
        if !external.toolchain && external.fallback.is_none() && !is_answered(external) {
            let chains = graph.chains_to([id]);
            let root = roots.iter().find(|root| chains.from(**root).next().is_some());
            let chain = Vec::from_iter(
                chains.from(*root.unwrap_or(&id)).map(|id| code.decls[id.index()].name.as_str()),
            );
            let through =
                (chain.len() > 1).then(|| format!("\nreached through: {}", chain.join(" -> ")));
            let message = format!(
                "`{}` is `@[extern {:?}]` and has no Lean body{}{}",
                decl.name,
                external.symbol,
                through.unwrap_or_default(),
                externs::recipe(plan, id, &external.symbol)
            );
            return Err(options.error_about(chain[0], message));
        }
    }
    let is_used = |entry: usize| {
        plan.externs.iter().any(|it| it.entry == entry && reached.contains(&it.decl))
    };
    match (0..options.externs.len())
        .find(|entry| !is_used(*entry))
        .map(|entry| &options.externs[entry].key)
    {
        Some(key) => {
            let message = format!(
                "nothing under `only` uses {:?}\nhelp: remove it from `externs`",
                key.value()
            );
            Err(Error::new(key.span(), message))
        }
        None => Ok(()),
    }
}

fn attributes(plan: &Decisions, model: &Model) -> Result<()> {
    let plains =
        model.plains.iter().filter(|plain| plain.sealed.is_none()).map(|plain| &plain.data);
    let shadows = model.impls.iter().filter_map(|it| match &it.kind {
        ImplKind::Serde(Serde { through: Through::Shadow { data, .. }, .. }) => Some(data),
        _ => None,
    });
    let all = plains.chain(shadows).flat_map(|data| data.all_attributes());
    let keys = BTreeSet::from_iter(all.map(|attributes| attributes.key.as_str()));
    let mut entries = plan.options.attributes.iter().map(|entry| &entry.key);
    let Some(key) = entries.find(|key| !keys.contains(key.value().as_str())) else { return Ok(()) };
    let message = format!(
        "no generated struct, enum, variant or field is named `{}`{}\n\
         note: a handle, or a type under `constructors`, takes attributes only for serde, which `derive` must then list",
        key.value(),
        suggestion(&key.value(), keys)
    );
    Err(Error::new(key.span(), message))
}
