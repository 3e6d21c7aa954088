//! A dump with its sections.

use std::ops::Deref;

use crate::{
    Dump,
    section::{Listing, Sections},
    verify,
};

/// All that a `.bir` file of any format holds. It dereferences to the part that every format has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bundle {
    /// The part that every format has.
    pub dump: Dump,
    /// The rest.
    pub sections: Sections,
}

impl Bundle {
    /// Puts the two together.
    pub fn new(dump: Dump, sections: Sections) -> Self {
        Bundle { dump, sections }
    }

    /// Does [`Dump::verify`], then checks each section against the dump.
    ///
    /// # Errors
    /// The first fault.
    pub fn verify(&self) -> Result<(), verify::Error> {
        self.dump.verify()?;
        self.sections.verify(&self.dump).map_err(|reason| verify::Error { decl: None, reason })
    }

    /// What the sections say, for a person to read.
    ///
    /// # Panics
    /// It may, if the bundle is not verified.
    pub fn listings(&self) -> Vec<Listing> {
        self.sections.describe(&self.dump)
    }
}

impl Deref for Bundle {
    type Target = Dump;

    fn deref(&self) -> &Dump {
        &self.dump
    }
}
