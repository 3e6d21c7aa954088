//! The checks of type expressions, and of each reference from the interface to a type, a class or code.

use std::collections::HashSet;

use super::rules::{Check, MAX_TYPE_DEPTH, MAX_TYPE_SIZE, find, require};
use crate::code::{Code, Decl, DeclId};
use crate::interface::{Bound, Interface, Kind, Name, Ty, TyId, TypeDef};

/// How many type parameters an item may have.
const MAX_GENERICS: u32 = 64;
/// How many namespaces may be around a name.
const MAX_NAMESPACES: usize = 64;

/// What is known of a type from its parts.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    depth: u32,
    size: u32,
    /// A bit for each type parameter in it.
    pub params: u64,
}

/// An interface whose type expressions have been measured.
pub(super) struct Types<'a> {
    pub interface: &'a Interface,
    pub code: &'a Code,
    pub extents: Vec<Check<Extent>>,
}

impl<'a> Types<'a> {
    pub fn new(interface: &'a Interface, code: &'a Code) -> Self {
        let (mut types, mut seen) =
            (Types { interface, code, extents: Vec::new() }, HashSet::new());
        for ty in &interface.types {
            let twice = || Err("a type is listed twice".to_owned());
            types.extents.push(if seen.insert(ty) { types.measure(ty) } else { twice() });
        }
        types
    }

    fn measure(&self, ty: &Ty) -> Check<Extent> {
        let mut extent = Extent { depth: 1, size: 1, params: 0 };
        for part in ty.parts() {
            let part = self.extents.get(part.index()).ok_or("a type comes before its part")?;
            let part = part.clone()?;
            extent.depth = extent.depth.max(part.depth + 1);
            extent.size = extent.size.saturating_add(part.size);
            extent.params |= part.params;
        }
        require!(
            extent.depth <= MAX_TYPE_DEPTH,
            "a type nests deeper than the limit of {MAX_TYPE_DEPTH}"
        );
        require!(extent.size <= MAX_TYPE_SIZE, "a type has more than {MAX_TYPE_SIZE} parts");
        match ty {
            Ty::Param(index) => {
                generics(index.saturating_add(1))?;
                extent.params = 1 << index;
            }
            Ty::Named { def, args } => {
                let def = self.interface.defs.get(def.index()).ok_or("a type has no definition")?;
                let name = &def.name.text;
                require!(args.len() == def.params as usize, "`{name}` has the wrong arguments");
                if let Kind::Map { generic: None, keyed } = &def.kind {
                    let is_known = keyed.iter().any(|it| args.first() == Some(&it.key));
                    require!(is_known, "`{name}` has no operations for its key");
                }
            }
            _ => {}
        }
        Ok(extent)
    }

    /// Checks a use of `ty` in an item that has `generics` type parameters.
    pub fn ty(&self, ty: TyId, generics: u32) -> Check<Extent> {
        let extent = self.extents.get(ty.index()).ok_or("a type does not exist")?.clone()?;
        let needed = u64::BITS - extent.params.leading_zeros();
        require!(needed <= generics, "a type parameter does not exist");
        Ok(extent)
    }

    /// The definition of `ty`, which has passed [`Types::ty`].
    pub fn named(&self, ty: TyId) -> Check<&'a TypeDef> {
        let def = self.interface.types[ty.index()].def().ok_or("its owner has no definition")?;
        Ok(&self.interface.defs[def.index()])
    }

    pub fn bound(&self, Bound { class, args }: &Bound, generics: u32) -> Check {
        let class = self.interface.classes.get(class.index()).ok_or("a class does not exist")?;
        let name = &class.name.text;
        require!(args.len() == class.params as usize, "`{name}` has the wrong arguments");
        args.iter().try_for_each(|&ty| self.ty(ty, generics).map(drop))
    }

    /// Checks a call of `decl` with `args` arguments.
    pub fn call(&self, decl: DeclId, args: usize) -> Check<&'a Decl> {
        let decl = find(self.code, decl)?;
        let (name, wanted) = (&decl.name, decl.params.len());
        require!(wanted == args, "`{name}` is given {args} arguments and takes {wanted}");
        Ok(decl)
    }
}

pub(super) fn generics(count: u32) -> Check {
    require!(count <= MAX_GENERICS, "there are more than {MAX_GENERICS} type parameters");
    Ok(())
}

pub(super) fn name(name: &Name) -> Check {
    let count = name.namespace.len();
    require!(count <= MAX_NAMESPACES, "a name is inside more than {MAX_NAMESPACES} namespaces");
    Ok(())
}
