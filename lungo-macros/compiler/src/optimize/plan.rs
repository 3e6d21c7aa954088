//! Settles the shapes of parameters and results, by rewriting functions until nothing changes.
//!
//! A place's *supply* is all that has been passed there, and only grows. A variant that a receiver
//! had to allocate after all is *withdrawn*, for good. The shape is the supply less that. When it
//! changes, the functions that used it are rewritten.
//!
//! A real argument is never taken apart. Instead a function has a few *versions*, by which of its
//! parameters come in parts.

use super::demand::Demand;
use super::merge::Liveness;
use super::rewrite::Rewriter;
use super::shape::{Origin, Rest, Shape, Variant};
use crate::data::Data;
use crate::flow::{FnId, Function, Role};
use crate::graph::Components;
use crate::tail;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

const MAX_VERSIONS: usize = 5;
/// How often, on average, an instruction may be rewritten before we settle for the code as it was.
const MAX_ROUNDS: usize = 64;
/// How many rewrites may be in progress at once.
const MAX_NESTING: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    /// The result of a group of functions that tail-call one another.
    Result(usize),
    Param(FnId, usize),
}

#[derive(Default)]
struct Entry {
    supply: Shape,
    /// Nothing until something has been passed.
    shape: Option<Rc<Shape>>,
    users: BTreeSet<FnId>,
}

#[derive(Clone, Copy)]
pub struct Version {
    pub source: FnId,
    /// A bit for each parameter that comes in parts.
    pub unpacked: u64,
}

pub struct Plan<'a> {
    pub sources: &'a [Function],
    pub data: &'a Data,
    pub demand: Demand,
    groups: Components,
    liveness: Vec<Option<Rc<Liveness>>>,
    places: HashMap<Place, Entry>,
    /// Each origin's place, and whether it is withdrawn.
    origins: Vec<(Place, bool)>,
    /// The first are the sources themselves.
    versions: Vec<Version>,
    versions_of: Vec<Vec<FnId>>,
    outputs: Vec<Option<Function>>,
    stale: Vec<FnId>,
    nesting: usize,
    fuel: usize,
}

/// The rewritten functions, unless that took too long.
pub fn rewrite_all(sources: &[Function], data: &Data) -> Option<Vec<Function>> {
    let count = sources.len();
    let mut plan = Plan {
        sources,
        data,
        demand: Demand::new(sources),
        groups: tail::groups(sources),
        liveness: vec![None; count],
        places: HashMap::new(),
        origins: Vec::new(),
        versions: (0..count).map(|source| Version { source, unpacked: 0 }).collect(),
        versions_of: (0..count).map(|source| vec![source]).collect(),
        outputs: vec![None; count],
        stale: (0..count).filter(|&id| sources[id].role != Role::Inner).collect(),
        nesting: 0,
        fuel: MAX_ROUNDS * sources.iter().map(Function::size).sum::<usize>(),
    };
    while !plan.stale.is_empty() {
        // Callees come later in the list, and their results decide their callers.
        let mut round = std::mem::take(&mut plan.stale);
        round.sort_unstable_by_key(|&id| (plan.versions[id].source, id));
        round.dedup();
        for id in round.into_iter().rev() {
            plan.stale.retain(|&other| other != id);
            plan.rewrite(id);
        }
        if plan.fuel == 0 {
            return None;
        }
    }
    Some(plan.outputs.into_iter().map(Option::unwrap_or_default).collect())
}

impl Plan<'_> {
    fn rewrite(&mut self, id: FnId) {
        let version = self.versions[id];
        let source = &self.sources[version.source];
        self.fuel = self.fuel.saturating_sub(source.size());
        self.outputs[id].get_or_insert_default();
        if self.fuel > 0 {
            let liveness =
                self.liveness[version.source].get_or_insert_with(|| Rc::new(Liveness::new(source)));
            let liveness = Rc::clone(liveness);
            self.nesting += 1;
            self.outputs[id] = Some(Rewriter::run(self, id, version, &liveness));
            self.nesting -= 1;
        }
    }

    /// The version of `source` with these parameters in parts, if it may have one more.
    pub fn version(&mut self, source: FnId, unpacked: u64) -> Option<FnId> {
        let known = &mut self.versions_of[source];
        if let Some(&id) = known.iter().find(|&&id| self.versions[id].unpacked == unpacked) {
            return Some(id);
        }
        (known.len() < MAX_VERSIONS).then(|| {
            known.push(self.versions.len());
            self.versions.push(Version { source, unpacked });
            self.outputs.push(None);
            self.versions.len() - 1
        })
    }

    /// Notes that `id` is called. If it is new, it is rewritten now, so that its result is known.
    pub fn reach(&mut self, id: FnId) {
        if self.outputs[id].is_some() {
        } else if self.nesting < MAX_NESTING {
            self.rewrite(id);
        } else {
            self.outputs[id] = Some(Function::default());
            self.stale.push(id);
        }
    }

    /// The place of a function's result, if that may come in parts.
    pub fn result(&self, source: FnId) -> Option<Place> {
        self.demand.result(source).then_some(Place::Result(self.groups.of[source]))
    }

    /// The shape of `place`, on which `user` then depends.
    pub fn shape(&mut self, place: Place, user: FnId) -> Option<Rc<Shape>> {
        let entry = self.places.entry(place).or_default();
        entry.users.insert(user);
        entry.shape.clone()
    }

    /// Notes that values of this shape are passed at `place`.
    pub fn offer(&mut self, place: Place, mut shape: Shape) {
        shape.visit(&mut |variant| variant.origins.clear());
        let entry = self.places.entry(place).or_default();
        let before = entry.supply.clone();
        entry.supply.add(&shape);
        if entry.supply != before {
            entry.supply.visit(&mut |variant| {
                if variant.origins.is_empty() {
                    variant.origins.push(self.origins.len());
                    self.origins.push((place, false));
                }
            });
            self.reshape(place);
        }
    }

    pub fn place_of(&self, origin: Origin) -> Place {
        self.origins[origin].0
    }

    pub fn withdraw(&mut self, origin: Origin) {
        if !std::mem::replace(&mut self.origins[origin].1, true) {
            self.reshape(self.place_of(origin));
        }
    }

    fn reshape(&mut self, place: Place) {
        let entry = self.places.entry(place).or_default();
        let allowed =
            |variant: &Variant| variant.origins.iter().all(|&origin| !self.origins[origin].1);
        let shape = match place {
            Place::Result(_) => entry.supply.pruned(true, &allowed),
            // What does not fit goes to another version, so there is no rest.
            Place::Param(..) => {
                let variants =
                    entry.supply.variants.iter().filter(|variant| allowed(variant)).cloned();
                Shape { variants: variants.collect(), rest: Rest::Nothing }.pruned(true, &allowed)
            }
        };
        if entry.shape.as_deref() != Some(&shape) {
            entry.shape = Some(Rc::new(shape));
            self.stale.extend(std::mem::take(&mut entry.users));
        }
    }
}
