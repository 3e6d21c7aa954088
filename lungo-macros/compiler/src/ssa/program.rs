//! A whole program.

use super::data::{Data, Static};
use super::function::{Function, Inst, Mode};
use super::ids::{FnId, Table};
use super::op::{Atom, Op};
use super::types::Type;
use crate::entries::Packing;
use crate::places::Places;
use lungo_ir::code::{DeclId, Param};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Program {
    /// Only those that are [`reachable`](Program::reachable) need be valid.
    pub functions: Table<FnId, Function>,
    pub data: Data,
    /// The parameters and the result of each extern that is called in Rust.
    pub foreign: BTreeMap<DeclId, (Vec<Param>, Type)>,
    /// The type of each result of an initialiser.
    pub initialized: BTreeMap<DeclId, Type>,
    /// The minor version of the Lean that compiled the program.
    pub release: u32,
    /// The error for a target without `std`, if there is one.
    pub needs_std: Option<String>,
    /// Whether it can tell an object from a copy of it. The check of a handle's index does not count: it compares
    /// addresses only as a shortcut, and then values.
    pub sees_addresses: bool,
    pub roots: Roots,
    pub places: Rc<Places>,
}

/// What is called from outside.
#[derive(Clone, Default, PartialEq)]
pub struct Roots {
    pub entries: Vec<(DeclId, FnId)>,
    /// The entry points that take unboxed arrays.
    pub packed: Vec<(Packing, FnId)>,
    /// The function that runs the initialisers, if there is a `main` or an initialiser.
    pub initialize: Option<FnId>,
    pub has_initializers: bool,
    pub main: Option<Main>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Main {
    pub entry: FnId,
    /// How it takes the list of arguments, if it does.
    pub args: Option<Mode>,
    /// Whether it returns a `UInt32` rather than `Unit`.
    pub exit_code: bool,
}

impl Program {
    /// The types of the operands of a call, or of a primitive on an array of records. Empty for any other instruction.
    pub fn expected(&self, function: &Function, inst: &Inst) -> Vec<Type> {
        match inst.op {
            Op::Call(callee) => self.functions[callee].param_types().collect(),
            Op::Primitive(primitive)
                if primitive.on_records().is_some()
                    && let Some(layout) = function.records_of(inst) =>
            {
                primitive.record_types(layout).0
            }
            _ => Vec::new(),
        }
    }

    /// The functions that the roots name, directly or not, in order.
    pub fn reachable(&self) -> Vec<FnId> {
        let Roots { entries, packed, initialize, main, .. } = &self.roots;
        let mut functions: Vec<_> = entries.iter().map(|entry| entry.1).collect();
        functions.extend(packed.iter().map(|entry| entry.1));
        functions.extend(initialize.iter().copied().chain(main.map(|main| main.entry)));
        let (mut reached, mut seen) =
            (self.functions.beside(false), self.data.values.beside(false));
        let mut statics = Vec::new();
        while let Some(id) = functions.pop() {
            if std::mem::replace(&mut reached[id], true) {
                continue;
            }
            for block in self.functions[id].blocks.values() {
                for inst in &block.insts {
                    if let Op::Call(id) | Op::Constant(id) | Op::Closure { code: id, .. } = inst.op
                    {
                        functions.push(id);
                    }
                    statics.extend_from_slice(&inst.args);
                }
                functions.extend(block.end.callee());
                statics.extend_from_slice(block.end.args());
            }
            while let Some(atom) = statics.pop() {
                if let Atom::Static(id) = atom
                    && !std::mem::replace(&mut seen[id], true)
                {
                    match &self.data.values[id] {
                        Static::Array(Some((earlier, last))) => {
                            statics.extend([Atom::Static(*earlier), *last])
                        }
                        Static::Ctor { fields, .. } => statics.extend(fields),
                        Static::Closure { code, captures, .. } => {
                            functions.push(*code);
                            statics.extend(captures);
                        }
                        _ => {}
                    }
                }
            }
        }
        reached.ids().filter(|&id| reached[id]).collect()
    }
}
