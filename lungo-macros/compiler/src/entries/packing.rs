//! The second entry point of a function that takes slices of machine numbers. It takes them as unboxed arrays, which Rust
//! makes with one `memcpy`.
//!
//! At first it boxes its arrays, does what the ordinary entry point does, and unboxes the result. The pass `unbox` removes the
//! conversions that it can. For each that is left, the pass `narrow` has Rust pass that array boxed.

use lungo_ir::code::{self, Code, DeclId};
use lungo_ir::interface::{Effect, Interface, Role, Target, Ty, TyId};

/// Which arrays an entry point takes and gives unboxed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packing {
    /// The position of its function in the interface.
    pub index: usize,
    /// The declaration that it calls.
    pub decl: DeclId,
    /// For each parameter of `decl`, the type of its items if it is unboxed.
    pub params: Vec<Option<code::Type>>,
    /// The same for its result.
    pub result: Option<code::Type>,
}

/// The machine number of each item, if `ty` is an `Array` of such.
fn item(interface: &Interface, ty: TyId) -> Option<code::Type> {
    let Ty::Array(item) = interface.types[ty.index()] else { return None };
    let Ty::Builtin(builtin) = interface.types[item.index()] else { return None };
    builtin.unboxed().filter(|ty| ty.fixed_size().is_some())
}

impl Packing {
    /// The packings of all the functions of `interface`.
    pub fn all(interface: &Interface, code: &Code) -> Vec<Packing> {
        (0..interface.functions.len())
            .filter_map(|index| Packing::of(interface, code, index))
            .collect()
    }

    /// The packing for the function at `index`, if that takes such a slice. The check of a precondition would need the array boxed, so a
    /// function with one has none.
    pub fn of(interface: &Interface, code: &Code, index: usize) -> Option<Packing> {
        let function = &interface.functions[index];
        let (Role::Export, Target::Call(id)) = (function.role, function.target) else {
            return None;
        };
        let (decl, signature) = (&code.decls[id.index()], &function.signature);
        signature.preconditions().all(|it| it.check.is_none()).then_some(())?;
        let item = |ty: TyId, held: code::Type| {
            item(interface, ty).filter(|_| matches!(held, code::Type::Object | code::Type::TObject))
        };
        let given = |at: usize| signature.params.get(at)?.ty;
        let params = Vec::from_iter(
            decl.params.iter().enumerate().map(|(at, param)| item(given(at)?, param.ty)),
        );
        let result =
            item(signature.result, decl.result).filter(|_| signature.effect == Effect::Pure);
        params.iter().any(Option::is_some).then_some(Packing { index, decl: id, params, result })
    }
}
