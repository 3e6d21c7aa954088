//! Replaces a jump to a block that only returns by that return, so that later steps can see tail calls and returned
//! values.

use crate::ssa::{Atom, Block, End, Function};

pub fn run(function: &mut Function) {
    for label in function.order().into_iter().rev() {
        let End::Jump(target, args) = &function.blocks[label].end else { continue };
        let Block { params, insts, end: End::Return(results) } = &function.blocks[*target] else {
            continue;
        };
        // A block's parameter of the type `tagged` must stay, since that type shows that its argument needs no
        // counting.
        let retypes = params.iter().zip(args).any(|(&param, &arg)| {
            function.is_counted(arg)
                && !function.is_counted(Atom::Var(param))
                && !results.contains(&Atom::Var(param))
        });
        if insts.is_empty() && !retypes {
            let given = |result: &Atom| {
                params
                    .iter()
                    .position(|&param| Atom::Var(param) == *result)
                    .map_or(*result, |at| args[at])
            };
            function.blocks[label].end = End::Return(results.iter().map(given).collect());
        }
    }
}
