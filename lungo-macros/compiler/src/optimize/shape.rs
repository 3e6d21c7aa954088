//! How a virtual object is passed: as the fields of one of a few constructors.

use crate::flow::{Slot, Value};
use lungo_ir::code::{Ctor, Type};

/// How deep virtual objects nest in a shape.
pub const MAX_DEPTH: usize = 4;
/// How many values a shape passes. Copying more would cost as much as the allocation saved.
const MAX_VALUES: usize = 8;
const MAX_VARIANTS: usize = 4;

/// The layout of one object.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A constructor, and those of its scalar fields that have been written.
    Ctor(Ctor, Vec<Slot>),
    Boxed(Type),
}

/// Names one variant of the shape of a parameter or a result, for the plan to withdraw.
pub type Origin = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub form: Form,
    pub fields: Vec<Shape>,
    /// The places that passed it as a virtual object.
    pub origins: Vec<Origin>,
}

/// What else a value can be. That is passed as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rest {
    #[default]
    Nothing,
    Tagged,
    /// Any value without the layout of a variant: one that has it is taken apart.
    Any,
}

/// The values passed are the number of the case, if there are several, then a pool that the cases
/// share. The cases are the variants and, last, the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub variants: Vec<Variant>,
    pub rest: Rest,
}

impl Form {
    pub fn objects(&self) -> usize {
        if let Form::Ctor(ctor, _) = self { ctor.objects as usize } else { 0 }
    }

    pub fn scalars(&self) -> Vec<Type> {
        match self {
            Form::Ctor(_, slots) => slots.iter().map(|slot| slot.ty).collect(),
            Form::Boxed(ty) => vec![*ty],
        }
    }

    /// Whether this is the first constructor of its type, as a structure's is.
    pub fn is_first(&self) -> bool {
        !matches!(self, Form::Ctor(ctor, _) if ctor.tag != 0)
    }

    /// Whether its header tells an object of this form, and its fields then hold all its bytes.
    /// Bridge IR has no types to say more: one variable can hold values of several.
    fn is_recognisable(&self) -> bool {
        let Form::Ctor(ctor, slots) = self else { return false };
        let covered: Option<u32> = slots.iter().map(|slot| slot.ty.fixed_size()).sum();
        ctor.usizes == 0 && ctor.scalar_bytes % 8 == 0 && covered == Some(ctor.scalar_bytes)
    }
}

impl Variant {
    /// The types of its values: those of each field, then the scalars.
    pub fn types(&self) -> Vec<Type> {
        self.fields.iter().flat_map(Shape::types).chain(self.form.scalars()).collect()
    }
}

impl Shape {
    /// An ordinary value.
    pub const WHOLE: Shape = Shape { variants: Vec::new(), rest: Rest::Any };
    pub const TAGGED: Shape = Shape { variants: Vec::new(), rest: Rest::Tagged };

    pub fn of(form: Form, fields: Vec<Shape>, origins: Vec<Origin>) -> Shape {
        Shape { variants: vec![Variant { form, fields, origins }], rest: Rest::Nothing }
    }

    pub fn is_whole(&self) -> bool {
        self.variants.is_empty()
    }

    pub fn case_of(&self, form: &Form) -> Option<usize> {
        self.variants.iter().position(|variant| variant.form == *form)
    }

    pub fn cases(&self) -> usize {
        self.variants.len() + usize::from(self.rest != Rest::Nothing || self.is_whole())
    }

    fn case_types(&self, case: usize) -> Vec<Type> {
        self.variants.get(case).map_or(vec![Type::TObject], Variant::types)
    }

    /// The types of the values passed.
    pub fn types(&self) -> Vec<Type> {
        let mut types = if self.cases() > 1 { vec![Type::U8] } else { Vec::new() };
        for case in 0..self.cases() {
            self.places(&mut types, case);
        }
        types
    }

    /// Where in `pool` each value of a case goes. Adds the places that the pool lacks.
    fn places(&self, pool: &mut Vec<Type>, case: usize) -> Vec<usize> {
        let mut places = Vec::new();
        for ty in self.case_types(case) {
            let mut free =
                (usize::from(self.cases() > 1)..pool.len()).filter(|at| !places.contains(at));
            places.push(free.find(|&at| pool[at] == ty).unwrap_or_else(|| {
                pool.push(ty);
                pool.len() - 1
            }));
        }
        places
    }

    /// The values to pass for one case.
    pub fn pack(&self, case: usize, values: &[Value]) -> Vec<Value> {
        let mut types = self.types();
        let mut packed: Vec<_> = types.iter().map(|&ty| Value::filler(ty)).collect();
        if self.cases() > 1 {
            packed[0] = Value::Num(Type::U8, case as u64);
        }
        self.places(&mut types, case)
            .into_iter()
            .zip(values)
            .for_each(|(at, &value)| packed[at] = value);
        packed
    }

    /// The values of one case, out of those passed.
    pub fn unpack(&self, case: usize, packed: &[Value]) -> Vec<Value> {
        self.places(&mut self.types(), case).into_iter().map(|at| packed[at]).collect()
    }

    /// Widens this to describe the values of `other` too.
    pub fn add(&mut self, other: &Shape) {
        self.rest = self.rest.max(other.rest);
        for theirs in &other.variants {
            let Some(case) = self.case_of(&theirs.form) else {
                self.variants.push(theirs.clone());
                continue;
            };
            let ours = &mut self.variants[case];
            ours.fields.iter_mut().zip(&theirs.fields).for_each(|(ours, theirs)| ours.add(theirs));
            ours.origins.extend(&theirs.origins);
            ours.origins.sort_unstable();
            ours.origins.dedup();
        }
    }

    /// Whether the two pass the same values in the same way.
    pub fn is_laid_out_as(&self, other: &Shape) -> bool {
        let same = |(ours, theirs): (&Variant, &Variant)| {
            ours.form == theirs.form
                && ours
                    .fields
                    .iter()
                    .zip(&theirs.fields)
                    .all(|(ours, theirs)| ours.is_laid_out_as(theirs))
        };
        (self.cases(), self.variants.len()) == (other.cases(), other.variants.len())
            && self.variants.iter().zip(&other.variants).all(same)
    }

    /// This, with all below `depth` whole.
    pub fn limited(&self, depth: usize) -> Shape {
        let Some(depth) = depth.checked_sub(1) else { return Shape::WHOLE };
        let mut shape = self.clone();
        let fields = shape.variants.iter_mut().flat_map(|variant| &mut variant.fields);
        fields.for_each(|field| *field = field.limited(depth));
        shape
    }

    /// Calls `visit` on every variant, at any depth.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Variant)) {
        for variant in &mut self.variants {
            visit(variant);
            variant.fields.iter_mut().for_each(|field| field.visit(visit));
        }
    }

    /// The most of this that is worth passing. `owned`: real objects can be taken apart.
    pub fn pruned(&self, owned: bool, allowed: &impl Fn(&Variant) -> bool) -> Shape {
        let mut tries =
            (1..=MAX_DEPTH).rev().map(|depth| self.cut(depth, self.rest, owned, allowed));
        tries.find(|shape| shape.types().len() <= MAX_VALUES).unwrap_or(Shape::WHOLE)
    }

    fn cut(
        &self,
        depth: usize,
        rest: Rest,
        owned: bool,
        allowed: &impl Fn(&Variant) -> bool,
    ) -> Shape {
        let mut kept: Vec<_> = self.variants.iter().filter(|variant| allowed(variant)).collect();
        let rest = if kept.len() < self.variants.len() { Rest::Any } else { rest.max(self.rest) };
        if rest == Rest::Any {
            kept.retain(|variant| owned && variant.form.is_recognisable());
        }
        if depth == 0 || kept.is_empty() || kept.len() > MAX_VARIANTS {
            return Shape::WHOLE;
        }
        // The fields of an object that is taken apart can be anything.
        let inner = if rest == Rest::Any { Rest::Any } else { Rest::Nothing };
        let variants = kept.into_iter().map(|variant| {
            let field = |field: &Shape| match field.case_of(&variant.form) {
                // Peeling a few cells off a list gains nothing.
                Some(_) if !variant.form.is_first() => Shape::WHOLE,
                _ => field.cut(depth - 1, inner, owned, allowed),
            };
            let fields = variant.fields.iter().map(field).collect();
            Variant { form: variant.form.clone(), fields, origins: variant.origins.clone() }
        });
        Shape { variants: variants.collect(), rest }
    }
}
