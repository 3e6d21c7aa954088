//! Where values go, and what is done with each variable.
//!
//! A *family* is the variables and results that may hold the same array, or arrays that exchange items.

use super::constants::is_table;
use crate::analysis::{called_often, enters_loop};
use crate::limits::unbox as limits;
use crate::passes::Context;
use crate::passes::operands::{Operands, owners, starts_loop, takes_over};
use crate::passes::sets::{Merge, Nodes, Sets};
use crate::primitive::{Fold, Kind, Operand, Primitive};
use crate::ssa::{
    Atom, End, FnId, Function, Inst, Label, Layout, Mode, Op, Program, Role, Table, Type, Var,
};

/// What is known of a family.
#[derive(Clone, Copy, Default)]
pub struct Family {
    pub is_refused: bool,
    /// The constructor that is built for its arrays.
    pub layout: Option<Layout>,
    /// Whether that happens in code that runs often.
    pub gains: bool,
    /// A bit for each field that is seen to be a number.
    pub numbers: u8,
    /// Whether an array of it is boxed to leave the variables.
    pub leaves: bool,
    /// Whether it is written at `Nat` indices, as a table is. Only then is it likely to gain more than boxing costs.
    pub is_table: bool,
}

/// An instruction that builds a constructor.
pub struct Built {
    pub node: usize,
    pub layout: Option<Layout>,
    pub fields: Vec<Option<usize>>,
    pub is_often: bool,
}

/// An instruction that gives an item of an array.
pub struct Read {
    pub node: usize,
    pub array: usize,
    /// Whether it is the read of `Array.map`, where the item may have another type than the new ones.
    pub is_of_map: bool,
}

pub struct Survey {
    pub nodes: Nodes,
    pub families: Sets<Family>,
    /// Each way in which the value of one node becomes that of another.
    pub flows: Vec<(usize, usize)>,
    /// Each item that goes into an array, and that array.
    pub stores: Vec<(usize, usize)>,
    pub reads: Vec<Read>,
    pub built: Vec<Built>,
    /// Each read of a field: the constructor, the index and the result.
    pub fields: Vec<(usize, u32, usize)>,
    /// Each array that is given to a `map`, and the parameter that takes it. A conversion there costs no more than the `map`.
    pub maps: Vec<(usize, usize)>,
    /// The nodes that are looked at as constructors.
    pub examined: Vec<usize>,
    /// The nodes that are made or used as numbers.
    pub numbers: Vec<usize>,
    /// Whether each node is needed as a word where boxing a record would cost too much, or could not be done.
    pub needs_word: Vec<bool>,
}

struct Walk<'a> {
    survey: &'a mut Survey,
    operands: Operands<'a>,
    id: FnId,
    function: &'a Function,
    owners: Table<Var, bool>,
    starts_loop: Table<Var, bool>,
    /// The block whose instruction gives each variable, once that has been seen.
    homes: Table<Var, Option<Label>>,
    /// The indices at which each function writes to an array as `Array.map` does.
    writes: &'a Table<FnId, Vec<Atom>>,
    enters_loop: &'a Table<FnId, bool>,
    is_spared: bool,
    /// Whether the present block may run many times in one call from Rust.
    is_often: bool,
    /// Whether it ends a loop.
    is_last: bool,
}

impl Merge for Family {
    fn and(self, other: Family) -> Family {
        let differ = self.layout.zip(other.layout).is_some_and(|(one, other)| one != other);
        Family {
            is_refused: self.is_refused || other.is_refused || differ,
            layout: self.layout.or(other.layout),
            gains: self.gains || other.gains,
            numbers: self.numbers | other.numbers,
            leaves: self.leaves || other.leaves,
            is_table: self.is_table || other.is_table,
        }
    }
}

impl Survey {
    pub fn new(program: &Program, reachable: &[FnId], context: &Context) -> Survey {
        let nodes = Nodes::new(&program.functions, reachable);
        let (flows, stores, reads, built, fields, maps, examined, numbers) = Default::default();
        let (families, needs_word) = (Sets::new(&nodes), nodes.beside(false));
        let mut survey = Survey {
            nodes,
            families,
            flows,
            stores,
            reads,
            built,
            fields,
            maps,
            examined,
            numbers,
            needs_word,
        };
        let often = called_often(&program.functions, reachable);
        let enters_loop = enters_loop(&program.functions);
        let is_write = |inst: &&Inst| matches!(inst.op, Op::Primitive(it) if writes_at(it, true));
        let indices = |it: &Function| it.insts().filter(is_write).map(|it| it.args[1]).collect();
        let writes = program.functions.values().map(indices).collect();
        for &id in reachable {
            let function = &program.functions[id];
            let mut walk = Walk {
                survey: &mut survey,
                operands: Operands::new(program, function),
                id,
                function,
                owners: owners(function),
                starts_loop: starts_loop(program, function, &enters_loop),
                homes: function.vars.beside(None),
                writes: &writes,
                enters_loop: &enters_loop,
                is_spared: context.spares(function),
                is_often: false,
                is_last: false,
            };
            walk.signature();
            let is_loop = function.is_loop();
            for at in function.order() {
                let block = &function.blocks[at];
                walk.is_last = is_loop && matches!(block.end, End::Return(_));
                walk.is_often = often[id] || (is_loop && !walk.is_last);
                block.insts.iter().for_each(|inst| walk.inst(at, inst));
                walk.end(&block.end);
            }
        }
        survey
    }

    /// `node` cannot be an array of records.
    pub fn refuse(&mut self, node: usize) {
        self.families.note(node, Family { is_refused: true, ..Family::default() });
    }

    /// `node` keeps its type.
    fn pin(&mut self, node: usize) {
        self.refuse(node);
        self.needs_word[node] = true;
    }

    fn flow(&mut self, from: usize, to: usize) {
        self.flows.push((from, to));
        self.families.join(from, to);
    }
}

/// Whether `primitive` writes an element at an index of this kind.
fn writes_at(primitive: &Primitive, is_usize: bool) -> bool {
    let index = primitive.params().get(1);
    primitive.updates_first()
        && primitive.params().last() == Some(&Operand::Own(Kind::Any))
        && primitive.params().len() == 3
        && (index == Some(&Operand::Scalar(Type::USize))) == is_usize
}

impl Walk<'_> {
    fn var(&self, var: Var) -> usize {
        self.survey.nodes.var(self.id, var)
    }

    fn node(&self, atom: Atom) -> Option<usize> {
        atom.var().filter(|&var| !self.function.vars[var].is_scalar()).map(|var| self.var(var))
    }

    /// Pins the nodes whose types others rely on.
    fn signature(&mut self) {
        let (function, results) = (self.function, self.survey.nodes.result(self.id, 0));
        let types = function.vars.values().chain(&function.results);
        for (node, ty) in self.survey.nodes.of(self.id).zip(types) {
            if self.is_spared || !matches!(ty, Type::Object | Type::TObject) {
                self.survey.pin(node);
            }
        }
        let is_outer = function.role != Role::Inner;
        for (at, &param) in function.params().iter().enumerate() {
            if is_outer || function.param_guards.iter().any(|guard| guard.word == at) {
                self.survey.pin(self.var(param));
            }
        }
        for at in 0..function.results.len() {
            if is_outer || function.result_guards.iter().any(|guard| guard.word == at) {
                self.survey.pin(results + at);
            }
        }
    }

    /// `atom` is needed as a word. With `can_box`, a copy of it would do.
    fn leave(&mut self, atom: Atom, can_box: bool) {
        let Some(node) = self.node(atom) else { return };
        self.survey.needs_word[node] |= !can_box || (self.is_often && !self.is_last);
        let is_refused = !can_box || self.is_often;
        self.survey.families.note(node, Family { is_refused, leaves: true, ..Family::default() });
    }

    /// The length that `atom` is taken to have, if it is a constant or a new literal array.
    fn fixed_length(&self, atom: Atom) -> Option<usize> {
        let program = self.operands.program;
        Some(match (self.operands.literal(atom), self.operands.binder(atom)) {
            (Some(literal), _) => literal.len(),
            (_, Some(Inst { op: Op::Array, args, .. })) => args.len().min(limits::LITERAL),
            (_, Some(&Inst { op: Op::Constant(id), .. })) => {
                // It is only a guess, so code that runs often does not go by it.
                if is_table(program, id) { limits::TABLE } else { usize::MAX }
            }
            _ if matches!(atom, Atom::Static(_)) => {
                program.data.short_array(atom, limits::TABLE).map_or(usize::MAX, |it| it.len())
            }
            _ => return None,
        })
    }

    /// The longest constant that is converted here. One that a loop starts from is likely to be written, which copies it too.
    fn longest(&self, starts_loop: bool) -> usize {
        match (starts_loop, self.is_often) {
            (true, false) => limits::TABLE,
            (true, true) => limits::SHORT_TABLE,
            (false, false) => limits::LITERAL,
            (false, true) => 0,
        }
    }

    /// The same for `atom` where it goes past the loop, as the start of a fold over nothing does.
    fn longest_for(&self, atom: Atom) -> usize {
        self.longest(atom.var().is_some_and(|var| self.starts_loop[var]))
    }

    /// `atom` becomes `node`. It may be converted for that, if it has a fixed length of at most `most`.
    fn give(&mut self, atom: Atom, node: usize, most: Option<usize>) {
        match (self.fixed_length(atom), self.node(atom)) {
            (Some(length), _) if !self.is_spared && Some(length) <= most => {}
            (None, Some(from)) => self.survey.flow(from, node),
            _ => self.survey.refuse(node),
        }
    }

    /// Whether a call with `args` goes over all of `array` and replaces its items.
    fn maps(&self, array: Atom, args: &[Atom], callee: FnId) -> bool {
        const FIRST: Atom = Atom::Num(Type::USize, 0);
        let is_its_size = |&arg: &Atom| {
            self.operands
                .binder(arg)
                .is_some_and(|size| size.op.fold() == Some(Fold::ArraySize) && size.args == [array])
        };
        // Lean may have peeled off the first turn, and then the index is a literal in the callee.
        let starts = |&index: &Atom| index == FIRST || args.contains(&FIRST);
        args.iter().any(is_its_size) && self.writes[callee].iter().any(starts)
    }

    /// `returns` says that the caller goes on after the call, and so can release what it has converted and lent.
    fn call(&mut self, id: FnId, args: &[Atom], returns: bool) {
        let callee = &self.operands.program.functions[id];
        let most = self.longest(self.enters_loop[id]);
        for ((&arg, &param), &mode) in args.iter().zip(callee.params()).zip(&callee.modes) {
            let (param, is_owned) = (self.survey.nodes.var(id, param), mode == Mode::Own);
            match self.node(arg) {
                Some(array) if is_owned && !self.is_spared && self.maps(arg, args, id) => {
                    self.survey.maps.push((array, param));
                    self.survey.needs_word[array] = true;
                }
                _ if is_owned => self.give(arg, param, Some(most)),
                _ => self.give(arg, param, returns.then_some(limits::LITERAL)),
            }
        }
    }

    fn access(&mut self, primitive: &Primitive, inst: &Inst) {
        let (params, result) = primitive.record_types(Layout { tag: 0, fields: 0, bytes: 0 });
        let (out, gives_array) = (self.var(inst.outs[0]), matches!(result, Type::Records(_)));
        let operands = || inst.args.iter().copied().zip(&params);
        let mut array = operands().find(|it| matches!(it.1, Type::Records(_))).map(|it| it.0);
        if let Some(node) = array.and_then(|it| self.node(it)) {
            self.survey.needs_word[node] = true;
        }
        if gives_array {
            // An update copies a constant anyway. But nothing may come between a twin and its test.
            let most = primitive.condition().is_none().then_some(usize::MAX);
            array.into_iter().for_each(|array| self.give(array, out, most));
            let is_table = writes_at(primitive, false);
            self.survey.families.note(out, Family { is_table, ..Family::default() });
            array = Some(Atom::Var(inst.outs[0]));
        } else {
            self.survey.refuse(out);
        }
        let array = array.and_then(|it| self.node(it));
        for (arg, ty) in operands() {
            match (ty, self.node(arg), array) {
                (Type::Records(_), ..) | (_, None, _) => {}
                (Type::Record(_), Some(item), Some(array)) => {
                    self.survey.refuse(item);
                    self.survey.stores.push((item, array));
                }
                _ => self.leave(arg, false),
            }
        }
        if let (Type::Record(_), Some(array)) = (result, array) {
            let is_of_map = primitive.borrowing().is_some() && params[1] == Type::USize;
            self.survey.reads.push(Read { node: out, array, is_of_map });
        }
    }

    fn inst(&mut self, at: Label, inst: &Inst) {
        inst.outs.iter().for_each(|&out| self.homes[out] = Some(at));
        let (args, subject) = (&inst.args[..], inst.args.first().and_then(|&it| self.node(it)));
        let out = inst.outs.first().map(|&it| self.var(it));
        for (at, &arg) in args.iter().enumerate() {
            let is_number = inst.op.takes_number(at) || inst.op == Op::Untag;
            self.survey.numbers.extend(self.node(arg).filter(|_| is_number));
        }
        let mut others = args;
        match inst.op {
            Op::Inc(..) | Op::Dec(_) => return,
            Op::Primitive(it) if it.on_records().is_some() => return self.access(it, inst),
            Op::Call(callee) => {
                for (at, &out) in inst.outs.iter().enumerate() {
                    self.survey.flow(self.survey.nodes.result(callee, at), self.var(out));
                }
                return self.call(callee, args, true);
            }
            Op::Alloc(ctor) | Op::Reuse { ctor, .. } => {
                let fields = args[args.len() - ctor.objects as usize..].iter();
                let fields = fields.map(|&field| self.node(field)).collect();
                let (layout, is_often) = (Layout::of(ctor), self.is_often);
                self.survey.built.extend(out.map(|node| Built { node, layout, fields, is_often }));
            }
            Op::SetScalar(_) if args[0].var().is_some_and(|it| self.homes[it] == Some(at)) => {
                return;
            }
            Op::Field(_)
            | Op::Scalar(_)
            | Op::Parts(..)
            | Op::Is { .. }
            | Op::Open { .. }
            | Op::Release { .. } => {
                others = &args[1..];
                self.examine(args[0]);
                let first = match inst.op {
                    Op::Field(index) => Some(index),
                    _ => matches!(inst.op, Op::Parts(..)).then_some(0),
                };
                if let Some((subject, first)) = subject.zip(first) {
                    for (index, &field) in (first..).zip(&inst.outs) {
                        self.survey.fields.push((subject, index, self.var(field)));
                    }
                }
            }
            Op::Tag | Op::Box(_) => self.survey.numbers.extend(out),
            Op::Primitive(it) if it.result.kind() == Some(Kind::Number) => {
                self.survey.numbers.extend(out)
            }
            _ => {}
        }
        for (at, &arg) in others.iter().enumerate() {
            self.leave(arg, takes_over(inst, at).is_some() && !inst.op.takes_number(at));
        }
        inst.outs.iter().for_each(|&out| self.survey.refuse(self.var(out)));
    }

    fn examine(&mut self, atom: Atom) {
        if let Some(node) = self.node(atom) {
            self.survey.examined.push(node);
            self.survey.refuse(node);
        }
    }

    fn end(&mut self, end: &End) {
        let (function, results) = (self.function, self.survey.nodes.result(self.id, 0));
        match end {
            End::Jump(target, args) => {
                for (&arg, &to) in args.iter().zip(&function.blocks[*target].params) {
                    self.give(arg, self.var(to), self.owners[to].then_some(self.longest_for(arg)));
                }
            }
            End::Become(callee, args) => {
                self.call(*callee, args, false);
                for at in (0..function.results.len()).filter(|_| *callee != self.id) {
                    let theirs = self.survey.nodes.result(*callee, at);
                    self.survey.flow(theirs, results + at);
                    self.survey.flow(results + at, theirs);
                }
            }
            End::Return(args) if function.role == Role::Inner => {
                for (&arg, result) in args.iter().zip(results..) {
                    self.give(arg, result, Some(self.longest_for(arg)));
                }
            }
            End::Return(args) => args.iter().for_each(|&arg| self.leave(arg, true)),
            End::Switch(switch) => self.examine(switch.on),
            End::Unreachable => {}
        }
    }
}
