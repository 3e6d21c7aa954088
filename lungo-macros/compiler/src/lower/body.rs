//! Translates the body of a declaration, instruction for instruction.

use super::call::call;
use super::selection::Selection;
use super::{fold, library, reuse};
use crate::error::Error;
use crate::primitive::Kind;
use crate::ssa::{
    Atom, Block, End, Function, Inst, Label, Mode, Op, Role, Slot, Static, Switch, Type,
};
use lungo_ir::code::{Arg, BlockId, Body, DeclId, Expr, Stmt, Terminator, VarId};

/// Blocks keep their numbers. A block comes after all that can see its variables bound.
struct Lowering<'a, 'b> {
    selection: &'a mut Selection<'b>,
    body: &'b Body,
    function: Function,
    /// What each variable of the body stands for. An erased parameter is `box(0)`.
    atoms: Vec<Atom>,
    /// The variables that a `reset` binds.
    tokens: Vec<VarId>,
}

pub fn function<'b>(
    selection: &mut Selection<'b>,
    id: DeclId,
    body: &'b Body,
) -> Result<Function, Error> {
    let decl = selection.decl(id);
    let role = if decl.params.is_empty() { Role::Constant } else { Role::Inner };
    let mut function = Function::new(&decl.name, role, vec![decl.result.into()]);
    let mut atoms = vec![Atom::UNIT; body.vars.len()];
    for (atom, param) in atoms.iter_mut().zip(&decl.params) {
        if !param.ty.is_irrelevant() {
            *atom = function.new_param(param.ty.into(), Mode::of(param.borrowed));
        }
    }
    if let Some(replacement) = library::replacement(selection, id, &function) {
        return Ok(replacement);
    }
    body.blocks.iter().skip(1).for_each(|_| _ = function.new_block());
    let mut lowering = Lowering { selection, body, function, atoms, tokens: Vec::new() };
    for (at, block) in lowering.function.blocks.ids().zip(&body.blocks) {
        for stmt in &block.stmts {
            lowering.stmt(at, stmt)?;
        }
        lowering.function.blocks[at].end = lowering.terminator(&block.end);
    }
    let mut function = lowering.function;
    reuse::recover(&mut function);
    retain_result(&mut function.blocks[Label::ENTRY]);
    for label in function.blocks.ids() {
        let mut insts = std::mem::take(&mut function.blocks[label].insts);
        insts.retain(|inst| !matches!(inst.op, Op::Inc(..)) || function.is_counted(inst.args[0]));
        function.blocks[label].insts = insts;
    }
    Ok(function)
}

/// Lean's boxed wrapper of a primitive that lends its result returns that with no reference of its own.
fn retain_result(block: &mut Block) {
    let End::Return(result) = &block.end else { return };
    let is_lent = |inst: &Inst| {
        matches!(inst.op, Op::Primitive(primitive) if primitive.lender().is_some())
            && *result == [Atom::Var(inst.outs[0])]
    };
    let retains = |inst: &Inst| matches!(inst.op, Op::Inc(..)) && inst.args == *result;
    if let Some(at) = block.insts.iter().position(is_lent)
        && !block.insts.iter().any(retains)
    {
        block.insts.insert(at + 1, Inst::new(Op::INC, result.clone(), Vec::new()));
    }
}

fn label(block: BlockId) -> Label {
    Label(block.0)
}

impl Lowering<'_, '_> {
    fn var(&self, var: VarId) -> Atom {
        self.atoms[var.index()]
    }

    fn arg(&self, arg: Arg, ty: Type) -> Atom {
        match arg {
            Arg::Var(var) => self.var(var),
            Arg::Erased => Atom::filler(ty),
        }
    }

    /// The subject, if there is one, and then `args` as objects.
    fn objects(&self, subject: Option<VarId>, args: &[Arg]) -> Vec<Atom> {
        let mut atoms = Vec::with_capacity(1 + args.len());
        if let Some(var) = subject {
            atoms.push(self.var(var));
        }
        for &arg in args {
            atoms.push(self.arg(arg, Type::TObject));
        }
        atoms
    }

    fn stmt(&mut self, at: Label, stmt: &Stmt) -> Result<(), Error> {
        let (op, subject, value) = match *stmt {
            Stmt::Let { var, ref expr } => {
                if let Expr::Reset { .. } = expr {
                    self.tokens.push(var);
                }
                self.atoms[var.index()] = match self.walked_array(at, var, expr) {
                    Some(list) => list,
                    None => self.expr(at, expr, self.body.vars[var.index()].into())?,
                };
                return Ok(());
            }
            Stmt::Join { ref params, body } => {
                for param in params {
                    let ty = self.body.vars[param.index()];
                    self.atoms[param.index()] =
                        self.function.new_block_param(label(body), ty.into());
                }
                return Ok(());
            }
            Stmt::Inc { persistent: true, .. } | Stmt::Dec { persistent: true, .. } => {
                return Ok(());
            }
            // It stays even for a tagged value until `reuse` has seen which fields are taken.
            Stmt::Inc { var, count, .. } => {
                let inst = Inst::new(Op::Inc(count, Kind::Any), vec![self.var(var)], Vec::new());
                self.function.blocks[at].insts.push(inst);
                return Ok(());
            }
            Stmt::Set { var, index, value } => (Op::SetField(index), var, Some(value)),
            Stmt::SetTag { var, tag } => (Op::SetTag(tag), var, None),
            Stmt::USet { var, slot, value } => {
                let slot = Slot { words: slot, offset: 0, ty: Type::USize };
                (Op::SetScalar(slot), var, Some(Arg::Var(value)))
            }
            Stmt::SSet { var, words, offset, value } => {
                let slot = Slot { words, offset, ty: self.body.vars[value.index()].into() };
                (Op::SetScalar(slot), var, Some(Arg::Var(value)))
            }
            Stmt::Dec { var, .. } if !self.tokens.contains(&var) => (Op::DEC, var, None),
            Stmt::Dec { var, .. } | Stmt::Del { var } => (Op::Del, var, None),
        };
        let args = self.objects(Some(subject), value.as_slice());
        self.function.run(at, op, args);
        Ok(())
    }

    /// The value of `var`, if that is an `Array.toList` which the same block passes to a function.
    fn walked_array(&mut self, at: Label, var: VarId, expr: &Expr) -> Option<Atom> {
        let (&Expr::Fap { decl, ref args }, block) = (expr, &self.body.blocks[at.0 as usize])
        else {
            return None;
        };
        let passes = |stmt: &Stmt| matches!(stmt, Stmt::Let { expr: Expr::Fap { args, .. }, .. } if args.contains(&Arg::Var(var)));
        (library::lists_elements(self.selection, decl) && block.stmts.iter().any(passes))
            .then_some(())?;
        let array = self.arg(*args.last()?, Type::Object);
        Some(library::elements(self.selection, &mut self.function, at, decl, array))
    }

    fn expr(&mut self, at: Label, expr: &Expr, ty: Type) -> Result<Atom, Error> {
        let (op, subject, args): (_, _, &[Arg]) = match *expr {
            Expr::Ctor { ctor, .. } if ctor.is_fieldless() => {
                return Ok(fold::enumerator(ctor.tag, ty));
            }
            Expr::Ctor { ctor, ref args } => (Op::Alloc(ctor), None, args),
            Expr::Reset { objects, var } => {
                (Op::Open { objects, taken: Vec::new() }, Some(var), &[])
            }
            Expr::Reuse { var, ctor, update_tag, ref args } => {
                (Op::Reuse { ctor, update_tag, kept: Vec::new() }, Some(var), args)
            }
            Expr::Proj { index, var } => (Op::Field(index), Some(var), &[]),
            Expr::UProj { slot, var } => {
                (Op::Scalar(Slot { words: slot, offset: 0, ty }), Some(var), &[])
            }
            Expr::SProj { words, offset, var } => {
                (Op::Scalar(Slot { words, offset, ty }), Some(var), &[])
            }
            Expr::Fap { decl, ref args } => {
                let params = &self.selection.decl(decl).params;
                let args = args
                    .iter()
                    .zip(params)
                    .map(|(&arg, param)| self.arg(arg, param.ty.into()))
                    .collect();
                return call(self.selection, &mut self.function, at, decl, args);
            }
            Expr::Pap { decl, ref args } => {
                let captures = self.objects(None, args);
                let (code, arity) = self.selection.closure_code(decl, args.len())?;
                if captures.iter().all(|atom| atom.var().is_none()) {
                    return Ok(self.selection.program.data.intern(Static::Closure {
                        code,
                        arity,
                        captures,
                    }));
                }
                (Op::Closure { code, arity }, None, args)
            }
            Expr::Ap { var, ref args } => (Op::Apply, Some(var), args),
            Expr::Box { ty, var } => {
                match self.selection.program.data.boxed(self.atoms[var.index()]) {
                    Some(atom) => return Ok(atom),
                    None => (Op::Box(ty.into()), Some(var), &[]),
                }
            }
            Expr::Unbox { var } => (Op::Unbox(ty), Some(var), &[]),
            Expr::Lit(ref text) => {
                let value = fold::literal(&mut self.selection.program.data, text, ty);
                return value.ok_or_else(|| Error::internal(format!("{text:?} is not a number")));
            }
            Expr::IsShared { var } => (Op::IsShared, Some(var), &[]),
        };
        let args = self.objects(subject, args);
        Ok(self.function.compute(at, op, args, ty))
    }

    fn terminator(&self, end: &Terminator) -> End {
        match *end {
            Terminator::Case { var, ref arms, default } => End::Switch(Switch {
                on: self.var(var),
                arms: arms.iter().map(|arm| (arm.ctor, label(arm.body))).collect(),
                default: default.map(label),
            }),
            Terminator::Ret(value) => End::Return(vec![self.arg(value, self.function.results[0])]),
            Terminator::Jmp { target, ref args } => {
                let params = self.function.blocks[label(target)].params.iter();
                let args = args
                    .iter()
                    .zip(params)
                    .map(|(&arg, &var)| self.arg(arg, self.function.vars[var]));
                End::Jump(label(target), args.collect())
            }
            Terminator::Unreachable => End::Unreachable,
        }
    }
}
