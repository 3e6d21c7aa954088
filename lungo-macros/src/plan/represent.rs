//! What follows for a Rust type from the types that it holds: where it needs a `Box`, and which traits
//! it can have. Whether it is a handle, the dump says.

use std::collections::BTreeSet;

use lungo_compiler::Components;
use lungo_ir::interface::{Builtin, ClassId, DefId, Function, Interface, Ty, TyId, TypeDef};
use lungo_ir::passing::holders;

/// The last words of the names of error types. Such a type is an `Error` even if only the modules that
/// import it throw it, since their invocations cannot add that trait.
const ERROR_WORDS: [&str; 5] = ["Error", "Err", "Exception", "Failure", "Fault"];

pub struct Nesting<'a> {
    interface: &'a Interface,
    floats: BTreeSet<DefId>,
    /// A number for each type. Types whose values can hold each other have the same number.
    nests: Vec<usize>,
    /// As `nests`, but counting only values that are held with no `Vec` in between.
    embeds: Vec<usize>,
    embedded: Params,
    thrown: BTreeSet<DefId>,
}

/// Type parameters, each as the type that declares it and its position.
type Params = BTreeSet<(DefId, u32)>;

/// Whether `function` may refuse its arguments.
pub fn is_checked(function: &Function) -> bool {
    function.signature.preconditions().any(|it| it.check.is_some())
}

/// Whether `function` is an `unsafe fn`.
pub fn is_unsafe(function: &Function) -> bool {
    function.is_unsafe || function.signature.preconditions().any(|it| it.check.is_none())
}

/// `classes`, and those that their instances need, directly or not.
pub fn underlying_classes(
    interface: &Interface,
    classes: impl IntoIterator<Item = ClassId>,
) -> BTreeSet<ClassId> {
    let (mut pending, mut found) = (Vec::from_iter(classes), BTreeSet::new());
    while let Some(class) = pending.pop() {
        if found.insert(class) {
            let instances = interface.instances.iter().filter(|it| it.bound.class == class);
            pending.extend(instances.flat_map(|it| &it.premises).map(|premise| premise.class));
        }
    }
    found
}

/// The classes that an instance of `id` may rest on because `id` takes instances, as `LawfulBEq α` takes a `BEq α`: the
/// classes that it takes, and all that their instances need. `id` is among them only if one of those instances needs
/// it.
pub fn grounds(interface: &Interface, id: ClassId) -> BTreeSet<ClassId> {
    let takes = &interface.classes[id.index()].takes;
    let classes = (0..).map(ClassId).zip(&interface.classes).filter(|(other, _)| *other != id);
    let taken =
        classes.filter(|(_, it)| takes.as_ref().is_none_or(|all| all.contains(&it.identity)));
    underlying_classes(interface, taken.map(|it| it.0))
}

/// `id`, and all classes on which one of its instances may rest: through a premise, or through a class that is taken.
pub fn supporting_classes(interface: &Interface, id: ClassId) -> BTreeSet<ClassId> {
    let (mut pending, mut found) = (vec![id], BTreeSet::new());
    while let Some(class) = pending.pop() {
        if found.insert(class) {
            pending.extend(underlying_classes(interface, [class]));
            pending.extend(grounds(interface, class));
        }
    }
    found
}

/// The types that are errors of an action or of an `Except`.
fn thrown(interface: &Interface) -> BTreeSet<DefId> {
    let inner = interface.types.iter().filter_map(|ty| match ty {
        Ty::Except { error, .. } => Some(*error),
        Ty::Fn { effect, .. } => effect.error(),
        _ => None,
    });
    let outer = interface.functions.iter().filter_map(|function| function.signature.effect.error());
    inner.chain(outer).filter_map(|ty| interface.types[ty.index()].def()).collect()
}

/// The types `from` and all types inside them. Of a generic type, only the arguments for `params` are visited, and the
/// items of a sequence only if `in_sequences`.
fn shown<'a>(
    interface: &'a Interface,
    from: impl IntoIterator<Item = TyId>,
    params: &'a Params,
    in_sequences: bool,
) -> impl Iterator<Item = &'a Ty> {
    let mut pending = Vec::from_iter(from);
    std::iter::from_fn(move || {
        let ty = &interface.types[pending.pop()?.index()];
        match ty {
            Ty::Named { def, args } => {
                let args = (0..).zip(args).filter(|(index, _)| params.contains(&(*def, *index)));
                pending.extend(args.map(|(_, arg)| *arg));
            }
            Ty::Array(_) | Ty::List(_) if !in_sequences => {}
            other => pending.extend(other.parts()),
        }
        Some(ty)
    })
}

/// The type parameters that some field holds a value of, with no `Vec` in between.
fn embedded_params(interface: &Interface) -> Params {
    let generic = || (0..).map(DefId).zip(&interface.defs).filter(|(_, def)| def.params > 0);
    let mut known = Params::new();
    loop {
        let held = generic().flat_map(|(id, def)| {
            shown(interface, def.field_types(), &known, false).filter_map(move |ty| match ty {
                Ty::Param(param) => Some((id, *param)),
                _ => None,
            })
        });
        let held: Params = held.collect();
        if held.len() == known.len() {
            return known;
        }
        known = held;
    }
}

/// For each type, the types that [`shown`] finds in its fields.
fn mentions(interface: &Interface, params: &Params, in_sequences: bool) -> Vec<Vec<usize>> {
    let named = |ty: &Ty| ty.def().map(DefId::index);
    let mentioned = |def: &TypeDef| {
        shown(interface, def.field_types(), params, in_sequences).filter_map(named).collect()
    };
    interface.defs.iter().map(mentioned).collect()
}

impl<'a> Nesting<'a> {
    pub fn new(interface: &'a Interface) -> Self {
        let defs = (0..).map(DefId).zip(&interface.defs);
        let all =
            Params::from_iter(defs.flat_map(|(id, def)| (0..def.params).map(move |it| (id, it))));
        let embedded = embedded_params(interface);
        let graphs = [mentions(interface, &all, true), mentions(interface, &embedded, false)];
        let [nests, embeds] = graphs.map(|edges| Components::new(&edges).of);
        let is_float = |ty: &Ty| {
            matches!(ty, Ty::Builtin(Builtin::Float | Builtin::Float32 | Builtin::FloatArray))
        };
        let floats = holders(interface, |_, _| false, is_float);
        Nesting { interface, floats, nests, embeds, embedded, thrown: thrown(interface) }
    }

    /// Whether `def` holds a float, and so is not `Eq`.
    pub fn has_float(&self, def: DefId) -> bool {
        self.floats.contains(&def)
    }

    /// A number that `def` shares with each type whose values can both hold it and be held by it.
    pub fn nest(&self, def: DefId) -> usize {
        self.nests[def.index()]
    }

    /// Whether a value of `field`, the type of a field of `def`, can contain a `def`.
    fn reaches(&self, field: TyId, def: DefId) -> bool {
        let is_in_nest = |inner: DefId| self.nest(inner) == self.nest(def);
        self.interface.mentions(field, &mut |ty| ty.def().is_some_and(is_in_nest))
    }

    /// Whether a `def`, held by value in `outer`, would give `outer` an infinite size. So might its `args`.
    pub fn needs_box(&self, def: DefId, args: &[TyId], outer: DefId) -> bool {
        let is_cycle = |def: &DefId| self.embeds[def.index()] == self.embeds[outer.index()];
        let args = (0..).zip(args).filter(|(index, _)| self.embedded.contains(&(def, *index)));
        let mut inside = shown(self.interface, args.map(|(_, arg)| *arg), &self.embedded, false);
        is_cycle(&def) || inside.any(|ty| matches!(ty, Ty::Named { def, .. } if is_cycle(def)))
    }

    /// Whether `id` implements `Error`.
    pub fn is_error(&self, id: DefId) -> bool {
        let def = &self.interface.defs[id.index()];
        self.thrown.contains(&id)
            || (def.declared && ERROR_WORDS.iter().any(|it| def.name.stem.ends_with(it)))
    }

    /// Whether values of `def` can nest without bound.
    pub fn is_recursive(&self, def: DefId) -> bool {
        self.interface.defs[def.index()].field_types().any(|field| self.reaches(field, def))
    }
}
