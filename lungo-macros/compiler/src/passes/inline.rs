//! Inlines short functions without branches, such as the wrappers that box and release arguments.
//! LLVM would too, but too late for their counting to cancel their callers'.

use crate::analysis::Components;
use crate::ssa::{Atom, Block, End, FnId, Function, Id, Label, Op, Program, Role, Table, Var};

/// The size of the largest function that is inlined.
const MAX_TRIVIAL: usize = 12;

fn callees(function: &Function) -> impl Iterator<Item = FnId> {
    function
        .insts()
        .filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
}

pub fn run(program: &mut Program) {
    let functions = &mut program.functions;
    let edges: Vec<_> =
        functions.values().map(|function| callees(function).map(Id::index).collect()).collect();
    let order = Components::new(&edges);
    let mut trivial: Table<FnId, Option<Function>> = functions.beside(None);
    for &index in order.members.iter().flatten() {
        let function = &mut functions[FnId::new(index)];
        if function.role != Role::Constant
            && edges[index].iter().any(|&callee| trivial[FnId::new(callee)].is_some())
        {
            inline_all(function, &trivial);
        }
        let straight = function
            .blocks
            .values()
            .all(|block| !matches!(block.end, End::Switch(_) | End::Become(..)));
        let recurs = callees(function).any(|callee| order.of[callee.index()] == order.of[index]);
        if straight && !recurs && function.role == Role::Inner && function.size() <= MAX_TRIVIAL {
            trivial[FnId::new(index)] = Some(function.clone());
        }
    }
}

/// Replaces each call for which `bodies` has a function. Calls within those stay.
fn inline_all(function: &mut Function, bodies: &Table<FnId, Option<Function>>) {
    for mut label in function.blocks.ids() {
        let Block { insts, end, .. } = &mut function.blocks[label];
        let (insts, end) = (std::mem::take(insts), std::mem::take(end));
        for inst in insts {
            if let Op::Call(callee) = inst.op
                && let Some(callee) = &bodies[callee]
            {
                let after = function.new_block();
                function.blocks[after].params = inst.outs;
                function.blocks[label].end = End::Jump(append(function, callee, after), inst.args);
                label = after;
            } else {
                function.blocks[label].insts.push(inst);
            }
        }
        function.blocks[label].end = end;
    }
}

/// Adds a copy of `callee`, which has no branch, that jumps to `after` to return. Gives its entry.
fn append(function: &mut Function, callee: &Function, after: Label) -> Label {
    let entry = function.blocks.next();
    let vars: Table<Var, Var> = callee.vars.values().map(|&ty| function.vars.push(ty)).collect();
    let renumber = |args: &mut [Atom]| {
        for arg in args {
            if let Atom::Var(var) = arg {
                *var = vars[*var];
            }
        }
    };
    for mut block in callee.blocks.values().cloned() {
        block.params.iter_mut().for_each(|param| *param = vars[*param]);
        for inst in &mut block.insts {
            renumber(&mut inst.args);
            inst.outs.iter_mut().for_each(|out| *out = vars[*out]);
        }
        renumber(block.end.args_mut());
        match &mut block.end {
            End::Jump(target, _) => target.0 += entry.0,
            End::Return(results) => block.end = End::Jump(after, std::mem::take(results)),
            End::Switch(_) | End::Become(..) | End::Unreachable => {}
        }
        function.blocks.push(block);
    }
    entry
}
