//! Holds the checker to account, and shows what the passes do. No expansion uses this.

mod mutants;

use crate::check;
use crate::entries::Entries;
use crate::error::Error;
use crate::lower;
use crate::passes::PASSES;
use crate::primitive::Primitive;
use crate::ssa::Program;
use lungo_ir::code::{Code, DeclId, Def};
pub use mutants::{Mutant, Mutation, SWITCH, mutants};

/// Every declaration that has a body. What nothing implements is left to Rust.
pub fn everything(code: &Code) -> Entries {
    let mut entries = Entries::default();
    for (id, decl) in (0..).map(DeclId).zip(&code.decls) {
        match &decl.def {
            Def::Body(_) => entries.functions.insert(id),
            Def::Extern(external) => match Primitive::named(&external.symbol) {
                Some(primitive) if primitive.missing_feature().is_none() => continue,
                None if external.fallback.is_some() => continue,
                _ => entries.externs.insert(id),
            },
            Def::Initialized => continue,
        };
    }
    entries
}

/// What the checker says of a program at one stage.
pub struct Stage {
    /// `lower`, or the pass that ran last.
    pub name: &'static str,
    /// How many functions it has.
    pub functions: usize,
    /// One for each function that is rejected, and one if the pass ran out of budget.
    pub faults: Vec<String>,
    /// The text of the functions that were asked for.
    pub text: String,
}

/// Checks each function before the first pass and after every one. `shown` picks functions by name.
pub fn stages(
    code: &Code,
    entries: &Entries,
    shown: impl Fn(&str) -> bool,
) -> Result<Vec<Stage>, Error> {
    let stage = |name, program: &Program| {
        let reachable = program.reachable();
        let faults = reachable.iter().filter_map(|&id| check::function(program, id).err());
        let shown = reachable.iter().filter(|&&id| shown(&program.functions[id].name));
        Stage {
            name,
            functions: reachable.len(),
            faults: faults.map(|failure| failure.to_string()).collect(),
            text: shown.map(|&id| format!("{id} = {}\n", program.functions[id])).collect(),
        }
    };
    let mut program = lower::program(code, entries)?;
    let mut stages = vec![stage("lower", &program)];
    for pass in PASSES {
        let outcome = pass.run(&mut program);
        let mut stage = stage(pass.name, &program);
        stage.faults.extend(outcome.err().map(|_| "it ran out of budget".to_owned()));
        stages.push(stage);
    }
    Ok(stages)
}
