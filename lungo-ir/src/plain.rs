//! What keeps a type from being a Rust struct or enum. This also works on an interface that is not yet verified.

use crate::interface::{DefId, Interface, Ty, TyId};

/// What the fields of each definition hold.
pub(crate) struct Contents<'a> {
    interface: &'a Interface,
    /// For each type expression, whether a handle, a function or a task is written in it.
    has_handle: Vec<bool>,
    /// For each definition, a bit for each type parameter that a field holds a value of.
    held: Vec<u64>,
}

impl<'a> Contents<'a> {
    pub(crate) fn of(interface: &'a Interface) -> Self {
        let mut has_handle = Vec::<bool>::new();
        for ty in &interface.types {
            let def = ty.def().and_then(|def| interface.defs.get(def.index()));
            has_handle.push(
                matches!(ty, Ty::Fn { .. } | Ty::Task(_))
                    || def.is_some_and(|def| def.handle.is_some())
                    || ty.parts().iter().any(|part| has_handle.get(part.index()) == Some(&true)),
            );
        }
        Contents { interface, has_handle, held: held_params(interface) }
    }

    /// Why `id` cannot be plain, worded to follow "because", given the types that are handles already.
    pub(crate) fn obstacle(&self, id: DefId) -> Option<String> {
        let def = &self.interface.defs[id.index()];
        for ctor in &def.ctors {
            for field in &ctor.fields {
                let fault = match field.ty {
                    None => "is a proof or a type, or is private",
                    Some(ty) if self.has_handle.get(ty.index()) == Some(&true) => {
                        "holds a handle, a function or a task"
                    }
                    Some(_) => continue,
                };
                return Some(match &field.name {
                    Some(name) => format!("its field `{name}` {fault}"),
                    None => format!("a field of `{}` {fault}", ctor.name.stem),
                });
            }
        }
        (self.held[id.index()].count_ones() < def.params)
            .then(|| "no field holds a value of one of its type parameters".to_owned())
    }
}

/// A parameter that is only passed on to the type itself is not held, and rustc refuses such a struct.
fn held_params(interface: &Interface) -> Vec<u64> {
    let mut held = vec![0_u64; interface.defs.len()];
    loop {
        let mut in_types = Vec::<u64>::new();
        for ty in &interface.types {
            let mut parts = ty.parts();
            if let Some(def) = ty.def() {
                let mut bits = (0..).map(|at| held.get(def.index()).map_or(0, |all| all & bit(at)));
                parts.retain(|_| bits.next() != Some(0));
            }
            let own = if let Ty::Param(index) = ty { bit(*index) } else { 0 };
            in_types.push(own | union(&in_types, parts));
        }
        let now = interface.defs.iter().map(|def| union(&in_types, def.field_types()));
        let now = Vec::from_iter(now);
        if now == held {
            return held;
        }
        held = now;
    }
}

fn bit(index: u32) -> u64 {
    1_u64.checked_shl(index).unwrap_or(0)
}

fn union(bits: &[u64], types: impl IntoIterator<Item = TyId>) -> u64 {
    types.into_iter().filter_map(|ty| bits.get(ty.index())).fold(0, |all, bits| all | bits)
}
