//! Adds the conversions that a function needs, once its variables and those of its callees have their new types.

use crate::passes::operands::takes_over;
use crate::primitive::Kind;
use crate::ssa::{End, Function, Inst, Label, Mode, Op, Program, Type};

/// What takes over a value of the type `from` and gives one of the type `to`, if it cannot be passed as it is.
fn conversion(from: Type, to: Type) -> Option<Op> {
    match (from, to) {
        _ if from == to => None,
        (Type::Record(_) | Type::Records(_), _) => Some(Op::Box(from)),
        (_, Type::Records(_)) => Some(Op::Unbox(to)),
        _ => None,
    }
}

/// The type in which `inst` needs its operand at `place`, and whether it takes that over.
fn need(program: &Program, inst: &Inst, expected: &[Type], place: usize) -> Option<(Type, bool)> {
    match (&inst.op, expected.get(place)) {
        (&Op::Call(callee), Some(&ty)) => {
            Some((ty, program.functions[callee].modes[place] == Mode::Own))
        }
        // A primitive needs a conversion only of an array that it updates.
        (_, Some(&ty)) => Some((ty, true)),
        (_, None) => Some((Type::TObject, takes_over(inst, place)?)),
    }
}

fn inst(program: &Program, out: &mut Function, at: Label, mut inst: Inst) {
    // What showed that the array is a pointer may now be done to a converted copy.
    if let (Op::Inc(_, kind) | Op::Dec(kind), &[subject]) = (&mut inst.op, &inst.args[..])
        && matches!(out.type_of(subject), Type::Records(_))
    {
        *kind = Kind::Any;
    }
    let (expected, mut lent) = (program.expected(out, &inst), Vec::new());
    for place in 0..inst.args.len() {
        let arg = inst.args[place];
        if let Some((ty, is_taken)) = need(program, &inst, &expected, place)
            && let Some(conversion) = conversion(out.type_of(arg), ty)
        {
            if !is_taken {
                out.run(at, Op::INC, vec![arg]);
            }
            inst.args[place] = out.compute(at, conversion, vec![arg], ty);
            lent.extend((!is_taken).then_some(inst.args[place]));
        }
    }
    if let (Op::Primitive(primitive), Some(layout)) = (&inst.op, out.records_of(&inst))
        && let record @ Type::Record(_) = primitive.record_types(layout).1
        && out.vars[inst.outs[0]] != record
    {
        let item = out.compute(at, inst.op, inst.args, record);
        inst = Inst { op: Op::Box(record), args: vec![item], ..inst };
    }
    out.blocks[at].insts.push(inst);
    lent.into_iter().for_each(|it| out.run(at, Op::DEC, vec![it]));
}

pub fn function(program: &Program, source: &Function) -> Function {
    let mut out = source.clone();
    for at in source.order() {
        for old in std::mem::take(&mut out.blocks[at].insts) {
            out.place = old.place;
            inst(program, &mut out, at, old);
        }
        let mut end = std::mem::take(&mut out.blocks[at].end);
        let types = match end {
            End::Jump(target, _) => {
                out.blocks[target].params.iter().map(|&it| out.vars[it]).collect()
            }
            End::Become(callee, _) => program.functions[callee].param_types().collect(),
            End::Return(_) => out.results.clone(),
            End::Switch(_) | End::Unreachable => Vec::new(),
        };
        for (arg, ty) in end.args_mut().iter_mut().zip(types) {
            if let Some(conversion) = conversion(out.type_of(*arg), ty) {
                *arg = out.compute(at, conversion, vec![*arg], ty);
            }
        }
        out.blocks[at].end = end;
    }
    out
}
