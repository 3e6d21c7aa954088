//! `Drop` for recursive plain types, whose values may be too deep for the caller's stack.
//!
//! The compiler drops the fields after the destructor, so the outermost value shortens itself on the
//! Lean stack. Each child is exchanged for a small placeholder. A child that has none, as when every leaf
//! holds a type parameter, is shortened where it is; a value that then holds another of its own type is
//! replaced by that one. So no type repeats on any path through what is left.

use std::collections::BTreeMap;

use lungo_compiler::Components;
use lungo_ir::interface::DefId;
use lungo_ir::naming::Form;

use super::decide::Decisions;
use super::placeholders::Placeholders;
use crate::model::Sequence::{Array, List};
use crate::model::{Branch, Child, Level, Nest, Release, Step, Type};

/// The most levels that a nest may have, and the most parts in the type of one level. Lean's own types have finitely
/// many levels, but those of a damaged dump may grow without end.
const MAX_SIZE: usize = 1024;

/// The recursive plain types of this invocation, with those that can hold each other together.
pub fn nests(plan: &Decisions, placeholders: &Placeholders) -> Vec<Nest> {
    let mut groups = BTreeMap::<_, Vec<DefId>>::new();
    for &id in &plan.selection.defs {
        let is_plain = plan.is_own(id) && plan.boundary.form(id) != Form::Handle;
        if is_plain && plan.nesting.is_recursive(id) {
            groups.entry((plan.nesting.nest(id), plan.def(id).params)).or_default().push(id);
        }
    }
    let describe = |((nest, _), members): (_, Vec<DefId>)| {
        Search { plan, placeholders, nest, found: Vec::new() }.nest(&members)
    };
    groups.into_iter().map(describe).collect()
}

/// `ty`, and every type that is written in it.
fn written(ty: &Type) -> impl Iterator<Item = &Type> {
    let mut pending = vec![ty];
    std::iter::from_fn(move || {
        let ty = pending.pop()?;
        match ty {
            Type::Vec(Array(it) | List(it)) | Type::Option(it) | Type::Boxed(it) => {
                pending.push(it)
            }
            Type::Result { ok, error } => pending.extend([&**ok, &**error]),
            Type::Tuple(parts) | Type::Plain(_, parts) => pending.extend(parts),
            _ => {}
        }
        Some(ty)
    })
}

/// The search for the levels of one nest.
struct Search<'a> {
    plan: &'a Decisions<'a>,
    placeholders: &'a Placeholders<'a>,
    nest: usize,
    /// The type of each level, with its arguments.
    found: Vec<(DefId, Vec<Type>)>,
}

impl Search<'_> {
    fn nest(mut self, ids: &[DefId]) -> Nest {
        let members = Vec::from_iter(ids.iter().map(|id| self.plan.types().plain_subject(*id)));
        let params = Vec::from_iter(members[0].generics.iter().cloned().map(Type::Param));
        self.found.extend(ids.iter().map(|id| (*id, params.clone())));
        let mut levels = Vec::new();
        while let Some((id, args)) = self.found.get(levels.len()).cloned() {
            levels.push(self.level(id, args));
        }
        let below = |level: &Level| {
            let children = level.branches.iter().flat_map(|branch| &branch.children);
            children.filter_map(Child::level).collect()
        };
        let cycles = Components::new(&levels.iter().map(below).collect::<Vec<Vec<_>>>()).of;
        for (level, cycle) in levels.iter_mut().zip(&cycles) {
            for child in level.branches.iter_mut().flat_map(|branch| &mut branch.children) {
                if let Release::Shorten { level, leads_back, .. } = &mut child.release {
                    *leads_back = cycles[*level] == *cycle;
                }
            }
        }
        Nest { members, levels }
    }

    fn level(&mut self, id: DefId, args: Vec<Type>) -> Level {
        let (plan, placeholders) = (self.plan, self.placeholders);
        let branch = |tag: usize| {
            let (fields, types): (Vec<_>, Vec<_>) =
                placeholders.fields(id, tag, &args).into_iter().unzip();
            let mut children = Vec::new();
            for (field, ty) in types.iter().enumerate() {
                let found = self.children(ty).into_iter();
                children.extend(found.map(|(steps, release)| Child { field, steps, release }));
            }
            let name = placeholders.variant(id, tag);
            (!children.is_empty()).then_some(Branch { name, fields, children })
        };
        Level {
            branches: (0..plan.def(id).ctors.len()).filter_map(branch).collect(),
            path: plan.types().plain_subject(id).path,
            args,
            is_sealed: plan.builders.contains_key(&id),
        }
    }

    /// The parts of a value of `ty` that can hold a member of the nest, each with the way to it.
    fn children(&mut self, ty: &Type) -> Vec<(Vec<Step>, Release)> {
        let is_member = |ty: &Type| match ty {
            Type::Plain(path, _) => (self.placeholders.definition(path))
                .is_some_and(|id| self.plan.nesting.nest(id) == self.nest),
            _ => false,
        };
        if !written(ty).any(is_member) {
            return Vec::new();
        }
        if let Some(placeholder) = self.placeholders.of(ty) {
            return vec![(Vec::new(), Release::Exchange(placeholder))];
        }
        let parts = match ty {
            Type::Tuple(parts) => Vec::from_iter((0..).map(Step::Component).zip(parts)),
            Type::Result { ok, error } => vec![(Step::Ok, &**ok), (Step::Error, &**error)],
            _ => return Vec::from_iter(self.shorten(ty).map(|release| (Vec::new(), release))),
        };
        let mut children = Vec::new();
        for (step, part) in parts {
            let found = self.children(part).into_iter();
            children.extend(found.map(|(steps, it)| ([vec![step], steps].concat(), it)));
        }
        children
    }

    fn shorten(&mut self, ty: &Type) -> Option<Release> {
        let (ty, is_boxed) = if let Type::Boxed(ty) = ty { (&**ty, true) } else { (ty, false) };
        let Type::Plain(path, args) = ty else { return None };
        let wanted = (self.placeholders.definition(path)?, args.clone());
        let level = self.found.iter().position(|it| *it == wanted).or_else(|| {
            let fits = self.found.len() < MAX_SIZE && written(ty).count() <= MAX_SIZE;
            fits.then(|| self.found.push(wanted)).map(|()| self.found.len() - 1)
        })?;
        Some(Release::Shorten { level, is_boxed, leads_back: false })
    }
}
