//! Evaluates, at compile time, the constants that only put data together.

use super::selection::Selection;
use crate::primitive::{Fold, Primitive};
use crate::ssa::{Atom, Data, PORTABLE, Slot, Static, Type};
use lungo_ir::code::{Arg, Block, Body, Ctor, DeclId, Def, Expr, Literal, Stmt, Terminator, VarId};
use std::collections::hash_map::Entry;

/// Objects above this size have a prefix, which a static one would lack.
const MAX_STATIC_BYTES: u32 = 496;

/// The value of a literal, unless it is a `Nat` that some target cannot tag.
pub fn literal(data: &mut Data, literal: &Literal, ty: Type) -> Option<Atom> {
    match *literal {
        Literal::Num(number) => match ty {
            Type::F64 => Some(Atom::Num(ty, (number as f64).to_bits())),
            Type::F32 => Some(Atom::Num(ty, (number as f32).to_bits().into())),
            _ if ty.is_scalar() => Some(Atom::Num(ty, number)),
            _ => (number < PORTABLE).then_some(Atom::Tagged(number as u32)),
        },
        Literal::Big(_) => None,
        Literal::Str(ref text) => Some(data.intern(Static::Str(text.clone()))),
    }
}

/// The value of a constructor without fields.
pub fn enumerator(tag: u32, ty: Type) -> Atom {
    if ty.is_scalar() { Atom::Num(ty, tag.into()) } else { Atom::Tagged(tag) }
}

fn straight(def: &Def) -> Option<(&Body, &Block)> {
    match def {
        Def::Body(body) if body.blocks.len() == 1 => Some((body, &body.blocks[0])),
        _ => None,
    }
}

/// The value of the constant `root`, if it can be had without running code.
pub fn constant(selection: &mut Selection, root: DeclId) -> Option<Atom> {
    // Literals are chains of thousands of constants, so this does not recurse.
    let mut pending = vec![(root, false)];
    while let Some((id, ready)) = pending.pop() {
        let def = &selection.decl(id).def;
        if ready {
            let value = straight(def).and_then(|(body, block)| evaluate(selection, body, block));
            selection.folded.insert(id, value);
        } else if let Entry::Vacant(entry) = selection.folded.entry(id) {
            entry.insert(None);
            pending.push((id, true));
            for stmt in straight(def).iter().flat_map(|(_, block)| &block.stmts) {
                if let Stmt::Let { expr: Expr::Fap { decl, args }, .. } = stmt {
                    pending.extend(args.is_empty().then_some((*decl, false)));
                }
            }
        }
    }
    selection.folded[&root]
}

fn evaluate(selection: &mut Selection, body: &Body, block: &Block) -> Option<Atom> {
    let mut atoms = vec![None; body.vars.len()];
    for stmt in &block.stmts {
        match *stmt {
            Stmt::Let { var, ref expr } => {
                atoms[var.index()] =
                    Some(expression(selection, expr, body.vars[var.index()].into(), &atoms)?);
            }
            Stmt::SSet { var, words, offset, value } => {
                let Atom::Num(ty, bits) = atoms[value.index()]? else { return None };
                let data = &mut selection.program.data;
                let mut object = data.of(atoms[var.index()]?)?.clone();
                let Static::Ctor { ctor, scalars, .. } = &mut object else { return None };
                if words != ctor.objects || offset + ty.fixed_size()? > ctor.scalar_bytes {
                    return None;
                }
                scalars.push((Slot { words, offset, ty }, bits));
                atoms[var.index()] = Some(data.intern(object));
            }
            Stmt::Inc { .. } | Stmt::Dec { .. } => {}
            _ => return None,
        }
    }
    match block.end {
        Terminator::Ret(Arg::Var(var)) => atoms[var.index()],
        _ => None,
    }
}

fn expression(
    selection: &mut Selection,
    expr: &Expr,
    ty: Type,
    atoms: &[Option<Atom>],
) -> Option<Atom> {
    let var = |var: VarId| atoms[var.index()];
    let all = |args: &[Arg]| -> Option<Vec<Atom>> {
        args.iter()
            .map(|arg| if let Arg::Var(id) = *arg { var(id) } else { Some(Atom::UNIT) })
            .collect()
    };
    let value = match *expr {
        Expr::Lit(ref text) => return literal(&mut selection.program.data, text, ty),
        Expr::Box { var: scalar, .. } => return selection.program.data.boxed(var(scalar)?),
        Expr::Ctor { ctor, .. } if ctor.is_fieldless() => return Some(enumerator(ctor.tag, ty)),
        Expr::Ctor { ctor, ref args } if fits(ctor) => {
            Static::Ctor { ctor, fields: all(args)?, scalars: Vec::new() }
        }
        Expr::Pap { decl, ref args } => {
            let (code, arity) = selection.closure_code(decl, args.len()).ok()?;
            Static::Closure { code, arity, captures: all(args)? }
        }
        Expr::Fap { decl, ref args } if args.is_empty() => return *selection.folded.get(&decl)?,
        Expr::Fap { decl, ref args } if !selection.foreign.contains(&decl) => {
            let decl = selection.decl(decl);
            let Def::Extern(external) = &decl.def else { return None };
            let named = Primitive::named(&external.symbol).filter(|it| it.check(decl).is_ok())?;
            let passed = args.iter().zip(&decl.params).filter(|(_, it)| !it.ty.is_irrelevant());
            let operands = all(&passed.map(|(&arg, _)| arg).collect::<Vec<_>>())?;
            return primitive(&mut selection.program.data, named.fold()?, &operands, ty);
        }
        _ => return None,
    };
    Some(selection.program.data.intern(value))
}

fn primitive(data: &mut Data, fold: Fold, args: &[Atom], ty: Type) -> Option<Atom> {
    // A small `Int` gives one bit to its sign.
    let is_small_int = |n: u32| u64::from(n) < PORTABLE / 2;
    let value = match (fold, args) {
        (Fold::EmptyArray, [Atom::Tagged(_)]) => Static::Array(None),
        (
            Fold::ArrayPush,
            &[earlier @ Atom::Static(id), last @ (Atom::Tagged(_) | Atom::Static(_))],
        ) if matches!(data.of(earlier), Some(Static::Array(_))) => Static::Array(Some((id, last))),
        (Fold::OfNat, &[Atom::Tagged(n)]) => {
            let unused = ty.fixed_size().map_or(0, |bytes| 64 - 8 * bytes);
            return Some(Atom::Num(ty, u64::from(n) << unused >> unused));
        }
        (Fold::EmptyBytes, [Atom::Tagged(_)]) => Static::Bytes(Vec::new()),
        (Fold::PackBytes, &[array @ Atom::Static(id)])
            if matches!(data.of(array), Some(Static::Array(_))) =>
        {
            let byte = |atom| if let Atom::Tagged(n) = atom { u8::try_from(n).ok() } else { None };
            Static::Bytes(data.children(id).into_iter().map(byte).collect::<Option<_>>()?)
        }
        (Fold::Utf8, &[text]) if let Some(Static::Str(text)) = data.of(text) => {
            Static::Bytes(text.clone().into())
        }
        (Fold::NatToInt, &[same @ Atom::Tagged(n)]) if is_small_int(n) => return Some(same),
        (Fold::IntNeg, &[Atom::Tagged(n @ 1..)]) if is_small_int(n) => Static::Negative(n),
        _ => return None,
    };
    Some(data.intern(value))
}

fn fits(ctor: Ctor) -> bool {
    ctor.usizes == 0 && ctor.objects * 8 + ctor.scalar_bytes <= MAX_STATIC_BYTES
}
