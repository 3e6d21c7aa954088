//! Visits each index in a part of an interface, to read or to replace it.

use crate::code::DeclId;
use crate::interface::{
    Alias, Bound, ClassId, DefId, Effect, Extern, Function, Instance, Interface, Kind,
    MapOperations, Signature, Target, Ty, TyId, TypeDef,
};

/// One index.
pub(crate) enum Index<'a> {
    Ty(&'a mut TyId),
    Def(&'a mut DefId),
    Class(&'a mut ClassId),
    Decl(&'a mut DeclId),
}

/// Something that holds indices.
pub(crate) trait Walk {
    /// Calls `visit` on each index in it. It does not follow them.
    fn walk(&mut self, visit: &mut impl FnMut(Index));
}

impl Interface {
    /// The declarations that it names: all that Rust may call or supply.
    pub fn decls(&self) -> Vec<DeclId> {
        let mut decls = Vec::new();
        self.clone().walk(&mut |index| {
            if let Index::Decl(id) = index {
                decls.push(*id);
            }
        });
        decls
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        self.iter_mut().for_each(|part| part.walk(visit));
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        self.iter_mut().for_each(|part| part.walk(visit));
    }
}

impl Walk for TyId {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        visit(Index::Ty(self));
    }
}

impl Walk for DeclId {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        visit(Index::Decl(self));
    }
}

impl Walk for Effect {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        if let Effect::Eio(error) = self {
            error.walk(visit);
        }
    }
}

impl Walk for Ty {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        match self {
            Ty::Builtin(_) | Ty::Param(_) => {}
            Ty::Array(part) | Ty::List(part) | Ty::Option(part) | Ty::Task(part) => {
                part.walk(visit)
            }
            Ty::Prod(first, second) | Ty::Except { ok: first, error: second } => {
                first.walk(visit);
                second.walk(visit);
            }
            Ty::Fn { params, effect, result } => {
                params.walk(visit);
                effect.walk(visit);
                result.walk(visit);
            }
            Ty::Named { def, args } => {
                visit(Index::Def(def));
                args.walk(visit);
            }
        }
    }
}

impl Walk for Bound {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        visit(Index::Class(&mut self.class));
        self.args.walk(visit);
    }
}

impl Walk for MapOperations {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        let MapOperations { empty, insert, erase, get, size, entries } = self;
        [empty, insert, erase, get, size, entries].into_iter().for_each(|decl| decl.walk(visit));
    }
}

impl Walk for TypeDef {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        if let Kind::Map { generic, keyed } = &mut self.kind {
            generic.walk(visit);
            for keyed in keyed {
                keyed.key.walk(visit);
                keyed.operations.walk(visit);
            }
        }
        self.bounds.walk(visit);
        for ctor in &mut self.ctors {
            ctor.fields.iter_mut().for_each(|field| field.ty.walk(visit));
            ctor.make.walk(visit);
        }
    }
}

impl Walk for Signature {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        for param in &mut self.params {
            param.ty.walk(visit);
            param.instance.walk(visit);
            param.precondition.iter_mut().for_each(|it| it.check.walk(visit));
        }
        self.effect.walk(visit);
        self.result.walk(visit);
    }
}

impl Walk for Function {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        if let Target::Call(decl) = &mut self.target {
            decl.walk(visit);
        }
        self.owner.walk(visit);
        self.signature.walk(visit);
    }
}

impl Walk for Instance {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        self.code.walk(visit);
        self.bound.walk(visit);
        self.premises.walk(visit);
    }
}

impl Walk for Alias {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        self.ty.walk(visit);
    }
}

impl Walk for Extern {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        self.signature.iter_mut().for_each(|signature| signature.walk(visit));
    }
}

impl Walk for Interface {
    fn walk(&mut self, visit: &mut impl FnMut(Index)) {
        let Interface {
            types,
            defs,
            functions,
            instances,
            aliases,
            externs,
            classes: _,
            omitted: _,
        } = self;
        types.walk(visit);
        defs.walk(visit);
        functions.walk(visit);
        instances.walk(visit);
        aliases.walk(visit);
        externs.walk(visit);
    }
}
