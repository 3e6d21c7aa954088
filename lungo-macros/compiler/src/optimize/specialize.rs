//! Copies a function for the constant closures and instances that it is given, so that its calls
//! through them become direct. Lean does this only where the source says `@[specialize]`.

use crate::data::{Data, Static};
use crate::flow::{FnId, Function, Inst, Op, Role, Value, Var};
use lungo_ir::code::Type;
use std::collections::HashMap;

/// The size of the largest function that is copied.
const MAX_SIZE: usize = 400;
const MAX_COPIES: usize = 8;
/// How deep an instance is searched for closures.
const MAX_DEPTH: usize = 2;

struct Specializer<'a> {
    /// As they were. Copies are made from these.
    sources: Vec<Function>,
    functions: &'a mut Vec<Function>,
    data: &'a mut Data,
    /// The function for a source with some arguments fixed; with none, the source's own number.
    known: HashMap<(FnId, Vec<Option<Value>>), FnId>,
    copies: Vec<usize>,
    /// By how much the program may still grow.
    budget: usize,
    pending: Vec<(FnId, HashMap<Var, Value>)>,
}

pub fn program(functions: &mut Vec<Function>, data: &mut Data) {
    let roots = (0..functions.len()).filter(|&id| functions[id].role != Role::Inner);
    let mut this = Specializer {
        pending: roots.map(|id| (id, HashMap::new())).collect(),
        sources: functions.clone(),
        known: HashMap::new(),
        copies: vec![0; functions.len()],
        budget: 4 * MAX_SIZE + functions.iter().map(Function::size).sum::<usize>() / 4,
        functions,
        data,
    };
    while let Some((id, values)) = this.pending.pop() {
        let mut function = std::mem::take(&mut this.functions[id]);
        this.propagate(&mut function, values);
        this.functions[id] = function;
    }
}

impl Specializer<'_> {
    fn propagate(&mut self, function: &mut Function, mut values: HashMap<Var, Value>) {
        let substitute = |args: &mut [Value], values: &HashMap<Var, Value>| {
            for arg in args {
                if let Value::Var(var) = *arg {
                    *arg = values.get(&var).copied().unwrap_or(*arg);
                }
            }
        };
        for label in function.order() {
            for mut inst in std::mem::take(&mut function.blocks[label].insts) {
                substitute(&mut inst.args, &values);
                if let Some(results) = self.evaluate(&inst) {
                    values.extend(inst.outs.into_iter().zip(results));
                    continue;
                }
                if let (Op::Apply, Value::Static(id)) =
                    (&inst.op, inst.args.first().copied().unwrap_or(Value::UNIT))
                    && let Static::Closure { code, arity, .. } = *self.data.get(id)
                    && let Some((now, later)) = inst.args.split_at_checked(1 + arity)
                    && let Some((callee, args)) = self.copy(code, now)
                {
                    if later.is_empty() {
                        (inst.op, inst.args) = (Op::Call(callee), args);
                    } else {
                        let result = function.compute(label, Op::Call(callee), args, Type::TObject);
                        inst.args = [&[result], later].concat();
                    }
                } else if let Op::Call(callee) = inst.op {
                    match self.copy(callee, &inst.args) {
                        Some((copy, args)) => (inst.op, inst.args) = (Op::Call(copy), args),
                        None => self.reach(callee),
                    }
                }
                function.blocks[label].insts.push(inst);
            }
            substitute(function.blocks[label].end.args_mut(), &values);
        }
    }

    /// The results of an instruction on static objects.
    fn evaluate(&mut self, inst: &Inst) -> Option<Vec<Value>> {
        if let Op::Closure { code, arity } = inst.op {
            let constant = inst.args.iter().all(|arg| !matches!(arg, Value::Var(_)));
            let closure = || Static::Closure { code, arity, captures: inst.args.clone() };
            return constant.then(|| vec![self.data.intern(closure())]);
        }
        let Value::Static(id) = *inst.args.first()? else { return None };
        match (&inst.op, self.data.get(id)) {
            (Op::Inc(_) | Op::Dec, _) => Some(Vec::new()),
            (&Op::Field(index), Static::Ctor { fields, .. }) => {
                Some(vec![*fields.get(index as usize)?])
            }
            (Op::Captures, Static::Closure { captures, .. }) => Some(captures.clone()),
            _ => None,
        }
    }

    fn reach(&mut self, id: FnId) {
        if self.sources[id].role == Role::Inner && self.known.insert((id, Vec::new()), id).is_none()
        {
            self.pending.push((id, HashMap::new()));
        }
    }

    fn holds_code(&self, value: Value, depth: usize) -> bool {
        let Value::Static(id) = value else { return false };
        match self.data.get(id) {
            Static::Closure { .. } => true,
            Static::Ctor { ctor, fields, .. } if ctor.tag == 0 && depth < MAX_DEPTH => {
                fields.iter().any(|&field| self.holds_code(field, depth + 1))
            }
            _ => false,
        }
    }

    /// The copy of `id` for those of `args` that hold code, and the arguments that are left.
    fn copy(&mut self, id: FnId, args: &[Value]) -> Option<(FnId, Vec<Value>)> {
        let fixed: Vec<_> =
            args.iter().map(|&arg| self.holds_code(arg, 0).then_some(arg)).collect();
        let source = &self.sources[id];
        if fixed.iter().all(Option::is_none) || source.role == Role::Entry {
            return None;
        }
        let left =
            args.iter().zip(&fixed).filter(|arg| arg.1.is_none()).map(|arg| *arg.0).collect();
        if let Some(&copy) = self.known.get(&(id, fixed.clone())) {
            return Some((copy, left));
        }
        if source.size() > MAX_SIZE || self.copies[id] == MAX_COPIES {
            return None;
        }
        self.budget = self.budget.checked_sub(source.size())?;
        self.copies[id] += 1;
        let mut function = Function { role: Role::Inner, borrowed: Vec::new(), ..source.clone() };
        let mut values = HashMap::new();
        for (index, param) in std::mem::take(&mut function.blocks[0].params).into_iter().enumerate()
        {
            if let Some(value) = fixed[index] {
                values.insert(param, value);
            } else {
                function.blocks[0].params.push(param);
                function.borrowed.push(source.borrowed.get(index) == Some(&true));
            }
        }
        let copy = self.functions.len();
        self.functions.push(function);
        self.pending.push((copy, values));
        self.known.insert((id, fixed), copy);
        Some((copy, left))
    }
}
