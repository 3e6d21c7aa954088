//! Runs a constant at compile time, if it only does arithmetic and puts data together, and takes few steps.
//!
//! Every value is a literal, and so is shared. Nothing is counted, and nothing is changed in place.

use super::fold::{self, enumerator, literal};
use super::selection::Selection;
use crate::limits::constants as limits;
use crate::primitive::Primitive;
use crate::ssa::{Atom, Op, Slot, Static, Type};
use lungo_ir::code::{Arg, Body, Ctor, DeclId, Def, Expr, Stmt, Terminator, VarId};
use std::collections::hash_map::Entry;

/// Objects above this size have a prefix, which a static one would lack.
const MAX_STATIC_BYTES: u32 = 496;

/// What has been spent on all constants.
#[derive(Default)]
pub struct Spent {
    steps: usize,
    /// How many functions and constants are being run.
    depth: usize,
}

struct Interpreter<'a, 'b> {
    selection: &'a mut Selection<'b>,
    /// How many steps the functions that this constant calls may still take.
    fuel: usize,
}

enum Outcome {
    Value(Atom),
    TailCall(DeclId, Vec<Atom>),
}

/// The value of the constant `root`, if it can be had at compile time.
pub fn constant(selection: &mut Selection, root: DeclId) -> Option<Atom> {
    // Literals are chains of thousands of constants, so this does not recurse for those that a body reads itself.
    let mut pending = vec![(root, false)];
    while let Some((id, ready)) = pending.pop() {
        let Def::Body(body) = &selection.decl(id).def else { continue };
        if ready {
            let value = Interpreter { selection, fuel: limits::STEPS }.call(id, Vec::new());
            selection.folded.insert(id, value);
        } else if let Entry::Vacant(entry) = selection.folded.entry(id) {
            entry.insert(None);
            pending.push((id, true));
            for stmt in &body.blocks[0].stmts {
                if let Stmt::Let { expr: Expr::Fap { decl, args }, .. } = stmt {
                    pending.extend(args.is_empty().then_some((*decl, false)));
                }
            }
        }
    }
    *selection.folded.get(&root)?
}

fn fits(ctor: Ctor) -> bool {
    ctor.usizes == 0 && ctor.objects * 8 + ctor.scalar_bytes <= MAX_STATIC_BYTES
}

struct Frame<'a> {
    body: &'a Body,
    atoms: Vec<Option<Atom>>,
}

impl Frame<'_> {
    fn var(&self, var: VarId) -> Option<Atom> {
        self.atoms[var.index()]
    }

    fn arg(&self, arg: Arg, ty: impl Into<Type>) -> Option<Atom> {
        if let Arg::Var(var) = arg { self.var(var) } else { Some(Atom::filler(ty.into())) }
    }

    fn objects(&self, args: &[Arg]) -> Option<Vec<Atom>> {
        args.iter().map(|&arg| self.arg(arg, Type::TObject)).collect()
    }
}

impl Interpreter<'_, '_> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.fuel = self.fuel.checked_sub(steps)?;
        self.selection.spent.steps += steps;
        (steps == 0 || self.selection.spent.steps <= limits::ALL_STEPS).then_some(())
    }

    fn call(&mut self, mut id: DeclId, mut args: Vec<Atom>) -> Option<Atom> {
        (self.selection.spent.depth < limits::DEPTH).then_some(())?;
        self.selection.spent.depth += 1;
        let result = loop {
            match self.run(id, args) {
                Some(Outcome::TailCall(callee, next)) => (id, args) = (callee, next),
                Some(Outcome::Value(value)) => break Some(value),
                None => break None,
            }
        };
        self.selection.spent.depth -= 1;
        result
    }

    fn run(&mut self, id: DeclId, args: Vec<Atom>) -> Option<Outcome> {
        let decl = self.selection.decl(id);
        let body = match &decl.def {
            Def::Body(body) => body,
            Def::Extern(external) if !self.selection.foreign.contains(&id) => {
                let named =
                    Primitive::named(&external.symbol).filter(|it| it.check(decl).is_ok())?;
                let passed =
                    args.into_iter().zip(&decl.params).filter(|(_, it)| !it.ty.is_irrelevant());
                let operands = Vec::from_iter(passed.map(|it| it.0));
                self.spend(fold::cost(&self.selection.program.data, named, &operands))?;
                return fold::primitive(&mut self.selection.program.data, named, &operands)
                    .map(Outcome::Value);
            }
            _ => return None,
        };
        let (mut frame, mut block) =
            (Frame { body, atoms: vec![None; body.vars.len()] }, &body.blocks[0]);
        frame.atoms.iter_mut().zip(args).for_each(|(param, arg)| *param = Some(arg));
        let mut joins = Vec::new();
        loop {
            // What a constant spells out itself is free.
            if !decl.params.is_empty() {
                let is_object = |stmt: &&Stmt| matches!(stmt, Stmt::Let { expr: Expr::Ctor { ctor, .. }, .. } if !ctor.is_fieldless());
                self.spend(
                    1 + block.stmts.len()
                        + limits::OBJECT * block.stmts.iter().filter(is_object).count(),
                )?;
            }
            for (index, stmt) in block.stmts.iter().enumerate() {
                match *stmt {
                    Stmt::Let { var, expr: Expr::Fap { decl, ref args } } if !args.is_empty() => {
                        let params = args.iter().zip(&self.selection.decl(decl).params);
                        let args = params
                            .map(|(&arg, param)| frame.arg(arg, param.ty))
                            .collect::<Option<_>>()?;
                        if index + 1 == block.stmts.len()
                            && block.end == Terminator::Ret(Arg::Var(var))
                        {
                            return Some(Outcome::TailCall(decl, args));
                        }
                        frame.atoms[var.index()] = Some(self.call(decl, args)?);
                    }
                    Stmt::Join { ref params, body } => joins.push((body, params)),
                    _ => self.stmt(&mut frame, stmt)?,
                }
            }
            let next = match block.end {
                Terminator::Ret(value) => return frame.arg(value, decl.result).map(Outcome::Value),
                Terminator::Case { var, ref arms, default } => {
                    let tag = match frame.var(var)? {
                        Atom::Num(_, tag) => tag,
                        Atom::Tagged(tag) => tag.into(),
                        atom if let Static::Ctor { ctor, .. } =
                            self.selection.program.data.of(atom)? =>
                        {
                            ctor.tag.into()
                        }
                        _ => return None,
                    };
                    arms.iter()
                        .find(|arm| u64::from(arm.ctor.tag) == tag)
                        .map(|arm| arm.body)
                        .or(default)?
                }
                Terminator::Jmp { target, ref args } => {
                    for (param, &arg) in
                        joins.iter().find(|join| join.0 == target)?.1.iter().zip(args)
                    {
                        frame.atoms[param.index()] = frame.arg(arg, body.vars[param.index()]);
                    }
                    target
                }
                Terminator::Unreachable => return None,
            };
            block = &body.blocks[next.index()];
        }
    }

    fn stmt(&mut self, frame: &mut Frame, stmt: &Stmt) -> Option<()> {
        match *stmt {
            Stmt::Let { var, ref expr } => {
                frame.atoms[var.index()] =
                    Some(self.expression(frame, expr, frame.body.vars[var.index()].into())?);
            }
            Stmt::SSet { var, words, offset, value } => {
                let Atom::Num(ty, bits) = frame.var(value)? else { return None };
                let data = &mut self.selection.program.data;
                let mut object = data.of(frame.var(var)?)?.clone();
                let Static::Ctor { ctor, scalars, .. } = &mut object else { return None };
                (words == ctor.objects && offset + ty.fixed_size()? <= ctor.scalar_bytes)
                    .then_some(())?;
                scalars.push((Slot { words, offset, ty }, bits));
                frame.atoms[var.index()] = Some(data.intern(object));
            }
            Stmt::Inc { .. } | Stmt::Dec { .. } => {}
            _ => return None,
        }
        Some(())
    }

    fn expression(&mut self, frame: &Frame, expr: &Expr, ty: Type) -> Option<Atom> {
        let data = &mut self.selection.program.data;
        let value = match *expr {
            Expr::Lit(ref text) => return literal(data, text, ty),
            Expr::Box { var, .. } => return data.boxed(frame.var(var)?),
            Expr::Unbox { var } => return data.read(&Op::Unbox(ty), frame.var(var)?),
            Expr::Proj { index, var } => return data.read(&Op::Field(index), frame.var(var)?),
            Expr::SProj { words, offset, var } => {
                return data.read(&Op::Scalar(Slot { words, offset, ty }), frame.var(var)?);
            }
            Expr::IsShared { .. } => return Some(Atom::Num(Type::U8, 1)),
            Expr::Ctor { ctor, .. } if ctor.is_fieldless() => {
                return Some(enumerator(ctor.tag, ty));
            }
            Expr::Ctor { ctor, ref args } if fits(ctor) => {
                Static::Ctor { ctor, fields: frame.objects(args)?, scalars: Vec::new() }
            }
            Expr::Pap { decl, ref args } => {
                let (code, arity) = self.selection.closure_code(decl, args.len()).ok()?;
                Static::Closure { code, arity, captures: frame.objects(args)? }
            }
            Expr::Ap { var, ref args } => {
                let Static::Closure { code, arity, captures } = data.of(frame.var(var)?)?.clone()
                else {
                    return None;
                };
                let callee = self.selection.decl_of(code);
                return self.call(
                    callee,
                    [captures, frame.objects(args).filter(|all| all.len() == arity)?].concat(),
                );
            }
            Expr::Fap { decl, .. } => return constant(self.selection, decl),
            _ => return None,
        };
        Some(self.selection.program.data.intern(value))
    }
}
