//! Builds modules so that those which use `include_str` hold the files as they are now.
//!
//! Lake does not know of those files. It considers such a module up to date after an included file has changed, or
//! takes an old build from its cache. So a build counts only if this command made it, from the same files.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::{
    inputs::Snapshot,
    lake::{Built, Lake},
    module::Module,
    store,
};

/// Of a module that was compiled here, hashes of what it read and of the result.
#[derive(PartialEq, Serialize, Deserialize)]
struct Receipt {
    read: u64,
    built: u64,
}

/// Builds `roots` and finds every module of `snapshot`. Without `trust`, no earlier run counts.
pub fn build(
    lake: &Lake,
    roots: &[Module],
    snapshot: &Snapshot,
    trust: bool,
) -> Result<BTreeMap<Module, Built>> {
    let place = |module: &Module| lake.dir.join(".lake/lungo/included").join(module.file("json"));
    let receipt = |module: &Module| store::load::<Receipt>(&place(module));
    let read = |module: &Module| {
        let files = snapshot.included[module].iter().chain([&snapshot.sources[module]]);
        let hashes = files.map(|path: &PathBuf| store::hash(snapshot.contents(path)));
        store::hash(&Vec::from_iter(hashes.flat_map(u64::to_le_bytes)))
    };
    let is_known = |module| trust && receipt(module).is_some_and(|it| it.read == read(module));
    let mut doubtful: Vec<_> = snapshot.included.keys().filter(|it| !is_known(it)).collect();

    // Compiling one of them can change which build of another the cache offers.
    for _ in 0..snapshot.included.len() + 2 {
        let forgotten = doubtful.drain(..).map(|module| Ok((module, lake.forget(module)?)));
        let forgotten = forgotten.collect::<Result<BTreeMap<_, _>>>()?;
        let built = lake.build(roots, snapshot.sources.keys())?;
        for module in snapshot.included.keys() {
            let now = Receipt { read: read(module), built: store::stamps(&built[module].files) };
            let was_compiled = forgotten.get(module).is_some_and(|old| {
                let new = lake.input_hash(module);
                new.is_some_and(|new| old.contains(&new) || lake.cache_entries(&new).is_empty())
            });
            if was_compiled {
                store::save(&place(module), &now)?;
            } else if forgotten.contains_key(module) || receipt(module) != Some(now) {
                doubtful.push(module);
            }
        }
        if doubtful.is_empty() {
            return Ok(built);
        }
    }
    bail!(
        "cannot make Lake compile {} again, which it must after a change to a file that \
         `include_str` reads; set `enableArtifactCache = false` in the lakefile",
        doubtful[0]
    )
}
