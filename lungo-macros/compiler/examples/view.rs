//! Prints what the compiler makes of a dump, and what its checker and its validator say after each pass.
//!
//! ```text
//! cargo run -p lungo-compiler --example view -- DUMP [FUNCTION [PASS]]
//! ```
//!
//! It shows the functions whose Lean name contains `FUNCTION`: after `PASS`, which may be `lower`, or
//! else after the last. It compiles what the `main` of the dump reaches, or else its exports.

use lungo_compiler::{Packing, audit};
use lungo_ir::Dump;
use lungo_ir::interface::Target;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let path = args.next().ok_or("usage: view DUMP [FUNCTION [PASS]]")?;
    let (function, pass) = (args.next(), args.next());
    let Dump { code, interface, .. } = lungo_ir::file::decode(&std::fs::read(path)?)?;
    let mut entries = audit::everything(&code);
    entries.main = code.main.is_some();
    let is_exported = |id| interface.functions.iter().any(|it| it.target == Target::Call(id));
    entries.functions.retain(|&id| !entries.main && is_exported(id));
    entries.packings = Packing::all(&interface, &code);
    let shown = |name: &str| function.as_ref().is_some_and(|part| name.contains(part));
    let stages = audit::stages(&code, &entries, shown)?;
    for stage in &stages {
        stage
            .faults
            .iter()
            .chain(&stage.undecided)
            .for_each(|fault| println!("after {}: {fault}", stage.name));
    }
    let is_asked = |stage: &&audit::Stage| pass.as_ref().is_none_or(|pass| pass == stage.name);
    print!("{}", stages.iter().rfind(is_asked).ok_or("there is no such pass")?.text);
    Ok(())
}
