//! The ways in which a function can be wrong.

use crate::ssa::{Atom, Function, Label, Var};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// It is not well formed, for this reason.
    Form(&'static str),
    /// It writes to an object in a way that only Lean's own reasoning justifies.
    RawUpdate,
    /// Nothing is known to keep it alive.
    Dead(Var),
    /// A reference is given up that the function does not hold.
    NotHeld(Var),
    /// A reference is still held where nothing can give it up any more.
    Leaked(Var),
    /// Paths that meet hold different numbers of references to it.
    Unbalanced(Var),
    /// A value, a token or an end of a chain is used as another of these.
    WrongSort(Atom),
    /// It may be tagged.
    NoPointer(Atom),
    /// It may be a number that no tagged word holds, or no number.
    NotSmall(Atom),
    /// A primitive is called without the test that it needs.
    Untested,
    /// It may have another layout, at one word size or both.
    NoLayout(Atom),
    /// It may not be the field that it is taken for.
    NotTheField(Atom),
    /// It is written to, and others may see it.
    NotExclusive(Atom),
    /// It may hold a reference in a case for which a signature says that it holds none.
    Unguarded(Atom),
    /// Its register may hold another variable.
    Overwritten(Var),
    /// It comes after an instruction that may have returned early, or loops or recurses, without a poll.
    Unpolled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Start(Label),
    Inst(Label, usize),
    End(Label),
}

/// A fault, and where it is.
#[derive(Debug)]
pub struct Failure {
    pub fault: Fault,
    /// The Lean name of the function.
    pub function: String,
    place: String,
}

impl Failure {
    pub fn new(function: &Function, place: Place, fault: Fault) -> Failure {
        let place = match place {
            Place::Start(label) => format!("the start of {label}"),
            Place::Inst(label, index) => {
                format!("`{}` in {label}", function.blocks[label].insts[index])
            }
            Place::End(label) => format!("`{}` in {label}", function.blocks[label].end),
        };
        Failure { fault, function: function.name.clone(), place }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in `{}`, at {}: ", self.function, self.place)?;
        match &self.fault {
            Fault::Form(reason) => f.write_str(reason),
            Fault::RawUpdate => {
                f.write_str("an object is updated in place in a way that is not recognised")
            }
            Fault::Dead(var) => write!(f, "{var} may have been freed"),
            Fault::NotHeld(var) => write!(f, "no reference to {var} is held"),
            Fault::Leaked(var) => write!(f, "a reference to {var} is never given up"),
            Fault::Unbalanced(var) => write!(f, "the paths disagree about the references to {var}"),
            Fault::WrongSort(atom) => {
                write!(f, "{atom} is the wrong one of value, token and chain")
            }
            Fault::NotSmall(atom) => write!(f, "{atom} is not known to be a small number"),
            Fault::Overwritten(var) => write!(f, "the register of {var} may hold another value"),
            Fault::Unpolled => f.write_str("a poll is missing before it"),
            Fault::Untested => f.write_str("its condition is not known to hold"),
            Fault::NoPointer(atom) => write!(f, "{atom} is not known to be a pointer"),
            Fault::NoLayout(atom) => {
                write!(f, "{atom} is not known to have this layout at both word sizes")
            }
            Fault::NotTheField(atom) => write!(f, "{atom} is not known to be that field"),
            Fault::NotExclusive(atom) => write!(f, "{atom} is not known to be a new object"),
            Fault::Unguarded(atom) => {
                write!(f, "{atom} may hold a reference where the signature says not")
            }
        }
    }
}
