//! What a dump says beyond format 1: sections, each a type with a tag of its own.
//!
//! A released section's encoding never changes. To say more, add another section.

pub mod edition2;
pub mod inputs;
pub mod promises;

use serde::{Deserialize, Serialize};

use crate::{Dump, file::Error};

/// What each section's type provides, beside its encoding.
trait Section {
    /// Checks all that a reader relies on, such as the range of each index into `dump`.
    fn verify(&self, dump: &Dump) -> Result<(), String>;

    /// What a person should be shown of it, once it is verified.
    fn describe(&self, dump: &Dump) -> Vec<Listing>;
}

/// A titled list in the output of `cargo lungo inspect`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// Its heading.
    pub title: &'static str,
    /// Its entries, each of one line or more.
    pub entries: Vec<String>,
}

/// What a reader does with a section whose tag it does not know.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum IfUnknown {
    /// Without the section, the dump would be taken to mean something else.
    Refuse,
    Skip,
}

/// A section as the file holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    tag: String,
    if_unknown: IfUnknown,
    bytes: Vec<u8>,
}

macro_rules! sections {
    ($($tag:ident: $ty:ty, $if_unknown:ident;)*) => {
        /// The sections of one dump. A dump of format 1 has none.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Sections {
            $(
                #[doc = concat!("The section tagged `", stringify!($tag), "`.")]
                pub $tag: Option<$ty>,
            )*
        }

        impl Sections {
            fn present(&self) -> impl Iterator<Item = &dyn Section> {
                [$(self.$tag.as_ref().map(|it| it as &dyn Section)),*].into_iter().flatten()
            }

            pub(crate) fn store(&self) -> Result<Vec<Stored>, Error> {
                let mut all = Vec::new();
                $(if let Some(section) = &self.$tag {
                    all.push(Stored::new(stringify!($tag), IfUnknown::$if_unknown, section)?);
                })*
                all.sort_by(|first, second| first.tag.cmp(&second.tag));
                Ok(all)
            }

            fn add(&mut self, stored: Stored) -> Result<(), Error> {
                match (stored.tag.as_str(), stored.if_unknown) {
                    $((stringify!($tag), _) => self.$tag = Some(crate::file::whole(&stored.bytes)?),)*
                    (_, IfUnknown::Skip) => {}
                    (_, IfUnknown::Refuse) => return Err(Error::UnknownSection(stored.tag)),
                }
                Ok(())
            }
        }
    };
}

sections! {
    edition2: edition2::Edition2, Skip;
    inputs: inputs::Inputs, Skip;
    promises: promises::Promises, Refuse;
}

impl Stored {
    fn new(tag: &str, if_unknown: IfUnknown, section: &impl Serialize) -> Result<Self, Error> {
        let bytes = postcard::to_allocvec(section).map_err(|_| Error::Malformed)?;
        Ok(Stored { tag: tag.to_owned(), if_unknown, bytes })
    }
}

impl Sections {
    pub(crate) fn read(stored: Vec<Stored>) -> Result<Self, Error> {
        if !stored.is_sorted_by(|first, second| first.tag < second.tag) {
            return Err(Error::Malformed);
        }
        let mut sections = Sections::default();
        stored.into_iter().try_for_each(|stored| sections.add(stored))?;
        Ok(sections)
    }

    pub(crate) fn verify(&self, dump: &Dump) -> Result<(), String> {
        self.present().try_for_each(|section| section.verify(dump))
    }

    pub(crate) fn describe(&self, dump: &Dump) -> Vec<Listing> {
        self.present().flat_map(|section| section.describe(dump)).collect()
    }
}
