//! What each instruction does to values, with the counting left out.

use super::diagrams::{FALSE, TRUE, Value};
use super::ledger::{Action, Side};
use super::rules::{self, Bounds};
use super::run::{Activation, Path, Run};
use super::terms::{EITHER, Form, JUNK, Part, Question};
use crate::primitive::Primitive;
use crate::ssa::{Atom, Block, Inst, Op, Type};

/// Whether `op` does nothing but count references or give a hint.
pub fn only_counts(op: &Op) -> bool {
    use Op::*;
    matches!(op, Inc(..) | Dec(_) | Del | Release { .. } | Open { .. } | Uncounted | Rare)
}

impl<'a> Run<'a> {
    /// `is_last` says that the result of `inst` is that of the function that is compared.
    pub fn inst(
        &mut self,
        activation: &mut Activation<'a>,
        block: &Block,
        inst: &Inst,
        path: &mut Path,
        is_last: bool,
    ) {
        if only_counts(&inst.op) && inst.outs.is_empty() {
            return;
        }
        let mut args = self.values(activation, path, &inst.args);
        let terms = &mut self.ledger.terms;
        args.iter_mut().for_each(|arg| *arg = terms.diagrams.simplify(*arg, path.when));
        if let Op::Field(_) | Op::Scalar(_) | Op::Parts(..) | Op::Unbox(_) | Op::Open { .. } =
            inst.op
        {
            for &dropped in &self.dropped {
                let is_it = self.ledger.terms.equal(args[0], dropped, false);
                self.ledger.claim(path.when, is_it, "it looks inside a value that may be dropped");
            }
        }
        let terms = &mut self.ledger.terms;
        let results = match inst.op {
            Op::Parts(ctor, ref slots) => {
                let parts = (0..ctor.objects)
                    .map(Part::Field)
                    .chain(slots.iter().copied().map(Part::Scalar));
                parts.map(|part| terms.part(args[0], part)).collect()
            }
            Op::Captures => {
                (0..inst.outs.len()).map(|it| terms.part(args[0], Part::Capture(it))).collect()
            }
            Op::SetScalar(slot) => {
                let (Atom::Var(var), object) =
                    (inst.args[0], terms.with_scalar(args[0], slot, args[1]))
                else {
                    return;
                };
                // No other path can see an object that this block has made.
                return match block.insts.iter().any(|inst| inst.outs == [var]) {
                    true => activation.bind(&[var], vec![object]),
                    false => path.written.push((var, object)),
                };
            }
            // The general copy of a loop may test again what an exit has just tagged.
            Op::AllOdd
                if self.ledger.side == Side::After
                    && inst
                        .args
                        .iter()
                        .all(|&it| activation.function.type_of(it) == Type::Tagged) =>
            {
                vec![self.ledger.terms.number(1)]
            }
            Op::Call(callee) => self.call(activation, callee, args, path, is_last),
            Op::Constant(id) => self.constant(activation, id, path),
            Op::Extend(hole) | Op::Finish(hole) => {
                self.chain(activation, &inst.op, hole, args, path)
            }
            _ => vec![self.value(&inst.op, args, path)],
        };
        activation.bind(&inst.outs, results);
    }

    /// The result of an operation that has at most one.
    fn value(&mut self, op: &Op, args: Vec<Value>, path: &mut Path) -> Value {
        let terms = &mut self.ledger.terms;
        match *op {
            Op::Alloc(ctor) => terms.make(Form::Ctor(ctor, Vec::new()), args),
            Op::Reuse { ctor, .. } => terms.make(Form::Ctor(ctor, Vec::new()), args[1..].to_vec()),
            Op::Closure { code, arity } => terms.make(Form::Closure(code, arity), args),
            Op::Array => (self.remade(&args, path))
                .unwrap_or_else(|| self.ledger.terms.make(Form::Array, args)),
            Op::Field(index) => (self.field_of_range(args[0], index, path))
                .unwrap_or_else(|| self.ledger.terms.part(args[0], Part::Field(index))),
            Op::Scalar(slot) => terms.part(args[0], Part::Scalar(slot)),
            Op::Box(ty) => terms.boxed(ty, args[0]),
            Op::Unbox(Type::F64) if terms.tells_boxes => terms.part(args[0], Part::Float),
            Op::Unbox(_) | Op::Tag | Op::Untag | Op::Convert | Op::Resize => args[0],
            Op::Is { ctor, .. } => {
                let (has_it, one, zero) =
                    (terms.ask(args[0], Question::Has(ctor)), terms.number(1), terms.number(0));
                terms.diagrams.choose(has_it, one, zero)
            }
            Op::AllOdd | Op::Ready(_) | Op::Fits | Op::Chance(_) => EITHER,
            // A token is only memory.
            Op::Open { .. } => terms.number(0),
            Op::Initialized(id) => self.ledger.perform(Action::Initialized(id), args, path.when),
            Op::Initialize(id) => self.act(path, Action::Initialize(id), &args),
            Op::Foreign(id) => self.effect(path, Action::Foreign(id), &args),
            Op::Apply => self.apply(path, &args),
            Op::Primitive(primitive) if primitive.symbol == "array.measure" => {
                let (array, size) = (args[0], self.primitive(primitive, args, path));
                self.measured.insert(size, (array, path.when));
                size
            }
            Op::Primitive(primitive) | Op::OnLimbs(primitive) | Op::OnDigits(primitive) => {
                self.primitive(primitive, args, path)
            }
            // The checker rejects these, or they have been dealt with. An unknown value equals no other.
            _ => terms.unknown(),
        }
    }

    /// Records an effect, and gives its result.
    fn effect(&mut self, path: &mut Path, action: Action, args: &[Value]) -> Value {
        let instance = self.act(path, action, args);
        self.ledger.terms.part(instance, Part::Result(0))
    }

    /// Applies the closure `args[0]` to the other arguments, one by one.
    pub fn apply(&mut self, path: &mut Path, args: &[Value]) -> Value {
        args[1..]
            .iter()
            .fold(args[0], |closure, &arg| self.effect(path, Action::Apply, &[closure, arg]))
    }

    pub fn primitive(
        &mut self,
        primitive: &'static Primitive,
        mut args: Vec<Value>,
        path: &mut Path,
    ) -> Value {
        self.spell_out(primitive, &mut args, path);
        // An array is the same whether or not its items are boxed.
        match rules::on_boxed(primitive.symbol) {
            Some("boxed" | "unboxed") => return args[0],
            Some(symbol) if let Some(it) = Primitive::any(symbol) => {
                return self.primitive(it, args, path);
            }
            _ => {}
        }
        if self.comparison.witness.reorders_sums
            && let Some(sum) = self.ledger.terms.sum(primitive.symbol, &args)
        {
            return sum;
        } else if self.comparison.witness.reorders_sums
            && let (Some([mul, add, rem]), &[a, b, c, m]) =
                (rules::reduced(primitive.symbol), &args[..])
        {
            let product = self.ledger.perform(Action::Compute(mul), vec![a, b], path.when);
            let sum = self.ledger.terms.sum(add, &[product, c]).unwrap_or(JUNK);
            return self.ledger.perform(Action::Compute(rem), vec![sum, m], path.when);
        } else if self.comparison.witness.evaluates
            && let Some(result) = self.evaluated(primitive, &args, path)
        {
            return result;
        }
        if self.comparison.witness.remakes_arrays
            && matches!(primitive.symbol, "array.measure" | "array.peek")
        {
            return self.harmless(primitive.symbol, args, path);
        }
        let meaning = rules::meaning(primitive.symbol).map_or(primitive.symbol, |rule| rule.0);
        let terms = &mut self.ledger.terms;
        let (known, result) = terms.on_array(meaning, &args, self.comparison.witness.evaluates);
        let (here, others) =
            (terms.diagrams.and(path.when, known), terms.diagrams.without(path.when, known));
        if here == FALSE {
            return self.opaque_primitive(primitive, args, path);
        } else if others == FALSE {
            return terms.diagrams.simplify(result, here);
        }
        let mut rest = Path { when: others, ..path.clone() };
        let other = self.opaque_primitive(primitive, args, &mut rest);
        let diagrams = &mut self.ledger.terms.diagrams;
        (path.when, path.world) =
            (diagrams.or(here, rest.when), diagrams.choose(known, path.world, rest.world));
        diagrams.choose(known, result, other)
    }

    fn opaque_primitive(
        &mut self,
        primitive: &'static Primitive,
        args: Vec<Value>,
        path: &mut Path,
    ) -> Value {
        if rules::is_guard(primitive.symbol) {
            return EITHER;
        } else if let Some((first, second)) = rules::combined(primitive.symbol) {
            let between = self.ledger.perform(Action::Compute(first), args, path.when);
            return self.ledger.perform(Action::Compute(second), vec![between], path.when);
        }
        let (meaning, bounds) = match rules::meaning(primitive.symbol) {
            Some(rule) => rule,
            None if primitive.is_function() => (primitive.symbol, Bounds::Any),
            None => return self.effect(path, Action::Primitive(primitive.symbol), &args),
        };
        let result = self.ledger.perform(Action::Compute(meaning), args, path.when);
        if bounds == Bounds::Any {
            return result;
        }
        let is_told = bounds != Bounds::Reported || self.tells_bounds;
        let inside =
            if is_told { self.ledger.terms.ask(result, Question::InBounds) } else { FALSE };
        match bounds {
            Bounds::Proved => self.ledger.rely(path.when, inside, "the index may be out of bounds"),
            Bounds::Tested => path.when = self.ledger.terms.diagrams.and(path.when, inside),
            _ => {
                let outside = self.ledger.terms.diagrams.without(TRUE, inside);
                let when = self.ledger.terms.diagrams.and(path.when, outside);
                if when != FALSE {
                    let report =
                        self.ledger.perform(Action::Report, vec![path.world, result], when);
                    path.world = self.ledger.terms.diagrams.choose(outside, report, path.world);
                }
            }
        }
        result
    }
}
