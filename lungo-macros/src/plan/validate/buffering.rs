//! Refuses a 128-bit number where serde could write it and not read it back.
//!
//! For `tag` without `content`, for `untagged` and for `flatten`, serde first reads the input into a
//! buffer of its own, which has no such numbers.

use std::collections::{BTreeSet, HashMap};

use syn::{Error, Result};

use crate::model::{Data, Field, ImplKind, Model, Sequence, Serde, Through, Type};
use crate::plan::attributes::says;
use crate::plan::decide::Decisions;

pub fn check(plan: &Decisions, model: &Model) -> Result<()> {
    let Some(derive) = plan.options.derive_named("Deserialize") else { return Ok(()) };
    let shadows = model.impls.iter().filter_map(|it| match &it.kind {
        ImplKind::Serde(Serde { through: Through::Shadow { data, .. }, .. }) => Some(data),
        _ => None,
    });
    let derived = model
        .plains
        .iter()
        .map(|plain| &plain.data)
        .chain(shadows)
        .filter(|data| data.derives.contains(&derive));
    let deep = model
        .plains
        .iter()
        .filter(|plain| plain.deep.as_ref().is_some_and(|it| it.reads.is_some()));
    let all = Vec::from_iter(derived.chain(deep.map(|plain| &plain.data)));
    let by_path = HashMap::from_iter(all.iter().map(|data| (data.subject.path.to_string(), *data)));
    for data in all {
        let is_tagged = says(plan.options, &data.attributes, &["tag"])
            && !says(plan.options, &data.attributes, &["content"]);
        let is_enum = data.only_variant().is_none();
        for variant in
            data.variants.iter().filter(|it| !says(plan.options, &it.attributes, &OWN_READERS))
        {
            for field in &variant.fields {
                let cause = [&data.attributes, &variant.attributes, &field.attributes]
                    .into_iter()
                    .find(|it| {
                        says(plan.options, it, &["untagged", "flatten"])
                            || (is_enum && is_tagged && says(plan.options, it, &["tag"]))
                    });
                if let (Some(entry), Some(wide)) =
                    (cause.and_then(|it| it.entry), wide_field(plan, &by_path, field))
                {
                    let message = format!(
                        "serde could write `{wide}` under this attribute, but not read it: it is a 128-bit number\n\
                         help: add `content = \"…\"` to `tag`, or give that field a `#[serde(with = \"…\")]`"
                    );
                    return Err(Error::new(plan.options.attributes[entry].key.span(), message));
                }
            }
        }
    }
    Ok(())
}

/// The attributes with which a field or a variant is read in another way, or not at all.
const OWN_READERS: [&str; 4] = ["with", "deserialize_with", "skip", "skip_deserializing"];

/// The Lean name of `root`, or of a field inside it, that serde reads as a `u128`.
fn wide_field<'a>(
    plan: &Decisions,
    by_path: &HashMap<String, &'a Data>,
    root: &'a Field,
) -> Option<&'a str> {
    let (mut pending, mut seen) = (vec![(root, &root.ty)], BTreeSet::new());
    while let Some((field, ty)) = pending.pop() {
        let parts: Vec<&Type> = match ty {
            _ if says(plan.options, &field.attributes, &OWN_READERS) => continue,
            Type::Bits(128) | Type::Bounded { bits: 65..=128, .. } => {
                return Some(&field.attributes.key);
            }
            Type::Vec(Sequence::Array(part) | Sequence::List(part))
            | Type::Newtype(Sequence::List(part)) => vec![part],
            Type::Option(part) | Type::Boxed(part) => vec![part],
            Type::Result { ok, error } => vec![ok, error],
            Type::Tuple(parts) => parts.iter().collect(),
            Type::Plain(path, args) | Type::Handle(path, args) => {
                let data = by_path.get(&path.to_string()).filter(|_| seen.insert(path.to_string()));
                let fields =
                    data.iter().flat_map(|data| &data.variants).flat_map(|variant| &variant.fields);
                pending.extend(fields.map(|field| (field, &field.ty)));
                args.iter().collect()
            }
            _ => continue,
        };
        pending.extend(parts.into_iter().map(|part| (field, part)));
    }
    None
}
