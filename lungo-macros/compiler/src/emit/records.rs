//! The instructions that are written in another way for a record than for an object.

use crate::primitive::rust_type;
use crate::ssa::{Function, Inst, Op, Type};

/// `args` are the operands of `inst`, and `y` is its first result. `None` if it is written as usual.
pub fn statements(function: &Function, inst: &Inst, args: &[String], y: &str) -> Option<String> {
    let on_record = inst.args.first().is_some_and(|&it| function.type_of(it).is_record());
    let made = inst.outs.first().map(|&it| function.vars[it]).filter(|ty| ty.is_record());
    let flat = |fields: &[String]| {
        Some(format!("{y} = {}::new([{}]);", rust_type(made?), fields.join(", ")))
    };
    let release = || {
        String::from_iter(args[1..].iter().map(|it| format!("{it}.inc(1); ")))
            + &args[0]
            + ".dec();"
    };
    let convert =
        |layout, way| format!("{y} = {}::{way}({});", rust_type(Type::Record(layout)), args[0]);
    Some(match inst.op {
        Op::Alloc(_) => flat(args)?,
        Op::Reuse { .. } => {
            format!("{1} if !{0}.is_odd() {{ {0}.dealloc() }}", args[0], flat(&args[1..])?)
        }
        Op::Box(Type::Record(layout)) => convert(layout, "boxed"),
        Op::Box(Type::Records(layout)) => convert(layout, "to_array"),
        Op::Unbox(Type::Records(layout)) => convert(layout, "of_array"),
        // A record has no memory to reuse.
        Op::Open { .. } if on_record => format!("{} {y} = Obj::UNIT;", release()),
        Op::Release { .. } | Op::Dec(_) if on_record => release(),
        Op::Inc(count, _) if on_record => super::inst::increments(&args[0], "", count),
        _ => return None,
    })
}
