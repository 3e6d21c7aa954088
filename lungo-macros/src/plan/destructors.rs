//! `Drop` for recursive plain types, whose values may be too deep for the caller's stack.
//!
//! The outermost value drops its children on the Lean stack. Since the compiler drops the fields again
//! afterwards, each child is exchanged for a small placeholder. Where a type has none, as when every
//! leaf holds a type parameter, the value is replaced by one of its own children until it is a leaf.

use std::collections::HashMap;

use lungo_ir::interface::{DefId, Kind, Ty, TyId};
use lungo_ir::naming::{Form, Item};

use super::decide::Decisions;
use crate::model::{Placeholder, Release};

/// The most constructors and fields in a placeholder.
const MAX_SIZE: usize = 256;

/// For each plain form that has a placeholder, its constructor and its size. The types in the fields of
/// that constructor have smaller placeholders, so dropping one ends.
pub struct Placeholders(HashMap<DefId, (usize, usize)>);

impl Placeholders {
    pub fn new(plan: &Decisions) -> Self {
        let mut found = Placeholders(HashMap::new());
        loop {
            let known = found.0.len();
            for &id in &plan.selection.defs {
                if found.0.contains_key(&id) || plan.boundary.form(id) == Form::Handle {
                    continue;
                }
                let sizes = plan.def(id).ctors.iter().enumerate().filter_map(|(tag, ctor)| {
                    Some((tag, found.size(plan, ctor.fields.iter().filter_map(|field| field.ty))?))
                });
                let best = sizes.min_by_key(|(_, size)| *size);
                found.0.extend(best.map(|best| (id, best)));
            }
            if found.0.len() == known {
                return found;
            }
        }
    }

    /// The size of a constructor with placeholders of these types as its fields.
    fn size(&self, plan: &Decisions, fields: impl IntoIterator<Item = TyId>) -> Option<usize> {
        let size = |ty: TyId| match plan.ty(ty) {
            Ty::Builtin(_) | Ty::Array(_) | Ty::List(_) | Ty::Option(_) => Some(1),
            Ty::Prod(first, second) => self.size(plan, [*first, *second]),
            Ty::Except { error, .. } => self.size(plan, [*error]),
            Ty::Named { def, .. } if plan.def(*def).kind.is_number() => {
                (plan.def(*def).kind != Kind::Fin(0)).then_some(1)
            }
            Ty::Named { def, .. } => Some(self.0.get(def)?.1),
            _ => None,
        };
        let total = 1 + fields.into_iter().map(size).sum::<Option<usize>>()?;
        (total <= MAX_SIZE).then_some(total)
    }

    /// The placeholder for a field of `outer` whose type `ty` has one.
    fn of(&self, plan: &Decisions, outer: DefId, ty: TyId) -> Placeholder {
        let types = plan.types().within(outer);
        match plan.ty(ty) {
            Ty::Prod(..) => Placeholder::Tuple(
                types.components(ty).into_iter().map(|it| self.of(plan, outer, it)).collect(),
            ),
            Ty::Except { error, .. } => Placeholder::Error(Box::new(self.of(plan, outer, *error))),
            Ty::Named { def, args } if !plan.def(*def).kind.is_number() => {
                let value = match plan.builders.contains_key(def) {
                    true => Placeholder::Sealed(types.plain_subject(*def).path),
                    false => self.of_definition(plan, *def).unwrap_or(Placeholder::Default),
                };
                if types.is_boxed(*def, args) { Placeholder::Boxed(Box::new(value)) } else { value }
            }
            _ => Placeholder::Default,
        }
    }

    pub fn of_definition(&self, plan: &Decisions, id: DefId) -> Option<Placeholder> {
        let (def, &(tag, _)) = (plan.def(id), self.0.get(&id)?);
        let fields = (0..).zip(&def.ctors[tag].fields).filter_map(|(position, field)| {
            Some((
                plan.names.public(Item::Field(id, tag as u32, position)),
                self.of(plan, id, field.ty?),
            ))
        });
        Some(Placeholder::Variant {
            path: plan.types().plain_subject(id).path,
            name: (!def.structure).then(|| plan.names.of(Item::Variant(id, tag as u32))),
            fields: fields.collect(),
        })
    }

    /// What drops the children of each variant of `id` that has some, where there is a way.
    pub fn releases(&self, plan: &Decisions, id: DefId) -> Vec<(usize, Release)> {
        let release = |tag: usize| {
            let fields =
                plan.def(id).ctors[tag].fields.iter().filter_map(|field| field.ty).enumerate();
            let (replaceable, others): (Vec<_>, Vec<_>) = fields
                .filter(|(_, ty)| plan.nesting.reaches(*ty, id))
                .partition(|(_, ty)| self.size(plan, [*ty]).is_some());
            let release = match others.iter().find(|(_, ty)| plan.ty(*ty).def() == Some(id)) {
                Some((heir, _)) => Release::Inherit(*heir),
                None if replaceable.is_empty() => return None,
                None => Release::Exchange(
                    replaceable.into_iter().map(|(at, ty)| (at, self.of(plan, id, ty))).collect(),
                ),
            };
            Some((tag, release))
        };
        (0..plan.def(id).ctors.len()).filter_map(release).collect()
    }
}
