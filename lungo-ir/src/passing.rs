//! How each argument of an export gets from Rust to Lean, and what that costs, for the macro and for
//! `inspect`. This module has no stable API.

use std::collections::BTreeSet;

use crate::interface::{Builtin, DefId, Effect, Function, Interface, Kind, Place, Role};
use crate::interface::{Target, Ty, TyId, TypeDef};
use crate::naming::Form;

/// What a call may hold on to of an argument that is only data, other than in its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Retention {
    /// Nothing.
    Never,
    /// Nothing, if the other arguments are only data too.
    ThroughArguments,
    /// Any part.
    Anything,
}

/// How Rust passes an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// By value, and it is converted.
    Value,
    /// As anything that turns into a `Nat` or an `Int`.
    Number,
    /// As a Rust closure that stands for an action.
    Callback,
    /// As a handle that the call takes, since its result can hold another.
    MovedHandle,
    /// As a reference to a handle.
    BorrowedHandle,
    /// As a reference to a value that is converted, or to a `Kept` that is not.
    Lent,
}

/// What must be so of another argument, if a call is to get objects that are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proviso {
    /// Values of this type are only data, and Rust holds a copy of them.
    Plain(TyId),
    /// The handle at this position turns out to be only data.
    Inert(usize),
}

/// The types of an interface, with the form that Rust gives each.
pub struct Boundary<'a> {
    interface: &'a Interface,
    forms: Vec<Form>,
    /// The types that can hold a closure, a thunk, a cell or a task, whatever their arguments.
    active: BTreeSet<DefId>,
}

impl<'a> Boundary<'a> {
    /// `under_handles` has the types that the option `handles` names.
    pub fn new(interface: &'a Interface, under_handles: &BTreeSet<DefId>) -> Self {
        let chosen = holders(interface, |id, _| under_handles.contains(&id), |_| false);
        let defs = (0..).map(DefId).zip(&interface.defs);
        let forms = defs.map(|(id, def)| Form::of(def, chosen.contains(&id))).collect();
        let is_active = |ty: &Ty| matches!(ty, Ty::Fn { .. } | Ty::Task(_));
        let active = holders(interface, |id, def| may_hide_code(interface, id, def), is_active);
        Boundary { interface, forms, active }
    }

    /// How Rust holds the values of `def`.
    pub fn form(&self, def: DefId) -> Form {
        self.forms[def.index()]
    }

    /// Whether the Lean values of `def` are only data, if those of its type arguments are.
    pub fn is_data(&self, def: DefId) -> bool {
        !self.active.contains(&def)
    }

    fn ty(&self, ty: TyId) -> &'a Ty {
        &self.interface.types[ty.index()]
    }

    /// Whether a value of type `ty` is itself a handle.
    pub fn is_handle(&self, ty: TyId) -> bool {
        match self.ty(ty) {
            Ty::Named { def, .. } => self.form(*def) != Form::Plain,
            other => matches!(other, Ty::Fn { .. }),
        }
    }

    /// Whether a `ty` is converted as a whole unless it is in a `Kept`.
    pub fn can_be_kept(&self, ty: TyId) -> bool {
        match self.ty(ty) {
            Ty::Builtin(it) => {
                matches!(it, Builtin::String | Builtin::ByteArray | Builtin::FloatArray)
            }
            Ty::Named { def, .. } => {
                self.form(*def) == Form::Plain && !is_enumeration(&self.interface.defs[def.index()])
            }
            other => matches!(other, Ty::Array(_) | Ty::List(_)),
        }
    }

    /// How `function` takes a parameter of type `ty`.
    pub fn passing(&self, function: &Function, ty: TyId) -> Passing {
        match self.ty(ty) {
            Ty::Builtin(Builtin::Nat | Builtin::Int) => Passing::Number,
            Ty::Fn { effect, .. } if *effect != Effect::Pure => Passing::Callback,
            _ if self.is_handle(ty) && self.updates(function, ty) => Passing::MovedHandle,
            _ if self.is_handle(ty) => Passing::BorrowedHandle,
            _ if self.can_be_kept(ty) => Passing::Lent,
            _ => Passing::Value,
        }
    }

    /// Whether the result of `function` can hold a handle like `ty`.
    fn updates(&self, function: &Function, ty: TyId) -> bool {
        let own = self.ty(ty);
        let (mut pending, mut seen) = (vec![function.signature.result], BTreeSet::new());
        while let Some(id) = pending.pop() {
            let held = self.ty(id);
            if held == own || (held.def().is_some() && held.def() == own.def()) {
                return true;
            }
            if seen.insert(id) {
                pending.extend(held.parts());
                let def = held.def().map(|def| &self.interface.defs[def.index()]);
                pending.extend(def.into_iter().flat_map(TypeDef::field_types));
            }
        }
        matches!(function.target, Target::Construct(_))
    }

    /// Whether every value of `ty` is only data.
    fn is_always_data(&self, ty: TyId) -> bool {
        !self.interface.mentions(ty, &mut |ty| match ty {
            Ty::Named { def, .. } => !self.is_data(*def),
            other => matches!(other, Ty::Param(_) | Ty::Fn { .. } | Ty::Task(_)),
        })
    }

    /// When the argument at `position` may be given as objects that are not counted, provided that the
    /// result is plain.
    ///
    /// # Errors
    /// Why it never may, worded to follow "because".
    pub fn provisos(
        &self,
        function: &Function,
        position: usize,
        retention: Retention,
    ) -> Result<Vec<Proviso>, &'static str> {
        let signature = &function.signature;
        let mut is_live = |ty: &Ty| match ty {
            Ty::Named { def, .. } => self.form(*def) != Form::Plain || !self.is_data(*def),
            other => matches!(other, Ty::Fn { .. } | Ty::Task(_)),
        };
        let mut results = [signature.result].into_iter().chain(signature.effect.error());
        if matches!(function.target, Target::Construct(_))
            || results.any(|ty| self.interface.mentions(ty, &mut is_live))
        {
            return Err("its result can hold a part of them");
        }
        match retention {
            Retention::Never => return Ok(Vec::new()),
            Retention::Anything => return Err("its code can store a part of them"),
            // An instance is a structure of closures.
            Retention::ThroughArguments if signature.bounds().next().is_some() => {
                return Err("it can hand a part of them to an instance");
            }
            Retention::ThroughArguments => {}
        }
        let others = signature.params.iter().enumerate().filter(|(other, _)| *other != position);
        let others = others.filter_map(|(other, param)| Some((other, param.ty?)));
        let proviso = |(other, ty): (usize, TyId)| match self.passing(function, ty) {
            _ if matches!(self.ty(ty), Ty::Fn { .. }) => {
                Err("it can hand a part of them to a closure")
            }
            Passing::BorrowedHandle => Ok(Proviso::Inert(other)),
            _ => Ok(Proviso::Plain(ty)),
        };
        others.filter(|(_, ty)| !self.is_always_data(*ty)).map(proviso).collect()
    }

    /// A sentence for each cost of a call of `function` that grows with its values. `is_kept` says that
    /// it is under the option `keep`.
    pub fn costs(&self, function: &Function, retention: Retention, is_kept: bool) -> Vec<String> {
        let (signature, mut lines, mut counted) = (&function.signature, Vec::new(), None);
        let params = signature.params.iter().enumerate();
        let mut params = Vec::from_iter(params.filter_map(|(at, it)| Some((at, it, it.ty?))));
        params.sort_by_key(|(_, param, _)| param.place);
        for (count, (position, param, ty)) in params.into_iter().enumerate() {
            let unnamed = || format!("Argument {}", count + 1);
            let name = param.name.as_ref().map_or_else(unnamed, |name| format!("`{name}`"));
            let passing = self.passing(function, ty);
            lines.extend(match passing {
                Passing::Lent => {
                    Some(format!("{name} is converted at each call, unless it is a `Kept`."))
                }
                Passing::Value if self.is_large(ty) => {
                    Some(format!("{name} is converted at each call."))
                }
                Passing::MovedHandle => Some(format!(
                    "{name} is taken, and can be updated in place unless a clone of it is alive."
                )),
                _ => None,
            });
            if matches!(passing, Passing::Lent | Passing::BorrowedHandle) {
                counted = counted.or(self.provisos(function, position, retention).err());
            }
        }
        lines.extend(counted.map(|reason| {
            format!(
                "`Kept` and `Shared` arguments have their references counted, because {reason}."
            )
        }));
        if is_kept {
            lines.push("The result is kept, and not converted to Rust.".to_owned());
        } else if self.is_large(signature.result) {
            lines.push("The result is converted at each call.".to_owned());
        }
        let mut indexed = BTreeSet::new();
        self.interface.mentions(signature.result, &mut |ty| {
            indexed.extend(ty.def().filter(|def| self.interface.defs[def.index()].indices > 0));
            false
        });
        lines.extend(indexed.into_iter().map(|def| {
            let name = &self.interface.defs[def.index()].name.text;
            format!(
                "The `{name}` in the result holds its indices, so they are shared while it lives."
            )
        }));
        lines
    }

    /// Whether converting a `ty` can take any time.
    fn is_large(&self, ty: TyId) -> bool {
        match self.ty(ty) {
            Ty::Option(_) | Ty::Prod(..) | Ty::Except { .. } => {
                self.ty(ty).parts().into_iter().any(|part| self.is_large(part))
            }
            other => matches!(other, Ty::Param(_)) || self.can_be_kept(ty),
        }
    }
}

/// Whether `def` is an enum without fields or a number, which Rust passes by value if it is plain.
pub fn is_enumeration(def: &TypeDef) -> bool {
    !def.structure && def.ctors.iter().all(|ctor| ctor.fields.is_empty())
}

/// Whether a value of `def` has a part whose type the interface does not give, or an index.
fn may_hide_code(interface: &Interface, id: DefId, def: &TypeDef) -> bool {
    let hides_field = def.ctors.iter().any(|ctor| {
        let mut hidden = ctor.fields.iter().filter(|field| field.ty.is_none());
        // A computed field is not listed, and may be a thunk.
        ctor.make.is_some()
            || hidden.any(|field| matches!(field.place, Place::Whole | Place::Object(_)))
    });
    let is_scalar_index = |position: u32| {
        let mut getters = interface.functions.iter().filter(|it| it.role == Role::Index(position));
        let getter = getters.find(|getter| interface.owner(getter) == Some(id));
        getter.is_some_and(|it| {
            matches!(interface.types[it.signature.result.index()], Ty::Builtin(_))
        })
    };
    let is_sealed =
        def.handle.is_some() && def.ctors.is_empty() && !matches!(def.kind, Kind::Map { .. });
    hides_field || is_sealed || !(0..def.indices).all(is_scalar_index)
}

/// The types that pass `is_seed`, whose fields have a part that passes `is_part`, or that hold any of those.
pub fn holders(
    interface: &Interface,
    is_seed: impl Fn(DefId, &TypeDef) -> bool,
    is_part: impl Fn(&Ty) -> bool,
) -> BTreeSet<DefId> {
    let (mut users, mut pending) = (vec![Vec::new(); interface.defs.len()], Vec::new());
    for (id, def) in (0..).map(DefId).zip(&interface.defs) {
        let mut found = is_seed(id, def);
        for field in def.field_types() {
            interface.mentions(field, &mut |ty| {
                ty.def().into_iter().for_each(|used| users[used.index()].push(id));
                found |= is_part(ty);
                false
            });
        }
        pending.extend(found.then_some(id));
    }
    let mut found = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(&users[id.index()]);
        }
    }
    found
}

/// What a call of `function`, its checks included, may hold on to, given what each declaration may hold on to.
pub fn retention(function: &Function, of_decls: &[Retention]) -> Retention {
    let Target::Call(decl) = function.target else { return Retention::Anything };
    let checks = function.signature.preconditions().filter_map(|it| it.check);
    checks.map(|check| of_decls[check.index()]).fold(of_decls[decl.index()], Retention::max)
}
