//! Small values of plain types, which a destructor leaves in the place of large ones.

use std::collections::HashMap;

use lungo_ir::interface::DefId;
use lungo_ir::naming::{Form, Item};

use super::data::visible;
use super::decide::Decisions;
use crate::model::{Path, Placeholder, Type};

/// The most constructors and fields in a placeholder.
const MAX_SIZE: usize = 256;

pub struct Placeholders<'a> {
    plan: &'a Decisions<'a>,
    forms: HashMap<Path, DefId>,
    /// For each plain form that has a placeholder, its constructor and its size. The types in the fields
    /// of that constructor have smaller placeholders, so dropping one ends.
    found: HashMap<DefId, (usize, usize)>,
}

impl<'a> Placeholders<'a> {
    pub fn new(plan: &'a Decisions<'a>) -> Self {
        let is_plain =
            |id: &DefId| plan.boundary.form(*id) != Form::Handle && !plan.def(*id).kind.is_number();
        let plains = || plan.selection.defs.iter().copied().filter(is_plain);
        let forms = plains().map(|id| (plan.types().plain_subject(id).path, id)).collect();
        let mut all = Placeholders { plan, forms, found: HashMap::new() };
        loop {
            let known = all.found.len();
            for id in plains() {
                if all.found.contains_key(&id) {
                    continue;
                }
                let sizes = (0..plan.def(id).ctors.len()).filter_map(|tag| {
                    let fields = all.fields(id, tag, &[]);
                    Some((tag, all.size(fields.iter().map(|(_, ty)| ty))?))
                });
                let best = sizes.min_by_key(|(_, size)| *size);
                all.found.extend(best.map(|best| (id, best)));
            }
            if all.found.len() == known {
                return all;
            }
        }
    }

    /// The type whose plain form is at `path`.
    pub fn definition(&self, path: &Path) -> Option<DefId> {
        self.forms.get(path).copied()
    }

    /// The name and the type of each field in a variant of the plain form of `id`, at `args`.
    pub fn fields(&self, id: DefId, tag: usize, args: &[Type]) -> Vec<(Option<String>, Type)> {
        let types = self.plan.types().within(id).at(args);
        let name = |position| self.plan.names.public(Item::Field(id, tag as u32, position));
        visible(&self.plan.def(id).ctors[tag]).map(|(at, ty)| (name(at), types.of(ty))).collect()
    }

    /// The name of that variant, unless it is a struct.
    pub fn variant(&self, id: DefId, tag: usize) -> Option<String> {
        (!self.plan.def(id).structure).then(|| self.plan.names.of(Item::Variant(id, tag as u32)))
    }

    /// The size of a constructor with placeholders of these types as its fields.
    fn size<'t>(&self, fields: impl IntoIterator<Item = &'t Type>) -> Option<usize> {
        let total = 1 + fields.into_iter().map(|ty| self.size_of(ty)).sum::<Option<usize>>()?;
        (total <= MAX_SIZE).then_some(total)
    }

    fn size_of(&self, ty: &Type) -> Option<usize> {
        match ty {
            Type::Bounded { name: "Fin", bound: 0, .. } => None,
            Type::Builtin(_) | Type::Bits(_) | Type::Bounded { .. } => Some(1),
            Type::Vec(_) | Type::Option(_) => Some(1),
            Type::Tuple(parts) => self.size(parts),
            Type::Result { error, .. } => self.size([&**error]),
            Type::Boxed(ty) => self.size_of(ty),
            Type::Plain(path, _) => Some(self.found.get(&self.definition(path)?)?.1),
            _ => None,
        }
    }

    pub fn of(&self, ty: &Type) -> Option<Placeholder> {
        self.size_of(ty)?;
        Some(match ty {
            Type::Tuple(parts) => {
                Placeholder::Tuple(parts.iter().map(|it| self.of(it)).collect::<Option<_>>()?)
            }
            Type::Result { error, .. } => Placeholder::Error(Box::new(self.of(error)?)),
            Type::Boxed(ty) => Placeholder::Boxed(Box::new(self.of(ty)?)),
            Type::Plain(path, _) => match self.definition(path)? {
                id if self.plan.builders.contains_key(&id) => Placeholder::Sealed(path.clone()),
                id => self.of_definition(id)?,
            },
            _ => Placeholder::Default,
        })
    }

    pub fn of_definition(&self, id: DefId) -> Option<Placeholder> {
        let &(tag, _) = self.found.get(&id)?;
        let fields = self.fields(id, tag, &[]).into_iter();
        Some(Placeholder::Variant {
            path: self.plan.types().plain_subject(id).path,
            name: self.variant(id, tag),
            fields: fields.map(|(name, ty)| Some((name, self.of(&ty)?))).collect::<Option<_>>()?,
        })
    }
}
