//! Which Lean definition a failure is in.

use core::fmt;

/// The Lean definition in which something has failed.
///
/// It displays as `` `Shop.total` (Shop/Cart.lean:12) ``.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    definition: &'static str,
    /// The file, a colon and the line. As text, it needs no code to format a number, which firmware may lack.
    position: &'static str,
}

/// The place of some generated code, if its dump has one. Generated code passes it only to what is seldom run.
pub type Site = Option<&'static Place>;

/// A place for generated code to refer to. `position` is the file, a colon and the line.
pub const fn place(definition: &'static str, position: &'static str) -> Place {
    Place { definition, position }
}

impl Place {
    /// The full name of the definition.
    pub fn definition(&self) -> &str {
        self.definition
    }

    /// The path of its file from the root of its Lean library, such as `Shop/Cart.lean`.
    pub fn file(&self) -> &str {
        self.position.rsplit_once(':').map_or(self.position, |(file, _)| file)
    }

    /// The line on which the definition is named, counted from one.
    pub fn line(&self) -> u32 {
        self.position.rsplit_once(':').and_then(|(_, line)| line.parse().ok()).unwrap_or(0)
    }

    /// The pieces of the text that it displays as.
    pub(crate) fn pieces(&self) -> [&str; 5] {
        ["`", self.definition, "` (", self.position, ")"]
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().iter().try_for_each(|piece| f.write_str(piece))
    }
}

/// Displays as the clause that adds a place to a message, or as nothing.
pub(crate) struct In<'a>(pub(crate) Option<&'a Place>);

impl fmt::Display for In<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |place| f.write_str(", in ").and_then(|()| place.fmt(f)))
    }
}
