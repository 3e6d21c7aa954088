//! The tests for an early return, and what follows if one holds.

use super::output::{Output, put, tuple};
use crate::frame::{Exit, Poll, Registers};
use crate::ssa::{Atom, Function, Var};

/// The most references that one of the runtime's `leave` functions releases.
const MAX_LEFT: usize = 6;

/// `results` are those of the instruction that the poll follows.
pub fn write(
    out: &mut Output,
    function: &Function,
    registers: &Registers,
    (poll, exit): (Poll, &Exit),
    results: &[Var],
) {
    let name = |var: &Var| registers.of(*var).name();
    match (poll, results.iter().find(|&&var| !function.vars[var].is_scalar())) {
        (Poll::Stack, _) => put!(out, "if stack::check() {{ "),
        (Poll::Turn, _) => put!(out, "if stop::is_due() {{ "),
        (Poll::Result | Poll::Return, None) => put!(out, "if stop::has_begun() {{ "),
        (Poll::Return, Some(object)) => {
            put!(out, "if stop::has_begun() {{ {0} = {0}.or_unit(); ", name(object))
        }
        (Poll::Result, Some(object)) => put!(out, "if {}.is_stopped() {{ ", name(object)),
    }
    exit.tokens.iter().for_each(|token| put!(out, "free_token({}); ", name(token)));
    let leave = |held: &[Var]| {
        format!("leave{}({})", held.len(), Vec::from_iter(held.iter().map(name)).join(", "))
    };
    let mut calls = Vec::from_iter(exit.references.chunks(MAX_LEFT).map(leave));
    // Its callers test the first object. The others are never read.
    let mut marker = match function.results.iter().all(|ty| ty.is_scalar()) {
        true => None,
        false => Some(calls.pop().unwrap_or_else(|| "Obj::STOPPED".to_owned())),
    };
    calls.iter().for_each(|call| put!(out, "{call}; "));
    let result = |&ty: &lungo_ir::code::Type| {
        marker
            .take_if(|_| !ty.is_scalar())
            .unwrap_or_else(|| out.atom(Atom::filler(ty), |var| name(&var)))
    };
    let results = Vec::from_iter(function.results.iter().map(result));
    put!(out, "return {}; }}\n", tuple(&results));
}
