//! Static values.

use super::output::{Item, Output, put};
use crate::ssa::{Atom, Slot, Static, StaticId, Type};

/// A constant expression for the word of a static value.
pub fn word(out: &mut Output, id: StaticId) -> String {
    let name = format!("S{}", id.0);
    let word = match out.program.data.values[id] {
        Static::Negative(number) => {
            return format!("Obj::from_bits((-2 * {number}isize) as usize)");
        }
        Static::Nat(_) => format!("{name}.word()"),
        Static::Boxed(Type::F64, _) => format!("{name}.float()"),
        Static::Boxed(..) => format!("{name}.integer()"),
        _ => format!("Obj::from_static(&raw const {name} as _)"),
    };
    out.need(Item::Static(id));
    word
}

fn words(out: &mut Output, atoms: &[Atom]) -> String {
    let word = |atom: &Atom| match *atom {
        Atom::Static(id) => word(out, id),
        Atom::Tagged(number) => format!("Obj::tagged({number})"),
        Atom::Var(_) | Atom::Num(..) => {
            unreachable!("a static value holds only tagged and static ones")
        }
    };
    atoms.iter().map(word).collect::<Vec<_>>().join(", ")
}

/// The 64 bits of a boxed number.
fn bits(ty: Type, bits: u64) -> String {
    if ty == Type::USize { format!("{bits}u64 as usize as u64") } else { bits.to_string() }
}

/// The numbers in an array of boxed integers, if some need a box. They are laid out together, since rustc
/// spends far more on a `static` than on an element.
fn integers(out: &Output, elements: &[Atom]) -> Option<String> {
    let number = |&element: &Atom| match (element, out.program.data.of(element)) {
        (Atom::Tagged(number), _) => Some(number.to_string()),
        (_, Some(&Static::Boxed(ty, number))) if ty != Type::F64 => Some(bits(ty, number)),
        _ => None,
    };
    elements.iter().find(|element| matches!(element, Atom::Static(_)))?;
    Some(elements.iter().map(number).collect::<Option<Vec<_>>>()?.join(", "))
}

fn scalar_bytes(count: u32, scalars: &[(Slot, u64)]) -> String {
    let mut bytes = vec!["0".to_owned(); count as usize];
    for (slot, bits) in scalars {
        let size = slot.ty.fixed_size().unwrap_or_default();
        for index in 0..size {
            bytes[(slot.offset + index) as usize] = match size {
                1 => bits.to_string(),
                _ => format!("{bits}u{}.to_ne_bytes()[{index}]", 8 * size),
            };
        }
    }
    bytes.join(", ")
}

pub fn object(out: &mut Output, id: StaticId) {
    let (data, name) = (&out.program.data, format!("S{}", id.0));
    let children = data.children(id);
    let count = children.len();
    let (kind, sizes, args) = match &data.values[id] {
        Static::Negative(_) => return,
        Static::Nat(number) => {
            let digits = super::limbs::digits(number.digits());
            return put!(
                out,
                "static {name}: StaticNat = StaticNat::new(const {{ &StaticNat::words({digits}) }});\n"
            );
        }
        Static::Boxed(ty, number) => {
            return put!(
                out,
                "static {name}: StaticBox = StaticBox::new({});\n",
                bits(*ty, *number)
            );
        }
        Static::Array(_) if let Some(numbers) = integers(out, &children) => {
            put!(out, "static B{name}: [StaticBox; {count}] = StaticBox::all([{numbers}]);\n");
            return put!(
                out,
                "static {name}: StaticArray<{count}> = StaticArray::of_integers(&B{name});\n"
            );
        }
        Static::Array(_) => {
            ("StaticArray", count.to_string(), format!("[{}]", words(out, &children)))
        }
        Static::Bytes(bytes) => {
            let (count, bytes) = (bytes.len(), bytes.escape_ascii());
            return put!(
                out,
                "static {name}: StaticBytes<{count}> = StaticBytes::new(*b\"{bytes}\");\n"
            );
        }
        Static::Str(text) => {
            let args =
                format!("*b\"{}\", {}", text.as_bytes().escape_ascii(), text.chars().count());
            ("StaticStr", text.len().to_string(), args)
        }
        Static::Ctor { ctor, scalars, .. } => {
            let (fields, bytes) = (words(out, &children), scalar_bytes(ctor.scalar_bytes, scalars));
            (
                "StaticCtor",
                format!("{count}, {}", ctor.scalar_bytes),
                format!("{}, [{fields}], [{bytes}]", ctor.tag),
            )
        }
        Static::Closure { code, arity, .. } => {
            let args = format!("{} as _, {arity}, [{}]", out.name(*code), words(out, &children));
            ("StaticClosure", count.to_string(), args)
        }
    };
    put!(out, "static {name}: {kind}<{sizes}> = unsafe {{ {kind}::new({args}) }};\n");
}
