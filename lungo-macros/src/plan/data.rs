//! The Rust items for each type: a plain form, a handle or both; a map; an alias.

use lungo_ir::interface::{
    Bound, Constructor, DefId, KeyedOperations, Kind, Place, Role, Ty, TyId,
};
use lungo_ir::naming::{Form, Item};
use lungo_ir::passing::{Retention, is_enumeration};

use super::attributes::attributes;
use super::decide::Decisions;
use super::deep::deep;
use super::document::page;
use super::markdown::{docstring, inline_code};
use super::placeholders::Placeholders;
use super::represent::{is_checked, is_unsafe};
use super::share;
use super::types::Types;
use crate::model::{Access, Alias, Data, Docs, Field, FunctionId, GenericMap, Handle};
use crate::model::{KeyedMap, Layout, Map, Plain, PlainForm, Sealed, Source, Subject, Variant};

/// The derives that only read a value, and so can be given to a type under `constructors`.
const READING_DERIVES: [&str; 3] = ["Copy", "PartialOrd", "Ord"];

pub fn layout(ctor: &Constructor) -> Layout {
    Layout {
        ctor: ctor.layout,
        places: ctor.fields.iter().map(|field| field.place).collect(),
        make: ctor.make,
    }
}

/// The fields of `ctor` that Rust sees, each with its position among all of them.
pub fn visible(ctor: &Constructor) -> impl Iterator<Item = (u32, TyId)> {
    (0..).zip(&ctor.fields).filter_map(|(position, field)| Some((position, field.ty?)))
}

/// Whether `ctor` has a field with data in it that Rust does not see.
pub fn hides_data(ctor: &Constructor) -> bool {
    ctor.fields.iter().any(|field| field.ty.is_none() && field.place != Place::Erased)
}

/// The field at `position` of `ctor`, a constructor of `id`, under the name of `item`.
pub fn field(
    plan: &Decisions,
    types: Types,
    id: DefId,
    ctor: &Constructor,
    (position, ty): (u32, TyId),
    item: Item,
) -> Field {
    let (def, field) = (plan.def(id), &ctor.fields[position as usize]);
    let owner = if def.structure { &def.name.text } else { &ctor.name.text };
    let key =
        format!("{owner}.{}", field.name.clone().unwrap_or_else(|| format!("field{position}")));
    let reader = plan.member(id, Role::Field(ctor.layout.tag, position));
    let (source, name) = (plan.merged.sources.defs[id.index()].0, plan.names.public(item));
    let docs = name
        .as_ref()
        .map(|_| page(source, field.projection.as_ref().unwrap_or(&key), plan.names.remark(item)));
    Field {
        name,
        docs: docs.unwrap_or_default(),
        attributes: attributes(plan, key),
        ty: types.of(ty),
        source: reader
            .map_or(Source::Stored(field.place), |index| Source::Member(FunctionId(index))),
    }
}

/// `ctor`, a constructor of `id`, with the user's attributes.
pub fn variant(plan: &Decisions, types: Types, id: DefId, ctor: &Constructor) -> Variant {
    let (tag, source) = (ctor.layout.tag, plan.merged.sources.defs[id.index()].0);
    let item = Item::Variant(id, tag);
    let name = (!plan.def(id).structure).then(|| plan.names.of(item));
    Variant {
        docs: name
            .iter()
            .flat_map(|_| page(source, &ctor.name.constant, plan.names.remark(item)))
            .collect(),
        name,
        attributes: attributes(plan, ctor.name.text.clone()),
        layout: layout(ctor),
        fields: visible(ctor)
            .map(|it| field(plan, types, id, ctor, it, Item::Field(id, tag, it.0)))
            .collect(),
    }
}

/// The constructors of `id` under the name `subject`, with the user's attributes.
pub fn data(plan: &Decisions, types: Types, id: DefId, subject: Subject, docs: Docs) -> Data {
    let def = plan.def(id);
    Data {
        subject,
        docs,
        derives: Vec::new(),
        attributes: attributes(plan, def.name.text.clone()),
        variants: def.ctors.iter().map(|ctor| variant(plan, types, id, ctor)).collect(),
    }
}

fn without_attributes(mut data: Data) -> Data {
    data.attributes.entry = None;
    for variant in &mut data.variants {
        variant.attributes.entry = None;
        variant.fields.iter_mut().for_each(|field| field.attributes.entry = None);
    }
    data
}

fn type_docs(plan: &Decisions, id: DefId, remarks: impl IntoIterator<Item = String>) -> Docs {
    let name = &plan.def(id).name;
    let instance = (name.text != name.constant)
        .then(|| format!("This Rust type is {}.", inline_code(&name.text)));
    let builder = plan.builders.get(&id).copied().flatten().map(|builder| {
        format!(
            "Rust builds one only through {}.",
            inline_code(&plan.function(builder.function.0).name.text)
        )
    });
    let remarks =
        instance.into_iter().chain(remarks).chain(builder).chain(plan.names.remark(Item::Type(id)));
    page(plan.merged.sources.defs[id.index()].0, &name.constant, remarks)
}

/// The member that gives `id` its `Default`.
pub fn default_of(plan: &Decisions, id: DefId) -> Option<usize> {
    [Role::New, Role::Empty].into_iter().filter_map(|role| plan.member(id, role)).find(|index| {
        let function = plan.function(*index);
        function.signature.params.iter().all(|it| it.ty.is_none())
            && !is_checked(function)
            && !is_unsafe(function)
    })
}

pub fn plain(plan: &Decisions, placeholders: &Placeholders, id: DefId) -> Option<Plain> {
    let (def, form, options) = (plan.def(id), plan.boundary.form(id), plan.options);
    let docs = match form {
        Form::Handle => return None,
        Form::Plain => type_docs(plan, id, []),
        Form::Both => vec![format!("A copy of a {}, in Rust.", inline_code(&def.name.text))],
    };
    let mut data = data(plan, plan.types().within(id), id, plan.types().plain_subject(id), docs);
    let (is_copy, is_sealed) = (is_enumeration(def), plan.builders.contains_key(&id));
    let has_default = form == Form::Plain && default_of(plan, id).is_some();
    let derives = match is_sealed {
        true => {
            Vec::from_iter(READING_DERIVES.iter().filter_map(|name| options.derive_named(name)))
        }
        false => Vec::from_iter(0..options.derive.len()),
    };
    let is_there =
        |name: &str, has: bool, index: usize| has && options.derive_named(name) == Some(index);
    data.derives = derives;
    data.derives
        .retain(|it| !is_there("Copy", is_copy, *it) && !is_there("Default", has_default, *it));
    let deep = plan.nesting.is_recursive(id).then(|| deep(plan, &mut data));
    Some(Plain {
        data: if is_sealed { without_attributes(data) } else { data },
        is_copy,
        is_exact: !plan.nesting.has_float(id),
        // The plain form of a handle is a copy too, but no function takes or gives one.
        is_data: form == Form::Plain && plan.boundary.is_data(id),
        can_be_kept: form == Form::Plain && !is_copy,
        deep,
        sealed: is_sealed.then(|| Sealed {
            getters: visible(&def.ctors[0])
                .map(|(position, _)| plan.names.of(Item::Getter(id, position)))
                .collect(),
            placeholder: placeholders.of_definition(id),
        }),
    })
}

pub fn plain_form(plan: &Decisions, id: DefId) -> Option<PlainForm> {
    (plan.boundary.form(id) == Form::Both).then(|| PlainForm {
        path: plan.types().plain_subject(id).path,
        to_plain: plan.names.of(Item::Added(Some(id), "to_plain")),
        from_plain: plan.names.of(Item::Added(Some(id), "from_plain")),
    })
}

pub fn handle(plan: &Decisions, id: DefId) -> Option<Handle> {
    let (def, types) = (plan.def(id), plan.types());
    let reason = match plan.boundary.form(id) {
        Form::Plain => return None,
        Form::Both => "it, or a type in it, is under `handles`",
        Form::Handle => def.handle.as_deref()?,
    };
    let remark = docstring(&format!(
        "This is a handle to an object on Lean's heap: cloning it costs the same at any size. It is one because {reason}."
    ));
    let access = match &def.ctors[..] {
        [] => Access::None,
        [ctor] if def.structure => Access::Getters(Variant {
            fields: visible(ctor)
                .map(|it| field(plan, types, id, ctor, it, Item::Getter(id, it.0)))
                .collect(),
            ..variant(plan, types, id, ctor)
        }),
        _ => view(plan, id),
    };
    Some(Handle {
        subject: types.subject(id),
        docs: type_docs(plan, id, [remark]),
        indices: def.indices,
        bounds: share::reading_bounds(plan, &def.bounds),
        access,
        plain: plain_form(plan, id),
        hosts: plan.hosted.get(&id).copied(),
    })
}

/// An enum has only the type parameters that its fields use.
fn view(plan: &Decisions, id: DefId) -> Access {
    let (def, interface) = (plan.def(id), plan.interface);
    let is_shown = |param: &u32| {
        def.field_types().any(|ty| interface.mentions(ty, &mut |ty| *ty == Ty::Param(*param)))
    };
    let mut is_hidden = |ty: &Ty| matches!(ty, Ty::Param(param) if !is_shown(param));
    let fits =
        |bound: &&Bound| !bound.args.iter().any(|ty| interface.mentions(*ty, &mut is_hidden));
    let subject = Subject {
        path: plan.types().path(id, Item::View(id)),
        generics: (0..def.params).filter(is_shown).map(|param| plan.names.generic(param)).collect(),
    };
    let docs = vec![format!("The outermost constructor of a {}.", inline_code(&def.name.text))];
    Access::View {
        method: plan.names.of(Item::Added(Some(id), "view")),
        data: without_attributes(data(plan, plan.types(), id, subject, docs)),
        bounds: share::reading_bounds(plan, def.bounds.iter().filter(fits)),
    }
}

pub fn map(plan: &Decisions, id: DefId) -> Option<Map> {
    let (def, is_imported) = (plan.def(id), plan.origins.of(id).is_some());
    let Kind::Map { generic, keyed } = &def.kind else { return None };
    let describe = |&KeyedOperations { key, operations, .. }: &KeyedOperations| KeyedMap {
        key: plan.types().exact().of(key),
        operations,
        // The only other argument of a read is the key, which the runtime deals with.
        reads_are_transient: plan.retention([operations.get, operations.size, operations.entries])
            < Retention::Anything,
    };
    let used =
        keyed.iter().filter(|it| !is_imported && plan.selection.map_keys.contains(&(id, it.key)));
    Some(Map {
        path: plan.types().subject(id).path,
        docs: type_docs(plan, id, []),
        is_imported,
        generic: generic.filter(|_| !is_imported).map(|operations| GenericMap {
            key: plan.names.generic(0),
            bounds: def.bounds.iter().map(|bound| plan.types().bound(bound)).collect(),
            operations,
        }),
        keyed: used.map(describe).collect(),
    })
}

/// Rust refuses a parameter that an alias does not use.
pub fn alias(plan: &Decisions, index: usize) -> Alias {
    let (alias, item) = (&plan.interface.aliases[index], Item::Alias(index));
    let is_used =
        |param: &u32| plan.interface.mentions(alias.ty, &mut |ty| *ty == Ty::Param(*param));
    Alias {
        subject: Subject {
            path: plan.names.path(&alias.name, item),
            generics: (0..alias.generics)
                .filter(is_used)
                .map(|param| plan.names.generic(param))
                .collect(),
        },
        docs: page(
            plan.merged.sources.aliases[index],
            &alias.name.constant,
            plan.names.remark(item),
        ),
        ty: plan.types().of(alias.ty),
    }
}
