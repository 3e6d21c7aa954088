//! The leaves of diagrams: what values are made of, how they are taken apart, and when two are equal.

use super::diagrams::{Diagrams, FALSE, Map, TRUE, Test, Value};
use crate::ssa::{Atom, Data, FnId, Natural, PAIR, Recipe, SOME, Slot, Static, StaticId, Type};
use lungo_ir::code::Ctor;
use std::rc::Rc;

/// The result of a test that may come out either way, such as whether a sum fits a word.
pub const EITHER: Value = Value::leaf(2);
/// What is read from a place that a value does not have.
pub const JUNK: Value = Value::leaf(3);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// Its parts are the fields, and then these scalars, which are in order.
    Ctor(Ctor, Vec<Slot>),
    /// A boxed `Float`. Any other box is the number that it holds.
    Float,
    /// Its parts are the elements.
    Array,
    /// An array, an index, and what has been put there.
    Written,
    /// The array of the bytes of its one part.
    Bytes,
    /// The list of the numbers from its first part up to its second.
    Range,
    /// Its parts are the terms, in order, of the addition that has this symbol. None is zero or such a sum.
    Sum(&'static str),
    /// Its parts are the captures.
    Closure(FnId, usize),
    /// A chain, and the object that it has been extended by, whose hole is at this field.
    Extended(u32),
    /// The last object of a chain whose hole is at this field.
    End(u32),
    /// A chain, and what is put into its hole.
    Filled,
    /// The list of a chain, backwards.
    Reversed,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Made {
    pub form: Form,
    pub parts: Vec<Value>,
}

#[derive(Clone)]
enum Leaf {
    /// Nothing is known of it but what tests have shown.
    Unknown,
    /// A `Nat`, a constructor without fields, or the bits of a scalar.
    Number(u64),
    /// A `Nat` of more than 64 bits.
    Large(Rc<Natural>),
    Made(Rc<Made>),
    /// A static constructor, array or closure that has not been looked into yet.
    Static(StaticId),
    /// A static string, `ByteArray` or negative number.
    Literal,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Field(u32),
    Scalar(Slot),
    Float,
    Capture(usize),
    /// One of the results of a call.
    Result(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    Is(u64),
    IsTagged,
    /// Whether it is a number that is known, or an array whose elements are.
    IsNumber,
    IsArray,
    Has(Ctor),
    /// Whether a switch on an object takes the arm for this constructor.
    Takes(Ctor),
    /// Whether it is an object with this tag, although it is known to have been built with fields.
    Clashes(u32),
    /// Whether the index was in bounds, for the result of a primitive that takes one.
    InBounds,
}

/// What a variable of the diagrams says of an unknown value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aspect {
    Number,
    Layout,
    Bounds,
}

/// How two functions are compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// Two computations count as the same only if their operands are the same diagrams, which is enough where a pass
    /// has left the branches as they were. The newest test comes first, so that a longer path shares the diagram of the
    /// shorter one.
    Literal,
    /// Two computations count as the same on all inputs where their operands are equal. The oldest test comes first.
    Thorough,
}

pub struct Terms<'a> {
    pub manner: Manner,
    /// Whether a boxed `Float` is distinguished from the number in it.
    pub tells_boxes: bool,
    pub diagrams: Diagrams,
    data: &'a Data,
    leaves: Vec<Leaf>,
    numbers: Map<u64, Value>,
    large: Map<Natural, Value>,
    made: Map<Rc<Made>, Value>,
    statics: Map<StaticId, Value>,
    parts: Map<(Value, Part), Value>,
    answers: Map<(Value, Question), Value>,
    equalities: Map<(Value, Value, bool), Value>,
    variables: Map<(Value, Aspect), u32>,
    /// The number of each case, by the question that asks for it.
    cases: Map<Question, u32>,
}

impl<'a> Terms<'a> {
    pub fn new(data: &'a Data, fuel: usize, manner: Manner) -> Self {
        let (numbers, large, made, statics, parts, answers, equalities, variables, cases) =
            Default::default();
        let (diagrams, leaves) = (Diagrams::new(fuel), vec![Leaf::Unknown; 4]);
        Terms {
            manner,
            tells_boxes: true,
            diagrams,
            data,
            leaves,
            numbers,
            large,
            made,
            statics,
            parts,
            answers,
            equalities,
            variables,
            cases,
        }
    }

    fn add(&mut self, leaf: Leaf) -> Value {
        self.leaves.push(leaf);
        Value::leaf(self.leaves.len() - 1)
    }

    pub fn unknown(&mut self) -> Value {
        self.add(Leaf::Unknown)
    }

    pub fn number(&mut self, number: u64) -> Value {
        self.numbers.get(&number).copied().unwrap_or_else(|| {
            let value = self.add(Leaf::Number(number));
            *self.numbers.entry(number).or_insert(value)
        })
    }

    pub fn literal_number(&mut self, number: Natural) -> Value {
        match (number.to_u64(), self.large.get(&number)) {
            (Some(number), _) => self.number(number),
            (_, Some(&known)) => known,
            _ => {
                let value = self.add(Leaf::Large(Rc::new(number.clone())));
                *self.large.entry(number).or_insert(value)
            }
        }
    }

    /// The number that `value` is, if that does not depend on any test.
    pub fn natural(&self, value: Value) -> Option<Natural> {
        match &self.leaves[value.as_leaf()?] {
            Leaf::Number(number) => Some((*number).into()),
            Leaf::Large(number) => Some(Natural::clone(number)),
            _ => None,
        }
    }

    pub fn make(&mut self, form: Form, parts: Vec<Value>) -> Value {
        let made = Rc::new(Made { form, parts });
        self.made.get(&made).copied().unwrap_or_else(|| {
            let value = self.add(Leaf::Made(Rc::clone(&made)));
            *self.made.entry(made).or_insert(value)
        })
    }

    pub fn boxed(&mut self, ty: Type, number: Value) -> Value {
        if ty == Type::F64 && self.tells_boxes {
            self.make(Form::Float, vec![number])
        } else {
            number
        }
    }

    /// The value of an operand that is no variable.
    pub fn literal(&mut self, atom: Atom) -> Value {
        match atom {
            Atom::Var(_) => JUNK,
            Atom::Num(_, number) => self.number(number),
            Atom::Tagged(number) => self.number(number.into()),
            Atom::Static(id) if let Some(&known) = self.statics.get(&id) => known,
            Atom::Static(id) => {
                let value = match self.data.values[id] {
                    Static::Boxed(ty, bits) => {
                        let number = self.number(bits);
                        self.boxed(ty, number)
                    }
                    Static::Nat(ref number) => self.literal_number(number.clone()),
                    Static::Ctor { .. } | Static::Array(_) | Static::Closure { .. } => {
                        self.add(Leaf::Static(id))
                    }
                    _ => self.add(Leaf::Literal),
                };
                *self.statics.entry(id).or_insert(value)
            }
        }
    }

    /// The empty `ByteArray`, if the program has that literal.
    pub fn empty_bytes(&mut self) -> Option<Value> {
        let (id, _) = self
            .data
            .values
            .iter()
            .find(|(_, value)| matches!(value, Static::Bytes(it) if it.is_empty()))?;
        Some(self.literal(Atom::Static(id)))
    }

    /// What `value` is, unless it depends on a test.
    fn leaf(&mut self, value: Value) -> Option<Leaf> {
        let (index, data) = (value.as_leaf()?, self.data);
        if let Leaf::Static(id) = self.leaves[index] {
            let mut parts: Vec<_> =
                data.children(id).into_iter().map(|it| self.literal(it)).collect();
            let mut made = match data.values[id] {
                Static::Closure { code, arity, .. } => {
                    Made { form: Form::Closure(code, arity), parts }
                }
                Static::Ctor { ctor, .. } => {
                    Made { form: Form::Ctor(ctor, Vec::new()), parts: std::mem::take(&mut parts) }
                }
                Static::Array(_) => Made { form: Form::Array, parts },
                _ => return Some(Leaf::Literal),
            };
            if let Static::Ctor { scalars, .. } = &data.values[id] {
                scalars.iter().for_each(|&(slot, bits)| made.set_scalar(slot, self.number(bits)));
            }
            self.leaves[index] = Leaf::Made(Rc::new(made));
        }
        Some(self.leaves[index].clone())
    }

    /// What `value` is made of, if that is known and does not depend on a test.
    pub fn made(&mut self, value: Value) -> Option<Rc<Made>> {
        if let Leaf::Made(made) = self.leaf(value)? { Some(made) } else { None }
    }

    /// The diagram that asks the first test of `one` and `other`, and has what `rest` makes of the two for
    /// each answer.
    fn descend(
        &mut self,
        one: Value,
        other: Value,
        rest: impl Fn(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let test = self.diagrams.first(self.diagrams.top(one), other);
        let (one, other) = (self.diagrams.split(one, test), self.diagrams.split(other, test));
        let (yes, no) = (rest(self, one.0, other.0), rest(self, one.1, other.1));
        let condition = self.diagrams.condition(test);
        self.diagrams.choose(condition, yes, no)
    }

    /// What `work` makes of the two leaves that each input leads to.
    pub fn on_leaves(
        &mut self,
        one: Value,
        other: Value,
        work: &dyn Fn(&mut Terms, Value, Value) -> Value,
    ) -> Value {
        self.step(|this| match (one.as_leaf(), other.as_leaf()) {
            (Some(_), Some(_)) => work(this, one, other),
            _ => this.descend(one, other, |this, a, b| this.on_leaves(a, b, work)),
        })
    }

    /// Runs a step of a recursion, if there is fuel for it.
    fn step(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Value {
        if !self.diagrams.enter() {
            return FALSE;
        }
        let result = work(self);
        self.diagrams.leave();
        result
    }

    pub fn part(&mut self, value: Value, part: Part) -> Value {
        if let Some(&known) = self.parts.get(&(value, part)) {
            return known;
        }
        let result = self.step(|this| match this.leaf(value) {
            None => this.descend(value, value, |this, it, _| this.part(it, part)),
            Some(Leaf::Unknown) if value != JUNK => this.unknown(),
            Some(Leaf::Made(made)) => made.part(part).unwrap_or(JUNK),
            Some(_) => JUNK,
        });
        *self.parts.entry((value, part)).or_insert(result)
    }

    /// `object` with one of its scalars written.
    pub fn with_scalar(&mut self, object: Value, slot: Slot, scalar: Value) -> Value {
        self.step(|this| match this.leaf(object) {
            None => this.descend(object, object, |this, it, _| this.with_scalar(it, slot, scalar)),
            Some(Leaf::Made(made)) => {
                let mut made = Made::clone(&made);
                made.set_scalar(slot, scalar);
                this.make(made.form, made.parts)
            }
            Some(_) => this.unknown(),
        })
    }

    /// `value`, with this `second` field if it is a pair that starts with a `some`.
    pub fn early(&mut self, value: Value, second: Value) -> Value {
        let first = self.part(value, Part::Field(0));
        let tests = (self.ask(value, Question::Has(PAIR)), self.ask(first, Question::Has(SOME)));
        let is_early = self.diagrams.and(tests.0, tests.1);
        let first = self.diagrams.simplify(first, is_early);
        let pair = self.make(Form::Ctor(PAIR, Vec::new()), vec![first, second]);
        self.diagrams.choose(is_early, pair, value)
    }

    /// The condition under which the answer is yes.
    pub fn ask(&mut self, value: Value, question: Question) -> Value {
        if let Some(&known) = self.answers.get(&(value, question)) {
            return known;
        }
        let result = self.step(|this| match this.leaf(value) {
            None => this.descend(value, value, |this, it, _| this.ask(it, question)),
            Some(Leaf::Unknown) => this.ask_unknown(value, question),
            Some(leaf) if leaf.answers(question) => TRUE,
            Some(_) => FALSE,
        });
        *self.answers.entry((value, question)).or_insert(result)
    }

    fn ask_unknown(&mut self, value: Value, question: Question) -> Value {
        let aspect = match question {
            Question::Is(_) => Aspect::Number,
            Question::IsTagged | Question::Has(_) => Aspect::Layout,
            Question::InBounds => Aspect::Bounds,
            Question::Clashes(_) | Question::IsNumber | Question::IsArray => return FALSE,
            Question::Takes(ctor) if ctor.is_fieldless() => {
                let is_tagged = self.ask(value, Question::IsTagged);
                let is_it = self.ask(value, Question::Is(ctor.tag.into()));
                return self.diagrams.and(is_tagged, is_it);
            }
            Question::Takes(ctor) => return self.ask(value, Question::Has(ctor)),
        };
        let (variables, cases) = (self.variables.len() as u32, self.cases.len() as u32);
        let next =
            if self.manner == Manner::Literal { u32::MAX - 1 - variables } else { variables };
        self.diagrams.condition(Test {
            variable: *self.variables.entry((value, aspect)).or_insert(next),
            case: *self.cases.entry(question).or_insert(cases),
        })
    }

    /// Whether two values are certainly never found equal. This is a quick test, so `false` says nothing.
    #[inline(always)]
    pub fn are_distinct(&self, one: Value, other: Value) -> bool {
        let (Some(one), Some(other)) = (one.as_leaf(), other.as_leaf()) else { return false };
        let leaves = self.leaves.as_slice();
        one != other
            && matches!(
                (&leaves[one], &leaves[other]),
                (Leaf::Unknown | Leaf::Literal, Leaf::Unknown | Leaf::Literal)
                    | (Leaf::Number(_), Leaf::Number(_))
            )
    }

    /// A condition under which two values are equal. Only with `by_tests` can an unknown value equal a known
    /// one, because of what tests show of it.
    pub fn equal(&mut self, one: Value, other: Value, by_tests: bool) -> Value {
        if one == other {
            return TRUE;
        } else if self.are_distinct(one, other) {
            return FALSE;
        } else if let Some(&known) = self.equalities.get(&(one, other, by_tests)) {
            return known;
        }
        let result = self.step(|this| match (this.leaf(one), this.leaf(other)) {
            (None, _) | (_, None) => {
                this.descend(one, other, |this, a, b| this.equal(a, b, by_tests))
            }
            (Some(Leaf::Made(a)), Some(Leaf::Made(b))) if a.form == b.form => {
                this.all_equal(&a.parts, &b.parts, by_tests)
            }
            (Some(Leaf::Unknown), Some(known)) if by_tests => this.is(one, &known),
            (Some(known), Some(Leaf::Unknown)) if by_tests => this.is(other, &known),
            _ => FALSE,
        });
        *self.equalities.entry((one, other, by_tests)).or_insert(result)
    }

    pub fn all_equal(&mut self, one: &[Value], other: &[Value], by_tests: bool) -> Value {
        let mut all = if one.len() == other.len() { TRUE } else { FALSE };
        for (&one, &other) in one.iter().zip(other) {
            if all != FALSE {
                let equal = self.equal(one, other, by_tests);
                all = self.diagrams.and(all, equal);
            }
        }
        all
    }

    /// An unknown value is a number if a test says so. It is an object if it has its layout and all its parts.
    fn is(&mut self, unknown: Value, known: &Leaf) -> Value {
        match known {
            &Leaf::Number(number) => self.ask(unknown, Question::Is(number)),
            Leaf::Made(made) if let Form::Ctor(ctor, slots) = &made.form => {
                let bytes: Option<u32> = slots.iter().map(|slot| slot.ty.fixed_size()).sum();
                if ctor.usizes != 0 || bytes != Some(ctor.scalar_bytes) {
                    return FALSE;
                }
                let places = (0..ctor.objects)
                    .map(Part::Field)
                    .chain(slots.iter().copied().map(Part::Scalar));
                let parts: Vec<_> = places.map(|part| self.part(unknown, part)).collect();
                match self.all_equal(&parts, &made.parts, true) {
                    FALSE => FALSE,
                    equal => {
                        let has_layout = self.ask(unknown, Question::Has(*ctor));
                        self.diagrams.and(has_layout, equal)
                    }
                }
            }
            _ => FALSE,
        }
    }

    fn follow_all(&mut self, form: Form, parts: &[Recipe], values: &[Value]) -> (Made, Value) {
        let (mut made, mut valid) = (Made { form, parts: Vec::new() }, TRUE);
        for part in parts {
            let (value, holds) = self.follow(part, values);
            made.parts.push(value);
            valid = self.diagrams.and(valid, holds);
        }
        (made, valid)
    }

    /// The value that `recipe` makes of `values`, and the condition under which they are as it says.
    pub fn follow(&mut self, recipe: &Recipe, values: &[Value]) -> (Value, Value) {
        let at = |place: usize| values.get(place).copied().unwrap_or(JUNK);
        match *recipe {
            Recipe::Value(place) => (at(place), TRUE),
            Recipe::Fixed(atom) => (self.literal(atom), TRUE),
            Recipe::Boxed(ty, place) => (self.boxed(ty, at(place)), TRUE),
            Recipe::Reversed(place) => {
                let is_chain = at(place + 1) == self.end(at(place), 1);
                (self.reversed(at(place)), if is_chain { TRUE } else { FALSE })
            }
            // Only a run can make a call.
            Recipe::Result(..) => (JUNK, FALSE),
            Recipe::Tagged(place) => (at(place), self.ask(at(place), Question::IsTagged)),
            Recipe::Other(place, ref layouts) => {
                let valid = layouts.iter().fold(TRUE, |valid, &ctor| {
                    let has_it = self.ask(at(place), Question::Has(ctor));
                    self.diagrams.without(valid, has_it)
                });
                (at(place), valid)
            }
            Recipe::Object { ctor, ref fields, ref scalars } => {
                let (mut made, valid) =
                    self.follow_all(Form::Ctor(ctor, Vec::new()), fields, values);
                scalars.iter().for_each(|&(slot, place)| made.set_scalar(slot, at(place)));
                (self.make(made.form, made.parts), valid)
            }
            Recipe::Array(ref parts)
            | Recipe::Bytes(ref parts)
            | Recipe::Range(ref parts)
            | Recipe::Closure { captures: ref parts, .. } => {
                let form = match *recipe {
                    Recipe::Closure { code, arity, .. } => Form::Closure(code, arity),
                    Recipe::Bytes(_) => Form::Bytes,
                    Recipe::Range(_) => Form::Range,
                    _ => Form::Array,
                };
                let (made, valid) = self.follow_all(form, parts, values);
                (self.make(made.form, made.parts), valid)
            }
            Recipe::Cases { tag, ref cases } => {
                let numbers = 0..cases.len() as u64;
                let tests: Vec<_> =
                    numbers.map(|case| self.ask(at(tag), Question::Is(case))).collect();
                let (mut whole, mut valid) = (None, FALSE);
                for (case, test) in cases.iter().zip(tests).rev().filter(|case| case.1 != FALSE) {
                    let (value, holds) = self.follow(case, values);
                    whole = Some(self.diagrams.choose(test, value, whole.unwrap_or(value)));
                    valid = self.diagrams.choose(test, holds, valid);
                }
                (whole.unwrap_or(JUNK), valid)
            }
        }
    }
}

impl Leaf {
    fn answers(&self, question: Question) -> bool {
        let ctor = match self {
            Leaf::Made(made) if let Form::Ctor(ctor, _) = made.form => Some(ctor),
            _ => None,
        };
        match (question, self) {
            (Question::Is(number), &Leaf::Number(own)) => own == number,
            (Question::IsTagged, &Leaf::Number(own)) => own < crate::ssa::PORTABLE,
            (Question::Takes(arm), &Leaf::Number(own)) => own == u64::from(arm.tag),
            (Question::IsNumber, Leaf::Number(_)) => true,
            (Question::IsArray, Leaf::Made(made)) => made.form == Form::Array,
            (Question::Has(layout), _) => ctor == Some(layout),
            (Question::Takes(Ctor { tag, .. }) | Question::Clashes(tag), _) => {
                ctor.is_some_and(|it| it.tag == tag)
            }
            _ => false,
        }
    }
}

impl Made {
    fn part(&self, part: Part) -> Option<Value> {
        let place = match (&self.form, part) {
            (Form::Ctor(ctor, _), Part::Field(index)) if index < ctor.objects => index as usize,
            (Form::Ctor(ctor, slots), Part::Scalar(slot)) => {
                ctor.objects as usize + slots.iter().position(|&it| it == slot)?
            }
            (Form::Closure(..), Part::Capture(index)) => index,
            (Form::Float, Part::Float) => 0,
            _ => return None,
        };
        self.parts.get(place).copied()
    }

    pub fn set_scalar(&mut self, slot: Slot, scalar: Value) {
        let Form::Ctor(_, slots) = &mut self.form else { return };
        let first = self.parts.len() - slots.len();
        match slots.binary_search_by_key(&(slot.words, slot.offset), |it| (it.words, it.offset)) {
            Ok(at) => (slots[at], self.parts[first + at]) = (slot, scalar),
            Err(at) => {
                slots.insert(at, slot);
                self.parts.insert(first + at, scalar);
            }
        }
    }
}
