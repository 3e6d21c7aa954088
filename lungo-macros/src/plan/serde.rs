//! Serde for the types that cannot derive it: handles, and those under `constructors`. Such a type is
//! written as the arguments of its constructor, and read through a function that checks them.

use std::collections::BTreeSet;

use lungo_ir::interface::{Constructor, DefId, Kind, Role, Ty, TyId};
use lungo_ir::naming::{Form, Item, snake};

use super::attributes::attributes;
use super::data::{data, field, hides_data, plain_form, visible};
use super::decide::Decisions;
use super::impls::{item_of, member_bounds};
use super::represent::is_unsafe;
use super::share;
use crate::model::{
    Builder, Field, FunctionId, Impl, ImplKind, Refusal, Serde, Source, Subject, Through,
};

/// The types that can be written, and those that can be read.
pub struct Serializable {
    written: BTreeSet<DefId>,
    read: BTreeSet<DefId>,
}

impl Serializable {
    pub fn new(plan: &Decisions) -> Self {
        let greatest = |derive: &str, reads: bool| {
            let defs =
                plan.selection.defs.iter().filter(|_| plan.options.derive_named(derive).is_some());
            let mut left =
                Vec::from_iter(defs.filter_map(|id| Some((*id, parts(plan, *id, reads)?))));
            loop {
                let found = BTreeSet::from_iter(left.iter().map(|(id, _)| *id));
                let mut fails = |ty: &Ty| match ty {
                    Ty::Named { def, .. } => !found.contains(def),
                    _ => matches!(ty, Ty::Fn { .. } | Ty::Task(_)),
                };
                left.retain(|(_, parts)| {
                    !parts.iter().any(|ty| plan.interface.mentions(*ty, &mut fails))
                });
                if left.len() == found.len() {
                    return found;
                }
            }
        };
        Serializable { written: greatest("Serialize", false), read: greatest("Deserialize", true) }
    }

    /// `Serialize` and `Deserialize` for `id`, as far as it can have them and does not derive them.
    pub fn of(&self, plan: &Decisions, id: DefId) -> Option<Impl> {
        let (def, writes, reads) =
            (plan.def(id), self.written.contains(&id), self.read.contains(&id));
        let is_derived = plan.boundary.form(id) == Form::Plain && !plan.builders.contains_key(&id);
        if is_derived || !(writes || reads) {
            return None;
        }
        let (members, through) = match plain_form(plan, id) {
            Some(plain) => (Vec::new(), Through::Plain(plain)),
            _ if def.kind == Kind::Collection => {
                let members =
                    [Role::Items, Role::Empty, Role::Insert].map(|role| plan.member(id, role));
                (members.into_iter().flatten().collect(), Through::Items(FunctionId(members[0]?)))
            }
            _ => {
                let builders = def.ctors.iter().filter_map(|ctor| builder(plan, id, ctor));
                let builders = Vec::from_iter(builders.filter(|_| reads));
                (
                    builders.iter().map(|it| it.function.0).collect(),
                    shadow(plan, id, [writes, reads], builders)?,
                )
            }
        };
        let mut bounds = share::reading_bounds(plan, &def.bounds);
        bounds.extend(member_bounds(plan, &members));
        Some(Impl {
            is_recursive: plan.nesting.is_recursive(id),
            subject: plan.types().subject(id),
            bounds,
            kind: ImplKind::Serde(Serde { writes, reads, through }),
        })
    }
}

/// What builds `ctor` of `id`, if safe Rust can.
fn builder(plan: &Decisions, id: DefId, ctor: &Constructor) -> Option<Builder> {
    if let Some(builder) = plan.builders.get(&id) {
        return *builder;
    }
    let index = plan.member(id, Role::Constructor(ctor.layout.tag))?;
    (!is_unsafe(plan.function(index)))
        .then_some(Builder { function: FunctionId(index), refusal: Refusal::Never })
}

/// The types of the arguments of the function at `index`, in Rust's order, with their positions.
pub fn arguments(plan: &Decisions, index: usize) -> Vec<(usize, TyId)> {
    let function = plan.function(index);
    let params = &function.signature.params;
    let mut passed =
        Vec::from_iter(params.iter().enumerate().filter_map(|(at, it)| Some((at, it.ty?))));
    passed.sort_by_key(|(at, _)| (function.receiver != Some(*at as u32), params[*at].place));
    passed
}

/// The parameters of the constructor `ctor`, or else its fields. It fails if Rust cannot read one.
fn entries(plan: &Decisions, id: DefId, ctor: &Constructor) -> Option<Vec<(TyId, Field)>> {
    let entry = |(position, ty): (u32, TyId)| {
        let mut field = field(
            plan,
            plan.types(),
            id,
            ctor,
            (position, ty),
            Item::Field(id, ctor.layout.tag, position),
        );
        if plan.boundary.form(id) == Form::Plain {
            field.source = Source::Getter(plan.names.of(Item::Getter(id, position)));
        }
        (ty, field)
    };
    let Some(builder) = builder(plan, id, ctor).filter(|_| !plan.builders.contains_key(&id)) else {
        return (!hides_data(ctor)).then(|| visible(ctor).map(entry).collect());
    };
    let params = &plan.function(builder.function.0).signature.params;
    let count = params.iter().map(|param| param.place as usize + 1).max().unwrap_or(0);
    let argument = |(slot, ty): (usize, TyId)| {
        // The last parameters are the fields, and those before them the indices.
        if let Some(position) = (params[slot].place as usize + ctor.fields.len()).checked_sub(count)
        {
            return visible(ctor).find(|field| *field == (position as u32, ty)).map(entry);
        }
        let mut getters =
            (0..plan.def(id).indices).filter_map(|it| plan.member(id, Role::Index(it)));
        let index =
            getters.find(|it| Some(&plan.function(*it).name.stem) == params[slot].name.as_ref())?;
        let getter = plan.function(index);
        let field = Field {
            name: Some(snake(&getter.name.stem)),
            docs: Vec::new(),
            attributes: attributes(plan, getter.name.text.clone()),
            ty: plan.types().of(ty),
            source: Source::Member(FunctionId(index)),
        };
        (getter.signature.result == ty).then_some((ty, field))
    };
    arguments(plan, builder.function.0).into_iter().map(argument).collect()
}

/// The types of the parts as which `id` is serialised. `None` if, whatever those types are, `id` cannot be serialised,
/// or with `reads` deserialised.
fn parts(plan: &Decisions, id: DefId, reads: bool) -> Option<Vec<TyId>> {
    let (def, is_foreign) = (plan.def(id), plan.origins.of(id).is_some());
    match def.kind {
        Kind::Map { .. } | Kind::BitVec(_) | Kind::Fin(_) => Some(Vec::new()),
        Kind::Collection if is_foreign => (!def.bounds.is_empty()).then(Vec::new),
        Kind::Collection => {
            let is_built =
                [Role::Empty, Role::Insert].iter().all(|role| plan.member(id, *role).is_some());
            let item = item_of(plan, plan.member(id, Role::Items)?)?;
            (is_built || !reads).then(|| vec![item])
        }
        _ if plan.boundary.form(id) != Form::Handle => Some(def.field_types().collect()),
        _ if def.ctors.is_empty() => None,
        _ if is_foreign => is_open_to(plan, id, reads).then(|| def.field_types().collect()),
        _ if reads && def.ctors.iter().any(|ctor| builder(plan, id, ctor).is_none()) => None,
        _ => {
            let entries: Option<Vec<_>> =
                def.ctors.iter().map(|ctor| entries(plan, id, ctor)).collect();
            Some(entries?.into_iter().flatten().map(|(ty, _)| ty).collect())
        }
    }
}

/// Whether the invocation that has the handle `id` can read all its fields and, with `reads`, also build it.
fn is_open_to(plan: &Decisions, id: DefId, reads: bool) -> bool {
    let safe = plan.interface.functions.iter().filter(|function| {
        matches!(function.role, Role::Constructor(_))
            && plan.interface.owner(function) == Some(id)
            && !is_unsafe(function)
    });
    let ctors = &plan.def(id).ctors;
    !ctors.iter().any(hides_data)
        && (!reads || plan.builders.contains_key(&id) || safe.count() == ctors.len())
}

fn shadow(
    plan: &Decisions,
    id: DefId,
    directions: [bool; 2],
    builders: Vec<Builder>,
) -> Option<Through> {
    let def = plan.def(id);
    // It has the name of the type, which serde shows.
    let subject = Subject { generics: Vec::new(), ..plan.types().subject(id) };
    let (mut data, mut args) = (data(plan, plan.types(), id, subject, Vec::new()), Vec::new());
    let derives = ["Serialize", "Deserialize"]
        .into_iter()
        .zip(directions)
        .filter(|(_, is_wanted)| *is_wanted);
    data.derives = derives.filter_map(|(name, _)| plan.options.derive_named(name)).collect();
    for (variant, ctor) in data.variants.iter_mut().zip(&def.ctors) {
        let entries = entries(plan, id, ctor)?;
        let is_named = BTreeSet::from_iter(entries.iter().flat_map(|(_, field)| &field.name)).len()
            == entries.len();
        let adapt = |(ty, field): (TyId, Field)| {
            // A type with a parameter in it would need its bounds here too.
            let is_generic = plan.interface.mentions(ty, &mut |ty| matches!(ty, Ty::Param(_)));
            if is_generic && !args.contains(&field.ty) {
                data.subject.generics.push(format!("LungoPart{}", args.len()));
                args.push(field.ty.clone());
            }
            Field { name: field.name.filter(|_| is_named), docs: Vec::new(), ..field }
        };
        (variant.fields, variant.docs) = (entries.into_iter().map(adapt).collect(), Vec::new());
    }
    let indices = (plan.boundary.form(id) != Form::Plain).then_some(def.indices);
    Some(Through::Shadow { data, args, indices, builders })
}
