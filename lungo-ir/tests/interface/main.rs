//! The interface of one real dump: each way to spoil it, and what a fault then costs.

mod prune;
mod verify;

use lungo_ir::interface::{Function, Kind, Target, Ty, TyId, TypeDef};
use lungo_ir::{Dump, code::DeclId, file};

/// Its source is beside it.
fn frozen(name: &str) -> Dump {
    file::decode(&std::fs::read(format!("../ui-tests/frozen/{name}.bir")).unwrap()).unwrap()
}

fn dump() -> Dump {
    frozen("Format2/Frozen")
}

fn def<'a>(dump: &'a mut Dump, name: &str) -> &'a mut TypeDef {
    dump.interface.defs.iter_mut().find(|def| def.name.text == name).expect(name)
}

fn function<'a>(dump: &'a mut Dump, name: &str) -> &'a mut Function {
    dump.interface.functions.iter_mut().find(|function| function.name.text == name).expect(name)
}

fn target(dump: &mut Dump, name: &str) -> DeclId {
    let Target::Call(decl) = function(dump, name).target else { panic!("a constructor") };
    decl
}

fn add(dump: &mut Dump, ty: Ty) -> TyId {
    dump.interface.types.push(ty);
    TyId(dump.interface.types.len() as u32 - 1)
}

fn map(dump: &mut Dump) -> &mut Kind {
    &mut def(dump, "Std.HashMap").kind
}
