//! Gives each variable a *register*: a Rust variable, which it shares with variables that are not live at the same
//! time.
//!
//! A debug build gives each Rust variable its own place in the frame, and rustc's own work grows with their
//! number. A function's parameters are the first registers of their types, in order.

use crate::analysis::Liveness;
use crate::ssa::{Function, Label, MAX_LIMBS, Table, Type, Var};

/// The types that registers have, beside those of limbs and digits.
const WORDS: [Type; 8] =
    [Type::TObject, Type::U8, Type::U16, Type::U32, Type::U64, Type::USize, Type::F32, Type::F64];
const CLASSES: usize = WORDS.len() + 2 * MAX_LIMBS as usize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register {
    /// A position in [`WORDS`], or past it for limbs and digits, which alternate.
    class: usize,
    number: usize,
}

impl Register {
    pub fn ty(self) -> Type {
        let Some(past) = self.class.checked_sub(WORDS.len()) else { return WORDS[self.class] };
        [Type::Limbs, Type::Digits][past % 2](past as u8 / 2 + 1)
    }

    /// The word by which its value is counted.
    pub fn object(self) -> String {
        self.name() + if self.ty().is_limbs() { ".object" } else { "" }
    }

    pub fn name(self) -> String {
        if self.class == 0 {
            format!("x{}", self.number)
        } else {
            format!("x{}_{}", self.number, self.ty())
        }
    }
}

fn class(ty: Type) -> usize {
    match ty {
        Type::Limbs(count) => WORDS.len() + 2 * usize::from(count) - 2,
        Type::Digits(count) => WORDS.len() + 2 * usize::from(count) - 1,
        _ => WORDS.iter().position(|&known| known == ty).unwrap_or(0),
    }
}

/// A set of registers: for each type, how many of the first ones it has.
#[derive(Clone, Copy)]
pub struct Bank([usize; CLASSES]);

impl Default for Bank {
    fn default() -> Bank {
        Bank([0; CLASSES])
    }
}

impl Bank {
    /// The registers of a function's parameters, and the bank of just those.
    pub fn of_params(function: &Function) -> (Vec<Register>, Bank) {
        let mut bank = Bank::default();
        (function.params().iter().map(|&param| bank.add(function.vars[param])).collect(), bank)
    }

    fn add(&mut self, ty: Type) -> Register {
        let class = class(ty);
        self.0[class] += 1;
        Register { class, number: self.0[class] - 1 }
    }

    pub fn union(self, other: Bank) -> Bank {
        Bank(std::array::from_fn(|class| self.0[class].max(other.0[class])))
    }

    pub fn contains(self, register: Register) -> bool {
        register.number < self.0[register.class]
    }

    pub fn registers(self) -> impl Iterator<Item = Register> {
        (0..CLASSES)
            .flat_map(move |class| (0..self.0[class]).map(move |number| Register { class, number }))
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
        let mut of = function.vars.beside(Register { class: 0, number: 0 });
        let mut taken = [const { Vec::new() }; CLASSES];
        let mut bank = Bank::of_params(function).1;
        for &var in pinned {
            of[var] = bank.add(function.vars[var]);
        }
        taken.iter_mut().zip(bank.0).for_each(|(taken, count)| taken.resize(count, false));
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
                .for_each(|&var| taken[of[var].class][of[var].number] = true);
            let steps = block.insts.iter().map(|inst| (&inst.args[..], &inst.outs[..]));
            for (position, (args, outs)) in
                [(&[][..], &block.params[..])].into_iter().chain(steps).enumerate()
            {
                for &out in outs.iter().filter(|out| !pinned.contains(out)) {
                    let class = class(function.vars[out]);
                    let number =
                        taken[class].iter().position(|&taken| !taken).unwrap_or(taken[class].len());
                    match taken[class].get_mut(number) {
                        Some(taken) => *taken = true,
                        None => taken[class].push(true),
                    }
                    of[out] = Register { class, number };
                }
                for var in args.iter().filter_map(|arg| arg.var()).chain(outs.iter().copied()) {
                    if last_use[var].0 != label || last_use[var].1 <= position {
                        taken[of[var].class][of[var].number] = false;
                    }
                }
            }
        }
        Registers { of, bank: Bank(taken.map(|taken| taken.len())) }
    }

    pub fn of(&self, var: Var) -> Register {
        self.of[var]
    }
}
