//! The definitions of Lean's library that get another body. `lean/tests/conformance/Replaced.lean` proves each
//! formula equal to its definition.
//!
//! The functions on lists become primitives or `loops`, whose meaning the passes know. Lean defines the signed operations of
//! `BitVec` through `Int`; their bodies here use only `Nat`, which machine words can hold.

use super::loops::Loop;
use super::selection::{Selection, Source};
use crate::primitive::{Fold, Primitive};
use crate::ssa::{Atom, End, FnId, Function, Label, Mode, Op, Type};
use lungo_ir::code::{Decl, DeclId, Def};

/// A function of one block, whose primitives borrow their operands.
struct Formula {
    function: Function,
    /// The references that it holds.
    held: Vec<Atom>,
}

impl Formula {
    fn call(&mut self, symbol: &str, args: [Atom; 2]) -> Option<Atom> {
        let primitive = Primitive::any(symbol)?;
        let ty = primitive.result.scalar().unwrap_or(Type::TObject);
        let result =
            self.function.compute(Label::ENTRY, Op::Primitive(primitive), args.to_vec(), ty);
        self.held.push(result);
        Some(result)
    }

    /// Starts a loop that takes over `args`, with nothing gathered.
    fn run(&mut self, id: FnId, args: [Atom; 2]) -> Atom {
        for arg in args {
            match self.held.iter().position(|&it| it == arg) {
                Some(at) => drop(self.held.remove(at)),
                None => self.function.run(Label::ENTRY, Op::INC, vec![arg]),
            }
        }
        let args = [&args[..], &[Atom::UNIT]].concat();
        self.function.compute(Label::ENTRY, Op::Call(id), args, Type::TObject)
    }

    fn nat(&mut self, operation: &str, a: Atom, b: Atom) -> Option<Atom> {
        self.call(&format!("lean_nat_{operation}"), [a, b])
    }

    fn power(&mut self, exponent: Atom) -> Option<Atom> {
        self.nat("pow", Atom::Tagged(2), exponent)
    }

    /// `x` modulo `2 ^ width`. Where that changes nothing, it still tells later passes the width.
    fn cut(&mut self, x: Atom, width: Atom) -> Option<Atom> {
        let modulus = self.power(width)?;
        self.nat("mod", x, modulus)
    }

    /// `ones` if the top bit of `x` is set, and else zero.
    fn if_negative(&mut self, x: Atom, width: Atom, ones: Atom) -> Option<Atom> {
        let top = self.nat("sub", width, Atom::Tagged(1))?;
        let sign = self.nat("shiftr", x, top)?;
        self.nat("mul", sign, ones)
    }

    /// Flipping the top bits gives the order of unsigned numbers.
    fn compare(&mut self, operation: &str, width: Atom, operands: [Atom; 2]) -> Option<Atom> {
        let top = self.nat("sub", width, Atom::Tagged(1))?;
        let half = self.power(top)?;
        let [a, b] = operands.map(|x| self.nat("lxor", x, half).and_then(|x| self.cut(x, width)));
        self.nat(operation, a?, b?)
    }

    fn shift_right(&mut self, width: Atom, x: Atom, by: Atom) -> Option<Atom> {
        let modulus = self.power(width)?;
        let ones = self.nat("sub", modulus, Atom::Tagged(1))?;
        let mask = self.if_negative(x, width, ones).and_then(|it| self.cut(it, width))?;
        let positive = self.nat("lxor", x, mask)?;
        let shifted = self.nat("shiftr", positive, by)?;
        self.nat("lxor", shifted, mask)
    }

    fn extend(&mut self, width: Atom, new_width: Atom, x: Atom) -> Option<Atom> {
        let (old, new) = (self.power(width)?, self.power(new_width)?);
        let ones = self.nat("sub", new, old)?;
        let high = self.if_negative(x, width, ones)?;
        self.nat("add", x, high).and_then(|sum| self.cut(sum, new_width))
    }
}

/// The body for the declaration `id`, if it gets another. `function` has its signature, and nothing else.
pub fn replacement(selection: &mut Selection, id: DeclId, function: &Function) -> Option<Function> {
    let decl = selection.decl(id);
    (decl.module.starts_with("Init.Data.")
        && matches!(decl.name.split('.').next(), Some("List" | "BitVec")))
    .then_some(())?;
    let params = Vec::from_iter(function.params().iter().copied().map(Atom::Var));
    let owned = params.iter().zip(&function.modes).filter(|it| *it.1 == Mode::Own).map(|it| *it.0);
    let mut formula = Formula { function: function.clone(), held: owned.collect() };
    let result = match (decl.name.as_str(), &params[..]) {
        ("List.reverseAux._redArg", &[list, tail]) if formula.held.len() == 2 => {
            formula.held.clear();
            formula.call("list.reverse_onto", [list, tail])
        }
        ("List.zipIdxTR._redArg", &[list, first]) => {
            Some(formula.run(selection.request(Source::Loop(id, Loop::Numbered)), [list, first]))
        }
        ("BitVec.slt", &[width, x, y]) => formula.compare("dec_lt", width, [x, y]),
        ("BitVec.sle", &[width, x, y]) => formula.compare("dec_le", width, [x, y]),
        ("BitVec.sshiftRight", &[width, x, by]) => formula.shift_right(width, x, by),
        ("BitVec.signExtend", &[width, new_width, x]) => formula.extend(width, new_width, x),
        _ => None,
    }?;
    let Formula { mut function, held } = formula;
    held.into_iter()
        .filter(|&it| it != result)
        .for_each(|it| function.run(Label::ENTRY, Op::DEC, vec![it]));
    function.blocks[Label::ENTRY].end = End::Return(vec![result]);
    Some(function)
}

/// Appends the primitive that does the work of a call of `decl`, if that makes a range.
pub fn range(function: &mut Function, at: Label, decl: &Decl, args: &[Atom]) -> Option<Atom> {
    let is_range = matches!(decl.name.as_str(), "List.range" | "List.finRange");
    let (true, [param], &[end]) =
        (is_range && decl.module.starts_with("Init.Data."), &decl.params[..], args)
    else {
        return None;
    };
    let op = Op::Primitive(Primitive::any("list.range")?);
    let list = function.compute(at, op, vec![end, Atom::UNIT], Type::TObject);
    if !param.borrowed {
        function.run(at, Op::DEC, vec![end]);
    }
    Some(list)
}

/// Appends the product that does the work of a call of `decl`, if that squares an `Int`. `Int.pow` branches on the sign.
pub fn square(function: &mut Function, at: Label, decl: &Decl, args: &[Atom]) -> Option<Atom> {
    let is_power = decl.name == "Int.pow" && decl.module.starts_with("Init.Data.");
    let (true, [param, _], &[base, Atom::Tagged(2)]) = (is_power, &decl.params[..], args) else {
        return None;
    };
    let op = Op::Primitive(Primitive::any("lean_int_mul")?);
    let square = function.compute(at, op, vec![base, base], Type::TObject);
    if !param.borrowed {
        function.run(at, Op::DEC, vec![base]);
    }
    Some(square)
}

/// Whether the declaration `id` is Lean's `Array.toList`.
pub fn lists_elements(selection: &Selection, id: DeclId) -> bool {
    let decl = selection.decl(id);
    let Def::Extern(external) = &decl.def else { return false };
    Primitive::named(&external.symbol).is_some_and(|it| it.fold() == Some(Fold::ListOfArray))
        && external.toolchain
        && !selection.foreign.contains(&id)
        && matches!(&decl.params[..], [_, array] if !array.borrowed)
}

/// Appends a loop that does what that declaration does to `array`.
pub fn elements(
    selection: &mut Selection,
    function: &mut Function,
    at: Label,
    id: DeclId,
    array: Atom,
) -> Atom {
    let op = Op::Call(selection.request(Source::Loop(id, Loop::Elements)));
    let list = function.compute(at, op, vec![array, Atom::Tagged(0), Atom::UNIT], Type::TObject);
    function.run(at, Op::DEC, vec![array]);
    list
}
