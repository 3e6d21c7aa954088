//! The generated functions of a dump, for people to read. No expansion uses this.

pub use crate::emit::is_symbol_of;
use crate::entries::{Entries, Packing};
use crate::error::Error;
use crate::mode::Mode;
use crate::pipeline::Pipeline;
use crate::{audit, compiled, emit, lower, names};
use lungo_ir::Dump;
use lungo_ir::code::{DeclId, PlaceId};
use std::collections::{BTreeSet, HashMap};

/// Blocks nested deeper than this move no further right.
const MAX_INDENT: usize = 40;

/// One function of the module `__lungo`.
#[non_exhaustive]
pub struct Listed {
    /// The declaration that it is made from. The function that runs the initialisers has none.
    pub decl: Option<DeclId>,
    /// The author's definition that is blamed if it fails, unless that depends on its caller.
    pub owner: Option<PlaceId>,
    /// The author's definitions whose code it holds, since they were inlined there or are its own.
    pub holds: BTreeSet<PlaceId>,
    /// Its source, indented.
    pub rust: String,
}

/// The functions of an invocation that has only the verified `dump`, and supplies only the externs that it must.
/// They are in the order of their declarations' names.
pub fn functions(dump: &Dump, mode: Mode) -> Result<Vec<Listed>, Error> {
    let entries = Entries {
        functions: dump.interface.decls().into_iter().collect(),
        packings: Packing::all(&dump.interface, &dump.code),
        externs: audit::everything(&dump.code).externs,
        main: true,
        lean: dump.lean.clone(),
    };
    let program = Pipeline::new(mode).run(|| lower::program(&dump.code, &entries))?;
    let (frames, depth, stopping) = compiled::lay_out_or_report(&program)?;
    let mut module = emit::module(&program, &frames, depth, stopping);
    module.functions.sort_by_key(|(id, _)| &program.functions[*id].name);
    let decls: HashMap<_, _> =
        names::distinct(&dump.code).into_iter().zip((0..).map(DeclId)).collect();
    let listed = module.functions.into_iter().map(|(id, range)| {
        let function = &program.functions[id];
        Listed {
            decl: decls.get(&function.name).copied(),
            owner: program.places.owner(&function.name),
            holds: function.insts().filter_map(|inst| inst.place).collect(),
            rust: indented(&module.text[range]),
        }
    });
    Ok(listed.collect())
}

/// The text of a function has no brace but those of its blocks.
fn indented(text: &str) -> String {
    let (mut depth, mut all) = (0usize, String::new());
    for line in text.lines() {
        let closed = line.chars().take_while(|it| matches!(it, '}' | ' ')).filter(|&it| it == '}');
        all.extend([
            &"  ".repeat(depth.saturating_sub(closed.count()).min(MAX_INDENT)),
            line,
            "\n",
        ]);
        depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
    }
    all
}
