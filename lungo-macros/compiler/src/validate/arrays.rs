//! What primitives give on arrays whose elements are known, or whose length has been tested.

use super::diagrams::{FALSE, TRUE, Value};
use super::ledger::{Action, Side};
use super::run::{Path, Run};
use super::terms::{Form, JUNK, Question, Terms};
use crate::primitive::Primitive;

/// The longest array that is followed as it is built.
pub const MAX_BUILT: usize = 64;

/// An array whose length the code has tested.
pub struct Tested {
    array: Value,
    length: u32,
    /// The inputs on which it has that length.
    passes: Value,
    /// The array on those inputs, with a name for each element.
    spelt: Value,
}

/// What a primitive does to an array. All but the first two have an index.
#[derive(Clone, Copy)]
enum Access {
    Size,
    Push(Value),
    Get,
    Set(Value),
    /// With the other index.
    Swap(Value),
}

/// What the primitive `meaning` does, and the position of the array. An index follows that.
fn access(meaning: &str, args: &[Value]) -> Option<(Access, usize)> {
    Some(match (meaning, args) {
        ("lean_array_get_size" | "lean_array_size" | "array.measure", _) => (Access::Size, 0),
        ("lean_array_push", &[_, last]) => (Access::Push(last), 0),
        ("lean_array_get", _) => (Access::Get, 1),
        ("lean_array_fget" | "lean_array_uget" | "array.peek", _) => (Access::Get, 0),
        ("lean_array_set" | "lean_array_uset", &[_, _, value]) => (Access::Set(value), 0),
        ("lean_array_swap", &[_, _, other]) => (Access::Swap(other), 0),
        _ => return None,
    })
}

impl Terms<'_> {
    /// The result of `access`, if the elements of `array` are known and each index is among them.
    fn accessed(&mut self, access: Access, array: Value, index: Value) -> Option<Value> {
        let mut elements = self.parts_as(array, Form::Array)?;
        let len = elements.len();
        let place =
            |index| usize::try_from(self.natural(index)?.to_u64()?).ok().filter(|&it| it < len);
        match access {
            Access::Size => return Some(self.number(len as u64)),
            Access::Get => return Some(elements[place(index)?]),
            Access::Push(last) => elements.push(Some(last).filter(|_| len < MAX_BUILT)?),
            Access::Set(value) => elements[place(index)?] = value,
            Access::Swap(other) => elements.swap(place(index)?, place(other)?),
        }
        Some(self.make(Form::Array, elements))
    }

    /// The inputs on which the primitive `meaning` reads or changes a known array, and its result there. A push counts
    /// only where arrays are followed as they are `built`.
    pub fn on_array(&mut self, meaning: &str, args: &[Value], built: bool) -> (Value, Value) {
        let (access, array, index) = match access(meaning, args) {
            Some((Access::Push(_), _)) if !built => return (FALSE, JUNK),
            Some((access @ (Access::Size | Access::Push(_)), at)) => {
                (access, args[at], self.number(0))
            }
            Some((access, at)) => (access, args[at], args[at + 1]),
            None => return (FALSE, JUNK),
        };
        if self.ask(index, Question::IsNumber) == FALSE
            || self.ask(array, Question::IsArray) == FALSE
        {
            return (FALSE, JUNK);
        }
        let known = self.on_leaves(array, index, &|terms, a, b| {
            terms.accessed(access, a, b).map_or(FALSE, |_| TRUE)
        });
        (
            known,
            self.on_leaves(array, index, &|terms, a, b| {
                terms.accessed(access, a, b).unwrap_or(JUNK)
            }),
        )
    }

    /// On the inputs `within`, the first of `values` where `condition` holds, and else the second. Known arrays of one
    /// length are chosen element by element, or each branch would double the number of arrays.
    pub fn either(&mut self, condition: Value, values: [Value; 2], within: Value) -> Value {
        if let [Some(one), Some(other)] = values.map(|it| self.parts_as(it, Form::Array))
            && one.len() == other.len()
        {
            let chosen = one.into_iter().zip(other).map(|(one, other)| {
                let element = self.diagrams.choose(condition, one, other);
                self.diagrams.simplify(element, within)
            });
            let elements = chosen.collect();
            return self.make(Form::Array, elements);
        }
        let value = self.diagrams.choose(condition, values[0], values[1]);
        self.diagrams.simplify(value, within)
    }
}

impl Run<'_> {
    /// Notes that the inputs `when` test whether `size` is `length`. An array that passes has so many elements.
    pub fn note_length(&mut self, size: Value, length: u32, when: Value) {
        let is_followed =
            self.comparison.witness.follows_lengths && (1..=MAX_BUILT).contains(&(length as usize));
        let Some(&(array, measured)) = self.measured.get(&size).filter(|_| is_followed) else {
            return;
        };
        let terms = &mut self.ledger.terms;
        let has_it = terms.ask(size, Question::Is(length.into()));
        let passes =
            [when, measured].into_iter().fold(has_it, |all, it| terms.diagrams.and(all, it));
        let known = self.tested.iter().find(|it| (it.array, it.length) == (array, length));
        let spelt = known.map(|it| it.spelt).unwrap_or_else(|| {
            let unknowns = (0..length).map(|_| terms.unknown()).collect();
            let (is_known, named) =
                (terms.ask(array, Question::IsArray), terms.make(Form::Array, unknowns));
            terms.diagrams.choose(is_known, array, named)
        });
        self.tested.push(Tested { array, length, passes, spelt });
    }

    /// Puts its elements in place of the array among `args`, if `path` has tested its length.
    pub fn spell_out(&mut self, primitive: &Primitive, args: &mut [Value], path: &Path) {
        if self.tested.is_empty() {
            return;
        }
        let meaning =
            super::rules::meaning(primitive.symbol).map_or(primitive.symbol, |rule| rule.0);
        let (Some((_, at)), terms) = (access(meaning, args), &mut self.ledger.terms) else {
            return;
        };
        let mut in_part = args[at];
        for &Tested { array, passes, spelt, .. } in &self.tested {
            let same = terms.equal(array, args[at], false);
            let holds = terms.diagrams.and(same, passes);
            if holds != FALSE && terms.diagrams.without(path.when, holds) == FALSE {
                return args[at] = terms.diagrams.simplify(spelt, path.when);
            } else if holds != FALSE && terms.diagrams.without(path.when, passes) == FALSE {
                in_part = terms.diagrams.choose(same, spelt, in_part);
            }
        }
        // Paths have met, some with a tested array and some with one whose elements are known.
        if in_part != args[at] {
            let is_known = terms.ask(in_part, Question::IsArray);
            if terms.diagrams.without(path.when, is_known) == FALSE {
                args[at] = terms.diagrams.simplify(in_part, path.when);
            }
        }
    }

    /// The result of a primitive that is defined for every array, and so may be computed where the old code does not.
    pub fn harmless(&mut self, symbol: &'static str, args: Vec<Value>, path: &Path) -> Value {
        let side = std::mem::replace(&mut self.ledger.side, Side::Before);
        let result = self.ledger.perform(Action::Compute(symbol), args.clone(), path.when);
        self.ledger.side = side;
        if symbol == "array.peek" {
            self.peeked.insert(result, (args[0], args[1]));
        }
        result
    }

    /// The array that has just these `elements`, if they have been read from one in order.
    pub fn remade(&mut self, elements: &[Value], path: &Path) -> Option<Value> {
        let array = self.peeked.get(elements.first()?)?.0;
        for (index, element) in (0..).zip(elements) {
            (self.peeked.get(element) == Some(&(array, self.ledger.terms.number(index))))
                .then_some(())?;
        }
        let size = self.harmless("array.measure", vec![array], path);
        let is_whole = self.ledger.terms.ask(size, Question::Is(elements.len() as u64));
        self.ledger.rely(path.when, is_whole, "the array may have another length");
        Some(array)
    }
}
