//! A dump behaves as its own Lean does. What is expected of later releases is from their notes and source.

use std::collections::HashMap;

use lungo_ir::code::{Arg, Def, Expr, Stmt, Terminator, Type, VarId};
use lungo_ir::{Dump, file};

use crate::scratch::{Scratch, assert_says};

const DUMP: &str = "lean-ir/Shop/Cart.bir";

fn alter(krate: &Scratch, change: impl FnOnce(&mut Dump)) {
    let mut dump = file::decode(&krate.read(DUMP)).unwrap();
    change(&mut dump);
    krate.write(DUMP, file::encode(&dump).unwrap());
}

#[test]
#[ignore = "needs Lean"]
#[cfg(target_os = "linux")]
fn the_version_in_a_dump_chooses_the_behaviour() {
    let krate = Scratch::with(&[("Cart", include_str!("Releases.lean"))]);
    let krate = krate.with_program("releases", "Shop/Cart");
    krate.edit("Cargo.toml", "lungo-rt.path", "lungo-rt.features = [\"net\"]\nlungo-rt.path");
    krate.run("dump Shop.Cart", 0);
    let run = |version: &str| {
        alter(&krate, |dump| dump.lean = version.into());
        let calls = format!("differences({}).unwrap(); additions().unwrap();", version >= "4.36");
        let module =
            "lungo_rt::lean_module!(\"Shop/Cart\", only = [\"differences\", \"additions\"]);";
        krate.write("src/main.rs", format!("{module}\nfn main() {{ {calls} }}"));
        krate.cargo_run(0)
    };
    let old_errors = ["(error code: 17, file exists)", "(error code: 4294967276, not a directory)"];
    let new_errors = ["(error code: 17, file already exists)", "(error code: 20, not a directory)"];
    let old_net = ["ticks again: false\nkeeps a signal: false\naccept: false"];
    let new_net = ["ticks again: true\nkeeps a signal: true", "socket is not listening"];
    let additions = "linux: true\nconfigure: ()\nbefore a client: false\nwith a client: true\n\
        first: true\nsecond: false\n";
    assert_says(&run("4.33.1"), &[&old_errors[..], &old_net].concat());
    assert_says(&run("4.34.0"), &[&new_errors[..], &old_net].concat());
    assert_says(&run("4.36.0-rc1"), &[&new_errors[..], &new_net, &[additions]].concat());

    // This is how the worker names an action whose types are not those that the runtime knows.
    alter(&krate, |dump| {
        let decl = dump.code.decls.iter_mut().find(|decl| decl.name == "IO.FS.createDir");
        let Def::Extern(external) = &mut decl.unwrap().def else { panic!("not an extern") };
        external.symbol += ".changed";
    });
    assert_says(&krate.cargo_run(101), &["`lean_io_create_dir`", "gives it other types"]);
}

/// Gives the one constructor of twelve fields another 300 in the middle, which Lean 4.33 would refuse.
/// They are read, counted and copied wherever the eighth is.
fn widen(dump: &mut Dump) {
    let shift = |index: &mut u32| *index += if *index >= 8 { 300 } else { 0 };
    for decl in &mut dump.code.decls {
        let Def::Body(body) = &mut decl.def else { continue };
        let mut added: HashMap<VarId, Vec<VarId>> = HashMap::new();
        for block in &mut body.blocks {
            if let Terminator::Case { arms, .. } = &mut block.end {
                arms.iter_mut().for_each(|arm| shift(&mut arm.ctor.objects));
            }
            for mut stmt in std::mem::take(&mut block.stmts) {
                match &mut stmt {
                    Stmt::Let { expr: Expr::Ctor { ctor, args }, .. } if ctor.objects == 12 => {
                        shift(&mut ctor.objects);
                        let read = added.iter().find(|(var, _)| args[7] == Arg::Var(**var));
                        let arg = |at: usize| read.map_or(Arg::Erased, |it| Arg::Var(it.1[at]));
                        args.splice(8..8, (0..300).map(arg));
                    }
                    &mut Stmt::Let { var: eighth, expr: Expr::Proj { index: 7, var } } => {
                        for index in 8..308 {
                            let extra = VarId(body.vars.len() as u32);
                            body.vars.push(Type::TObject);
                            added.entry(eighth).or_default().push(extra);
                            let expr = Expr::Proj { index, var };
                            block.stmts.push(Stmt::Let { var: extra, expr });
                        }
                    }
                    &mut Stmt::Inc { var, count, .. } => {
                        let inc = |&var| Stmt::Inc { var, count, check: true, persistent: false };
                        block.stmts.extend(added.get(&var).into_iter().flatten().map(inc));
                    }
                    Stmt::Let {
                        expr: Expr::Proj { index, .. } | Expr::SProj { words: index, .. },
                        ..
                    }
                    | Stmt::Set { index, .. }
                    | Stmt::SSet { words: index, .. } => shift(index),
                    _ => {}
                }
                block.stmts.push(stmt);
            }
        }
    }
}

#[test]
#[ignore = "needs Lean"]
fn a_constructor_may_be_wide_from_lean_4_36() {
    let source = "private structure Wide where\n  (a b c d e f g h i j k l : String) (flag : UInt8)\n\
        @[noinline] private def make (s : String) : Wide := ⟨s, s, s, s, s, s, s, s, s, s, s, s ++ \"l\", 7⟩\n\
        @[noinline] private def step (w : Wide) : Wide := { w with k := w.l ++ w.k, flag := w.flag + 1 }\n\
        def answer : String := let w := make \"s\"\n  toString ([w, step (step w)].map fun w => (w.a, w.k, w.flag))\n\
        #eval answer";
    let krate = Scratch::with(&[("Cart", source)]).with_program("wide", "Shop/Cart");
    let printed = krate.run("dump Shop.Cart", 0);
    alter(&krate, |dump| dump.lean = "4.35.0".into());
    alter(&krate, widen);
    assert_says(&krate.run("inspect Shop.Cart", 1), &["cannot use"]);
    alter(&krate, |dump| dump.lean = "4.36.0".into());
    assert_says(
        &krate.cargo_run(0),
        &[&format!("answer: {}\n", printed.split('"').nth(1).unwrap())],
    );
}
