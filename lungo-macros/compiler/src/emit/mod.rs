//! Writes SSA form as Rust source text, which is far cheaper to build than tokens.
//!
//! Functions are named in [`symbols`]. `S1` is a static value and `P1` its word, `T1` a tagged scalar, `C1` the
//! cell of the constant that function 1 computes, `I1` that of an initialiser, `W1` a place and `x1` a register.
//! Lean's own text appears only in escaped literals, or reduced to letters and digits.

mod body;
mod function;
mod inst;
mod limbs;
mod output;
mod polls;
mod records;
mod roots;
mod statics;
mod symbols;

use crate::analysis::{Depth, Stopping};
use crate::frame::Frames;
use crate::primitive::rust_type;
use crate::ssa::{FnId, Id, Program};
use output::{Item, Output, put};
use std::ops::Range;
pub use symbols::is_symbol_of;

/// The module `__lungo`.
pub struct Module {
    /// Its items.
    pub text: String,
    /// Where the code of each function is in the text. Functions that tail-call one another also share a part.
    pub functions: Vec<(FnId, Range<usize>)>,
}

pub fn module(program: &Program, frames: &Frames, depth: Depth, stopping: Stopping) -> Module {
    let mut out = Output::new(program, frames, depth, stopping);
    roots::write(&mut out);
    let mut functions = Vec::new();
    while let Some(item) = out.next_needed() {
        let start = out.text.len();
        match item {
            Item::Function(id) => function::single(&mut out, id),
            Item::Apart(id) => function::apart(&mut out, id),
            Item::Group(group) => function::group(&mut out, group),
            Item::Static(id) => statics::object(&mut out, id),
            Item::Word(id) => {
                let word = statics::word(&mut out, id);
                put!(out, "const P{}: Obj = unsafe {{ {word} }};\n", id.0);
            }
            Item::Release => {
                put!(out, "static RELEASE: Release = Release::new({});\n", program.release)
            }
            Item::Chance(seed) => put!(
                out,
                "fn chance() -> u8 {{ use ::core::sync::atomic::{{AtomicU32, Ordering::Relaxed}}; \
                 static STATE: AtomicU32 = AtomicU32::new({seed}); \
                 let next = STATE.load(Relaxed).wrapping_mul(1664525).wrapping_add(1013904223); \
                 STATE.store(next, Relaxed); (next >> 29 != 0) as u8 }}\n"
            ),
            Item::Site(None) => put!(out, "const W: Site = None;\n"),
            Item::Site(Some(id)) => {
                let place = program.places.get(id);
                let position = place.position.to_string();
                let (name, position) =
                    (place.definition.escape_default(), position.escape_default());
                put!(out, "const W{}: Site = Some(&place(\"{name}\", \"{position}\"));\n", id.0);
            }
            Item::Tagged(number) => put!(out, "const T{number}: Obj = Obj::tagged({number});\n"),
            Item::Constant(id) => {
                let ty = rust_type(program.functions[id].results[0]);
                put!(out, "static C{}: Constant<{ty}> = Constant::new();\n", id.0);
            }
            Item::Initialized(id) => {
                put!(
                    out,
                    "static I{}: Constant<{}> = Constant::new();\n",
                    id.0,
                    rust_type(program.initialized[&id])
                );
            }
        }
        let written = match item {
            Item::Function(id) => &[id.index()][..],
            Item::Group(group) => &out.groups.members[group],
            _ => &[],
        };
        functions.extend(written.iter().map(|&index| (FnId::new(index), start..out.text.len())));
    }
    Module { text: out.text, functions }
}
