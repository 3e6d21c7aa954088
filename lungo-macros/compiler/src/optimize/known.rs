//! What is known of a constant's layout before it is computed.

use super::shape::{Form, MAX_DEPTH};
use crate::data::{Data, Static};
use crate::flow::{End, FnId, Function, Op, Value};
use lungo_ir::code::Type;

/// A persistent value. Its parts can be passed without counting.
#[derive(Clone)]
pub enum Known {
    Nothing,
    /// An operand that means the same in every function.
    Value(Value),
    Object(Form, Vec<Known>),
}

impl Known {
    /// The layout of a static constructor.
    pub fn of_static(data: &Data, value: Value) -> Option<(Form, Vec<Known>)> {
        let Value::Static(id) = value else { return None };
        let Static::Ctor { ctor, fields, scalars } = data.get(id) else { return None };
        let form = Form::Ctor(*ctor, scalars.iter().map(|scalar| scalar.0).collect());
        Some((form, fields.iter().copied().map(Known::Value).collect()))
    }

    /// What the constant `id` is, as far as its own instructions say.
    pub fn of_constant(functions: &[Function], id: FnId, depth: usize) -> Known {
        match &functions[id].blocks[..] {
            [block] if block.insts.len() < 64 => match &block.end {
                End::Return(values) => Known::of_value(functions, id, values[0], depth),
                _ => Known::Nothing,
            },
            _ => Known::Nothing,
        }
    }

    fn of_value(functions: &[Function], id: FnId, value: Value, depth: usize) -> Known {
        let Value::Var(var) = value else { return Known::Value(value) };
        let insts = &functions[id].blocks[0].insts;
        let Some(inst) =
            insts.iter().find(|inst| inst.outs == [var]).filter(|_| depth < 2 * MAX_DEPTH)
        else {
            return Known::Nothing;
        };
        let mut slots = Vec::new();
        for other in insts.iter().filter(|other| other.args.contains(&value)) {
            match other.op {
                Op::SetScalar(slot) => slots.push(slot),
                Op::Inc(_) | Op::Alloc(_) => {}
                // It may be updated in place.
                _ => return Known::Nothing,
            }
        }
        match inst.op {
            Op::Constant(other) => Known::of_constant(functions, other, depth + 1),
            Op::Box(ty) if is_worth_unboxing(ty) => Known::Object(Form::Boxed(ty), Vec::new()),
            Op::Alloc(ctor) if ctor.objects <= 8 => {
                let fields =
                    inst.args.iter().map(|&arg| Known::of_value(functions, id, arg, depth + 1));
                Known::Object(Form::Ctor(ctor, slots), fields.collect())
            }
            _ => Known::Nothing,
        }
    }
}

/// Whether boxing this type may allocate on a 64-bit target.
pub fn is_worth_unboxing(ty: Type) -> bool {
    matches!(ty, Type::F64 | Type::U64 | Type::USize)
}
