//! Translates the body of a declaration into flow form.

use super::Error;
use super::data::Static;
use super::flow::{Block, End, Function, Label, Op, PORTABLE, Role, Slot, Switch, Value};
use super::select::Selection;
use lungo_ir::code::{Arg, Body, Decl, Expr, Literal, Stmt, Terminator, Type, VarId};

/// Blocks keep their numbers. A block comes after all that can see its variables bound.
struct Lowering<'a, 'b> {
    selection: &'a mut Selection<'b>,
    body: &'b Body,
    function: Function,
    values: Vec<Value>,
}

impl<'b> Selection<'b> {
    pub(super) fn lower_body(&mut self, decl: &Decl, body: &'b Body) -> Result<Function, Error> {
        let mut function = Function {
            name: decl.name.clone(),
            role: if decl.params.is_empty() { Role::Constant } else { Role::Inner },
            results: vec![decl.result],
            blocks: vec![Block::default(); body.blocks.len()],
            ..Function::default()
        };
        let mut values = vec![Value::UNIT; body.vars.len()];
        for (value, param) in values.iter_mut().zip(&decl.params) {
            if !param.ty.is_irrelevant() {
                *value = function.new_param(0, param.ty);
                function.borrowed.push(param.borrowed);
            }
        }
        let mut lowering = Lowering { selection: self, body, function, values };
        for (label, block) in body.blocks.iter().enumerate() {
            block.stmts.iter().try_for_each(|stmt| lowering.stmt(label, stmt))?;
            lowering.function.blocks[label].end = lowering.terminator(&block.end);
        }
        Ok(lowering.function)
    }

    /// The value of a literal, unless it is a `Nat` that some target cannot tag.
    pub(super) fn literal(&mut self, literal: &Literal, ty: Type) -> Option<Value> {
        match *literal {
            Literal::Num(number) => match ty {
                Type::F64 => Some(Value::Num(ty, (number as f64).to_bits())),
                Type::F32 => Some(Value::Num(ty, (number as f32).to_bits().into())),
                _ if ty.is_scalar() => Some(Value::Num(ty, number)),
                _ => (number < PORTABLE).then_some(Value::Tagged(number as u32)),
            },
            Literal::Big(_) => None,
            Literal::Str(ref text) => Some(self.data.intern(Static::Str(text.clone()))),
        }
    }
}

/// The value of a constructor without fields.
pub(super) fn enumerator(tag: u32, ty: Type) -> Value {
    if ty.is_scalar() { Value::Num(ty, tag.into()) } else { Value::Tagged(tag) }
}

impl Lowering<'_, '_> {
    fn var(&self, var: VarId) -> Value {
        self.values[var.index()]
    }

    fn arg(&self, arg: Arg, ty: Type) -> Value {
        match arg {
            Arg::Var(var) => self.var(var),
            Arg::Erased => Value::filler(ty),
        }
    }

    /// The subject, if there is one, and then `args` as objects.
    fn objects(&self, subject: Option<VarId>, args: &[Arg]) -> Vec<Value> {
        let args = args.iter().map(|&arg| self.arg(arg, Type::TObject));
        subject.map(|var| self.var(var)).into_iter().chain(args).collect()
    }

    fn stmt(&mut self, at: Label, stmt: &Stmt) -> Result<(), Error> {
        let (op, subject, value) = match *stmt {
            Stmt::Let { var, ref expr } => {
                self.values[var.index()] = self.expr(at, expr, self.body.vars[var.index()])?;
                return Ok(());
            }
            Stmt::Join { ref params, body } => {
                for param in params {
                    let ty = self.body.vars[param.index()];
                    self.values[param.index()] = self.function.new_param(body.index(), ty);
                }
                return Ok(());
            }
            Stmt::Inc { persistent: true, .. } | Stmt::Dec { persistent: true, .. } => {
                return Ok(());
            }
            Stmt::Set { var, index, value } => (Op::SetField(index), var, Some(value)),
            Stmt::SetTag { var, tag } => (Op::SetTag(tag), var, None),
            Stmt::USet { var, slot, value } => {
                let slot = Slot { words: slot, offset: 0, ty: Type::USize };
                (Op::SetScalar(slot), var, Some(Arg::Var(value)))
            }
            Stmt::SSet { var, words, offset, value } => {
                let slot = Slot { words, offset, ty: self.body.vars[value.index()] };
                (Op::SetScalar(slot), var, Some(Arg::Var(value)))
            }
            Stmt::Inc { var, count, .. } => (Op::Inc(count), var, None),
            Stmt::Dec { var, .. } => (Op::Dec, var, None),
            Stmt::Del { var } => (Op::Del, var, None),
        };
        let args = self.objects(Some(subject), value.as_slice());
        self.function.run(at, op, args);
        Ok(())
    }

    fn expr(&mut self, at: Label, expr: &Expr, ty: Type) -> Result<Value, Error> {
        let (op, subject, args): (_, _, &[Arg]) = match *expr {
            Expr::Ctor { ctor, .. } if ctor.is_fieldless() => return Ok(enumerator(ctor.tag, ty)),
            Expr::Ctor { ctor, ref args } => (Op::Alloc(ctor), None, args),
            Expr::Reset { objects, var } => (Op::Reset(objects), Some(var), &[]),
            Expr::Reuse { var, ctor, update_tag, ref args } => {
                (Op::reuse(ctor, update_tag), Some(var), args)
            }
            Expr::Proj { index, var } => (Op::Field(index), Some(var), &[]),
            Expr::UProj { slot, var } => {
                (Op::Scalar(Slot { words: slot, offset: 0, ty }), Some(var), &[])
            }
            Expr::SProj { words, offset, var } => {
                (Op::Scalar(Slot { words, offset, ty }), Some(var), &[])
            }
            Expr::Fap { decl, ref args } => {
                let params = &self.selection.code.decls[decl.index()].params;
                let args = args.iter().zip(params).map(|(&arg, param)| self.arg(arg, param.ty));
                let args = args.collect();
                return self.selection.call(&mut self.function, at, decl, args);
            }
            Expr::Pap { decl, ref args } => {
                let captures = self.objects(None, args);
                let (code, arity) = self.selection.closure_code(decl, args.len())?;
                if captures.iter().all(|value| !matches!(value, Value::Var(_))) {
                    return Ok(self.selection.data.intern(Static::Closure {
                        code,
                        arity,
                        captures,
                    }));
                }
                (Op::Closure { code, arity }, None, args)
            }
            Expr::Ap { var, ref args } => (Op::Apply, Some(var), args),
            Expr::Box { ty, var } => match boxed(self.var(var)) {
                Some(value) => return Ok(value),
                None => (Op::Box(ty), Some(var), &[]),
            },
            Expr::Unbox { var } => (Op::Unbox(ty), Some(var), &[]),
            Expr::Lit(ref literal) => match (self.selection.literal(literal, ty), literal) {
                (Some(value), _) => return Ok(value),
                (None, Literal::Num(number)) => (Op::Nat(number.to_string()), None, &[]),
                (None, Literal::Big(digits) | Literal::Str(digits)) => {
                    (Op::Nat(digits.clone()), None, &[])
                }
            },
            Expr::IsShared { var } => (Op::IsShared, Some(var), &[]),
        };
        let args = self.objects(subject, args);
        Ok(self.function.compute(at, op, args, ty))
    }

    fn terminator(&self, end: &Terminator) -> End {
        match *end {
            Terminator::Case { var, ref arms, default } => End::Switch(Switch {
                on: self.var(var),
                arms: arms.iter().map(|arm| (arm.ctor, arm.body.index())).collect(),
                default: default.map(|block| block.index()),
            }),
            Terminator::Ret(value) => End::Return(vec![self.arg(value, self.function.results[0])]),
            Terminator::Jmp { target, ref args } => {
                let params = self.function.blocks[target.index()].params.iter();
                let args = args
                    .iter()
                    .zip(params)
                    .map(|(&arg, &var)| self.arg(arg, self.function.vars[var]));
                End::Jump(target.index(), args.collect())
            }
            Terminator::Unreachable => End::Unreachable,
        }
    }
}

/// A known integer as a tagged scalar, if it is one on every target.
pub(super) fn boxed(value: Value) -> Option<Value> {
    match value {
        Value::Num(ty, number) if ty != Type::F64 && number < PORTABLE => {
            Some(Value::Tagged(number as u32))
        }
        _ => None,
    }
}
