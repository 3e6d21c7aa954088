//! Shows that what a pass makes of a function computes what that function did. It shares no reasoning with
//! the passes. It takes both programs to have passed the checker.
//!
//! # The rules
//!
//! Both functions are run on unknown arguments, with the reference counting left out. On every input, the
//! new one must have the same effects in the same order, return the same, and compute nothing that the old
//! one does not. Entry points, their signatures and static values stay as they were, except that an entry point for slices may
//! come to take an array boxed, or be dropped.
//!
//! - Every call is an effect, and so is every primitive that is not declared a function. A call in the new code counts
//!   as a call of the old function that its callee stands for. The callee is validated against that old function
//!   separately. Where a pass says that it moves calls, one that reaches no effect counts as a function.
//! - Where a pass says that it reorders sums, two sums of integers are equal if they have the same terms.
//! - Where a pass says that a loop returns early, a pair that starts with a `some` may have any second field. Each caller
//!   must then be right whatever that is, and must not look inside it.
//! - `joined` has the rule for a loop that stands for two calls.
//! - A function gives equal results for equal operands. `rules` lists the primitives that compute the same function.
//! - A field of an object is what it was built from. Two objects are equal if their layouts and parts are.
//! - A number is the same whether it is tagged, boxed, in a word or in limbs. An array or a record is the same
//!   whether or not it is boxed; the checker shows that neither is taken for the other.
//! - A primitive on literals is the literal that `Primitive::evaluate` says. `arrays` has the rules for arrays whose
//!   elements or lengths are known, and `known` those for views.
//! - A test that only chooses between a quick way and a general one may come out either way, so both must be
//!   right. The checker, not the validator, shows that a primitive's twin on machine words is used only where its test
//!   has passed.
//! - Where the old code goes on to the next iteration of a loop, the new code ends in a tail call, whichever way such
//!   tests come out. The one exception is a path that must release a number after the call, if the old code has such a
//!   path too.
//! - Nothing need hold of an input for which the old code has no arm, or has a proof that is false.
//!
//! A pass hands over a [`Witness`]: which calls it has unfolded, and how it now passes arguments and results.
//! That only guides the comparison. Whatever a callee assumes about the shape of its arguments is checked at each
//! caller.
//!
//! # What it does not check
//!
//! - **When objects are freed, where they are, or whether they are shared.** Hence it does not check when a finaliser
//!   runs.
//! - **That a number which is released after a call is big.** Only a big number should keep the call from being a tail
//!   call.
//! - **That a value to which a pass adds zero is a number.**
//! - **That a call without effects returns,** where a pass leaves it out.
//! - **When a constant is first computed.** A new one must have no effect, and must not read itself.
//! - **That reused memory has the right tag,** or an object is read through no second name while its scalars
//!   are being written. Two layouts are taken to be different objects, even where their bytes are the same.
//! - **Lowering, the emitter, the runtime,** and the rules on arrays and strings, which are only tested.
//!
//! # How
//!
//! There are no loops but tail calls, so `run` visits each block once. Where paths meet, a value becomes a
//! decision diagram (`diagrams`) over the tests made so far, whose leaves are `terms`. `inst` and `calls` say
//! what instructions do, and enter that in the `ledger`, which compares the two sides. Diagrams can grow
//! exponentially, so there is a budget, and a function that exceeds it is [undecided](Verdict::Undecided).
//! A cheap [manner](Manner) of comparing is tried first. What it accepts is right, but it rejects too much.

mod arrays;
mod calls;
mod diagrams;
#[cfg(test)]
mod forged;
mod inst;
mod joined;
mod known;
mod ledger;
pub mod rules;
mod run;
mod terms;
#[cfg(test)]
mod tests;

use crate::analysis::Components;
use crate::entries::Packing;
use crate::limits::validate::{FUEL, GLANCE};
use crate::ssa::{
    Atom, Block, End, FnId, Function, Id, Inst, Op, Program, Recipe, Returns, Role, Roots, Table,
    Type, Witness,
};
use diagrams::{FALSE, TRUE, Value};
use inst::only_counts;
use ledger::{Action, Ledger, Side};
use rules::Bounds;
use run::{Path, Run};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt;
use terms::{Manner, Terms};

/// Why a function is not accepted.
#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// It may not compute the same, for this reason.
    Differs(String),
    Undecided,
}

/// The programs before and after a pass.
pub struct Comparison<'a> {
    before: &'a Program,
    after: &'a Program,
    witness: &'a Witness,
    /// How many results the new functions have that stand for each old one whose result is now in parts.
    widths: HashMap<FnId, usize>,
    /// The new functions that end in calls of one another.
    tail_cycles: OnceCell<Components>,
    /// Whether each old function has no effect.
    pure: OnceCell<Table<FnId, bool>>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Verdict::Differs(reason) => write!(f, "it may compute something else: {reason}"),
            Verdict::Undecided => f.write_str("it is too intricate to compare with what it was"),
        }
    }
}

/// What `after` has changed outside the functions, if anything. A pass may only add static values.
pub fn surroundings(before: &Program, after: &Program) -> Option<&'static str> {
    let Program {
        functions: _,
        data,
        foreign,
        initialized,
        release,
        needs_std,
        roots,
        places: _,
        sees_addresses: _,
    } = before;
    // An entry point for slices may go, or take fewer arrays unboxed. The checker holds it to its packing.
    let was_there = |(new, id): &(Packing, FnId)| {
        roots
            .packed
            .iter()
            .any(|old| (old.0.index, old.0.decl, old.1) == (new.index, new.decl, *id))
    };
    let others = |roots: &Roots| Roots { packed: Vec::new(), ..roots.clone() };
    if others(roots) != others(&after.roots) || !after.roots.packed.iter().all(was_there) {
        Some("the entry points have changed")
    } else if !after.data.values.values().as_slice().starts_with(data.values.values().as_slice()) {
        Some("a static value has changed")
    } else if (foreign, initialized, release, needs_std)
        != (&after.foreign, &after.initialized, &after.release, &after.needs_std)
    {
        Some("what the program needs from outside has changed")
    } else {
        None
    }
}

/// The functions of `after` that are not shown to compute what they stand for in `before`.
pub fn program<'a>(
    before: &'a Program,
    after: &'a Program,
    witness: &'a Witness,
) -> impl Iterator<Item = (FnId, Verdict)> + 'a {
    let (comparison, reachable) = (Comparison::new(before, after, witness), after.reachable());
    let mut was_reached: Table<FnId, bool> = after.functions.beside(false);
    before.reachable().into_iter().for_each(|id| was_reached[id] = true);
    reachable.into_iter().filter_map(move |id| {
        let source = witness.origins.get(&id).map_or(id, |origin| origin.source);
        let verdict = match was_reached.get(source) {
            Some(true) => comparison.function(id),
            _ => comparison.new_constant(id),
        };
        verdict.err().map(|verdict| (id, verdict))
    })
}

/// The function whose results `block` returns straight after calling it.
fn is_tail_call(block: &Block) -> Option<FnId> {
    let (Inst { op: Op::Call(callee), outs, .. }, End::Return(results)) =
        (block.insts.last()?, &block.end)
    else {
        return None;
    };
    outs.iter().copied().map(Atom::Var).eq(results.iter().copied()).then_some(*callee)
}

/// An array counts as the same whether or not it is unboxed.
fn have_one_signature(one: &Function, other: &Function) -> bool {
    let types = |it: &Function| Vec::from_iter(it.param_types().chain(it.results.clone()));
    let is_same = |(&old, new): (&Type, Type)| {
        old == new
            || (matches!(old, Type::Unboxed(_)) && matches!(new, Type::Object | Type::TObject))
    };
    (one.role, &one.modes, one.results.len()) == (other.role, &other.modes, other.results.len())
        && types(one).iter().zip(types(other)).all(is_same)
}

/// Whether two functions are the same text but for their counting.
fn are_alike(one: &Function, other: &Function) -> bool {
    fn computing(block: &Block) -> impl Iterator<Item = &Inst> {
        block.insts.iter().filter(|inst| !only_counts(&inst.op))
    }
    let same_inst = |a: &Inst, b: &Inst| {
        let is_reuse = matches!((&a.op, &b.op), (Op::Reuse { ctor, .. }, Op::Reuse { ctor: same, .. }) if ctor == same);
        (is_reuse || a.op == b.op) && a.args == b.args && a.outs == b.outs
    };
    let same_block = |(a, b): (&Block, &Block)| {
        (&a.params, &a.end) == (&b.params, &b.end)
            && computing(a).count() == computing(b).count()
            && computing(a).zip(computing(b)).all(|(a, b)| same_inst(a, b))
    };
    one == other
        || (one.vars == other.vars
            && one.blocks.len() == other.blocks.len()
            && one.blocks.values().zip(other.blocks.values()).all(same_block))
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Program, after: &'a Program, witness: &'a Witness) -> Self {
        let mut widths = HashMap::new();
        for id in if witness.results.is_empty() { Vec::new() } else { after.reachable() } {
            let source = witness.origins.get(&id).map_or(id, |origin| origin.source);
            if witness.results.contains_key(&source) {
                let width = widths.entry(source).or_default();
                *width = after.functions[id].results.len().max(*width);
            }
        }
        Comparison {
            before,
            after,
            witness,
            widths,
            tail_cycles: OnceCell::new(),
            pure: OnceCell::new(),
        }
    }

    /// Whether a call of the old function `id` counts as a computation, and not as an effect.
    fn is_movable(&self, id: FnId) -> bool {
        self.witness.moves_calls && self.pure.get_or_init(|| joined::pure(self.before))[id]
    }

    /// Whether the tail call that ends `block` of the new `function` cannot be repeated without end.
    fn leaves_loop(&self, function: &Function, block: &Block) -> bool {
        let functions = &self.after.functions;
        let ends_in = |(id, function): (FnId, &Function)| -> Vec<usize> {
            let calls = function.blocks.values().filter_map(is_tail_call);
            let started = function.callees().filter(|_| self.witness.starters.contains(&id));
            calls.chain(started).chain(function.tail_callees()).map(Id::index).collect()
        };
        let cycles = self
            .tail_cycles
            .get_or_init(|| Components::new(&Vec::from_iter(functions.iter().map(ends_in))));
        let Some(callee) = is_tail_call(block) else { return false };
        let members = &cycles.members[cycles.of[callee.index()]];
        !members.iter().any(|&member| std::ptr::eq(&functions[FnId::new(member)], function))
    }

    /// A new constant stands for a call that is now made once. So that must have no effect, and must not
    /// lead back to the constant.
    fn new_constant(&self, id: FnId) -> Result<(), Verdict> {
        let differs = |reason: &str| Err(Verdict::Differs(reason.to_owned()));
        let functions = &self.after.functions;
        if functions[id].role != Role::Constant || id.index() < self.before.functions.len() {
            return differs("it stands for no function of the old program");
        }
        // Each function comes with whether it runs as part of another constant, which may have effects.
        let (mut pending, mut seen) = (vec![(id, false)], functions.beside([false; 2]));
        while let Some((next, is_apart)) = pending.pop() {
            if std::mem::replace(&mut seen[next][usize::from(is_apart)], true) {
                continue;
            }
            pending.extend(functions[next].tail_callees().map(|callee| (callee, is_apart)));
            for inst in functions[next].insts() {
                match inst.op {
                    Op::Constant(read) if read == id => return differs("a constant reads itself"),
                    Op::Constant(read) => pending.push((read, true)),
                    Op::Call(callee) => pending.push((callee, is_apart)),
                    Op::Primitive(primitive) if primitive.is_function() => {}
                    Op::Primitive(_) | Op::Foreign(_) | Op::Apply | Op::Initialize(_)
                        if !is_apart =>
                    {
                        return differs("a call with an effect has become a constant");
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Compares the new function `id` with the old one that it stands for.
    pub fn function(&self, id: FnId) -> Result<(), Verdict> {
        let Witness { origins, results, .. } = self.witness;
        let source = origins.get(&id).map_or(id, |origin| origin.source);
        let (old, new) = (&self.before.functions[source], &self.after.functions[id]);
        let is_changed = |id: FnId| origins.contains_key(&id) || results.contains_key(&id);
        let is_outer = new.role != Role::Inner || (source == id && old.role != Role::Inner);
        if is_outer && (is_changed(id) || !have_one_signature(old, new)) {
            return Err(Verdict::Differs(
                "what is called from outside has another signature".into(),
            ));
        } else if are_alike(old, new)
            && !new.callees().chain(new.tail_callees()).chain([id]).any(is_changed)
        {
            return Ok(());
        }
        let compare = |manner, fuel| self.compare(source, id, manner, fuel);
        let glance = compare(Manner::Literal, FUEL.min(GLANCE * (old.size() + new.size())));
        let is_cut_short = glance == Err(Verdict::Undecided);
        match glance.or_else(|_| compare(Manner::Thorough, FUEL)) {
            Err(Verdict::Undecided) if is_cut_short => {
                compare(Manner::Literal, FUEL).or(Err(Verdict::Undecided))
            }
            verdict => verdict,
        }
    }

    fn compare(&self, source: FnId, id: FnId, manner: Manner, fuel: usize) -> Result<(), Verdict> {
        let new = &self.after.functions[id];
        let mut run = Run::new(self, Ledger::new(Terms::new(&self.after.data, fuel, manner)));
        run.ledger.terms.tells_boxes = !self.witness.unboxes;
        run.previewed = new.unfolded.iter().map(|it| it.callee).collect();
        run.is_starter = self.witness.starters.contains(&id);
        run.tells_bounds = new.insts().any(|inst| {
            matches!(inst.op, Op::Primitive(it) if matches!(rules::meaning(rules::on_boxed(it.symbol).unwrap_or(it.symbol)), Some((_, Bounds::Tested))))
        });
        run.both_sides(source, id);
        let difference = run.ledger.difference();
        if run.ledger.terms.diagrams.is_exhausted() {
            return Err(Verdict::Undecided);
        }
        let Some(((label, index), reason)) = difference else { return Ok(()) };
        let place = new.blocks.get(label).map(|block| match block.insts.get(index) {
            Some(inst) => format!("at `{inst}` in {label}, "),
            None => format!("at `{}` in {label}, ", block.end),
        });
        Err(Verdict::Differs(place.unwrap_or_default() + reason))
    }
}

impl Run<'_> {
    /// Runs the old function `source` and the new function `id` on the same unknown input.
    fn both_sides(&mut self, source: FnId, id: FnId) {
        let Comparison { after, witness, .. } = self.comparison;
        let (new, origin) = (&after.functions[id], witness.origins.get(&id));
        let start = Path { when: TRUE, world: self.ledger.terms.unknown(), written: Vec::new() };
        let mut params: Vec<Value> =
            new.params().iter().map(|_| self.ledger.terms.unknown()).collect();
        let mut chain = None;
        if let (Some(hole), [.., first, last]) =
            (origin.and_then(|origin| origin.chain()), &mut params[..])
        {
            (chain, *last) = (
                origin.and_then(|it| it.hole).map(|_| *first),
                self.ledger.terms.end(*first, hole),
            );
        }
        let is_call = |recipe: &Recipe| matches!(recipe, Recipe::Result(..));
        let joined = origin.and_then(|it| Some((it, it.params.iter().position(is_call)?)));
        let (args, valid) = match origin.filter(|_| joined.is_none()) {
            Some(origin) => self.arguments(&origin.params, &params, &mut start.clone()),
            None => (params.clone(), TRUE),
        };
        self.ledger.rely(TRUE, valid, "");
        // The side that runs first names the results. But only the new one knows which calls to unfold.
        let sides = if new.unfolded.is_empty() {
            [Side::Before, Side::After]
        } else {
            [Side::After, Side::Before]
        };
        for side in sides {
            self.ledger.side = side;
            let (id, args) = if side == Side::Before { (source, &args) } else { (id, &params) };
            let entry = (start.clone(), args.clone());
            let edges = match joined.filter(|_| side == Side::Before) {
                Some((origin, place)) => self.joined(origin, place, entry),
                None => self.function(id, entry, true),
            };
            for (place, (mut path, mut results)) in edges {
                self.ledger.place = place;
                match (side, witness.results.get(&source), chain) {
                    (_, Some(Returns::Early), None) if origin.is_none() => {
                        let terms = &mut self.ledger.terms;
                        results.iter_mut().for_each(|it| *it = terms.early(*it, FALSE));
                    }
                    (Side::Before, _, Some(chain)) => {
                        results.iter_mut().for_each(|it| *it = self.fill(chain, *it))
                    }
                    (Side::Before, ..) => results
                        .iter_mut()
                        .for_each(|it| *it = self.added(origin, &params, *it, &path)),
                    (Side::After, Some(Returns::Never), _) => {
                        self.ledger.claim(path.when, TRUE, "it is said never to return")
                    }
                    (Side::After, Some(Returns::Parts(recipe)), _) => {
                        let (whole, valid) = self.ledger.terms.follow(recipe, &results);
                        self.ledger.rely(
                            path.when,
                            valid,
                            "the result may not have the shape that is agreed",
                        );
                        results = vec![whole];
                    }
                    _ => {}
                }
                self.act(&mut path, Action::Return, &results);
            }
        }
    }
}
