//! Finds what each turn of a function adds to the list that it makes.
//!
//! The function may recurse under the cell, as in `x :: f xs`. Or it may gather the elements in a parameter, a list
//! that it reverses at the end or an array that it then converts, as Lean's library does.

use crate::passes::owning::{is_movable, owning};
use crate::primitive::Fold;
use crate::ssa::{Atom, CONS, End, FnId, Function, Inst, Label, Mode, Op, Table, Var};

/// How a path through a producer ends. It holds a reference to each value that its callee would have been given.
pub enum Exit {
    /// The list is that of the next turn, which has these arguments.
    Skip(Vec<Atom>),
    /// The list is this element, and then that of the next turn.
    Yield(Atom, Vec<Atom>),
    /// The list is this one.
    Rest(Atom),
}

pub struct Producer {
    /// Its code, without the building of the list. The blocks of `exits` have no terminator.
    pub function: Function,
    /// The position that the parameter had in which it gathered.
    pub gathers: Option<usize>,
    pub exits: Vec<(Label, Exit)>,
}

/// What a variable has to do with the list that is gathered.
#[derive(Clone, Copy)]
enum Stage {
    Start,
    Added(Atom),
    /// It is what was gathered, as a list, followed by this list.
    Finished(Atom),
}

/// The head and the tail of the cell that `inst` makes.
fn cell(inst: &Inst) -> Option<[Atom; 2]> {
    match (&inst.op, &inst.args[..]) {
        (Op::Alloc(CONS), &[head, tail]) | (Op::Reuse { ctor: CONS, .. }, &[_, head, tail]) => {
            Some([head, tail])
        }
        _ => None,
    }
}

/// Frees the memory that `inst` would have reused.
fn drop_token(function: &mut Function, label: Label, inst: &Inst) {
    if let Op::Reuse { .. } = inst.op {
        function.run(label, Op::Del, vec![inst.args[0]]);
    }
}

/// The stage that `inst` leads to, if its operand at `at` is what has been gathered before this turn.
fn next_stage(inst: &Inst, at: usize) -> Option<Stage> {
    match (inst.op.fold(), at) {
        (Some(Fold::ArrayPush), 0) => Some(Stage::Added(inst.args[1])),
        (Some(Fold::ReverseOnto), 0) => Some(Stage::Finished(inst.args[1])),
        (Some(Fold::ListOfArray), 0) => Some(Stage::Finished(Atom::UNIT)),
        _ => cell(inst).filter(|_| at + 1 == inst.args.len()).map(|[head, _]| Stage::Added(head)),
    }
}

impl Producer {
    /// Nothing unless the function `id` makes a list, at most one element in each turn.
    pub fn new(source: &Function, id: FnId) -> Option<Producer> {
        let adds = |inst: &Inst| next_stage(inst, 0).is_some() || cell(inst).is_some();
        source.insts().any(adds).then_some(())?;
        let function = owning(source, id, None);
        let recurs = function.callees().any(|callee| callee == id);
        let producer = match recurs {
            true => Producer::recursive(function, id),
            false => (0..function.modes.len()).find_map(|at| Producer::gathering(&function, at)),
        };
        producer.filter(|it| it.exits.iter().any(|exit| matches!(exit.1, Exit::Yield(..))))
    }

    /// Whether a turn may add nothing.
    pub fn skips(&self) -> bool {
        self.exits.iter().any(|exit| matches!(exit.1, Exit::Skip(_)))
    }

    fn gathering(source: &Function, place: usize) -> Option<Producer> {
        (source.modes[place] == Mode::Own).then_some(())?;
        let (mut function, mut exits) = (source.clone(), Vec::new());
        let mut stages: Table<Var, Option<Stage>> = source.vars.beside(None);
        stages[function.blocks[Label::ENTRY].params.remove(place)] = Some(Stage::Start);
        function.modes.remove(place);
        let staged = |stages: &Table<Var, Option<Stage>>, args: &[Atom]| {
            let all = args.iter().enumerate();
            Vec::from_iter(all.filter_map(|(at, arg)| Some((at, stages[arg.var()?]?))))
        };
        for label in source.order() {
            for inst in std::mem::take(&mut function.blocks[label].insts) {
                match staged(&stages, &inst.args)[..] {
                    [] => function.blocks[label].insts.push(inst),
                    [(at, Stage::Start)] => {
                        let stage = next_stage(&inst, at)?;
                        stages[inst.outs[0]] = Some(stage);
                        drop_token(&mut function, label, &inst);
                    }
                    _ => return None,
                }
            }
            let end = &function.blocks[label].end;
            let others = || [&end.args()[..place], &end.args()[place + 1..]].concat();
            let exit = match (end, &staged(&stages, end.args())[..]) {
                (End::Jump(..) | End::Switch(_) | End::Unreachable, []) => continue,
                (End::Return(_), &[(_, Stage::Finished(rest))]) => Exit::Rest(rest),
                (End::Become(..), &[(at, Stage::Start)]) if at == place => Exit::Skip(others()),
                (End::Become(..), &[(at, Stage::Added(head))]) if at == place => {
                    Exit::Yield(head, others())
                }
                _ => return None,
            };
            exits.push((label, exit));
        }
        Some(Producer { function, gathers: Some(place), exits })
    }

    fn recursive(mut function: Function, id: FnId) -> Option<Producer> {
        let mut exits = Vec::new();
        for label in function.order() {
            let block = &mut function.blocks[label];
            let call = block.insts.iter().position(|inst| inst.op == Op::Call(id));
            let exit = match (block.end.clone(), call) {
                (End::Jump(..) | End::Switch(_) | End::Unreachable, None) => continue,
                (End::Become(_, args), None) => Exit::Skip(args),
                (End::Return(list), None) => Exit::Rest(list[0]),
                (End::Return(list), Some(call)) => {
                    let mut after = block.insts.split_off(call).into_iter();
                    let Inst { args, outs, .. } = after.next()?;
                    // What follows the call now comes before it.
                    let (mut made, mut head) = (Atom::Var(outs[0]), None);
                    for inst in after {
                        match cell(&inst) {
                            Some([first, rest]) if rest == made && first != made => {
                                head.replace(first).is_none().then_some(())?;
                                made = Atom::Var(inst.outs[0]);
                                drop_token(&mut function, label, &inst);
                            }
                            _ if is_movable(&inst.op)
                                && !inst
                                    .args
                                    .iter()
                                    .any(|&it| it == made || it.var() == Some(outs[0])) =>
                            {
                                function.blocks[label].insts.push(inst);
                            }
                            _ => return None,
                        }
                    }
                    (list == [made]).then_some(())?;
                    head.map_or(Exit::Skip(args.clone()), |head| Exit::Yield(head, args))
                }
                _ => return None,
            };
            exits.push((label, exit));
        }
        Some(Producer { function, gathers: None, exits })
    }
}
