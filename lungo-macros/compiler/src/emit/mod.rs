//! Writes flow form as Rust source text, which is far cheaper to build than tokens.
//!
//! Names: `f1` is function 1, `g1` the loop of a group of functions that tail-call one another, `S1` a
//! static object, `C1` the cell of the constant that `f1` computes, `I1` that of an initialiser, `x1` a
//! variable. Lean's own text appears only as escaped bytes, or reduced to letters and digits.

mod body;
mod counting;
mod function;
mod inst;
mod layout;
mod statics;

use super::data::Data;
use super::depth::Depth;
use super::flow::{FnId, Function, StaticId, Value};
use super::tail;
use crate::graph::Components;
use crate::primitive::rust_type;
use lungo_ir::code::{Code, DeclId, Main, Type};
use std::collections::BTreeSet;

/// Appends formatted text to a `String`.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        // Writing to a `String` cannot fail.
        let _ = write!($out, $($format)*);
    }};
}
use put;

/// What the rest of the expansion uses.
pub struct Roots {
    pub entries: Vec<(DeclId, FnId)>,
    /// Whether a primitive takes the `Release`.
    pub release: Option<u32>,
    /// The function that runs the initialisers, if there is a `Program`.
    pub initialize: Option<FnId>,
    pub has_initializers: bool,
    pub main: Option<Main>,
}

struct Module<'a> {
    code: &'a Code,
    functions: &'a [Function],
    data: &'a Data,
    /// The functions that tail-call one another.
    groups: Components,
    depth: Depth,
    out: String,
    used: Used,
}

/// What the text so far names, and so must be defined.
#[derive(Default)]
struct Used {
    seen: BTreeSet<Item>,
    pending: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Function(FnId),
    Group(usize),
    Static(StaticId),
    Constant(FnId),
    Initialized(DeclId),
}

/// The items of the module `__lungo`.
pub fn module(code: &Code, functions: &[Function], data: &Data, roots: &Roots) -> String {
    let (groups, depth) = (tail::groups(functions), Depth::new(functions));
    let mut module =
        Module { code, functions, data, groups, depth, out: String::new(), used: Used::default() };
    module.roots(roots);
    while let Some(item) = module.used.pending.pop() {
        match item {
            Item::Function(id) => module.function(id),
            Item::Group(group) => module.group(group),
            Item::Static(id) => module.static_object(id),
            Item::Constant(id) => module.cell(&format!("C{id}"), functions[id].results[0]),
            Item::Initialized(id) => {
                module.cell(&format!("I{}", id.0), code.decls[id.index()].result)
            }
        }
    }
    module.out
}

/// `text` reduced to what may end an identifier.
fn identifier(text: &str) -> String {
    text.chars().take(80).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

impl Module<'_> {
    fn need(&mut self, item: Item) {
        if self.used.seen.insert(item) {
            self.used.pending.push(item);
        }
    }

    /// The name of a function. It ends with the Lean name, for profilers and backtraces.
    fn name(&mut self, id: FnId) -> String {
        self.need(Item::Function(id));
        format!("f{id}_{}", identifier(&self.functions[id].name))
    }

    fn value(&mut self, value: Value) -> String {
        match value {
            Value::Var(var) => format!("x{var}"),
            Value::Num(ty @ (Type::F32 | Type::F64), bits) => {
                format!("{}::from_bits({bits})", rust_type(ty))
            }
            Value::Num(Type::USize, number) if number > u32::MAX.into() => {
                format!("({number}u64 as usize)")
            }
            Value::Num(ty, number) => format!("{number}{}", rust_type(ty)),
            Value::UNIT => "Obj::UNIT".to_owned(),
            Value::Tagged(number) => format!("Obj::tagged({number})"),
            Value::Static(id) => {
                self.need(Item::Static(id));
                format!("Obj::from_static(&raw const S{id} as _)")
            }
        }
    }

    fn values(&mut self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn cell(&mut self, name: &str, ty: Type) {
        put!(self.out, "static {name}: Constant<{}> = Constant::new();\n", rust_type(ty));
    }

    fn roots(&mut self, roots: &Roots) {
        for &(decl, id) in &roots.entries {
            let name = self.name(id);
            put!(self.out, "pub(super) use self::{name} as entry{};\n", decl.0);
            let runner = if self.depth.is_unbounded(id) { "enter" } else { "guarded" };
            put!(self.out, "pub(super) use self::stack::{runner} as run{};\n", decl.0);
        }
        if let Some(minor) = roots.release {
            put!(self.out, "static RELEASE: Release = Release::new({minor});\n");
        }
        if let Some(id) = roots.initialize {
            let name = self.name(id);
            put!(self.out, "static PROGRAM: Program = unsafe {{ Program::new({name}) }};\n");
        }
        let initialize = if roots.has_initializers { "PROGRAM.initialize()" } else { "Ok(())" };
        put!(
            self.out,
            "#[inline] pub(super) fn initialize() -> Result<(), IoError> {{ {initialize} }}\n"
        );
        if let Some(Main { decl, exit_code }) = roots.main {
            let entry = format!("entry{}", decl.0);
            let call = match &self.code.decls[decl.index()].params[..] {
                [list, _] if list.borrowed => {
                    format!("let result = {entry}(args, Obj::UNIT); args.dec(); result")
                }
                [_, _] => format!("{entry}(args, Obj::UNIT)"),
                _ => format!("args.dec(); {entry}(Obj::UNIT)"),
            };
            put!(
                self.out,
                "pub(super) fn run_main() -> ExitCode {{ \
                 unsafe {{ PROGRAM.run_main(|args| {{ {call} }}, {exit_code}) }} }}\n"
            );
        }
    }
}
