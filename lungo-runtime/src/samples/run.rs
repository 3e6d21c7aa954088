//! Calls an export on each of its samples, and reports the smallest sample on which the answer differs from the
//! kernel's.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::arguments::{Arguments, Holding, WAYS, take_held};
use super::read::read;
use super::watch::{self, Fault};
use super::write::write;
use super::{Export, Written};
use crate::Precondition;
use crate::object::Own;

/// Calls the generated function, and makes a Lean object of its result.
type Call = fn(Arguments) -> Result<Own, Precondition>;

/// Runs the samples of `export` that hold on this target.
///
/// # Panics
/// If one fails.
///
/// # Safety
/// `export` was made for the code that `call` runs, and `call` takes and gives values of its types.
#[track_caller]
#[inline]
pub unsafe fn check(export: &Export, call: Call) {
    let samples = samples_of(export);
    assert!(!samples.is_empty(), "`{}` has no sample for this size of word", export.name);
    let trials = Vec::from_iter(samples.iter().flat_map(|sample| WAYS.map(|holding| (sample, holding))));
    // SAFETY: the samples were made for `call`, so they have the types that it takes.
    let attempt = |trial: usize| unsafe { attempt(export, trials[trial].0, trials[trial].1, call) };
    let Some(Fault { trial, what }) = watch::first_fault(export, trials.len(), attempt) else {
        return;
    };
    let Some(trial) = trial else {
        panic!("`{}` gave the answers of its definition, but then {what}", export.name);
    };
    let ((sample, holding), arity) = (trials[trial], export.words.len() - 1);
    let values = sample[..arity].iter().map(|value| value.text).chain([""]);
    let input: String = export.words.iter().zip(values).flat_map(|(word, text)| [word, text]).collect();
    let sharing = match holding {
        Holding::Alone => "",
        Holding::Shared => "\n  only when its arguments are shared",
        Holding::Kept => "\n  only when its arguments are kept, or read by several threads",
    };
    panic!(
        "`{}` does not do what its definition says{sharing}\n\n       input: {input}\n  definition: {}\n    \
         compiled: {what}\n\nThat is the smallest of its {} samples to fail. What could be to blame:\n{}\
         - lungo's optimiser. To rule it out, test again with LUNGO_OPTIMIZE=0.\n\
         - Lean's compiler, if `#eval` of this input gives that answer too, or else lungo. Please report either.\n",
        export.name,
        sample[export.result].text,
        samples.len(),
        export.suspects
    );
}

/// The samples for this size of word, smallest first.
#[inline]
fn samples_of(export: &Export) -> Vec<Vec<Written>> {
    let parse = |line: &'static str| {
        let mut cells = line.split('\t');
        cells.next().filter(|bits| bits.is_empty() || bits.parse() == Ok(usize::BITS))?;
        cells.map(|cell| cell.split_once(':').map(|(shapes, text)| Written { shapes, text })).collect()
    };
    let mut samples: Vec<Vec<_>> = export.samples.lines().filter_map(parse).collect();
    samples.sort_by_cached_key(|sample| {
        let texts = Vec::from_iter(sample[..export.words.len() - 1].iter().map(|value| value.text));
        (texts.concat().len(), texts)
    });
    samples
}

/// What went wrong in one call, if anything did.
///
/// # Safety
/// As for [`check`].
#[inline]
unsafe fn attempt(export: &Export, sample: &[Written], holding: Holding, call: Call) -> Option<String> {
    // SAFETY: these are values of the sample, or objects that a call made for them.
    let (read, write) = (
        |value| unsafe { read(export.shapes, value) },
        |object: &Own, like| unsafe { write(export.shapes, object.lend(), like) },
    );
    let args = Vec::from_iter(export.args.iter().map(|&at| read(sample[at])));
    let expected = sample[export.result];
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        call(Arguments::new(args, holding)).map(|result| write(&result, expected))
    }));
    let held = take_held();
    match outcome {
        Ok(Ok(text)) if text != expected.text => Some(text),
        Ok(Ok(_)) => held.iter().find_map(|(position, arg)| {
            let given = sample[export.args[*position]];
            let now = write(arg, given);
            (now != write(&read(given), given))
                .then(|| format!("the same, but it changed its argument {} to {now}", given.text))
        }),
        Ok(Err(refusal)) => Some(format!("no answer, since {refusal}")),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied());
            Some(format!("a panic: {}", message.unwrap_or("without a message")))
        }
    }
}
