//! What a dump cannot offer because it reaches a primitive that lungo lacks, or has with other types.

use std::collections::BTreeMap;

use lungo_ir::Dump;
use lungo_ir::calls::CallGraph;
use lungo_ir::code::{Code, Decl, DeclId, Def};

use super::{facts::Primitive, lacking::lacking};

/// [Leaves out](Dump::leave_out) of a verified `dump` all that needs such a primitive.
/// `supplied` has the symbols that the user's Rust implements.
pub fn leave_out_unsupported(dump: &mut Dump, supplied: &[String]) {
    let faults = faults(&dump.code, supplied);
    if !faults.is_empty() {
        dump.leave_out(&graph(&dump.code, supplied), &faults);
    }
}

/// Why an initialiser that runs before every export cannot run, with the calls that lead to the fault.
pub fn unsupported_initializer(code: &Code) -> Option<String> {
    let faults = faults(code, &[]);
    let chains = graph(code, &[]).chains_to(faults.keys().copied());
    code.initializers.iter().filter(|it| !it.on_demand).find_map(|initializer| {
        let chain = Vec::from_iter(chains.from(initializer.action));
        let fault = &faults[chain.last()?];
        let names = Vec::from_iter(chain.iter().map(|id| code.decls[id.index()].name.as_str()));
        Some(format!("{fault}\n  reached through: {}", names.join(" -> ")))
    })
}

fn graph(code: &Code, supplied: &[String]) -> CallGraph {
    CallGraph::new(code, |it| {
        supplied.contains(&it.symbol) || Primitive::named(&it.symbol).is_some()
    })
}

/// An extern of the project that has neither a primitive nor a body is no fault: Rust has to supply it.
fn faults(code: &Code, supplied: &[String]) -> BTreeMap<DeclId, String> {
    let fault = |decl: &Decl| {
        let Def::Extern(external) = &decl.def else { return None };
        match Primitive::named(&external.symbol) {
            _ if supplied.contains(&external.symbol) => None,
            Some(primitive) => primitive.check(decl).err(),
            None if external.fallback.is_some() || !external.toolchain => None,
            None => Some(lacking(decl, &external.symbol)),
        }
    };
    (0..).map(DeclId).zip(&code.decls).filter_map(|(id, decl)| Some((id, fault(decl)?))).collect()
}
