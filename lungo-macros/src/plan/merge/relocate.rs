//! Gives the items of one dump the indices of the merged interface.

use lungo_ir::code::DeclId;
use lungo_ir::interface::{Alias, Bound, ClassId, DefId, Effect, Extern, Function, Instance, Kind};
use lungo_ir::interface::{MapOperations, Signature, Target, Ty, TyId, TypeDef};

/// For each index of one dump, the index in the merged interface.
pub struct Relocation<'a> {
    pub types: Vec<TyId>,
    pub defs: Vec<DefId>,
    pub classes: Vec<ClassId>,
    pub decls: &'a [DeclId],
}

/// `ty` with each of its parts exchanged for what `change` gives.
pub fn map_parts(mut ty: Ty, mut change: impl FnMut(TyId) -> TyId) -> Ty {
    let parts = match &mut ty {
        Ty::Builtin(_) | Ty::Param(_) => Vec::new(),
        Ty::Array(part) | Ty::List(part) | Ty::Option(part) | Ty::Task(part) => vec![part],
        Ty::Prod(first, second) | Ty::Except { ok: first, error: second } => vec![first, second],
        Ty::Fn { params, effect: Effect::Eio(error), result } => {
            params.iter_mut().chain([result, error]).collect()
        }
        Ty::Fn { params, result, .. } => params.iter_mut().chain([result]).collect(),
        Ty::Named { args, .. } => args.iter_mut().collect(),
    };
    parts.into_iter().for_each(|part| *part = change(*part));
    ty
}

impl Relocation<'_> {
    fn ty(&self, ty: &mut TyId) {
        *ty = self.types[ty.index()];
    }

    fn decl(&self, decl: &mut DeclId) {
        *decl = self.decls[decl.index()];
    }

    fn bound(&self, bound: &mut Bound) {
        bound.class = self.classes[bound.class.index()];
        bound.args.iter_mut().for_each(|ty| self.ty(ty));
    }

    fn signature(&self, signature: &mut Signature) {
        for param in &mut signature.params {
            param.ty.iter_mut().for_each(|ty| self.ty(ty));
            param.instance.iter_mut().for_each(|bound| self.bound(bound));
            param.precondition.iter_mut().flat_map(|it| &mut it.check).for_each(|it| self.decl(it));
        }
        if let Effect::Eio(error) = &mut signature.effect {
            self.ty(error);
        }
        self.ty(&mut signature.result);
    }

    fn operations(&self, operations: &mut MapOperations) {
        let MapOperations { empty, insert, erase, get, size, entries } = operations;
        [empty, insert, erase, get, size, entries].into_iter().for_each(|decl| self.decl(decl));
    }

    /// `ty`, whose parts have been moved already.
    pub fn expression(&self, mut ty: Ty) -> Ty {
        if let Ty::Named { def, .. } = &mut ty {
            *def = self.defs[def.index()];
        }
        map_parts(ty, |part| self.types[part.index()])
    }

    pub fn def(&self, mut def: TypeDef) -> TypeDef {
        def.bounds.iter_mut().for_each(|bound| self.bound(bound));
        for ctor in &mut def.ctors {
            ctor.make.iter_mut().for_each(|decl| self.decl(decl));
            ctor.fields.iter_mut().flat_map(|field| &mut field.ty).for_each(|ty| self.ty(ty));
        }
        if let Kind::Map { generic, keyed } = &mut def.kind {
            generic.iter_mut().for_each(|operations| self.operations(operations));
            for keyed in keyed {
                self.ty(&mut keyed.key);
                self.operations(&mut keyed.operations);
            }
        }
        def
    }

    pub fn function(&self, mut function: Function) -> Function {
        function.owner.iter_mut().for_each(|ty| self.ty(ty));
        self.signature(&mut function.signature);
        if let Target::Call(decl) = &mut function.target {
            self.decl(decl);
        }
        function
    }

    pub fn instance(&self, mut instance: Instance) -> Instance {
        instance.premises.iter_mut().chain([&mut instance.bound]).for_each(|it| self.bound(it));
        instance.code.iter_mut().for_each(|decl| self.decl(decl));
        instance
    }

    pub fn alias(&self, mut alias: Alias) -> Alias {
        self.ty(&mut alias.ty);
        alias
    }

    pub fn external(&self, mut external: Extern) -> Extern {
        external.signature.iter_mut().for_each(|signature| self.signature(signature));
        external
    }
}
