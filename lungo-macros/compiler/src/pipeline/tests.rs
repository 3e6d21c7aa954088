//! Faulty passes, and what each mode makes of them.

use super::Pipeline;
use crate::mode::Mode;
use crate::passes::{Context, PASSES, Pass, Run};
use crate::ssa::{Atom, End, FnId, Function, Label, Op, Program, Static, StaticId, parse};

const PROGRAM: &str = r#"
    f0 = entry "Shop.good" (own) -> (tobj)
    b0(x0: tobj)
      dec x0
      return #1
    f1 = entry "Shop.bad" (own) -> (tobj)
    b0(x0: tobj)
      dec x0
      return #1"#;

/// Does no harm, and shows that a function has had the pass.
fn mark(function: &mut Function) {
    function.run(Label::ENTRY, Op::Rare, Vec::new());
}

fn leaks(function: &mut Function) {
    if function.name == "Shop.bad" {
        function.blocks[Label::ENTRY].insts.clear();
    }
    mark(function);
}

fn miscounts(function: &mut Function) {
    if function.name == "Shop.bad" {
        function.blocks[Label::ENTRY].end = End::Return(vec![Atom::Tagged(2)]);
    }
    mark(function);
}

fn panics(function: &mut Function) {
    mark(function);
    assert!(function.name != "Shop.bad", "it is lost");
}

fn pass(name: &'static str, run: fn(&mut Function)) -> Pass {
    Pass { name, required: false, run: Run::EachFunction(run) }
}

/// How often each function has been marked, and the notes.
fn run(passes: &[Pass], mode: Mode, text: &str) -> Result<(Vec<usize>, String), String> {
    let mut pipeline = Pipeline { passes, ..Pipeline::new(mode) };
    let program = pipeline.run(|| Ok(parse::program(text))).map_err(|error| error.to_string())?;
    let marks = |function: &Function| function.insts().filter(|inst| inst.op == Op::Rare).count();
    Ok((program.functions.values().map(marks).collect(), pipeline.notes.join("\n")))
}

#[test]
fn a_fault_costs_one_function_one_pass_and_names_both() {
    for faulty in [leaks, panics] {
        let passes = [pass("faulty", faulty), pass("sound", mark)];
        let (marks, notes) = run(&passes, Mode::Optimized, PROGRAM).unwrap();
        assert_eq!(marks, [2, 1]);
        assert!(notes.contains("after `faulty`: in `Shop.bad`"), "{notes}");
        assert!(!notes.contains("Shop.good"), "{notes}");
    }
}

#[test]
fn any_fault_is_an_error_in_the_strict_modes() {
    for mode in [Mode::Strict, Mode::Stress(1)] {
        for faulty in [leaks, miscounts, panics] {
            let error = run(&[pass("faulty", faulty)], mode, PROGRAM).unwrap_err();
            assert!(error.contains("after `faulty`: in `Shop.bad`"), "{error}");
        }
    }
}

#[test]
fn the_build_fails_where_there_is_nothing_sound_to_fall_back_on() {
    for mode in [Mode::Optimized, Mode::Unoptimized] {
        let error = run(&[], mode, &PROGRAM.replace("dec x0", "")).unwrap_err();
        assert!(error.contains("after lowering"), "{error}");
        let required = Pass { required: true, ..pass("faulty", leaks) };
        let error = run(&[required], mode, PROGRAM).unwrap_err();
        assert!(error.contains("after `faulty`: in `Shop.bad`"), "{error}");
    }
}

#[test]
fn a_bisection_takes_so_many_steps_and_names_the_last() {
    let passes = [pass("first", mark), pass("second", mark)];
    for (steps, marks, note) in [
        (0, [0, 0], ""),
        (1, [0, 1], "step 1 is `first` on `Shop.bad`"),
        (2, [1, 1], "step 2 is `first` on `Shop.good`"),
        (3, [1, 2], "step 3 is `second` on `Shop.bad`"),
        (9, [2, 2], "the optimiser takes only 4 steps"),
    ] {
        assert_eq!(run(&passes, Mode::Bisect(steps), PROGRAM), Ok((marks.into(), note.into())));
    }
}

#[test]
fn a_pass_may_not_change_the_entry_points_or_a_static_value() {
    let swaps: fn(&mut Program, &mut Context) = |program, _| program.roots.entries[0].1 = FnId(1);
    let edits: fn(&mut Program, &mut Context) =
        |program, _| program.data.values[StaticId(0)] = Static::Str("other".into());
    let text = format!("s0 = string \"one\"\n{PROGRAM}");
    for (faulty, reason) in [(swaps, "the entry points have"), (edits, "a static value has")] {
        let passes = [Pass { name: "faulty", required: false, run: Run::Whole(faulty) }];
        let error = run(&passes, Mode::Strict, &text).unwrap_err();
        assert!(error.contains(&format!("after `faulty`: {reason} changed")), "{error}");
    }
}

#[test]
fn a_function_on_which_unpack_runs_out_of_budget_is_left_as_it_was() {
    // Each of many virtual objects meets each of as many branches.
    const MANY: usize = 1900;
    let mut text = format!("{PROGRAM}\nf2 = entry \"Shop.wide\" (own) -> (tobj)\nb0(x0: u8)\n");
    text.extend((1..=MANY).map(|var| format!("x{var}: obj = alloc[0/1] #0\n")));
    text.extend((1..=MANY).map(|step| {
        let (stop, next) = (2 * step - 1, 2 * step);
        format!("switch x0 0/0:b{stop} 1/0:b{next}\nb{stop}()\nunreachable\nb{next}()\n")
    }));
    // It gets nothing of the budget that a larger function has to spare.
    text += &format!(
        "f3 = entry \"Shop.long\" () -> (tobj)\nb0()\n{}return #0",
        "rare\n".repeat(4 * MANY)
    );
    let unpack = PASSES.iter().position(|pass| pass.name == "unpack").unwrap();
    let (_, notes) = run(&PASSES[unpack..=unpack], Mode::Optimized, &text).unwrap();
    assert!(notes.contains("after `unpack`: in `Shop.wide`: it ran out of budget"), "{notes}");
    assert!(!notes.contains("Shop.long"), "{notes}");
}
