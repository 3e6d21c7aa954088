//! Works out what a function releases when it returns early, and checks its polls.
//!
//! At each poll, the state says which references are held, and those are what the exit releases. If an account (see
//! `state`) holds a reference but none of its variables is live, no path releases that reference. In a function that
//! the checker accepts, this happens only if the value is uncounted, or if no path returns.
//!
//! This module also checks that nothing reads the results of an instruction that has returned early, and that each loop
//! that memory does not bound, and each recursion, polls.

use super::fault::{Fault, Place};
use super::state::{Sort, State};
use crate::analysis::{Depth, Liveness, Stopping, bounded_turns};
use crate::frame::{Poll, Polls};
use crate::ssa::{Atom, End, FnId, Function, Label, Op, Table, Var};

/// Fills in the exits of `polls` as the paths of a function are run.
pub struct Recorder<'a> {
    function: &'a Function,
    polls: &'a mut Polls,
    /// The variables of this block that may hold a reference, are bound so far, and may still be live.
    names: Vec<Var>,
    /// For each of `names`, the position of the last instruction that uses it.
    last_use: Table<Var, usize>,
}

impl<'a> Recorder<'a> {
    pub fn new(function: &'a Function, polls: &'a mut Polls) -> Self {
        Recorder { function, polls, names: Vec::new(), last_use: function.vars.beside(0) }
    }

    pub fn enter(&mut self, label: Label, live: &Liveness) {
        let block = &self.function.blocks[label];
        self.names.clear();
        self.bind(live.at(label));
        self.bind(&block.params);
        self.names.iter().for_each(|&var| self.last_use[var] = 0);
        let uses = block.insts.iter().map(|inst| &inst.args[..]).chain([block.end.args()]);
        for (place, args) in (1..).zip(uses) {
            args.iter().filter_map(|arg| arg.var()).for_each(|var| self.last_use[var] = place);
        }
        for next in block.end.successors() {
            live.at(next).iter().for_each(|&var| self.last_use[var] = usize::MAX);
        }
    }

    pub fn bind(&mut self, vars: &[Var]) {
        self.names.extend(vars.iter().filter(|&&var| self.function.is_counted(Atom::Var(var))));
    }

    pub fn record(&mut self, state: &State, at: (Label, usize, Poll)) {
        let Some(exit) = self.polls.get_mut(&at) else { return };
        let done = at.1 + usize::from(matches!(at.2, Poll::Result | Poll::Return));
        self.names.retain(|&var| self.last_use[var] > done);
        let mut owners = Vec::new();
        for &name in &self.names {
            let account = state.account(Atom::Var(name));
            if account.held == 0 || owners.contains(&state.owner(name)) {
                continue;
            }
            owners.push(state.owner(name));
            match account.sort {
                Sort::Value | Sort::First => {
                    exit.references.extend((0..account.held).map(|_| name))
                }
                Sort::Token => exit.tokens.push(name),
                // The reference belongs to the first object of the chain.
                Sort::Last => {}
            }
        }
    }
}

/// What is known where a block starts.
#[derive(Clone, PartialEq)]
struct Known {
    /// Whether every path to here has tested the stop word, and the stack.
    has_polled: bool,
    /// On some paths, these may be the results of an instruction that returned early.
    unreal: Vec<Vec<Atom>>,
}

pub fn placement(
    function: &Function,
    id: FnId,
    polls: &Polls,
    (depth, stopping): (&Depth, &Stopping),
) -> Result<(), (Place, Fault)> {
    let may_stop = !polls.is_empty() || function.insts().any(|inst| stopping.op(&inst.op));
    if may_stop && !stopping.function(id) {
        return Err((
            Place::Start(Label::ENTRY),
            Fault::Form("its callers do not expect it to return early"),
        ));
    }
    let mut known = function.blocks.beside(Known { has_polled: true, unreal: Vec::new() });
    known[Label::ENTRY].has_polled = false;
    let order = function.order();
    let bounded = bounded_turns(function, id, &order);
    for label in order {
        let (block, Known { mut has_polled, mut unreal }) =
            (&function.blocks[label], known[label].clone());
        let has = |index, poll| polls.contains_key(&(label, index, poll));
        for (index, inst) in block.insts.iter().enumerate() {
            has_polled |= has(index, Poll::Stack);
            let is_release = matches!(inst.op, Op::Dec(_) | Op::Del);
            let is_harmless = |results: &Vec<Atom>| is_release && !results.contains(&inst.args[0]);
            if !unreal.iter().all(is_harmless) || (depth.recurs(id, &inst.op) && !has_polled) {
                return Err((Place::Inst(label, index), Fault::Unpolled));
            }
            if stopping.op(&inst.op) && !has(index, Poll::Result) && !has(index, Poll::Return) {
                unreal.push(inst.outs.iter().copied().map(Atom::Var).collect());
            }
        }
        let is_safe = match &block.end {
            End::Return(args) | End::Jump(_, args) => unreal.iter().all(|results| results == args),
            End::Become(..) => {
                unreal.is_empty()
                    && (has_polled || bounded[label] || has(block.insts.len(), Poll::Turn))
            }
            End::Switch(_) | End::Unreachable => unreal.is_empty(),
        };
        if !is_safe {
            return Err((Place::End(label), Fault::Unpolled));
        }
        for next in block.end.successors() {
            known[next].has_polled &= has_polled;
            if !unreal.is_empty() {
                known[next].unreal =
                    vec![function.blocks[next].params.iter().copied().map(Atom::Var).collect()];
            }
        }
    }
    Ok(())
}
