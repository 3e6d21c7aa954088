//! The Rust name of each item, for the macro and for `inspect`. This module has no stable API.
//!
//! Each item claims a name that depends only on its own Lean name and on `rename`. Where claims
//! clash, [`resolve`] settles them.

mod claim;
mod claims;
mod clashes;
mod spelling;

use std::collections::HashMap;

pub use claim::{Claim, Holder, Item, Rank, Scope};
pub use claims::{Form, Settings, claims, module_of};
pub use clashes::resolve;
pub use spelling::snake;

use crate::interface::{DefId, Interface};

/// Each item whose name is not the usual one when there is no option, and that name.
pub fn unusual(interface: &Interface) -> Vec<String> {
    let form = |def: DefId| Form::of(&interface.defs[def.index()], false);
    let settings = Settings {
        renames: HashMap::new(),
        form: &form,
        is_foreign: &|_| false,
        is_sealed: &|_| false,
    };
    let claims = claims(interface, &settings);
    let named = claims.iter().zip(resolve(&claims)).filter(|(claim, name)| claim.wanted != *name);
    let lines = named.map(|(claim, name)| {
        format!("{} is `{name}`, not `{}`", claim.holder.describe(), claim.wanted)
    });
    let mut lines: Vec<_> = lines.collect();
    lines.dedup();
    lines
}
