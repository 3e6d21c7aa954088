//! The generated items that the rest of the expansion and the runtime use. [`paths`](crate::paths) has their names.

use super::output::{Output, put};
use crate::ssa::{Main, Mode};

pub fn write(out: &mut Output) {
    let roots = &out.program.roots;
    let ordinary = roots.entries.iter().map(|&(decl, id)| (decl.0.to_string(), id));
    for (key, id) in ordinary
        .chain(roots.packed.iter().map(|(packing, id)| (format!("_{}", packing.index), *id)))
    {
        let (name, enters, site) = (out.name(id), out.depth.is_unbounded(id), out.blamed(id, None));
        put!(out, "pub(super) use self::{name} as entry{key};\n");
        put!(out, "pub(super) const RUN{key}: stack::Runner<{enters}> = stack::Runner({site});\n");
    }
    if let Some(id) = roots.initialize {
        let name = out.name(id);
        put!(out, "static PROGRAM: Program = unsafe {{ Program::new({name}) }};\n");
    }
    let initialize = if roots.has_initializers { "PROGRAM.initialize()" } else { "Ok(())" };
    put!(out, "#[inline] pub(super) fn initialize() -> Result<(), IoError> {{ {initialize} }}\n");
    if let Some(Main { entry, args, exit_code }) = roots.main {
        let entry = out.name(entry);
        let call = match args {
            Some(Mode::Lent) => {
                format!("let result = {entry}(args, Obj::UNIT); args.dec(); result")
            }
            Some(_) => format!("{entry}(args, Obj::UNIT)"),
            None => format!("args.dec(); {entry}(Obj::UNIT)"),
        };
        put!(
            out,
            "pub(super) fn run_main() -> ExitCode {{ \
             unsafe {{ PROGRAM.run_main(|args| {{ {call} }}, {exit_code}) }} }}\n"
        );
    }
}
