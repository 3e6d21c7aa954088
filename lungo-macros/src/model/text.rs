//! The model as text, for snapshots and for the signatures in error messages. It leaves out documentation.

use std::fmt::{self, Display, Formatter};

use lungo_ir::interface::Builtin;

use super::*;

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// `items` between `open` and `close`, or nothing if there are none.
fn some<T: Display>(open: &str, items: impl IntoIterator<Item = T>, close: &str) -> String {
    let text = list(items);
    if text.is_empty() { text } else { format!("{open}{text}{close}") }
}

fn flags<const N: usize>(flags: [(bool, &str); N]) -> String {
    some(" [", flags.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)), "]")
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.module.iter().try_for_each(|part| write!(f, "{part}::"))?;
        f.write_str(&self.name)
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.path, some("<", &self.generics, ">"))
    }
}

/// As a user would write it in the module of the invocation.
impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Type::Builtin(Builtin::Unit) => f.write_str("()"),
            Type::Builtin(number @ (Builtin::Nat | Builtin::Int)) => {
                write!(f, "lungo_rt::{number:?}")
            }
            Type::Builtin(builtin) => f.write_str(primitive(*builtin).unwrap_or("String")),
            Type::Param(name) => f.write_str(name),
            Type::Vec(sequence) => write!(f, "Vec<{}>", sequence.item()),
            Type::Newtype(Sequence::Bytes) => f.write_str("lungo_rt::ByteArray"),
            Type::Newtype(Sequence::Floats) => f.write_str("lungo_rt::FloatArray"),
            Type::Newtype(list) => write!(f, "lungo_rt::List<{}>", list.item()),
            Type::Buffer(item) => write!(f, "lungo_rt::Buffer<{}>", Type::Builtin(*item)),
            Type::Option(value) => write!(f, "Option<{value}>"),
            Type::Result { ok, error } => write!(f, "Result<{ok}, {error}>"),
            Type::Tuple(parts) => write!(f, "({})", list(parts)),
            Type::Task(value) => write!(f, "lungo_rt::Task<{value}>"),
            Type::Closure { params, outcome } => {
                write!(f, "lungo_rt::Fn{}<{}", params.len(), some("", params, ", "))?;
                match (&outcome.effect, &outcome.value) {
                    (Effect::Pure, value) => write!(f, "{value}>"),
                    (Effect::Eio(error), value) => write!(f, "lungo_rt::Eio<{value}, {error}>>"),
                    (effect, value) => write!(f, "lungo_rt::{effect:?}<{value}>>"),
                }
            }
            Type::Bits(width) => write!(f, "u{width}"),
            Type::Bounded { name, bound, bits: ..=64 } => write!(f, "lungo_rt::{name}<{bound}>"),
            Type::Bounded { name, bound, bits: ..=128 } => {
                write!(f, "lungo_rt::{name}<{bound}, u128>")
            }
            Type::Bounded { name, bound, .. } => {
                write!(f, "lungo_rt::{name}<{bound}, lungo_rt::Nat>")
            }
            Type::Plain(path, args) | Type::Handle(path, args) => {
                write!(f, "{path}{}", some("<", args, ">"))
            }
            Type::Boxed(value) => write!(f, "Box<{value}>"),
            Type::Kept(value) => write!(f, "lungo_rt::Kept<{value}>"),
        }
    }
}

impl Type {
    /// The reference through which a function reads it.
    pub fn borrowed(&self) -> String {
        match self {
            Type::Builtin(Builtin::String) => "&str".to_owned(),
            Type::Vec(sequence) => format!("&[{}]", sequence.item()),
            other => format!("&{other}"),
        }
    }
}

/// What a Rust function returns for it.
impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.effect {
            Effect::Pure | Effect::BaseIo => self.value.fmt(f),
            Effect::Io => write!(f, "Result<{}, lungo_rt::IoError>", self.value),
            Effect::Eio(error) => write!(f, "Result<{}, {error}>", self.value),
        }
    }
}

impl Display for Trait {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", some("with", self.origin, "::"), self.path)
    }
}

impl Display for Bound {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}{}", self.ty, self.class, some("<", &self.args, ">"))
    }
}

impl Display for Variant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let field = |field: &Field| format!("{}{}", some("", &field.name, ": "), field.ty);
        write!(f, "{}{}", some("", &self.name, ""), some("(", self.fields.iter().map(field), ")"))
    }
}

impl Display for Data {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {{ {} }}", self.subject, list(&self.variants))
    }
}

impl Display for Argument {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.name.as_deref().unwrap_or("self"))?;
        let condition = |condition: &Condition| match condition {
            Condition::PlainResult => "plain result".to_owned(),
            Condition::Plain(ty) => format!("plain {ty}"),
            Condition::Inert(position) => format!("inert #{position}"),
        };
        match &self.passing {
            Passing::Value | Passing::MovedHandle => self.ty.fmt(f),
            Passing::Number => write!(f, "impl Into<{}>", self.ty),
            Passing::Callback { params, outcome } => {
                write!(f, "impl Fn({}) -> {outcome}", list(params))
            }
            Passing::BorrowedHandle(uncounted) | Passing::Lent(uncounted) => {
                let conditions = uncounted.iter().flatten().map(condition);
                write!(f, "{}{}", self.ty.borrowed(), some(" [uncounted if ", conditions, "]"))
            }
        }
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.owner {
            Some((owner, _)) => write!(f, "fn <{owner}>::{}", self.path.name)?,
            None => write!(f, "fn {}", self.path)?,
        }
        write!(
            f,
            "{}({}) -> {}{}{}{}",
            some("<", &self.generics, ">"),
            list(self.arguments().into_iter().map(|(_, argument)| argument)),
            self.outcome,
            some(" where ", &self.bounds, ""),
            some(" checks ", self.checks().map(|check| format!("{:?}", check.proposition)), ""),
            flags([
                (self.is_unsafe, "unsafe"),
                (self.docs.is_none(), "private"),
                (self.is_kept_method, "on Kept"),
                (!self.agreements.is_empty(), "needs agreement"),
            ]),
        )
    }
}

impl Display for Model {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let dropped = || self.nests.iter().flat_map(|nest| &nest.members);
        for plain in &self.plains {
            let flags = flags([
                (plain.is_copy, "Copy"),
                (!plain.is_exact, "no Eq"),
                (!plain.is_data, "not only data"),
                (plain.deep.is_some(), "recursive"),
                (dropped().any(|it| it.path == plain.data.subject.path), "Drop"),
                (plain.sealed.is_some(), "sealed"),
            ]);
            writeln!(f, "plain {}{flags}", plain.data)?;
        }
        for handle in &self.handles {
            write!(f, "handle {}{}", handle.subject, some(" where ", &handle.bounds, ""))?;
            write!(
                f,
                "{}",
                some(" with ", (handle.indices > 0).then_some(handle.indices), " indices")
            )?;
            match &handle.access {
                Access::None => writeln!(f)?,
                Access::Getters(variant) => writeln!(f, " getters{variant}")?,
                Access::View { method, data, .. } => writeln!(f, " {method} {data}")?,
            }
        }
        for map in &self.maps {
            let any =
                map.generic.iter().map(|generic| format!("any{}", some(" ", &generic.bounds, "")));
            let keys = any.chain(map.keyed.iter().map(|keyed| keyed.key.to_string()));
            writeln!(f, "map {}{}", map.path, some(" for ", keys, ""))?;
        }
        self.aliases.iter().try_for_each(|it| writeln!(f, "type {} = {}", it.subject, it.ty))?;
        for import in &self.sharing.imports {
            writeln!(f, "use with{}::{}", import.origin, import.subject)?;
        }
        self.functions.values().try_for_each(|function| writeln!(f, "{function}"))?;
        for Impl { subject, bounds, kind, .. } in &self.impls {
            let kind = format!("{kind:?}");
            let name = kind.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            writeln!(f, "impl {name} for {subject}{}", some(" where ", bounds, ""))?;
        }
        self.classes.iter().try_for_each(|class| writeln!(f, "trait {}", class.own))?;
        for Instance { bound, premises, also, .. } in &self.instances {
            writeln!(
                f,
                "instance {bound}{}{}",
                some(" + ", also, ""),
                some(" where ", premises, "")
            )?;
        }
        for Extern { entry, params, outcome, .. } in &self.externs {
            let params = params.iter().filter_map(|param| match param {
                Crossing::Erased => None,
                Crossing::InPlace(ty) | Crossing::Borrowed(ty) => Some(ty.borrowed()),
                Crossing::Offered(ty) | Crossing::Value(ty) => Some(ty.to_string()),
            });
            writeln!(f, "extern {entry}({}) -> {outcome}", list(params))?;
        }
        Ok(())
    }
}
