//! Each case is three programs in one text. Lines with `<` are only in the old one, those with `+` only in a
//! sound new one, those with `-` only in a faulty new one, and those with `>` in both new ones. The checker
//! accepts all three. What needs a witness is tested in `forged`, on the passes' snapshots, and by the audit's mutants.

use super::Verdict;
use crate::check;
use crate::ssa::{Witness, parse};

/// The verdicts on the new program that has the lines with `mark`.
fn verdicts(text: &str, mark: char) -> Vec<Verdict> {
    let version = |marks: &[char]| {
        let lines = text.lines().map(str::trim).map(|line| line.trim_start_matches(marks));
        let lines: Vec<_> = lines.filter(|line| !line.starts_with(['<', '>', '+', '-'])).collect();
        let program = parse::program(&lines.join("\n"));
        check::program(&program).unwrap_or_else(|failure| panic!("{failure}"));
        program
    };
    let (old, new) = (version(&['<']), version(&['>', mark]));
    let evaluates = text.contains("\"evaluated\"");
    let witness = Witness { evaluates, merges_writes: evaluates, ..Witness::default() };
    super::program(&old, &new, &witness).map(|(_, verdict)| verdict).collect()
}

#[track_caller]
fn tells(reason: &str, text: &str) {
    assert_eq!(verdicts(text, '+'), []);
    let found = verdicts(text, '-');
    assert!(matches!(&found[..], [Verdict::Differs(it)] if it.ends_with(reason)), "{found:?}");
}

/// The head of a function of a lent `x0` and `x1` and a byte `x2`.
const HEAD: &str =
    "f0 = entry \"test\" (lent, lent, own) -> (tobj)\nb0(x0: tobj, x1: tobj, x2: u8)";

#[track_caller]
fn in_body(body: &str) {
    tells("the old code does not do that here", &format!("{HEAD}\n{body}"));
}

/// The same, after a pass that works out literals.
#[track_caller]
fn in_evaluated(body: &str) {
    tells(
        "the old code does not do that here",
        &format!("{}\n{body}", HEAD.replace("test", "evaluated")),
    );
}

#[test]
fn operands_and_constants_count() {
    in_body(
        "< x3: tobj = lean_nat_sub x0 x1
         + x3: tobj = lean_nat_sub x0 x1
         - x3: tobj = lean_nat_sub x1 x0
         > rare
         return x3",
    );
    in_body("< return #1 \n > x3: tobj = box[u8] 1:u8 \n + return x3 \n - return #2");
}

#[test]
fn a_field_is_what_the_object_was_built_from() {
    in_body(
        "< inc x0
         < inc x1
         < x3: obj = alloc[0/2] x0 x1
         < x4: tobj = field[1] x3
         < inc x4
         < dec x3
         < return x4
         + inc x1
         + return x1
         - inc x0
         - return x0",
    );
}

#[test]
fn each_input_takes_its_own_arm() {
    let arms = "b1() \n return #1 \n b2() \n return #2";
    for faulty in ["switch x2 0/0:b2 1/0:b1", "switch 1:u8 0/0:b1 1/0:b2"] {
        in_body(&format!(
            "< switch x2 0/0:b1 1/0:b2 \n + switch x2 1/0:b2 else:b1 \n - {faulty} \n {arms}"
        ));
    }
}

#[test]
fn effects_keep_their_number_and_order() {
    let [first, second] = ["x3: tobj = call[f1] x0", "x4: tobj = call[f1] x1"];
    let callee = "f1 = inner \"acts\" (lent) -> (tobj) \n b0(x0: tobj) \n return #0";
    for faulty in [format!("- {second} \n - {first} \n - dec x4"), format!("- {first}")] {
        in_body(&format!(
            "< {first} \n < {second} \n < dec x4
             + {first} \n + x5: tobj = call[f1] x1 \n + dec x5
             {faulty} \n return x3 \n {callee}"
        ));
    }
}

#[test]
fn the_quick_way_and_the_general_way_must_both_be_right() {
    let text = |quick: &str, general: &str| {
        format!(
            "> x3: u8 = all_odd x0 x1
             > switch x3 0/0:b1 1/0:b2
             > b2()
             > x4: usize = untag x0
             > x5: usize = untag x1
             + x6: usize = nat.div x4 x5
             - x6: usize = {quick} x4 x5
             > x7: tobj = tag x6
             > return x7
             > b1()
             < x8: tobj = lean_nat_div x0 x1
             + x8: tobj = lean_nat_div x0 x1
             - x8: tobj = {general} x0 x1
             return x8"
        )
    };
    in_body(&text("nat.mod", "lean_nat_div"));
    in_body(&text("nat.div", "lean_nat_mod"));
}

#[test]
fn a_loop_stays_a_loop() {
    tells(
        "a turn of a loop has come to need stack",
        "f0 = entry \"test\" (own) -> (u8)
         b0(x0: u8)
           x1: u8 = call[f1] x0
           return x1
         f1 = inner \"loop\" (own) -> (u8)
         b0(x0: u8)
         > rare
         < become[f1] x0
         + become[f1] x0
         - x1: u8 = call[f1] x0
         - return x1",
    );
}

/// A program whose `f1` is a loop with this body.
fn in_loop(body: &str) {
    let head =
        "f0 = entry \"test\" (lent) -> (u8) \n b0(x0: tobj) \n x1: u8 = call[f1] x0 \n return x1
                f1 = inner \"loop\" (lent) -> (u8) \n b0(x0: tobj)";
    tells("a turn of a loop has come to need stack", &format!("{head}\n{body}"));
}

#[test]
fn both_copies_of_a_loop_stay_loops() {
    for (quick, general) in [(1, 2), (2, 1)] {
        for after in ["", "- rare"] {
            in_loop(&format!(
                "< become[f1] x0
                 > x1: u8 = all_odd x0
                 > switch x1 0/0:b{general} 1/0:b{quick}
                 > b1()
                 > become[f1] x0
                 > b2()
                 + become[f1] x0
                 - x2: u8 = call[f1] x0
                 {after}
                 - return x2"
            ));
        }
    }
}

#[test]
fn only_a_number_to_release_keeps_a_turn_from_being_one() {
    in_loop(
        "x1: tobj = lean_nat_sub x0 #1
         x2: u8 = all_odd x1
         switch x2 0/0:b1 1/0:b2
         b1()
         x3: u8 = call[f1] x1
         dec x1
         return x3
         b2()
         > x4: u8 = all_odd x0
         > switch x4 0/0:b3 1/0:b4
         > b3()
         + become[f1] x1
         - x5: u8 = call[f1] x1
         - return x5
         > b4()
         become[f1] x1",
    );
}

#[test]
fn an_entry_point_keeps_its_signature() {
    tells(
        "what is called from outside has another signature",
        "< f0 = entry \"test\" (lent) -> (tobj)
         + f0 = entry \"test\" (lent) -> (tobj)
         - f0 = entry \"test\" (own) -> (tobj)
         b0(x0: tobj)
         - dec x0
         return #0",
    );
}

#[test]
fn a_new_constant_does_not_read_itself() {
    let found = verdicts(
        "f0 = entry \"test\" () -> (u8)
         b0()
         < x0: u8 = call[f0]
         - x0: u8 = constant[f1]
           return x0
         - f1 = constant \"test\" () -> (u8)
         - b0()
         - x0: u8 = call[f0]
         - return x0",
        '-',
    );
    assert_eq!(found, [Verdict::Differs("a constant reads itself".into())]);
}

#[test]
fn a_function_that_is_too_intricate_is_not_accepted() {
    // The condition of each block has one test more than that of the last.
    let steps = (1..1500).map(|step| {
        let (test, stop, next) = (2 + step, 2 * step - 1, 2 * step);
        format!(
            "x{test}: u8 = lean_nat_dec_eq x0 #{step} \n switch x{test} 0/0:b{next} 1/0:b{stop}
             b{stop}() \n return #0 \n b{next}() \n"
        )
    });
    let text = format!("{HEAD}\n{} < return #1 \n - return #2", String::from_iter(steps));
    assert_eq!(verdicts(&text, '-'), [Verdict::Undecided]);
}

#[test]
fn a_literal_is_what_the_old_code_computes() {
    in_evaluated("< x3: tobj = lean_nat_sub #3 #5 \n < return x3 \n + return #0 \n - return #2");
    in_evaluated(
        "< x3: u8 = lean_uint8_shift_left 3:u8 15:u8 \n < x4: tobj = box[u8] x3 \n < return x4
         + return #128 \n - return #0",
    );
}

#[test]
fn an_array_has_the_elements_that_were_put_there() {
    in_evaluated(
        "< x3: obj = lean_mk_empty_array_with_capacity #2 \n < x4: obj = lean_array_push x3 #7
         < x5: obj = lean_array_push x4 #8 \n + x5: obj = array #7 #8 \n - x5: obj = array #8 #7 \n return x5",
    );
    in_body(
        "< x3: obj = array #7 #8 \n < x4: obj = lean_array_set x3 #1 #9 \n < x5: tobj = lean_array_fget x4 #1
         < dec x4 \n < return x5 \n + return #9 \n - return #8",
    );
}

#[test]
fn only_a_write_that_is_overwritten_may_go() {
    in_evaluated(
        "inc x0 \n x3: obj = lean_array_fset x0 #4 #1 \n < x4: obj = lean_array_fset x3 x1 #0
         < x5: obj = lean_array_fset x4 x1 #2 \n + x5: obj = lean_array_fset x3 x1 #2
         - x5: obj = lean_array_fset x3 #4 #2 \n return x5",
    );
}
