//! Loops that take the place of functions of Lean's library, because `fuse` can join them with their neighbours.
//! `lean/tests/conformance/Replaced.lean` has each in Lean, and proves it equal to the definition.

use crate::ssa::{FnId, Function, Op, parse};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Loop {
    /// `Array.toList`, from an index on.
    Elements,
    /// `List.zipIdx`.
    Numbered,
}

const ELEMENTS: &str = "
    f0 = inner loop (lent, own, own) -> (tobj)
    b0(x0: obj, x1: tagged, x2: tobj)
      x3: tagged = lean_array_get_size x0
      x4: u8 = lean_nat_dec_lt x1 x3
      switch x4 0/0:b1 1/0:b2
    b1()
      x5: tobj = list.reverse_onto x2 #0
      return x5
    b2()
      x6: tobj = lean_array_fget x0 x1
      x7: tagged = lean_nat_add x1 #1
      x8: obj = alloc[1/2] x6 x2
      x9: tobj = call[f0] x0 x7 x8
      return x9";

const NUMBERED: &str = "
    f0 = inner loop (own, own, own) -> (tobj)
    b0(x0: tobj, x1: tobj, x2: tobj)
      switch x0 0/0:b1 1/2:b2
    b1()
      dec x1
      x3: tobj = list.reverse_onto x2 #0
      return x3
    b2()
      x4: tobj = field[0] x0
      x5: tobj = field[1] x0
      x6: tobj = open[2|0.1] x0 x4 x5
      x7: tobj = lean_nat_add x1 #1
      x8: obj = alloc[0/2] x4 x1
      x9: obj = reuse[1/2] x6 x8 x2
      x10: tobj = call[f0] x5 x7 x9
      return x10";

impl Loop {
    /// The loop as the function `id`, which is part of the declaration `name`.
    pub fn function(self, name: &str, id: FnId) -> Function {
        let text = match self {
            Loop::Elements => ELEMENTS,
            Loop::Numbered => NUMBERED,
        };
        let mut function = parse::program(text).functions[FnId(0)].clone();
        let insts = function.blocks.values_mut().flat_map(|block| &mut block.insts);
        insts.filter(|inst| inst.op == Op::Call(FnId(0))).for_each(|inst| inst.op = Op::Call(id));
        Function { name: name.to_owned(), ..function }
    }
}
