//! Gives each variable a *register*: a Rust variable, which it shares with variables that are not live at the same
//! time.
//!
//! A debug build gives each Rust variable its own place in the frame, and rustc's own work grows with their
//! number. A function's parameters are the first registers of their types, in order.

use crate::analysis::Liveness;
use crate::ssa::{Function, Label, Table, Type, Var};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register {
    ty: Type,
    number: usize,
}

impl Register {
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The word that shows whether a call has returned early. Limbs are counted by it too.
    pub fn object(self) -> String {
        self.name()
            + match self.ty {
                Type::Limbs(_) => ".object",
                Type::Record(_) => ".head",
                _ => "",
            }
    }

    pub fn name(self) -> String {
        match self.ty {
            Type::TObject => format!("x{}", self.number),
            ty => format!("x{}_{ty}", self.number),
        }
    }
}

/// The type of the registers for a `ty`. All words share theirs.
fn class(ty: Type) -> Type {
    if ty.is_scalar() || ty.is_limbs() || ty.is_record() { ty } else { Type::TObject }
}

/// A set of registers: for each type, how many of the first ones it has.
#[derive(Clone, Default)]
pub struct Bank(BTreeMap<Type, usize>);

impl Bank {
    /// The registers of a function's parameters, and the bank of just those.
    pub fn of_params(function: &Function) -> (Vec<Register>, Bank) {
        let mut bank = Bank::default();
        (function.params().iter().map(|&param| bank.add(function.vars[param])).collect(), bank)
    }

    fn add(&mut self, ty: Type) -> Register {
        let count = self.0.entry(class(ty)).or_default();
        *count += 1;
        Register { ty: class(ty), number: *count - 1 }
    }

    pub fn union(mut self, other: &Bank) -> Bank {
        for (&ty, &count) in &other.0 {
            self.0.entry(ty).and_modify(|own| *own = count.max(*own)).or_insert(count);
        }
        self
    }

    pub fn contains(&self, register: Register) -> bool {
        self.0.get(&register.ty).is_some_and(|&count| register.number < count)
    }

    pub fn registers(&self) -> impl Iterator<Item = Register> {
        self.0
            .iter()
            .flat_map(|(&ty, &count)| (0..count).map(move |number| Register { ty, number }))
    }
}

pub struct Registers {
    pub of: Table<Var, Register>,
    pub bank: Bank,
}

impl Registers {
    /// `order` is [`Function::order`]. No result shares a register with an argument of its instruction. Each of
    /// `pinned` has a register to itself.
    pub fn new(function: &Function, order: &[Label], pinned: &[Var]) -> Registers {
        let live = Liveness::new(function, order);
        let mut of: Table<Var, Register> =
            function.vars.values().map(|&ty| Register { ty: class(ty), number: 0 }).collect();
        let mut bank = Bank::of_params(function).1;
        for &var in pinned {
            of[var] = bank.add(function.vars[var]);
        }
        // For each type of register, whether each of that type is taken.
        let (mut types, mut taken) = (Vec::new(), Vec::new());
        let place = |it: &Register| {
            types.iter().position(|&ty| ty == it.ty).unwrap_or_else(|| {
                types.push(it.ty);
                taken.push(vec![false; bank.0.get(&it.ty).copied().unwrap_or(0)]);
                types.len() - 1
            })
        };
        let classes: Table<Var, usize> = of.values().map(place).collect();
        // The block in which each variable was last seen used, and the position after that use.
        let mut last_use = function.vars.beside((Label::ENTRY, 0));
        for &label in order {
            let block = &function.blocks[label];
            live.note_last_uses(function, label, &mut last_use);
            taken.iter_mut().for_each(|taken| taken.fill(false));
            pinned.iter().for_each(|&var| last_use[var] = (label, usize::MAX));
            live.at(label)
                .iter()
                .chain(pinned)
                .for_each(|&var| taken[classes[var]][of[var].number] = true);
            let steps = block.insts.iter().map(|inst| (&inst.args[..], &inst.outs[..]));
            for (position, (args, outs)) in
                [(&[][..], &block.params[..])].into_iter().chain(steps).enumerate()
            {
                for &out in outs.iter().filter(|out| !pinned.contains(out)) {
                    let class = classes[out];
                    let number =
                        taken[class].iter().position(|&taken| !taken).unwrap_or(taken[class].len());
                    match taken[class].get_mut(number) {
                        Some(taken) => *taken = true,
                        None => taken[class].push(true),
                    }
                    of[out].number = number;
                }
                for var in args.iter().filter_map(|arg| arg.var()).chain(outs.iter().copied()) {
                    if last_use[var].0 != label || last_use[var].1 <= position {
                        taken[classes[var]][of[var].number] = false;
                    }
                }
            }
        }
        Registers { of, bank: Bank(types.into_iter().zip(taken.iter().map(Vec::len)).collect()) }
    }

    pub fn of(&self, var: Var) -> Register {
        self.of[var]
    }
}
