//! Which variables may hold the same array, and whether that can be unboxed.
//!
//! A *family* is the variables and results that are joined by jumps, calls, updates, or an item that goes from one array
//! into another. It is unboxed only if every array in it is made by code that we see, and every item is seen to be a
//! number of its one type: `Array.map` changes that type in place, so to see some of them proves nothing.

use crate::analysis::{called_often, enters_loop};
use crate::limits::unbox as limits;
use crate::passes::Context;
use crate::passes::operands::{Access, Conversion, Operands, owners, starts_loop, takes_over};
use crate::passes::sets::{Merge, Nodes, Sets};
use crate::primitive::{Fold, Kind, Operand};
use crate::ssa::{Atom, End, FnId, Function, Inst, Mode, Op, Program, Role, Table, Type, Var};

#[derive(Clone, Copy, Default)]
struct Facts {
    is_refused: bool,
    item: Option<Type>,
    /// Whether we see one of its arrays being made.
    is_made: bool,
    /// The largest tagged literal among its items.
    largest: Option<u32>,
    /// Whether an array of it is boxed to leave the variables.
    leaves: bool,
    /// Whether it is written at `Nat` indices, as a table is. Only then is it likely to gain more than boxing costs.
    is_table: bool,
    /// Whether an item that is only borrowed is needed as an object. A new box would have no owner.
    lends: bool,
}

pub struct Families {
    nodes: Nodes,
    sets: Sets<Facts>,
    touched: Table<FnId, bool>,
}

struct Survey<'a> {
    families: &'a mut Families,
    operands: Operands<'a>,
    id: FnId,
    function: &'a Function,
    /// Whether each variable is used for more than counting, unboxing, or as an item.
    other_uses: Table<Var, bool>,
    starts_loop: Table<Var, bool>,
}

impl Merge for Facts {
    fn and(self, other: Facts) -> Facts {
        let differ = self.item.zip(other.item).is_some_and(|(one, other)| one != other);
        Facts {
            is_refused: self.is_refused || other.is_refused || differ,
            item: self.item.or(other.item),
            is_made: self.is_made || other.is_made,
            largest: self.largest.max(other.largest),
            leaves: self.leaves || other.leaves,
            is_table: self.is_table || other.is_table,
            lends: self.lends || other.lends,
        }
    }
}

impl Facts {
    fn unboxed(self) -> Option<Type> {
        // A literal must be what boxing the number gives, on every target.
        let fits = |ty: Type| match ty {
            Type::U8 | Type::U16 => {
                ty.fixed_size().is_some_and(|bytes| self.largest < Some(1 << (8 * bytes)))
            }
            Type::U32 | Type::U64 | Type::F32 => !self.lends,
            _ => ty == Type::F64 && !self.lends && self.largest.is_none(),
        };
        self.item.filter(|&ty| !self.is_refused && fits(ty) && (self.is_table || !self.leaves))
    }
}

const REFUSED: Facts = Facts {
    is_refused: true,
    item: None,
    is_made: false,
    largest: None,
    leaves: false,
    is_table: false,
    lends: false,
};

impl Families {
    pub fn new(program: &Program, reachable: &[FnId], context: &Context) -> Families {
        let functions = &program.functions;
        let nodes = Nodes::new(functions, reachable);
        let mut families =
            Families { sets: Sets::new(&nodes), nodes, touched: functions.beside(false) };
        let often = called_often(functions, reachable);
        let enters_loop = enters_loop(functions);
        for &id in reachable {
            let function = &functions[id];
            if context.spares(function) {
                families.nodes.of(id).for_each(|node| families.sets.note(node, REFUSED));
                // A spared function cannot make the literals that it passes, so its callees stay as they are.
                for callee in function.callees().chain(function.tail_callees()) {
                    families.nodes.of(callee).for_each(|node| families.sets.note(node, REFUSED));
                }
            }
            let (operands, other_uses) =
                (Operands::new(program, function), function.vars.beside(false));
            let starts_loop = starts_loop(program, function, &enters_loop);
            Survey { families: &mut families, operands, id, function, other_uses, starts_loop }
                .run(!often[id]);
        }
        families.sets.settle();
        for &id in reachable {
            families.touched[id] = families.nodes.of(id).any(|node| families.item(node).is_some());
        }
        let has_own = families.touched.clone();
        for &id in reachable {
            families.touched[id] |=
                functions[id].callees().chain(functions[id].tail_callees()).any(|it| has_own[it]);
        }
        families
    }

    fn item(&self, node: usize) -> Option<Type> {
        self.sets.facts(node).unboxed()
    }

    /// The new type of each parameter and result that is an unboxed array.
    pub fn signature(&self, id: FnId, function: &Function) -> impl Iterator<Item = Option<Type>> {
        self.nodes.signature(id, function).map(|node| self.item(node).map(Type::array_of))
    }

    /// Whether a parameter or a result may be an array of machine numbers that we see being made, and yet is boxed.
    pub fn is_spoilt(&self, id: FnId, function: &Function) -> bool {
        let mut facts = self.nodes.signature(id, function).map(|node| self.sets.facts(node));
        facts.any(|it| it.is_refused && it.is_made && it.item.is_some())
    }

    /// Whether the function `id` may have to change.
    pub fn touches(&self, id: FnId) -> bool {
        self.touched[id]
    }

    /// The type of the items, if this variable is an unboxed array.
    pub fn of_var(&self, id: FnId, var: Var) -> Option<Type> {
        self.item(self.nodes.var(id, var))
    }

    pub fn of_result(&self, id: FnId, at: usize) -> Option<Type> {
        self.item(self.nodes.result(id, at))
    }
}

impl Survey<'_> {
    fn node(&self, var: Var) -> usize {
        self.families.nodes.var(self.id, var)
    }

    fn note(&mut self, atom: Atom, facts: Facts) {
        if let Atom::Var(var) = atom {
            self.families.sets.note(self.node(var), facts);
        }
    }

    /// `atom` is used in a way that an unboxed array cannot be, unless it `may_leave`.
    fn foreign_use(&mut self, atom: Atom, may_leave: bool) {
        atom.var().into_iter().for_each(|var| self.other_uses[var] = true);
        self.note(
            atom,
            if may_leave { Facts { leaves: true, ..Facts::default() } } else { REFUSED },
        );
    }

    /// `atom` becomes `node`. A literal may be made afresh for that, if it has at most `most` items.
    fn flow(&mut self, atom: Atom, node: usize, most: Option<usize>) {
        atom.var().into_iter().for_each(|var| self.other_uses[var] = true);
        match (
            self.operands.literal(atom).filter(|it| most.is_some_and(|most| it.len() <= most)),
            atom,
        ) {
            (Some(literal), _) => {
                self.families.sets.note(node, Facts { is_made: true, ..Facts::default() });
                literal.items().iter().for_each(|&item| self.store(item, node));
            }
            (_, Atom::Var(var)) => self.families.sets.join(self.node(var), node),
            _ => self.families.sets.note(node, REFUSED),
        }
    }

    /// `item` goes into the array `node`.
    fn store(&mut self, item: Atom, node: usize) {
        self.note(item, REFUSED);
        let facts = match (item, self.operands.number_type(item), self.operands.source(item)) {
            (Atom::Tagged(number), ..) => Facts { largest: Some(number), ..Facts::default() },
            (_, Some(ty), _) => Facts { item: Some(ty), ..Facts::default() },
            (.., Some(Atom::Var(source))) => {
                return self.families.sets.join(self.node(source), node);
            }
            _ => REFUSED,
        };
        self.families.sets.note(node, facts);
    }

    /// The most items with which the literal `atom` is made afresh. Its receiver may never write to it, and then would
    /// not have copied it. A table that a loop starts from is likely to be written.
    fn longest(&self, atom: Atom, is_once: bool) -> usize {
        match (atom.var().is_some_and(|var| self.starts_loop[var]), is_once) {
            (true, true) => limits::TABLE,
            (true, false) => limits::SHORT_TABLE,
            (false, _) => limits::LITERAL,
        }
    }

    fn call(&mut self, callee: FnId, args: &[Atom], is_once: bool) {
        let function = &self.operands.program.functions[callee];
        for ((&arg, &param), &mode) in args.iter().zip(function.params()).zip(&function.modes) {
            let most = if is_once { limits::TABLE } else { self.longest(arg, false) };
            self.flow(
                arg,
                self.families.nodes.var(callee, param),
                (mode == Mode::Own).then_some(most),
            );
        }
    }

    fn access(&mut self, access: Access, inst: &Inst) {
        let (out, array) = (inst.outs[0], access.array.map(|at| inst.args[at]));
        let node = if access.gives_array() { Some(out) } else { array.and_then(Atom::var) };
        let node = node.map(|var| self.node(var));
        match (array, access.gives_array()) {
            (Some(array), true) => self.flow(array, self.node(out), Some(usize::MAX)),
            (_, true) => {}
            (_, false) => self.note(Atom::Var(out), REFUSED),
        }
        for (at, &arg) in inst.args.iter().enumerate() {
            match node {
                Some(node) if access.item == Some(at) => self.store(arg, node),
                _ if access.array == Some(at) => {
                    arg.var().into_iter().for_each(|var| self.other_uses[var] = true)
                }
                _ => self.foreign_use(arg, false),
            }
        }
        let is_table = access.primitive.fold() == Some(Fold::ArraySet)
            && access.primitive.params().contains(&Operand::Ref(Kind::Number));
        self.note(Atom::Var(out), Facts { is_table, is_made: array.is_none(), ..Facts::default() });
    }

    fn inst(&mut self, inst: &Inst, is_once: bool) {
        match (&inst.op, Access::of(inst)) {
            (Op::Inc(..) | Op::Dec(_), _) => {}
            (_, Some(access)) => self.access(access, inst),
            _ if let Some(Conversion { item, array, .. }) = Conversion::of(inst) => {
                let (operand, result) = (inst.args[0], Atom::Var(inst.outs[0]));
                operand.var().into_iter().for_each(|var| self.other_uses[var] = true);
                self.note(if array == result { operand } else { result }, REFUSED);
                self.note(
                    array,
                    Facts { item: Some(item), is_made: array == result, ..Facts::default() },
                );
            }
            (&Op::Call(callee), _) => {
                self.call(callee, &inst.args, is_once);
                let results = self.families.nodes.result(callee, 0)..;
                inst.outs
                    .iter()
                    .zip(results)
                    .for_each(|(&out, result)| self.families.sets.join(self.node(out), result));
            }
            (&Op::Unbox(ty), _) => {
                self.note(inst.args[0], REFUSED);
                if let Some(array) = self.operands.source(inst.args[0]) {
                    self.note(array, Facts { item: Some(ty), ..Facts::default() });
                }
            }
            _ => {
                for (at, &arg) in inst.args.iter().enumerate() {
                    self.foreign_use(arg, is_once && takes_over(inst, at).is_some());
                }
                inst.outs.iter().for_each(|&out| self.note(Atom::Var(out), REFUSED));
            }
        }
    }

    /// `is_once` says that the function runs a bounded number of times for each array that is made.
    fn run(&mut self, is_once: bool) {
        let (function, results) = (self.function, self.families.nodes.result(self.id, 0));
        if function.role != Role::Inner {
            function.params().iter().for_each(|&param| self.note(Atom::Var(param), REFUSED));
            (0..function.results.len())
                .for_each(|at| self.families.sets.note(results + at, REFUSED));
        }
        let (loops, owns) = (function.is_loop(), owners(function));
        for block in function.order().into_iter().map(|label| &function.blocks[label]) {
            let is_once = is_once && (!loops || matches!(block.end, End::Return(_)));
            block.insts.iter().for_each(|inst| self.inst(inst, is_once));
            let args = block.end.args().iter().copied();
            match block.end {
                End::Jump(target, _) => {
                    args.zip(&function.blocks[target].params).for_each(|(arg, &to)| {
                        self.flow(
                            arg,
                            self.node(to),
                            owns[to].then_some(self.longest(arg, is_once)),
                        )
                    })
                }
                End::Become(callee, ref args) => {
                    self.call(callee, args, false);
                    let theirs = self.families.nodes.result(callee, 0);
                    (0..function.results.len())
                        .for_each(|at| self.families.sets.join(results + at, theirs + at));
                }
                End::Return(_) if function.role == Role::Inner => {
                    args.zip(results..).for_each(|(arg, result)| {
                        self.flow(arg, result, Some(self.longest(arg, is_once)))
                    })
                }
                _ => args.for_each(|arg| {
                    self.foreign_use(arg, is_once && matches!(block.end, End::Return(_)))
                }),
            }
        }
        for inst in function.insts() {
            if let Some(Access { primitive, array: Some(at), .. }) = Access::of(inst) {
                let lends =
                    matches!(primitive.result, Operand::Ref(_)) && self.other_uses[inst.outs[0]];
                self.note(inst.args[at], Facts { lends, ..Facts::default() });
            }
        }
    }
}
