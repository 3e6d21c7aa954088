//! Guesses the length of a constant array, from the capacity that its code asks for. So do `range`, `ofFn` and `replicate`.

use crate::limits::unbox::{RECIPE, TABLE};
use crate::primitive::Fold;
use crate::ssa::{Atom, End, FnId, Function, Op, Program};

struct Search<'a> {
    program: &'a Program,
    /// How many more instructions and blocks it may look at.
    left: usize,
}

impl Search<'_> {
    fn result(&mut self, id: FnId) -> Option<usize> {
        let function = &self.program.functions[id];
        self.left = self.left.checked_sub(function.blocks.len())?;
        function.blocks.values().find_map(|block| match &block.end {
            End::Return(results) => self.length(function, *results.first()?),
            _ => None,
        })
    }

    fn length(&mut self, function: &Function, array: Atom) -> Option<usize> {
        let var = array.var().filter(|&var| function.vars[var].is_counted())?;
        self.left = self.left.checked_sub(function.size())?;
        let inst = function.insts().find(|inst| inst.outs.contains(&var))?;
        match (&inst.op, inst.op.fold()) {
            (_, Some(Fold::EmptyArray | Fold::Replicate)) => {
                inst.args[0].index().filter(|&it| it > 0)
            }
            (_, Some(Fold::ArraySet | Fold::ArrayPush)) => self.length(function, inst.args[0]),
            // A large argument may count pushes.
            _ if inst.args.iter().any(|arg| arg.index() > Some(TABLE)) => Some(usize::MAX),
            (&Op::Call(id) | &Op::Constant(id), _) => inst
                .args
                .iter()
                .find_map(|&arg| self.length(function, arg))
                .or_else(|| self.result(id)),
            _ => None,
        }
    }
}

/// Whether `constant` is likely to be an array that is no longer than a table.
pub fn is_table(program: &Program, constant: FnId) -> bool {
    Search { program, left: RECIPE }.result(constant).is_some_and(|length| length <= TABLE)
}
