//! The Rust text written so far, and the items that it refers to, which must be written after it.

use super::symbols::symbols;
use crate::analysis::{Components, Depth, Stopping, inner_loops, loops, takes_site};
use crate::frame::Frames;
use crate::primitive::rust_type;
use crate::ssa::{Atom, FnId, Id, Program, StaticId, Table, Type};
use lungo_ir::code::{DeclId, PlaceId};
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
    /// An operand as a `const`. Written as a call, a static or tagged operand would take a slot of its own in a debug
    /// build's frame.
    Word(StaticId),
    Tagged(u32),
    Site(Option<PlaceId>),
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
    /// The functions whose last parameter is their caller's place.
    pub takes_site: Table<FnId, bool>,
    symbols: Table<FnId, String>,
    pub text: String,
    seen: HashSet<Item>,
    pending: Vec<Item>,
}

/// `items` as one value: a tuple, unless there is just one.
pub fn tuple(items: &[impl std::borrow::Borrow<str>]) -> String {
    if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) }
}

/// `value`, which has the type `from`, for a place of the type `to`.
pub fn given(value: String, from: Type, to: Type) -> String {
    if to.is_record() && !from.is_record() {
        format!("{}::whole({value})", rust_type(to))
    } else {
        value
    }
}

impl<'a> Output<'a> {
    pub fn new(program: &'a Program, frames: &'a Frames, depth: Depth, stopping: Stopping) -> Self {
        let (text, seen, pending) = Default::default();
        let groups = loops(&program.functions);
        Output {
            program,
            frames,
            takes_site: takes_site(program, &groups, &depth),
            symbols: symbols(program),
            groups,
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

    /// The name of a function.
    pub fn name(&mut self, id: FnId) -> String {
        self.need(Item::Function(id));
        self.symbols[id].clone()
    }

    /// The name of the [`Item::Apart`] of a function.
    pub fn apart_name(&mut self, id: FnId) -> String {
        self.need(Item::Apart(id));
        format!("{}__cold", self.symbols[id])
    }

    /// The name of the loop of a group. It is named after the member whose name comes first.
    pub fn group_name(&mut self, group: usize) -> String {
        self.need(Item::Group(group));
        let names = self.groups.members[group].iter().map(|&index| &self.symbols[FnId::new(index)]);
        format!("{}__mutual", names.min().map_or("", String::as_str))
    }

    /// A place as an operand.
    pub fn site(&mut self, place: Option<PlaceId>) -> String {
        self.need(Item::Site(place));
        place.map_or("W".to_owned(), |place| format!("W{}", place.0))
    }

    /// The author's definition for code of the function `id` that has the place `own`.
    pub fn owner(&self, id: FnId, own: Option<PlaceId>) -> Option<PlaceId> {
        own.or_else(|| self.program.places.owner(&self.program.functions[id].name))
    }

    /// The place to name if code of the function `id` fails: the author's, or else the caller's, or else the library's.
    pub fn blamed(&mut self, id: FnId, own: Option<PlaceId>) -> String {
        match self.owner(id, own) {
            None if self.takes_site[id] => "site".to_owned(),
            None => self.site(self.program.places.source(&self.program.functions[id].name)),
            owner => self.site(owner),
        }
    }

    /// Some value of type `ty`, for a place that is never read.
    pub fn filler(&mut self, ty: Type) -> String {
        let atom = self.atom(Atom::filler(ty), |_| String::new());
        given(atom, Type::Tagged, ty)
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
