//! Takes a small array apart before a call that uses each element many times, always at literal indices.
//!
//! `unpack` holds an array in variables only if it sees the array made. So the caller makes it again from its elements,
//! and that copy is never allocated. Its length is guessed from the indices, and tested. So is that it is an array at all,
//! since a parameter of a dependent type may be one on only some paths. The call then goes to a copy of the function, whose
//! result can stay in variables too.

use super::Context;
use crate::analysis::guessed_blocks;
use crate::limits::{VECTOR, vectors as limits};
use crate::primitive::Fold;
use crate::ssa::{Atom, End, FnId, Function, Inst, Mode, Op, Origin, Program, Role, Table, Type};

/// A parameter that is worth taking apart.
#[derive(Clone, Copy)]
struct Vector {
    place: usize,
    length: usize,
    /// Its function, and the copy of that which is called once the array is taken apart.
    source: FnId,
    copy: FnId,
}

/// The likely length of the parameter at `place`, if that is an array which is worth holding in variables.
fn length(function: &Function, place: usize) -> Option<usize> {
    // The parameter, and what its updates give.
    let mut is_it = function.vars.beside(false);
    is_it[function.params()[place]] = true;
    let (mut length, mut accesses) = (0, 0);
    for block in guessed_blocks(function) {
        for inst in &block.insts {
            let Some(at) = inst.args.iter().position(|arg| arg.var().is_some_and(|var| is_it[var]))
            else {
                continue;
            };
            match inst.op.indexing() {
                Some((array, places)) if array == at => {
                    for index in &inst.args[places] {
                        (length, accesses) = (length.max(index.index()? + 1), accesses + 1);
                    }
                    is_it[inst.outs[0]] = inst.op.fold() != Some(Fold::ArrayGet);
                }
                _ if matches!(inst.op, Op::Inc(..) | Op::Dec(_))
                    || inst.op.fold() == Some(Fold::ArraySize) => {}
                _ => return None,
            }
        }
        if let End::Jump(target, args) = &block.end {
            for (&param, arg) in function.blocks[*target].params.iter().zip(args) {
                is_it[param] |= arg.var().is_some_and(|var| is_it[var]);
            }
        }
    }
    let each = if function.is_loop() { 1 } else { limits::ACCESSES };
    ((2..=VECTOR).contains(&length) && accesses >= each * length).then_some(length)
}

/// The first parameter of `function` that is such an array, and its length.
fn vector(function: &Function) -> Option<(usize, usize)> {
    let writes =
        |inst: &Inst| inst.op.fold() == Some(Fold::ArraySet) && inst.args[1].index().is_some();
    (function.role == Role::Inner && function.insts().any(writes)).then_some(())?;
    let is_array = |&at: &usize| {
        function.modes[at] == Mode::Own && function.vars[function.params()[at]] == Type::Object
    };
    (0..function.modes.len())
        .filter(is_array)
        .take(limits::PARAMS)
        .find_map(|at| Some((at, length(function, at)?)))
}

fn split_calls(function: &mut Function, vectors: &Table<FnId, Option<Vector>>) {
    for mut label in function.order() {
        let end = std::mem::take(&mut function.blocks[label].end);
        let mut insts = std::mem::take(&mut function.blocks[label].insts).into_iter();
        while let Some(inst) = insts.next() {
            let vector = if let Op::Call(callee) = inst.op { vectors[callee] } else { None };
            let Some(Vector { place, length, source, copy: callee }) = vector.filter(|it| {
                inst.args[it.place].var().is_some()
                    && inst.args.iter().filter(|&&arg| arg == inst.args[it.place]).count() == 1
            }) else {
                function.blocks[label].insts.push(inst);
                continue;
            };
            function.place = inst.place;
            let array = inst.args[place];
            let ((wrong, right), after) =
                (function.test_length(label, array, length), function.new_block());
            let element = |index| {
                function.compute(
                    right,
                    Op::primitive("array.peek"),
                    vec![array, Atom::Num(Type::USize, index)],
                    Type::TObject,
                )
            };
            let elements = (0..length as u64).map(element).collect();
            function.run(right, Op::DEC, vec![array]);
            let copy = function.compute(right, Op::Array, elements, Type::Object);
            let types = Vec::from_iter(inst.outs.iter().map(|&out| function.vars[out]));
            for (at, op, array) in
                [(right, Op::Call(callee), copy), (wrong, Op::Call(source), array)]
            {
                let mut args = inst.args.clone();
                args[place] = array;
                let results = function.compute_all(at, op, args, &types);
                // If the ways joined before a loop's next turn, its state would be allocated on both.
                function.blocks[at].end = match &end {
                    End::Become(callee, args) if insts.len() == 0 => {
                        let result = |&arg: &Atom| {
                            let at = inst.outs.iter().position(|&out| Atom::Var(out) == arg);
                            at.map_or(arg, |at| results[at])
                        };
                        End::Become(*callee, args.iter().map(result).collect())
                    }
                    _ => End::Jump(after, results),
                };
            }
            (function.blocks[after].params, label) = (inst.outs, after);
        }
        function.blocks[label].end = end;
    }
}

pub fn run(program: &mut Program, context: &mut Context) {
    context.witness.remakes_arrays = true;
    if program.sees_addresses {
        return;
    }
    let mut vectors = program.functions.beside(None);
    let mut ids = program.reachable();
    for id in ids.clone() {
        let source = &program.functions[id];
        let Some((place, length)) = vector(source).filter(|_| !context.spares(source)) else {
            continue;
        };
        let (mut function, copy) = (source.clone(), program.functions.next());
        function.redirect(|callee| if callee == id { copy } else { callee });
        let origin = Origin::with_fixed(id, function.params().iter().map(|_| None));
        context.witness.origins.insert(program.functions.push(function), origin);
        vectors[id] = Some(Vector { place, length, source: id, copy });
        ids.push(vectors.push(vectors[id]));
    }
    for id in ids {
        let function = &mut program.functions[id];
        if function.callees().any(|it| vectors[it].is_some()) && context.begin(id, function) {
            split_calls(function, &vectors);
        }
    }
}
