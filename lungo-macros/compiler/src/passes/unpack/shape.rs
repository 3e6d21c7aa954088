//! How a virtual object is passed: as the fields of one of a few constructors.

use crate::limits::unpack as limits;
use crate::ssa::{Atom, Guard, Recipe, Slot, Type};
use lungo_ir::code::Ctor;

/// The layout of one object.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    /// A constructor, and those of its scalar fields that have been written, in order.
    Ctor(Ctor, Vec<Slot>),
    Boxed(Type),
    /// An array of so many elements.
    Array(usize),
}

/// Names one variant of the shape of a parameter or a result, for the plan to withdraw.
pub type Origin = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub layout: Layout,
    pub fields: Vec<Shape>,
    /// The places that passed it as a virtual object.
    pub origins: Vec<Origin>,
}

/// What a value can be apart from the variants of its shape. Such a value is passed whole.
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

impl Layout {
    pub fn objects(&self) -> usize {
        match self {
            Layout::Ctor(ctor, _) => ctor.objects as usize,
            Layout::Boxed(_) => 0,
            Layout::Array(len) => *len,
        }
    }

    pub fn scalars(&self) -> Vec<Type> {
        match self {
            Layout::Ctor(_, slots) => slots.iter().map(|slot| slot.ty).collect(),
            Layout::Boxed(ty) => vec![*ty],
            Layout::Array(_) => Vec::new(),
        }
    }

    /// Adds `slot` unless it is there. Gives its place, and whether it is new; nothing if it overlaps another.
    pub fn place_of(&mut self, slot: Slot) -> Option<(usize, bool)> {
        let Layout::Ctor(_, slots) = self else { return None };
        let at =
            slots.partition_point(|known| (known.words, known.offset) < (slot.words, slot.offset));
        if slots.get(at) == Some(&slot) {
            return Some((at, false));
        }
        let precedes = |one: &Slot, other: &Slot| {
            one.words < other.words
                || one.ty.fixed_size().is_some_and(|size| one.offset + size <= other.offset)
        };
        let is_apart = slots[..at].last().is_none_or(|before| precedes(before, &slot))
            && slots.get(at).is_none_or(|after| precedes(&slot, after));
        is_apart.then(|| slots.insert(at, slot)).map(|()| (at, true))
    }

    /// Whether this is the first constructor of its type, as a structure's is.
    pub fn is_first(&self) -> bool {
        !matches!(self, Layout::Ctor(ctor, _) if ctor.tag != 0)
    }

    /// Whether a test can tell an object of this layout, and its parts then hold all its bytes.
    /// Bridge IR has no types to say more: one variable can hold values of several.
    fn is_recognisable(&self) -> bool {
        let Layout::Ctor(ctor, slots) = self else { return false };
        let covered: Option<u32> = slots.iter().map(|slot| slot.ty.fixed_size()).sum();
        let is_within = |slot: &Slot| slot.words == ctor.objects && slot.offset < ctor.scalar_bytes;
        ctor.usizes == 0
            && ctor.scalar_bytes % 8 == 0
            && covered == Some(ctor.scalar_bytes)
            && slots.iter().all(is_within)
    }
}

/// One of the values that pass a shape.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// The number of a case. No other case uses its place, so what it says of the others always holds.
    Tag,
    Value(Type),
}

impl Part {
    fn ty(self) -> Type {
        if let Part::Value(ty) = self { ty } else { Type::U8 }
    }

    /// What is passed where a case does not use it.
    fn filler(self) -> Atom {
        if let Part::Value(ty) = self {
            Atom::filler(ty)
        } else {
            Atom::Num(Type::U8, u8::MAX.into())
        }
    }
}

impl Shape {
    /// An ordinary value.
    pub const WHOLE: Shape = Shape { variants: Vec::new(), rest: Rest::Any };
    pub const TAGGED: Shape = Shape { variants: Vec::new(), rest: Rest::Tagged };

    pub fn of(layout: Layout, fields: Vec<Shape>, origins: Vec<Origin>) -> Shape {
        Shape { variants: vec![Variant { layout, fields, origins }], rest: Rest::Nothing }
    }

    pub fn is_whole(&self) -> bool {
        self.variants.is_empty()
    }

    pub fn case_of(&self, layout: &Layout) -> Option<usize> {
        self.variants.iter().position(|variant| variant.layout == *layout)
    }

    pub fn cases(&self) -> usize {
        self.variants.len() + usize::from(self.rest != Rest::Nothing || self.is_whole())
    }

    /// How many fields its variants have, at any depth.
    pub fn size(&self) -> usize {
        let fields = self.variants.iter().flat_map(|variant| &variant.fields);
        fields.map(|field| 1 + field.size()).sum()
    }

    /// The values of one case: those of each field, then the scalars.
    fn case_parts(&self, case: usize) -> Vec<Part> {
        let Some(variant) = self.variants.get(case) else {
            return vec![Part::Value(Type::TObject)];
        };
        let fields = variant.fields.iter().flat_map(|field| field.pool().0);
        fields.chain(variant.layout.scalars().into_iter().map(Part::Value)).collect()
    }

    /// The values passed, and for each case the place of each of its values.
    fn pool(&self) -> (Vec<Part>, Vec<Vec<usize>>) {
        let mut pool = if self.cases() > 1 { vec![Part::Tag] } else { Vec::new() };
        let mut all = Vec::new();
        for case in 0..self.cases() {
            let mut places = Vec::new();
            for part in self.case_parts(case) {
                let free = (0..pool.len())
                    .find(|at| part != Part::Tag && pool[*at] == part && !places.contains(at));
                places.push(free.unwrap_or_else(|| {
                    pool.push(part);
                    pool.len() - 1
                }));
            }
            all.push(places);
        }
        (pool, all)
    }

    /// The types of the values passed.
    pub fn types(&self) -> Vec<Type> {
        if self.is_whole() {
            vec![Type::TObject]
        } else {
            self.pool().0.into_iter().map(Part::ty).collect()
        }
    }

    /// Which of the values passed hold no reference in which cases. They start at position `first`.
    pub fn guards(&self, first: usize) -> Vec<Guard> {
        let ((pool, places), mut guards) = (self.pool(), Vec::new());
        for word in
            (0..pool.len()).filter(|&at| self.cases() > 1 && pool[at] == Part::Value(Type::TObject))
        {
            let is_idle = |&case: &usize| {
                !places[case].contains(&word)
                    || (case == self.variants.len() && self.rest == Rest::Tagged)
            };
            let cases = (0..self.cases()).filter(is_idle).map(|case| 1 << case).sum();
            guards.extend((cases != 0).then_some(Guard { tag: first, cases, word: first + word }));
        }
        for (variant, places) in self.variants.iter().zip(places) {
            let mut start = 0;
            for field in &variant.fields {
                let moved = |Guard { tag, cases, word }| Guard {
                    tag: first + places[tag],
                    cases,
                    word: first + places[word],
                };
                guards.extend(field.guards(start).into_iter().map(moved));
                start += field.types().len();
            }
        }
        guards
    }

    /// The values to pass for one case.
    pub fn pack(&self, case: usize, values: &[Atom]) -> Vec<Atom> {
        let (pool, places) = self.pool();
        let mut packed: Vec<_> = pool.into_iter().map(Part::filler).collect();
        if self.cases() > 1 {
            packed[0] = Atom::Num(Type::U8, case as u64);
        }
        places[case].iter().zip(values).for_each(|(&at, &value)| packed[at] = value);
        packed
    }

    /// The values of one case, out of those passed.
    pub fn unpack(&self, case: usize, packed: &[Atom]) -> Vec<Atom> {
        self.pool().1[case].iter().map(|&at| packed[at]).collect()
    }

    /// Tells the validator how to read the values passed, which are at `places`.
    pub fn recipe(&self, places: &[usize]) -> Recipe {
        if self.is_whole() {
            return Recipe::Value(places[0]);
        }
        let ctor = |variant: &Variant| match variant.layout {
            Layout::Ctor(ctor, _) => Some(ctor),
            Layout::Boxed(_) | Layout::Array(_) => None,
        };
        let case = |(case, own): (usize, Vec<usize>)| {
            let mut own = own.into_iter().map(|at| places[at]);
            let mut take = |count: usize| Vec::from_iter(own.by_ref().take(count));
            match self.variants.get(case) {
                None if self.rest == Rest::Tagged => Recipe::Tagged(take(1)[0]),
                None => Recipe::Other(take(1)[0], self.variants.iter().filter_map(ctor).collect()),
                Some(&Variant { layout: Layout::Boxed(ty), .. }) => Recipe::Boxed(ty, take(1)[0]),
                Some(Variant { layout: Layout::Array(_), fields, .. }) => Recipe::Array(
                    fields.iter().map(|it| it.recipe(&take(it.types().len()))).collect(),
                ),
                Some(Variant { layout: Layout::Ctor(ctor, slots), fields, .. }) => Recipe::Object {
                    ctor: *ctor,
                    fields: fields.iter().map(|it| it.recipe(&take(it.types().len()))).collect(),
                    scalars: slots.iter().copied().zip(take(slots.len())).collect(),
                },
            }
        };
        let mut cases: Vec<_> = self.pool().1.into_iter().enumerate().map(case).collect();
        if cases.len() == 1 { cases.remove(0) } else { Recipe::Cases { tag: places[0], cases } }
    }

    /// Widens this to describe the values of `other` too. True if it describes more than it did.
    pub fn add(&mut self, other: &Shape) -> bool {
        let mut grew = other.rest > self.rest;
        self.rest = self.rest.max(other.rest);
        for theirs in &other.variants {
            let Some(case) = self.case_of(&theirs.layout) else {
                // More variants than this are of no use, and each makes adding the next one slower.
                match self.variants.len() < limits::SUPPLY {
                    true => self.variants.push(theirs.clone()),
                    false if self.rest == Rest::Any => continue,
                    false => self.rest = Rest::Any,
                }
                grew = true;
                continue;
            };
            let ours = &mut self.variants[case];
            ours.fields
                .iter_mut()
                .zip(&theirs.fields)
                .for_each(|(ours, theirs)| grew |= ours.add(theirs));
            ours.origins.extend(&theirs.origins);
            ours.origins.sort_unstable();
            ours.origins.dedup();
        }
        grew
    }

    /// Whether the two pass the same values in the same way.
    pub fn is_laid_out_as(&self, other: &Shape) -> bool {
        let same = |(ours, theirs): (&Variant, &Variant)| {
            ours.layout == theirs.layout
                && ours
                    .fields
                    .iter()
                    .zip(&theirs.fields)
                    .all(|(ours, theirs)| ours.is_laid_out_as(theirs))
        };
        (self.cases(), self.variants.len()) == (other.cases(), other.variants.len())
            && self.variants.iter().zip(&other.variants).all(same)
    }

    /// This shape, with everything below `depth` passed whole.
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

    /// The largest part of this shape that is worth passing. `owned` says that allocated objects can be taken apart.
    pub fn pruned(&self, owned: bool, allowed: &impl Fn(&Variant) -> bool) -> Shape {
        // Counting first keeps a wide structure from costing the square of its width.
        let is_wide = |variant: &Variant| {
            !matches!(variant.layout, Layout::Array(_))
                && variant.fields.len() + variant.layout.scalars().len() > limits::VALUES
        };
        if self.variants.iter().all(is_wide) {
            return Shape::WHOLE;
        }
        let mut tries =
            (1..=limits::DEPTH).rev().map(|depth| self.cut(depth, self.rest, owned, allowed));
        let most =
            |shape: &Shape| if shape.has_array() { limits::VECTOR_VALUES } else { limits::VALUES };
        tries.find(|shape| shape.types().len() <= most(shape)).unwrap_or(Shape::WHOLE)
    }

    pub fn has_array(&self) -> bool {
        self.variants.iter().any(|it| {
            matches!(it.layout, Layout::Array(_)) || it.fields.iter().any(Shape::has_array)
        })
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
            kept.retain(|variant| owned && variant.layout.is_recognisable());
        }
        if depth == 0 || kept.is_empty() || kept.len() > limits::VARIANTS {
            return Shape::WHOLE;
        }
        // The fields of an object that is taken apart can be anything.
        let inner = if rest == Rest::Any { Rest::Any } else { Rest::Nothing };
        let variants = kept.into_iter().map(|variant| {
            let field = |field: &Shape| match field.case_of(&variant.layout) {
                // Peeling a few cells off a list gains nothing. With one field it is more likely two types
                // that look alike, as in `Except.ok (ForInStep.yield state)`.
                Some(_) if !variant.layout.is_first() && variant.fields.len() > 1 => Shape::WHOLE,
                _ => field.cut(depth - 1, inner, owned, allowed),
            };
            let fields = variant.fields.iter().map(field).collect();
            Variant { layout: variant.layout.clone(), fields, origins: variant.origins.clone() }
        });
        Shape { variants: variants.collect(), rest }
    }
}
