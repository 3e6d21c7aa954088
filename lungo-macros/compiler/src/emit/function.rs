//! Signatures, and the loops that stand for tail calls.
//!
//! Functions that tail-call one another share one Rust function: a loop over their registers, and a number that says
//! which function runs next. So they use constant stack in any build.

use super::body::Body;
use super::inst::MAX_DIRECT_ARITY;
use super::output::{Output, put, tuple};
use crate::frame::{Bank, Register};
use crate::primitive::rust_type;
use crate::ssa::{FnId, Function, Id, Role};

fn declared(register: Register) -> String {
    format!("mut {}: {}", register.name(), rust_type(register.ty()))
}

/// The parameters of the function `id`, which are in `registers`.
fn parameters(out: &Output, id: FnId, registers: &[Register]) -> Vec<String> {
    let site = out.takes_site[id].then(|| "site: Site".to_owned());
    registers.iter().copied().map(declared).chain(site).collect()
}

fn filler(out: &mut Output, register: Register) -> String {
    out.filler(register.ty())
}

/// Opens a function that returns what `function` does.
fn open(out: &mut Output, prefix: &str, name: &str, params: &[String], function: &Function) {
    // Clippy counts parameters even in an expansion. An `allow` clashes with a user's `forbid`, so it
    // goes only where the lint would fire.
    let excuse = if params.len() > 7 { "#[allow(clippy::too_many_arguments)] " } else { "" };
    let result = tuple(&function.results.iter().map(|&ty| rust_type(ty)).collect::<Vec<_>>());
    put!(out, "{excuse}{prefix}unsafe fn {name}({}) -> {result} {{ unsafe {{\n", params.join(", "));
}

/// Declares the registers of `bodies` that are not among `params`.
fn locals(out: &mut Output, bodies: &[Body], params: &Bank) {
    let all = bodies.iter().fold(params.clone(), |bank, body| bank.union(&body.registers.bank));
    let registers: Vec<_> =
        all.registers().filter(|&register| !params.contains(register)).collect();
    // One `let` for all: rustc nests a scope for each, and thousands overflow its stack.
    let names: String =
        registers.iter().map(|register| format!("mut {},", register.name())).collect();
    let types: String =
        registers.iter().map(|register| format!("{},", rust_type(register.ty()))).collect();
    if bodies.iter().any(Body::needs_flag) {
        put!(out, "let mut stopped = false;\n");
    }
    if bodies.iter().any(Body::needs_initial_values) {
        let fillers: String =
            registers.iter().map(|&register| filler(out, register) + ",").collect();
        put!(out, "let ({names}) = ({fillers});\n");
    } else if !registers.is_empty() {
        put!(out, "let ({names}): ({types});\n");
    }
}

fn members(out: &Output, group: usize) -> Vec<FnId> {
    out.groups.members[group].iter().copied().map(FnId::new).collect()
}

/// The registers that hold the parameters of any of a group.
fn shared_params(out: &Output, group: usize) -> Bank {
    let banks =
        members(out, group).into_iter().map(|id| Bank::of_params(&out.program.functions[id]).1);
    banks.fold(Bank::default(), |all, bank| all.union(&bank))
}

pub fn single(out: &mut Output, id: FnId) {
    let (function, group, name) =
        (&out.program.functions[id], out.groups.of[id.index()], out.name(id));
    let (registers, own) = Bank::of_params(function);
    let mut params = parameters(out, id, &registers);
    if out.groups.members[group].len() > 1 {
        let shared = out.group_name(group);
        open(out, "#[inline] ", &name, &params, function);
        let args: String = shared_params(out, group)
            .registers()
            .map(|it| if own.contains(it) { it.name() } else { filler(out, it) } + ",")
            .collect();
        return put!(out, "{shared}({}, {args})\n}} }}\n", id.0);
    }
    // Limbs are passed in the caller's memory, where a loop would go on writing them.
    let limbs = registers.iter().filter(|register| register.ty().is_limbs());
    let mut prologue =
        String::from_iter(limbs.map(|it| format!("let mut {0} = {0}.apart();\n", it.name())));
    if function.role == Role::Closure && params.len() > MAX_DIRECT_ARITY + 1 {
        let names: String =
            registers[1..].iter().map(|register| format!("mut {},", register.name())).collect();
        prologue = format!("let [{names}] = *args;\n");
        params.splice(1.., [format!("args: *const [Obj; {}]", registers.len() - 1)]);
    }
    open(
        out,
        match function.role {
            Role::Entry => "#[inline] pub(super) ",
            _ if out.inlined[id] => "#[cfg_attr(not(debug_assertions), inline(always))] ",
            _ => "",
        },
        &name,
        &params,
        function,
    );
    put!(out, "{prologue}");
    let (body, loops) = ([Body::new(out, id)], function.is_loop());
    locals(out, &body, &own);
    put!(out, "{}", if loops { "'again: loop {\n" } else { "" });
    body[0].write(out);
    put!(out, "{}}} }}\n", if loops { "} " } else { "" });
}

pub fn apart(out: &mut Output, id: FnId) {
    let (function, name) = (&out.program.functions[id], out.name(id));
    let registers = Bank::of_params(function).0;
    let (params, apart) = (parameters(out, id, &registers), out.apart_name(id));
    open(out, "#[inline(never)] ", &apart, &params, function);
    let args: String = registers.iter().map(|it| it.name() + ",").collect();
    put!(out, "{name}({args}{})\n}} }}\n", if out.takes_site[id] { "site" } else { "" });
}

pub fn group(out: &mut Output, group: usize) {
    let (members, shared) = (members(out, group), shared_params(out, group));
    let params: Vec<_> =
        ["mut turn: u32".to_owned()].into_iter().chain(shared.registers().map(declared)).collect();
    let name = out.group_name(group);
    open(out, "", &name, &params, &out.program.functions[members[0]]);
    let bodies: Vec<_> = members.iter().map(|&id| Body::new(out, id)).collect();
    locals(out, &bodies, &shared);
    put!(out, "'again: loop {{ match turn {{\n");
    for (index, (id, body)) in members.iter().zip(&bodies).enumerate() {
        put!(
            out,
            "{} => {{\n",
            if index + 1 == members.len() { "_".to_owned() } else { id.0.to_string() }
        );
        body.write(out);
        put!(out, "}}\n");
    }
    put!(out, "}} }} }} }}\n");
}
