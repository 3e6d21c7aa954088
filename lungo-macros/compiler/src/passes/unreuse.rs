//! Builds an object anew instead of in the memory of an old one, if paths meet after that and it is then only read.
//!
//! `unpack` cannot keep an object in variables across such a meeting while it has memory to reuse.

use super::Context;
use crate::analysis::reads_addresses;
use crate::ssa::{End, Function, Inst, Op, Program, Table, Var};

/// Whether each variable may be stored, returned or passed on, itself or after a jump.
fn escaping(function: &Function) -> Table<Var, bool> {
    let mut escapes = function.vars.beside(false);
    for block in function.order().into_iter().rev().map(|label| &function.blocks[label]) {
        match &block.end {
            End::Jump(target, args) => {
                for (arg, &param) in args.iter().zip(&function.blocks[*target].params) {
                    arg.var().into_iter().for_each(|var| escapes[var] |= escapes[param]);
                }
            }
            End::Switch(_) => {}
            end => end.args().iter().filter_map(|it| it.var()).for_each(|it| escapes[it] = true),
        }
        let stays = |op: &Op| {
            matches!(op, Op::Field(_) | Op::Scalar(_) | Op::SetScalar(_) | Op::Inc(..) | Op::Dec(_))
        };
        let others = block.insts.iter().filter(|inst| !stays(&inst.op)).flat_map(|inst| &inst.args);
        others.filter_map(|it| it.var()).for_each(|it| escapes[it] = true);
    }
    escapes
}

fn rewrite(function: &mut Function) {
    let reuses = |inst: &Inst| matches!(&inst.op, Op::Reuse { kept, .. } if kept.is_empty());
    if !function.insts().any(reuses) {
        return;
    }
    let (escapes, mut jumps) = (escaping(function), function.vars.beside(false));
    for block in function.blocks.values().filter(|block| matches!(block.end, End::Jump(..))) {
        block.end.args().iter().filter_map(|it| it.var()).for_each(|it| jumps[it] = true);
    }
    for insts in function.blocks.values_mut().map(|block| &mut block.insts) {
        for mut inst in std::mem::take(insts) {
            if let Op::Reuse { ctor, .. } = inst.op
                && reuses(&inst)
                && jumps[inst.outs[0]]
                && !escapes[inst.outs[0]]
            {
                let args = vec![inst.args.remove(0)];
                insts.push(Inst { op: Op::Del, args, outs: Vec::new(), ..inst });
                inst.op = Op::Alloc(ctor);
            }
            insts.push(inst);
        }
    }
}

pub fn run(program: &mut Program, context: &mut Context) {
    let reachable = program.reachable();
    // Memory that is freed sooner could give its address to another object.
    let reads = reads_addresses(&program.functions, &reachable);
    for id in reachable.into_iter().filter(|&id| !reads[id]) {
        if context.begin(id, &program.functions[id]) {
            rewrite(&mut program.functions[id]);
        }
    }
}
