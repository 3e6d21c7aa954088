//! Gives one function of a real dump a body with as many nested join points as the verifier allows.
//!
//! Level `i` jumps to its join point if the argument is `i`, and otherwise goes deeper. Each join point
//! adds one and jumps to the one outside it. So the function gives back its argument, up to the depth.

use std::{env, fs};

use lungo_ir::code::{Arg, Arm, Block, BlockId, Body, Ctor, DeclId, Def, Expr, Literal};
use lungo_ir::code::{Stmt, Terminator, Type, VarId};
use lungo_ir::{file, verify::MAX_NESTING};

const ORIGINAL: &str = "../frozen/Format1/Frozen.bir";

fn body(argument: Type, equal: DeclId, add: DeclId) -> Body {
    let levels = MAX_NESTING as u32;
    let (mut vars, mut blocks) = (vec![argument], Vec::new());
    let literal = |var, n: u32| Stmt::Let { var, expr: Expr::Lit(Literal::Num(n.into())) };
    let call = |var, decl, args: [VarId; 2]| Stmt::Let {
        var,
        expr: Expr::Fap { decl, args: args.map(Arg::Var).into() },
    };
    let jump = |target, var| Terminator::Jmp { target, args: vec![Arg::Var(var)] };
    for level in 0..levels {
        let types =
            [Type::Tagged, Type::U8, Type::Tagged, Type::TObject, Type::Tagged, Type::TObject];
        let [number, found, zero, count, one, sum] = types.map(|ty| {
            vars.push(ty);
            VarId(vars.len() as u32 - 1)
        });
        let [join, here, deeper] = [1, 2, 3].map(|offset| BlockId(3 * level + offset));
        let arm =
            |tag, body| Arm { ctor: Ctor { tag, objects: 0, usizes: 0, scalar_bytes: 0 }, body };
        let declare = Stmt::Join { params: vec![count], body: join };
        let stmts = vec![declare, literal(number, level), call(found, equal, [VarId(0), number])];
        let arms = vec![arm(0, deeper), arm(1, here)];
        blocks.push(Block { stmts, end: Terminator::Case { var: found, arms, default: None } });
        let end = if level == 0 {
            Terminator::Ret(Arg::Var(count))
        } else {
            jump(BlockId(join.0 - 3), sum)
        };
        let unused = if level == 0 { sum } else { count };
        let release = Stmt::Dec { var: unused, check: true, persistent: false };
        let stmts = vec![literal(one, 1), call(sum, add, [count, one]), release];
        blocks.push(Block { stmts, end });
        blocks.push(Block { stmts: vec![literal(zero, 0)], end: jump(join, zero) });
    }
    blocks.push(Block { stmts: Vec::new(), end: Terminator::Unreachable });
    Body { vars, blocks }
}

fn main() {
    let mut dump = file::decode(&fs::read(ORIGINAL).unwrap()).unwrap();
    let [function, equal, add] = ["trusting", "Nat.decEq", "Nat.add"].map(|name| {
        DeclId(dump.code.decls.iter().position(|decl| decl.name == name).unwrap() as u32)
    });
    let function = &mut dump.code.decls[function.index()];
    function.params[0].borrowed = true;
    function.def = Def::Body(body(function.params[0].ty, equal, add));

    let out = env::var("OUT_DIR").unwrap();
    fs::write(format!("{out}/Frozen.bir"), file::encode(&dump).unwrap()).unwrap();
    println!("cargo::rustc-env=LUNGO_IR_DIR={out}\ncargo::rerun-if-changed={ORIGINAL}");
}
