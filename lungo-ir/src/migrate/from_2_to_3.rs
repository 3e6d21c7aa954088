//! From format 2 to format 3, which has one interface and records which types are handles.

use super::{editions, format2, interface};
use crate::dump::Dump;
use crate::interface::{DefId, Interface};
use crate::plain::Contents;

/// There is none if `old` has an index or a length that no release wrote.
pub fn migrate(old: format2::Dump) -> Option<Dump> {
    let format2::Dump { base, edition2, inputs, promises } = old;
    let mut interface = interface::without_notes(base.interface)?;
    spread_handles(&mut interface);
    if let Some((second, notes)) = edition2 {
        let first = std::mem::replace(&mut interface, interface::with_notes(second, notes)?);
        first.faults(&base.code).is_empty().then_some(())?;
        editions::add_missing(&mut interface, &first);
        spread_handles(&mut interface);
    }
    Some(Dump {
        module: base.module,
        adapter: base.adapter,
        project: base.project,
        sources: base.sources,
        inputs,
        code: base.code,
        interface,
        facts: base.facts,
        promises,
        ..Dump::default()
    })
}

/// Makes a handle of each type that the macro of those formats made one for what it holds.
fn spread_handles(interface: &mut Interface) {
    loop {
        let contents = Contents::of(interface);
        let plain = (0..).map(DefId).zip(&interface.defs).filter(|(_, def)| def.handle.is_none());
        let found = Vec::from_iter(plain.filter_map(|(id, _)| Some((id, contents.obstacle(id)?))));
        if found.is_empty() {
            return;
        }
        for (id, reason) in found {
            interface.defs[id.index()].handle = Some(reason);
        }
    }
}
