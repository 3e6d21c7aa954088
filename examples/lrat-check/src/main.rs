//! `lrat-check FORMULA PROOF` prints whether the proof refutes the formula.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

fn main() -> ExitCode {
    run().unwrap_or_else(|message| {
        eprintln!("{message}");
        ExitCode::from(2)
    })
}

fn run() -> Result<ExitCode, String> {
    let paths: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [formula, proof] = paths.as_slice() else {
        return Err("usage: lrat-check FORMULA.cnf PROOF.lrat".to_owned());
    };
    let unreadable = |path: &Path, e: io::Error| format!("cannot read {}: {e}", path.display());
    let formula = fs::read(formula).map_err(|e| unreadable(formula, e))?;
    let proof = fs::read(proof).map_err(|e| unreadable(proof, e))?;

    match lrat_check::lrat::refute(&String::from_utf8_lossy(&formula), &proof) {
        Ok(()) => {
            println!("accepted: the formula is unsatisfiable");
            Ok(ExitCode::SUCCESS)
        }
        Err(reason) => {
            println!("rejected: {reason}");
            Ok(ExitCode::FAILURE)
        }
    }
}
