//! Finds the loop behind `List.range` and `List.finRange` by what it does, and calls a primitive in its place.

use crate::primitive::Primitive;
use crate::ssa::{End, FnId, Function, Label, Mode, Op, Type};

/// The text of that loop, from its first block on, if it is the function `id`.
fn text(id: FnId) -> String {
    format!(
        "\
b0(x0: tobj, x1: tobj)
  x2: u8 = lean_nat_dec_eq x0 #0
  switch x2 1/0:b1 0/0:b2
b1()
  dec x0
  return x1
b2()
  x3: tobj = lean_nat_sub x0 #1
  dec x0
  inc x3
  x4: obj = alloc[1/2] x3 x1
  x5: tobj = call[{id}] x3 x4
  return x5
"
    )
}

/// `function` is to have the number `id`.
pub fn replace(function: &mut Function, id: FnId) {
    let is_alike =
        function.modes == [Mode::Own; 2] && function.blocks.len() == 3 && function.vars.len() == 6;
    if let Some(range) = Primitive::any("list.range")
        .filter(|_| is_alike && function.to_string().ends_with(&text(id)))
    {
        *function = Function::new(&function.name, function.role, function.results.clone());
        let args = Vec::from([Type::TObject; 2].map(|ty| function.new_param(ty, Mode::Own)));
        let list =
            function.compute(Label::ENTRY, Op::Primitive(range), args.clone(), Type::TObject);
        function.run(Label::ENTRY, Op::DEC, vec![args[0]]);
        function.blocks[Label::ENTRY].end = End::Return(vec![list]);
    }
}
