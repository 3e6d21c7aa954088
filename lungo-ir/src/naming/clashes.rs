//! Which item gets a name that several ask for.

use std::collections::{HashMap, HashSet};

use super::claim::{Claim, Rank, Scope};
use super::spelling;
use crate::source::Source;

/// A name for each of `claims`, all different within a scope unless `rename` gives two the same.
///
/// A claim keeps its name only if it is better than every other to that name. So where a new definition
/// is as good as an old one, the old name is gone, and its callers do not reach the wrong item.
pub fn resolve(claims: &[Claim]) -> Vec<String> {
    let mut rivals = HashMap::<_, Vec<Rank>>::new();
    let (mut seconds, mut modules) = (HashMap::<_, usize>::new(), HashSet::new());
    for claim in claims {
        rivals.entry((&claim.scope, &claim.wanted)).or_default().push(claim.rank);
        *seconds.entry((&claim.scope, &claim.second)).or_default() += 1;
        if let Scope::Types(path) | Scope::Functions(path) = &claim.scope {
            modules.extend((1..=path.len()).map(|depth| &path[..depth]));
        }
    }
    let is_module = |scope: &Scope, name: &String| matches!(scope, Scope::Types(path) if modules.contains(&[path.as_slice(), std::slice::from_ref(name)].concat()[..]));
    let mut suffixed = HashSet::new();
    let name = |claim: &Claim| {
        let Claim { scope, wanted, second, .. } = claim;
        let as_good = rivals[&(scope, wanted)].iter().filter(|rank| **rank >= claim.rank).count();
        let is_free =
            |name: &String| !rivals.contains_key(&(scope, name)) && !is_module(scope, name);
        if claim.rank == Rank::Renamed || (as_good == 1 && !is_module(scope, wanted)) {
            return wanted.clone();
        }
        if seconds[&(scope, second)] == 1 && spelling::is_identifier(second) && is_free(second) {
            return second.clone();
        }
        let mut name = format!("{wanted}_{:04x}", Source::hash_of(claim.identity.as_bytes()) >> 48);
        while !is_free(&name)
            || seconds.contains_key(&(scope, &name))
            || !suffixed.insert((scope.clone(), name.clone()))
        {
            name.push('_');
        }
        name
    };
    claims.iter().map(name).collect()
}
