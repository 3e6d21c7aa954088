//! Takes entries out of the lists of a dump, and renumbers the rest.

use std::collections::BTreeMap;

use crate::calls::CallGraph;
use crate::code::{Code, DeclId};
use crate::interface::{ClassId, DefId, Interface, Kind, Omitted, OmittedKind, Role, TyId};
use crate::item::Item;
use crate::walk::{Index, Walk};

/// Removes the items that are `lost`, which nothing else needs, and lists those that a user would miss.
pub(super) fn remove(interface: &mut Interface, lost: &BTreeMap<Item, String>) {
    for (&item, reason) in lost {
        let kind = match item {
            Item::Function(index) if interface.functions[index].role == Role::Export => {
                OmittedKind::Definition
            }
            Item::Def(_) | Item::Class(_) | Item::Alias(_) => OmittedKind::Type,
            Item::Instance(_) => OmittedKind::Instance,
            Item::Extern(index) => {
                interface.externs[index].signature = Err(reason.clone());
                continue;
            }
            Item::Function(_) | Item::Ty(_) => continue,
        };
        let name = interface.name_of(item);
        interface.omitted.push(Omitted { kind, name, reason: reason.clone() });
    }
    let stays = |item| !lost.contains_key(&item);
    for def in &mut interface.defs {
        if let Kind::Map { keyed, .. } = &mut def.kind {
            keyed.retain(|it| stays(Item::Ty(it.key)));
        }
    }
    let types = retain(&mut interface.types, |at| stays(Item::Ty(TyId(at as u32))));
    let defs = retain(&mut interface.defs, |at| stays(Item::Def(DefId(at as u32))));
    let classes = retain(&mut interface.classes, |at| stays(Item::Class(ClassId(at as u32))));
    retain(&mut interface.functions, |at| stays(Item::Function(at)));
    retain(&mut interface.instances, |at| stays(Item::Instance(at)));
    retain(&mut interface.aliases, |at| stays(Item::Alias(at)));
    interface.walk(&mut |index| match index {
        Index::Ty(id) => id.0 = types[id.index()],
        Index::Def(id) => id.0 = defs[id.index()],
        Index::Class(id) => id.0 = classes[id.index()],
        Index::Decl(_) => {}
    });
}

/// Drops the declarations that neither the interface nor an entry point reaches.
pub(super) fn drop_unreached(code: &mut Code, interface: &mut Interface, graph: &CallGraph) {
    let eager = code.initializers.iter().filter(|it| !it.on_demand);
    let mut roots = Vec::from_iter(eager.map(|it| it.constant.unwrap_or(it.action)));
    roots.extend(code.callbacks.iter().map(|it| it.decl).chain(code.main.map(|it| it.decl)));
    roots.extend(interface.decls());
    let mut is_reached = vec![false; code.decls.len()];
    graph.reached(roots).into_iter().for_each(|id| is_reached[id.index()] = true);

    let positions = retain(&mut code.decls, |at| is_reached[at]);
    // A faulty declaration that has to stay may call one that does not exist. It still does afterwards.
    let new = |id: DeclId| positions.get(id.index()).map_or(id, |&position| DeclId(position));
    code.decls.iter_mut().for_each(|decl| decl.renumber(new));
    code.initializers.retain(|it| it.constant.is_none_or(|id| is_reached[id.index()]));
    for it in &mut code.initializers {
        (it.action, it.constant) = (new(it.action), it.constant.map(new));
    }
    code.callbacks.iter_mut().for_each(|it| it.decl = new(it.decl));
    code.main.iter_mut().for_each(|it| it.decl = new(it.decl));
    interface.walk(&mut |index| {
        if let Index::Decl(id) = index {
            *id = new(*id);
        }
    });
}

/// Keeps the entries whose position `stays`, and gives the new position for each old one that does.
fn retain<T>(all: &mut Vec<T>, stays: impl Fn(usize) -> bool) -> Vec<u32> {
    let (mut positions, mut next) = (Vec::new(), 0);
    all.retain(|_| {
        let is_kept = stays(positions.len());
        positions.push(next);
        next += u32::from(is_kept);
        is_kept
    });
    positions
}
