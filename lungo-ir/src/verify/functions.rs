//! The checks of one function of the interface.

use std::collections::HashSet;

use super::rules::{Check, require};
use super::types::{self, Types};
use crate::code::Type;
use crate::interface::{Builtin, Effect, Function, Role, Signature, Target, Ty};

pub(super) fn verify(types: &Types, function: &Function) -> Check {
    let Function { name, role, owner, receiver, signature: own, target, .. } = function;
    types::name(name)?;
    signature(types, own)?;
    if let Some(owner) = *owner {
        types.ty(owner, own.generics)?;
        types.named(owner)?;
    }
    if let Some(receiver) = receiver {
        let ty = own.params.get(*receiver as usize).and_then(|param| param.ty);
        require!(ty.is_some() && ty == *owner, "the receiver has another type than the owner");
    }
    match *target {
        Target::Call(decl) => drop(types.call(decl, own.arity())?),
        Target::Construct(tag) => {
            require!(*role == Role::Constructor(tag), "a constructor has another role");
            require!(*owner == Some(own.result), "a constructor builds another type");
            let ctors = &types.named(own.result)?.ctors;
            let ctor = ctors.get(tag as usize).ok_or("a constructor does not exist")?;
            require!(ctor.fields.len() <= own.params.len(), "a constructor lacks a field");
        }
    }
    if *role == Role::Export { Ok(()) } else { member(types, function) }
}

pub(super) fn signature(types: &Types, signature: &Signature) -> Check {
    types::generics(signature.generics)?;
    signature.types().try_for_each(|ty| types.ty(ty, signature.generics).map(drop))?;
    let mut places = HashSet::new();
    for (index, param) in signature.params.iter().enumerate() {
        require!(param.ty.is_none() || places.insert(param.place), "two values have one place");
        if let Some(bound) = &param.instance {
            require!(param.ty.is_none(), "a parameter is both an instance and a value");
            types.bound(bound, signature.generics)?;
        }
        if let Some(check) = param.precondition.as_ref().and_then(|it| it.check) {
            let check = types.call(check, index + 1)?;
            require!(check.result == Type::U8, "the check `{}` gives no `Bool`", check.name);
        }
    }
    Ok(())
}

/// Checks that a function that comes with a type has the signature that its role calls for.
fn member(types: &Types, Function { role, owner, signature, .. }: &Function) -> Check {
    require!(signature.effect == Effect::Pure, "a member of a type is an action");
    let owner = types.named(owner.ok_or("a member belongs to no type")?)?;
    let all = &types.interface.types;
    let values = signature.params.iter().filter(|param| param.ty.is_some()).count();
    let result = &all[signature.result.index()];
    let gives = |builtin| *result == Ty::Builtin(builtin);
    let fits = match *role {
        Role::Export | Role::New => true,
        Role::Constructor(tag) => (tag as usize) < owner.ctors.len(),
        Role::Field(tag, field) => {
            let ctor = owner.ctors.get(tag as usize);
            values == 1 && ctor.is_some_and(|ctor| (field as usize) < ctor.fields.len())
        }
        Role::Index(index) => values == 1 && index < owner.indices,
        Role::Widen | Role::Narrow | Role::Coerce => values == 1,
        Role::Repr | Role::ToString => values == 1 && gives(Builtin::String),
        Role::Hash => values == 1 && gives(Builtin::UInt64),
        Role::Equal | Role::Contains => values == 2 && gives(Builtin::Bool),
        Role::Compare => values == 2 && gives(Builtin::UInt8),
        Role::Empty => values == 0,
        Role::Insert => values == 2,
        Role::Items => values == 1 && matches!(result, Ty::Array(_)),
        Role::Next => {
            values == 1
                && matches!(result, Ty::Option(step)
                    if matches!(all[step.index()], Ty::Prod(item, _)
                        if matches!(all[item.index()], Ty::Option(_))))
        }
    };
    require!(fits, "the type of a member does not fit its role");
    Ok(())
}
