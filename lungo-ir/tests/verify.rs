//! One small program, its text, and each way to spoil it.

use lungo_ir::{
    code::{Type::*, *},
    verify::{MAX_DIGITS, MAX_NESTING, MAX_PARAMS},
};

const NIL: Ctor = Ctor { tag: 0, objects: 0, usizes: 0, scalar_bytes: 0 };
const CONS: Ctor = Ctor { tag: 1, objects: 2, ..NIL };

fn var(id: u32) -> Arg {
    Arg::Var(VarId(id))
}

fn bind(id: u32, expr: Expr) -> Stmt {
    Stmt::Let { var: VarId(id), expr }
}

fn jump(target: u32, args: Vec<Arg>) -> Terminator {
    Terminator::Jmp { target: BlockId(target), args }
}

fn decl(name: &str, params: &[Type], result: Type, def: Def) -> Decl {
    let params = params.iter().map(|&ty| Param { ty, borrowed: false }).collect();
    Decl { name: name.into(), module: "M".into(), params, result, def, place: None }
}

/// The first byte of a list, or 7.
fn program() -> Code {
    let arms = [(NIL, 2), (CONS, 3)].map(|(ctor, id)| Arm { ctor, body: BlockId(id) }).into();
    let blocks = vec![
        Block {
            stmts: vec![Stmt::Join { params: vec![VarId(1)], body: BlockId(1) }],
            end: Terminator::Case { var: VarId(0), arms, default: None },
        },
        Block {
            stmts: vec![Stmt::Dec { var: VarId(0), check: true, persistent: false }],
            end: Terminator::Ret(var(1)),
        },
        Block { stmts: vec![bind(2, Expr::Lit(Literal::Num(7)))], end: jump(1, vec![var(2)]) },
        Block {
            stmts: vec![
                bind(3, Expr::Proj { index: 0, var: VarId(0) }),
                bind(4, Expr::Unbox { var: VarId(3) }),
            ],
            end: jump(1, vec![var(4)]),
        },
    ];
    let body = Body { vars: vec![TObject, U8, U8, TObject, U8], blocks };
    let setup = Extern { symbol: "setup".into(), toolchain: false, fallback: None };
    let decls = vec![
        decl("head", &[TObject], U8, Def::Body(body)),
        decl("setup", &[Void], Object, Def::Extern(setup)),
        decl("state", &[], Object, Def::Initialized),
    ];
    let init = Initializer { action: DeclId(1), constant: Some(DeclId(2)), on_demand: true };
    Code { decls, initializers: vec![init], ..Code::default() }
}

fn body(code: &mut Code) -> &mut Body {
    let Def::Body(body) = &mut code.decls[0].def else { unreachable!() };
    body
}

#[track_caller]
fn refused(reason: &str, spoil: impl FnOnce(&mut Code)) {
    let mut code = program();
    spoil(&mut code);
    let error = code.verify().expect_err(reason).to_string();
    assert!(error.contains(reason), "{error}");
}

/// Puts `expr` in the place of the projection that binds the object `x3`.
#[track_caller]
fn refused_object(reason: &str, expr: Expr) {
    refused(reason, |code| body(code).blocks[3].stmts[0] = bind(3, expr));
}

#[test]
fn the_program_verifies_and_prints() {
    assert_eq!(program().verify(), Ok(()));
    let text = r#"initialize state ← setup on demand

def head(x0: tobj): u8 in M
  join b1(x1: u8)
    dec x0 check
    ret x1
  case x0
  | #0
    let x2: u8 = 7
    jmp b1(x2)
  | #1[2]
    let x3: tobj = proj x0[0]
    let x4: u8 = unbox x3
    jmp b1(x4)

def setup(x0: void): obj in M = extern "setup"

def state(): obj in M = initialized
"#;
    assert_eq!(program().to_string(), text);
}

#[test]
fn scopes() {
    refused("x4 is out of scope", |c| body(c).blocks[2].end = jump(1, vec![var(4)]));
    refused("x2 is out of scope", |c| body(c).blocks[3].end = jump(1, vec![var(2)]));
    refused("x1 is out of scope", |c| body(c).blocks[2].end = Terminator::Ret(var(1)));
    refused("no variable x9", |c| body(c).blocks[1].end = Terminator::Ret(var(9)));
    refused("x2 is bound twice", |c| body(c).blocks[2].stmts.extend_from_within(..));
    refused("never bound", |c| body(c).vars.push(U8));
    refused("not the parameters", |c| body(c).vars[0] = Object);
    refused_object("x3 is out of scope", Expr::Proj { index: 0, var: VarId(3) });
    refused("x2 is out of scope", |c| {
        let blocks = &mut body(c).blocks;
        let after_the_join = blocks[2].stmts.remove(0);
        blocks[0].stmts.push(after_the_join);
        blocks[1].end = Terminator::Ret(var(2));
    });
}

#[test]
fn blocks_form_a_tree() {
    let join = |id| Stmt::Join { params: vec![], body: BlockId(id) };
    refused("there is no block", |c| body(c).blocks.clear());
    refused("there is no block 4", |c| body(c).blocks[1].stmts.push(join(4)));
    refused("does not come after", |c| body(c).blocks[2].stmts.push(join(2)));
    refused("held twice", |c| body(c).blocks[2].stmts.push(join(3)));
    refused("outside the tree", |c| body(c).blocks.extend_from_within(1..2));
    refused("not a join point in scope", |c| body(c).blocks[1].end = jump(1, vec![var(1)]));
    refused("not a join point in scope", |c| body(c).blocks[2].end = jump(3, vec![]));
    refused("has no arm", |c| {
        body(c).blocks[0].end = Terminator::Case { var: VarId(0), arms: vec![], default: None };
    });
}

#[test]
fn arities_and_types() {
    let call = |id, args| Expr::Fap { decl: DeclId(id), args };
    refused("0 arguments are given where 1", |c| body(c).blocks[2].end = jump(1, vec![]));
    refused("x0 is tobj where u8", |c| body(c).blocks[1].end = Terminator::Ret(var(0)));
    refused("x4 is u16 where u8", |c| body(c).vars[4] = U16);
    refused("256 does not fit", |c| {
        body(c).blocks[2].stmts[0] = bind(2, Expr::Lit(Literal::Num(256)));
    });
    refused_object("no declaration 3", call(3, vec![]));
    refused_object("calling `setup`, 0 arguments", call(1, vec![]));
    refused_object("x3 is tobj where u8", call(0, vec![var(0)]));
    refused_object("unboxed `head`", Expr::Pap { decl: DeclId(0), args: vec![] });
    refused_object("lacks no argument", Expr::Pap { decl: DeclId(1), args: vec![var(0)] });
    refused_object("applied to nothing", Expr::Ap { var: VarId(0), args: vec![] });
    refused_object("`unbox` gives", Expr::Unbox { var: VarId(0) });
    refused_object("x0 is tobj where f64", Expr::Box { ty: F64, var: VarId(0) });
}

#[test]
fn constructors_and_literals() {
    let build = |ctor: Ctor| Expr::Ctor { ctor, args: vec![Arg::Erased; ctor.objects as usize] };
    let mut widest = program();
    let ctor = Ctor { tag: 243, objects: 255, usizes: 127, scalar_bytes: 7 };
    body(&mut widest).blocks[3].stmts[0] = bind(3, build(ctor));
    assert_eq!(widest.verify(), Ok(()));
    refused_object("tag 244", build(Ctor { tag: 244, ..ctor }));
    refused_object("255 object fields", build(Ctor { objects: 256, ..ctor }));
    refused_object("bytes of scalars", build(Ctor { scalar_bytes: 8, ..ctor }));
    refused_object("where 2 are expected", Expr::Ctor { ctor: CONS, args: vec![] });
    refused_object("field 255", Expr::Proj { index: 255, var: VarId(0) });
    for digits in
        ["", "18446744073709551615", "018446744073709551616", "1e30", "+99999999999999999999"]
    {
        refused_object("not a big decimal", Expr::Lit(Literal::Big(digits.into())));
    }
    refused_object("digits", Expr::Lit(Literal::Big("9".repeat(MAX_DIGITS + 1))));
}

#[test]
fn declarations_and_entry_points() {
    let fall_back = |code: &mut Code, id| {
        let Def::Extern(external) = &mut code.decls[1].def else { unreachable!() };
        external.fallback = Some(DeclId(id));
    };
    refused("place does not exist", |c| c.decls[0].place = Some(PlaceId(0)));
    refused("declared twice", |c| c.decls.extend_from_within(..1));
    refused("fallback `head`", |c| fall_back(c, 0));
    refused("fallback `setup`", |c| fall_back(c, 1));
    refused("`head` is not an `IO` action", |c| c.initializers[0].action = DeclId(0));
    refused("two initialisers", |c| c.initializers.extend_from_within(..));
    refused("nothing can demand", |c| c.initializers[0].constant = None);
    refused("disagree", |c| c.initializers.clear());
    refused("`main` is not", |c| c.main = Some(Main { decl: DeclId(0), exit_code: false }));
    refused("not Lean code", |c| {
        c.callbacks.push(Callback { symbol: "f".into(), decl: DeclId(1) })
    });
    refused("more than 4096 parameters", |c| {
        c.decls[0].params = vec![c.decls[0].params[0]; MAX_PARAMS + 1]
    });
}

#[test]
fn nesting_to_the_limit_needs_no_stack() {
    let nested = |depth: usize| {
        let case =
            |id| Terminator::Case { var: VarId(0), arms: vec![], default: Some(BlockId(id)) };
        let ends = (1..).map(case).take(depth).chain([Terminator::Ret(var(0))]);
        let blocks = ends.map(|end| Block { stmts: vec![], end }).collect();
        let def = Def::Body(Body { vars: vec![U8], blocks });
        Code { decls: vec![decl("deep", &[U8], U8, def)], ..Code::default() }
    };
    let check = move || {
        let deepest = nested(MAX_NESTING);
        assert_eq!(deepest.verify(), Ok(()));
        assert_eq!(deepest.to_string().matches("case").count(), MAX_NESTING);
        assert!(nested(MAX_NESTING + 1).verify().unwrap_err().reason.contains("limit"));
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(check).unwrap().join().unwrap();
}
