//! Writes each poll, and the early return that follows if the call must end.

use super::output::{Output, given, put, tuple};
use crate::frame::{Exit, Poll, Registers};
use crate::ssa::{FnId, Inst, Op, Type, Var};
use lungo_ir::code::PlaceId;

/// The most references that one of the runtime's `leave` functions releases.
const MAX_LEFT: usize = 5;

/// Whether `inst` sets the variable `stopped`.
pub fn flags(inst: &Inst) -> bool {
    matches!(inst.op, Op::Primitive(primitive) if primitive.flags())
}

/// `id` is the function, and `place` that of the instruction. `after` is the instruction that the poll follows, if any.
pub fn write(
    out: &mut Output,
    (id, place): (FnId, Option<PlaceId>),
    registers: &Registers,
    (poll, exit): (Poll, &Exit),
    after: Option<&Inst>,
) {
    let function = &out.program.functions[id];
    let name = |var: &Var| registers.of(*var).object();
    let mut results = after.into_iter().flat_map(|inst| &inst.outs);
    match (poll, results.find(|&&var| !function.vars[var].is_scalar())) {
        (Poll::Result, _) if after.is_some_and(flags) => put!(out, "if stopped {{ cold_path(); "),
        (Poll::Stack, _) => {
            let site = out.blamed(id, place);
            put!(out, "if stack::check({site}) {{ ")
        }
        (Poll::Turn, _) => {
            let site = out.blamed(id, place);
            put!(out, "if stop::is_due({site}) {{ ")
        }
        (Poll::Result | Poll::Return, None) => put!(out, "if stop::has_begun() {{ "),
        (Poll::Return, Some(object)) => {
            put!(out, "if stop::has_begun() {{ {0} = {0}.or_unit(); ", name(object))
        }
        (Poll::Result, Some(object)) => put!(out, "if {}.is_stopped() {{ ", name(object)),
    }
    exit.tokens.iter().for_each(|token| put!(out, "free_token({}); ", name(token)));
    // Library code that has no owner records no place, so its caller's is reported.
    let owner = out.owner(id, place);
    let site = out.site(owner);
    let leave = |held: &[Var]| {
        format!(
            "leave{}({}{site})",
            held.len(),
            String::from_iter(held.iter().map(|it| name(it) + ", "))
        )
    };
    let (records, words): (Vec<_>, Vec<_>) =
        exit.references.iter().partition(|&&var| function.vars[var].is_record());
    records.iter().for_each(|&var| put!(out, "{}.dec(); ", registers.of(var).name()));
    let mut calls = Vec::from_iter(words.chunks(MAX_LEFT).map(leave));
    if calls.is_empty() && owner.is_some() {
        calls.push(leave(&[]));
    }
    // Callers test only the first result that is an object, and never read the others.
    let first = function.results.iter().find(|ty| !ty.is_scalar());
    let mut marker = first.map(|&ty| match ty {
        Type::Limbs(_) => "Limbs::STOPPED".to_owned(),
        _ => given(calls.pop().unwrap_or_else(|| "Obj::STOPPED".to_owned()), Type::TObject, ty),
    });
    calls.iter().for_each(|call| put!(out, "{call}; "));
    let result = |&ty: &Type| marker.take_if(|_| !ty.is_scalar()).unwrap_or_else(|| out.filler(ty));
    let results = Vec::from_iter(function.results.iter().map(result));
    put!(out, "return {}; }}\n", tuple(&results));
}
