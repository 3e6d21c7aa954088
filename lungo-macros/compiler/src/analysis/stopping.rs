//! Which functions may return early, because the call is stopped or has failed.

use super::bounded::bounded_turns;
use super::depth::Depth;
use crate::ssa::{FnId, Function, Op, Program, Table, Type};

pub struct Stopping(Table<FnId, bool>);

fn has_polled_turn(function: &Function, id: FnId) -> bool {
    function.is_loop() && {
        let bounded = bounded_turns(function, id, &function.order());
        function.blocks.iter().any(|(label, block)| block.end.callee().is_some() && !bounded[label])
    }
}

impl Stopping {
    /// A function may return early if it loops without a bound, recurses, or has an instruction that may return early.
    pub fn new(program: &Program, depth: &Depth) -> Stopping {
        let mut stopping = Stopping(program.functions.beside(false));
        let (mut callers, mut pending) = (program.functions.beside(Vec::new()), Vec::new());
        for id in program.reachable() {
            let function = &program.functions[id];
            for inst in function.insts() {
                if let Op::Call(callee) | Op::Constant(callee) = inst.op {
                    callers[callee].push(id);
                }
            }
            if has_polled_turn(function, id)
                || function.insts().any(|inst| stopping.op(&inst.op) || depth.recurs(id, &inst.op))
            {
                pending.push(id);
            }
        }
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut stopping.0[id], true) {
                pending.append(&mut callers[id]);
            }
        }
        stopping
    }

    pub fn function(&self, id: FnId) -> bool {
        self.0[id]
    }

    /// Whether `op` may return early, in which case its results must not be read.
    pub fn op(&self, op: &Op) -> bool {
        match op {
            Op::Call(callee) | Op::Constant(callee) => self.0[*callee],
            Op::Primitive(primitive) | Op::OnLimbs(primitive) => primitive.may_stop(),
            Op::Box(ty) | Op::Unbox(ty) => matches!(ty, Type::Records(_)),
            Op::Apply | Op::Foreign(_) => true,
            _ => false,
        }
    }
}
