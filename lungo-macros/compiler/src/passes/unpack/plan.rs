//! Settles the shapes of parameters and results, by having functions rewritten until nothing changes.
//!
//! A place's *supply* is all that has been passed there, and only grows. A variant that a receiver
//! had to allocate after all is *withdrawn*, for good. The shape is the supply less that. When it
//! changes, the functions that used it are stale.
//!
//! A real argument is never taken apart. Instead a function has a few *versions*, by which of its
//! parameters come in parts.

use super::demand::Demand;
use super::shape::{Origin, Rest, Shape, Variant};
use crate::analysis::{Components, Liveness, loops};
use crate::ssa::{FnId, Function, Id, Label, Program, Role, Table};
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

/// What every rewrite of one source needs to know of it.
pub struct Outline {
    pub order: Vec<Label>,
    pub liveness: Liveness,
    size: usize,
}

struct Work {
    version: Version,
    /// Whether anything calls it.
    reached: bool,
    output: Option<Function>,
}

pub struct Plan<'a> {
    pub program: &'a Program,
    pub demand: Demand,
    groups: Components,
    outlines: Table<FnId, Option<Rc<Outline>>>,
    places: HashMap<Place, Entry>,
    /// Each origin's place, and whether it is withdrawn.
    origins: Vec<(Place, bool)>,
    /// The first are the sources themselves.
    work: Table<FnId, Work>,
    /// The other versions of each source.
    versions: Table<FnId, Vec<FnId>>,
    /// Each with its source first.
    stale: BTreeSet<(FnId, FnId)>,
    nesting: usize,
    /// Nothing once it has run out.
    fuel: Option<usize>,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (sources, reachable) = (&program.functions, program.reachable());
        let work = |source| Work {
            version: Version { source, unpacked: 0 },
            reached: false,
            output: None,
        };
        Plan {
            program,
            demand: Demand::new(program, &reachable),
            groups: loops(sources),
            outlines: sources.beside(None),
            places: HashMap::new(),
            origins: Vec::new(),
            work: sources.ids().map(work).collect(),
            versions: sources.beside(Vec::new()),
            stale: reachable
                .iter()
                .filter(|&&id| sources[id].role != Role::Inner)
                .map(|&id| (id, id))
                .collect(),
            nesting: 0,
            fuel: Some(MAX_ROUNDS * reachable.iter().map(|&id| sources[id].size()).sum::<usize>()),
        }
    }

    /// The functions to rewrite next. Callees come later in a program, and their results decide their callers.
    pub fn next_round(&self) -> Option<Vec<FnId>> {
        (!self.stale.is_empty() && self.fuel.is_some())
            .then(|| self.stale.iter().rev().map(|stale| stale.1).collect())
    }

    /// Starts a rewrite of `id`, unless the fuel has run out.
    pub fn begin(&mut self, id: FnId) -> Option<(Version, Rc<Outline>)> {
        let version = self.work[id].version;
        let source = &self.program.functions[version.source];
        let outline = self.outlines[version.source].get_or_insert_with(|| {
            let order = source.order();
            Rc::new(Outline { liveness: Liveness::new(source, &order), order, size: source.size() })
        });
        self.fuel = self.fuel?.checked_sub(outline.size);
        self.stale.remove(&(version.source, id));
        (self.work[id].reached, self.nesting) = (true, self.nesting + 1);
        Some((version, Rc::clone(outline)))
    }

    pub fn end(&mut self, id: FnId, output: Function) {
        (self.work[id].output, self.nesting) = (Some(output), self.nesting - 1);
    }

    /// The rewritten functions in order, unless that took too long. A version that nothing calls is its source.
    pub fn finish(mut self) -> Option<Vec<(FnId, Function)>> {
        self.fuel?;
        let sources = &self.program.functions;
        let outputs = self.work.ids().filter_map(|id| {
            let Work { version, output, .. } = &mut self.work[id];
            let unused = || (version.source != id).then(|| sources[version.source].clone());
            Some((id, output.take().or_else(unused)?))
        });
        Some(outputs.collect())
    }

    /// The version of `source` with these parameters in parts, if it may have one more.
    pub fn version(&mut self, source: FnId, unpacked: u64) -> Option<FnId> {
        let others = &mut self.versions[source];
        if let Some(&id) =
            [source].iter().chain(&*others).find(|&&id| self.work[id].version.unpacked == unpacked)
        {
            return Some(id);
        }
        (1 + others.len() < MAX_VERSIONS).then(|| {
            others.push(self.work.next());
            self.work.push(Work {
                version: Version { source, unpacked },
                reached: false,
                output: None,
            })
        })
    }

    /// Notes that `id` is called. True if it is new and should be rewritten now, so that its result is known.
    pub fn reach(&mut self, id: FnId) -> bool {
        let is_new = !std::mem::replace(&mut self.work[id].reached, true);
        if is_new {
            self.stale.insert((self.work[id].version.source, id));
        }
        is_new && self.nesting < MAX_NESTING
    }

    /// The place of a function's result, if that may come in parts.
    pub fn result(&self, source: FnId) -> Option<Place> {
        self.demand.result(source).then_some(Place::Result(self.groups.of[source.index()]))
    }

    /// The shape of `place`, on which `user` then depends. There is none before something has been passed.
    pub fn shape(&mut self, place: Option<Place>, user: FnId) -> Option<Rc<Shape>> {
        let Some(place) = place else { return Some(Rc::new(Shape::WHOLE)) };
        let entry = self.places.entry(place).or_default();
        entry.users.insert(user);
        entry.shape.clone()
    }

    /// Notes that values of this shape are passed at `place`.
    pub fn offer(&mut self, place: Place, mut shape: Shape) {
        shape.visit(&mut |variant| variant.origins.clear());
        let entry = self.places.entry(place).or_default();
        if entry.supply.add(&shape) {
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
            let users = std::mem::take(&mut entry.users);
            self.stale.extend(users.into_iter().map(|user| (self.work[user].version.source, user)));
        }
    }
}
