//! Turns recursion under a constructor, as in `x :: f xs`, into a loop that builds front to back.
//!
//! The loop carries the first object and the last. The last has a hole, one field wide, which the next
//! object or the final result fills.

use crate::flow::{Block, End, FnId, Function, Inst, Op, Value};
use lungo_ir::code::Type;

/// A call to the function itself whose result only goes into the object that is then returned.
struct Site {
    call: usize,
    object: usize,
    /// The call's result, among the arguments of the instruction that makes the object.
    arg: usize,
    hole: u32,
}

fn site(id: FnId, block: &Block) -> Option<Site> {
    let builds = |inst: &Inst| {
        matches!(inst.op, Op::Alloc(_) | Op::Reuse { .. } | Op::SetScalar(_) | Op::Box(_))
    };
    let call = block.insts.iter().rposition(|inst| !builds(inst))?;
    let (Inst { op: Op::Call(callee), outs, .. }, End::Return(returned)) =
        (&block.insts[call], &block.end)
    else {
        return None;
    };
    let (&[result], &[Value::Var(returned)]) = (&outs[..], &returned[..]) else { return None };
    let object =
        block.insts.iter().position(|inst| inst.outs == [returned]).filter(|&at| at > call)?;
    let arg = block.insts[object].args.iter().position(|&arg| arg == Value::Var(result))?;
    let hole = match block.insts[object].op {
        Op::Alloc(_) => arg,
        Op::Reuse { .. } => arg.checked_sub(1)?,
        _ => return None,
    };
    let uses = block.insts[call..]
        .iter()
        .flat_map(|inst| &inst.args)
        .filter(|&&arg| arg == Value::Var(result));
    (*callee == id && uses.count() == 1).then_some(Site { call, object, arg, hole: hole as u32 })
}

pub fn program(functions: &mut Vec<Function>) {
    for id in 0..functions.len() {
        let blocks = &functions[id].blocks;
        let leaves =
            blocks.iter().any(|block| matches!(block.end, End::Become(other, _) if other != id));
        let hole = blocks.iter().filter_map(|block| Some(site(id, block)?.hole)).max();
        if let Some(hole) = hole.filter(|_| !leaves) {
            let next = functions.len();
            let starter = starter(&functions[id], next);
            let original = std::mem::replace(&mut functions[id], starter);
            functions.push(looping(original, id, next, hole));
        }
    }
}

/// What takes the place of `original`: a call to its loop, with nothing built yet.
fn starter(original: &Function, looping: FnId) -> Function {
    let mut function =
        Function { vars: Vec::new(), blocks: vec![Block::default()], ..original.clone() };
    let mut args: Vec<_> = original
        .params()
        .iter()
        .map(|&param| function.new_param(0, original.vars[param]))
        .collect();
    args.extend([Value::UNIT; 2]);
    let result = function.compute(0, Op::Call(looping), args, Type::TObject);
    function.blocks[0].end = End::Return(vec![result]);
    function
}

fn looping(mut function: Function, original: FnId, id: FnId, hole: u32) -> Function {
    let [first, last] = [(); 2].map(|()| function.new_param(0, Type::TObject));
    for label in 0..function.blocks.len() {
        let site = site(original, &function.blocks[label]).filter(|site| site.hole == hole);
        function.blocks[label].end = match std::mem::take(&mut function.blocks[label].end) {
            End::Become(_, args) => End::Become(id, [&args[..], &[first, last]].concat()),
            End::Return(values) => {
                let first = function.compute(
                    label,
                    Op::Link(hole),
                    vec![first, last, values[0]],
                    Type::TObject,
                );
                let insts = &mut function.blocks[label].insts;
                match site {
                    Some(site) => {
                        insts[site.object].args[site.arg] = Value::UNIT;
                        End::Become(
                            id,
                            [&insts.remove(site.call).args[..], &[first, values[0]]].concat(),
                        )
                    }
                    None => End::Return(vec![first]),
                }
            }
            other => other,
        };
    }
    function
}
