//! Turns recursion under a constructor, as in `x :: f xs`, into a loop that builds front to back.
//!
//! The loop carries a chain: the first object and the last. The last has a hole, one field wide, which the
//! next object or the final result fills.

use super::Context;
use crate::ssa::{
    Atom, Block, End, FnId, Function, Inst, Label, Mode, Op, Origin, Program, Role, Type,
};

/// A call to the function itself whose result only goes into the object that is then returned.
struct Site {
    call: usize,
    object: usize,
    /// The call's result, among the arguments of the instruction that makes the object.
    arg: usize,
    hole: u32,
}

fn site(id: FnId, block: &Block) -> Option<Site> {
    let End::Return(returned) = &block.end else { return None };
    let call = block.insts.iter().rposition(|inst| !inst.op.only_builds())?;
    let Inst { op, outs, .. } = &block.insts[call];
    let (true, &[result], &[Atom::Var(returned)]) = (*op == Op::Call(id), &outs[..], &returned[..])
    else {
        return None;
    };
    let object =
        block.insts.iter().position(|inst| inst.outs == [returned]).filter(|&at| at > call)?;
    let arg = block.insts[object].args.iter().position(|&arg| arg == Atom::Var(result))?;
    let hole = match block.insts[object].op {
        Op::Alloc(_) => arg,
        Op::Reuse { .. } => arg.checked_sub(1)?,
        _ => return None,
    };
    let uses = block.insts[call..]
        .iter()
        .flat_map(|inst| &inst.args)
        .filter(|&&arg| arg == Atom::Var(result));
    (uses.count() == 1).then_some(Site { call, object, arg, hole: hole as u32 })
}

pub fn run(program: &mut Program, context: &mut Context) {
    for id in program.reachable() {
        let function = &program.functions[id];
        let hole = function.blocks.values().filter_map(|block| Some(site(id, block)?.hole)).max();
        if let Some(hole) = hole.filter(|_| function.tail_callees().all(|callee| callee == id))
            && !function.modes.contains(&Mode::Chain)
            && context.begin(id, function)
        {
            let next = program.functions.next();
            let origin = Origin::with_fixed(id, function.params().iter().map(|_| None));
            context.witness.origins.insert(next, Origin { hole: Some(hole), ..origin });
            context.witness.starters.push(id);
            let starter = starter(function, next);
            let original = std::mem::replace(&mut program.functions[id], starter);
            program.functions.push(looping(original, id, next, hole));
        }
    }
}

/// What takes the place of `original`: a call to its loop, with nothing built yet.
fn starter(original: &Function, looping: FnId) -> Function {
    let mut function = Function::new(&original.name, original.role, original.results.clone());
    function.param_guards.clone_from(&original.param_guards);
    let params = original.params().iter().zip(&original.modes);
    let mut args: Vec<_> =
        params.map(|(&param, &mode)| function.new_param(original.vars[param], mode)).collect();
    args.extend([Atom::UNIT; 2]);
    let result = function.compute(Label::ENTRY, Op::Call(looping), args, Type::TObject);
    function.blocks[Label::ENTRY].end = End::Return(vec![result]);
    function
}

fn looping(mut function: Function, original: FnId, id: FnId, hole: u32) -> Function {
    function.role = Role::Inner;
    let chain = [(); 2].map(|()| function.new_param(Type::TObject, Mode::Chain));
    for label in function.blocks.ids() {
        let site = site(original, &function.blocks[label]).filter(|site| site.hole == hole);
        function.blocks[label].end = match (std::mem::take(&mut function.blocks[label].end), site) {
            (End::Become(_, args), _) => End::Become(id, [&args[..], &chain].concat()),
            (End::Return(object), Some(site)) => {
                let insts = &mut function.blocks[label].insts;
                insts[site.object].args[site.arg] = Atom::UNIT;
                let args = insts.remove(site.call).args;
                let longer = function.compute_all(
                    label,
                    Op::Extend(hole),
                    [&chain[..], &object].concat(),
                    &[Type::TObject; 2],
                );
                End::Become(id, [args, longer].concat())
            }
            (End::Return(last), None) => End::Return(vec![function.compute(
                label,
                Op::Finish(hole),
                [&chain[..], &last].concat(),
                Type::TObject,
            )]),
            (other, _) => other,
        };
    }
    function
}
