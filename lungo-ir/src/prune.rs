//! Removes from a dump what cannot be used, so that a fault removes only the items that need the faulty part.

mod instances;
mod losses;
mod removal;

use std::collections::BTreeMap;

use crate::calls::CallGraph;
use crate::code::DeclId;
use crate::interface::{Omitted, OmittedKind};
use crate::{dump::Dump, item::Item, verify};

impl Dump {
    /// Removes from a verified dump's interface, and from `main`, whatever reaches one of `faults` in
    /// `graph`, and whatever needs that. The dump stays verified, and its declarations keep their numbers.
    ///
    /// Exports, types and instances go to [`omitted`](crate::interface::Interface::omitted), with the
    /// fault's text and the chain of calls. A function that comes with a type goes without a word.
    pub fn leave_out(&mut self, graph: &CallGraph, faults: &BTreeMap<DeclId, String>) {
        self.leave_out_with(graph, faults, BTreeMap::new());
    }

    /// Makes a new dump fit to be written. It leaves out each declaration and each item of the interface
    /// that does not verify, with what needs them, and then drops the code that nothing reaches.
    ///
    /// # Errors
    /// A fault that nothing can be left out to avoid, such as one in an initialiser that always runs.
    pub fn prune(&mut self) -> Result<(), verify::Error> {
        let mut faults = self.code_faults()?;
        for (id, fault) in &mut faults {
            let name = &self.code.decls[id.index()].name;
            *fault = format!("lungo cannot use the code of `{name}`: {fault}");
        }
        let graph = CallGraph::new(&self.code, |_| false);
        self.leave_out_with(&graph, &faults, self.interface.faults(&self.code));
        removal::drop_unreached(&mut self.code, &mut self.interface, &graph);
        self.verify()
    }

    fn leave_out_with(
        &mut self,
        graph: &CallGraph,
        faults: &BTreeMap<DeclId, String>,
        faulty_items: BTreeMap<Item, String>,
    ) {
        if faults.is_empty() && faulty_items.is_empty() {
            return;
        }
        let (code, interface) = (&self.code, &mut self.interface);
        let chains = graph.chains_to(faults.keys().copied());
        let fault_of = |start: DeclId| {
            let chain = Vec::from_iter(chains.from(start));
            let fault = &faults[chain.last()?];
            let names = Vec::from_iter(chain.iter().map(|id| code.decls[id.index()].name.as_str()));
            Some(match names.as_slice() {
                [_] => fault.clone(),
                _ => format!("{fault}\n  reached through: {}", names.join(" -> ")),
            })
        };
        let lost = losses::find(interface, faulty_items, fault_of);
        removal::remove(interface, &lost);
        if let Some(reason) = code.main.and_then(|main| fault_of(main.decl)) {
            let kind = OmittedKind::Definition;
            interface.omitted.push(Omitted { kind, name: "main".to_owned(), reason });
            self.code.main = None;
        }
    }
}
