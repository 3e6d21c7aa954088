//! Records what the old and the new function do, and compares the two.
//!
//! Each operation of either function is an *instance* of an action on some arguments. An operation that repeats an
//! earlier one gets the same instance, and so the same result. An action with an effect takes the instance of the
//! previous effect as its first argument, so two such instances are equal only if all the effects before them are.

use super::diagrams::{FALSE, Map, TRUE, Value};
use super::terms::{Manner, Terms};
use crate::ssa::{FnId, Label};
use lungo_ir::code::DeclId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Action {
    /// A primitive that has no effect.
    Compute(&'static str),
    /// A call that has no effect, where a pass moves those.
    Evaluate(FnId),
    Initialized(DeclId),
    Extend(u32),
    Finish(u32),
    /// All from here on have effects.
    Primitive(&'static str),
    /// The report of an index that is out of bounds.
    Report,
    Call(FnId),
    /// A closure gets one more argument.
    Apply,
    Foreign(DeclId),
    Initialize(DeclId),
    Return,
    /// The path ends at an `Unreachable`, or in a call that never returns.
    Stop,
}

/// How a path through the function that is compared ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// In a call that takes no stack, or that cannot be repeated without end.
    Turn,
    /// In a tail call that could have been a turn, and takes stack.
    Call,
    Other,
}

/// A block of the new function, and an instruction of it. One past the last is its terminator.
pub type Place = (Label, usize);

struct Instance {
    args: Vec<Value>,
    result: Value,
    /// Where `result` is the name of what the action gives for `args`.
    defined: Value,
    /// Where each side does it.
    done: [Value; 2],
    place: Place,
}

/// A condition that is the conjunction of two. Most are never looked at, so they are not worked out.
type Both = (Value, Value);

pub struct Ledger<'a> {
    pub terms: Terms<'a>,
    /// What is being run.
    pub side: Side,
    pub place: Place,
    instances: Vec<Instance>,
    by_action: Map<Action, Vec<usize>>,
    /// The inputs that Lean's types or a signature rule out. Nothing need hold of those.
    excluded: Vec<Both>,
    /// Conditions that must be ruled out, each with what would otherwise be wrong.
    claims: Vec<(Both, Place, &'static str)>,
    /// Where each side can end in each way. After a test that may come out either way, an input has several.
    endings: [[Value; 2]; 3],
}

impl Action {
    fn has_effect(&self) -> bool {
        use Action::*;
        !matches!(self, Compute(_) | Evaluate(_) | Initialized(_) | Extend(_) | Finish(_))
    }
}

impl<'a> Ledger<'a> {
    pub fn new(terms: Terms<'a>) -> Self {
        let (instances, by_action, excluded, claims) = Default::default();
        let (side, place) = (Side::Before, (Label::ENTRY, 0));
        Ledger {
            terms,
            side,
            place,
            instances,
            by_action,
            excluded,
            claims,
            endings: [[FALSE; 2]; 3],
        }
    }

    /// Records that the present side does `action` where `when` holds. Gives the result.
    pub fn perform(&mut self, action: Action, mut args: Vec<Value>, when: Value) -> Value {
        let (terms, side, has_effect) = (&mut self.terms, self.side as usize, action.has_effect());
        args.iter_mut().for_each(|arg| *arg = terms.diagrams.simplify(*arg, when));
        let (known, mut rest, mut results) =
            (self.by_action.entry(action).or_default(), when, Vec::new());
        terms.diagrams.spend(1 + known.len() / 16);
        let mut candidates = known.as_slice();
        'candidates: while let [index, others @ ..] = candidates
            && rest != FALSE
        {
            candidates = others;
            let instance = &mut self.instances[*index];
            let mut pairs = (args.as_slice(), instance.args.as_slice());
            while let ([ours, a @ ..], [theirs, b @ ..]) = pairs {
                if terms.are_distinct(*ours, *theirs) {
                    continue 'candidates;
                }
                pairs = (a, b);
            }
            // Values are mostly quicker to tell apart than paths. But to compare them by tests adds variables.
            if has_effect && terms.diagrams.and(rest, instance.defined) == FALSE {
                continue;
            }
            if terms.manner == Manner::Literal && !has_effect && args != instance.args {
                continue;
            }
            let equal = terms.all_equal(&args, &instance.args, has_effect);
            let same = terms.diagrams.and(equal, instance.defined);
            let same = terms.diagrams.and(same, rest);
            if same != FALSE {
                instance.done[side] = terms.diagrams.or(instance.done[side], same);
                if self.side == Side::After {
                    instance.place = self.place;
                }
                results.push((same, instance.result));
                rest = terms.diagrams.without(rest, same);
            }
        }
        if rest != FALSE {
            let (result, mut done) = (terms.unknown(), [FALSE; 2]);
            done[side] = rest;
            known.push(self.instances.len());
            self.instances.push(Instance { args, result, defined: rest, done, place: self.place });
            results.push((rest, result));
        }
        let last = results.pop().map_or(FALSE, |last| last.1);
        results.into_iter().fold(last, |others, (same, result)| {
            let same = terms.diagrams.simplify(same, when);
            terms.diagrams.choose(same, result, others)
        })
    }

    /// Records that no input meets both conditions.
    pub fn exclude(&mut self, when: Value, condition: Value) {
        if condition != FALSE {
            self.excluded.push((when, condition));
        }
    }

    /// Records that it must be shown that no input meets both conditions.
    pub fn claim(&mut self, when: Value, condition: Value, otherwise: &'static str) {
        if condition != FALSE {
            self.claims.push(((when, condition), self.place, otherwise));
        }
    }

    /// The code relies on `valid` where `when` holds. The old code is trusted in that, and the new is not.
    pub fn rely(&mut self, when: Value, valid: Value, otherwise: &'static str) {
        let invalid = self.terms.diagrams.without(TRUE, valid);
        match self.side {
            Side::Before => self.exclude(when, invalid),
            Side::After => self.claim(when, invalid, otherwise),
        }
    }

    /// Records that the present side can end so where `when` holds.
    pub fn end(&mut self, ending: Ending, when: Value) {
        let known = &mut self.endings[ending as usize][self.side as usize];
        *known = self.terms.diagrams.or(*known, when);
    }

    /// The first thing that the new code does and the old does not.
    pub fn difference(&mut self) -> Option<(Place, &'static str)> {
        let Terms { diagrams, manner, .. } = &mut self.terms;
        let mut claims = Vec::new();
        for Instance { done: [before, after], place, .. } in &self.instances {
            let extra = diagrams.without(*after, *before);
            claims.push(((extra, TRUE), *place, "the old code does not do that here"));
        }
        claims.append(&mut self.claims);
        let [turn, call, other] = self.endings;
        let (never, needless) =
            (diagrams.without(turn[0], turn[1]), diagrams.without(call[1], call[0]));
        let excused = diagrams.or(call[0], other[0]);
        let always = diagrams.without(turn[0], excused);
        for lost in [(never, TRUE), (turn[0], needless), (always, other[1])] {
            claims.push((lost, (Label::ENTRY, 0), "a turn of a loop has come to need stack"));
        }
        let stated: Map<_, _> = self.excluded.iter().map(|&both| (both, ())).collect();
        claims.retain(|(both, ..)| both.0 != FALSE && !stated.contains_key(both));
        let mut about = None;
        for ((when, condition), place, reason) in claims {
            let mut open = diagrams.and(when, condition);
            if open == FALSE {
                continue;
            }
            // What rules an input out is most likely about the last thing that was asked of it.
            let about = about.get_or_insert_with(|| {
                let mut about: Map<u32, Vec<Both>> = Map::default();
                for &both in &self.excluded {
                    diagrams
                        .variables(both.1)
                        .into_iter()
                        .for_each(|it| about.entry(it).or_default().push(both));
                }
                about
            });
            let mut newest_first = diagrams.variables(open);
            if *manner == Manner::Thorough {
                newest_first.reverse();
            }
            let likely = newest_first.into_iter().filter_map(|it| about.get(&it));
            for &(when, condition) in likely.flatten().chain(&self.excluded) {
                let inside = diagrams.and(open, condition);
                let inside = diagrams.and(inside, when);
                open = diagrams.without(open, inside);
                if open == FALSE {
                    break;
                }
            }
            if open != FALSE {
                return Some((place, reason));
            }
        }
        None
    }
}
