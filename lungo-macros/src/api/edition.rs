//! All that the editions generate differently. The rest asks for a feature, never for a number.
//!
//! Most of the difference is not here but in the dump, which has an interface for each edition.

use std::borrow::Cow;

use lungo_ir::Bundle;
use lungo_ir::interface::{Function, Interface, Target};
use lungo_ir::naming::Spelling;
use lungo_ir::section::edition2::{DefNote, FunctionNote, Notes, Role};

use crate::options::Options;

#[derive(Clone, Copy)]
pub struct Edition {
    /// Whether the interface is the one in the section `edition2`.
    annotated: bool,
    pub spelling: Spelling,
    /// Whether items whose names clash get other names. Otherwise a clash is an error.
    pub resolves_clashes: bool,
    /// Whether recursion through a generic type is `Box<Need<Shape>>`, not `Need<Box<Shape>>`.
    pub boxes_outside: bool,
    /// Whether a handle shows its contents to `Debug` and serde, and a thrown type is an `Error`.
    pub traits: bool,
    /// Whether types can come from, and go to, other invocations.
    pub shares_types: bool,
    /// Whether an extern may take and return Lean's own buffers, and the values in opaque types.
    pub lends_to_externs: bool,
    /// Whether a `Kept` value is accepted where a reference to a large one is.
    pub keeps: bool,
}

impl Edition {
    pub fn of(options: &Options) -> Self {
        let second = options.edition >= 2;
        Edition {
            annotated: second,
            spelling: if second { Spelling::ByWord } else { Spelling::ByCase },
            resolves_clashes: second,
            boxes_outside: second,
            traits: second,
            shares_types: second,
            lends_to_externs: second,
            keeps: second,
        }
    }

    /// What `dump` offers in this edition.
    pub fn surface(self, dump: &Bundle) -> Result<(&Interface, Cow<'_, Notes>), String> {
        if !self.annotated {
            return Ok((&dump.interface, Cow::Owned(bare_notes(&dump.interface))));
        }
        let Some(section) = &dump.sections.edition2 else {
            let module = &dump.module;
            return Err(format!(
                "the dump of `{module}` is too old for `edition = 2`\n\
                 help: run `cargo lungo dump {module}`"
            ));
        };
        Ok((&section.interface, Cow::Borrowed(&section.notes)))
    }

    /// A line for an error about the Lean declaration `name`, if a later edition would export it.
    pub fn upgrade(self, dumps: &[&Bundle], name: &str) -> &'static str {
        let sections = dumps.iter().filter_map(|dump| dump.sections.edition2.as_ref());
        let mut exports = sections.flat_map(|section| section.exports());
        match !self.annotated && exports.any(|function| function.name.text == name) {
            true => "\nhelp: `edition = 2` exports it",
            false => "",
        }
    }
}

/// The notes of an interface that has only exports and constructors.
fn bare_notes(interface: &Interface) -> Notes {
    let note = |function: &Function| match function.target {
        Target::Call(_) => FunctionNote::default(),
        Target::Construct(tag) => {
            FunctionNote { role: Role::Constructor(tag), ..FunctionNote::default() }
        }
    };
    Notes {
        defs: vec![DefNote::default(); interface.defs.len()],
        functions: interface.functions.iter().map(note).collect(),
        ..Notes::default()
    }
}

#[cfg(test)]
mod tests {
    use super::Edition;
    use crate::options::Options;

    #[test]
    fn a_dump_of_format_1_serves_edition_1_alone() {
        let bytes = std::fs::read("../ui-tests/frozen/Format1/Frozen.bir").unwrap();
        let dump = lungo_ir::file::decode_bundle(&bytes).unwrap();
        let edition = |edition| Edition::of(&Options { edition, ..Options::default() });
        assert_eq!(edition(1).surface(&dump).unwrap().0, &dump.interface);
        assert!(edition(2).surface(&dump).unwrap_err().ends_with("run `cargo lungo dump Frozen`"));
    }
}
