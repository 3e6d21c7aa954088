//! Static objects.

use super::{Module, put};
use crate::data::Static;
use crate::flow::StaticId;

impl Module<'_> {
    pub(super) fn static_object(&mut self, id: StaticId) {
        let children = self.data.children(id);
        let (count, children) = (children.len(), self.values(&children));
        let (kind, sizes, args) = match self.data.get(id) {
            Static::Str(text) => {
                let args =
                    format!("*b\"{}\", {}", text.as_bytes().escape_ascii(), text.chars().count());
                ("StaticStr", text.len().to_string(), args)
            }
            Static::Ctor { ctor, scalars, .. } => {
                let mut bytes = vec!["0".to_owned(); ctor.scalar_bytes as usize];
                for (slot, bits) in scalars {
                    let size = slot.ty.fixed_size().unwrap_or_default();
                    for index in 0..size {
                        bytes[(slot.offset + index) as usize] = match size {
                            1 => bits.to_string(),
                            _ => format!("{bits}u{}.to_ne_bytes()[{index}]", 8 * size),
                        };
                    }
                }
                let args = format!("{}, [{children}], [{}]", ctor.tag, bytes.join(", "));
                ("StaticCtor", format!("{count}, {}", bytes.len()), args)
            }
            Static::Closure { code, arity, .. } => {
                let args = format!("{} as _, {arity}, [{children}]", self.name(*code));
                ("StaticClosure", count.to_string(), args)
            }
            Static::Array(_) => ("StaticArray", count.to_string(), format!("[{children}]")),
        };
        put!(self.out, "static S{id}: {kind}<{sizes}> = unsafe {{ {kind}::new({args}) }};\n");
    }
}
