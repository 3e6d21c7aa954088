//! What is known at one point of one path.
//!
//! Each variable has an *account*, which it shares with the variables that are sure to hold the same value whenever
//! either of them holds a counted object. An account records the references that the function holds, and why the value
//! is alive if it holds none: its *keepers*. "`k` keeps `v`" means that `v` lives as long as `k`, which stays true
//! because a live object that others can see never changes. So keepers are only ever added.

use super::fault::Fault;
use crate::ssa::{Atom, Function, PORTABLE, Table, Var};
use lungo_ir::code::Ctor;

/// How many keepers are looked at to answer one question. Giving up means "may be dead".
pub const FUEL: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Life {
    /// The value lives as long as a reference is held, or a keeper lives.
    Counted,
    /// The value lives for the whole call.
    Lent,
    /// It is tagged or immortal, so counting it does nothing.
    Uncounted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Value,
    Token,
    /// The ends of a chain.
    First,
    Last,
}

#[derive(Clone, Copy)]
pub struct Account {
    pub held: u32,
    pub life: Life,
    pub sort: Sort,
    /// The object was made in this function, and no reference to it has been added or given away.
    pub is_new: bool,
    /// The last of its keepers, in [`State::keepers`].
    pub keeper: Option<usize>,
}

impl Account {
    pub const OWNED: Account =
        Account { held: 1, life: Life::Counted, sort: Sort::Value, is_new: false, keeper: None };
    pub const BORROWED: Account = Account { held: 0, ..Account::OWNED };
    pub const LENT: Account = Account { life: Life::Lent, ..Account::BORROWED };
    pub const UNCOUNTED: Account = Account { life: Life::Uncounted, ..Account::BORROWED };
}

/// What is known of a word.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Nothing,
    Pointer,
    Layout(Ctor),
    /// Tests have shown two layouts for the word. Either they are the same on this target, or the path is never taken.
    Layouts,
}

impl Evidence {
    pub fn common(self, other: Evidence) -> Evidence {
        match (self, other) {
            (Evidence::Layouts, _) => other,
            _ if self == other || other == Evidence::Layouts => self,
            (Evidence::Nothing, _) | (_, Evidence::Nothing) => Evidence::Nothing,
            _ => Evidence::Pointer,
        }
    }
}

/// A reason for a value to be alive.
pub enum Keeper {
    One(Var),
    /// The value is alive if each of these lists has an account that is alive.
    Each(Vec<Vec<Var>>),
}

#[derive(Clone, Copy)]
struct Entry {
    /// The variable whose `account` this variable shares.
    owner: Var,
    account: Account,
    evidence: Evidence,
    /// The value is tagged, or is a `usize` that is small enough to be tagged.
    is_small: bool,
    /// For a byte, its place in [`State::guards`].
    guards: Option<usize>,
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub struct Mark(usize, u64);

pub struct State {
    entries: Table<Var, Entry>,
    /// The undo log: each entry as it was before a change.
    trail: Vec<(Var, Entry)>,
    /// How many references all the accounts hold together.
    total: u64,
    /// Linked lists: a keeper, and the one before it.
    keepers: Vec<(Keeper, Option<usize>)>,
    /// For each byte that has guards: accounts, each with the values of the byte for which that account is uncounted.
    guards: Vec<Vec<(Var, u8)>>,
}

impl State {
    pub fn new(function: &Function) -> State {
        let unbound = Entry {
            owner: Var(0),
            account: Account::BORROWED,
            evidence: Evidence::Nothing,
            is_small: false,
            guards: None,
        };
        let (trail, keepers, guards) = Default::default();
        State { entries: function.vars.beside(unbound), trail, total: 0, keepers, guards }
    }

    /// Starts afresh. Every variable must be bound again before it is used.
    pub fn clear(&mut self) {
        self.trail.clear();
        self.total = 0;
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len(), self.total)
    }

    pub fn undo(&mut self, Mark(length, total): Mark) {
        while self.trail.len() > length
            && let Some((var, entry)) = self.trail.pop()
        {
            self.entries[var] = entry;
        }
        self.total = total;
    }

    fn entry(&mut self, var: Var) -> &mut Entry {
        self.trail.push((var, self.entries[var]));
        &mut self.entries[var]
    }

    /// Gives `var` an account of its own.
    pub fn bind(&mut self, var: Var, account: Account, evidence: Evidence) {
        self.total += u64::from(account.held);
        *self.entry(var) = Entry { owner: var, account, evidence, is_small: false, guards: None };
    }

    /// Lets `var` share the account of `owner`.
    pub fn bind_alias(&mut self, var: Var, owner: Var, evidence: Evidence) {
        *self.entry(var) =
            Entry { owner, account: Account::BORROWED, evidence, is_small: false, guards: None };
    }

    pub fn owner(&self, var: Var) -> Var {
        self.entries[var].owner
    }

    pub fn account(&self, atom: Atom) -> Account {
        match atom {
            Atom::Var(var) => self.entries[self.entries[var].owner].account,
            _ => Account::UNCOUNTED,
        }
    }

    pub fn update(&mut self, var: Var, account: Account) {
        let before = std::mem::replace(&mut self.entry(self.entries[var].owner).account, account);
        self.total = self.total + u64::from(account.held) - u64::from(before.held);
    }

    pub fn evidence(&self, var: Var) -> Evidence {
        self.entries[var].evidence
    }

    pub fn learn(&mut self, atom: Atom, evidence: Evidence) {
        let Atom::Var(var) = atom else { return };
        self.entry(var).evidence = match (self.entries[var].evidence, evidence) {
            (Evidence::Nothing, _) | (Evidence::Pointer, Evidence::Layout(_)) => evidence,
            (Evidence::Layout(one), Evidence::Layout(other)) if one != other => Evidence::Layouts,
            _ => return,
        };
    }

    pub fn is_small(&self, atom: Atom) -> bool {
        match atom {
            Atom::Var(var) => self.entries[var].is_small,
            Atom::Num(_, number) => number < PORTABLE,
            Atom::Tagged(_) => true,
            Atom::Static(_) => false,
        }
    }

    pub fn learn_small(&mut self, atom: Atom) {
        if let Atom::Var(var) = atom {
            self.entry(var).is_small = true;
        }
    }

    pub fn learn_uncounted(&mut self, atom: Atom) {
        if let Atom::Var(var) = atom {
            self.update(var, Account::UNCOUNTED);
        }
    }

    pub fn guards(&self, byte: Var) -> &[(Var, u8)] {
        self.entries[byte].guards.map_or(&[], |index| &self.guards[index])
    }

    /// Records that `word` is uncounted while `byte` is one of `cases`.
    pub fn add_guard(&mut self, byte: Var, word: Var, cases: u8) {
        let list = [self.guards(byte), &[(self.owner(word), cases)]].concat();
        self.entry(byte).guards = Some(self.guards.len());
        self.guards.push(list);
    }

    /// The values of `byte` for which `word` is known to be uncounted.
    pub fn uncounted_cases(&self, byte: Atom, word: Atom) -> u8 {
        match (byte, word) {
            _ if self.account(word).life == Life::Uncounted => u8::MAX,
            (Atom::Num(_, value), _) => !if value < 8 { 1 << value } else { 0 },
            (Atom::Var(byte), Atom::Var(word)) => {
                let guards = self.guards(byte).iter().filter(|guard| guard.0 == self.owner(word));
                guards.fold(0, |cases, guard| cases | guard.1)
            }
            _ => 0,
        }
    }

    pub fn add_keeper(&mut self, var: Var, keeper: Keeper) {
        let account = self.account(Atom::Var(var));
        if account.life == Life::Counted {
            self.keepers.push((keeper, account.keeper));
            self.update(var, Account { keeper: Some(self.keepers.len() - 1), ..account });
        }
    }

    /// The keepers of an account, the latest first.
    pub fn keepers(&self, account: Account) -> impl Iterator<Item = &Keeper> {
        let places = std::iter::successors(account.keeper, |&index| self.keepers[index].1);
        places.map(|index| &self.keepers[index].0)
    }

    pub fn is_alive(&self, var: Var) -> bool {
        let account = self.account(Atom::Var(var));
        account.held > 0
            || account.life != Life::Counted
            || self.is_kept(self.owner(var), &mut Vec::new(), &mut { FUEL })
    }

    /// `asking` has the accounts whose own queries led to this one. They cannot count as keepers, which would be
    /// circular.
    fn is_kept(&self, owner: Var, asking: &mut Vec<Var>, fuel: &mut u32) -> bool {
        let account = self.entries[owner].account;
        if account.held > 0 || account.life != Life::Counted {
            return true;
        }
        if *fuel == 0 || asking.contains(&owner) {
            return false;
        }
        *fuel -= 1;
        asking.push(owner);
        let kept = self.keepers(account).any(|keeper| match keeper {
            Keeper::One(one) => self.is_kept(*one, asking, fuel),
            Keeper::Each(lists) => {
                lists.iter().all(|list| list.iter().any(|&one| self.is_kept(one, asking, fuel)))
            }
        });
        asking.pop();
        kept
    }

    /// Requires that only the accounts of `owners` hold references. `owners` has no duplicates.
    pub fn only_holds(&self, owners: &[Var]) -> Result<(), Fault> {
        if owners.iter().map(|&owner| u64::from(self.entries[owner].account.held)).sum::<u64>()
            == self.total
        {
            return Ok(());
        }
        let mut changed = self.trail.iter().map(|change| change.0);
        let leaked =
            changed.find(|var| self.entries[*var].account.held > 0 && !owners.contains(var));
        Err(leaked.map_or(Fault::Form("a reference is held through no variable"), Fault::Leaked))
    }
}
