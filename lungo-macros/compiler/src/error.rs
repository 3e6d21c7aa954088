//! Why a program cannot be compiled.

use lungo_ir::code::DeclId;
use std::fmt;

/// Why a declaration cannot be compiled.
#[derive(Debug)]
pub struct Error {
    pub(crate) reason: String,
    /// The names of the declarations from an entry point to the one at fault.
    pub(crate) chain: Vec<String>,
    /// That entry point, unless the fault is lungo's own.
    pub root: Option<DeclId>,
}

impl Error {
    pub(crate) fn internal(reason: String) -> Error {
        let reason = format!(
            "{reason}\nhelp: please report this. To build meanwhile, unset LUNGO_OPTIMIZE if it is set, \
             or leave out the exports that reach this function, with `only = [..]`"
        );
        Error { reason, chain: Vec::new(), root: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        if self.chain.len() > 1 {
            write!(f, "\nreached through: {}", self.chain.join(" -> "))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
