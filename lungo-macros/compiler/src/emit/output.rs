//! The text so far, and the items that it names and so must be followed by.

use crate::analysis::{Components, Depth, Stopping, inner_loops, loops};
use crate::frame::Frames;
use crate::primitive::rust_type;
use crate::ssa::{Atom, FnId, Program, StaticId, Table, Type};
use lungo_ir::code::DeclId;
use std::collections::HashSet;

/// Appends formatted text to an [`Output`].
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        // Writing to a `String` cannot fail.
        let _ = write!($out.text, $($format)*);
    }};
}
pub(super) use put;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Function(FnId),
    /// A function that is never inlined, and calls one that always is.
    Apart(FnId),
    Group(usize),
    Static(StaticId),
    /// A call would give a static or tagged operand a place of its own in a debug build's frame. So each
    /// is a `const`.
    Word(StaticId),
    Tagged(u32),
    Constant(FnId),
    Initialized(DeclId),
    /// What the runtime must know of the release of Lean.
    Release,
    /// The random sequence of the stress mode, with its seed.
    Chance(u32),
}

pub struct Output<'a> {
    pub program: &'a Program,
    pub frames: &'a Frames,
    /// The functions that tail-call one another.
    pub groups: Components,
    pub depth: Depth,
    pub stopping: Stopping,
    /// The functions that are inlined by force.
    pub inlined: Table<FnId, bool>,
    pub text: String,
    seen: HashSet<Item>,
    pending: Vec<Item>,
}

/// `text` reduced to what may end an identifier.
pub fn identifier(text: &str) -> String {
    text.chars().take(80).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

/// So many items as one value.
pub fn tuple(items: &[impl std::borrow::Borrow<str>]) -> String {
    if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) }
}

impl<'a> Output<'a> {
    pub fn new(program: &'a Program, frames: &'a Frames, depth: Depth, stopping: Stopping) -> Self {
        let (text, seen, pending) = Default::default();
        Output {
            program,
            frames,
            groups: loops(&program.functions),
            depth,
            stopping,
            inlined: inner_loops(program),
            text,
            seen,
            pending,
        }
    }

    pub fn need(&mut self, item: Item) {
        if self.seen.insert(item) {
            self.pending.push(item);
        }
    }

    pub fn next_needed(&mut self) -> Option<Item> {
        self.pending.pop()
    }

    /// The name of a function. It ends with the Lean name, for profilers and backtraces.
    pub fn name(&mut self, id: FnId) -> String {
        self.need(Item::Function(id));
        format!("{id}_{}", identifier(&self.program.functions[id].name))
    }

    /// An operand. `register` names a variable.
    pub fn atom(&mut self, atom: Atom, register: impl FnOnce(crate::ssa::Var) -> String) -> String {
        match atom {
            Atom::Var(var) => register(var),
            Atom::Num(ty @ (Type::F32 | Type::F64), bits) => {
                format!("{}::from_bits({bits})", rust_type(ty))
            }
            Atom::Num(Type::USize, number) if number > u32::MAX.into() => {
                format!("({number}u64 as usize)")
            }
            Atom::Num(ty @ (Type::Limbs(_) | Type::Digits(_)), _) => {
                format!("{}::ZERO", rust_type(ty))
            }
            Atom::Num(ty, number) => format!("{number}{}", rust_type(ty)),
            Atom::Tagged(number) => {
                self.need(Item::Tagged(number));
                format!("T{number}")
            }
            Atom::Static(id) => {
                self.need(Item::Word(id));
                format!("P{}", id.0)
            }
        }
    }
}
