//! Evaluates, at compile time, the constants that only put data together.

use super::data::Static;
use super::flow::{PORTABLE, Slot, Value};
use super::lower::{boxed, enumerator};
use super::primitive::{Fold, Primitive};
use super::select::Selection;
use lungo_ir::code::{Arg, Block, Body, Ctor, DeclId, Def, Expr, Stmt, Terminator, Type, VarId};
use std::collections::hash_map::Entry;

/// Objects above this size have a prefix, which a static one would lack.
const MAX_STATIC_BYTES: u32 = 496;

fn straight(def: &Def) -> Option<(&Body, &Block)> {
    match def {
        Def::Body(body) if body.blocks.len() == 1 => Some((body, &body.blocks[0])),
        _ => None,
    }
}

impl Selection<'_> {
    /// The value of the constant `root`, if it can be had without running code.
    pub(super) fn fold(&mut self, root: DeclId) -> Option<Value> {
        // Literals are chains of thousands of constants, so this does not recurse.
        let mut pending = vec![(root, false)];
        while let Some((id, ready)) = pending.pop() {
            let def = &self.code.decls[id.index()].def;
            if ready {
                let value = straight(def).and_then(|(body, block)| self.evaluate(body, block));
                self.folded.insert(id, value);
            } else if let Entry::Vacant(entry) = self.folded.entry(id) {
                entry.insert(None);
                pending.push((id, true));
                for stmt in straight(def).iter().flat_map(|(_, block)| &block.stmts) {
                    if let Stmt::Let { expr: Expr::Fap { decl, args }, .. } = stmt {
                        pending.extend(args.is_empty().then_some((*decl, false)));
                    }
                }
            }
        }
        self.folded[&root]
    }

    fn evaluate(&mut self, body: &Body, block: &Block) -> Option<Value> {
        let mut values = vec![Value::UNIT; body.vars.len()];
        for stmt in &block.stmts {
            match *stmt {
                Stmt::Let { var, ref expr } => {
                    values[var.index()] =
                        self.evaluate_expr(expr, body.vars[var.index()], &values)?;
                }
                Stmt::SSet { var, words, offset, value } => {
                    let (Value::Static(id), Value::Num(ty, bits)) =
                        (values[var.index()], values[value.index()])
                    else {
                        return None;
                    };
                    let mut object = self.data.get(id).clone();
                    let Static::Ctor { ctor, scalars, .. } = &mut object else { return None };
                    if words != ctor.objects || offset + ty.fixed_size()? > ctor.scalar_bytes {
                        return None;
                    }
                    scalars.push((Slot { words, offset, ty }, bits));
                    values[var.index()] = self.data.intern(object);
                }
                Stmt::Inc { .. } | Stmt::Dec { .. } => {}
                _ => return None,
            }
        }
        match block.end {
            Terminator::Ret(Arg::Var(var)) => Some(values[var.index()]),
            _ => None,
        }
    }

    fn evaluate_expr(&mut self, expr: &Expr, ty: Type, values: &[Value]) -> Option<Value> {
        let var = |var: VarId| values[var.index()];
        let arg = |arg: &Arg| if let Arg::Var(id) = *arg { var(id) } else { Value::UNIT };
        let object = match *expr {
            Expr::Lit(ref literal) => return self.literal(literal, ty),
            Expr::Box { var: scalar, .. } => return boxed(var(scalar)),
            Expr::Ctor { ctor, .. } if ctor.is_fieldless() => {
                return Some(enumerator(ctor.tag, ty));
            }
            Expr::Ctor { ctor, ref args } if fits(ctor) => {
                Static::Ctor { ctor, fields: args.iter().map(arg).collect(), scalars: Vec::new() }
            }
            Expr::Pap { decl, ref args } => {
                let (code, arity) = self.closure_code(decl, args.len()).ok()?;
                Static::Closure { code, arity, captures: args.iter().map(arg).collect() }
            }
            Expr::Fap { decl, ref args } if args.is_empty() => return *self.folded.get(&decl)?,
            Expr::Fap { decl, ref args } => {
                let Def::Extern(external) = &self.code.decls[decl.index()].def else { return None };
                let args: Vec<_> = args.iter().map(arg).collect();
                match (Primitive::named(&external.symbol)?.fold()?, &args[..]) {
                    _ if ty.is_scalar() || self.foreign.contains(&decl) => return None,
                    (Fold::EmptyArray, [_, Value::Tagged(_)]) => Static::Array(None),
                    (
                        Fold::ArrayPush,
                        &[_, Value::Static(array), last @ (Value::Tagged(_) | Value::Static(_))],
                    ) => Static::Array(Some((array, last))),
                    // A small `Int` gives one bit to its sign.
                    (Fold::NatToInt, &[same @ Value::Tagged(n)]) if u64::from(n) < PORTABLE / 2 => {
                        return Some(same);
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(self.data.intern(object))
    }
}

fn fits(ctor: Ctor) -> bool {
    ctor.usizes == 0 && ctor.objects * 8 + ctor.scalar_bytes <= MAX_STATIC_BYTES
}
