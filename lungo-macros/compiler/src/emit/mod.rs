//! Writes SSA form as Rust source text, which is far cheaper to build than tokens.
//!
//! Names: `f1` is function 1, `g1` the loop of a group of functions that tail-call one another, `a1`
//! a call to `f1` that is kept out of line, `S1` a static value and `P1` its word, `T1` a tagged scalar, `C1` the cell of the constant that `f1` computes,
//! `I1` that of an initialiser, `x1` a register. Lean's own text appears only as escaped bytes, or reduced
//! to letters and digits.

mod body;
mod function;
mod inst;
mod limbs;
mod output;
mod polls;
mod roots;
mod statics;

use crate::analysis::{Depth, Stopping};
use crate::frame::Frames;
use crate::primitive::rust_type;
use crate::ssa::Program;
use output::{Item, Output, put};

/// The items of the module `__lungo`.
pub fn module(program: &Program, frames: &Frames, depth: Depth, stopping: Stopping) -> String {
    let mut out = Output::new(program, frames, depth, stopping);
    roots::write(&mut out);
    while let Some(item) = out.next_needed() {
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
    }
    out.text
}
