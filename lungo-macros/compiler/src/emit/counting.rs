//! Which form of `inc` and `dec` suits each variable.

use crate::flow::{End, Function, Inst, Op, Value};
use crate::primitive::Kind;
use lungo_ir::code::Type;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Any,
    /// It is never tagged. Lean's type `obj` is not enough: that covers boxed floats and words, most of
    /// which we do not allocate.
    Object,
    /// It looks like a `Nat` or an `Int`, which is seldom an object. A wrong guess only costs time.
    Number,
}

pub(super) struct Counting(Vec<Form>);

impl Counting {
    pub fn new(function: &Function) -> Self {
        let mut forms = vec![Form::Any; function.vars.len()];
        let mut note = |value: Value, form: Form| {
            if let Value::Var(var) = value
                && (function.vars[var] == Type::Object) == (form == Form::Object)
            {
                forms[var] = form;
            }
        };
        for block in &function.blocks {
            for inst in &block.insts {
                compound(inst).into_iter().for_each(|value| note(value, Form::Object));
                if is_arithmetic(inst) {
                    let outs = inst.outs.iter().map(|&out| Value::Var(out));
                    outs.chain(inst.args.iter().copied())
                        .for_each(|value| note(value, Form::Number));
                }
            }
            if let End::Switch(switch) = &block.end {
                note(switch.on, Form::Object);
            }
        }
        Counting(forms)
    }

    /// The ending of the method that counts `value`.
    pub fn suffix(&self, value: Value) -> &'static str {
        let Value::Var(var) = value else { return "" };
        match self.0[var] {
            Form::Any => "",
            Form::Object => "_object",
            Form::Number => "_number",
        }
    }
}

/// A value that `inst` shows to be no boxed float or word.
fn compound(inst: &Inst) -> Option<Value> {
    match inst.op {
        Op::Alloc(_) | Op::Closure { .. } => Some(Value::Var(inst.outs[0])),
        Op::Field(_) | Op::Scalar(_) | Op::IsShared => inst.args.first().copied(),
        Op::Primitive(primitive)
            if primitive.params().first().and_then(|first| first.kind()) == Some(Kind::Pointer) =>
        {
            inst.args.first().copied()
        }
        _ => None,
    }
}

/// Whether all the values that `inst` takes and gives are numbers.
fn is_arithmetic(inst: &Inst) -> bool {
    let Op::Primitive(primitive) = inst.op else { return false };
    let mut kinds =
        primitive.params().iter().chain([&primitive.result]).filter_map(|operand| operand.kind());
    kinds.all(|kind| kind == Kind::Number)
}
