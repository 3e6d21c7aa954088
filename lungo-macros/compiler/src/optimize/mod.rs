//! Whole-program rewriting that spares allocations and reference counts.
//!
//! Lean allocates every pair, `Option` and `IO` result, even one that the caller takes apart at once.
//! Here such an object stays *virtual*, a set of variables, until something needs its address:
//!
//! - `prepare` puts Lean's idioms into a form that the rest recognises, and `specialize` and `inline`
//!   remove the calls that would hide an object from it;
//! - `rewrite` walks one function, with `objects` for what is virtual, `known` for constants, `merge`
//!   where paths meet and `calls` where they leave;
//! - `shape` describes how an object crosses such a boundary, and `passing` takes it across;
//! - `plan` settles the shapes by iteration, for the places that `demand` finds worth trying;
//! - `counts` then removes and fuses the counting that is left, and `forward` makes loops of what
//!   recursion it can.
//!
//! A virtual object has the count that the real one would have, so what Lean updates in place still is.

mod calls;
mod counts;
mod demand;
mod forward;
mod inline;
mod known;
mod merge;
mod objects;
mod passing;
mod plan;
mod prepare;
mod rewrite;
mod shape;
mod specialize;

use super::data::Data;
use super::flow::Function;
use super::tail;

/// Every function keeps its number, and its signature unless it is an inner one.
pub fn program(mut functions: Vec<Function>, data: &mut Data) -> Vec<Function> {
    functions.iter_mut().for_each(prepare::reuses);
    specialize::program(&mut functions, data);
    inline::program(&mut functions);
    functions.iter_mut().for_each(prepare::returns);
    tail::expose(&mut functions);
    tail::mark(&mut functions);
    if let Some(rewritten) = plan::rewrite_all(&functions, data) {
        functions = rewritten;
    }
    functions.iter_mut().for_each(counts::function);
    tail::mark(&mut functions);
    forward::program(&mut functions);
    functions
}
