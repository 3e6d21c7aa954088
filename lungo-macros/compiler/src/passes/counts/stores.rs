//! Skips writing a field of a reused object, if the field already has that value.

use crate::analysis::Definitions;
use crate::ssa::{Function, Op};

pub fn run(function: &mut Function) {
    if !function.insts().any(|inst| matches!(inst.op, Op::Reuse { .. })) {
        return;
    }
    let definitions = Definitions::new(function);
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if let Op::Reuse { kept, .. } = &mut inst.op
            && let Some(old) = definitions.opened(inst.args[0])
        {
            let fields = (0..).zip(&inst.args[1..]);
            *kept = fields
                .filter(|&(index, &field)| definitions.field(field, old) == Some(index))
                .map(|kept| kept.0)
                .collect();
        }
    }
}
