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
    /// A call that has no effect, in a pass that moves such calls.
    Evaluate(FnId),
    Initialized(DeclId),
    Extend(u32),
    Finish(u32),
    /// A primitive that has an effect. So has each action below.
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
    /// In a call that takes no stack, as a loop's next iteration does, or that cannot be repeated without end.
    Turn,
    /// In a tail call that could have been a `Turn`, but takes stack.
    Call,
    Other,
}

/// A block of the new function, and an instruction of it. One past the last is its terminator.
pub type Place = (Label, usize);

struct Instance {
    args: Vec<Value>,
    result: Value,
    /// The inputs on which `result` stands for the result of the action on `args`.
    defined: Value,
    /// For the old and the new function, the inputs on which it performs this instance.
    done: [Value; 2],
    place: Place,
}

/// The conjunction of two conditions. It is left uncomputed, since most are never looked at.
type Both = (Value, Value);

pub struct Ledger<'a> {
    pub terms: Terms<'a>,
    /// Which of the two functions is being run.
    pub side: Side,
    pub place: Place,
    instances: Vec<Instance>,
    by_action: Map<Action, Vec<usize>>,
    /// The inputs that Lean's types or a signature rule out. The two functions may differ on those inputs.
    excluded: Vec<Both>,
    /// Conditions that no input may meet, each with the place and the error to report if one does.
    claims: Vec<(Both, Place, &'static str)>,
    /// For each [`Ending`] and side, the inputs that can end that way. After a test that may come out either way, one
    /// input can have several endings.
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
            // Comparing values is mostly quicker than comparing paths. But for an effect, values are compared by tests,
            // which adds variables, so the paths are compared first.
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

    /// Records a claim, which `difference` must prove, that no input meets both conditions.
    pub fn claim(&mut self, when: Value, condition: Value, otherwise: &'static str) {
        if condition != FALSE {
            self.claims.push(((when, condition), self.place, otherwise));
        }
    }

    /// The code relies on `valid` where `when` holds. This is assumed of the old code, and must be proved of the new.
    pub fn rely(&mut self, when: Value, valid: Value, otherwise: &'static str) {
        let invalid = self.terms.diagrams.without(TRUE, valid);
        match self.side {
            Side::Before => self.exclude(when, invalid),
            Side::After => self.claim(when, invalid, otherwise),
        }
    }

    /// Records that the present side can have this `ending` where `when` holds.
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
            // Tries first the exclusions about the latest tests, which are the likeliest to rule these inputs out.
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
