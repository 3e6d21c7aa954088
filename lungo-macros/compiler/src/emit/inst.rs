//! Single instructions.

use super::output::{Item, Output, given, put, tuple};
use super::records;
use crate::frame::Registers;
use crate::primitive::{Kind, Primitive, rust_type};
use crate::ssa::{FnId, Inst, Op, Slot, Type, release_order};
use lungo_ir::code::Ctor;

/// The runtime's `MAX_DIRECT_ARITY`: a closure of more arguments receives them in an array.
pub const MAX_DIRECT_ARITY: usize = 12;
/// The most fields or captures that the runtime takes one by one. An array takes room in a debug frame.
const MAX_DIRECT_FIELDS: usize = 8;

/// A call of the runtime's constructor `name`, or of its variant for exactly this number of `fields`.
fn build(name: &str, before: &str, fields: &[String], after: &str) -> String {
    match fields.len() {
        count @ 1..=MAX_DIRECT_FIELDS => {
            format!("Obj::{name}{count}({before}, {}{after})", fields.join(", "))
        }
        _ => format!("Obj::{name}({before}, [{}]{after})", fields.join(", ")),
    }
}

fn alloc(ctor: Ctor, fields: &[String]) -> String {
    build(
        "ctor",
        &ctor.tag.to_string(),
        fields,
        &format!(", {}, {}", ctor.usizes, ctor.scalar_bytes),
    )
}

fn scalar(x: &str, slot: Slot) -> String {
    format!("{x}.scalar::<{}>({}, {})", rust_type(slot.ty), slot.words, slot.offset)
}

fn suffix(kind: Kind) -> &'static str {
    match kind {
        Kind::Any => "",
        Kind::Pointer => "_object",
        Kind::Number => "_number",
    }
}

/// Adds `count` references to `x`, by the method with this suffix.
pub fn increments(x: &str, suffix: &str, count: u32) -> String {
    let most = u32::from(u16::MAX);
    let steps = (0..count.div_ceil(most)).map(|step| most.min(count - step * most));
    steps.map(|step| format!("{x}.inc{suffix}({step});")).collect()
}

/// Releases the first `objects` fields of `x` that are not `taken`.
fn release_others(x: &str, objects: u32, taken: &[u32]) -> String {
    let mut is_taken = vec![false; objects as usize];
    taken.iter().for_each(|&index| is_taken[index as usize] = true);
    release_order(objects)
        .filter(|&index| !is_taken[index as usize])
        .map(|index| format!("{x}.field({index}).dec(); "))
        .collect()
}

/// Trades a reference to the shared `x` for references to `fields`.
fn release_shared(x: &str, fields: &[String]) -> String {
    let retain: String = fields.iter().map(|field| format!("{field}.inc(1); ")).collect();
    match fields {
        [] => format!("{x}.dec_object(); "),
        _ => format!("if {x}.is_counted() {{ {retain}{x}.dec_object(); }} "),
    }
}

/// An unshared object is freed without touching the `taken` fields, whose values are `fields`.
fn release(x: &str, taken: &[u32], fields: &[String], layout: Option<Ctor>) -> String {
    /// How many other fields are released in line.
    const FEW: usize = 3;
    let free = match layout {
        Some(Ctor { objects, usizes, scalar_bytes, .. })
            if objects as usize <= taken.len() + FEW =>
        {
            format!(
                "{}{x}.dealloc_ctor({}, {scalar_bytes})",
                release_others(x, objects, taken),
                objects + usizes
            )
        }
        _ => format!("{x}.free_except({})", taken.iter().map(|index| 1u64 << index).sum::<u64>()),
    };
    format!("if {x}.is_exclusive() {{ {free} }} else {{ {} }}", release_shared(x, fields))
}

/// The argument of `primitive` that Lean does not pass, with its comma, if there is one.
fn unseen_argument(out: &mut Output, id: FnId, inst: &Inst, primitive: &Primitive) -> String {
    if primitive.needs_release() {
        out.need(Item::Release);
        "&RELEASE, ".to_owned()
    } else if primitive.needs_site() {
        out.blamed(id, inst.place) + ", "
    } else {
        String::new()
    }
}

/// Writes an instruction of the function `id`.
pub fn write(out: &mut Output, id: FnId, inst: &Inst, registers: &Registers, is_rare: bool) {
    let function = &out.program.functions[id];
    let mut args: Vec<_> =
        inst.args.iter().map(|&arg| out.atom(arg, |var| registers.of(var).name())).collect();
    for ((text, &arg), ty) in
        args.iter_mut().zip(&inst.args).zip(out.program.expected(function, inst))
    {
        *text = given(std::mem::take(text), function.type_of(arg), ty);
    }
    let outs: Vec<_> = inst.outs.iter().map(|&var| registers.of(var).name()).collect();
    let (x, rest) = args.split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
    let y = outs.first().map_or("", String::as_str);
    let subject = inst.args.first().and_then(|arg| arg.var()).map(|var| registers.of(var).ty());
    if let Some(statements) = records::statements(function, inst, &args, y) {
        return put!(out, "{statements}\n");
    }
    // An `if` that gave a value would take room in a debug frame, so each branch assigns.
    let expr = match inst.op {
        Op::Open { objects, ref taken } => {
            let (unique, shared) = (release_others(x, objects, taken), release_shared(x, rest));
            return put!(
                out,
                "if {x}.is_exclusive() {{ {unique}{y} = {x}; }} else {{ {shared}{y} = Obj::UNIT; }}\n"
            );
        }
        Op::Reuse { ctor, update_tag, ref kept } => {
            put!(out, "if {x}.is_odd() {{ {y} = {}; }} else {{ ", alloc(ctor, rest));
            if update_tag {
                put!(out, "{x}.set_tag({}); ", ctor.tag);
            }
            for (index, field) in
                (0..).zip(rest).filter(|field| kept.binary_search(&field.0).is_err())
            {
                put!(out, "{x}.set_field({index}, {field}); ");
            }
            return put!(out, "{y} = {x}; }}\n");
        }
        Op::Extend(hole) | Op::Finish(hole) => {
            let (last, value) = (&rest[0], &rest[1]);
            put!(
                out,
                "if {last}.is_odd() {{ {y} = {value}; }} else {{ {last}.set_field({hole}, {value}); {y} = {x}; }}\n"
            );
            return outs[1..].iter().for_each(|last| put!(out, "{last} = {value};\n"));
        }
        Op::Parts(ctor, ref slots) => {
            let fields = (0..ctor.objects).map(|index| format!("{x}.field({index})"));
            let reads = fields.chain(slots.iter().map(|&slot| scalar(x, slot)));
            return outs.iter().zip(reads).for_each(|(part, read)| put!(out, "{part} = {read};\n"));
        }
        Op::Captures => return put!(out, "[{}] = {x}.into_captures();\n", outs.join(", ")),
        Op::Uncounted => return,
        Op::Inc(count, kind) => return put!(out, "{}\n", increments(x, suffix(kind), count)),
        Op::Dec(_) if matches!(subject, Some(Type::Limbs(_))) => format!("{x}.release()"),
        Op::Dec(kind) => format!("{x}.dec{}()", suffix(kind)),
        Op::Del => format!("if !{x}.is_odd() {{ {x}.dealloc() }}"),
        Op::Release { ref taken, layout } => release(x, taken, rest, layout),
        Op::Alloc(ctor) => alloc(ctor, &args),
        Op::Is { ctor, padding } => {
            let test = if padding { "is_padded_ctor" } else { "is_ctor" };
            format!("{x}.{test}({}, {}, {}) as u8", ctor.tag, ctor.objects, ctor.scalar_bytes)
        }
        Op::Field(index) => format!("{x}.field({index})"),
        Op::Scalar(slot) => scalar(x, slot),
        Op::SetField(index) => format!("{x}.set_field({index}, {})", rest[0]),
        Op::SetScalar(slot) => {
            format!("{x}.set_scalar({}, {}, {})", slot.words, slot.offset, rest[0])
        }
        Op::SetTag(tag) => format!("{x}.set_tag({tag})"),
        Op::IsShared => format!("!{x}.is_exclusive() as u8"),
        Op::AllOdd => format!("({}.is_odd()) as u8", args.join(".is_odd() && ")),
        Op::Ready(ref constants) => {
            constants.iter().for_each(|&id| out.need(Item::Constant(id)));
            let odd = args.iter().map(|arg| format!("{arg}.is_odd()"));
            let tests: Vec<_> =
                odd.chain(constants.iter().map(|id| format!("C{}.is_ready()", id.0))).collect();
            if tests.is_empty() { "1".to_owned() } else { format!("({}) as u8", tests.join(" & ")) }
        }
        Op::Untag => format!("{x}.untag()"),
        Op::Tag if matches!(subject, Some(Type::Digits(_))) => format!("Limbs::tagged({x})"),
        Op::Fits if matches!(subject, Some(Type::Digits(_))) => format!("{x}.fits as u8"),
        Op::Tag => format!("Obj::tagged({x})"),
        Op::Fits => format!("({x} <= MAX_SMALL_NAT) as u8"),
        Op::Chance(seed) => {
            out.need(Item::Chance(seed));
            "chance()".to_owned()
        }
        Op::Rare => "cold_path()".to_owned(),
        Op::Box(_) => format!("Scalar::boxed({x})"),
        Op::Unbox(ty) => format!("<{} as Scalar>::unbox({x})", rust_type(ty)),
        Op::Array => format!("Obj::array([{}])", args.join(", ")),
        Op::Constant(id) => {
            out.need(Item::Constant(id));
            let method = if out.stopping.function(id) { "get" } else { "get_surely" };
            format!("C{}.{method}({})", id.0, out.name(id))
        }
        Op::Initialized(id) => {
            out.need(Item::Initialized(id));
            format!("I{}.initialized()", id.0)
        }
        Op::Initialize(id) => {
            out.need(Item::Initialized(id));
            format!("I{}.set({x})", id.0)
        }
        Op::Call(callee) => {
            let site = out.takes_site[callee].then(|| out.blamed(id, inst.place));
            let is_apart = is_rare && out.inlined[callee];
            let name = if is_apart { out.apart_name(callee) } else { out.name(callee) };
            format!("{name}({})", [&args[..], site.as_slice()].concat().join(", "))
        }
        Op::Primitive(primitive) => {
            let unseen = unseen_argument(out, id, inst, primitive);
            let word = if primitive.flags() { ".word(&mut stopped)" } else { "" };
            let path = match function.records_of(inst).zip(primitive.on_records()) {
                Some((layout, name)) => format!("{}::{name}", rust_type(Type::Record(layout))),
                None => format!("primitives::{}", primitive.path),
            };
            format!("{path}({unseen}{}){word}", args.join(", "))
        }
        Op::OnLimbs(_) | Op::OnDigits(_) | Op::Convert | Op::Resize => {
            let unseen = if let Op::OnLimbs(it) = inst.op {
                unseen_argument(out, id, inst, it)
            } else {
                String::new()
            };
            super::limbs::expression(inst, &out.program.data, registers, is_rare, (&unseen, &args))
        }
        Op::Foreign(id) => format!("foreign{}({})", id.0, args.join(", ")),
        Op::Closure { code, arity } => {
            build("closure", &format!("{} as _, {arity}", out.name(code)), &args, "")
        }
        Op::Apply if rest.len() <= MAX_DIRECT_ARITY => {
            format!("{x}.apply{}({})", rest.len(), rest.join(", "))
        }
        Op::Apply => format!("{x}.apply(&[{}])", rest.join(", ")),
    };
    match outs.len() {
        0 => put!(out, "{expr};\n"),
        _ => put!(out, "{} = {expr};\n", tuple(&outs)),
    }
}
