//! Each case is two programs in one text: lines with `+` are only in the sound one, and lines with `-` only
//! in the faulty one. The checker must accept the first, and give the stated reason for the second.

use crate::frame::{Exit, Poll};
use crate::ssa::{Var, parse};

#[track_caller]
fn tells(reason: &str, text: &str) {
    let version = |keep: char, omit: char| {
        let lines = text.lines().map(str::trim).filter(|line| !line.starts_with(omit));
        let text: Vec<_> = lines.map(|line| line.strip_prefix(keep).unwrap_or(line)).collect();
        super::program(&parse::program(&text.join("\n"))).map_err(|failure| failure.to_string())
    };
    assert_eq!(version('+', '-'), Ok(()));
    let found = version('-', '+').expect_err("the fault is missed");
    assert!(found.ends_with(reason), "{found}");
}

/// [`tells`] for the body of a function of an owned `x0`, a lent `x1` and a byte `x2`.
#[track_caller]
fn in_body(reason: &str, body: &str) {
    let head = "f0 = entry \"test\" (own, lent, own) -> (tobj)\nb0(x0: tobj, x1: tobj, x2: u8)";
    tells(reason, &format!("{head}\n{body}"));
}

#[test]
fn an_exit_releases_what_is_held_and_no_poll_may_be_missing() {
    let program = parse::program(
        "f0 = entry \"main\" (own) -> (tobj)
         b0(x0: tobj)
           x1: tobj = call[f1] x0 #0 #0
           return x1
         f1 = inner \"walk\" (own, chain, chain) -> (tobj)
         b0(x0: tobj, x1: tobj, x2: tobj)
           x3: tobj = field[0] x0
           inc x3
           inc x3
           x4: tobj = open[2] x0
           x5: tobj = apply x3 #0
           x6: obj = reuse[1/2] x4 x5 #0
           x7: tobj, x8: tobj = extend[1] x1 x2 x6
           become[f1] x3 x7 x8",
    );
    let (mut frames, depth, stopping) = crate::compiled::lay_out(&program).unwrap();
    let shown = |((_, index, poll), exit): (&(_, usize, Poll), &Exit)| {
        let names = |vars: &[Var]| Vec::from_iter(vars.iter().map(Var::to_string)).join(" ");
        format!("{poll:?} {index}: {}; {}", names(&exit.references), names(&exit.tokens))
    };
    let polls = frames.values().flat_map(|frame| &frame.polls);
    assert_eq!(Vec::from_iter(polls.map(shown)), ["Result 4: x1 x3; x4", "Turn 7: x3 x7; "]);

    let all = frames.values().last().unwrap().polls.clone();
    for missing in all.keys() {
        let polls = all.keys().filter(|at| *at != missing).map(|&at| (at, Exit::default()));
        frames.values_mut().last().unwrap().polls = polls.collect();
        let failure = super::frames(&program, &mut frames, &depth, &stopping).unwrap_err();
        assert_eq!(failure.fault, super::Fault::Unpolled);
    }
}

#[test]
fn a_reference_is_given_up_exactly_once() {
    in_body("a reference to x0 is never given up", "+ dec x0 \n return #0");
    in_body("no reference to x0 is held", "- dec x0 \n return x0");
    in_body("no reference to x1 is held", "dec x0 \n + inc x1 \n return x1");
    in_body("no reference to x0 is held", "+ inc x0 \n x3: obj = alloc[0/2] x0 x0 \n return x3");
    in_body(
        "a reference to x0 is never given up",
        "+ inc x0 \n - inc[|2] x0 \n dec x0 \n return x0",
    );
}

#[test]
fn nothing_is_used_after_its_last_keeper_has_gone() {
    in_body(
        "x3 may have been freed",
        "x3: tobj = field[0] x0 \n + inc x3 \n dec x0 \n - inc x3 \n return x3",
    );
    in_body(
        "x0 may have been freed",
        "x3: obj = alloc[0/1] x0
         + x4: u64 = unbox[u64] x0
         dec x3
         - x4: u64 = unbox[u64] x0
         return #0",
    );
}

#[test]
fn a_lent_argument_outlives_the_owned_ones() {
    tells(
        "x1 may have been freed",
        "f0 = entry \"test\" (own) -> (tobj)
         b0(x0: tobj)
           x1: tobj = field[0] x0
         + inc x1
           x2: tobj = call[f1] x0 x1
         + dec x1
           return x2
         f1 = inner \"callee\" (own, lent) -> (tobj)
         b0(x0: tobj, x1: tobj)
           return x0",
    );
}

#[test]
fn paths_that_meet_hold_the_same() {
    in_body(
        "the paths disagree about the references to x0",
        "switch x2 0/0:b1 1/0:b2
         b1() \n inc x0 \n jump[b3]
         b2() \n + inc x0 \n jump[b3]
         b3() \n dec x0 \n return x0",
    );
    in_body(
        "a reference to x0 is never given up",
        "switch x2 0/0:b1 1/0:b2
         b1() \n jump[b3] x0
         b2() \n + dec x0 \n jump[b3] #0
         b3(x3: tobj) \n return x3",
    );
}

#[test]
fn only_a_constructor_without_fields_needs_no_release() {
    in_body(
        "a reference to x0 is never given up",
        "switch x0 0/0:b1 1/1:b2
         b1() \n return #0
         b2() \n + dec x0 \n return #1",
    );
}

/// The default of `a[i]!` comes first, and may be any value.
#[test]
fn a_pointer_needs_evidence() {
    in_body(
        "x0 is not known to be a pointer",
        "x3: tobj = lean_array_get x0 x1 #0
         inc[pointer] x1
         dec x1
         + dec x0
         - dec[pointer] x0
         return x3",
    );
    in_body(
        "x3 is not known to be a pointer",
        "x4: u64 = unbox[u64] x0
         x3: obj = box[u64] x4
         + dec x3
         - dec[pointer] x3
         return x0",
    );
}

/// `x6` and `x7` are the same on both ways in, and the sums alone do not say that they hold two references.
#[test]
fn parameters_that_are_the_same_hold_a_reference_each() {
    in_body(
        "no reference to x4 is held",
        "switch x0 0/1:b1 1/1:b2
         b1() \n inc x0 \n jump[b3] x0 x0 #0 #0
         b2() \n inc x0 \n + inc x0 \n jump[b3] x0 #0 x0 x0
         b3(x4: tobj, x5: tobj, x6: tobj, x7: tobj)
         x3: obj = alloc[0/4] x4 x5 x6 x7
         return x3",
    );
}

#[test]
fn only_a_constant_is_immortal() {
    tells(
        "no reference to x0 is held",
        "f0 = entry \"test\" () -> (tobj)
         b0()
         + x0: tobj = constant[f1]
         - x0: tobj = call[f1]
           x1: obj = alloc[0/2] x0 x0
           return x1
         + f1 = constant \"value\" () -> (tobj)
         - f1 = inner \"value\" () -> (tobj)
         b0()
           x0: obj = alloc[0/1] #0
           return x0",
    );
}

/// With 32-bit words, one field and a `u32` have the header of one field alone.
#[test]
fn a_header_shows_a_layout_only_if_it_does_at_both_word_sizes() {
    in_body(
        "x1 is not known to have this layout at both word sizes",
        "+ x3: u8 = is[0/1|padding] x1
         - x3: u8 = is[0/1] x1
         switch x3 0/0:b1 1/0:b2
         b1() \n return x0
         b2() \n x4: tobj = parts[0/1] x1 \n return x0",
    );
    in_body(
        "x0 is not known to have this layout at both word sizes",
        "switch x0 0/1/0/4:b1
         b1()
         x3: tobj = field[0] x0
         + release[0|0/1/0/4] x0 x3
         - release[0|0/1] x0 x3
         return x3",
    );
}

#[test]
fn a_field_that_is_taken_or_kept_is_that_field() {
    in_body(
        "x3 is not known to be that field",
        "x3: tobj = field[1] x0 \n + release[1] x0 x3 \n - release[0] x0 x3 \n return x3",
    );
    in_body(
        "#0 is not known to be that field",
        "x3: tobj = field[0] x0
         x4: tobj = open[2|0] x0 x3
         + x5: obj = reuse[0/2||0] x4 x3 #0
         - x5: obj = reuse[0/2||0.1] x4 x3 #0
         return x5",
    );
}

#[test]
fn a_token_is_used_once_and_is_no_value() {
    let open = "x3: tobj = open[1] x0 \n";
    in_body("a reference to x3 is never given up", &format!("{open} + del x3 \n return #0"));
    in_body(
        "x3 is the wrong one of value, token and chain",
        &format!("{open} + del x3 \n - dec x3 \n return #0"),
    );
}

#[test]
fn only_a_new_object_is_written() {
    in_body(
        "x3 is not known to be a new object",
        "x3: obj = alloc[0/1/0/1] x0
         + set_scalar[1+0:u8] x3 x2
         inc x3
         - set_scalar[1+0:u8] x3 x2
         dec x3
         return x3",
    );
    in_body(
        "x3 is not known to have this layout at both word sizes",
        "x3: obj = alloc[0/1/0/1] x0
         + set_scalar[1+0:u8] x3 x2
         - set_scalar[1+1:u8] x3 x2
         return x3",
    );
    in_body("in a way that is not recognised", "- set_field[0] x0 #0 \n return x0");
}

#[test]
fn a_signature_is_held_to_its_guards() {
    tells(
        "x0 may hold a reference where the signature says not",
        "f0 = entry \"test\" (own) -> (tobj)
         b0(x0: tobj)
           x1: u8, x2: tobj = call[f1] x0
           switch x1 0/0:b1 1/0:b2
         b1() \n return #0
         b2() \n return x2
         f1 = inner \"callee\" (own) -> (u8, tobj)
           result 1 uncounted if 0 in 0
         b0(x0: tobj)
         + return 1:u8 x0
         - return 0:u8 x0",
    );
}

#[test]
fn a_function_is_well_formed() {
    in_body("an argument has the wrong type", "+ return x0 \n - return x2");
    in_body(
        "the number of arguments is wrong",
        "+ x3: obj = alloc[0/1] x0 \n - x3: obj = alloc[0/2] x0 \n return x3",
    );
    in_body("is bound twice, or has no type", "- x1: tobj = field[0] x0 \n return x0");
    in_body("the blocks form a cycle", "jump[b1] \n b1() \n + return x0 \n - jump[b1]");
    in_body(
        "a variable is used where it may be unbound",
        "switch x2 0/0:b1 1/0:b2
         b1() \n x3: tobj = field[0] x1 \n jump[b3]
         b2() \n jump[b3]
         b3() \n - x4: tobj = field[0] x3 \n return x0",
    );
}

#[test]
fn only_a_small_number_becomes_a_word_or_is_tagged() {
    in_body(
        "x0 is not known to be a small number",
        "+ x3: u8 = all_odd x0
         - x3: u8 = all_odd x1
         switch x3 0/0:b1 1/0:b2
         b1() \n return x0
         b2() \n x4: usize = untag x0 \n return x0",
    );
    in_body(
        "x4 is not known to be a small number",
        "dec x0
         x3: usize = array.size x1
         x4: usize = nat.add x3 x3
         x5: u8 = fits x4
         + switch x5 0/0:b1 1/0:b2
         - switch x5 0/0:b2 1/0:b1
         b1() \n return #0
         b2() \n x6: tagged = tag x4 \n return x6",
    );
}

#[test]
fn digits_are_used_only_if_they_are_an_answer() {
    in_body(
        "x4 is not known to be a small number",
        "dec x0
         x3: digits1 = on_digits[lean_uint8_to_nat] x2
         + x4: digits2 = on_digits[lean_nat_mul] x3 x3
         - x4: digits1 = on_digits[lean_nat_mul] x3 x3
         x5: u8 = on_digits[lean_nat_dec_lt] x4 #7
         return #0",
    );
}

#[test]
fn a_twin_comes_straight_after_its_test() {
    let tested = |lines: &str| {
        let start =
            "x3: u8 = array.can_set x0 0:usize #0 \n switch x3 0/0:b1 1/0:b2 \n b1() \n return x0";
        in_body(
            "its condition is not known to hold",
            &format!("{start} \n b2() \n {lines} \n return x4"),
        );
    };
    tested("+ x4: obj = array.set x0 0:usize #0 \n - x4: obj = array.set x0 1:usize #0");
    tested("- inc x0 \n x4: obj = array.set x0 0:usize #0 \n - dec x0");
}

#[test]
fn an_unboxed_array_is_given_only_to_the_primitives_for_its_items() {
    for faulty in ["u8.boxed x3", "lean_array_to_list x3", "alloc[0/1] x3", "u32.boxed x1"] {
        in_body(
            "an argument has the wrong type",
            &format!(
                "x3: u32s = u32.lean_mk_array x0 0:u32 \n dec x0
                 + x4: obj = u32.boxed x3 \n - x4: obj = {faulty} \n dec x3 \n return x4"
            ),
        );
    }
}

#[test]
fn a_record_is_boxed_before_it_is_taken_for_a_word() {
    for faulty in
        ["alloc[0/1] x3", "lean_array_push x0 x3", "box[record_0_1_0] x3", "lean_nat_add x3 x3"]
    {
        in_body(
            "an argument has the wrong type",
            &format!(
                "x3: record_1_1_0 = alloc[1/1] x0
                 + x4: obj = box[record_1_1_0] x3 \n - x4: obj = {faulty} \n return x4"
            ),
        );
    }
}

#[test]
fn records_keep_their_layout() {
    in_body(
        "the results are not those of the operation",
        "+ x3: record_1_1_0 = alloc[1/1] x0 \n - x3: record_0_1_0 = alloc[1/1] x0 \n dec x3 \n return #0",
    );
    for faulty in ["box[records_0_1_0] x3", "lean_array_to_list x3", "u8.boxed x3"] {
        in_body(
            "an argument has the wrong type",
            &format!(
                "x3: records_1_1_0 = unbox[records_1_1_0] x0
                 + x4: obj = box[records_1_1_0] x3 \n - x4: obj = {faulty} \n return x4"
            ),
        );
    }
    in_body(
        "the results are not those of the operation",
        "x3: records_1_1_0 = unbox[records_1_1_0] x0
         + x4: record_1_1_0 = lean_array_fget x3 #0 \n - x4: tobj = lean_array_fget x3 #0
         dec x3 \n dec x4 \n return #0",
    );
}

#[test]
fn a_record_is_written_only_where_it_is_made() {
    in_body(
        "a record is written after it may have been copied",
        "x3: record_0_1_1 = alloc[0/1/0/1] x0 \n + set_scalar[1+0:u8] x3 x2 \n jump[b1] x3
         b1(x4: record_0_1_1) \n - set_scalar[1+0:u8] x4 x2 \n dec x4 \n return #0",
    );
}
