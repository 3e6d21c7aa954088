//! The analysis of a function that decides whether it gets a quick copy, and what that copy holds in words.

use crate::analysis::{Dominance, Failing, Liveness};
use crate::limits::words as limits;
use crate::primitive::{Arithmetic, Fold, Kind, Operand};
use crate::ssa::{Atom, End, FnId, Function, Inst, Label, Op, Position, Role, Table, Type, Var};

/// What the quick copy does with a block.
#[derive(Clone, Copy, PartialEq)]
pub enum Treatment {
    Copy,
    /// The block leads to a panic or follows one, so the quick copy exits instead of running it.
    Rare,
    /// No arithmetic is left to speed up from this block on, so the quick copy exits to the general copy's block.
    Share,
}

pub struct Survey {
    pub order: Vec<Label>,
    liveness: Liveness,
    pub treatment: Table<Label, Treatment>,
    /// The variables that are sooner or later used as a `Nat` or an `Int`, and the variables that hold limbs.
    pub numbers: Table<Var, bool>,
    /// The variables that some path inspects as an object. Such a variable is never held only as a word: tagging the
    /// word again would make a new variable, to which an earlier test of the layout does not apply.
    pub examined: Table<Var, bool>,
    /// The variables that are used as an index.
    pub indices: Table<Var, bool>,
    /// The variables that hold a boxed `UInt8`, `UInt16` or `UInt32`.
    pub narrow: Table<Var, bool>,
    /// The variables that hold a constructor with few fields, which this function has allocated.
    pub records: Table<Var, bool>,
    /// Whether the function takes an element of an array for an object, or stores one that it has made.
    pub has_elements: bool,
    /// The parameters that some iteration of the loop changes.
    pub changing: Table<Var, bool>,
    /// The parameters that only some iterations add to, such as a count of the elements that pass a test.
    pub counters: Vec<Var>,
    /// The constants that every iteration of the loop reads.
    pub constants: Vec<FnId>,
}

/// The arguments that `inst` could take as words.
fn word_args(inst: &Inst) -> Option<impl Iterator<Item = Atom>> {
    let Op::Primitive(primitive) = inst.op else { return None };
    let params = primitive.on_words()?.params().iter().zip(&inst.args);
    Some(params.filter(|(param, _)| **param == Operand::Small).map(|(_, &arg)| arg))
}

fn is_on_limbs(inst: &Inst) -> bool {
    matches!(inst.op, Op::OnLimbs(_) | Op::Convert)
}

/// Whether the quick copy has something better for `inst`.
fn gains(inst: &Inst) -> bool {
    is_on_limbs(inst) || word_args(inst).is_some()
}

fn examined(function: &Function) -> Table<Var, bool> {
    let mut examined = function.vars.beside(false);
    let reads = |op: &Op| {
        matches!(op, Op::Is { .. } | Op::Parts(..) | Op::Release { .. } | Op::Open { .. })
    };
    let subjects = function.insts().filter(|inst| reads(&inst.op)).map(|inst| inst.args[0]);
    subjects.filter_map(Atom::var).for_each(|var| examined[var] = true);
    examined
}

fn has_elements(function: &Function) -> bool {
    let mut is_object = function.vars.beside(false);
    for inst in function.insts() {
        match (&inst.op, inst.args.first()) {
            (Op::Alloc(_) | Op::Reuse { .. }, _) => is_object[inst.outs[0]] = true,
            (Op::Field(_) | Op::Scalar(_), Some(&Atom::Var(var))) => is_object[var] = true,
            (Op::Primitive(it), Some(&Atom::Var(var))) if it.updates_first() => {
                is_object[var] = true
            }
            _ => {}
        }
    }
    function.insts().any(|inst| match inst.op.fold() {
        Some(Fold::ArrayGet) => is_object[inst.outs[0]],
        Some(Fold::ArraySet) => {
            inst.args.last().and_then(|it| it.var()).is_some_and(|it| is_object[it])
        }
        _ => false,
    })
}

/// Whether every iteration goes through each block. `turns` are the blocks that end an iteration.
fn unavoidable(function: &Function, dominance: &Dominance, turns: &[Label]) -> Table<Label, bool> {
    let mut passes = function.blocks.beside(0);
    for &turn in turns {
        std::iter::successors(Some(turn), |&it| dominance.parent[it])
            .for_each(|it| passes[it] += 1);
    }
    passes.values().map(|&count| count == turns.len().max(1)).collect()
}

/// The first few constants that `insts` read.
fn constants<'a>(insts: impl Iterator<Item = &'a Inst>) -> Vec<FnId> {
    let mut constants = Vec::new();
    for inst in insts {
        if let Op::Constant(id) = inst.op
            && !constants.contains(&id)
            && constants.len() < limits::CONSTANTS
        {
            constants.push(id);
        }
    }
    constants
}

/// The parameters that one of `insts` adds a `Nat` to, where both the parameter and the sum are passed on as they are.
fn counters<'a>(function: &Function, insts: impl Iterator<Item = &'a Inst>) -> Vec<Var> {
    let mut is_passed = function.vars.beside(false);
    for end in function
        .blocks
        .values()
        .map(|block| &block.end)
        .filter(|end| matches!(end, End::Jump(..) | End::Become(..)))
    {
        end.args().iter().filter_map(|arg| arg.var()).for_each(|var| is_passed[var] = true);
    }
    let adds = |inst: &&Inst| matches!(inst.op, Op::Primitive(it) if it.arithmetic() == Some(Arithmetic::Add));
    let terms = Vec::from_iter(
        insts.filter(adds).filter(|inst| is_passed[inst.outs[0]]).flat_map(|inst| &inst.args),
    );
    let is_counter = |param: &Var| is_passed[*param] && terms.contains(&&Atom::Var(*param));
    function.params().iter().copied().filter(is_counter).collect()
}

impl Survey {
    /// `None` if a quick copy is not worth its size. `often` says that a loop or the like leads to the function. With `stressed`,
    /// any gain is enough.
    pub fn new(
        function: &Function,
        id: FnId,
        often: bool,
        failing: &Failing,
        stressed: bool,
    ) -> Option<Survey> {
        let recurs = function.insts().any(|inst| inst.op == Op::Call(id));
        let is_wide = function.insts().filter(|inst| matches!(inst.op, Op::OnLimbs(_))).count() > 1;
        let repeats =
            is_wide || recurs || often || function.tail_callees().any(|callee| callee == id);
        // An `Open` that takes over fields needs the very variables that they were read into, which a copy may replace.
        let takes = |inst: &Inst| matches!(&inst.op, Op::Open { taken, .. } if !taken.is_empty());
        if function.role != Role::Inner
            || !(repeats || stressed)
            || function.size()
                > if is_wide { limits::WIDE_SOURCE } else { limits::SOURCE }.get(stressed)
            || function.insts().any(takes)
        {
            return None;
        }
        let dominance = Dominance::new(function);
        let is_turn = |label: &Label| function.blocks[*label].end.callee() == Some(id);
        let turns: Vec<_> = dominance.order.iter().copied().filter(is_turn).collect();
        let unavoidable = unavoidable(function, &dominance, &turns);
        let insts = |are_unavoidable: bool| {
            let blocks = dominance.order.iter().filter(|&&it| unavoidable[it] == are_unavoidable);
            Vec::from_iter(blocks.flat_map(|&it| &function.blocks[it].insts)).into_iter()
        };
        let mut survey = Survey {
            liveness: Liveness::new(function, &dominance.order),
            treatment: function.blocks.beside(Treatment::Copy),
            numbers: function.vars.values().map(|ty| ty.is_limbs()).collect(),
            examined: examined(function),
            indices: function.vars.beside(false),
            narrow: function.vars.beside(false),
            records: function.vars.beside(false),
            has_elements: has_elements(function),
            changing: function.vars.beside(false),
            counters: counters(function, insts(false)),
            constants: constants(insts(true)),
            order: dominance.order,
        };
        for &turn in &turns {
            for (&param, &arg) in function.params().iter().zip(function.blocks[turn].end.args()) {
                survey.changing[param] |= arg != Atom::Var(param);
            }
        }
        survey.counters.retain(|&it| survey.changing[it]);
        // A number of up to 32 bits is boxed as a `Nat` is, so a loop's parameter can hold it in a word too. An array
        // element that is known to be a word also needs no reference counting.
        let (mut unboxed, mut is_element) = (0, function.vars.beside(false));
        for inst in function.insts() {
            if matches!(inst.op, Op::Primitive(it) if matches!(it.result, Operand::Own(_))) {
                is_element[inst.outs[0]] = true;
            }
            if let (Op::Unbox(Type::U8 | Type::U16 | Type::U32), &[Atom::Var(var)]) =
                (&inst.op, &inst.args[..])
                && (survey.changing[var] || is_element[var])
            {
                (survey.numbers[var], unboxed) = (true, unboxed + 1);
            }
        }
        survey.choose_treatments(function, id, failing);
        while survey.find_numbers(function, id) {}
        let copied = survey.copied(function);
        let size: usize = copied.iter().map(|&it| function.blocks[it].insts.len()).sum();
        let insts = copied.iter().flat_map(|&it| &function.blocks[it].insts);
        let gains = insts.filter(|inst| gains(inst)).count()
            + survey.constants.len()
            + survey.counters.len()
            + unboxed;
        let (least, growth) = match (turns.is_empty(), recurs) {
            (false, _) => (limits::GAINS[0], limits::GROWTH),
            (true, true) => (limits::GAINS[1], limits::GROWTH / 2),
            (true, false) => (limits::GAINS[2], limits::GROWTH / 2),
        };
        let is_worthwhile =
            if stressed || is_wide { gains > 0 } else { gains >= least && gains * growth >= size };
        for inst in function.insts() {
            if let Op::Box(Type::U8 | Type::U16 | Type::U32) = inst.op {
                survey.narrow[inst.outs[0]] = true;
            } else if let Op::Alloc(ctor) = inst.op {
                survey.records[inst.outs[0]] = ctor.objects <= limits::FIELDS;
            } else if let Op::Primitive(primitive) = inst.op
                && primitive.params().iter().any(|param| param.kind() == Some(Kind::Pointer))
            {
                word_args(inst)
                    .into_iter()
                    .flatten()
                    .filter_map(Atom::var)
                    .for_each(|var| survey.indices[var] = true);
            }
        }
        is_worthwhile.then_some(survey)
    }

    fn choose_treatments(&mut self, function: &Function, id: FnId, failing: &Failing) {
        let failing = failing.blocks(function, &self.order);
        // The size of the longest path from each block, or `None` if some path from it has something to gain or starts
        // another iteration.
        let mut tails: Table<Label, Option<usize>> = function.blocks.beside(None);
        for &label in self.order.iter().rev() {
            let block = &function.blocks[label];
            let gains = block.insts.iter().any(gains);
            if failing[label] {
                (self.treatment[label], tails[label]) = (Treatment::Rare, Some(0));
            } else if !gains && block.end.callee() != Some(id) {
                let mut rest = block.end.successors().into_iter().map(|next| tails[next]);
                let longest = rest.try_fold(0, |longest, tail| Some(tail?.max(longest)));
                tails[label] = longest.map(|longest| longest + 1 + block.insts.len());
                if tails[label].is_some_and(|size| size > limits::TAIL) {
                    self.treatment[label] = Treatment::Share;
                }
            }
        }
    }

    /// The blocks that the quick copy has.
    fn copied(&self, function: &Function) -> Vec<Label> {
        let mut reached = function.blocks.beside(false);
        reached[Label::ENTRY] = true;
        let mut copied = self.order.clone();
        copied.retain(|&label| {
            let is_copied = reached[label] && self.treatment[label] == Treatment::Copy;
            let next = function.blocks[label].end.successors().into_iter();
            next.for_each(|next| reached[next] |= is_copied);
            is_copied
        });
        copied
    }

    /// Marks in `numbers` the variables that are used as numbers, or passed on to one. Returns whether it marked any.
    fn find_numbers(&mut self, function: &Function, id: FnId) -> bool {
        let mut grew = false;
        for &label in self.order.iter().rev().filter(|&&it| self.treatment[it] == Treatment::Copy) {
            let block = &function.blocks[label];
            let params = match block.end {
                End::Jump(target, _) => &function.blocks[target].params[..],
                End::Become(callee, _) if callee == id => function.params(),
                _ => &[],
            };
            let passed =
                params.iter().zip(block.end.args()).filter(|(param, _)| self.numbers[**param]);
            let mut found: Vec<_> = passed.map(|(_, &arg)| arg).collect();
            found.extend(block.insts.iter().filter_map(word_args).flatten());
            for var in found.into_iter().filter_map(Atom::var) {
                grew |= !std::mem::replace(&mut self.numbers[var], true);
            }
        }
        grew
    }

    /// The variables that are bound before `position`, and used after it.
    pub fn live(&self, function: &Function, (label, done): Position) -> Vec<Var> {
        let block = &function.blocks[label];
        let (before, after) = block.insts.split_at(done);
        let mut used: Vec<_> =
            after.iter().flat_map(|inst| &inst.args).filter_map(|it| it.var()).collect();
        used.extend(block.end.args().iter().filter_map(|it| it.var()));
        block.end.successors().into_iter().for_each(|next| used.extend(self.liveness.at(next)));
        let mut live = [self.liveness.at(label), &block.params].concat();
        live.extend(before.iter().flat_map(|inst| &inst.outs));
        // A block's parameter stays even if unused, since its type may be what shows that its argument needs no
        // reference counting.
        live.retain(|var| used.contains(var) || (done == 0 && block.params.contains(var)));
        live
    }
}
