//! Removing the copies that inlining makes.

use super::function::{Block, End, Function};
use super::ids::{Label, Table, Var};
use super::op::{Atom, Op};

impl Function {
    /// Puts the arguments in place of the parameters of each block that has one way in, as inlining leaves them.
    pub fn without_copies(&self, order: &[Label]) -> Function {
        let (mut function, mut ways_in) = (self.clone(), self.blocks.beside(0));
        order
            .iter()
            .flat_map(|&it| function.blocks[it].end.successors())
            .for_each(|it| ways_in[it] += 1);
        let mut values: Table<Var, Atom> = function.vars.ids().map(Atom::Var).collect();
        for &label in order {
            let Block { insts, end, .. } = &mut function.blocks[label];
            for arg in insts.iter_mut().flat_map(|inst| &mut inst.args).chain(end.args_mut()) {
                *arg = arg.var().map_or(*arg, |var| values[var]);
            }
            if let End::Jump(target, args) = end.clone()
                && ways_in[target] == 1
            {
                let passed = function.blocks[target].params.iter().copied().zip(args);
                let (gone, stay): (Vec<_>, Vec<_>) =
                    passed.partition(|it| function.vars[it.0].is_counted());
                gone.into_iter().for_each(|(param, arg)| values[param] = arg);
                let (params, args) = stay.into_iter().unzip();
                (function.blocks[target].params, function.blocks[label].end) =
                    (params, End::Jump(target, args));
            }
        }
        function
    }

    /// Also makes one block of each run of blocks that nothing else leads into. The blocks that are left over are empty.
    pub fn straightened(&self) -> Function {
        let (order, mut ways_in) = (self.order(), self.blocks.beside(0));
        order
            .iter()
            .flat_map(|&it| self.blocks[it].end.successors())
            .for_each(|it| ways_in[it] += 1);
        let mut function =
            Function { blocks: self.blocks.beside(Block::default()), ..self.clone() };
        let mut values: Table<Var, Atom> = self.vars.ids().map(Atom::Var).collect();
        let mut homes: Table<Label, Label> = self.blocks.ids().collect();
        for label in order {
            let (Block { params, mut insts, mut end }, home) =
                (self.blocks[label].clone(), homes[label]);
            for arg in insts.iter_mut().flat_map(|inst| &mut inst.args).chain(end.args_mut()) {
                *arg = arg.var().map_or(*arg, |var| values[var]);
            }
            if home == label {
                function.blocks[home].params = params;
            }
            function.blocks[home].insts.append(&mut insts);
            match end {
                End::Jump(target, args) if ways_in[target] == 1 => {
                    homes[target] = home;
                    for (&param, arg) in self.blocks[target].params.iter().zip(args) {
                        values[param] = arg;
                        if !self.vars[param].is_counted() {
                            function.run(home, Op::Uncounted, vec![arg]);
                        }
                    }
                }
                _ => function.blocks[home].end = end,
            }
        }
        function
    }
}
