//! From format 2 to format 3, which has one interface, records which types are handles, and has places.

use super::{editions, format2, interface};
use crate::code::{Code, DeclPlace, Def, PlaceId};
use crate::dump::Dump;
use crate::facts::Facts;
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
        code: with_places(base.code, &base.facts),
        interface,
        facts: base.facts,
        promises,
        ..Dump::default()
    })
}

/// Gives a place to the code of each export. The old formats have the position of nothing else.
fn with_places(mut code: Code, facts: &Facts) -> Code {
    for decl in code.decls.iter_mut().filter(|decl| matches!(decl.def, Def::Body(_))) {
        let definition = decl.name.trim_end_matches("._redArg");
        if let Some(position) = facts.items.get(definition).and_then(|item| item.position.clone()) {
            decl.place = Some(PlaceId(code.places.len() as u32));
            code.places.push(DeclPlace {
                definition: definition.into(),
                position,
                is_library: false,
            });
        }
    }
    code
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
