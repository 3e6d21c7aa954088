//! Calls to declarations of every kind, and the small functions that consist of one.

use super::Error;
use super::flow::{Block, End, FnId, Function, Label, Op, Role, Switch, Value};
use super::primitive::{Operand, Primitive};
use super::select::{Selection, Source};
use lungo_ir::code::{Ctor, Decl, DeclId, Def, Extern, Initializer, Type};

/// A closure's header has a byte for the arguments that it holds, and one for those to come.
const MAX_CLOSURE_PARAMS: usize = 254;

fn blank(name: &str, role: Role, result: Type) -> Function {
    let (name, blocks) = (name.to_owned(), vec![Block::default()]);
    Function { name, role, results: vec![result], blocks, ..Function::default() }
}

impl Selection<'_> {
    pub(super) fn lower(&mut self, source: Source) -> Result<Function, Error> {
        let (Source::Body(id) | Source::Entry(id) | Source::Closure(id, _)) = source;
        let decl = &self.code.decls[id.index()];
        let mut function = blank(&decl.name, Role::Entry, decl.result);
        let args = match (source, &decl.def) {
            (Source::Body(_), Def::Body(body)) => return self.lower_body(decl, body),
            (Source::Closure(_, captured), _) => {
                function.role = Role::Closure;
                let closure = function.new_param(0, Type::Object);
                // A closure without captures is static, and needs no releasing.
                let mut args = match captured {
                    0 => Vec::new(),
                    _ => function.compute_all(
                        0,
                        Op::Captures,
                        vec![closure],
                        &vec![Type::TObject; captured],
                    ),
                };
                args.resize_with(decl.params.len(), || function.new_param(0, Type::TObject));
                args
            }
            _ => decl.params.iter().map(|param| function.new_param(0, param.ty)).collect(),
        };
        let result = self.call(&mut function, 0, id, args)?;
        function.blocks[0].end = End::Return(vec![result]);
        Ok(function)
    }

    /// The code of a closure of `id`, and the number of arguments that it takes.
    pub(super) fn closure_code(
        &mut self,
        id: DeclId,
        captured: usize,
    ) -> Result<(FnId, usize), Error> {
        let Decl { name, params, .. } = &self.code.decls[id.index()];
        if params.len() > MAX_CLOSURE_PARAMS {
            let reason = format!(
                "`{name}` is used as a closure and has more than {MAX_CLOSURE_PARAMS} parameters; \
                 pass some of them in a structure"
            );
            return Err(self.error(id, reason));
        }
        Ok((self.request(Source::Closure(id, captured)), params.len() - captured))
    }

    /// Appends a call to `id` with all its arguments, or the reading of a constant.
    pub(super) fn call(
        &mut self,
        function: &mut Function,
        at: Label,
        id: DeclId,
        mut args: Vec<Value>,
    ) -> Result<Value, Error> {
        let decl = &self.code.decls[id.index()];
        let op = match &decl.def {
            Def::Extern(_) if self.foreign.contains(&id) => Op::Foreign(id),
            Def::Extern(external) => return self.call_extern(function, at, id, external, &args),
            Def::Initialized => {
                self.read.insert(id);
                Op::Initialized(id)
            }
            Def::Body(_) if args.is_empty() => match self.fold(id) {
                Some(value) => return Ok(value),
                None => Op::Constant(self.request(Source::Body(id))),
            },
            Def::Body(_) => {
                let mut params = decl.params.iter();
                args.retain(|_| params.next().is_some_and(|param| !param.ty.is_irrelevant()));
                Op::Call(self.request(Source::Body(id)))
            }
        };
        Ok(function.compute(at, op, args, decl.result))
    }

    /// Calls a primitive or a fallback, and makes up for where it disagrees about ownership.
    fn call_extern(
        &mut self,
        function: &mut Function,
        at: Label,
        id: DeclId,
        external: &Extern,
        args: &[Value],
    ) -> Result<Value, Error> {
        let decl = &self.code.decls[id.index()];
        let given = args.iter().zip(&decl.params).filter(|(_, param)| !param.ty.is_irrelevant());
        let (args, lent): (Vec<Value>, Vec<bool>) =
            given.map(|(&arg, param)| (arg, param.borrowed)).unzip();
        let (op, borrows, lends): (Op, Vec<bool>, bool) = match (
            Primitive::named(&external.symbol),
            external.fallback,
        ) {
            (Some(primitive), _) => {
                if let Some(feature) = primitive.missing_feature() {
                    let reason = format!(
                        "`{}` needs lungo-rt's feature `{feature}`; \
                             run `cargo add lungo-rt --features {feature}`",
                        decl.name
                    );
                    return Err(self.error(id, reason));
                }
                if primitive.needs_std() && self.needs_std.is_none() {
                    let reason = format!(
                        "`{}` needs files, clocks, threads or a process, and this target has no \
                             `std`; leave out the exports that reach it, with `only = [..]`",
                        decl.name
                    );
                    self.needs_std = Some(self.error(id, reason));
                }
                primitive.check(decl).map_err(|reason| self.error(id, reason))?;
                let is_lent = |operand: &Operand| matches!(operand, Operand::Ref(_));
                let lends = is_lent(&primitive.result) && primitive.lender().is_none();
                (Op::Primitive(primitive), primitive.params().iter().map(is_lent).collect(), lends)
            }
            (None, Some(fallback)) => {
                let params = &self.code.decls[fallback.index()].params;
                if params.is_empty() {
                    return self.call(function, at, fallback, Vec::new());
                }
                let relevant = params.iter().filter(|param| !param.ty.is_irrelevant());
                let borrows = relevant.map(|param| param.borrowed).collect();
                (Op::Call(self.request(Source::Body(fallback))), borrows, false)
            }
            (None, None) => return Err(self.unimplemented(id, external)),
        };
        let objects = || {
            let all = args.iter().zip(lent.iter().zip(&borrows));
            all.map(|(&arg, (&lent, &borrows))| (arg, lent, borrows))
        };
        for (arg, lent, borrows) in objects() {
            if lent && !borrows && !function.type_of(arg).is_scalar() {
                function.run(at, Op::Inc(1), vec![arg]);
            }
        }
        let result = function.compute(at, op, args.clone(), decl.result);
        if lends {
            function.run(at, Op::Inc(1), vec![result]);
        }
        for (arg, lent, borrows) in objects() {
            if borrows && !lent && !function.type_of(arg).is_scalar() {
                function.run(at, Op::Dec, vec![arg]);
            }
        }
        Ok(result)
    }

    fn unimplemented(&self, id: DeclId, external: &Extern) -> Error {
        let (name, symbol) = (&self.code.decls[id.index()].name, &external.symbol);
        if external.toolchain {
            return self.error(id, crate::primitive::lacking(&self.code.decls[id.index()], symbol));
        }
        let reason = format!("`{name}` is `@[extern {symbol:?}]` and has no Lean body");
        Error { missing_extern: Some(id), ..self.error(id, reason) }
    }

    /// The initialisers that the program needs, with all the code that they reach selected.
    pub(super) fn initializers(&mut self) -> Result<Vec<(Initializer, FnId)>, Error> {
        loop {
            self.complete()?;
            let (known, mut needed) = (self.read.len(), Vec::new());
            for &initializer in &self.code.initializers {
                if !initializer.on_demand
                    || initializer.constant.is_some_and(|id| self.read.contains(&id))
                {
                    needed.push((initializer, self.request(Source::Entry(initializer.action))));
                }
            }
            self.complete()?;
            if self.read.len() == known {
                return Ok(needed);
            }
        }
    }

    /// An `IO Unit` action that runs `initializers` in order, and stops at the first error.
    pub(super) fn initialize(&self, initializers: &[(Initializer, FnId)]) -> Function {
        const OK: Ctor = Ctor { tag: 0, objects: 1, usizes: 0, scalar_bytes: 0 };
        let mut function = blank("initialize", Role::Entry, Type::Object);
        let mut at = 0;
        for &(initializer, action) in initializers {
            let result = function.compute(at, Op::Call(action), vec![Value::UNIT], Type::Object);
            let (ok, error) = (function.new_block(), function.new_block());
            let switch = Switch { on: result, arms: vec![(OK, ok)], default: Some(error) };
            function.blocks[at].end = End::Switch(switch);
            function.blocks[error].end = End::Return(vec![result]);
            at = ok;
            if let Some(constant) = initializer.constant {
                let ty = self.code.decls[constant.index()].result;
                let mut value = function.compute(at, Op::Field(0), vec![result], Type::TObject);
                if ty.is_scalar() {
                    value = function.compute(at, Op::Unbox(ty), vec![value], ty);
                } else {
                    function.run(at, Op::Inc(1), vec![value]);
                }
                function.run(at, Op::Initialize(constant), vec![value]);
            }
            function.run(at, Op::Dec, vec![result]);
        }
        let done = function.compute(at, Op::Alloc(OK), vec![Value::UNIT], Type::Object);
        function.blocks[at].end = End::Return(vec![done]);
        function
    }
}
