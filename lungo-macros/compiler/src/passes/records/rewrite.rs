//! Adds the conversions that a function needs, once its variables and those of its callees have their new types.

use crate::passes::operands::takes_over;
use crate::ssa::{Atom, End, Function, Inst, Label, Op, Program, Type};

/// `atom` for a place of the type `to`, which takes it over.
fn converted(out: &mut Function, at: Label, atom: Atom, to: Type) -> Atom {
    match (out.type_of(atom), to) {
        (from, _) if from == to => atom,
        (from @ (Type::Record(_) | Type::Records(_)), _) => {
            out.compute(at, Op::Box(from), vec![atom], Type::TObject)
        }
        (_, Type::Records(_)) => out.compute(at, Op::Unbox(to), vec![atom], to),
        _ => atom,
    }
}

fn convert_all(out: &mut Function, at: Label, args: &mut [Atom], types: Vec<Type>) {
    args.iter_mut().zip(types).for_each(|(arg, ty)| *arg = converted(out, at, *arg, ty));
}

fn inst(program: &Program, out: &mut Function, at: Label, mut inst: Inst) {
    let (expected, mut borrowed) = (program.expected(out, &inst), Vec::new());
    for place in (0..inst.args.len()).filter(|_| expected.is_empty()) {
        let (arg, Some(is_taken)) = (inst.args[place], takes_over(&inst, place)) else { continue };
        if matches!(out.type_of(arg), Type::Record(_) | Type::Records(_)) {
            if !is_taken {
                out.run(at, Op::INC, vec![arg]);
            }
            inst.args[place] = converted(out, at, arg, Type::TObject);
            borrowed.extend((!is_taken).then_some(inst.args[place]));
        }
    }
    convert_all(out, at, &mut inst.args, expected);
    if let (Op::Primitive(primitive), Some(layout)) = (&inst.op, out.records_of(&inst))
        && let record @ Type::Record(_) = primitive.record_types(layout).1
        && out.vars[inst.outs[0]] != record
    {
        let item = out.compute(at, inst.op, inst.args, record);
        inst = Inst { op: Op::Box(record), args: vec![item], ..inst };
    }
    out.blocks[at].insts.push(inst);
    borrowed.into_iter().for_each(|it| out.run(at, Op::DEC, vec![it]));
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
        convert_all(&mut out, at, end.args_mut(), types);
        out.blocks[at].end = end;
    }
    out
}
