//! Checks the notes of edition 2 against its interface and the code.

use super::{Bound, Edition2, FunctionNote, Kind, Role};
use crate::code::Code;
use crate::interface::verify::{Checked, MAX_GENERICS, MAX_NAMESPACES, Verifier, ensure};
use crate::interface::{Effect, Function, Target, Ty};

/// How many indices a handle may hold.
const MAX_INDICES: u32 = 64;

pub(super) fn verify(edition: &Edition2, code: &Code) -> Checked {
    let Edition2 { interface, notes } = edition;
    let checks = Checks { edition, types: interface.verifier(code)? };
    let within = |name: &str, checked: Checked| checked.map_err(|e| format!("`{name}`: {e}"));
    ensure(notes.defs.len() == interface.defs.len(), "a type has no note")?;
    ensure(notes.functions.len() == interface.functions.len(), "a function has no note")?;
    for (def, note) in interface.defs.iter().zip(&notes.defs) {
        let kind = match &note.kind {
            Kind::Ordinary => Ok(()),
            Kind::Opaque | Kind::Collection => {
                ensure(!def.plain && def.ctors.is_empty(), "it has constructors")
            }
            Kind::BitVec(_) | Kind::Fin(_) => {
                ensure(def.params == 0 && def.ctors.is_empty(), "a number has parts")
            }
            Kind::Map { operations, specialised } => {
                let known = specialised.iter().all(|map| map.index() < interface.maps.len());
                ensure(known && def.params == 2, "it is no map")?;
                let mut operations = operations.iter().zip([0, 3, 2, 2, 1, 1]);
                operations.try_for_each(|(decl, own)| {
                    checks.types.call(*decl, 2 + note.bounds.len() + own)
                })
            }
        };
        within(&def.name.text, kind)?;
        within(&def.name.text, ensure(note.indices <= MAX_INDICES, "too many indices"))?;
        within(&def.name.text, checks.bounds(&note.bounds, def.params))?;
    }
    for (function, note) in interface.functions.iter().zip(&notes.functions) {
        within(&function.name.text, checks.function(function, note))?;
    }
    let names = notes.classes.iter().map(|class| &class.name);
    for name in names.chain(notes.aliases.iter().map(|alias| &alias.name)) {
        within(&name.text, ensure(name.namespace.len() <= MAX_NAMESPACES, "too many namespaces"))?;
    }
    for class in &notes.classes {
        let fits = (1..=MAX_GENERICS).contains(&class.params);
        within(&class.name.text, ensure(fits, "wrong number of type parameters"))?;
    }
    for instance in &notes.instances {
        checks.bounds(instance.premises.iter().chain([&instance.bound]), instance.generics)?;
        let arity = instance.generics as usize + instance.premises.len();
        instance.code.map_or(Ok(()), |decl| checks.types.call(decl, arity))?;
    }
    for alias in &notes.aliases {
        ensure(alias.generics <= MAX_GENERICS, "too many type parameters")?;
        within(&alias.name.text, checks.types.ty(alias.ty, alias.generics))?;
    }
    Ok(())
}

struct Checks<'a> {
    edition: &'a Edition2,
    types: Verifier<'a>,
}

impl Checks<'_> {
    fn bounds<'b>(&self, bounds: impl IntoIterator<Item = &'b Bound>, generics: u32) -> Checked {
        ensure(generics <= MAX_GENERICS, "too many type parameters")?;
        bounds.into_iter().try_for_each(|Bound { class, args }| {
            let class = self.edition.notes.classes.get(class.index()).ok_or("no such class")?;
            ensure(args.len() == class.params as usize, "a class has the wrong arguments")?;
            args.iter().try_for_each(|ty| self.types.ty(*ty, generics))
        })
    }

    fn function(&self, function: &Function, note: &FunctionNote) -> Checked {
        let (signature, interface) = (&function.signature, &self.edition.interface);
        self.bounds(note.instances.iter().map(|(_, bound)| bound), signature.generics)?;
        for (position, _) in &note.instances {
            let param = signature.params.get(*position as usize);
            ensure(param.is_some_and(|param| param.ty.is_none()), "an instance has no parameter")?;
        }
        let ordered = note.order.is_empty() || note.order.len() == signature.params.len();
        ensure(ordered, "its parameters have no order")?;
        if note.role == Role::Export {
            return ensure(matches!(function.target, Target::Call(_)), "it is a constructor");
        }
        ensure(signature.effect == Effect::Pure, "it is an action")?;
        let owner = self.types.named(function.owner.ok_or("it belongs to no type")?)?;
        let ctor = |tag: u32| owner.ctors.get(tag as usize).ok_or("no such constructor");
        let values = signature.params.iter().filter(|param| param.ty.is_some()).count();
        let fits = match note.role {
            Role::Export | Role::New => true,
            Role::Constructor(tag) => ctor(tag).is_ok(),
            Role::Field(tag, field) => values == 1 && (field as usize) < ctor(tag)?.fields.len(),
            Role::Widen | Role::Narrow | Role::Coerce => values == 1,
            Role::Empty => values == 0,
            Role::Index(_) | Role::Repr | Role::ToString | Role::Hash => values == 1,
            Role::Equal | Role::Compare | Role::Insert | Role::Contains => values == 2,
            Role::Items => {
                values == 1 && matches!(interface.types[signature.result.index()], Ty::Array(_))
            }
            Role::Next => {
                let is_pair = |ty: &Ty| matches!(ty, Ty::Prod(..));
                let result = &interface.types[signature.result.index()];
                values == 1
                    && matches!(result, Ty::Option(step) if is_pair(&interface.types[step.index()]))
            }
        };
        ensure(fits, "its type does not fit its role")
    }
}
