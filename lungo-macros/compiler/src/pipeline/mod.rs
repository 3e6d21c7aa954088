//! Runs the passes, and gives their output to the checker and the validator.
//!
//! A *careful* run looks at the output of each pass. If some functions are rejected, the pass runs again and leaves
//! those unchanged. An ordinary build checks only the final code, and is careful only if that fails.

#[cfg(test)]
mod tests;

use crate::error::Error;
use crate::limits::RETRIES;
use crate::mode::Mode;
use crate::passes::{Context, PASSES, Pass};
use crate::ssa::{Program, Witness};
use crate::validate::Verdict;
use crate::{check, validate};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why the work of a pass is not accepted.
pub struct Objection {
    /// The Lean name of the function, if one is to blame.
    pub function: Option<String>,
    pub reason: String,
    /// Nothing is known to be wrong, but the validator has run out of budget.
    pub is_undecided: bool,
}

pub struct Pipeline<'a> {
    passes: &'a [Pass],
    mode: Mode,
    /// How many steps of a bisection have been taken.
    steps: usize,
    /// What the user should be told.
    pub notes: Vec<String>,
}

impl From<check::Failure> for Objection {
    fn from(failure: check::Failure) -> Objection {
        Objection {
            reason: failure.to_string(),
            function: Some(failure.function),
            is_undecided: false,
        }
    }
}

/// What `work` gives, or the message with which it panics.
fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked").to_owned()
    })
}

/// Why the checker refuses `program`. A panic on it is a refusal.
fn check_whole(program: &Program) -> Result<(), String> {
    caught(|| check::program(program))?.map_err(|fault| fault.to_string())
}

/// Runs a pass. A panic in the pass counts as a failure, as wrong output does.
pub fn run(pass: &Pass, program: &mut Program, mut context: Context) -> Result<Witness, Objection> {
    let reason = match caught(|| pass.run(program, &mut context)) {
        Ok(Ok(())) => return Ok(context.witness),
        Ok(Err(_)) => "it ran out of budget".to_owned(),
        Err(message) => message,
    };
    let function = context.current.map(|id| program.functions[id].name.clone());
    let reason = function.iter().map(|name| format!("in `{name}`: ")).chain([reason]).collect();
    Err(Objection { function, reason, is_undecided: false })
}

/// Drops what a pass has left in its output for the validator, and for itself.
fn tidy(program: &mut Program) {
    for function in program.functions.values_mut() {
        function.unfolded.clear();
        function.place = None;
    }
}

/// The output of a pass on `before`, and every objection to that output.
pub fn attempt(pass: &Pass, before: &Program, context: Context) -> (Program, Vec<Objection>) {
    let mut after = before.clone();
    let witness = match run(pass, &mut after, context) {
        Ok(witness) => witness,
        Err(objection) => return (before.clone(), vec![objection]),
    };
    let objections = caught(|| judge(before, &after, &witness))
        .unwrap_or_else(|reason| vec![Objection { function: None, reason, is_undecided: false }]);
    tidy(&mut after);
    (after, objections)
}

fn judge(before: &Program, after: &Program, witness: &Witness) -> Vec<Objection> {
    if let Some(reason) = validate::surroundings(before, after) {
        return vec![Objection { function: None, reason: reason.into(), is_undecided: false }];
    }
    let mut objections: Vec<_> = check::changes(before, after).map(Objection::from).collect();
    // The validator takes both programs to be well formed.
    if objections.is_empty() {
        objections.extend(validate::program(before, after, witness).map(|(id, verdict)| {
            let name = &after.functions[id].name;
            Objection {
                function: Some(name.clone()),
                reason: format!("in `{name}`: {verdict}"),
                is_undecided: verdict == Verdict::Undecided,
            }
        }));
    }
    objections
}

fn failure(stage: &str, reason: &str) -> String {
    format!("lungo's check of its own work failed after {stage}: {reason}")
}

impl<'a> Pipeline<'a> {
    pub fn new(mode: Mode) -> Self {
        Pipeline { passes: PASSES, mode, steps: 0, notes: Vec::new() }
    }

    /// The program to emit, which the checker accepts. `lower` makes the program that the passes start from.
    pub fn run(&mut self, lower: impl Fn() -> Result<Program, Error>) -> Result<Program, Error> {
        if matches!(self.mode, Mode::Optimized | Mode::Unoptimized)
            && let Some(program) = self.quickly(lower()?)
        {
            return Ok(program);
        }
        let mut program = lower()?;
        check_whole(&program).map_err(|fault| Error::internal(failure("lowering", &fault)))?;
        for pass in self.passes() {
            let spared = self.beyond_bisection(pass, &program);
            program = self.carefully(pass, program, spared)?;
        }
        if matches!(self.mode, Mode::Bisect(steps) if steps > self.steps) {
            self.notes.push(format!("the optimiser takes only {} steps", self.steps));
        }
        Ok(program)
    }

    fn passes(&self) -> impl Iterator<Item = &'a Pass> + use<'a> {
        let optimises = self.mode != Mode::Unoptimized;
        self.passes.iter().filter(move |pass| optimises || pass.required)
    }

    fn quickly(&self, mut program: Program) -> Option<Program> {
        for pass in self.passes() {
            run(pass, &mut program, Context::new(&BTreeSet::new(), None)).ok()?;
            tidy(&mut program);
        }
        check_whole(&program).ok().map(|()| program)
    }

    /// The names of the functions that `pass` must leave unchanged, because they lie past the limit of a bisection.
    fn beyond_bisection(&mut self, pass: &Pass, program: &Program) -> BTreeSet<String> {
        let (Mode::Bisect(steps), false) = (self.mode, pass.required) else {
            return BTreeSet::new();
        };
        let mut names: BTreeSet<_> =
            program.reachable().into_iter().map(|id| program.functions[id].name.clone()).collect();
        while self.steps < steps
            && let Some(name) = names.pop_first()
        {
            self.steps += 1;
            if self.steps == steps {
                self.notes.push(format!("step {steps} is `{}` on `{name}`", pass.name));
            }
        }
        names
    }

    fn carefully(
        &mut self,
        pass: &Pass,
        before: Program,
        mut spared: BTreeSet<String>,
    ) -> Result<Program, Error> {
        let stress = if let Mode::Stress(seed) = self.mode { Some(seed) } else { None };
        let is_strict = self.mode == Mode::Strict || stress.is_some();
        for _ in 0..RETRIES {
            let (after, objections) = attempt(pass, &before, Context::new(&spared, stress));
            let (known, is_accepted) = (spared.len(), objections.is_empty());
            for Objection { function, reason, is_undecided } in objections {
                let name = pass.name;
                let fault = failure(&format!("`{name}`"), &reason);
                self.notes.push(match (is_undecided, pass.required) {
                    (true, true) => format!("lungo has not validated `{name}` {reason}"),
                    (true, false) => format!("lungo leaves out `{name}` {reason}"),
                    (false, false) if !is_strict => format!(
                        "{fault}\nnote: that function is built without this pass; please report this"
                    ),
                    (false, _) => return Err(Error::internal(fault)),
                });
                spared.extend(function);
            }
            // A program cannot do without a required pass, even where that is too large to validate.
            if is_accepted || pass.required {
                return Ok(after);
            }
            if spared.len() == known {
                break;
            }
        }
        self.notes.push(format!("no function gets the pass `{}`", pass.name));
        Ok(before)
    }
}
