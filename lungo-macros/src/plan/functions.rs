//! The Rust function for each export and each member of a type.

use std::collections::HashSet;

use lungo_compiler::Packing;
use lungo_compiler::primitive::Primitive;
use lungo_ir::Dump;
use lungo_ir::code::Def;
use lungo_ir::facts::CaveatKind;
use lungo_ir::interface::{self, Builtin, DefId, Effect, Role, Ty, TyId};
use lungo_ir::naming::{Form, Item, snake};
use lungo_ir::passing::is_enumeration;

use super::decide::Decisions;
use super::document::{page, section};
use super::markdown::{code_block, docstring, inline_code};
use super::represent::is_unsafe;
use super::{data, lend, share};
use crate::model::{Argument, Check, Docs, Function, Param, Supply, Target, primitive};

/// The type that has `function` among its associated functions.
fn home(plan: &Decisions, function: &interface::Function) -> Option<DefId> {
    plan.interface.owner(function).filter(|def| plan.is_own(*def))
}

pub fn function(plan: &Decisions, index: usize) -> Function {
    let (function, types, item) = (plan.function(index), plan.types(), Item::Function(index));
    let (signature, home) = (&function.signature, home(plan, function));
    let owner = home.and(function.owner);
    let receiver = home.and(function.receiver).map(|position| position as usize);

    let mentions =
        |ty: TyId, param: u32| plan.interface.mentions(ty, &mut |ty| *ty == Ty::Param(param));
    let all_types =
        || signature.types().chain(signature.bounds().flat_map(|it| it.args.iter().copied()));
    let (outer, own): (Vec<_>, Vec<_>) = (0..signature.generics)
        .filter(|param| all_types().chain(owner).any(|ty| mentions(ty, *param)))
        .partition(|param| owner.is_some_and(|ty| mentions(ty, *param)));
    let generics = |params: Vec<u32>| params.into_iter().map(|it| plan.names.generic(it)).collect();

    let mut outcome = types.outcome(signature.effect, signature.result);
    let mut packing = Packing::of(plan.interface, plan.code, index);
    if lend::is_kept(plan, function) {
        outcome.value = lend::kept(outcome.value);
        packing = packing.map(|it| Packing { result: None, ..it });
    }
    let target = match (function.target, plan.ty(signature.result).def()) {
        (interface::Target::Call(decl), _) => Target::Call(decl),
        (interface::Target::Construct(tag), def) => {
            let def = def.expect("the verifier has checked that a constructor builds a definition");
            Target::Construct(data::layout(&plan.def(def).ctors[tag as usize]))
        }
    };
    let agreements = share::open_agreements(plan, index);
    let mut bounds = Vec::from_iter(signature.bounds().map(|bound| types.bound(bound)));
    for (bound, _) in &agreements {
        bounds.extend((!bounds.contains(bound)).then(|| bound.clone()));
    }
    let is_public = plan.names.public(item).is_some();
    let is_keepable = |position: usize| {
        signature.params[position].ty.is_some_and(|ty| plan.boundary.can_be_kept(ty))
    };
    Function {
        lean: function.name.text.clone(),
        path: plan.names.path(home.map_or(&function.name, |def| &plan.def(def).name), item),
        owner: owner.map(|ty| (types.of(ty), generics(outer))),
        docs: is_public.then(|| docs(plan, index)),
        is_unsafe: is_unsafe(function),
        generics: generics(own),
        bounds,
        agreements,
        params: params(plan, function, receiver),
        outcome,
        packing,
        settles: !signature.types().all(|ty| is_scalar(plan, ty)),
        is_kept_method: is_public && receiver.is_some_and(is_keepable),
        is_sampled: plan.options.samples.is_some()
            && signature.effect == Effect::Pure
            && matches!(target, Target::Call(_)),
        target,
    }
}

/// Whether no value of `ty` is on the heap.
fn is_scalar(plan: &Decisions, ty: TyId) -> bool {
    match plan.ty(ty) {
        Ty::Builtin(builtin) => *builtin == Builtin::Unit || primitive(*builtin).is_some(),
        Ty::Named { def, .. } => {
            plan.boundary.form(*def) == Form::Plain
                && is_enumeration(plan.def(*def))
                && !plan.def(*def).kind.is_number()
        }
        _ => false,
    }
}

fn params(plan: &Decisions, function: &interface::Function, receiver: Option<usize>) -> Vec<Param> {
    let (mut taken, mut count) = (HashSet::new(), 0_usize);
    let param = |(position, param): (usize, &interface::Param)| {
        let mut name = param.name.as_deref().map_or_else(|| format!("arg{count}"), snake);
        while !taken.insert(name.clone()) {
            name = format!("{name}_{count}");
        }
        count += usize::from(param.ty.is_some());
        let is_receiver = receiver == Some(position);
        let supply = match (param.ty, &param.instance) {
            (Some(ty), _) => Supply::Rust(Argument {
                name: (!is_receiver).then_some(name),
                rank: (!is_receiver, param.place),
                ty: plan.types().of(ty),
                passing: lend::passing(plan, function, position, ty),
            }),
            (None, Some(bound)) => Supply::Instance(plan.types().bound(bound)),
            (None, None) => Supply::Erased,
        };
        let check = (param.precondition.as_ref())
            .and_then(|it| Some(Check { decl: it.check?, proposition: it.proposition.clone() }));
        Param { supply, check }
    };
    function.signature.params.iter().enumerate().map(param).collect()
}

fn docs(plan: &Decisions, index: usize) -> Docs {
    let (function, source) = (plan.function(index), plan.merged.sources.functions[index]);
    let (name, remark) = (&function.name, plan.names.remark(Item::Function(index)));
    let summary = |text: &str| [text.to_owned()].into_iter().chain(remark.clone()).collect();
    let mut docs = match function.role {
        Role::Index(_) => summary(&format!("The index {} of its type.", inline_code(&name.stem))),
        Role::New => summary("A value with Lean's default for each field that has one."),
        Role::Insert => summary(
            "The collection with one more item. It is updated in place unless a clone is alive.",
        ),
        Role::Contains => summary("Whether the item is in the collection."),
        _ => {
            [page(source, &name.constant, remark.clone()), unsupplied(plan, source, &name.constant)]
                .concat()
        }
    };
    if function.role == Role::Export {
        let costs = plan.boundary.costs(
            function,
            plan.retention_of(function),
            lend::is_kept(plan, function),
        );
        docs.extend(section(
            "Cost",
            costs.iter().map(|line| docstring(&format!("- {line}"))).collect(),
        ));
    }
    docs.extend(conditions(function));
    docs
}

/// The sections `Errors` and `Safety`.
fn conditions(function: &interface::Function) -> Docs {
    let propositions = |is_checked: bool| {
        let all = function.signature.preconditions().filter(|it| it.check.is_some() == is_checked);
        let lines = Vec::from_iter(all.map(|it| it.proposition.as_str()));
        (!lines.is_empty()).then(|| code_block(&lines.join("\n")))
    };
    let throws = matches!(function.signature.effect, Effect::Io | Effect::Eio(_));
    let errors = [
        propositions(true).map(|all| format!("A `Precondition`, unless this holds:\n\n{all}")),
        throws.then(|| "What the Lean action throws.".to_owned()),
    ];
    let safety = [
        propositions(false).map(|all| format!("Lean assumes this, and cannot check it:\n\n{all}")),
        (function.is_unsafe).then(|| {
            "This is an `unsafe def`, so Lean vouches for nothing that it does.".to_owned()
        }),
    ];
    let sections = [("Errors", errors), ("Safety", safety)].into_iter();
    sections
        .flat_map(|(title, paragraphs)| section(title, paragraphs.into_iter().flatten().collect()))
        .collect()
}

/// A section on the externs that the item `name` of `source` reaches, and that have no Rust function.
fn unsupplied(plan: &Decisions, source: &Dump, name: &str) -> Docs {
    let runs_body = |name: &&String| {
        plan.code.decls.iter().any(|decl| match &decl.def {
            Def::Extern(external)
                if decl.name == **name || decl.name.ends_with(&format!(".0.{name}")) =>
            {
                external.fallback.is_some()
                    && Primitive::named(&external.symbol).is_none()
                    && !plan
                        .options
                        .externs
                        .iter()
                        .any(|entry| entry.key.value() == external.symbol)
            }
            _ => false,
        })
    };
    let caveats = source.facts.items.get(name).into_iter().flat_map(|item| &item.caveats);
    let externs = caveats.filter(|it| it.kind == CaveatKind::Extern).map(|it| &it.name);
    let mut lines =
        Vec::from_iter(externs.filter(runs_body).map(|name| format!("- {}", inline_code(name))));
    if !lines.is_empty() {
        lines.insert(0, "No Rust function is given for these.".to_owned());
    }
    section("Externs that run their Lean body", lines)
}
