//! Checks that an interface can be walked without a bounds failure or deep recursion.
//!
//! Checked: every index, the order, depth and size of types, the number of arguments of types and
//! calls, and that fields lie inside their constructors. Not checked: that the code has these types.

use super::{Constructor, Function, Interface, Place, Signature, Target, Ty, TyId, TypeDef};
use crate::code::{Code, DeclId};

/// How deeply a type expression may nest.
pub const MAX_TYPE_DEPTH: u32 = 64;
/// How many parts a type expression may have when it is written out.
pub const MAX_TYPE_SIZE: u32 = 2048;
/// How many type parameters a definition may have.
pub(crate) const MAX_GENERICS: u32 = 64;

/// How many namespaces may be around a name.
pub(crate) const MAX_NAMESPACES: usize = 64;

pub(crate) type Checked<T = ()> = Result<T, String>;

/// What is known of a type from its parts.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    size: u32,
    /// One more than the highest type parameter in it.
    generics: u32,
}

pub(crate) struct Verifier<'a> {
    interface: &'a Interface,
    code: &'a Code,
    extents: Vec<Extent>,
}

impl Interface {
    /// Checks that this is well formed and fits `code`.
    ///
    /// # Errors
    /// The first fault, with the name of the item that has it.
    pub fn verify(&self, code: &Code) -> Result<(), String> {
        self.verifier(code).map(drop)
    }

    /// Does [`Interface::verify`], and gives what checks further uses of its types.
    pub(crate) fn verifier<'a>(&'a self, code: &'a Code) -> Checked<Verifier<'a>> {
        let mut verifier = Verifier { interface: self, code, extents: Vec::new() };
        let within = |name: &str, checked: Checked| checked.map_err(|e| format!("`{name}`: {e}"));
        for (index, ty) in self.types.iter().enumerate() {
            let extent = verifier.measure(ty).map_err(|e| format!("type {index}: {e}"))?;
            verifier.extents.push(extent);
        }
        let names = self.defs.iter().map(|def| &def.name);
        for name in names.chain(self.functions.iter().map(|function| &function.name)) {
            within(
                &name.text,
                ensure(name.namespace.len() <= MAX_NAMESPACES, "too many namespaces"),
            )?;
        }
        for def in &self.defs {
            within(&def.name.text, verifier.def(def))?;
        }
        for map in &self.maps {
            within(&map.name.text, verifier.ty(map.key, 0))?;
            for (decl, arity) in map.operations() {
                within(&map.name.text, verifier.call(decl, arity))?;
            }
        }
        for function in &self.functions {
            within(&function.name.text, verifier.function(function))?;
        }
        for external in &self.externs {
            if let Ok(signature) = &external.signature {
                within(&external.decl, verifier.signature(signature))?;
            }
        }
        Ok(verifier)
    }
}

pub(crate) fn ensure(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

impl Verifier<'_> {
    fn measure(&self, ty: &Ty) -> Checked<Extent> {
        let mut parts = ty.parts();
        let mut extent = Extent { depth: 1, size: 1, generics: 0 };
        match ty {
            Ty::Param(index) => extent.generics = index.saturating_add(1),
            Ty::Map { map, .. } => {
                parts.push(self.interface.maps.get(map.index()).ok_or("no such map")?.key);
            }
            Ty::Named { def, args } => {
                let def = self.interface.defs.get(def.index()).ok_or("no such definition")?;
                ensure(args.len() == def.params as usize, "wrong number of type arguments")?;
            }
            _ => {}
        }
        for part in parts {
            let part = self.extents.get(part.index()).ok_or("a part does not come before it")?;
            extent.depth = extent.depth.max(part.depth + 1);
            extent.size = extent.size.saturating_add(part.size);
            extent.generics = extent.generics.max(part.generics);
        }
        ensure(extent.depth <= MAX_TYPE_DEPTH, "it nests too deeply")?;
        ensure(extent.size <= MAX_TYPE_SIZE, "it is too large")?;
        Ok(extent)
    }

    pub(crate) fn ty(&self, ty: TyId, generics: u32) -> Checked {
        let extent = self.extents.get(ty.index()).ok_or("no such type")?;
        ensure(extent.generics <= generics, "no such type parameter")
    }

    fn arity(&self, decl: DeclId) -> Checked<usize> {
        Ok(self.code.decls.get(decl.index()).ok_or("no such declaration")?.params.len())
    }

    pub(crate) fn call(&self, decl: DeclId, args: usize) -> Checked {
        ensure(self.arity(decl)? == args, "the code takes another number of arguments")
    }

    fn def(&self, def: &TypeDef) -> Checked {
        ensure(def.params <= MAX_GENERICS, "too many type parameters")?;
        ensure(!def.structure || def.ctors.len() == 1, "a structure has one constructor")?;
        for (tag, ctor) in def.ctors.iter().enumerate() {
            ensure(ctor.layout.tag as usize == tag, "a constructor has the wrong tag")?;
            self.constructor(def, ctor)?;
        }
        def.display.map_or(Ok(()), |decl| self.call(decl, def.params as usize + 1))
    }

    fn constructor(&self, def: &TypeDef, ctor: &Constructor) -> Checked {
        let layout = ctor.layout;
        for field in &ctor.fields {
            field.ty.map_or(Ok(()), |ty| self.ty(ty, def.params))?;
            ensure(field.ty.is_some() || !def.plain, "a plain type hides a field")?;
            let inside = match field.place {
                Place::Erased => field.ty.is_none(),
                Place::Whole => def.ctors.len() == 1,
                Place::Object(index) => index < layout.objects,
                Place::USize(slot) => {
                    slot.checked_sub(layout.objects).is_some_and(|index| index < layout.usizes)
                }
                Place::Scalar { ty, offset } => ty
                    .fixed_size()
                    .is_some_and(|size| offset.saturating_add(size) <= layout.scalar_bytes),
            };
            ensure(inside, "a field lies outside its constructor")?;
        }
        let largest = layout.objects.max(layout.usizes).max(layout.scalar_bytes);
        ensure(largest <= u32::from(u16::MAX), "a constructor is too large")?;
        match ctor.make {
            Some(make) => ensure(self.arity(make)? >= ctor.fields.len(), "too many fields"),
            None => Ok(()),
        }
    }

    fn signature(&self, signature: &Signature) -> Checked {
        ensure(signature.generics <= MAX_GENERICS, "too many type parameters")?;
        signature.types().try_for_each(|ty| self.ty(ty, signature.generics))?;
        for (index, param) in signature.params.iter().enumerate() {
            if let Some(check) = param.guard.as_ref().and_then(|guard| guard.check) {
                self.call(check, index + 1)?;
            }
        }
        Ok(())
    }

    pub(crate) fn named(&self, ty: TyId) -> Checked<&TypeDef> {
        match self.interface.types.get(ty.index()) {
            Some(Ty::Named { def, .. }) => Ok(&self.interface.defs[def.index()]),
            _ => Err("it belongs to a type that has no definition".to_owned()),
        }
    }

    fn function(&self, function: &Function) -> Checked {
        let signature = &function.signature;
        self.signature(signature)?;
        if let Some(owner) = function.owner {
            self.ty(owner, signature.generics)?;
            self.named(owner)?;
        }
        if let Some(receiver) = function.receiver {
            let ty = signature.params.get(receiver as usize).and_then(|param| param.ty);
            ensure(ty.is_some() && ty == function.owner, "its receiver has another type")?;
        }
        match function.target {
            Target::Call(decl) => self.call(decl, signature.arity()),
            Target::Construct(tag) => {
                ensure(function.owner == Some(signature.result), "it builds another type")?;
                let ctors = &self.named(signature.result)?.ctors;
                let ctor = ctors.get(tag as usize).ok_or("no such constructor")?;
                ensure(ctor.fields.len() <= signature.params.len(), "it lacks a field")
            }
        }
    }
}
