//! Single instructions.

use super::counting::Counting;
use super::function::{MAX_DIRECT_ARITY, tuple};
use super::{Item, Module, put, rust_type};
use crate::flow::{Inst, Op};
use lungo_ir::code::Ctor;

fn alloc(ctor: Ctor, fields: &str) -> String {
    format!("Obj::ctor({}, [{fields}], {}, {})", ctor.tag, ctor.usizes, ctor.scalar_bytes)
}

/// An unshared object is freed without touching the `taken` fields, whose values are `kept`.
fn release(x: &str, taken: &[u32], kept: &[String], layout: Option<Ctor>) -> String {
    /// How many other fields are released in line.
    const FEW: usize = 3;
    let free = match layout {
        Some(ctor) if ctor.objects as usize <= taken.len() + FEW => {
            let others = (0..ctor.objects).filter(|index| !taken.contains(index));
            let others: String =
                others.map(|index| format!("{x}.field({index}).dec(); ")).collect();
            format!(
                "{others}{x}.dealloc_ctor({}, {})",
                ctor.objects + ctor.usizes,
                ctor.scalar_bytes
            )
        }
        _ => format!("{x}.free_except({})", taken.iter().map(|index| 1u64 << index).sum::<u64>()),
    };
    let retain: String = kept.iter().map(|field| format!("{field}.inc(1); ")).collect();
    format!("if {x}.is_exclusive() {{ {free} }} else {{ {retain}{x}.dec_object() }}")
}

impl Module<'_> {
    pub(super) fn inst(&mut self, inst: &Inst, counting: &Counting) {
        let args: Vec<_> = inst.args.iter().map(|&arg| self.value(arg)).collect();
        let (x, rest) = args.split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
        let (all, others) = (|| args.join(", "), || rest.join(", "));
        let expr = match inst.op {
            Op::Alloc(ctor) => alloc(ctor, &all()),
            Op::Reset(objects) => format!("{x}.reset({objects})"),
            Op::Reuse { ctor, update_tag, ref written } => {
                let mut stores =
                    if update_tag { format!("{x}.set_tag({}); ", ctor.tag) } else { String::new() };
                for (index, field) in rest.iter().enumerate().filter(|field| written[field.0]) {
                    put!(stores, "{x}.set_field({index}, {field}); ");
                }
                format!(
                    "if {x}.is_tagged() {{ {} }} else {{ {stores}{x} }}",
                    alloc(ctor, &others())
                )
            }
            Op::Is(ctor) => {
                format!("{x}.is_ctor({}, {}, {}) as u8", ctor.tag, ctor.objects, ctor.scalar_bytes)
            }
            Op::Release { ref taken, layout } => release(x, taken, rest, layout),
            Op::Link(index) => {
                let (last, value) = (&rest[0], &rest[1]);
                format!(
                    "if {last}.is_tagged() {{ {value} }} else {{ {last}.set_field({index}, {value}); {x} }}"
                )
            }
            Op::Field(index) => format!("{x}.field({index})"),
            Op::Scalar(slot) => {
                format!("{x}.scalar::<{}>({}, {})", rust_type(slot.ty), slot.words, slot.offset)
            }
            Op::SetField(index) => format!("{x}.set_field({index}, {})", others()),
            Op::SetScalar(slot) => {
                format!("{x}.set_scalar({}, {}, {})", slot.words, slot.offset, others())
            }
            Op::SetTag(tag) => format!("{x}.set_tag({tag})"),
            Op::IsShared => format!("!{x}.is_exclusive() as u8"),
            Op::AllOdd => format!("({}.is_odd()) as u8", args.join(".is_odd() && ")),
            Op::Inc(count) => {
                let (suffix, most) = (counting.suffix(inst.args[0]), u32::from(u16::MAX));
                let steps = (0..count.div_ceil(most)).map(|step| most.min(count - step * most));
                steps.map(|step| format!("{x}.inc{suffix}({step})")).collect::<Vec<_>>().join("; ")
            }
            Op::Dec => format!("{x}.dec{}()", counting.suffix(inst.args[0])),
            Op::Del => format!("if !{x}.is_tagged() {{ {x}.dealloc() }}"),
            Op::Box(_) => format!("Scalar::boxed({x})"),
            Op::Unbox(ty) => format!("<{} as Scalar>::unbox({x})", rust_type(ty)),
            Op::Nat(ref digits) => {
                let big = format!(
                    "{{ static N: Constant<Obj> = Constant::new(); N.get(|| big_literal(\"{digits}\")) }}"
                );
                match digits.parse::<i64>() {
                    Ok(_) => format!(
                        "if usize::BITS == 64 {{ Obj::tagged({digits}u64 as usize) }} else {big}"
                    ),
                    Err(_) => big,
                }
            }
            Op::Constant(id) => {
                self.need(Item::Constant(id));
                format!("C{id}.get({})", self.name(id))
            }
            Op::Initialized(id) => {
                self.need(Item::Initialized(id));
                format!("I{}.initialized()", id.0)
            }
            Op::Initialize(id) => {
                self.need(Item::Initialized(id));
                format!("I{}.set({x})", id.0)
            }
            Op::Call(callee) => format!("{}({})", self.name(callee), all()),
            Op::Primitive(primitive) => {
                let release = if primitive.needs_release() { "&RELEASE, " } else { "" };
                format!("primitives::{}({release}{})", primitive.path, all())
            }
            Op::Foreign(id) => format!("foreign{}({})", id.0, all()),
            Op::Closure { code, arity } => {
                format!("Obj::closure({} as _, {arity}, [{}])", self.name(code), all())
            }
            Op::Captures => format!("{x}.into_captures()"),
            Op::Apply if rest.len() <= MAX_DIRECT_ARITY => {
                format!("{x}.apply{}({})", rest.len(), others())
            }
            Op::Apply => format!("{x}.apply(&[{}])", others()),
        };
        let outs: Vec<_> = inst.outs.iter().map(|out| format!("x{out}")).collect();
        match inst.op {
            Op::Captures => put!(self.out, "[{}] = {expr};\n", outs.join(", ")),
            _ if outs.is_empty() => put!(self.out, "{expr};\n"),
            _ => put!(self.out, "{} = {expr};\n", tuple(&outs.join(", "), outs.len())),
        }
    }
}
