//! Finds the iterations (*turns*) of a loop that need no poll, because the size of data in memory bounds how many can
//! run in a row.
//!
//! Such a turn takes a fixed time and allocates nothing. It also makes progress on one parameter: it replaces the
//! parameter by one of its fields, or moves it up or down by a constant. A parameter that is moved must
//! just have been used as an index, or found to be less than a small literal. All of a loop's unpolled turns must make
//! the same kind of progress on the same parameter.

use crate::primitive::Arithmetic;
use crate::ssa::{Atom, Block, End, FnId, Function, Inst, Label, Op, Table, Type, Var};

/// With a larger step, a machine word could wrap round to an index that it has already had.
const MAX_STEP: u64 = 1 << 16;

/// What a variable is, in terms of one of the function's parameters.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    /// It is the parameter plus this constant.
    Plus(i64),
    /// It is a number that is at least the parameter minus some constant.
    AtLeast,
    /// It is a field of the parameter, at any depth.
    Inside,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Up,
    Down,
    Inwards,
}

type Relations = Table<Var, Option<(usize, Relation)>>;

fn is_brief(op: &Op) -> bool {
    match op {
        Op::Primitive(primitive) => primitive.is_brief(),
        Op::Box(ty) => matches!(ty, Type::U8 | Type::U16),
        Op::Unbox(ty) => ty.is_scalar(),
        Op::Field(_) | Op::Scalar(_) | Op::Parts(..) | Op::Is { .. } => true,
        Op::OnDigits(_) | Op::Resize => true,
        Op::Inc(..) | Op::Dec(_) | Op::Release { .. } | Op::Uncounted => true,
        Op::AllOdd | Op::Ready(_) | Op::Fits | Op::Untag | Op::Tag | Op::Chance(_) => true,
        // A constant is computed only once, and that computation has polls of its own.
        Op::Constant(_) => true,
        _ => false,
    }
}

fn relation(inst: &Inst, known: &Relations) -> Option<(usize, Relation)> {
    use Relation::*;
    let of = |at: usize| known[inst.args.get(at)?.var()?];
    let step = match inst.args.get(1) {
        Some(&Atom::Num(_, step @ ..MAX_STEP)) => Some(step as i64),
        _ => None,
    };
    let Op::Primitive(primitive) = inst.op else {
        return match inst.op {
            Op::Tag | Op::Untag => of(0),
            Op::Field(_) => {
                of(0).filter(|it| matches!(it.1, Plus(0) | Inside)).map(|it| (it.0, Inside))
            }
            _ => None,
        };
    };
    let (operation, is_natural) = primitive.on_index()?;
    match (operation, of(0).or(of(1).filter(|_| is_natural && operation == Arithmetic::Add))?, step)
    {
        (Arithmetic::Add, (place, Plus(more)), Some(step)) => Some((place, Plus(more + step))),
        (Arithmetic::Sub, (place, Plus(more)), Some(step)) => Some((place, Plus(more - step))),
        (Arithmetic::Add, (place, Plus(_) | AtLeast), _) if is_natural => Some((place, AtLeast)),
        _ => None,
    }
}

/// The arm of the branch that ends `block` in which a number is less than a small literal, and what that number is.
fn short_bound(block: &Block, known: &Relations) -> Option<(Label, (usize, Relation))> {
    let (End::Switch(switch), test) = (&block.end, block.insts.last()?) else { return None };
    let (Op::Primitive(primitive), &[Atom::Var(number), Atom::Num(_, ..MAX_STEP)]) =
        (&test.op, &test.args[..])
    else {
        return None;
    };
    (primitive.on_index()?.0 == Arithmetic::Lt && switch.on == Atom::Var(test.outs[0]))
        .then_some(())?;
    Some((switch.arms.iter().find(|arm| arm.0.tag == 1)?.1, known[number]?))
}

/// Indices, each as the place of a parameter and its relation to that.
type Indices = Vec<(usize, Relation)>;

/// Whether the turn that ends each block needs no poll. `order` is [`Function::order`].
pub fn bounded_turns(function: &Function, id: FnId, order: &[Label]) -> Table<Label, bool> {
    let mut bounded = function.blocks.beside(false);
    if function.tail_callees().next().is_none() || function.tail_callees().any(|it| it != id) {
        return bounded;
    }
    let mut known: Relations = function.vars.beside(None);
    for (place, &param) in function.params().iter().enumerate() {
        known[param] = Some((place, Relation::Plus(0)));
    }
    // Whether all paths to a block are brief, and the indices that they have all used.
    let mut before: Table<Label, Option<(bool, Indices)>> = function.blocks.beside(None);
    let mut turns = Vec::new();
    for &label in order {
        let block = &function.blocks[label];
        let (mut brief, mut indices) = before[label].take().unwrap_or((true, Vec::new()));
        for inst in &block.insts {
            brief &= is_brief(&inst.op);
            if let (true, &[out]) = (brief, &inst.outs[..]) {
                known[out] = relation(inst, &known);
            }
            if let (true, Op::Primitive(primitive)) = (brief, &inst.op) {
                let index = primitive.index().and_then(|at| known[inst.args[at].var()?]);
                indices
                    .extend(index.filter(|it| it.1 != Relation::Inside && !indices.contains(it)));
            }
        }
        let below = short_bound(block, &known);
        for next in block.end.successors() {
            let mut indices = indices.clone();
            indices.extend(below.filter(|it| it.0 == next).map(|it| it.1));
            let (all_brief, common) = before[next].get_or_insert_with(|| (brief, indices.clone()));
            *all_brief &= brief;
            common.retain(|index| indices.contains(index));
        }
        for (place, arg) in
            block.end.args().iter().enumerate().filter(|_| brief && block.end.callee().is_some())
        {
            let mut used = indices.iter().filter(|index| index.0 == place).map(|index| index.1);
            let progress = match arg.var().and_then(|var| known[var]).filter(|it| it.0 == place) {
                Some((_, Relation::Inside)) => Progress::Inwards,
                Some((_, Relation::Plus(1..))) if used.next().is_some() => Progress::Up,
                Some((_, Relation::Plus(..=-1))) if used.any(|it| it != Relation::AtLeast) => {
                    Progress::Down
                }
                _ => continue,
            };
            turns.push((label, (place, progress)));
        }
    }
    if let Some(&(_, measure)) = turns.first() {
        turns.iter().filter(|turn| turn.1 == measure).for_each(|turn| bounded[turn.0] = true);
    }
    bounded
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ssa::parse;

    /// How many turns need no poll, in a loop of the object `x0` and the words `x1` and `x2`.
    fn unpolled(body: &str) -> usize {
        let program = parse::program(&format!(
            "f0 = inner \"loop\" (lent, own, own) -> (u8) \n b0(x0: tobj, x1: usize, x2: usize) \n {body}"
        ));
        let function = &program.functions[FnId(0)];
        bounded_turns(function, FnId(0), &function.order()).values().filter(|&&it| it).count()
    }

    #[test]
    fn a_turn_must_move_on_what_it_has_used() {
        let read = "x3: tobj = lean_array_uget_borrowed x0 x1";
        let turn = |step: &str| format!("x4: usize = {step} \n become[f0] x0 x4 x2");
        assert_eq!(unpolled(&format!("{read} \n {}", turn("lean_usize_add x1 1:usize"))), 1);
        assert_eq!(unpolled(&format!("{read} \n {}", turn("lean_usize_sub x1 2:usize"))), 1);
        for step in [
            "lean_usize_add x1 0:usize",
            "lean_usize_add x1 x2",
            "lean_usize_add x2 1:usize",
            "nat.sub x1 1:usize",
        ] {
            assert_eq!(unpolled(&format!("{read} \n {}", turn(step))), 0, "{step}");
        }
        assert_eq!(unpolled(&turn("lean_usize_add x1 1:usize")), 0);
        assert_eq!(unpolled("x3: tobj = field[1] x0 \n become[f0] x3 x1 x2"), 1);
    }

    #[test]
    fn a_turn_that_allocates_or_may_take_long_polls() {
        for work in [
            "obj = alloc[0/1] #0",
            "tobj = box[u64] 1:u64",
            "u8 = lean_nat_dec_lt x0 x0",
            "u8 = call[f0] x0 x1 x2",
        ] {
            assert_eq!(
                unpolled(&format!("x3: tobj = field[1] x0 \n x4: {work} \n become[f0] x3 x1 x2")),
                0,
                "{work}"
            );
        }
    }

    #[test]
    fn turns_that_undo_each_other_are_not_both_unpolled() {
        let body = "x3: u8 = lean_byte_array_uget x0 x1 \n switch x3 0/0:b1 1/0:b2
                    b1() \n x4: usize = lean_usize_add x1 1:usize \n become[f0] x0 x4 x2
                    b2() \n x5: usize = lean_usize_sub x1 1:usize \n become[f0] x0 x5 x2";
        assert_eq!(unpolled(body), 1);
    }

    #[test]
    fn a_small_literal_bounds_only_the_arm_below_it() {
        let counted = |bound: u64, arms: &str| {
            unpolled(&format!(
                "x3: u8 = nat.lt x1 {bound}:usize \n switch x3 {arms} \n b1() \n return x3
                 b2() \n x4: usize = nat.add x1 1:usize \n become[f0] x0 x4 x2"
            ))
        };
        assert_eq!(
            [
                counted(8, "0/0:b1 1/0:b2"),
                counted(8, "1/0:b1 0/0:b2"),
                counted(1 << 30, "0/0:b1 1/0:b2")
            ],
            [1, 0, 0]
        );
    }
}
