//! Takes each pass to the bound on its work. A pass that copies or searches gets a program that asks for more than
//! its limits allow. A pass that goes over the program once gets its worst case, at a size where more than linear work
//! would be slow. The budget of `unpack` is reached in `pipeline/tests.rs`.

use crate::passes::{Context, PASSES};
use crate::ssa::{FnId, Function, Inst, Op, Program, parse};
use crate::{check, limits, pipeline};
use std::collections::BTreeSet;

/// How many times the shape for a sweep repeats.
const LONG: usize = 3000;

/// What the pass `name` makes of a program. The checker accepts both.
fn after(name: &str, text: &str) -> Program {
    let (pass, mut program) =
        (PASSES.iter().find(|it| it.name == name).unwrap(), parse::program(text));
    check::program(&program).unwrap_or_else(|failure| panic!("before: {failure}"));
    pipeline::run(pass, &mut program, Context::new(&BTreeSet::new(), None))
        .unwrap_or_else(|objection| panic!("{}", objection.reason));
    check::program(&program).unwrap_or_else(|failure| panic!("after: {failure}"));
    program
}

/// The lines for each number from 1 to `last`.
fn each(last: usize, lines: impl Fn(usize) -> String) -> String {
    (1..=last).map(|at| lines(at) + "\n").collect()
}

fn count(function: &Function, is_counted: impl Fn(&Op) -> bool) -> usize {
    function.insts().filter(|inst| is_counted(&inst.op)).count()
}

fn largest(program: &Program) -> usize {
    program.functions.values().map(Function::size).max().unwrap()
}

/// An entry that passes a byte to `f1`.
const BYTE: &str =
    "f0 = entry \"main\" (own) -> (u8) \n b0(x0: u8) \n x1: u8 = call[f1] x0 \n return x1";
/// An entry that lends an object to `f1`.
const LENT: &str =
    "f0 = entry \"main\" (lent) -> (u8) \n b0(x0: tobj) \n x1: u8 = call[f1] x0 \n return x1";

#[test]
fn specialize_stops_at_so_many_copies_and_at_its_room() {
    use limits::specialize::{COPIES, ROOM, ROOM_SHARE, SOURCE};
    // Each copy asks for another, with a closure that is nested deeper.
    let growth = |functions: usize, padding: usize| {
        let calls = each(functions, |at| format!("x{at}: u8 = call[f{}] s0", at + 1));
        let endless = each(functions, |at| {
            format!(
                "f{0} = inner \"endless\" (own) -> (u8) \n b0(x0: obj) \n {1}
                 x1: obj = closure[f1|1] x0 \n x2: u8 = call[f{0}] x1 \n return x2",
                at + 1,
                "rare\n".repeat(padding)
            )
        });
        let text = format!(
            "s0 = closure[f1|1] #0 \n f0 = entry \"main\" () -> (u8) \n b0() \n {calls} return x1
             f1 = closure \"same\" (own, own) -> (tobj) \n b0(x0: obj, x1: tobj)
             x2: tobj = captures x0 \n dec x2 \n return x1
             {endless}"
        );
        let size: usize = parse::program(&text).functions.values().map(Function::size).sum();
        (after("specialize", &text).functions.len() - functions - 2, size)
    };
    assert_eq!(growth(1, 0).0, COPIES);
    assert_eq!(growth(1, SOURCE.get(false)).0, 0);
    let (copies, size) = growth(20, 97);
    assert_eq!(copies, (ROOM.get(false) + size / ROOM_SHARE) / 100);
}

#[test]
fn specialize_copies_a_small_function_for_many_closures_of_the_source() {
    let closures = each(60, |at| format!("s{} = closure[f1|1] #{at}", at - 1));
    let calls = each(60, |at| format!("x{at}: tobj = call[f2] s{} \n dec x{at}", at - 1));
    let text = format!(
        "{closures} f0 = entry \"main\" () -> (u8) \n b0() \n {calls} return 0:u8
         f1 = closure \"same\" (own, own) -> (tobj) \n b0(x0: obj, x1: tobj)
         x2: tobj = captures x0 \n dec x2 \n return x1
         f2 = inner \"small\" (own) -> (tobj) \n b0(x0: obj) \n {} x1: tobj = apply x0 #0 \n return x1",
        "rare\n".repeat(18)
    );
    let program = after("specialize", &text);
    let copies = program.functions.values().filter(|it| it.size() >= 20).count() - 2;
    assert_eq!(copies, limits::specialize::SMALL_COPIES / 20);
}

#[test]
fn inline_stops_where_each_function_would_double() {
    let doubling = each(60, |at| {
        let next = at + 1;
        format!(
            "f{at} = inner \"twice\" (own) -> (u8) \n b0(x0: u8)
             x1: u8 = call[f{next}] x0 \n x2: u8 = call[f{next}] x1 \n return x2"
        )
    });
    let program = after(
        "inline",
        &format!(
            "{BYTE}\n{doubling} f61 = inner \"same\" (own) -> (u8) \n b0(x0: u8) \n return x0"
        ),
    );
    let trivial = limits::inline::TRIVIAL.get(false);
    assert!((trivial..=3 * trivial).contains(&largest(&program)));
}

#[test]
fn inline_stops_at_the_size_of_a_helper_and_of_its_caller() {
    use limits::inline::{CALLER, WHOLE_HELPER};
    // `f1` recurses, and calls a helper through so many wrappers. Each adds only jumps to it.
    let inlined = |calls: usize, wrappers: usize| {
        let calls = each(calls, |at| format!("x{at}: u8 = call[f2] x0"));
        let chain = each(wrappers, |at| {
            format!(
                "f{} = inner \"wrapper\" (own) -> (u8) \n b0(x0: u8) \n x1: u8 = call[f{}] x0 \n return x1",
                at + 1,
                at + 2
            )
        });
        let text = format!(
            "{BYTE} \n f1 = inner \"again\" (own) -> (u8) \n b0(x0: u8) \n {calls} x999: u8 = call[f1] x1 \n return x999
             {chain} f{} = inner \"not\" (own) -> (u8) \n b0(x0: u8) \n switch x0 0/0:b1 1/0:b2
             b1() \n return 1:u8 \n b2() \n return 0:u8",
            wrappers + 2
        );
        let program = after("inline", &text);
        (program.functions[FnId(1)].callees().count() - 1, largest(&program))
    };
    assert_eq!(inlined(1, 20).0, 0);
    let (left, size) = inlined(1, WHOLE_HELPER.get(false));
    assert!(left == 1 && size < WHOLE_HELPER.get(false), "{left} {size}");
    let (left, size) = inlined(200, 0);
    assert!((1..200).contains(&left) && size < 2 * CALLER.get(false), "{left} {size}");
}

#[test]
fn unroll_stops_at_the_size_of_a_loop_and_of_its_caller() {
    use limits::unroll::{CALLER, UNROLLED};
    // How many branches `f1` gets, if it so often passes a list of this length to a loop of size 4.
    let turns = |length: usize, calls: usize| {
        let tail = |at: usize| if at == 1 { "#0".to_owned() } else { format!("x{}", at - 1) };
        let list = each(length, |at| format!("x{at}: obj = alloc[1/2] #0 {}", tail(at)));
        let calls = each(calls, |at| format!("x{}: u8 = call[f2] x{length}", length + at));
        let text = format!(
            "{BYTE} \n f1 = inner \"outer\" (own) -> (u8) \n b0(x0: u8) \n {list} {calls} dec x{length} \n become[f1] x0
             f2 = inner \"walk\" (lent) -> (u8) \n b0(x0: tobj) \n switch x0 0/0:b1 1/2:b2
             b1() \n return 0:u8 \n b2() \n x1: tobj = field[1] x0 \n become[f2] x1"
        );
        count(&after("unroll", &text).functions[FnId(1)], |op| matches!(op, Op::Field(_)))
    };
    let longest = UNROLLED.get(false) / 4;
    assert_eq!([turns(longest, 1), turns(longest + 1, 1)], [longest + 1, 0]);
    assert!((2..CALLER.get(false) / 4).contains(&turns(1, 200)));
}

#[test]
fn base_cases_stops_at_the_size_of_the_caller() {
    let calls = each(200, |at| format!("x{}: u8 = call[f1] x1", at + 1));
    let text = format!(
        "{LENT} \n f1 = inner \"bushy\" (lent) -> (u8) \n b0(x0: tobj) \n switch x0 0/0:b1 1/2:b2
         b1() \n return 0:u8 \n b2() \n x1: tobj = field[1] x0 \n {calls} return x2"
    );
    let limit = limits::base_cases::CALLER.get(false);
    assert!((limit..limit + 30).contains(&largest(&after("base_cases", &text))));
}

#[test]
fn words_stops_at_the_size_of_its_source() {
    let is_copied = |size: usize| {
        let tests = each(size - 1, |at| format!("x{at}: u8 = lean_nat_dec_lt x0 #{at}"));
        let text = format!(
            "{LENT} \n f1 = inner \"long\" (lent) -> (u8) \n b0(x0: tobj) \n {tests} become[f1] x0"
        );
        largest(&after("words", &text)) > size
    };
    let limit = limits::words::SOURCE.get(false);
    assert_eq!([is_copied(limit), is_copied(limit + 1)], [true, false]);
}

#[test]
fn limbs_stops_at_the_size_of_a_function_and_at_the_width_of_a_number() {
    let on_limbs = |bits: u32, padding: usize| {
        let text = format!(
            "f0 = entry \"main\" (lent) -> (tobj) \n b0(x0: tobj) \n x1: tobj = lean_nat_pow #2 #{bits}
             x2: tobj = lean_nat_mul x0 x0 \n x3: tobj = lean_nat_mod x2 x1 \n dec x2 \n dec x1
             {} return x3",
            "rare\n".repeat(padding)
        );
        count(&after("limbs", &text).functions[FnId(0)], |op| matches!(op, Op::OnLimbs(_)))
    };
    let room = limits::limbs::SOURCE.get(false) - 6;
    assert_eq!([on_limbs(512, room), on_limbs(512, room + 1), on_limbs(1024, 0)], [3, 0, 0]);
}

#[test]
fn the_passes_on_counts_search_only_so_far() {
    use limits::counts::{AHEAD, ARMS, BEHIND};
    const HEAD: &str = "f0 = entry \"main\" (own, own) -> (tobj) \n b0(x0: obj, x1: u8)
                        x2: tobj = field[0] x0 \n inc x2";
    let incs = |pass: &str, distance: usize, rest: &str| {
        let text = format!("{HEAD} \n {} {rest}", "rare\n".repeat(distance - 1));
        count(&after(pass, &text).functions[FnId(0)], |op| matches!(op, Op::Inc(..)))
    };
    let (cancel, release) = ("dec x2 \n return x0", "dec x0 \n return x2");
    assert_eq!([AHEAD, AHEAD + 1].map(|it| incs("cancel_counts", it, cancel)), [0, 1]);
    assert_eq!([BEHIND, BEHIND + 1].map(|it| incs("cheapen_counts", it, release)), [0, 1]);
    let switch = |arms: usize| {
        let cases = String::from_iter((1..=arms).map(|at| format!(" {at}/0:b{at}")));
        format!("switch x1 {cases} \n {}", each(arms, |at| format!("b{at}() \n {release}")))
    };
    assert_eq!([ARMS, ARMS + 1].map(|it| incs("cancel_counts", 1, &switch(it))), [ARMS, 1]);
}

#[test]
fn constant_calls_sweeps_branches_that_all_meet_in_one_block() {
    let steps = each(LONG, |at| {
        let (out, next) = (2 * at, 2 * at + 1);
        format!(
            "x{at}: u8 = call[f1] 1:u8 \n switch x{at} 0/0:b{out} 1/0:b{next}
             b{out}() \n jump[b1] \n b{next}()"
        )
    });
    let text = format!(
        "f0 = entry \"main\" () -> (u8) \n b0() \n {steps} jump[b1] \n b1() \n return 0:u8
         f1 = inner \"same\" (own) -> (u8) \n b0(x0: u8) \n return x0"
    );
    let program = after("constant_calls", &text);
    assert_eq!(program.functions[FnId(0)].callees().count(), 0);
    assert_eq!(program.functions.len(), 3);
}

#[test]
fn tail_calls_and_loops_sweep_a_long_cycle() {
    let cycle = each(LONG, |at| {
        let next = at % LONG + 1;
        format!(
            "f{at} = inner \"step\" (own) -> (u8) \n b0(x0: u8) \n x1: u8 = call[f{next}] x0 \n return x1"
        )
    });
    for pass in ["tail_calls", "loops"] {
        let program = after(pass, &format!("{BYTE}\n{cycle}"));
        assert_eq!(program.functions.values().flat_map(Function::tail_callees).count(), LONG);
    }
}

#[test]
fn constant_parameters_sweeps_a_loop_that_rotates_its_parameters() {
    // The one unknown argument moves on by one place in each turn, against the order of the parameters.
    let words = |word: fn(usize) -> String| String::from_iter((0..LONG).map(word));
    let text = format!(
        "f0 = entry \"main\" (own) -> (u8) \n b0(x0: u8) \n x1: u8 = call[f1] {} x0 2:u8 \n return x1
         f1 = inner \"rotate\" ({} own own) -> (u8) \n b0({} x{LONG}: u8 x{last}: u8)
         become[f1] {} x0 x{last}",
        words(|_| "1:u8 ".into()),
        words(|_| "own ".into()),
        words(|at| format!("x{at}: u8 ")),
        words(|at| format!("x{} ", at + 1)),
        last = LONG + 1,
    );
    assert_eq!(after("constant_parameters", &text).functions[FnId(1)].params().len(), LONG + 1);
}

#[test]
fn combine_sweeps_a_long_block() {
    let pairs = each(LONG, |at| {
        let (array, bytes) = (2 * at, 2 * at + 1);
        format!(
            "x{array}: obj = lean_mk_array x0 #0 \n x{bytes}: obj = lean_byte_array_mk x{array}
             dec x{array} \n dec x{bytes}"
        )
    });
    let text = format!("f0 = entry \"main\" (lent) -> (u8) \n b0(x0: tobj) \n {pairs} return 0:u8");
    assert_eq!(largest(&after("combine", &text)), 1 + 2 * LONG);
}

#[test]
fn build_forward_copies_a_function_once_for_all_its_calls() {
    let steps = each(LONG, |at| {
        let (here, next) = (2 * at - 1, 2 * at);
        format!(
            "switch x0 0/0:b{here} 1/0:b{next} \n b{here}() \n x{here}: tobj = call[f0] x0
             x{next}: obj = alloc[1/1] x{here} \n return x{next} \n b{next}()"
        )
    });
    let text = format!("f0 = entry \"main\" (own) -> (tobj) \n b0(x0: u8) \n {steps} return #0");
    let program = after("build_forward", &text);
    assert_eq!(program.functions.len(), 2);
    assert_eq!(program.functions[FnId(1)].tail_callees().count(), LONG);
}

#[test]
fn evaluate_stops_at_a_long_vector_and_at_the_size_of_its_caller() {
    let filled = |calls: usize, length: usize| {
        let text = format!(
            "f0 = entry \"main\" (own) -> (obj) \n b0(x0: obj) \n {} return x{calls}
             f1 = inner \"fill\" (own, own) -> (obj) \n b0(x0: obj, x1: tagged)
             x2: u8 = lean_nat_dec_lt x1 #{length} \n switch x2 0/0:b1 1/0:b2 \n b1() \n return x0
             b2() \n x3: obj = lean_array_set x0 x1 #0 \n x4: tagged = lean_nat_add x1 #1 \n become[f1] x3 x4",
            each(calls, |at| format!("x{at}: obj = call[f1] x{} #0", at - 1))
        );
        count(&after("evaluate", &text).functions[FnId(0)], |op| matches!(op, Op::Primitive(_)))
    };
    assert_eq!([filled(1, limits::VECTOR), filled(1, limits::VECTOR + 1)], [limits::VECTOR, 0]);
    let most = limits::evaluate::CALLER.get(false);
    assert!((most - 30..=most).contains(&filled(LONG, 30)));
}

#[test]
fn specialize_gives_up_where_closures_would_need_every_order() {
    // One call swaps two of the closures and the other rotates them all.
    let all = |word: &dyn Fn(usize) -> String| String::from_iter((1..=9).map(word));
    let text = format!(
        "f0 = entry \"main\" (lent) -> (u8) \n b0(x0: tagged) \n {} x10: u8 = call[f10] {passed} \n {} return x10
         {} f10 = inner \"mix\" ({}) -> (u8) \n b0({}) \n x10: u8 = call[f10] x2 x1 {}
         x11: u8 = call[f10] {} x1 \n return x11",
        all(&|at| format!("x{at}: obj = closure[f{at}|1] x0 \n")),
        all(&|at| format!("dec x{at} \n")),
        all(&|at| format!("f{at} = closure \"same\" (own, own) -> (tobj) \n b0(x0: obj, x1: tobj) \n x2: tobj = captures x0 \n dec x2 \n return x1 \n")),
        all(&|_| "lent ".into()),
        all(&|at| format!("x{at}: obj ")),
        all(&|at| if at > 2 { format!("x{at} ") } else { String::new() }),
        all(&|at| if at > 1 { format!("x{at} ") } else { String::new() }),
        passed = all(&|at| format!("x{at} ")),
    );
    let mut program = parse::program(&text);
    let outcome = pipeline::run(&PASSES[0], &mut program, Context::new(&BTreeSet::new(), None));
    assert!(outcome.is_err_and(|objection| objection.reason.ends_with("it ran out of budget")));
    assert_eq!(program.functions.len(), 11);
}

#[test]
fn arrays_and_unreverse_sweep_a_long_function() {
    let arrays = each(LONG, |at| format!("x{at}: obj = lean_array_push s0 #{at} \n dec x{at}"));
    let text =
        format!("s0 = empty \n f0 = entry \"main\" () -> (u8) \n b0() \n {arrays} return 0:u8");
    assert_eq!(count(&after("arrays", &text).functions[FnId(0)], |op| *op == Op::Array), LONG);
    let cells = each(LONG, |at| format!("x{}: obj = alloc[1/2] #0 x{at}", at + 1));
    let text = format!(
        "f0 = entry \"main\" (own) -> (tobj) \n b0(x0: u8) \n x1: tobj = call[f1] x0 #0 \n return x1
         f1 = inner \"gather\" (own, own) -> (tobj) \n b0(x0: u8, x1: tobj) \n switch x0 0/0:b1 1/0:b2
         b1() \n {cells} become[f1] 1:u8 x{} \n b2() \n x{last}: tobj = list.reverse_onto x1 #0 \n return x{last}",
        LONG + 1,
        last = LONG + 2,
    );
    assert_eq!(
        count(&after("unreverse", &text).functions[FnId(2)], |op| *op == Op::Extend(1)),
        LONG
    );
}

/// A function that counts `x0` down into a list, and one that walks a list.
const MAKE_AND_WALK: &str = "
    f1 = inner \"make\" (own) -> (tobj) \n b0(x0: u8) \n switch x0 0/0:b1 else:b2 \n b1() \n return #0
    b2() \n x1: u8 = lean_uint8_sub x0 1:u8 \n x2: tobj = call[f1] x1 \n x3: obj = alloc[1/2] #0 x2 \n return x3
    f2 = inner \"walk\" (lent) -> (u8) \n b0(x0: tobj) \n switch x0 0/0:b1 1/2:b2
    b1() \n return 0:u8 \n b2() \n x1: tobj = field[1] x0 \n become[f2] x1";

#[test]
fn fuse_looks_only_so_far_and_makes_one_loop_for_each_pair() {
    use limits::fuse::DISTANCE;
    let calls = |pairs: usize, distance: usize| {
        let pairs = each(pairs, |at| {
            let (list, between) = (2 * at, "rare\n".repeat(distance - 1));
            format!(
                "x{list}: tobj = call[f1] x0 \n {between} x{}: u8 = call[f2] x{list} \n dec x{list}",
                list + 1
            )
        });
        let text = format!(
            "f0 = entry \"main\" (own) -> (u8) \n b0(x0: u8) \n {pairs} return x3 {MAKE_AND_WALK}"
        );
        let program = after("fuse", &text);
        (program.functions[FnId(0)].callees().count(), program.functions.len())
    };
    assert_eq!(
        [calls(1, DISTANCE), calls(1, DISTANCE + 1), calls(LONG, 1)],
        [(1, 4), (2, 3), (LONG, 4)]
    );
}

#[test]
fn accumulate_stops_at_the_size_of_its_source() {
    let functions = |size: usize| {
        let text = format!(
            "{BYTE} \n f1 = inner \"sum\" (own) -> (u8) \n b0(x0: u8) \n {}
             x1: u8 = call[f1] x0 \n x2: u8 = lean_uint8_add x0 x1 \n return x2",
            "rare\n".repeat(size - 3)
        );
        after("accumulate", &text).functions.len()
    };
    let limit = limits::accumulate::SOURCE.get(false);
    assert_eq!([functions(limit), functions(limit + 1)], [3, 2]);
}

#[test]
fn lengths_and_unbox_follow_an_array_through_a_long_chain_of_calls() {
    let chain = each(LONG, |at| {
        format!(
            "f{at} = inner \"pass\" (lent) -> (u8) \n b0(x0: obj) \n x1: u8 = call[f{}] x0 \n return x1",
            at + 1
        )
    });
    let (last, fold) = (LONG + 1, LONG + 2);
    let text = |start: &str| {
        format!(
            "f0 = entry \"main\" () -> (u8) \n b0() \n x0: obj = {start} \n x1: u8 = call[f1] x0 \n dec x0 \n return x1
             {chain} f{last} = inner \"again\" (lent) -> (u8) \n b0(x0: obj) \n x1: usize = lean_array_size x0
             x2: u8 = call[f{fold}] x0 x1 \n become[f{last}] x0
             f{fold} = inner \"fold\" (lent, own) -> (u8) \n b0(x0: obj, x1: usize)
             x2: u8 = lean_usize_dec_eq x1 0:usize \n switch x2 0/0:b1 1/0:b2 \n b2() \n return x2
             b1() \n x3: usize = lean_usize_sub x1 1:usize \n x4: tobj = lean_array_uget_borrowed x0 x3
             x5: u8 = unbox[u8] x4 \n become[f{fold}] x0 x3"
        )
    };
    assert_eq!(
        after("lengths", &text("array #0 #0 #0")).functions[FnId(last as u32)].callees().count(),
        2
    );
    let program = after("unbox", &text("lean_mk_array #100 #0"));
    assert_eq!(count(&program.functions[FnId(fold as u32)], |op| matches!(op, Op::Unbox(_))), 0);
}

/// A chain of `depth` functions, each of which calls the next twice.
fn calling_twice(depth: usize) -> String {
    each(depth, |at| {
        format!(
            "f{at} = inner \"twice\" (own) -> (obj) \n b0(x0: obj) \n x1: obj = call[f{0}] x0
             x2: obj = call[f{0}] x1 \n return x2",
            at + 1
        )
    })
}

#[test]
fn separate_copies_only_so_much() {
    // Each function calls the next twice, so a copy for each way to the last would never end.
    let copies = |depth: usize| {
        let chain = calling_twice(depth);
        let text = format!(
            "f0 = entry \"main\" (lent) -> (tagged) \n b0(x0: tobj) \n x1: obj = lean_mk_array x0 #0
             x2: obj = call[f1] x1 \n x3: tagged = lean_array_get_size x2 \n dec x2 \n return x3
             {chain} f{} = inner \"last\" (own) -> (obj) \n b0(x0: obj) \n x1: tobj = box[u32] 7:u32
             x2: obj = lean_array_push x0 x1 \n return x2
             f{} = entry \"exported\" (own) -> (obj) \n b0(x0: obj) \n x1: obj = call[f1] x0 \n return x1",
            depth + 1,
            depth + 2
        );
        after("separate", &text).functions.len() - (depth + 3)
    };
    assert_eq!([3, 60].map(copies), [4, 0]);
}

#[test]
fn records_follows_a_long_chain_of_maps() {
    let maps = each(LONG, |at| {
        format!(
            "x{0}: usize = lean_array_size x{1} \n x{2}: obj = call[f{at}] x{0} 0:usize x{1}",
            2 * at - 1,
            2 * at - 2,
            2 * at
        )
    });
    // Only the first builds records. The others pass them on.
    let loops = each(LONG, |at| {
        let item = if at == 1 {
            "x5: tobj = lean_usize_to_nat x1 \n x3: obj = alloc[1/1] x5"
        } else {
            "x3: tobj = lean_array_uget x2 x1"
        };
        format!(
            "f{at} = inner \"map\" (own, own, own) -> (obj) \n b0(x0: usize, x1: usize, x2: obj)
             switch x0 0/0:b1 else:b2 \n b1() \n return x2
             b2() \n {item} \n x4: obj = lean_array_uset x2 x1 x3 \n become[f{at}] x1 x1 x4"
        )
    });
    let text = format!(
        "f0 = entry \"main\" (own) -> (tobj) \n b0(x0: obj) \n {maps} dec x{} \n return #0 \n {loops}",
        2 * LONG
    );
    let main = &after("records", &text).functions[FnId(0)];
    assert_eq!(count(main, |op| matches!(op, Op::Box(_) | Op::Unbox(_))), 1);
}

#[test]
fn products_looks_only_so_far() {
    let primitives = |distance: usize| {
        let text = format!(
            "f0 = entry \"main\" (lent) -> (tobj) \n b0(x0: tobj) \n x1: tobj = lean_nat_mul x0 x0 \n {}
             x2: tobj = lean_nat_mod x1 x0 \n dec x1 \n return x2",
            "rare\n".repeat(distance - 1)
        );
        count(&after("products", &text).functions[FnId(0)], |op| matches!(op, Op::Primitive(_)))
    };
    assert_eq!([limits::products::BEHIND, limits::products::BEHIND + 1].map(primitives), [1, 2]);
}

#[test]
fn vectors_takes_apart_only_a_short_array() {
    let peeks = |length: usize| {
        let writes =
            each(length, |at| format!("x{at}: obj = lean_array_fset x{0} #{0} #0", at - 1));
        let text = format!(
            "f0 = entry \"main\" (own) -> (u8) \n b0(x0: obj) \n x1: u8 = call[f1] x0 \n return x1
             f1 = inner \"fill\" (own) -> (u8) \n b0(x0: obj) \n {writes} become[f1] x{length}"
        );
        let is_peek = |op: &Op| matches!(op, Op::Primitive(it) if it.symbol == "array.peek");
        count(&after("vectors", &text).functions[FnId(0)], is_peek)
    };
    assert_eq!([limits::VECTOR, limits::VECTOR + 1].map(peeks), [limits::VECTOR, 0]);
}

#[test]
fn delay_moves_only_so_many_updates_so_far() {
    use limits::delay::{AHEAD, UPDATES};
    let moved = |updates: usize, distance: usize| {
        let body = each(updates, |at| {
            let (old, filler) = (at - 1, "rare\n".repeat(distance));
            format!("inc x{old} \n x{at}: obj = lean_array_push x{old} #0 \n {filler} dec x{old}")
        });
        let text = format!(
            "f0 = entry \"main\" (own) -> (obj) \n b0(x0: obj) \n {body} return x{updates}"
        );
        let program = after("delay", &text);
        let insts = Vec::from_iter(program.functions[FnId(0)].insts());
        let follows_release = |[first, second]: &&[&Inst; 2]| {
            matches!((&first.op, &second.op), (Op::Dec(_), Op::Primitive(_)))
        };
        insts.array_windows().filter(follows_release).count()
    };
    assert_eq!([moved(1, AHEAD), moved(1, AHEAD + 1), moved(LONG, 1)], [1, 0, UPDATES]);
}

#[test]
fn short_loops_unrolls_only_a_short_literal_list() {
    use limits::evaluate::CELLS;
    let calls = |length: usize| {
        let cells = each(length - 1, |at| format!("s{at} = alloc[1/2] #{at} s{}", at - 1));
        let text = format!(
            "s0 = alloc[1/2] #0 #0 \n {cells} {BYTE}
             f1 = inner \"again\" (own) -> (u8) \n b0(x0: u8) \n x1: u8 = call[f2] s{} \n become[f1] x1
             f2 = inner \"walk\" (lent) -> (u8) \n b0(x0: tobj) \n switch x0 0/0:b1 1/2:b2
             b1() \n return 0:u8 \n b2() \n x1: tobj = field[1] x0 \n become[f2] x1",
            length - 1
        );
        after("short_loops", &text).functions[FnId(1)].callees().count()
    };
    assert_eq!([CELLS, CELLS + 1].map(calls), [0, 1]);
}

#[test]
fn detach_copies_each_function_once() {
    let chain = calling_twice(LONG);
    let text = format!(
        "f0 = entry \"exported\" (own) -> (obj) \n b0(x0: obj) \n x1: obj = call[f1] x0 \n return x1
         {chain} f{} = inner \"last\" (own) -> (obj) \n b0(x0: obj) \n return x0
         f{} = entry \"main\" () -> (obj) \n b0() \n x0: obj = array #0 #0 #0 \n x1: obj = call[f1] x0 \n return x1",
        LONG + 1,
        LONG + 2
    );
    assert_eq!(after("detach", &text).functions.len(), LONG + 3 + LONG + 1);
}

#[test]
fn early_return_searches_only_so_far_and_out_of_so_many_loops() {
    use limits::early_return::{AHEAD, NESTING};
    const SPLIT: &str =
        "x3: tobj = field[0] x2 \n x4: tobj = field[1] x2 \n inc x3 \n inc x4 \n dec x2
                         switch x3 0/0:b1 1/1:b2";
    let is_in_place = |distance: usize, loops: usize| {
        let outer = each(loops - 1, |at| {
            format!(
                "f{0} = inner \"outer\" (own, own) -> (obj) \n b0(x0: obj, x1: u8)
                 x2: obj = call[f{at}] x0 x1 \n {SPLIT} \n b1() \n become[f{0}] x4 x1
                 b2() \n x5: obj = alloc[0/2] x3 x4 \n return x5",
                at + 1
            )
        });
        let text = format!(
            "f0 = entry \"main\" (own, own) -> (tobj) \n b0(x0: obj, x1: u8)
             x2: obj = call[f{loops}] x0 x1 \n {SPLIT} \n b1() \n return x4 \n b2() \n dec x4 \n return x3
             f1 = inner \"inner\" (own, own) -> (obj) \n b0(x0: obj, x1: u8) \n switch x1 0/0:b1 1/0:b2
             b1() \n become[f1] x0 1:u8 \n b2() \n inc x0 \n x2: obj = lean_array_push x0 #0 \n {}
             x3: obj = alloc[1/1] x2 \n x4: obj = alloc[0/2] x3 x0 \n return x4 \n {outer}",
            "rare\n".repeat(distance - 3)
        );
        count(&after("early_return", &text).functions[FnId(1)], |op| matches!(op, Op::Inc(..))) == 0
    };
    assert_eq!([AHEAD, AHEAD + 1].map(|it| is_in_place(it, 1)), [true, false]);
    assert_eq!([NESTING, NESTING + 1].map(|it| is_in_place(3, it)), [true, false]);
}

#[test]
fn cancel_counts_follows_only_so_many_variables() {
    let made = each(LONG, |at| format!("x{at}: obj = alloc[0/1] #0"));
    let pairs = each(LONG, |at| format!("inc x{at} \n x{}: u8 = call[f1] \n dec x{at}", LONG + at));
    let freed = each(LONG, |at| format!("dec x{at}"));
    let text = format!(
        "f0 = entry \"main\" (own) -> (u8) \n b0(x0: u8) \n {made} {pairs} {freed} return x0
         f1 = inner \"zero\" () -> (u8) \n b0() \n return 0:u8"
    );
    let left = count(&after("cancel_counts", &text).functions[FnId(0)], |op| *op == Op::INC);
    assert_eq!(left, LONG - limits::counts::HELD);
}

#[test]
fn unreuse_sweeps_a_long_chain_of_meetings() {
    let steps = each(LONG, |at| {
        let (old, token, new, next) = (3 * at - 3, 3 * at - 2, 3 * at - 1, 3 * at);
        format!(
            "x{token}: tobj = open[1] x{old} \n x{new}: obj = reuse[0/1] x{token} #0
             jump[b{at}] x{new} \n b{at}(x{next}: obj)"
        )
    });
    let text = format!(
        "f0 = entry \"main\" (own) -> (u8) \n b0(x0: obj) \n {steps} dec x{} \n return 0:u8",
        3 * LONG
    );
    // Each object but the last gives its memory to the next.
    assert_eq!(count(&after("unreuse", &text).functions[FnId(0)], |op| *op == Op::Del), 1);
}
