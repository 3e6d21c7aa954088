//! What an invocation generates, as owned data. `plan` builds it and `render` writes it as Rust.
//!
//! Names are final, and types are Rust's. What the user wrote in Rust, such as a derive, is named by its
//! position in the options.

mod classes;
mod data;
mod destructors;
mod functions;
mod impls;
mod samples;
mod sharing;
mod text;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use lungo_ir::code::DeclId;

pub use classes::*;
pub use data::*;
pub use destructors::*;
pub use functions::*;
pub use impls::*;
pub use samples::*;
pub use sharing::*;
pub use types::*;

/// The items of one invocation.
#[derive(Debug, Default)]
pub struct Model {
    pub plains: Vec<Plain>,
    pub nests: Vec<Nest>,
    pub handles: Vec<Handle>,
    pub maps: Vec<Map>,
    pub aliases: Vec<Alias>,
    pub functions: BTreeMap<FunctionId, Function>,
    /// Rust's own traits, and serde's.
    pub impls: Vec<Impl>,
    pub classes: Vec<Class>,
    pub instances: Vec<Instance>,
    pub externs: Vec<Extern>,
    pub sharing: Sharing,
    /// The name of the function that runs the initialisers.
    pub initialize: String,
    /// The name of the function that runs `main`, and the documentation of that.
    pub run_main: Option<(String, Docs)>,
}

impl Model {
    /// Every generated module.
    pub fn modules(&self) -> BTreeSet<&[String]> {
        let subjects = (self.plains.iter().map(|it| &it.data.subject))
            .chain(self.handles.iter().map(|it| &it.subject))
            .chain(self.aliases.iter().map(|it| &it.subject))
            .chain(self.sharing.imports.iter().map(|it| &it.subject));
        let paths = (subjects.map(|subject| &subject.path))
            .chain(self.maps.iter().map(|it| &it.path))
            .chain(self.classes.iter().map(|it| &it.own.path))
            .chain(self.functions.values().map(|it| &it.path));
        paths.flat_map(|path| (1..=path.module.len()).map(|depth| &path.module[..depth])).collect()
    }

    /// The compiled code that the items call.
    pub fn entries(&self) -> BTreeSet<DeclId> {
        let variants = self.plains.iter().flat_map(|plain| &plain.data.variants);
        let mut entries = BTreeSet::from_iter(variants.filter_map(|variant| variant.layout.make));
        for function in self.functions.values() {
            entries.extend(function.checks().map(|check| check.decl));
            entries.extend(match &function.target {
                Target::Call(decl) => Some(*decl),
                Target::Construct(layout) => layout.make,
            });
        }
        for map in &self.maps {
            let keyed = map.keyed.iter().map(|keyed| &keyed.operations);
            let all = keyed.chain(map.generic.iter().map(|generic| &generic.operations));
            entries.extend(all.flat_map(|operations| operations.all().map(|(decl, _)| decl)));
        }
        entries.extend(self.instances.iter().filter_map(|instance| instance.code));
        entries
    }
}
