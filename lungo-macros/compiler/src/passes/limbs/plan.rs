//! Which variables of a function are held in limbs, and which of its parameters and results.

use super::Twin;
use super::widths::{Known, Widths, arithmetic};
use crate::primitive::{Arithmetic, Operand};
use crate::ssa::{
    Atom, Block, End, FnId, Function, Guard, Inst, Label, Mode, Op, Program, Role, Table, Var,
};

pub struct Plan {
    /// The function, without the parameters of blocks that have one way in.
    pub source: Function,
    pub order: Vec<Label>,
    pub widths: Widths,
    /// The bits of each variable that has no object of its own. The counting of the source does not apply to it.
    pub held: Table<Var, Option<u32>>,
    /// The bits of each result that is limbs.
    pub results: Vec<Option<u32>>,
    /// For each parameter of a block that is held, how many references the source passes with it.
    pub passed: Table<Var, u32>,
}

fn is_guarded(guards: &[Guard], at: usize) -> bool {
    guards.iter().any(|guard| guard.word == at)
}

fn parameter(callee: &Function, at: usize) -> Option<Mode> {
    let is_counted = callee.is_counted(Atom::Var(callee.params()[at]));
    Some(callee.modes[at])
        .filter(|&mode| is_counted && mode != Mode::Chain && !is_guarded(&callee.param_guards, at))
}

/// How `inst` takes its argument at `at`, if a new object would do as well as the one that it gets.
pub fn mode(program: &Program, inst: &Inst, at: usize) -> Option<Mode> {
    match &inst.op {
        Op::Alloc(_) | Op::Array | Op::Closure { .. } | Op::Apply => Some(Mode::Own),
        Op::Reuse { kept, .. } if at > 0 && kept.is_empty() => Some(Mode::Own),
        Op::Call(callee) => parameter(&program.functions[*callee], at),
        Op::Primitive(primitive) if !matches!(primitive.result, Operand::Ref(_)) => {
            // One that is no function may look at the count of what it borrows.
            let is_lent = matches!(primitive.params()[at], Operand::Ref(_));
            (!is_lent || primitive.is_function()).then_some(Mode::of(is_lent))
        }
        _ => None,
    }
}

/// The same for a return or a tail call, which can release nothing afterwards.
fn is_given(program: &Program, function: &Function, end: &End, at: usize) -> bool {
    match end {
        End::Return(_) => {
            function.results[at].is_counted() && !is_guarded(&function.result_guards, at)
        }
        End::Become(callee, _) => parameter(&program.functions[*callee], at) == Some(Mode::Own),
        _ => false,
    }
}

fn is_counting(inst: &Inst) -> bool {
    matches!(inst.op, Op::Inc(..) | Op::Dec(_))
}

impl Plan {
    /// Nothing if limbs would gain nothing. `is_alone` says that its loop, if it has one, is not shared. `recurs` says
    /// that it is part of a recursion which does not know its twin.
    pub fn new(
        program: &Program,
        id: FnId,
        known: &Known,
        is_alone: bool,
        recurs: bool,
    ) -> Option<Plan> {
        let function = &program.functions[id];
        let bounds = |inst: &Inst| {
            use Arithmetic::*;
            matches!(arithmetic(inst), Some(Rem | Div | Shr | And | Xor))
                || known.twin(inst).is_some()
        };
        if function.role == Role::Constant || !function.insts().any(bounds) {
            return None;
        }
        let order = function.order();
        let source = function.without_copies(&order);
        let wide = Vec::from_iter(known.passed.iter().map(|it| it.widest.filter(|_| !it.is_mixed)));
        let widths = Widths::new(&source, &order, known, &wide);
        if !widths.is_bounded {
            return None;
        }
        let (held, passed) = (source.vars.beside(None), source.vars.beside(0));
        let mut plan =
            Plan { results: vec![None; source.results.len()], source, order, widths, held, passed };
        let has_twin = function.role == Role::Inner && is_alone;
        // Calls within such a recursion go through the starter, so only a loop gains there.
        let gains = !recurs || function.is_loop();
        let params = if has_twin && gains { plan.params(known) } else { Vec::new() };
        plan.choose(program, known, &params);
        if has_twin && !recurs {
            plan.results = (0..plan.results.len()).map(|at| plan.result(program, at)).collect();
        }
        plan.count_passed(program);
        Some(plan)
    }

    /// The twin that this plan needs, if any. `id` is the number that the twin gets.
    pub fn twin(&self, id: FnId) -> Option<Twin> {
        let params = Vec::from_iter(self.source.params().iter().map(|&param| self.held[param]));
        let is_needed = params.iter().chain(&self.results).any(Option::is_some);
        is_needed.then(|| Twin { id, params, results: self.results.clone() })
    }

    fn blocks(&self) -> impl DoubleEndedIterator<Item = &Block> {
        self.order.iter().map(|&label| &self.source.blocks[label])
    }

    /// The bits of the limbs that `inst` takes at `at`, if it does.
    pub fn operand(&self, known: &Known, inst: &Inst, at: usize) -> Option<u32> {
        match known.twin(inst) {
            Some(twin) => twin.params[at],
            None => {
                arithmetic(inst).and_then(|_| Some(self.widths.operands.get(&inst.outs[0])?[at]))
            }
        }
    }

    /// What the turns of the loop pass at `at`, other than the parameter itself.
    fn turns(&self, at: usize) -> impl Iterator<Item = Atom> {
        let turns = self.blocks().filter(|block| block.end.callee().is_some());
        turns
            .map(move |block| block.end.args()[at])
            .filter(move |&arg| arg != Atom::Var(self.source.params()[at]))
    }

    /// The width of each parameter that is better held in limbs: either the loop computes it in limbs and it does not
    /// grow, or it is only used as limbs. `widths` then takes these as known.
    fn params(&mut self, known: &Known) -> Vec<Option<u32>> {
        let mut uses: Table<Var, Option<u32>> = self.source.vars.beside(Some(0));
        for inst in self.blocks().flat_map(|block| &block.insts).filter(|inst| !is_counting(inst)) {
            for (at, var) in
                inst.args.iter().enumerate().filter_map(|(at, arg)| Some((at, arg.var()?)))
            {
                uses[var] = uses[var].zip(self.operand(known, inst, at)).map(|(a, b)| a.max(b));
            }
        }
        let widest = |plan: &Plan, at| plan.turns(at).filter_map(|arg| plan.widths.bits(arg)).max();
        let guess = |(at, &param): (usize, &Var)| {
            let is_free =
                self.source.vars[param].is_counted() && parameter(&self.source, at).is_some();
            let own =
                widest(self, at).max(uses[param]).filter(|&bits| bits > known.narrow && is_free);
            own.and(own.max(known.passed[at].widest))
        };
        let mut params = Vec::from_iter(self.source.params().iter().enumerate().map(guess));
        self.widths = Widths::new(&self.source, &self.order, known, &params);
        for (at, bits) in params.iter_mut().enumerate() {
            *bits = bits.filter(|&bits| widest(self, at) <= Some(bits));
        }
        self.widths = Widths::new(&self.source, &self.order, known, &params);
        params
    }

    /// Holds in limbs each wide number that is computed in limbs, unless some use needs it to be one object.
    fn choose(&mut self, program: &Program, known: &Known, params: &[Option<u32>]) {
        let source = &self.source;
        let (mut is_pinned, mut is_operand) =
            (source.vars.beside(false), source.vars.beside(false));
        let (mut is_param, mut repeats) = (source.vars.beside(false), source.blocks.beside(false));
        self.blocks().flat_map(|block| &block.params).for_each(|&param| is_param[param] = true);
        for (&label, block) in self.order.iter().rev().zip(self.blocks().rev()) {
            let mut next = block.end.successors().into_iter();
            repeats[label] = block.end.callee().is_some() || next.any(|next| repeats[next]);
            for (at, var) in
                block.end.args().iter().enumerate().filter_map(|(at, arg)| Some((at, arg.var()?)))
            {
                is_pinned[var] |= match block.end {
                    End::Jump(target, _) => {
                        let param = source.blocks[target].params[at];
                        is_pinned[param] || !source.vars[param].is_counted()
                    }
                    // A twin owns its limbs, even where the source borrows.
                    End::Become(..) if params.get(at).is_some_and(Option::is_some) => {
                        source.modes[at] == Mode::Lent && source.params()[at] != var
                    }
                    _ => !is_given(program, source, &block.end, at),
                };
            }
            for inst in block.insts.iter().filter(|inst| !is_counting(inst)) {
                for (at, var) in
                    inst.args.iter().enumerate().filter_map(|(at, arg)| Some((at, arg.var()?)))
                {
                    let (mode, on_limbs) =
                        (mode(program, inst, at), self.operand(known, inst, at).is_some());
                    // It may be the same in every turn, and each would store another copy.
                    let is_shared =
                        is_param[var] && repeats[label] && mode == Some(Mode::Own) && !on_limbs;
                    is_pinned[var] |= mode.is_none() || is_shared;
                    is_operand[var] |= on_limbs;
                }
            }
        }
        let mut is_made = source.vars.beside(false);
        source
            .params()
            .iter()
            .zip(params)
            .for_each(|(&param, bits)| is_made[param] = bits.is_some());
        let mut held = source.vars.beside(None);
        for block in self.blocks() {
            for inst in &block.insts {
                for (at, &out) in inst.outs.iter().enumerate() {
                    is_made[out] = self.widths.operands.contains_key(&out)
                        || known.twin(inst).is_some_and(|twin| twin.results[at].is_some())
                        || (arithmetic(inst) == Some(Arithmetic::Extend) && is_operand[out]);
                }
            }
            for &var in block.params.iter().chain(block.insts.iter().flat_map(|inst| &inst.outs)) {
                let may = is_made[var] && !is_pinned[var] && source.vars[var].is_counted();
                let gains = |bits: u32| bits > known.narrow || (is_operand[var] && !is_param[var]);
                held[var] = self.widths.bits(Atom::Var(var)).filter(|&bits| may && gains(bits));
            }
            if let End::Jump(target, args) = &block.end {
                for (&param, arg) in source.blocks[*target].params.iter().zip(args) {
                    is_made[param] |= arg.var().is_some_and(|var| held[var] > Some(known.narrow));
                }
            }
        }
        self.held = held;
    }

    fn result(&self, program: &Program, at: usize) -> Option<u32> {
        let returns =
            self.blocks().map(|block| &block.end).filter(|end| matches!(end, End::Return(_)));
        let bits = |end: &End| {
            self.held[end.args()[at].var()?].filter(|_| is_given(program, &self.source, end, at))
        };
        returns.filter_map(bits).max()
    }

    /// A parameter of a block comes with as many references as the source goes on to give up. A path on which it is
    /// known to be tagged may give up fewer.
    fn count_passed(&mut self, program: &Program) {
        let source = &self.source;
        for (start, &label) in self.order.iter().enumerate().skip(1).rev() {
            for &param in source.blocks[label].params.iter().filter(|&&it| self.held[it].is_some())
            {
                let places = |args: &[Atom]| {
                    Vec::from_iter((0..args.len()).filter(|&at| args[at] == Atom::Var(param)))
                };
                let mut from = source.blocks.beside(None);
                for &label in self.order[start..].iter().rev() {
                    let Block { insts, end, .. } = &source.blocks[label];
                    let at_end = |at: usize| match end {
                        End::Jump(target, _) => {
                            self.passed[source.blocks[*target].params[at]].into()
                        }
                        _ => i64::from(is_given(program, source, end, at)),
                    };
                    let by = |inst: &Inst, at| match inst.op {
                        Op::Inc(count, _) => -i64::from(count),
                        Op::Dec(_) => 1,
                        _ => i64::from(mode(program, inst, at) == Some(Mode::Own)),
                    };
                    let in_block = insts.iter().flat_map(|inst| {
                        places(&inst.args).into_iter().map(move |at| by(inst, at))
                    });
                    let here: i64 =
                        in_block.chain(places(end.args()).into_iter().map(at_end)).sum();
                    let later = match end {
                        End::Return(_) | End::Become(..) => Some(0),
                        _ => end.successors().into_iter().filter_map(|next| from[next]).max(),
                    };
                    from[label] = later.map(|later: i64| later + here);
                }
                self.passed[param] = from[label].map_or(0, |count| count.try_into().unwrap_or(0));
            }
        }
    }
}
