//! What primitives give on operands that are known: literals and views.
//!
//! A *view* is an object that a pass does not make: the `data` of a `ByteArray`, or a range of numbers as a list.

use super::arrays::MAX_BUILT;
use super::diagrams::{TRUE, Value};
use super::ledger::Action;
use super::run::{Path, Run};
use super::terms::{Form, JUNK, Terms};
use crate::primitive::Primitive;
use crate::ssa::Origin;

const CONS: Form = Form::Ctor(crate::ssa::CONS, Vec::new());

impl Terms<'_> {
    /// The parts of `value`, if it has this form on every input.
    pub fn parts_as(&mut self, value: Value, form: Form) -> Option<Vec<Value>> {
        self.made(value).filter(|made| made.form == form).map(|made| made.parts.clone())
    }

    /// The last object of the chain `first`. The empty chain has `box(0)` at both ends.
    pub fn end(&mut self, first: Value, hole: u32) -> Value {
        if first == self.number(0) { first } else { self.make(Form::End(hole), vec![first]) }
    }

    /// The list of `chain`, backwards.
    pub fn reversed(&mut self, chain: Value) -> Value {
        let last = self.parts_as(chain, Form::Extended(1));
        match last.and_then(|last| Some((last[0], self.parts_as(last[1], CONS)?[0]))) {
            Some((earlier, head)) => {
                let tail = self.reversed(earlier);
                self.make(CONS, vec![head, tail])
            }
            None if chain == self.number(0) => chain,
            None => self.make(Form::Reversed, vec![chain]),
        }
    }

    /// The sum of `terms` by the primitive `addition`, if that is `+`, `|||` or `^^^` on integers.
    pub fn sum(&mut self, addition: &'static str, terms: &[Value]) -> Option<Value> {
        let (ty, operation) = addition.strip_prefix("lean_")?.split_once('_')?;
        matches!(operation, "add" | "lor" | "xor" | "lxor").then_some(())?;
        matches!(ty.trim_end_matches(char::is_numeric), "nat" | "int" | "uint" | "usize" | "isize")
            .then_some(())?;
        let (zero, mut all) = (self.number(0), Vec::new());
        for &term in terms.iter().filter(|&&term| term != zero) {
            all.extend(self.parts_as(term, Form::Sum(addition)).unwrap_or(vec![term]));
        }
        // A sum of sums may repeat its terms, and so double in each step.
        self.diagrams.spend(all.len());
        if self.diagrams.is_exhausted() {
            return Some(JUNK);
        }
        all.sort_unstable();
        Some(match all[..] {
            [] => zero,
            [only] => only,
            _ => self.make(Form::Sum(addition), all),
        })
    }
}

impl Run<'_> {
    /// The result of `primitive`, if a pass that evaluates could know it.
    pub fn evaluated(
        &mut self,
        primitive: &'static Primitive,
        args: &[Value],
        path: &mut Path,
    ) -> Option<Value> {
        let terms = &mut self.ledger.terms;
        if let Some(numbers) =
            args.iter().map(|&arg| terms.natural(arg)).collect::<Option<Vec<_>>>()
            && let Some(result) = primitive.evaluate(&numbers)
        {
            return Some(terms.literal_number(result));
        }
        let elements = match (primitive.symbol, args) {
            ("lean_mk_empty_array_with_capacity", _) => Vec::new(),
            ("lean_mk_array", &[count, value]) => {
                vec![
                    value;
                    terms.natural(count)?.to_u64().filter(|&it| it <= MAX_BUILT as u64)? as usize
                ]
            }
            ("lean_byte_array_data", _) => return Some(terms.make(Form::Bytes, args.to_vec())),
            // A second write to one place undoes the first. A write to a known array is carried out instead.
            ("lean_array_fset" | "lean_array_uset", &[array, index, value])
                if self.comparison.witness.merges_writes
                    && terms.on_array("lean_array_set", args, false).0 != TRUE =>
            {
                let earlier =
                    terms.parts_as(array, Form::Written).filter(|parts| parts[1] == index);
                return Some(terms.make(
                    Form::Written,
                    vec![earlier.map_or(array, |parts| parts[0]), index, value],
                ));
            }
            ("lean_array_to_list", &[array]) if self.comparison.witness.moves_calls => {
                let empty = terms.number(0);
                return self.finished(array, empty);
            }
            ("list.reverse_onto", &[mut list, mut tail]) => {
                while let Some(cell) = terms.parts_as(list, CONS) {
                    (list, tail) = (cell[1], terms.make(CONS, vec![cell[0], tail]));
                }
                if list == terms.number(0) {
                    return Some(tail);
                }
                let chain = terms.parts_as(list, Form::Reversed)?[0];
                return Some(self.fill(chain, tail));
            }
            ("lean_byte_array_copy_slice", &[source, from, target, to, len, _]) => {
                return Some(self.copy_bytes([source, from, target, to, len], path));
            }
            ("byte_array.append_own", &[whole, from, len]) => {
                let (empty, zero) = (terms.empty_bytes()?, terms.number(0));
                let part = self.copy_bytes([whole, from, empty, zero, len], path);
                let [end, len] = [whole, part].map(|it| {
                    self.ledger.perform(
                        Action::Compute("lean_byte_array_size"),
                        vec![it],
                        path.when,
                    )
                });
                return Some(self.copy_bytes([part, zero, whole, end, len], path));
            }
            ("list.range_length", &[length]) => return Some(length),
            ("list.range", &[end, tail]) if tail == terms.number(0) => {
                return Some(terms.make(Form::Range, vec![tail, end]));
            }
            (symbol, _) => {
                let (at, twin) = super::rules::on_bytes(symbol)?;
                let mut args = args.to_vec();
                args[at] = terms.parts_as(args[at], Form::Bytes)?[0];
                return Some(self.primitive(Primitive::any(twin)?, args, path));
            }
        };
        Some(terms.make(Form::Array, elements))
    }

    /// What a function with this `origin` returns on `path`, for these `args`, if its source returns `result`.
    pub fn added(
        &mut self,
        origin: Option<&Origin>,
        args: &[Value],
        result: Value,
        path: &Path,
    ) -> Value {
        let (Some(addition), Some(&sum)) = (origin.and_then(|it| it.adds), args.last()) else {
            return result;
        };
        let terms = &mut self.ledger.terms;
        let both = [sum, result].map(|it| terms.diagrams.simplify(it, path.when));
        terms.sum(addition.symbol, &both).unwrap_or_else(|| terms.unknown())
    }

    /// `ByteArray.copySlice`, whose last argument is only a hint.
    fn copy_bytes(&mut self, args: [Value; 5], path: &Path) -> Value {
        self.ledger.perform(Action::Compute("lean_byte_array_copy_slice"), args.to_vec(), path.when)
    }

    /// The field at `index` of `list`, if that is a range.
    pub fn field_of_range(&mut self, list: Value, index: u32, path: &mut Path) -> Option<Value> {
        let (range, one) =
            (self.ledger.terms.parts_as(list, Form::Range)?, self.ledger.terms.number(1));
        if index == 0 {
            return Some(range[0]);
        }
        let next = self.primitive(Primitive::any("lean_nat_add")?, vec![range[0], one], path);
        Some(self.ledger.terms.make(Form::Range, vec![next, range[1]]))
    }

    /// The number of the constructor of `list`, if that is a range.
    pub fn tag_of_range(&mut self, list: Value, path: &Path) -> Option<Value> {
        let range = self.ledger.terms.parts_as(list, Form::Range)?;
        Some(self.primitive(Primitive::any("lean_nat_dec_lt")?, range, &mut path.clone()))
    }
}
