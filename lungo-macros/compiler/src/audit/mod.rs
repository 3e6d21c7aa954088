//! Tests that the checker and the validator find planted faults, and shows what the passes do. No expansion uses this.

mod mutants;
mod mutation;

use crate::check;
use crate::entries::Entries;
use crate::error::Error;
use crate::lower;
use crate::passes::{Context, PASSES};
use crate::pipeline::attempt;
use crate::primitive::Primitive;
use crate::ssa::Program;
pub use crate::validate::rules::ARITHMETIC;
use lungo_ir::code::{Code, DeclId, Def};
pub use mutants::{Judge, Mutant, SWITCH, mutants};
pub use mutation::Mutation;
use std::collections::BTreeSet;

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

/// What the checker and the validator say of a program at one stage.
pub struct Stage {
    /// `lower`, or the pass that ran last.
    pub name: &'static str,
    /// How many functions it has.
    pub functions: usize,
    /// One for each function that is rejected, and one if the pass ran out of budget.
    pub faults: Vec<String>,
    /// The functions that the validator has given up on.
    pub undecided: Vec<String>,
    /// The text of the functions that were asked for.
    pub text: String,
}

/// Checks each function before the first pass, and checks and validates it after every one. `shown` picks
/// functions by name.
pub fn stages(
    code: &Code,
    entries: &Entries,
    shown: impl Fn(&str) -> bool,
) -> Result<Vec<Stage>, Error> {
    let stage = |name, program: &Program, faults, undecided| {
        let reachable = program.reachable();
        let shown = reachable.iter().filter(|&&id| shown(&program.functions[id].name));
        let text = shown.map(|&id| format!("{id} = {}\n", program.functions[id])).collect();
        Stage { name, functions: reachable.len(), faults, undecided, text }
    };
    let mut program = lower::program(code, entries)?;
    let faults = check::changes(&Program::default(), &program).map(|it| it.to_string()).collect();
    let mut stages = vec![stage("lower", &program, faults, Vec::new())];
    for pass in PASSES {
        let objections;
        (program, objections) = attempt(pass, &program, Context::new(&BTreeSet::new(), None));
        let (mut faults, mut undecided) = (Vec::new(), Vec::new());
        for objection in objections {
            if objection.is_undecided { &mut undecided } else { &mut faults }
                .push(objection.reason);
        }
        stages.push(stage(pass.name, &program, faults, undecided));
    }
    let frames = crate::compiled::lay_out(&program);
    stages.push(stage(
        "frames",
        &program,
        Vec::from_iter(frames.err().map(|it| it.to_string())),
        Vec::new(),
    ));
    Ok(stages)
}
