//! The text form, for errors and tests.
//!
//! A constructor is `tag/objects`, with `/usizes/bytes` if it has scalars. A slot is `words+offset:type`.
//! `#1` is a tagged scalar and `1:u8` a number. What an operation carries is in brackets, between bars.

use super::data::Static;
use super::function::{End, Function, Guard, Inst};
use super::ids::Var;
use super::op::{Atom, Op, Slot};
use super::program::Program;
use crate::primitive::Kind;
use lungo_ir::code::Ctor;
use std::fmt::{self, Display, Formatter};

fn joined<T: Display>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

fn ctor(Ctor { tag, objects, usizes, scalar_bytes }: Ctor) -> String {
    match (usizes, scalar_bytes) {
        (0, 0) => format!("{tag}/{objects}"),
        _ => format!("{tag}/{objects}/{usizes}/{scalar_bytes}"),
    }
}

fn lower(word: impl fmt::Debug) -> String {
    format!("{word:?}").to_lowercase()
}

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Atom::Var(var) => var.fmt(f),
            Atom::Num(ty, number) => write!(f, "{number}:{ty}"),
            Atom::Tagged(number) => write!(f, "#{number}"),
            Atom::Static(id) => id.fmt(f),
        }
    }
}

impl Display for Slot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}:{}", self.words, self.offset, self.ty)
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let flag = |set: bool, word: &str| if set { word.to_owned() } else { String::new() };
        let kind = |kind: Kind| flag(kind != Kind::Any, &lower(kind));
        let (name, mut carried) = match self {
            Op::Alloc(made) => ("alloc", vec![ctor(*made)]),
            Op::Open { objects, taken } => ("open", vec![objects.to_string(), joined(taken, ".")]),
            Op::Reuse { ctor: made, update_tag, kept } => {
                ("reuse", vec![ctor(*made), flag(*update_tag, "retag"), joined(kept, ".")])
            }
            Op::Del => ("del", vec![]),
            Op::Release { taken, layout } => {
                ("release", vec![joined(taken, "."), layout.map(ctor).unwrap_or_default()])
            }
            Op::Is { ctor: tested, padding } => {
                ("is", vec![ctor(*tested), flag(*padding, "padding")])
            }
            Op::Parts(layout, slots) => ("parts", vec![ctor(*layout), joined(slots, ".")]),
            Op::Extend(hole) => ("extend", vec![hole.to_string()]),
            Op::Finish(hole) => ("finish", vec![hole.to_string()]),
            Op::Field(index) => ("field", vec![index.to_string()]),
            Op::Scalar(slot) => ("scalar", vec![slot.to_string()]),
            Op::SetScalar(slot) => ("set_scalar", vec![slot.to_string()]),
            Op::SetField(index) => ("set_field", vec![index.to_string()]),
            Op::SetTag(tag) => ("set_tag", vec![tag.to_string()]),
            Op::IsShared => ("is_shared", vec![]),
            Op::AllOdd => ("all_odd", vec![]),
            Op::Ready(constants) => ("ready", vec![joined(constants, ".")]),
            Op::Untag => ("untag", vec![]),
            Op::Tag => ("tag", vec![]),
            Op::Fits => ("fits", vec![]),
            Op::Chance(seed) => ("chance", vec![seed.to_string()]),
            Op::Rare => ("rare", vec![]),
            Op::Inc(count, of) => ("inc", vec![kind(*of), flag(*count != 1, &count.to_string())]),
            Op::Dec(of) => ("dec", vec![kind(*of)]),
            Op::Uncounted => ("uncounted", vec![]),
            Op::Box(ty) => ("box", vec![ty.to_string()]),
            Op::Unbox(ty) => ("unbox", vec![ty.to_string()]),
            Op::Array => ("array", vec![]),
            Op::Constant(id) => ("constant", vec![id.to_string()]),
            Op::Initialized(id) => ("initialized", vec![id.0.to_string()]),
            Op::Initialize(id) => ("initialize", vec![id.0.to_string()]),
            Op::Call(id) => ("call", vec![id.to_string()]),
            Op::Primitive(primitive) => (primitive.symbol, vec![]),
            Op::OnLimbs(primitive) => ("on_limbs", vec![primitive.symbol.to_owned()]),
            Op::OnDigits(primitive) => ("on_digits", vec![primitive.symbol.to_owned()]),
            Op::Resize => ("resize", vec![]),
            Op::Convert => ("convert", vec![]),
            Op::Foreign(id) => ("foreign", vec![id.0.to_string()]),
            Op::Closure { code, arity } => ("closure", vec![code.to_string(), arity.to_string()]),
            Op::Captures => ("captures", vec![]),
            Op::Apply => ("apply", vec![]),
        };
        while carried.pop_if(|last| last.is_empty()).is_some() {}
        if carried.is_empty() {
            f.write_str(name)
        } else {
            write!(f, "{name}[{}]", carried.join("|"))
        }
    }
}

impl Display for Inst {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.op, joined(&self.args, " ")).trim_end())
    }
}

impl Display for End {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (head, tail) = match self {
            End::Jump(target, _) => (format!("jump[{target}]"), String::new()),
            End::Switch(switch) => {
                let arms = switch.arms.iter().map(|arm| format!(" {}:{}", ctor(arm.0), arm.1));
                let default = switch.default.map(|arm| format!(" else:{arm}"));
                ("switch".to_owned(), arms.chain(default).collect())
            }
            End::Return(_) => ("return".to_owned(), String::new()),
            End::Become(callee, _) => (format!("become[{callee}]"), String::new()),
            End::Unreachable => ("unreachable".to_owned(), String::new()),
        };
        f.write_str(format!("{head} {}{tail}", joined(self.args(), " ")).trim_end())
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (modes, results) =
            (joined(self.modes.iter().map(lower), ", "), joined(&self.results, ", "));
        writeln!(f, "{} {:?} ({modes}) -> ({results})", lower(self.role), self.name)?;
        for (side, guards) in [("param", &self.param_guards), ("result", &self.result_guards)] {
            for Guard { tag, cases, word } in guards {
                let cases = joined((0..8).filter(|case| cases >> case & 1 == 1), ".");
                writeln!(f, "  {side} {word} uncounted if {tag} in {cases}")?;
            }
        }
        let typed = |vars: &[Var]| {
            joined(vars.iter().map(|&var| format!("{var}: {}", self.vars[var])), ", ")
        };
        for label in self.order() {
            let block = &self.blocks[label];
            writeln!(f, "{label}({})", typed(&block.params))?;
            for inst in &block.insts {
                match &inst.outs[..] {
                    [] => writeln!(f, "  {inst}")?,
                    outs => writeln!(f, "  {} = {inst}", typed(outs))?,
                }
            }
            writeln!(f, "  {}", block.end)?;
        }
        Ok(())
    }
}

impl Display for Static {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = match self {
            Static::Str(text) => format!("string {text:?}"),
            Static::Ctor { ctor: made, fields, scalars } => {
                let scalars = scalars.iter().map(|(slot, bits)| format!(" {slot}={bits}"));
                format!(
                    "alloc[{}] {}{}",
                    ctor(*made),
                    joined(fields, " "),
                    String::from_iter(scalars)
                )
            }
            Static::Closure { code, arity, captures } => {
                format!("closure[{code}|{arity}] {}", joined(captures, " "))
            }
            Static::Bytes(bytes) => format!("bytes {}", joined(bytes, " ")),
            Static::Array(None) => "empty".to_owned(),
            Static::Array(Some((earlier, last))) => format!("push {earlier} {last}"),
            Static::Boxed(ty, bits) => format!("box {bits}:{ty}"),
            Static::Nat(number) => format!("nat {number}"),
            Static::Negative(number) => format!("int -{number}"),
        };
        f.write_str(text.trim_end())
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, value) in self.data.values.iter() {
            writeln!(f, "{id} = {value}")?;
        }
        for id in self.reachable() {
            write!(f, "\n{id} = {}", self.functions[id])?;
        }
        Ok(())
    }
}
