//! The checks inside one declaration.

use std::{collections::HashSet, iter, mem};

use super::rules::{Check, MAX_DIGITS, MAX_NESTING, class, find, require};
use crate::code::{
    Arg, BlockId, Body, Code, Ctor, Decl, Expr, Literal, Stmt, Terminator, Type, VarId,
};

// Lean's own limits on a constructor that has fields.
const MAX_TAG: u32 = 243;
const MAX_SCALAR_BYTES: u64 = 1023;
/// Far more than one instruction adds, and far less than a count can hold.
const MAX_INC: u32 = 1 << 20;

const POINTER: Type = Type::TObject;

pub(super) fn verify(code: &Code, decl: &Decl, body: &Body, max_objects: u32) -> Check {
    let types = decl.params.iter().map(|param| &param.ty);
    require!(
        body.vars.iter().take(decl.params.len()).eq(types),
        "the first variables are not the parameters"
    );
    require!(!body.blocks.is_empty(), "there is no block");
    let params: Vec<_> = (0..).map(VarId).take(decl.params.len()).collect();
    let mut walk = Walk {
        code,
        body,
        max_objects,
        result: decl.result,
        vars: vec![Binding::NotYet; body.vars.len()],
        joins: vec![None; body.blocks.len()],
        held: vec![false; body.blocks.len()],
        scope: Vec::new(),
        pending: vec![Visit { block: BlockId(0), params: &params, scope: 0, depth: 0 }],
    };
    while let Some(visit) = walk.pending.pop() {
        walk.block(visit)?;
    }
    require!(walk.held[1..].iter().all(|&held| held), "a block is outside the tree");
    require!(!walk.vars.contains(&Binding::NotYet), "a variable is never bound");
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Binding {
    NotYet,
    InScope,
    OutOfScope,
}

enum Name {
    Var(VarId),
    Join(BlockId),
}

#[derive(Clone, Copy)]
struct Visit<'a> {
    block: BlockId,
    params: &'a [VarId],
    /// How much of [`Walk::scope`] the block sees. No later entry of [`Walk::pending`] sees less.
    scope: usize,
    depth: usize,
}

struct Walk<'a> {
    code: &'a Code,
    body: &'a Body,
    max_objects: u32,
    result: Type,
    vars: Vec<Binding>,
    /// The parameters of each block that is a join point in scope.
    joins: Vec<Option<&'a [VarId]>>,
    /// Whether an instruction holds each block.
    held: Vec<bool>,
    scope: Vec<Name>,
    pending: Vec<Visit<'a>>,
}

impl<'a> Walk<'a> {
    fn block(&mut self, visit: Visit<'a>) -> Check {
        for name in self.scope.drain(visit.scope..) {
            match name {
                Name::Var(var) => self.vars[var.index()] = Binding::OutOfScope,
                Name::Join(block) => self.joins[block.index()] = None,
            }
        }
        visit.params.iter().try_for_each(|&param| self.bind(param))?;
        let block = &self.body.blocks[visit.block.index()];
        block.stmts.iter().try_for_each(|stmt| self.stmt(stmt, visit))?;
        self.terminator(&block.end, visit)
    }

    fn hold(&mut self, holder: Visit<'a>, block: BlockId, params: &'a [VarId]) -> Check {
        let id = block.0;
        require!(block.index() < self.held.len(), "there is no block {id}");
        require!(block > holder.block, "block {id} does not come after the block that holds it");
        require!(!mem::replace(&mut self.held[block.index()], true), "block {id} is held twice");
        require!(holder.depth < MAX_NESTING, "blocks nest deeper than the limit of {MAX_NESTING}");
        self.pending.push(Visit {
            block,
            params,
            scope: self.scope.len(),
            depth: holder.depth + 1,
        });
        Ok(())
    }

    fn declared(&self, var: VarId) -> Check<Type> {
        let ty = self.body.vars.get(var.index());
        ty.copied().ok_or_else(|| format!("there is no variable x{}", var.0))
    }

    fn bind(&mut self, var: VarId) -> Check {
        self.declared(var)?;
        let before = mem::replace(&mut self.vars[var.index()], Binding::InScope);
        require!(before == Binding::NotYet, "x{} is bound twice", var.0);
        self.scope.push(Name::Var(var));
        Ok(())
    }

    fn used(&self, var: VarId) -> Check<Type> {
        let ty = self.declared(var)?;
        require!(self.vars[var.index()] == Binding::InScope, "x{} is out of scope", var.0);
        Ok(ty)
    }

    fn var(&self, var: VarId, expected: Type) -> Check {
        same_class(var, self.used(var)?, expected)
    }

    /// Lean writes `◾` for a value of any type that is never read.
    fn arg(&self, arg: Arg, expected: Type) -> Check {
        match arg {
            Arg::Var(var) => self.var(var, expected),
            Arg::Erased => Ok(()),
        }
    }

    fn args(&self, args: &[Arg], expected: impl ExactSizeIterator<Item = Type>) -> Check {
        let (given, wanted) = (args.len(), expected.len());
        require!(given == wanted, "{given} arguments are given where {wanted} are expected");
        args.iter().zip(expected).try_for_each(|(&arg, ty)| self.arg(arg, ty))
    }

    fn pointers(&self, args: &[Arg], count: usize) -> Check {
        self.args(args, iter::repeat_n(POINTER, count))
    }

    fn stmt(&mut self, stmt: &'a Stmt, visit: Visit<'a>) -> Check {
        match *stmt {
            Stmt::Let { var, ref expr } => {
                let ty = self.declared(var)?;
                same_class(var, ty, self.expr(expr, ty)?)?;
                self.bind(var)
            }
            Stmt::Join { ref params, body } => {
                params.iter().try_for_each(|&param| self.declared(param).map(drop))?;
                self.hold(visit, body, params)?;
                self.joins[body.index()] = Some(params);
                self.scope.push(Name::Join(body));
                Ok(())
            }
            Stmt::Set { var, index, value } => {
                self.object_field(var, index)?;
                self.arg(value, POINTER)
            }
            Stmt::SetTag { var, tag } => {
                require!(tag <= MAX_TAG, "the tag {tag} is too large for an object");
                self.var(var, POINTER)
            }
            Stmt::USet { var, slot, value } => {
                self.scalar_field(var, slot, 0, Type::USize)?;
                self.var(value, Type::USize)
            }
            Stmt::SSet { var, words, offset, value } => {
                self.scalar_field(var, words, offset, self.used(value)?)
            }
            Stmt::Inc { var, count, .. } => {
                require!((1..=MAX_INC).contains(&count), "`inc` adds {count} references");
                self.var(var, POINTER)
            }
            Stmt::Dec { var, .. } | Stmt::Del { var } => self.var(var, POINTER),
        }
    }

    fn object_field(&self, var: VarId, index: u32) -> Check {
        require!(index < self.max_objects, "no constructor has a field {index}");
        self.var(var, POINTER)
    }

    fn scalar_field(&self, var: VarId, words: u32, offset: u32, ty: Type) -> Check {
        require!(ty.is_scalar(), "a scalar field has the type {ty}");
        let scalar_words = words.saturating_sub(self.max_objects);
        require!(
            scalar_size(scalar_words, offset) < MAX_SCALAR_BYTES,
            "no constructor has a scalar {offset} bytes after {words} words"
        );
        self.var(var, POINTER)
    }

    /// The type of `expr`, where its variable has the type `ty`.
    fn expr(&self, expr: &Expr, ty: Type) -> Check<Type> {
        match *expr {
            Expr::Ctor { ctor, ref args } => {
                constructor(ctor, ty, self.max_objects)?;
                self.pointers(args, ctor.objects as usize).map(|()| ty)
            }
            Expr::Reset { objects, var } => {
                self.object_field(var, objects.saturating_sub(1)).map(|()| POINTER)
            }
            Expr::Reuse { var, ctor, ref args, .. } => {
                require!(!ctor.is_fieldless(), "`reuse` builds a constructor without fields");
                constructor(ctor, POINTER, self.max_objects)?;
                self.var(var, POINTER)?;
                self.pointers(args, ctor.objects as usize).map(|()| POINTER)
            }
            Expr::Proj { index, var } => self.object_field(var, index).map(|()| POINTER),
            Expr::UProj { slot, var } => self.scalar_field(var, slot, 0, ty).map(|()| Type::USize),
            Expr::SProj { words, offset, var } => {
                self.scalar_field(var, words, offset, ty).map(|()| ty)
            }
            Expr::Fap { decl, ref args } => {
                let callee = find(self.code, decl)?;
                let check = self.args(args, callee.params.iter().map(|param| param.ty));
                check.map_err(|reason| format!("calling `{}`, {reason}", callee.name))?;
                Ok(callee.result)
            }
            Expr::Pap { decl, ref args } => {
                let Decl { name, params, result, .. } = find(self.code, decl)?;
                require!(args.len() < params.len(), "a closure of `{name}` lacks no argument");
                let owned = params.iter().all(|param| !param.ty.is_scalar() && !param.borrowed);
                require!(owned && !result.is_scalar(), "a closure is made of the unboxed `{name}`");
                self.pointers(args, args.len()).map(|()| POINTER)
            }
            Expr::Ap { var, ref args } => {
                require!(!args.is_empty(), "a closure is applied to nothing");
                self.var(var, POINTER)?;
                self.pointers(args, args.len()).map(|()| POINTER)
            }
            Expr::Box { ty: boxed, var } => {
                require!(boxed.is_scalar(), "`box` takes the type {boxed}");
                self.var(var, boxed).map(|()| POINTER)
            }
            Expr::Unbox { var } => {
                require!(ty.is_scalar(), "`unbox` gives the type {ty}");
                self.var(var, POINTER).map(|()| ty)
            }
            Expr::Lit(Literal::Num(number)) => fits(number, ty).map(|()| ty),
            Expr::Lit(Literal::Big(ref digits)) => big(digits).map(|()| POINTER),
            Expr::Lit(Literal::Str(_)) => Ok(POINTER),
            Expr::IsShared { var } => self.var(var, POINTER).map(|()| Type::U8),
        }
    }

    fn terminator(&mut self, end: &Terminator, visit: Visit<'a>) -> Check {
        match *end {
            Terminator::Case { var, ref arms, default } => {
                let ty = self.used(var)?;
                require!(!matches!(ty, Type::F32 | Type::F64), "`case` inspects a float");
                require!(!arms.is_empty() || default.is_some(), "`case` has no arm");
                let mut tags = HashSet::new();
                for arm in arms {
                    constructor(arm.ctor, ty, self.max_objects)?;
                    require!(tags.insert(arm.ctor.tag), "two arms have the tag {}", arm.ctor.tag);
                    self.hold(visit, arm.body, &[])?;
                }
                default.map_or(Ok(()), |block| self.hold(visit, block, &[]))
            }
            Terminator::Ret(value) => self.arg(value, self.result),
            Terminator::Jmp { target, ref args } => {
                let Some(Some(params)) = self.joins.get(target.index()) else {
                    return Err(format!("block {} is not a join point in scope", target.0));
                };
                self.args(args, params.iter().map(|param| self.body.vars[param.index()]))
            }
            Terminator::Unreachable => Ok(()),
        }
    }
}

fn same_class(var: VarId, ty: Type, expected: Type) -> Check {
    require!(class(ty) == class(expected), "x{} is {ty} where {expected} is expected", var.0);
    Ok(())
}

fn scalar_size(usizes: u32, bytes: u32) -> u64 {
    u64::from(usizes) * 8 + u64::from(bytes)
}

fn constructor(ctor: Ctor, ty: Type, max_objects: u32) -> Check {
    let Ctor { tag, objects, usizes, scalar_bytes } = ctor;
    if ctor.is_fieldless() {
        require!(!matches!(ty, Type::F32 | Type::F64), "a constructor has the type {ty}");
        // A tagged scalar has 31 bits on the smallest target.
        require!(tag < 1 << 31, "the tag {tag} is too large");
        return fits(tag.into(), ty);
    }
    require!(!ty.is_scalar(), "a constructor with fields has the type {ty}");
    require!(tag <= MAX_TAG, "the tag {tag} is too large for an object");
    require!(objects <= max_objects, "a constructor has more than {max_objects} object fields");
    require!(
        scalar_size(usizes, scalar_bytes) <= MAX_SCALAR_BYTES,
        "a constructor has more than {MAX_SCALAR_BYTES} bytes of scalars"
    );
    Ok(())
}

fn fits(number: u64, ty: Type) -> Check {
    let max = match ty {
        Type::U8 => u8::MAX.into(),
        Type::U16 => u16::MAX.into(),
        Type::U32 => u32::MAX.into(),
        _ => u64::MAX,
    };
    require!(number <= max, "{number} does not fit the type {ty}");
    Ok(())
}

fn big(digits: &str) -> Check {
    require!(digits.len() <= MAX_DIGITS, "a number has more than {MAX_DIGITS} digits");
    let is_decimal = digits.starts_with(|c| c != '0') && digits.bytes().all(|b| b.is_ascii_digit());
    require!(is_decimal && digits.parse::<u64>().is_err(), "a big literal is not a big decimal");
    Ok(())
}
