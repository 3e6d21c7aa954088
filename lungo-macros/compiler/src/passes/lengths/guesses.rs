//! Follows each small array from where it is made: through updates, calls, and the fields of objects.
//!
//! If arrays of several lengths reach a variable, it gets the length of the one that is made the fewest steps away. So a
//! function that many arrays pass through, such as `Array.reverse`, does not spoil the guesses of its callers.

use crate::limits::{VECTOR, lengths as limits};
use crate::primitive::Fold;
use crate::ssa::{Atom, End, FnId, Op, Program, Static, Var};
use std::collections::{HashMap, VecDeque};

/// A variable, or without one the result of a function.
type Node = (FnId, Option<Var>);

/// How one value comes from another.
#[derive(Clone, Copy)]
enum Step {
    Same,
    Pushed,
    /// It is an object that has the other at this field.
    Holds(u32),
    /// It is this field of the other.
    Field(u32),
}

#[derive(Clone)]
struct Guess {
    length: usize,
    /// Whether `length` is the capacity of an array that pushes are yet to fill.
    is_filling: bool,
    /// The fields that lead from the value to the array, the outermost last.
    path: Vec<u32>,
}

pub struct Guesses(HashMap<Node, Vec<Guess>>);

struct Flows<'a> {
    program: &'a Program,
    steps: HashMap<Node, Vec<(Step, Node)>>,
    pending: VecDeque<(Node, Guess)>,
}

impl Guess {
    fn of(length: usize, is_filling: bool) -> Option<Guess> {
        (limits::SHORTEST..=VECTOR).contains(&length).then_some(Guess {
            length,
            is_filling,
            path: Vec::new(),
        })
    }

    fn after(&self, step: Step) -> Option<Guess> {
        let mut guess = self.clone();
        match step {
            Step::Same => {}
            Step::Pushed => self.is_filling.then_some(())?,
            Step::Holds(field) => guess.path.push(field),
            Step::Field(field) => _ = guess.path.pop_if(|outer| *outer == field)?,
        }
        (guess.path.len() <= limits::DEPTH).then_some(guess)
    }
}

impl Flows<'_> {
    /// The arrays in a literal, down to this `depth`. Only the first few fields of each object are looked at.
    fn within(&self, literal: Atom, depth: usize) -> Vec<Guess> {
        let data = &self.program.data;
        match (data.of(literal), depth.checked_sub(1)) {
            (Some(Static::Ctor { ctor, fields, .. }), Some(depth)) if ctor.tag == 0 => (0..)
                .zip(fields.iter().take(limits::FOLLOWED))
                .flat_map(|(at, &field)| {
                    self.within(field, depth)
                        .into_iter()
                        .filter_map(move |it| it.after(Step::Holds(at)))
                })
                .collect(),
            _ => data
                .short_array(literal, VECTOR)
                .and_then(|all| Guess::of(all.len(), false))
                .into_iter()
                .collect(),
        }
    }

    fn flow(&mut self, (id, from): (FnId, Atom), step: Step, to: Node) {
        match from {
            Atom::Var(var) if self.program.functions[id].is_counted(from) => {
                self.steps.entry((id, Some(var))).or_default().push((step, to));
            }
            Atom::Static(_) => {
                let guesses = self.within(from, limits::DEPTH);
                self.pending.extend(guesses.iter().filter_map(|it| Some((to, it.after(step)?))));
            }
            _ => {}
        }
    }

    fn call(&mut self, id: FnId, callee: FnId, args: &[Atom], result: Node) {
        for (&arg, &param) in args.iter().zip(self.program.functions[callee].params()) {
            self.flow((id, arg), Step::Same, (callee, Some(param)));
        }
        self.steps.entry((callee, None)).or_default().push((Step::Same, result));
    }

    fn function(&mut self, id: FnId) {
        let function = &self.program.functions[id];
        for block in function.blocks.values() {
            for inst in &block.insts {
                let (out, args) = ((id, inst.outs.first().copied()), &inst.args);
                let mut made = |length: Option<usize>, is_filling| {
                    self.pending
                        .extend(length.and_then(|it| Some((out, Guess::of(it, is_filling)?))))
                };
                match (&inst.op, inst.op.fold()) {
                    (Op::Array, _) => made(Some(args.len()), false),
                    (_, Some(Fold::EmptyArray)) => made(args[0].index(), true),
                    (_, Some(Fold::ArrayPush)) => self.flow((id, args[0]), Step::Pushed, out),
                    (_, Some(Fold::ArraySet | Fold::ArraySwap)) => {
                        self.flow((id, args[0]), Step::Same, out)
                    }
                    (&Op::Call(callee) | &Op::Constant(callee), _) => {
                        self.call(id, callee, args, out)
                    }
                    (&Op::Field(at), _) => self.flow((id, args[0]), Step::Field(at), out),
                    (Op::Alloc(ctor) | Op::Reuse { ctor, .. }, _) => {
                        let fields = &args[args.len() - ctor.objects as usize..];
                        (0..)
                            .zip(fields)
                            .for_each(|(at, &field)| self.flow((id, field), Step::Holds(at), out));
                    }
                    _ => {}
                }
            }
            match &block.end {
                End::Jump(target, args) => {
                    for (&arg, &param) in args.iter().zip(&function.blocks[*target].params) {
                        self.flow((id, arg), Step::Same, (id, Some(param)));
                    }
                }
                End::Become(callee, args) => self.call(id, *callee, args, (id, None)),
                End::Return(args) => {
                    args.iter().for_each(|&arg| self.flow((id, arg), Step::Same, (id, None)))
                }
                _ => {}
            }
        }
    }
}

impl Guesses {
    pub fn new(program: &Program, reachable: &[FnId]) -> Guesses {
        let mut flows = Flows { program, steps: HashMap::new(), pending: VecDeque::new() };
        reachable.iter().for_each(|&id| flows.function(id));
        let mut guesses = HashMap::<Node, Vec<Guess>>::new();
        while let Some((node, guess)) = flows.pending.pop_front() {
            let known = guesses.entry(node).or_default();
            if known.len() < limits::FOLLOWED && known.iter().all(|it| it.path != guess.path) {
                let steps = flows.steps.get(&node).into_iter().flatten();
                flows
                    .pending
                    .extend(steps.filter_map(|&(step, next)| Some((next, guess.after(step)?))));
                known.push(guess);
            }
        }
        Guesses(guesses)
    }

    /// The likely length of the variable `atom` of the function `id`, if that is likely to be a small array.
    pub fn length(&self, id: FnId, atom: Atom) -> Option<usize> {
        let all = self.0.get(&(id, Some(atom.var()?)))?;
        all.iter().find(|it| it.path.is_empty()).map(|it| it.length)
    }

    /// Whether the result of the function `id` is likely to be or to hold a small array.
    pub fn returns_array(&self, id: FnId) -> bool {
        self.0.contains_key(&(id, None))
    }
}
