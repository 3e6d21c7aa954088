//! The quick copy of a body.
//!
//! After an exit, the general copy does not resume where the test failed, but at the last *checkpoint*: the position
//! after the last instruction that had an effect. It repeats the work since then. So many tests share one exit.
//! To keep checkpoints few, an `Inc` waits until the next effect, and often meets its `Dec` first.

use super::general::Way;
use super::survey::{Survey, Treatment};
use crate::primitive::{Operand, Primitive};
use crate::ssa::{
    Atom, Data, End, FnId, Function, Inst, Label, Op, Position, Program, Static, Table, Type, Var,
    always_fits,
};
use std::collections::HashMap;

/// The forms in which the quick copy has a value of the source.
#[derive(Clone, Copy)]
enum Value {
    Plain(Atom),
    Word(Atom),
    /// Both in its original form and as a word.
    Both(Atom, Atom),
}

struct Checkpoint {
    position: Position,
    /// The first variable of the output that is bound after the checkpoint.
    later: Var,
    exit: Option<Label>,
}

/// The end of a path: a block of the output that has no terminator yet, and the increments that it has put off.
#[derive(Clone)]
struct Path {
    at: Label,
    /// The index of the latest checkpoint in [`Quick::checkpoints`].
    checkpoint: usize,
    /// One entry for each increment of a reference count since the checkpoint that is not yet in the output.
    waiting: Vec<Atom>,
}

struct Quick<'a> {
    data: &'a Data,
    source: &'a Function,
    survey: &'a Survey,
    /// In the stress mode, the seed that makes tests fail at random.
    stress: Option<u32>,
    out: Function,
    values: Table<Var, Value>,
    /// The constants that are read once, at the start of the function.
    constants: HashMap<FnId, Atom>,
    checkpoints: Vec<Checkpoint>,
    path: Path,
}

/// Writes the entry test and the quick copy. Returns that function, and its exits by where the general copy resumes.
pub fn write(
    program: &Program,
    id: FnId,
    survey: &Survey,
    stress: Option<u32>,
) -> (Function, HashMap<Position, Vec<Way>>) {
    let source = &program.functions[id];
    let blank = Function::new(&source.name, source.role, Vec::new());
    let mut quick = Quick {
        data: &program.data,
        source,
        survey,
        stress,
        out: Function {
            vars: blank.vars,
            blocks: blank.blocks,
            modes: Vec::new(),
            ..source.clone()
        },
        values: source.vars.beside(Value::Plain(Atom::UNIT)),
        constants: HashMap::new(),
        checkpoints: Vec::new(),
        path: Path { at: Label::ENTRY, checkpoint: 0, waiting: Vec::new() },
    };
    let mut ways = HashMap::from([((Label::ENTRY, 0), vec![quick.head(program)])]);
    let mut incoming = source.blocks.beside(Vec::new());
    incoming[Label::ENTRY].push((quick.path.clone(), Vec::new()));
    for &label in &survey.order {
        if quick.enter(label, std::mem::take(&mut incoming[label])) {
            for (index, inst) in source.blocks[label].insts.iter().enumerate() {
                quick.inst(inst, (label, index + 1));
            }
            quick.end(&source.blocks[label].end, &mut incoming);
        }
    }
    for Checkpoint { position, later, exit } in std::mem::take(&mut quick.checkpoints) {
        let Some(exit) = exit else { continue };
        quick.path.at = exit;
        // A word that was computed after the checkpoint may not exist yet when the exit is taken.
        let atoms = survey.live(source, position).into_iter().map(|var| match quick.values[var] {
            Value::Both(atom, Atom::Var(made)) if made >= later => atom,
            value => quick.leaving(value),
        });
        ways.entry(position).or_default().push((exit, atoms.collect()));
    }
    (quick.out, ways)
}

impl Value {
    fn word(self) -> Option<Atom> {
        match self {
            Value::Word(word) | Value::Both(_, word) => Some(word),
            Value::Plain(Atom::Tagged(number)) => Some(Atom::Num(Type::USize, number.into())),
            Value::Plain(_) => None,
        }
    }
}

/// Whether the general copy may repeat `op` after an exit, and nothing needs undoing if it does not.
fn is_repeatable(op: &Op, result: Option<Type>) -> bool {
    match op {
        Op::Field(_)
        | Op::Scalar(_)
        | Op::Parts(..)
        | Op::Is { .. }
        | Op::AllOdd
        | Op::Unbox(_) => true,
        Op::Constant(_) | Op::Initialized(_) | Op::Box(Type::U8 | Type::U16) => true,
        Op::Primitive(primitive) => {
            let owns = matches!(primitive.result, Operand::Own(_)) && result != Some(Type::Tagged);
            primitive.only_reads() && !owns
        }
        _ => false,
    }
}

impl Quick<'_> {
    /// Writes the entry test, which checks the parameters and constants, and then reads the constants. Returns the exit
    /// that is taken if the test fails.
    fn head(&mut self, program: &Program) -> Way {
        let (source, survey) = (self.source, self.survey);
        for (&param, &mode) in source.params().iter().zip(&source.modes) {
            self.values[param] = Value::Plain(self.out.new_param(source.vars[param], mode));
        }
        let given = |this: &mut Self, var: Var| this.plain(this.values[var]);
        let all = survey
            .live(source, (Label::ENTRY, 0))
            .into_iter()
            .map(|var| given(self, var))
            .collect();
        let numbers: Vec<_> =
            source.params().iter().copied().filter(|&it| survey.numbers[it]).collect();
        let args: Vec<_> = numbers.iter().map(|&var| given(self, var)).collect();
        let is_ready = self.compute(Op::Ready(survey.constants.clone()), args.clone(), Type::U8);
        let (no, yes) = self.out.branch(Label::ENTRY, is_ready);
        self.out.run(no, Op::Rare, Vec::new());
        self.path.at = yes;
        for (param, arg) in numbers.into_iter().zip(args) {
            let word = self.compute(Op::Untag, vec![arg], source.vars[param].untagged());
            self.values[param] = if survey.changing[param] && !survey.examined[param] {
                Value::Word(word)
            } else {
                Value::Both(arg, word)
            };
        }
        for &id in &survey.constants {
            let value =
                self.compute(Op::Constant(id), Vec::new(), program.functions[id].results[0]);
            self.constants.insert(id, value);
        }
        self.path.at = self.out.new_block();
        self.out.blocks[yes].end = End::Jump(self.path.at, Vec::new());
        self.checkpoint((Label::ENTRY, 0));
        self.fail_at_random();
        // With room to grow, an addition to a counter needs no test of its own. Then LLVM can do without the branch around it.
        for &counter in &survey.counters {
            if let Some(word) = self.values[counter].word() {
                self.test(Op::primitive("nat.can_grow"), vec![word]);
            }
        }
        (no, all)
    }

    fn compute(&mut self, op: Op, args: Vec<Atom>, ty: Type) -> Atom {
        self.out.compute(self.path.at, op, args, ty)
    }

    fn value(&self, atom: Atom) -> Value {
        atom.var().map_or(Value::Plain(atom), |var| self.values[var])
    }

    fn plain(&mut self, value: Value) -> Atom {
        match value {
            Value::Plain(atom) | Value::Both(atom, _) => atom,
            Value::Word(word) => self.compute(Op::Tag, vec![word], self.out.type_of(word).tagged()),
        }
    }

    /// The form in which `value` goes to an exit or to the next iteration. Tagging the word again frees a register, and
    /// shows that the next iteration need not test it. A parameter is passed on as it came, so that it visibly does not
    /// change.
    fn leaving(&mut self, value: Value) -> Atom {
        match value {
            Value::Both(Atom::Var(var), word) if !self.out.params().contains(&var) => {
                self.plain(Value::Word(word))
            }
            _ => self.plain(value),
        }
    }

    fn all_plain(&mut self, atoms: &[Atom]) -> Vec<Atom> {
        atoms.iter().map(|&atom| self.plain(self.value(atom))).collect()
    }

    fn checkpoint(&mut self, position: Position) {
        self.path.checkpoint = self.checkpoints.len();
        self.checkpoints.push(Checkpoint { position, later: self.out.vars.next(), exit: None });
    }

    /// Emits the increments that were put off. This counts as an effect.
    fn pay(&mut self) {
        for atom in std::mem::take(&mut self.path.waiting) {
            self.out.run(self.path.at, Op::INC, vec![atom]);
        }
    }

    /// Ends `from` with a jump to the exit of the present checkpoint.
    fn exit(&mut self, from: Label) {
        let exit = &mut self.checkpoints[self.path.checkpoint].exit;
        self.out.blocks[from].end =
            End::Jump(*exit.get_or_insert_with(|| self.out.new_block()), Vec::new());
    }

    /// Goes on if this test passes, and else exits.
    fn require(&mut self, test: Op, args: Vec<Atom>) {
        self.fail_at_random();
        self.test(test, args);
    }

    /// In the stress mode, sometimes exits as if a test had failed here.
    fn fail_at_random(&mut self) {
        if let Some(seed) = self.stress {
            self.test(Op::Chance(seed), Vec::new());
        }
    }

    fn test(&mut self, test: Op, args: Vec<Atom>) {
        let holds = self.compute(test, args, Type::U8);
        let (no, yes) = self.out.branch(self.path.at, holds);
        self.out.run(no, Op::Rare, Vec::new());
        self.exit(no);
        self.path.at = yes;
    }

    /// Makes a word of `var`, which has just been bound, if it will be used as one.
    fn narrow(&mut self, var: Var) {
        if let (true, Value::Plain(atom @ Atom::Var(_))) =
            (self.survey.numbers[var], self.values[var])
        {
            self.require(Op::AllOdd, vec![atom]);
            self.values[var] = Value::Both(
                atom,
                self.compute(Op::Untag, vec![atom], self.source.vars[var].untagged()),
            );
        }
    }

    /// Continues at the start of a block of the source. False if the quick copy does not have it.
    fn enter(&mut self, label: Label, mut paths: Vec<(Path, Vec<Value>)>) -> bool {
        let treatment = self.survey.treatment[label];
        if paths.is_empty() || treatment == Treatment::Rare {
            for (path, _) in paths {
                self.path = path;
                self.out.run(self.path.at, Op::Rare, Vec::new());
                self.exit(self.path.at);
            }
            return false;
        }
        let params =
            if label == Label::ENTRY { &[] } else { &self.source.blocks[label].params[..] };
        let first = paths[0].0.clone();
        let agree =
            |path: &Path| (path.checkpoint, &path.waiting) == (first.checkpoint, &first.waiting);
        // Where the paths give a parameter different objects, the references move to new names. An exit to an earlier
        // checkpoint, or an increment that waits, would still use the old ones.
        let object = |arg: Value| match arg {
            Value::Plain(atom) => self.out.is_counted(atom).then_some(atom),
            _ => None,
        };
        let objects = |args: &[Value]| Vec::from_iter(args.iter().copied().map(object));
        let goes_on = treatment == Treatment::Copy
            && paths
                .iter()
                .all(|(path, args)| agree(path) && objects(args) == objects(&paths[0].1));
        let are_words = |at: usize| paths.iter().all(|(_, args)| args[at].word().is_some());
        let is_number = |param: Var| self.survey.numbers[param] && !self.survey.examined[param];
        let words: Vec<_> =
            (0..params.len()).map(|at| is_number(params[at]) && are_words(at)).collect();
        let join =
            if paths.len() == 1 && params.is_empty() { first.at } else { self.out.new_block() };
        for (path, args) in paths.drain(..) {
            self.path = path;
            if !goes_on {
                self.pay();
            }
            let pass = |(arg, &is_word): (Value, _)| {
                arg.word().filter(|_| is_word).unwrap_or_else(|| self.plain(arg))
            };
            let args = args.into_iter().zip(&words).map(pass).collect();
            if self.path.at != join {
                self.out.blocks[self.path.at].end = End::Jump(join, args);
            }
        }
        self.path.at = join;
        for (&param, is_word) in params.iter().zip(words) {
            self.values[param] = match is_word {
                true => {
                    Value::Word(self.out.new_block_param(join, self.source.vars[param].untagged()))
                }
                false => Value::Plain(self.out.new_block_param(join, self.source.vars[param])),
            };
        }
        if !goes_on {
            self.checkpoint((label, 0));
        }
        match treatment {
            Treatment::Copy => params.iter().for_each(|&param| self.narrow(param)),
            _ => self.exit(join),
        }
        treatment == Treatment::Copy
    }

    /// `after` is the position that follows `inst`.
    fn inst(&mut self, inst: &Inst, after: Position) {
        self.out.place = inst.place;
        let subject = inst.args.first().map(|&arg| self.value(arg));
        match (&inst.op, subject) {
            (Op::Inc(..) | Op::Dec(_) | Op::Uncounted, Some(Value::Word(_) | Value::Both(..))) => {}
            (Op::AllOdd, _) if inst.args.iter().all(|&arg| self.value(arg).word().is_some()) => {
                self.values[inst.outs[0]] = Value::Plain(Atom::Num(Type::U8, 1));
            }
            (&Op::Inc(count @ ..8, _), Some(Value::Plain(atom))) => {
                self.path.waiting.extend(std::iter::repeat_n(atom, count as usize));
            }
            (Op::Dec(_), Some(Value::Plain(atom)))
                if let Some(at) = self.path.waiting.iter().position(|&it| it == atom) =>
            {
                self.path.waiting.remove(at);
            }
            (Op::Constant(id), _) if let Some(&value) = self.constants.get(id) => {
                self.values[inst.outs[0]] = Value::Plain(value);
                self.narrow(inst.outs[0]);
            }
            (Op::OnLimbs(_) | Op::Convert, _) if let Some(value) = self.on_digits(inst) => {
                self.values[inst.outs[0]] = value;
            }
            (&Op::Primitive(primitive), _)
                if let Some(twin) = self.twin(primitive, inst)
                    && let Some(args) = self.operands(twin, &inst.args) =>
            {
                self.on_words(primitive, twin, args, inst.outs[0], after);
            }
            _ => {
                let args = self.all_plain(&inst.args);
                let types: Vec<_> = inst.outs.iter().map(|&var| self.source.vars[var]).collect();
                self.bind(inst.op.clone(), args, &inst.outs, &types, after);
                // A variable may hold a number on one path and an object on another.
                if !matches!(
                    inst.op,
                    Op::Alloc(_) | Op::Array | Op::Reuse { .. } | Op::Closure { .. }
                ) {
                    inst.outs.iter().for_each(|&var| self.narrow(var));
                }
            }
        }
    }

    /// Appends an instruction, whose results are the source's `outs`.
    fn bind(&mut self, op: Op, args: Vec<Atom>, outs: &[Var], types: &[Type], after: Position) {
        let has_effect = !is_repeatable(&op, types.first().copied());
        if has_effect {
            self.pay();
        }
        let results = self.out.compute_all(self.path.at, op, args, types);
        outs.iter().zip(results).for_each(|(&var, result)| self.values[var] = Value::Plain(result));
        if has_effect {
            self.checkpoint(after);
        }
    }

    /// Appends an operation whose result may not fit, and an exit for that case.
    fn attempt(&mut self, op: Op, args: Vec<Atom>, ty: Type) -> Atom {
        let is_sure = always_fits(&self.out, self.data, &op, &args, ty);
        let result = self.compute(op, args, ty);
        if !is_sure {
            self.require(Op::Fits, vec![result]);
        }
        result
    }

    /// The result of an instruction on limbs, if it can be computed on bare digits.
    fn on_digits(&mut self, inst: &Inst) -> Option<Value> {
        let (out, ty) = (inst.outs[0], self.source.vars[inst.outs[0]]);
        let operand = |&arg: &Atom| match self.value(arg) {
            Value::Word(word) | Value::Both(_, word)
                if inst.op == Op::Convert || self.source.type_of(arg).is_limbs() =>
            {
                Some(word)
            }
            Value::Plain(atom) if !self.source.type_of(arg).is_limbs() => Some(atom),
            _ => None,
        };
        let args = inst.args.iter().map(operand).collect::<Option<Vec<_>>>()?;
        let op = match inst.op {
            Op::OnLimbs(primitive) if ty.is_scalar() => {
                return Some(Value::Plain(self.compute(Op::OnDigits(primitive), args, ty)));
            }
            Op::OnLimbs(primitive) => Op::OnDigits(primitive),
            _ if ty.is_limbs() || (self.survey.numbers[out] && !self.survey.examined[out]) => {
                Op::Resize
            }
            _ => return None,
        };
        Some(Value::Word(self.attempt(op, args, ty.untagged())))
    }

    fn twin(&self, primitive: &Primitive, inst: &Inst) -> Option<&'static Primitive> {
        // A literal may be `none`, or stand in while an element is taken out. Then an object is overwritten.
        let is_narrow = |&arg: &Atom| match arg {
            Atom::Var(var) => self.value(arg).word().is_some() || self.survey.narrow[var],
            Atom::Tagged(_) => !self.survey.has_elements || inst.op.indexing().is_none(),
            _ => false,
        };
        let on_indices = primitive.on_indices().filter(|_| self.survey.indices[inst.outs[0]]);
        let on_numbers = primitive.on_numbers().filter(|_| inst.args.last().is_some_and(is_narrow));
        let is_record = |arg: &Atom| arg.var().is_some_and(|var| self.survey.records[var]);
        let on_objects = primitive.on_objects().filter(|_| inst.args.last().is_some_and(is_record));
        on_indices.or(on_numbers).or(on_objects).or_else(|| primitive.on_words())
    }

    /// The arguments for `twin`, the variant of a primitive on machine words. `None` if a number among them is not a
    /// word.
    fn operands(&mut self, twin: &Primitive, args: &[Atom]) -> Option<Vec<Atom>> {
        let operand = |(param, &arg): (&Operand, _)| match param {
            Operand::Small if let Some(Static::Negative(_)) = self.data.of(arg) => {
                Some(self.compute(Op::Untag, vec![arg], Type::USize))
            }
            Operand::Small if matches!(self.data.of(arg), Some(Static::Nat(it)) if it.bits() < 64) => {
                Some(self.attempt(Op::Resize, vec![arg], Type::USize))
            }
            Operand::Small => self.value(arg).word(),
            _ => Some(self.plain(self.value(arg))),
        };
        twin.params().iter().zip(args).map(operand).collect()
    }

    fn on_words(
        &mut self,
        primitive: &Primitive,
        twin: &'static Primitive,
        args: Vec<Atom>,
        out: Var,
        after: Position,
    ) {
        if let Some(condition) = twin.condition() {
            // The guard may read a reference count, so the counts must be up to date.
            if !twin.only_reads() && !self.path.waiting.is_empty() {
                self.pay();
                self.checkpoint((after.0, after.1 - 1));
            }
            self.require(Op::Primitive(condition), args.clone());
        }
        let ty = twin.result.scalar().unwrap_or(self.source.vars[out]);
        self.bind(Op::Primitive(twin), args, &[out], &[ty], after);
        let result = self.plain(self.values[out]);
        if twin.result == Operand::Wide {
            self.require(Op::Fits, vec![result]);
        }
        match twin.result {
            Operand::Small | Operand::Wide => self.values[out] = Value::Word(result),
            _ => self.narrow(out),
        }
        // The twin may return a borrowed result where the primitive returned an owned one.
        if let (Operand::Own(_), Operand::Ref(_), Value::Plain(_)) =
            (primitive.result, twin.result, self.values[out])
        {
            self.path.waiting.push(result);
        }
    }

    fn end(&mut self, end: &End, incoming: &mut Table<Label, Vec<(Path, Vec<Value>)>>) {
        let mut end = end.clone();
        if let End::Jump(target, args) = &end {
            let args = args.iter().map(|&arg| self.value(arg)).collect();
            return incoming[*target].push((self.path.clone(), args));
        }
        if let End::Switch(switch) = &mut end {
            if let Value::Plain(Atom::Num(_, number)) = self.value(switch.on)
                && let Some(arm) = switch.arms.iter().find(|arm| u64::from(arm.0.tag) == number)
            {
                return incoming[arm.1].push((self.path.clone(), Vec::new()));
            }
            for arm in switch.arms.iter_mut().map(|arm| &mut arm.1).chain(&mut switch.default) {
                let at = self.out.new_block();
                incoming[std::mem::replace(arm, at)]
                    .push((Path { at, ..self.path.clone() }, Vec::new()));
            }
        } else {
            self.pay();
        }
        let turns = matches!(end, End::Become(..));
        for arg in end.args_mut() {
            *arg =
                if turns { self.leaving(self.value(*arg)) } else { self.plain(self.value(*arg)) };
        }
        self.out.blocks[self.path.at].end = end;
    }
}
