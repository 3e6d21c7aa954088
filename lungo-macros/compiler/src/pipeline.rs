//! Runs the passes, and holds their work to the checker.

use crate::check;
use crate::entries::Entries;
use crate::error::Error;
use crate::lower;
use crate::passes::PASSES;
use crate::ssa::Program;
use lungo_ir::code::Code;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Whether to optimise, and what to do if that goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Checks the final form, and uses unoptimised code if that fails.
    Optimized,
    /// Runs only the passes that a program needs to be right.
    Unoptimized,
    /// Checks after every pass. A fault, or a pass that runs out of budget, is an error.
    Strict,
}

/// The program to emit, and why it is not optimised if it should have been.
pub fn program(
    code: &Code,
    entries: &Entries,
    mode: Mode,
) -> Result<(Program, Option<String>), Error> {
    let mut fault = None;
    if mode != Mode::Unoptimized {
        match optimized(lower::program(code, entries)?, mode == Mode::Strict) {
            Ok(program) => return Ok((program, None)),
            Err(reason) if mode == Mode::Strict => return Err(Error::internal(reason)),
            Err(reason) => fault = Some(reason),
        }
    }
    Ok((unoptimized(lower::program(code, entries)?), fault))
}

/// This counts as Lean does, instruction for instruction, so there is nothing safer to fall back on.
pub fn unoptimized(mut program: Program) -> Program {
    for pass in PASSES.iter().filter(|pass| pass.required) {
        pass.run(&mut program).expect("a required pass has no budget");
    }
    program
}

/// A pass that panics has failed like one whose output is wrong.
pub fn optimized(mut program: Program, strict: bool) -> Result<Program, String> {
    let mut stage = "lowering";
    let run = || {
        for pass in PASSES {
            if strict {
                check::program(&program).map_err(|failure| failure.to_string())?;
            }
            stage = pass.name;
            if pass.run(&mut program).is_err() && strict {
                return Err("it ran out of budget".to_owned());
            }
        }
        if !strict {
            stage = "optimising";
        }
        check::program(&program).map_err(|failure| failure.to_string())
    };
    let outcome = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(message.unwrap_or("it panicked").to_owned())
    });
    outcome
        .map(|()| program)
        .map_err(|reason| format!("lungo's check of its own work failed after {stage}: {reason}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use lungo_ir::code::{Arg, Block, Body, Decl, DeclId, Def, Param, Terminator, Type};

    #[test]
    fn code_that_the_checker_rejects_is_left_unoptimised() {
        let block = Block { stmts: Vec::new(), end: Terminator::Ret(Arg::Erased) };
        let leaking = Decl {
            name: "leaking".into(),
            module: "Test".into(),
            params: vec![Param { ty: Type::Object, borrowed: false }],
            result: Type::TObject,
            def: Def::Body(Body { vars: vec![Type::Object], blocks: vec![block] }),
        };
        let code =
            Code { decls: vec![leaking], initializers: vec![], callbacks: vec![], main: None };
        let entries = Entries { functions: [DeclId(0)].into(), ..Entries::default() };

        let (plain, silence) = program(&code, &entries, Mode::Unoptimized).unwrap();
        let (fallback, reason) = program(&code, &entries, Mode::Optimized).unwrap();
        assert_eq!((fallback.to_string(), silence), (plain.to_string(), None));
        assert!(reason.unwrap().ends_with("is never given up"));
        let strict = program(&code, &entries, Mode::Strict).err().unwrap().to_string();
        assert!(strict.contains("after lowering: in `leaking`"), "{strict}");
    }
}
