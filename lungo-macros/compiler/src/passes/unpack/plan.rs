//! Settles the shapes of parameters and results, by having functions rewritten until nothing changes.
//!
//! The *supply* of a parameter or a result is the set of variants that have been passed there, and it only grows. A
//! variant that a receiver had to allocate after all is *withdrawn*, for good. The shape is the supply without the
//! withdrawn variants. When a shape changes, the functions that used it must be rewritten again.
//!
//! An argument that is already allocated is never taken apart. Instead a function has a few *versions*, which differ in
//! which of its parameters come in parts.

use super::OutOfBudget;
use super::demand::Demand;
use super::shape::{Origin, Rest, Shape, Variant};
use crate::analysis::{Components, Liveness, enters_loop, loops, reads_addresses};
use crate::limits::unpack as limits;
use crate::passes::Context;
use crate::ssa::{self, FnId, Function, Id, Label, Program, Returns, Role, Table, Witness};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    /// The result of a group of functions that tail-call one another.
    Result(usize),
    Param(FnId, usize),
}

#[derive(Default)]
struct Entry {
    supply: Shape,
    /// `None` until something has been passed.
    shape: Option<Rc<Shape>>,
    users: BTreeSet<FnId>,
}

#[derive(Clone, Copy)]
pub struct Version {
    pub source: FnId,
    /// A bit for each parameter that comes in parts.
    pub unpacked: u64,
}

/// The analyses of a source function, which all its rewrites share.
pub struct Outline {
    pub order: Vec<Label>,
    pub liveness: Liveness,
}

struct Work {
    version: Version,
    /// Whether anything calls it.
    reached: bool,
    output: Option<Function>,
}

pub struct Plan<'a> {
    pub program: &'a Program,
    /// Whether an allocated object may be taken apart. False if the program can read addresses, and so tell an object
    /// from a copy.
    pub copies: bool,
    pub demand: Demand,
    pub enters_loop: Table<FnId, bool>,
    /// The source that is being rewritten.
    pub current: &'a mut Option<FnId>,
    /// For each of `groups`, whether the pass leaves it unchanged.
    spared: Vec<bool>,
    groups: Components,
    outlines: Table<FnId, Option<Rc<Outline>>>,
    places: HashMap<Place, Entry>,
    /// Each origin's place, and whether it is withdrawn.
    origins: Vec<(Place, bool)>,
    /// The state of every version. The first entries are the source functions themselves.
    work: Table<FnId, Work>,
    /// The other versions of each source.
    versions: Table<FnId, Vec<FnId>>,
    /// The versions that must be rewritten, as pairs of a source function and its version.
    stale: BTreeSet<(FnId, FnId)>,
    nesting: usize,
    /// The work that is left for each source, in all its versions.
    budgets: Table<FnId, usize>,
    /// The source that has used up its budget. That ends all work.
    exhausted: Option<FnId>,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Program, context: &'a mut Context) -> Self {
        let (sources, reachable) = (&program.functions, program.reachable());
        let work = |source| Work {
            version: Version { source, unpacked: 0 },
            reached: false,
            output: None,
        };
        // The functions of a loop share the shape of their result. So if one must stay unchanged, all do, and all that
        // they call return whole results.
        let groups = loops(sources);
        let group = |id: FnId| groups.of[id.index()];
        let mut spared = vec![false; groups.members.len()];
        // An object that is allocated late could get the address of one that has just been read and freed.
        let reads = reads_addresses(sources, &reachable);
        for &id in &reachable {
            spared[group(id)] |= reads[id] || context.spares(&sources[id]);
        }
        let mut whole = spared.clone();
        for &id in reachable.iter().filter(|&&id| spared[group(id)]) {
            sources[id].callees().for_each(|callee| whole[group(callee)] = true);
        }
        Plan {
            program,
            copies: !program.sees_addresses,
            demand: Demand::new(program, &reachable, |id| whole[group(id)]),
            enters_loop: enters_loop(sources),
            current: &mut context.current,
            spared,
            groups,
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
            budgets: sources
                .values()
                .map(|it| limits::WORK * (limits::ALLOWANCE + it.size()))
                .collect(),
            exhausted: None,
        }
    }

    pub fn spares(&self, source: FnId) -> bool {
        self.spared[self.groups.of[source.index()]]
    }

    /// Charges the present source for some work. False once any has used up its budget.
    pub fn spend(&mut self, work: usize) -> bool {
        if let (Some(source), None) = (*self.current, self.exhausted) {
            self.budgets[source] = self.budgets[source].saturating_sub(work);
            self.exhausted = (self.budgets[source] == 0).then_some(source);
        }
        self.exhausted.is_none()
    }

    /// The functions to rewrite next, last first: callees come later in a program, and their callers depend on the
    /// shapes of their results.
    pub fn next_round(&self) -> Option<Vec<FnId>> {
        (!self.stale.is_empty() && self.exhausted.is_none())
            .then(|| self.stale.iter().rev().map(|stale| stale.1).collect())
    }

    /// Starts a rewrite of `id`, unless a budget is used up.
    pub fn begin(&mut self, id: FnId) -> Option<(Version, Rc<Outline>)> {
        if self.exhausted.is_some() {
            return None;
        }
        let version = self.work[id].version;
        let source = &self.program.functions[version.source];
        let outline = self.outlines[version.source].get_or_insert_with(|| {
            let order = source.order();
            Rc::new(Outline { liveness: Liveness::new(source, &order), order })
        });
        *self.current = Some(version.source);
        self.stale.remove(&(version.source, id));
        (self.work[id].reached, self.nesting) = (true, self.nesting + 1);
        Some((version, Rc::clone(outline)))
    }

    pub fn end(&mut self, id: FnId, output: Function) {
        (self.work[id].output, self.nesting) = (Some(output), self.nesting - 1);
    }

    /// Describes the new signatures to the validator.
    fn witness(&self) -> Witness {
        let mut witness = Witness::default();
        let shape = |place: Place| self.places.get(&place).and_then(|entry| entry.shape.as_deref());
        let recipe = |shape: &Shape, next: &mut usize| {
            let first = *next;
            *next += shape.types().len();
            shape.recipe(&Vec::from_iter(first..*next))
        };
        for (id, work) in self.work.iter().filter(|(_, work)| work.output.is_some()) {
            let (Version { source, unpacked }, whole, mut next) = (work.version, Shape::WHOLE, 0);
            if source != id {
                let param = |index: usize| {
                    let is_unpacked = index < 64 && unpacked >> index & 1 == 1;
                    let shape = shape(Place::Param(source, index)).filter(|_| is_unpacked);
                    recipe(shape.unwrap_or(&whole), &mut next)
                };
                let params = (0..self.program.functions[source].modes.len()).map(param).collect();
                witness.origins.insert(id, ssa::Origin::new(source, params));
            }
            let returns = match self.result(source).map(shape) {
                Some(None) => Returns::Never,
                Some(Some(shape)) if !shape.is_whole() => Returns::Parts(recipe(shape, &mut 0)),
                _ => continue,
            };
            witness.results.insert(source, returns);
        }
        witness
    }

    /// The rewritten functions in order, or an error if a budget ran out. A version that nothing calls gets the body of
    /// its source.
    pub fn finish(mut self) -> Result<(Vec<(FnId, Function)>, Witness), OutOfBudget> {
        let sources = &self.program.functions;
        if self.exhausted.is_some() {
            *self.current = self.exhausted;
            return Err(OutOfBudget);
        }
        let witness = self.witness();
        let outputs = self.work.ids().filter_map(|id| {
            let Work { version, output, .. } = &mut self.work[id];
            let unused = || (version.source != id).then(|| sources[version.source].clone());
            Some((id, output.take().or_else(unused)?))
        });
        Ok((outputs.collect(), witness))
    }

    /// The version of `source` that takes the `unpacked` parameters in parts. `None` if that would be one version too
    /// many.
    pub fn version(&mut self, source: FnId, unpacked: u64) -> Option<FnId> {
        let others = &mut self.versions[source];
        if let Some(&id) =
            [source].iter().chain(&*others).find(|&&id| self.work[id].version.unpacked == unpacked)
        {
            return Some(id);
        }
        (1 + others.len() < limits::VERSIONS).then(|| {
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
        is_new && self.nesting < limits::NESTING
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
        let size = self.places.entry(place).or_default().supply.size();
        self.spend(size);
        let entry = self.places.entry(place).or_default();
        let allowed =
            |variant: &Variant| variant.origins.iter().all(|&origin| !self.origins[origin].1);
        let shape = match place {
            Place::Result(_) => entry.supply.pruned(self.copies, &allowed),
            // An argument that fits no variant goes to another version, so the shape needs no case for it.
            Place::Param(..) => {
                let variants =
                    entry.supply.variants.iter().filter(|variant| allowed(variant)).cloned();
                Shape { variants: variants.collect(), rest: Rest::Nothing }
                    .pruned(self.copies, &allowed)
            }
        };
        if entry.shape.as_deref() != Some(&shape) {
            entry.shape = Some(Rc::new(shape));
            let users = std::mem::take(&mut entry.users);
            self.stale.extend(users.into_iter().map(|user| (self.work[user].version.source, user)));
        }
    }
}
