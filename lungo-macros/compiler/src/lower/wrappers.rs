//! The functions that Lean did not write: those that consist of one call, and the one that starts a program.

use super::call::{call, call_extern};
use super::selection::Selection;
use crate::entries::Packing;
use crate::error::Error;
use crate::names::INITIALIZE;
use crate::primitive::Primitive;
use crate::ssa::{
    Atom, Block, End, FnId, Function, Inst, Label, Mode, Op, Program, Role, Switch, Type, Var,
};
use lungo_ir::code::{Code, Ctor, DeclId, Def, Initializer};

/// Ends `function` with the call of `id`.
fn calling(
    selection: &mut Selection,
    mut function: Function,
    id: DeclId,
    args: Vec<Atom>,
) -> Result<Function, Error> {
    let result = call(selection, &mut function, Label::ENTRY, id, args)?;
    // No caller but Lean's own code knows that such a result is lent.
    if let Def::Extern(external) = &selection.decl(id).def
        && !selection.foreign.contains(&id)
        && Primitive::named(&external.symbol).is_some_and(|primitive| primitive.lender().is_some())
    {
        function.run(Label::ENTRY, Op::INC, vec![result]);
    }
    function.blocks[Label::ENTRY].end = End::Return(vec![result]);
    Ok(function)
}

pub fn entry(selection: &mut Selection, id: DeclId) -> Result<Function, Error> {
    let decl = selection.decl(id);
    let mut function = Function::new(&decl.name, Role::Entry, vec![decl.result.into()]);
    let args = decl
        .params
        .iter()
        .map(|param| function.new_param(param.ty.into(), Mode::of(param.borrowed)))
        .collect();
    calling(selection, function, id, args)
}

/// The ordinary `entry`, which has one block, between the conversions that `packing` needs. It owns and borrows the same
/// parameters.
pub fn packed(entry: &Function, packing: &Packing) -> Function {
    let conversion = |symbol: &str, item: Type, from: Atom, to: Var| {
        Inst::new(Op::on_items(symbol, item), vec![from], vec![to])
    };
    let release = |array: Atom| Inst::new(Op::DEC, vec![array], Vec::new());
    let (mut function, mut before, mut after) = (entry.clone(), Vec::new(), Vec::new());
    for (at, item) in packing.params.iter().enumerate() {
        let Some(item) = item.map(Type::from) else { continue };
        let (boxed, unboxed) = (entry.params()[at], function.vars.push(item.array_of()));
        function.blocks[Label::ENTRY].params[at] = unboxed;
        before.push(conversion("boxed", item, Atom::Var(unboxed), boxed));
        match entry.modes[at] {
            Mode::Lent => after.push(release(Atom::Var(boxed))),
            _ => before.push(release(Atom::Var(unboxed))),
        }
    }
    let Block { insts: body, end, .. } = &entry.blocks[Label::ENTRY];
    if let Some(item) = packing.result.map(Type::from) {
        let (boxed, unboxed) = (end.args()[0], function.vars.push(item.array_of()));
        after.extend([conversion("unboxed", item, boxed, unboxed), release(boxed)]);
        function.blocks[Label::ENTRY].end = End::Return(vec![Atom::Var(unboxed)]);
        function.results = vec![item.array_of()];
    }
    function.blocks[Label::ENTRY].insts = [before, body.clone(), after].concat();
    function
}

pub fn closure(selection: &mut Selection, id: DeclId, captured: usize) -> Result<Function, Error> {
    let decl = selection.decl(id);
    let mut function = Function::new(&decl.name, Role::Closure, vec![decl.result.into()]);
    // A closure without captures is static, and needs no releasing.
    let closure = function.new_param(Type::Object, Mode::of(captured == 0));
    let mut args = Vec::new();
    if captured > 0 {
        args = function.compute_all(
            Label::ENTRY,
            Op::Captures,
            vec![closure],
            &vec![Type::TObject; captured],
        );
    }
    args.resize_with(decl.params.len(), || function.new_param(Type::TObject, Mode::Own));
    calling(selection, function, id, args)
}

/// Lean takes every constant to be immortal. So an extern without parameters is called once, like a body.
pub fn extern_constant(selection: &mut Selection, id: DeclId) -> Result<Function, Error> {
    let decl = selection.decl(id);
    let Def::Extern(external) = &decl.def else {
        return Err(selection.error(id, format!("`{}` has no code", decl.name)));
    };
    let mut function = Function::new(&decl.name, Role::Constant, vec![decl.result.into()]);
    let result = call_extern(selection, &mut function, Label::ENTRY, id, external, Vec::new())?;
    function.blocks[Label::ENTRY].end = End::Return(vec![result]);
    Ok(function)
}

/// An `IO Unit` action that runs `initializers` in order, and stops at the first error.
pub fn initialize(
    code: &Code,
    initializers: &[(Initializer, FnId)],
    program: &mut Program,
) -> Function {
    const OK: Ctor = Ctor { tag: 0, objects: 1, usizes: 0, scalar_bytes: 0 };
    let mut function = Function::new(INITIALIZE, Role::Entry, vec![Type::Object]);
    let mut at = Label::ENTRY;
    for &(initializer, action) in initializers {
        let result = function.compute(at, Op::Call(action), vec![Atom::UNIT], Type::Object);
        let (ok, error) = (function.new_block(), function.new_block());
        let switch = Switch { on: result, arms: vec![(OK, ok)], default: Some(error) };
        function.blocks[at].end = End::Switch(switch);
        function.blocks[error].end = End::Return(vec![result]);
        at = ok;
        if let Some(constant) = initializer.constant {
            let ty = code.decls[constant.index()].result;
            program.initialized.insert(constant, ty.into());
            let mut value = function.compute(at, Op::Field(0), vec![result], Type::TObject);
            if ty.is_scalar() {
                value = function.compute(at, Op::Unbox(ty.into()), vec![value], ty.into());
            } else {
                function.run(at, Op::INC, vec![value]);
            }
            function.run(at, Op::Initialize(constant), vec![value]);
        }
        function.run(at, Op::DEC, vec![result]);
    }
    let done = function.compute(at, Op::Alloc(OK), vec![Atom::UNIT], Type::Object);
    function.blocks[at].end = End::Return(vec![done]);
    function
}
