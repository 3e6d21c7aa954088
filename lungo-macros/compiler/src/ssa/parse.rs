//! Reads the text form, in which tests and `lower/loops.rs` are written. It panics on a mistake.
//! The functions marked `entry` are the roots.

use super::data::Static;
use super::function::{End, Function, Guard, Inst, Mode, Role, Switch};
use super::ids::{FnId, Label, StaticId, Var};
use super::op::{Atom, Op, Slot};
use super::program::Program;
use super::types::{Layout, Type};
use crate::entries::Packing;
use crate::primitive::{Kind, Primitive};
use lungo_ir::code::{Ctor, DeclId};

fn number<T: std::str::FromStr>(word: &str) -> T {
    word.parse().unwrap_or_else(|_| panic!("`{word}` is not a number"))
}

/// The number after a word's first letter.
fn id(word: &str) -> u32 {
    number(&word[1..])
}

fn list<T>(word: &str, item: impl Fn(&str) -> T) -> Vec<T> {
    word.split_terminator('.').map(item).collect()
}

fn ty(word: &str) -> Type {
    use Type::*;
    if let [name, tag, fields, bytes] = Vec::from_iter(word.split('_'))[..] {
        let layout = Layout { tag: number(tag), fields: number(fields), bytes: number(bytes) };
        return if name == "record" { Record(layout) } else { Records(layout) };
    }
    let all = [F64, F32, U8, U16, U32, U64, USize, Object, TObject, Tagged, Erased, Void];
    let mut all = all
        .into_iter()
        .chain(super::ITEMS.map(Type::array_of))
        .chain((1..=super::MAX_LIMBS).flat_map(|it| [Limbs(it), Digits(it)]));
    all.find(|ty| ty.to_string() == word).unwrap_or_else(|| panic!("`{word}` is not a type"))
}

fn ctor(word: &str) -> Ctor {
    let mut parts = word.split('/').map(number);
    let [tag, objects, usizes, scalar_bytes] = std::array::from_fn(|_| parts.next().unwrap_or(0));
    Ctor { tag, objects, usizes, scalar_bytes }
}

fn slot(word: &str) -> Slot {
    let parts: Vec<_> = word.split(['+', ':']).collect();
    Slot { words: number(parts[0]), offset: number(parts[1]), ty: ty(parts[2]) }
}

fn atoms(words: &[&str]) -> Vec<Atom> {
    let atom = |word: &&str| match (word.split_once(':'), &word[..1]) {
        (Some((bits, of)), _) => Atom::Num(ty(of), number(bits)),
        (_, "#") => Atom::Tagged(id(word)),
        (_, "s") => Atom::Static(StaticId(id(word))),
        _ => Atom::Var(Var(id(word))),
    };
    words.iter().map(atom).collect()
}

/// An operation's name and what it carries.
fn split(word: &str) -> [&str; 4] {
    let mut parts = word.split(['[', '|', ']']);
    std::array::from_fn(|_| parts.next().unwrap_or(""))
}

fn op(word: &str) -> Op {
    let [name, a, b, c] = split(word);
    let kind = match a {
        "pointer" => Kind::Pointer,
        "number" => Kind::Number,
        _ => Kind::Any,
    };
    match name {
        "alloc" => Op::Alloc(ctor(a)),
        "open" => Op::Open { objects: number(a), taken: list(b, number) },
        "reuse" => Op::Reuse { ctor: ctor(a), update_tag: !b.is_empty(), kept: list(c, number) },
        "del" => Op::Del,
        "release" => {
            Op::Release { taken: list(a, number), layout: (!b.is_empty()).then(|| ctor(b)) }
        }
        "is" => Op::Is { ctor: ctor(a), padding: !b.is_empty() },
        "parts" => Op::Parts(ctor(a), list(b, slot)),
        "extend" => Op::Extend(number(a)),
        "finish" => Op::Finish(number(a)),
        "field" => Op::Field(number(a)),
        "scalar" => Op::Scalar(slot(a)),
        "set_scalar" => Op::SetScalar(slot(a)),
        "set_field" => Op::SetField(number(a)),
        "set_tag" => Op::SetTag(number(a)),
        "is_shared" => Op::IsShared,
        "all_odd" => Op::AllOdd,
        "ready" => Op::Ready(list(a, |word| FnId(id(word)))),
        "untag" => Op::Untag,
        "tag" => Op::Tag,
        "fits" => Op::Fits,
        "rare" => Op::Rare,
        "inc" => Op::Inc(if b.is_empty() { 1 } else { number(b) }, kind),
        "dec" => Op::Dec(kind),
        "uncounted" => Op::Uncounted,
        "box" => Op::Box(ty(a)),
        "unbox" => Op::Unbox(ty(a)),
        "array" => Op::Array,
        "constant" => Op::Constant(FnId(id(a))),
        "call" => Op::Call(FnId(id(a))),
        "on_limbs" => Op::OnLimbs(Primitive::any(a).expect("it names a primitive")),
        "on_digits" => Op::OnDigits(Primitive::any(a).expect("it names a primitive")),
        "resize" => Op::Resize,
        "convert" => Op::Convert,
        "foreign" => Op::Foreign(DeclId(number(a))),
        "closure" => Op::Closure { code: FnId(id(a)), arity: number(b) },
        "captures" => Op::Captures,
        "apply" => Op::Apply,
        _ => Op::Primitive(
            Primitive::any(name).unwrap_or_else(|| panic!("`{name}` is no operation")),
        ),
    }
}

fn declare(function: &mut Function, words: &[&str]) -> Vec<Var> {
    let declare = |word: &&str| {
        let (var, of) = word.split_once(':').expect("a variable is bound with its type");
        while function.vars.len() <= id(var) as usize {
            function.vars.push(Type::Erased);
        }
        function.vars[Var(id(var))] = ty(of);
        Var(id(var))
    };
    words.iter().map(declare).collect()
}

fn end(head: &str, words: &[&str]) -> Option<End> {
    let [name, target, ..] = split(head);
    Some(match name {
        "jump" => End::Jump(Label(id(target)), atoms(words)),
        "return" => End::Return(atoms(words)),
        "become" => End::Become(FnId(id(target)), atoms(words)),
        "unreachable" => End::Unreachable,
        "switch" => {
            let mut switch = Switch { on: atoms(&words[..1])[0], arms: Vec::new(), default: None };
            for (case, label) in words[1..].iter().filter_map(|arm| arm.split_once(':')) {
                match case {
                    "else" => switch.default = Some(Label(id(label))),
                    _ => switch.arms.push((ctor(case), Label(id(label)))),
                }
            }
            End::Switch(switch)
        }
        _ => return None,
    })
}

fn header(role: &str, name: &str, signature: &[&str]) -> Function {
    let role = match role {
        "entry" => Role::Entry,
        "closure" => Role::Closure,
        "constant" => Role::Constant,
        _ => Role::Inner,
    };
    let arrow = signature.iter().position(|&word| word == "->").expect("a signature has an arrow");
    let results = signature[arrow + 1..].iter().map(|word| ty(word)).collect();
    let mode = |&word: &&str| if word == "chain" { Mode::Chain } else { Mode::of(word == "lent") };
    let modes = signature[..arrow].iter().map(mode).collect();
    Function { modes, ..Function::new(name.trim_matches('"'), role, results) }
}

fn static_value(head: &str, words: &[&str]) -> Static {
    match split(head) {
        ["string", ..] => Static::Str(words[0].trim_matches('"').to_owned()),
        ["nat", ..] => Static::Nat(super::Natural::parse(words[0]).expect("it is decimal")),
        ["bytes", ..] => Static::Bytes(words.iter().map(|word| number(word)).collect()),
        ["empty", ..] => Static::Array(None),
        ["push", ..] => Static::Array(Some((StaticId(id(words[0])), atoms(words)[1]))),
        ["alloc", made, ..] => {
            Static::Ctor { ctor: ctor(made), fields: atoms(words), scalars: Vec::new() }
        }
        ["closure", code, arity, _] => {
            Static::Closure { code: FnId(id(code)), arity: number(arity), captures: atoms(words) }
        }
        _ => match atoms(words)[..] {
            [Atom::Num(ty, bits)] => Static::Boxed(ty, bits),
            _ => panic!("`{head}` is not read"),
        },
    }
}

/// Functions and static values come in the order of their numbers. A line that starts with `--` is a comment.
pub fn program(text: &str) -> Program {
    let (mut program, mut at) = (Program::default(), Label::ENTRY);
    for line in text.lines().filter(|line| !line.trim_start().starts_with("--")) {
        let line = line.replace(": ", ":").replace(['(', ')', ','], " ");
        let words: Vec<_> = line.split_whitespace().collect();
        match (&words[..], program.functions.values_mut().last()) {
            ([], _) => {}
            ([name, "=", head, rest @ ..], _) if name.starts_with('s') => {
                assert_eq!(program.data.intern(static_value(head, rest)), atoms(&[name])[0]);
            }
            ([id, "=", role, name, signature @ ..], _) if id.starts_with('f') => {
                let new = program.functions.push(header(role, name, signature));
                assert_eq!(new.to_string(), *id);
                program.roots.entries.extend((*role == "entry").then_some((DeclId(new.0), new)));
            }
            (_, None) => panic!("`{line}` is outside a function"),
            ([side, word, "uncounted", "if", tag, "in", cases], Some(function)) => {
                let cases = list(cases, |case| 1u8 << number::<u8>(case)).into_iter().sum();
                let guards = if *side == "param" {
                    &mut function.param_guards
                } else {
                    &mut function.result_guards
                };
                guards.push(Guard { tag: number(tag), cases, word: number(word) });
            }
            ([label, params @ ..], Some(function))
                if label.starts_with('b') && label[1..].parse::<u32>().is_ok() =>
            {
                at = Label(id(label));
                while function.blocks.get(at).is_none() {
                    function.new_block();
                }
                function.blocks[at].params = declare(function, params);
            }
            ([head, rest @ ..], Some(function)) => match end(head, rest) {
                Some(end) => function.blocks[at].end = end,
                None => {
                    let equals = words.iter().position(|&word| word == "=");
                    let outs = declare(function, &words[..equals.unwrap_or(0)]);
                    let words = &words[equals.map_or(0, |at| at + 1)..];
                    function.blocks[at].insts.push(Inst {
                        place: None,
                        op: op(words[0]),
                        args: atoms(&words[1..]),
                        outs,
                    });
                }
            },
        }
    }
    // An entry point with an unboxed parameter is one for slices.
    for &(decl, id) in &program.roots.entries {
        let function = &program.functions[id];
        let item = |ty: Type| ty.item().map(Type::lean);
        let params = Vec::from_iter(function.params().iter().map(|&it| item(function.vars[it])));
        if params.iter().any(Option::is_some) {
            let packing =
                Packing { index: id.0 as usize, decl, params, result: item(function.results[0]) };
            program.roots.packed.push((packing, id));
        }
    }
    let mut insts = program.functions.values().flat_map(Function::insts);
    let sees_addresses =
        insts.any(|inst| matches!(inst.op, Op::Primitive(it) if it.sees_addresses()));
    drop(insts);
    Program { sees_addresses, ..program }
}
