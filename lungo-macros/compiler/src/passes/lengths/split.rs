//! Writes a test of lengths into a function, with a second copy of all that comes after it.

use crate::ssa::{Atom, End, Function, Label, Table, Var};

/// `source`, with the block `label` ending before its instruction `at`. Also gives the new block that has the rest.
pub fn before(source: &Function, label: Label, at: usize) -> (Function, Label) {
    let mut function = source.clone();
    let rest = function.new_block();
    function.blocks[rest].insts = function.blocks[label].insts.split_off(at);
    function.blocks[rest].end =
        std::mem::replace(&mut function.blocks[label].end, End::Jump(rest, Vec::new()));
    (function, rest)
}

/// Adds a copy of `first` and of every block that it leads to. Gives the copy of `first`.
///
/// A variable that they use is bound either in one of them, or before `first` on every path. So the copy is well formed.
fn copy_from(function: &mut Function, first: Label) -> Label {
    let mut copies: Table<Label, Option<Label>> = function.blocks.beside(None);
    let mut vars: Table<Var, Var> = function.vars.ids().collect();
    let start = *copies[first].insert(function.new_block());
    for label in function.order() {
        let Some(copy) = copies[label] else { continue };
        let mut block = function.blocks[label].clone();
        for var in
            block.params.iter_mut().chain(block.insts.iter_mut().flat_map(|inst| &mut inst.outs))
        {
            vars[*var] = function.vars.push(function.vars[*var]);
            *var = vars[*var];
        }
        for arg in
            block.insts.iter_mut().flat_map(|inst| &mut inst.args).chain(block.end.args_mut())
        {
            *arg = arg.var().map_or(*arg, |var| Atom::Var(vars[var]));
        }
        let mut redirect =
            |next: &mut Label| *next = *copies[*next].get_or_insert_with(|| function.new_block());
        match &mut block.end {
            End::Jump(target, _) => redirect(target),
            End::Switch(switch) => switch
                .arms
                .iter_mut()
                .map(|arm| &mut arm.1)
                .chain(&mut switch.default)
                .for_each(redirect),
            _ => {}
        }
        function.blocks[copy] = block;
    }
    start
}

/// Makes the block `at`, which jumps to `rest`, go on in a copy of that if each array has its length.
pub fn test(function: &mut Function, mut at: Label, rest: Label, lengths: &[(Atom, usize)]) {
    let copy = copy_from(function, rest);
    function.place = function.blocks[rest].insts[0].place;
    for &(array, length) in lengths {
        let (wrong, right) = function.test_length(at, array, length);
        function.blocks[wrong].end = End::Jump(rest, Vec::new());
        at = right;
    }
    function.blocks[at].end = End::Jump(copy, Vec::new());
}
