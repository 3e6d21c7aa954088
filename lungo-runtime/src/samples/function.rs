//! Functions among the inputs. The worker's `Sample/Lambda.lean` has their grammar.

use std::sync::Arc;

use dashu_int::IBig;

use super::read::Reader;
use super::{Shape, Width};
use crate::object::{Closure, Int, Nat, Own, Shared};

enum Body {
    If(Number, Number, Box<Body>, Box<Body>),
    Param(usize),
    Number(Number),
    Value(Shared),
}

enum Number {
    Literal(IBig),
    /// The size of a parameter of this shape.
    Param(usize, Shape),
    Op(fn(IBig, IBig) -> IBig, Box<Number>, Box<Number>),
}

impl Reader {
    #[inline]
    pub fn function(&mut self, params: &[usize], result: Shape) -> Own {
        self.expect("(fun");
        (0..params.len()).for_each(|index| self.expect(&format!(" x{index}")));
        self.expect(" => ");
        let body = self.body(params, result);
        self.expect(")");
        curried(Arc::new(body), Vec::new(), params.len())
    }

    #[inline]
    fn body(&mut self, params: &[usize], result: Shape) -> Body {
        if self.eat("if ") {
            let left = self.sum(params);
            self.expect(" ≤ ");
            let right = self.sum(params);
            self.expect(" then ");
            let yes = self.body(params, result);
            self.expect(" else ");
            Body::If(left, right, yes.into(), self.body(params, result).into())
        } else if matches!(result, Shape::Nat) {
            Body::Number(self.sum(params))
        } else if self.eat("x") {
            Body::Param(self.number())
        } else {
            Body::Value(self.value(result).share())
        }
    }

    #[inline]
    fn sum(&mut self, params: &[usize]) -> Number {
        let mut sum = self.atom(params);
        loop {
            let op: fn(IBig, IBig) -> IBig = match () {
                () if self.eat(" + ") => |a, b| a + b,
                () if self.eat(" * ") => |a, b| a * b,
                () if self.eat(" % ") => |a, b| a % b,
                () => return sum,
            };
            sum = Number::Op(op, sum.into(), self.atom(params).into());
        }
    }

    #[inline]
    fn atom(&mut self, params: &[usize]) -> Number {
        if !self.eat("x") {
            return Number::Literal(self.number());
        }
        let index: usize = self.number();
        let _ = self.eat(".toNat") || self.eat(".natAbs");
        Number::Param(index, self.table[params[index]])
    }
}

/// A closure that has `taken` and waits for the rest of `arity` arguments, one at a time.
#[inline]
fn curried(body: Arc<Body>, taken: Vec<Shared>, arity: usize) -> Own {
    if taken.len() == arity {
        return body.on(&taken);
    }
    Own::<Closure>::from_fn(move |[next]: [Own; 1]| {
        curried(body.clone(), [&taken[..], &[next.share()]].concat(), arity)
    })
    .any()
}

impl Body {
    #[inline]
    fn on(&self, args: &[Shared]) -> Own {
        match self {
            Body::If(left, right, yes, _) if left.on(args) <= right.on(args) => yes.on(args),
            Body::If(.., no) => no.on(args),
            Body::Param(index) => args[*index].lend().to_own(),
            Body::Number(number) => Own::<Nat>::normalized(number.on(args)).any(),
            Body::Value(value) => value.lend().to_own(),
        }
    }
}

impl Number {
    #[inline]
    fn on(&self, args: &[Shared]) -> IBig {
        match self {
            Number::Literal(number) => number.clone(),
            Number::Op(op, left, right) => op(left.on(args), right.on(args)),
            // SAFETY: Lean calls the function with arguments of its parameters' shapes.
            Number::Param(index, shape) => unsafe {
                let arg = args[*index].lend();
                match shape {
                    Shape::Nat => arg.cast::<Nat>().wide().into_owned(),
                    Shape::Int => arg.cast::<Int>().wide().into_owned().into_parts().1.into(),
                    Shape::Unsigned(width) => width.unbox(arg.raw()).into(),
                    Shape::Char => Width::U32.unbox(arg.raw()).into(),
                    _ => arg.tag().into(),
                }
            },
        }
    }
}
