//! Writes a function again, with the primitives of unboxed arrays.

use super::families::Families;
use crate::passes::operands::{Access, Conversion, Literal, Operands, takes_over};
use crate::ssa::{Atom, End, FnId, Function, Inst, Label, Op, Program, Static, Table, Type, Var};

struct Rewrite<'a> {
    operands: Operands<'a>,
    families: &'a Families,
    out: Function,
    /// The number in each box that is made or read here.
    numbers: Table<Var, Option<Atom>>,
    /// Whether each of those is needed as an object. Otherwise it is not made.
    is_needed: Table<Var, bool>,
    /// What each result of an `Unbox` is instead.
    values: Table<Var, Atom>,
}

pub fn function(program: &Program, id: FnId, families: &Families) -> Function {
    let source = &program.functions[id];
    let mut out = source.clone();
    for var in source.vars.ids() {
        out.vars[var] = families.of_var(id, var).map_or(out.vars[var], Type::array_of);
    }
    for (at, result) in out.results.iter_mut().enumerate() {
        *result = families.of_result(id, at).map_or(*result, Type::array_of);
    }
    let mut rewrite = Rewrite {
        operands: Operands::new(program, source),
        families,
        out,
        numbers: source.vars.beside(None),
        is_needed: source.vars.beside(false),
        values: source.vars.ids().map(Atom::Var).collect(),
    };
    rewrite.find_needs(source);
    for label in source.order() {
        for mut inst in std::mem::take(&mut rewrite.out.blocks[label].insts) {
            rewrite.out.place = inst.place;
            rewrite.substitute(&mut inst.args);
            rewrite.inst(label, inst);
        }
        rewrite.end(label);
    }
    rewrite.drop_unread_literals();
    rewrite.out
}

impl Rewrite<'_> {
    fn item_type(&self, atom: Atom) -> Option<Type> {
        self.out.type_of(atom).item()
    }

    /// What `inst` does with an unboxed array, and the type of its items.
    fn access(&self, inst: &Inst) -> Option<(Access, Type)> {
        let access = Access::of(inst)?;
        let array =
            if access.gives_array() { Atom::Var(inst.outs[0]) } else { inst.args[access.array?] };
        Some((access, self.item_type(array)?))
    }

    fn find_needs(&mut self, source: &Function) {
        for block in source.blocks.values() {
            for inst in &block.insts {
                let item = self.access(inst).and_then(|it| it.0.item);
                let is_plain = |at: usize, arg: Atom| match inst.op {
                    Op::Unbox(ty) => self.operands.boxed_type(arg).is_none_or(|boxed| boxed == ty),
                    _ => matches!(inst.op, Op::Inc(..) | Op::Dec(_)) || item == Some(at),
                };
                let others = Vec::from_iter(
                    inst.args.iter().enumerate().filter(|it| !is_plain(it.0, *it.1)),
                );
                others
                    .into_iter()
                    .filter_map(|it| it.1.var())
                    .for_each(|var| self.is_needed[var] = true);
            }
            block
                .end
                .args()
                .iter()
                .filter_map(|arg| arg.var())
                .for_each(|var| self.is_needed[var] = true);
        }
    }

    fn substitute(&self, args: &mut [Atom]) {
        args.iter_mut().for_each(|arg| *arg = arg.var().map_or(*arg, |var| self.values[var]));
    }

    fn is_gone(&self, atom: Atom) -> bool {
        atom.var().is_some_and(|var| {
            self.is_needed.get(var) == Some(&false) && self.numbers[var].is_some()
        })
    }

    fn number(&mut self, at: Label, boxed: Atom, ty: Type) -> Atom {
        let known = boxed.var().and_then(|var| self.numbers[var]);
        match (boxed, self.operands.program.data.of(boxed)) {
            (Atom::Tagged(number), _) => Atom::Num(ty, number.into()),
            (_, Some(&Static::Boxed(_, bits))) => Atom::Num(ty, bits),
            _ => known.unwrap_or_else(|| self.out.compute(at, Op::Unbox(ty), vec![boxed], ty)),
        }
    }

    /// `atom`, for a place that takes over an array of `item`s, if it does. A literal is made now.
    fn given(&mut self, at: Label, atom: Atom, item: Option<Type>) -> Atom {
        let (Some(ty), Some(literal)) = (item, self.operands.literal(atom)) else { return atom };
        let items = Vec::from_iter(literal.items().iter().map(|&it| self.number(at, it, ty)));
        let mut make =
            |symbol, args| self.out.compute(at, Op::on_items(symbol, ty), args, ty.array_of());
        match literal {
            Literal::Repeated(count, _) => make("lean_mk_array", vec![count, items[0]]),
            Literal::Items(_) => {
                let empty = make(
                    "lean_mk_empty_array_with_capacity",
                    vec![Atom::Tagged(items.len() as u32)],
                );
                items
                    .into_iter()
                    .fold(empty, |array, item| make("lean_array_push", vec![array, item]))
            }
        }
    }

    fn pass(&mut self, at: Label, callee: FnId, args: &mut [Atom]) {
        for (arg, &param) in args.iter_mut().zip(self.operands.program.functions[callee].params()) {
            *arg = self.given(at, *arg, self.families.of_var(callee, param));
        }
    }

    /// A boxed copy of `atom`, if that is an unboxed array.
    fn boxed(&mut self, at: Label, atom: Atom) -> Option<Atom> {
        let op = Op::on_items("boxed", self.item_type(atom)?);
        Some(self.out.compute(at, op, vec![atom], Type::Object))
    }

    fn inst(&mut self, at: Label, mut inst: Inst) {
        let mut released = Vec::new();
        match inst.op {
            Op::Inc(..) | Op::Dec(_) if self.is_gone(inst.args[0]) => return,
            Op::Inc(..) | Op::Dec(_) => {}
            Op::Unbox(_) if self.is_gone(inst.args[0]) => {
                return self.values[inst.outs[0]] =
                    self.number(at, inst.args[0], self.out.vars[inst.outs[0]]);
            }
            Op::Box(_) => {
                self.numbers[inst.outs[0]] = Some(inst.args[0]);
                if !self.is_needed[inst.outs[0]] {
                    return;
                }
            }
            Op::Call(callee) => self.pass(at, callee, &mut inst.args),
            _ if let Some(Conversion { array, twin, .. }) = Conversion::of(&inst) => {
                match (self.item_type(array), twin) {
                    (None, _) => {}
                    (_, Some(twin)) => inst.op = Op::Primitive(twin),
                    (_, None) => {
                        self.out.run(at, Op::INC, vec![inst.args[0]]);
                        return self.values[inst.outs[0]] = inst.args[0];
                    }
                }
            }
            _ if let Some((access, ty)) = self.access(&inst) => {
                return self.on_array(at, inst, access, ty);
            }
            _ => {
                for place in 0..inst.args.len() {
                    let array = inst.args[place];
                    if let Some(boxed) = self.boxed(at, array) {
                        released.push(if takes_over(&inst, place) == Some(true) {
                            array
                        } else {
                            boxed
                        });
                        inst.args[place] = boxed;
                    }
                }
            }
        }
        self.out.blocks[at].insts.push(inst);
        released.into_iter().for_each(|it| self.out.run(at, Op::DEC, vec![it]));
    }

    fn on_array(&mut self, at: Label, mut inst: Inst, access: Access, ty: Type) {
        if let Some(place) = access.array.filter(|_| access.gives_array()) {
            inst.args[place] = self.given(at, inst.args[place], Some(ty));
        }
        if let Some(place) = access.item {
            let boxed = inst.args[place];
            inst.args[place] = self.number(at, boxed, ty);
            if access.owns(place) && !self.is_gone(boxed) {
                self.out.run(at, Op::DEC, vec![boxed]);
            }
        }
        inst.op = Op::Primitive(
            access.primitive.unboxed(ty).expect("each type of item has the same twins"),
        );
        if !access.gives_item() {
            return self.out.blocks[at].insts.push(inst);
        }
        let (item, number) = (inst.outs[0], self.out.compute(at, inst.op, inst.args, ty));
        self.numbers[item] = Some(number);
        if self.is_needed[item] {
            self.out.blocks[at].insts.push(Inst { op: Op::Box(ty), args: vec![number], ..inst });
        }
    }

    /// Keeps a constant that is now made afresh from being computed too.
    fn drop_unread_literals(&mut self) {
        let uses = self.out.uses(|_| true);
        let is_unread = |inst: &Inst| {
            matches!(inst.op, Op::Constant(_))
                && uses[inst.outs[0]] == 0
                && self.operands.literal(Atom::Var(inst.outs[0])).is_some()
        };
        self.out.blocks.values_mut().for_each(|block| block.insts.retain(|inst| !is_unread(inst)));
    }

    fn end(&mut self, at: Label) {
        let mut end = std::mem::take(&mut self.out.blocks[at].end);
        self.substitute(end.args_mut());
        match &mut end {
            End::Become(callee, args) => self.pass(at, *callee, args),
            End::Jump(target, args) => {
                for (arg, param) in args.iter_mut().zip(self.out.blocks[*target].params.clone()) {
                    *arg = self.given(at, *arg, self.out.vars[param].item());
                }
            }
            End::Return(results) => {
                for (place, result) in results.iter_mut().enumerate() {
                    let (array, item) = (*result, self.out.results[place].item());
                    *result = self.given(at, array, item);
                    if let Some(boxed) = item.is_none().then(|| self.boxed(at, array)).flatten() {
                        self.out.run(at, Op::DEC, vec![array]);
                        *result = boxed;
                    }
                }
            }
            _ => {}
        }
        self.out.blocks[at].end = end;
    }
}
