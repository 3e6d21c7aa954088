//! What the macro is given: its options, and the dumps that they name.

pub mod link;
pub mod load;
pub mod options;
pub mod samples;
mod sorry;
pub mod stale;

use lungo_ir::Dump;

use options::Options;

/// Fits verified dumps to one invocation. Each loses the exports that need a primitive which lungo lacks, and
/// learns of any `sorry` in the code that an earlier one links in.
pub fn prepare(dumps: &mut [Dump], options: &Options) {
    let supplied = Vec::from_iter(options.externs.iter().map(|entry| entry.key.value()));
    for index in 0..dumps.len() {
        let (earlier, rest) = dumps.split_at_mut(index);
        earlier.iter().for_each(|earlier| sorry::spread(earlier, &mut rest[0]));
        lungo_compiler::primitive::leave_out_unsupported(&mut rest[0], &supplied);
    }
}
