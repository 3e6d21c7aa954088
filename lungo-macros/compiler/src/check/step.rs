//! What each instruction needs, and what it does to the state.

use super::fault::Fault;
use super::state::{Account, Evidence, Keeper, Life, Sort, State};
use crate::primitive::{Kind, Operand, Primitive};
use crate::ssa::{
    Atom, End, Function, Guard, Inst, Label, Mode, Op, Program, Slot, Static, Table, Type, Var,
    always_fits,
};
use lungo_ir::code::Ctor;

type Check = Result<(), Fault>;

/// The largest object whose header gives its size.
const MAX_SMALL: u32 = 512;

pub struct Step<'a> {
    program: &'a Program,
    function: &'a Function,
    /// The instruction that binds each variable seen so far.
    binders: Table<Var, Option<&'a Inst>>,
    /// The primitive that has just answered true, until the next instruction.
    passed: Option<&'a Inst>,
}

fn is_tagged(ty: Type) -> bool {
    matches!(ty, Type::Tagged | Type::Erased | Type::Void)
}

/// Whether an object that passes `Is` has all its bytes where `ctor` says, at both word sizes. A header
/// gives the tag, the number of fields and the size, but that is rounded up to a multiple of eight.
fn identifies(ctor: Ctor, padding: bool) -> bool {
    [4, 8].into_iter().all(|word| {
        let size = 8 + ctor.objects * word + ctor.scalar_bytes;
        ctor.usizes == 0 && size <= MAX_SMALL && (padding || size.is_multiple_of(8))
    })
}

fn is_within(slot: Slot, ctor: Ctor) -> bool {
    match slot.ty.fixed_size() {
        Some(size) => {
            slot.words == ctor.objects + ctor.usizes && slot.offset + size <= ctor.scalar_bytes
        }
        None => {
            slot.offset == 0 && (ctor.objects..ctor.objects + ctor.usizes).contains(&slot.words)
        }
    }
}

/// Whether `slots` are all the scalars of `ctor`, in order.
fn covers(slots: &[Slot], ctor: Ctor) -> bool {
    let next = |offset: u32, slot: &Slot| {
        (slot.offset == offset && is_within(*slot, ctor)).then_some(offset + slot.ty.fixed_size()?)
    };
    ctor.usizes == 0 && slots.iter().try_fold(0, next) == Some(ctor.scalar_bytes)
}

/// Requires that `atom` can be read.
fn read(state: &State, atom: Atom) -> Check {
    match atom {
        Atom::Var(_) if state.account(atom).sort != Sort::Value => Err(Fault::WrongSort(atom)),
        Atom::Var(var) if !state.is_alive(var) => Err(Fault::Dead(var)),
        _ => Ok(()),
    }
}

/// Lean reads through `atom`, so it is a pointer.
fn dereference(state: &mut State, atom: Atom) -> Check {
    state.learn(atom, Evidence::Pointer);
    read(state, atom)
}

fn retain(state: &mut State, atom: Atom, count: u32) -> Check {
    read(state, atom)?;
    let account = state.account(atom);
    if let Atom::Var(var) = atom
        && account.life != Life::Uncounted
    {
        let held = account.held.checked_add(count).ok_or(Fault::Leaked(var))?;
        state.update(var, Account { held, is_new: false, ..account });
    }
    Ok(())
}

/// One reference to `atom` is given up. In place of a token or a chain there may be `box(0)`.
fn give(state: &mut State, atom: Atom, sort: Sort) -> Check {
    let account = state.account(atom);
    match atom {
        _ if sort != Sort::Value && atom == Atom::UNIT => Ok(()),
        _ if account.sort != sort => Err(Fault::WrongSort(atom)),
        Atom::Var(var) if account.life != Life::Uncounted => {
            let held = account.held.checked_sub(1).ok_or(Fault::NotHeld(var))?;
            state.update(var, Account { held, is_new: false, ..account });
            Ok(())
        }
        _ => Ok(()),
    }
}

fn need_small(state: &State, atom: Atom) -> Check {
    if state.is_small(atom) { Ok(()) } else { Err(Fault::NotSmall(atom)) }
}

/// `args` go into the object `container`.
fn store(state: &mut State, args: &[Atom], container: Var) -> Check {
    for &arg in args {
        give(state, arg, Sort::Value)?;
        if let Atom::Var(var) = arg {
            state.add_keeper(var, Keeper::One(container));
        }
    }
    Ok(())
}

/// Passes `args` to a call. The callee may release its owned arguments before it reads its borrowed ones. A chain only
/// grows.
fn pass(state: &mut State, args: &[Atom], param: impl Fn(usize) -> (Type, Mode)) -> Check {
    for (index, &arg) in args.iter().enumerate() {
        match param(index) {
            (ty, _) if is_tagged(ty) => read(state, arg).map(|()| state.learn_uncounted(arg))?,
            (_, Mode::Own) => give(state, arg, Sort::Value)?,
            (_, Mode::Lent | Mode::Chain) => {}
        }
    }
    for (index, &arg) in args.iter().enumerate() {
        if param(index).1 == Mode::Lent {
            read(state, arg)?;
        }
    }
    let ends = (0..args.len()).filter(|&index| param(index).1 == Mode::Chain);
    ends.zip(chain_ends()).try_for_each(|(index, end)| give(state, args[index], end))
}

/// The ends of each chain come in this order.
fn chain_ends() -> impl Iterator<Item = Sort> {
    [Sort::First, Sort::Last].into_iter().cycle()
}

fn keep_guards(state: &State, guards: &[Guard], atoms: &[Atom]) -> Check {
    for &Guard { tag, cases, word } in guards {
        if cases & !state.uncounted_cases(atoms[tag], atoms[word]) != 0 {
            return Err(Fault::Unguarded(atoms[word]));
        }
    }
    Ok(())
}

fn assume_guards(state: &mut State, guards: &[Guard], vars: &[Var]) {
    for guard in guards {
        state.add_guard(vars[guard.tag], vars[guard.word], guard.cases);
    }
}

fn call(state: &mut State, callee: &Function, args: &[Atom]) -> Check {
    keep_guards(state, &callee.param_guards, args)?;
    let params = callee.params();
    pass(state, args, |index| (callee.vars[params[index]], callee.modes[index]))
}

impl<'a> Step<'a> {
    pub fn new(program: &'a Program, function: &'a Function) -> Self {
        Step { program, function, binders: function.vars.beside(None), passed: None }
    }

    fn bind(&self, state: &mut State, var: Var, account: Account, evidence: Evidence) {
        let ty = self.function.vars[var];
        state.bind(
            var,
            if ty.is_scalar() || is_tagged(ty) { Account::UNCOUNTED } else { account },
            evidence,
        );
    }

    fn bind_all(&self, state: &mut State, vars: &[Var], account: Account) {
        for &var in vars {
            self.bind(state, var, account, Evidence::Nothing);
        }
    }

    /// Binds `var` as borrowed from `parent`. With `inherits`, `var` is immortal if `parent` is.
    fn bind_borrowed(&self, state: &mut State, var: Var, parent: Atom, inherits: bool) {
        let life =
            state.account(parent).life.min(if inherits { Life::Uncounted } else { Life::Lent });
        self.bind(state, var, Account { life, ..Account::BORROWED }, Evidence::Nothing);
        if let Atom::Var(parent) = parent {
            state.add_keeper(var, Keeper::One(state.owner(parent)));
        }
    }

    pub fn enter(&self, state: &mut State) {
        let mut ends = chain_ends();
        for (&param, mode) in self.function.params().iter().zip(&self.function.modes) {
            let account = match mode {
                Mode::Own => Account::OWNED,
                Mode::Lent => Account::LENT,
                Mode::Chain => {
                    Account { sort: ends.next().unwrap_or(Sort::Last), ..Account::OWNED }
                }
            };
            self.bind(state, param, account, Evidence::Nothing);
        }
        assume_guards(state, &self.function.param_guards, self.function.params());
    }

    fn evidence(&self, state: &State, atom: Atom) -> Evidence {
        match (atom, self.program.data.of(atom)) {
            (Atom::Var(var), _) => state.evidence(var),
            (_, Some(Static::Ctor { ctor, .. })) => Evidence::Layout(*ctor),
            (
                _,
                Some(Static::Str(_) | Static::Bytes(_) | Static::Closure { .. } | Static::Array(_)),
            ) => Evidence::Pointer,
            _ => Evidence::Nothing,
        }
    }

    fn need_kind(&self, state: &State, atom: Atom, kind: Kind) -> Check {
        let unknown = kind == Kind::Pointer && self.evidence(state, atom) == Evidence::Nothing;
        if unknown { Err(Fault::NoPointer(atom)) } else { Ok(()) }
    }

    fn need_layout(&self, state: &State, atom: Atom, fits: impl Fn(Ctor) -> bool) -> Check {
        match self.evidence(state, atom) {
            Evidence::Layout(ctor) if fits(ctor) => Ok(()),
            Evidence::Layouts => Ok(()),
            _ => Err(Fault::NoLayout(atom)),
        }
    }

    fn binder(&self, atom: Atom) -> Option<&'a Inst> {
        self.binders[atom.var()?]
    }

    fn need_field(&self, atom: Atom, parent: Atom, index: u32) -> Check {
        let is_it = match (self.binder(atom), self.program.data.of(parent)) {
            (Some(Inst { op: Op::Field(read), args, .. }), _) => {
                *read == index && args[0] == parent
            }
            (Some(Inst { op: Op::Parts(ctor, _), args, outs, .. }), _) => {
                index < ctor.objects && Atom::Var(outs[index as usize]) == atom && args[0] == parent
            }
            (_, Some(Static::Ctor { fields, .. })) => fields.get(index as usize) == Some(&atom),
            _ => false,
        };
        if is_it { Ok(()) } else { Err(Fault::NotTheField(atom)) }
    }

    /// Trades the first of `args` for the others, which are its `taken` fields.
    fn take_fields(&self, state: &mut State, args: &[Atom], taken: &[u32]) -> Check {
        for (&field, &index) in args[1..].iter().zip(taken) {
            self.need_field(field, args[0], index)?;
            retain(state, field, 1)?;
        }
        give(state, args[0], Sort::Value)
    }

    fn made(&self, state: &mut State, out: Var, fields: &[Atom], evidence: Evidence) -> Check {
        store(state, fields, out)?;
        state.bind(out, Account { is_new: true, ..Account::OWNED }, evidence);
        Ok(())
    }

    fn primitive(
        &self,
        state: &mut State,
        primitive: &Primitive,
        args: &[Atom],
        out: Var,
    ) -> Check {
        let params = primitive.params();
        pass(state, args, |index| {
            (Type::TObject, Mode::of(matches!(params[index], Operand::Ref(_))))
        })?;
        for (param, &arg) in params.iter().zip(args) {
            if param.kind() == Some(Kind::Pointer) {
                state.learn(arg, Evidence::Pointer);
            } else if *param == Operand::Small {
                need_small(state, arg)?;
            }
        }
        match (primitive.result, primitive.lender()) {
            (Operand::Ref(_), Some(lender)) => self.bind_borrowed(state, out, args[lender], false),
            // It is one of the lent arguments, or part of one.
            (Operand::Ref(_), None) => {
                self.bind(state, out, Account::BORROWED, Evidence::Nothing);
                let lenders = args.iter().filter_map(|arg| Some(vec![state.owner(arg.var()?)]));
                state.add_keeper(out, Keeper::Each(lenders.collect()));
            }
            _ => self.bind(state, out, Account::OWNED, Evidence::Nothing),
        }
        if primitive.result.kind() == Some(Kind::Pointer) {
            state.learn(Atom::Var(out), Evidence::Pointer);
        } else if primitive.result == Operand::Small {
            state.learn_small(Atom::Var(out));
        }
        Ok(())
    }

    pub fn inst(&mut self, state: &mut State, inst: &'a Inst) -> Check {
        let (args, outs) = (&inst.args[..], &inst.outs[..]);
        for &out in outs {
            self.binders[out] = Some(inst);
        }
        let passed = self.passed.take();
        if let Op::Primitive(primitive) = inst.op
            && let Some(test) = primitive.condition()
            && passed.is_none_or(|passed| passed.op != Op::Primitive(test) || passed.args != args)
        {
            return Err(Fault::Untested);
        }
        match &inst.op {
            Op::Alloc(ctor) => self.made(state, outs[0], args, Evidence::Layout(*ctor))?,
            Op::Closure { .. } | Op::Array => self.made(state, outs[0], args, Evidence::Pointer)?,
            Op::Open { taken, .. } => {
                dereference(state, args[0])?;
                self.take_fields(state, args, taken)?;
                state.bind(
                    outs[0],
                    Account { sort: Sort::Token, ..Account::OWNED },
                    Evidence::Nothing,
                );
            }
            Op::Reuse { ctor, kept, .. } => {
                for &index in kept {
                    let field = args[1 + index as usize];
                    let open =
                        self.binder(args[0]).filter(|binder| matches!(binder.op, Op::Open { .. }));
                    self.need_field(field, open.ok_or(Fault::NotTheField(field))?.args[0], index)?;
                }
                give(state, args[0], Sort::Token)?;
                self.made(state, outs[0], &args[1..], Evidence::Layout(*ctor))?;
            }
            Op::Del => give(state, args[0], Sort::Token)?,
            Op::Release { taken, layout } => {
                self.need_kind(state, args[0], Kind::Pointer)?;
                if let Some(layout) = layout {
                    self.need_layout(state, args[0], |known| known == *layout)?;
                }
                self.take_fields(state, args, taken)?;
            }
            Op::Parts(ctor, slots) => {
                read(state, args[0])?;
                covers(slots, *ctor).then_some(()).ok_or(Fault::NoLayout(args[0]))?;
                self.need_layout(state, args[0], |known| known == *ctor)?;
                outs.iter().for_each(|&out| self.bind_borrowed(state, out, args[0], true));
            }
            Op::Extend(hole) => {
                let fields = match self.binder(args[2]) {
                    Some(Inst { op: Op::Alloc(_), args, .. }) => &args[..],
                    Some(Inst { op: Op::Reuse { .. }, args, .. }) => &args[1..],
                    _ => &[],
                };
                if !state.account(args[2]).is_new || fields.get(*hole as usize) != Some(&Atom::UNIT)
                {
                    return Err(Fault::NotExclusive(args[2]));
                }
                pass(state, args, |index| {
                    (Type::TObject, if index < 2 { Mode::Chain } else { Mode::Own })
                })?;
                for (&out, sort) in outs.iter().zip(chain_ends()) {
                    self.bind(state, out, Account { sort, ..Account::OWNED }, Evidence::Nothing);
                }
                args[2]
                    .var()
                    .into_iter()
                    .for_each(|object| state.add_keeper(object, Keeper::One(outs[0])));
            }
            Op::Finish(_) => {
                pass(state, args, |index| {
                    (Type::TObject, if index < 2 { Mode::Chain } else { Mode::Own })
                })?;
                self.bind_all(state, outs, Account::OWNED);
            }
            Op::Field(_) | Op::Scalar(_) | Op::IsShared => {
                dereference(state, args[0])?;
                self.bind_borrowed(state, outs[0], args[0], true);
            }
            Op::SetScalar(slot) if state.account(args[0]).is_new => {
                self.need_layout(state, args[0], |known| is_within(*slot, known))?;
            }
            Op::SetScalar(_) => return Err(Fault::NotExclusive(args[0])),
            Op::SetField(_) | Op::SetTag(_) => return Err(Fault::RawUpdate),
            Op::Untag | Op::Tag => {
                if !matches!(self.program.data.of(args[0]), Some(Static::Negative(_))) {
                    need_small(state, args[0])?;
                }
                self.bind_all(state, outs, Account::UNCOUNTED);
                state.learn_small(Atom::Var(outs[0]));
            }
            Op::OnDigits(_) | Op::Resize => {
                for &arg in args {
                    let ty = self.function.type_of(arg);
                    if matches!(ty, Type::Digits(_)) || (ty == Type::USize && inst.op == Op::Resize)
                    {
                        need_small(state, arg)?;
                    }
                    read(state, arg)?;
                }
                self.bind_all(state, outs, Account::UNCOUNTED);
                if always_fits(
                    self.function,
                    &self.program.data,
                    &inst.op,
                    args,
                    self.function.vars[outs[0]],
                ) {
                    state.learn_small(Atom::Var(outs[0]));
                }
            }
            Op::Rare => {}
            Op::Box(Type::Record(_)) => {
                let evidence = self.evidence(state, args[0]);
                store(state, args, outs[0])?;
                state.bind(outs[0], Account::OWNED, evidence);
            }
            Op::Box(Type::Records(_)) | Op::Unbox(Type::Records(_)) => {
                // A value that is no array stays as it is.
                let evidence = self.evidence(state, args[0]).common(Evidence::Pointer);
                give(state, args[0], Sort::Value)?;
                state.bind(outs[0], Account::OWNED, evidence);
            }
            Op::Is { .. } | Op::AllOdd | Op::Ready(_) | Op::Fits | Op::Chance(_) | Op::Unbox(_) => {
                args.iter().try_for_each(|&arg| read(state, arg))?;
                if let Op::Unbox(Type::U8 | Type::U16) = inst.op {
                    state.learn_uncounted(args[0]);
                }
                self.bind_all(state, outs, Account::UNCOUNTED);
            }
            Op::Inc(count, kind) => {
                self.need_kind(state, args[0], *kind)?;
                retain(state, args[0], *count)?;
            }
            Op::Dec(kind) => {
                self.need_kind(state, args[0], *kind)?;
                give(state, args[0], Sort::Value)?;
            }
            Op::Uncounted => state.learn_uncounted(args[0]),
            Op::Box(Type::U8 | Type::U16) | Op::Constant(_) | Op::Initialized(_) => {
                self.bind_all(state, outs, Account::UNCOUNTED);
            }
            Op::Box(_) | Op::Initialize(_) | Op::Captures | Op::Apply => {
                args.iter().try_for_each(|&arg| give(state, arg, Sort::Value))?;
                self.bind_all(state, outs, Account::OWNED);
            }
            Op::Call(callee) => {
                let callee = &self.program.functions[*callee];
                call(state, callee, args)?;
                for (&out, &ty) in outs.iter().zip(&callee.results) {
                    let account = if is_tagged(ty) { Account::UNCOUNTED } else { Account::OWNED };
                    self.bind(state, out, account, Evidence::Nothing);
                }
                assume_guards(state, &callee.result_guards, outs);
            }
            Op::Primitive(primitive) => self.primitive(state, primitive, args, outs[0])?,
            Op::OnLimbs(_) | Op::Convert => {
                args.iter().try_for_each(|&arg| read(state, arg))?;
                self.bind_all(state, outs, Account::OWNED);
            }
            Op::Foreign(id) => {
                let params = &self.program.foreign[id].0;
                pass(state, args, |index| {
                    (params[index].ty.into(), Mode::of(params[index].borrowed))
                })?;
                self.bind_all(state, outs, Account::OWNED);
            }
        }
        Ok(())
    }

    pub fn end(&mut self, state: &mut State, end: &End) -> Check {
        self.passed = None;
        let function = self.function;
        match end {
            End::Jump(target, args) => {
                for (&param, &arg) in function.blocks[*target].params.iter().zip(args) {
                    if is_tagged(function.vars[param]) {
                        state.learn_uncounted(arg);
                    }
                }
                Ok(())
            }
            End::Switch(switch) => read(state, switch.on),
            End::Return(args) => {
                keep_guards(state, &function.result_guards, args)?;
                pass(state, args, |index| (function.results[index], Mode::Own))?;
                state.only_holds(&[])
            }
            End::Become(callee, args) => {
                call(state, &self.program.functions[*callee], args)?;
                state.only_holds(&[])
            }
            End::Unreachable => Ok(()),
        }
    }

    /// What is learnt by taking the arm at `index` of the switch that ends `from`.
    pub fn arm(&mut self, state: &mut State, from: Label, index: usize) {
        self.passed = None;
        let End::Switch(switch) = &self.function.blocks[from].end else { return };
        let Some(&(ctor, _)) = switch.arms.get(index) else { return };
        if !self.function.type_of(switch.on).is_scalar() {
            return match ctor.is_fieldless() {
                true => state.learn_uncounted(switch.on),
                false => state.learn(switch.on, Evidence::Layout(ctor)),
            };
        }
        let Atom::Var(byte) = switch.on else { return };
        for (word, cases) in state.guards(byte).to_vec() {
            if ctor.tag < 8 && cases >> ctor.tag & 1 == 1 {
                state.learn_uncounted(Atom::Var(word));
            }
        }
        match self.binders[byte].filter(|_| ctor.tag == 1) {
            Some(Inst { op: Op::AllOdd | Op::Ready(_) | Op::Fits, args, .. }) => {
                for &arg in args {
                    state.learn_uncounted(arg);
                    state.learn_small(arg);
                }
            }
            Some(test @ Inst { op: Op::Primitive(_), .. }) => self.passed = Some(test),
            Some(&Inst { op: Op::Is { ctor, padding }, ref args, .. }) => {
                let evidence = if identifies(ctor, padding) {
                    Evidence::Layout(ctor)
                } else {
                    Evidence::Pointer
                };
                state.learn(args[0], evidence);
            }
            _ => {}
        }
    }
}
