//! The text form of verified code, for people and for `git diff`. Nothing reads it back.
//!
//! Declarations are named, not numbered, so that adding one changes no other's text.

use std::fmt::{self, Display, Formatter};

use crate::code::{
    Arg, BlockId, Body, Code, Ctor, Decl, DeclId, Def, Expr, Literal, Stmt, Terminator, Type, VarId,
};

/// Blocks nested deeper than this move no further right, which keeps the text's size linear.
const MAX_INDENT: usize = 40;

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Type::F64 => "f64",
            Type::F32 => "f32",
            Type::U8 => "u8",
            Type::U16 => "u16",
            Type::U32 => "u32",
            Type::U64 => "u64",
            Type::USize => "usize",
            Type::Object => "obj",
            Type::TObject => "tobj",
            Type::Tagged => "tagged",
            Type::Erased => "erased",
            Type::Void => "void",
        })
    }
}

impl Display for VarId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "x{}", self.0)
    }
}

impl Display for BlockId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

impl Display for Arg {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Arg::Var(var) => var.fmt(f),
            Arg::Erased => f.write_str("◾"),
        }
    }
}

impl Display for Ctor {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.tag)?;
        match (self.objects, self.usizes, self.scalar_bytes) {
            (0, 0, 0) => Ok(()),
            (objects, 0, 0) => write!(f, "[{objects}]"),
            (objects, usizes, bytes) => write!(f, "[{objects}, {usizes}, {bytes}]"),
        }
    }
}

/// # Panics
/// If the code does not [verify](Code::verify).
impl Display for Code {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(main) = self.main {
            let exit = if main.exit_code { " with an exit code" } else { "" };
            writeln!(f, "main {}{exit}", name(self, main.decl))?;
        }
        for init in &self.initializers {
            let constant = init.constant.map(|id| format!("{} ← ", name(self, id)));
            let when = if init.on_demand { " on demand" } else { "" };
            let action = name(self, init.action);
            writeln!(f, "initialize {}{action}{when}", constant.unwrap_or_default())?;
        }
        for callback in &self.callbacks {
            writeln!(f, "callback {:?} = {}", callback.symbol, name(self, callback.decl))?;
        }
        self.decls.iter().try_for_each(|decl| declaration(f, self, decl))
    }
}

impl Code {
    /// The text of one declaration, after an empty line. The code must [verify](Code::verify).
    pub fn text_of(&self, id: DeclId) -> impl Display {
        fmt::from_fn(move |f| declaration(f, self, &self.decls[id.index()]))
    }
}

fn name(code: &Code, id: DeclId) -> &str {
    &code.decls[id.index()].name
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("({})", items.join(", "))
}

fn declaration(f: &mut Formatter<'_>, code: &Code, decl: &Decl) -> fmt::Result {
    let params = decl.params.iter().zip(0..).map(|(param, index)| {
        format!("{}: {}{}", VarId(index), if param.borrowed { "&" } else { "" }, param.ty)
    });
    write!(f, "\ndef {}{}: {} in {}", decl.name, list(params), decl.result, decl.module)?;
    match &decl.def {
        Def::Initialized => writeln!(f, " = initialized"),
        Def::Extern(external) => {
            let kind = if external.toolchain { "primitive" } else { "extern" };
            let fallback = external.fallback.map(|id| format!(" or {}", name(code, id)));
            writeln!(f, " = {kind} {:?}{}", external.symbol, fallback.unwrap_or_default())
        }
        Def::Body(body) => {
            writeln!(f)?;
            blocks(f, code, body)
        }
    }
}

enum Piece {
    Line(String),
    Block(BlockId),
}

fn blocks(f: &mut Formatter<'_>, code: &Code, body: &Body) -> fmt::Result {
    let mut pending = vec![(1, Piece::Block(BlockId(0)))];
    while let Some((depth, piece)) = pending.pop() {
        let block = match piece {
            Piece::Block(id) => &body.blocks[id.index()],
            Piece::Line(line) => {
                writeln!(f, "{}{line}", "  ".repeat(depth.min(MAX_INDENT)))?;
                continue;
            }
        };
        let start = pending.len();
        let mut push = |line, holds: Option<BlockId>| {
            pending.push((depth, Piece::Line(line)));
            pending.extend(holds.map(|block| (depth + 1, Piece::Block(block))));
        };
        for stmt in &block.stmts {
            let holds = if let Stmt::Join { body, .. } = *stmt { Some(body) } else { None };
            push(statement(code, body, stmt), holds);
        }
        match &block.end {
            Terminator::Case { var, arms, default } => {
                push(format!("case {var}"), None);
                arms.iter().for_each(|arm| push(format!("| {}", arm.ctor), Some(arm.body)));
                default.iter().for_each(|&block| push("| _".to_owned(), Some(block)));
            }
            Terminator::Ret(value) => push(format!("ret {value}"), None),
            Terminator::Jmp { target, args } => push(format!("jmp {target}{}", list(args)), None),
            Terminator::Unreachable => push("unreachable".to_owned(), None),
        }
        pending[start..].reverse();
    }
    Ok(())
}

fn statement(code: &Code, body: &Body, stmt: &Stmt) -> String {
    let typed = |var: &VarId| format!("{var}: {}", body.vars[var.index()]);
    let flags = |check: bool, persistent: bool| {
        [if check { " check" } else { "" }, if persistent { " persistent" } else { "" }].concat()
    };
    match *stmt {
        Stmt::Let { var, ref expr } => format!("let {} = {}", typed(&var), expression(code, expr)),
        Stmt::Join { ref params, body } => format!("join {body}{}", list(params.iter().map(typed))),
        Stmt::Set { var, index, value } => format!("set {var}[{index}] = {value}"),
        Stmt::SetTag { var, tag } => format!("set_tag {var} = #{tag}"),
        Stmt::USet { var, slot, value } => format!("uset {var}[{slot}] = {value}"),
        Stmt::SSet { var, words, offset, value } => {
            format!("sset {var}[{words} + {offset}] = {value}")
        }
        Stmt::Inc { var, count, check, persistent } => {
            format!("inc {var} by {count}{}", flags(check, persistent))
        }
        Stmt::Dec { var, check, persistent } => format!("dec {var}{}", flags(check, persistent)),
        Stmt::Del { var } => format!("del {var}"),
    }
}

fn expression(code: &Code, expr: &Expr) -> String {
    match expr {
        Expr::Ctor { ctor, args } => format!("ctor {ctor}{}", list(args)),
        Expr::Reset { objects, var } => format!("reset {var}[{objects}]"),
        Expr::Reuse { var, ctor, update_tag, args } => {
            let tag = if *update_tag { " update_tag" } else { "" };
            format!("reuse {var} as {ctor}{}{tag}", list(args))
        }
        Expr::Proj { index, var } => format!("proj {var}[{index}]"),
        Expr::UProj { slot, var } => format!("uproj {var}[{slot}]"),
        Expr::SProj { words, offset, var } => format!("sproj {var}[{words} + {offset}]"),
        Expr::Fap { decl, args } => format!("fap {}{}", name(code, *decl), list(args)),
        Expr::Pap { decl, args } => format!("pap {}{}", name(code, *decl), list(args)),
        Expr::Ap { var, args } => format!("ap {var}{}", list(args)),
        Expr::Box { var, .. } => format!("box {var}"),
        Expr::Unbox { var } => format!("unbox {var}"),
        Expr::Lit(Literal::Num(number)) => number.to_string(),
        Expr::Lit(Literal::Big(digits)) => digits.clone(),
        Expr::Lit(Literal::Str(text)) => format!("{text:?}"),
        Expr::IsShared { var } => format!("is_shared {var}"),
    }
}
