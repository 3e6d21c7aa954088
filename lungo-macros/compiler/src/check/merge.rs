//! Merges the states of the paths that meet at a block.
//!
//! The *names* of a block are the variables that are live in it and its parameters. Names that on every
//! edge have the same account, or are both uncounted, form a *class*, which gets one account. The code does not say
//! whether a parameter owns a reference, so that is solved for. Each account on each edge gives an equation: its
//! classes together hold as many references as the account held. The equations must have a solution.

use super::fault::Fault;
use super::state::{Account, Evidence, FUEL, Keeper, Life, Sort, State};
use crate::ssa::{Atom, Type, Var};
use std::cmp::Reverse;

/// A condition that holds if each of these lists has an account that is alive. With no lists it is true.
type Condition = Vec<Vec<usize>>;

/// The state at the end of a block, reduced to what the names of its target can see.
pub struct Edge {
    /// For each name, its place in `accounts` unless it is uncounted, and its evidence.
    names: Vec<(Option<usize>, Evidence)>,
    /// The index in `names` at which the target's parameters start.
    parameters: usize,
    /// Each account, with the condition on these accounts under which its value is alive.
    accounts: Vec<(Account, Condition)>,
    /// Whether each name is a small number.
    small: Vec<bool>,
    /// The names that are known bytes, with their values.
    constants: Vec<(usize, u64)>,
    /// Each has a name that is a byte, an account, and the values of that byte for which the account is uncounted.
    guards: Vec<(usize, usize, u8)>,
}

/// The edge that leaves `state`. `exits` says that the target can return; if it cannot, references may stay unreleased.
pub fn leave(state: &State, live: &[Var], args: &[Atom], exits: bool) -> Result<Edge, Fault> {
    let atoms: Vec<_> =
        live.iter().map(|&var| Atom::Var(var)).chain(args.iter().copied()).collect();
    let (mut owners, mut names, mut constants, mut guards) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (name, &atom) in atoms.iter().enumerate() {
        let Atom::Var(var) = atom else {
            if let Atom::Num(Type::U8, value) = atom {
                constants.push((name, value));
            }
            names.push((None, Evidence::Nothing));
            continue;
        };
        let place = (state.account(atom).life != Life::Uncounted).then(|| {
            let owner = state.owner(var);
            owners.iter().position(|&known| known == owner).unwrap_or_else(|| {
                owners.push(owner);
                owners.len() - 1
            })
        });
        names.push((place, state.evidence(var)));
    }
    if exits {
        state.only_holds(&owners)?;
    }
    for (name, atom) in atoms.iter().enumerate() {
        for &(word, cases) in atom.var().map_or(&[][..], |byte| state.guards(byte)) {
            guards.extend(
                owners.iter().position(|&owner| owner == word).map(|place| (name, place, cases)),
            );
        }
    }
    let accounts = owners.iter().map(|&owner| {
        let mut search = Search { state, owners: &owners, asking: Vec::new(), fuel: FUEL };
        (state.account(Atom::Var(owner)), search.condition(owner))
    });
    let small = atoms.iter().map(|&atom| state.is_small(atom)).collect();
    Ok(Edge {
        names,
        parameters: live.len(),
        small,
        accounts: accounts.collect(),
        constants,
        guards,
    })
}

/// Follows keepers as far as the accounts that have names.
struct Search<'a> {
    state: &'a State,
    owners: &'a [Var],
    asking: Vec<Var>,
    fuel: u32,
}

impl Search<'_> {
    fn condition(&mut self, owner: Var) -> Condition {
        let account = self.state.account(Atom::Var(owner));
        let place = self.owners.iter().position(|&named| named == owner);
        // A reference that has no name any more is never given up.
        if account.life != Life::Counted || (place.is_none() && account.held > 0) {
            return Vec::new();
        }
        let mut condition = vec![Vec::from_iter(place)];
        if account.keeper.is_some() && self.fuel > 0 && !self.asking.contains(&owner) {
            self.fuel -= 1;
            self.asking.push(owner);
            for keeper in self.state.keepers(account) {
                let other = match keeper {
                    Keeper::One(one) => self.condition(*one),
                    Keeper::Each(lists) => lists.iter().flat_map(|list| self.any(list)).collect(),
                };
                condition = either(condition, &other);
            }
            self.asking.pop();
        }
        condition
    }

    fn any(&mut self, owners: &[Var]) -> Condition {
        owners.iter().fold(vec![Vec::new()], |known, &owner| either(known, &self.condition(owner)))
    }
}

/// A condition that implies "`one` or `other`", and is just that unless it would be long.
fn either(one: Condition, other: &Condition) -> Condition {
    const MAX_LISTS: usize = 16;
    if one.len() * other.len() > MAX_LISTS {
        return one;
    }
    simplified(
        one.iter()
            .flat_map(|first| other.iter().map(|second| [&first[..], second].concat()))
            .collect(),
    )
}

fn simplified(mut condition: Condition) -> Condition {
    for list in &mut condition {
        list.sort_unstable();
        list.dedup();
    }
    if condition.len() > 1 {
        condition.sort_unstable_by_key(Vec::len);
        let mut kept: Condition = Vec::new();
        for list in condition {
            if !kept.iter().any(|shorter| shorter.iter().all(|item| list.contains(item))) {
                kept.push(list);
            }
        }
        return kept;
    }
    condition
}

/// Sets `state` to what holds of `names` on all of `edges`.
pub fn enter(state: &mut State, names: &[Var], edges: &[Edge], exits: bool) -> Result<(), Fault> {
    // For each class, its first name. For each edge and each of its accounts, their classes.
    let mut classes: Vec<usize> = Vec::new();
    let mut members: Vec<Vec<Vec<usize>>> =
        edges.iter().map(|edge| vec![Vec::new(); edge.accounts.len()]).collect();
    let mut class_of = Vec::with_capacity(names.len());
    for name in 0..names.len() {
        let counted = edges
            .iter()
            .zip(&members)
            .find_map(|(edge, members)| Some(&members[edge.names[name].0?]));
        let is_same = |class: &usize| {
            edges.iter().all(|edge| edge.names[classes[*class]].0 == edge.names[name].0)
        };
        let known = counted.map(|candidates| candidates.iter().copied().find(is_same));
        class_of.push(known.map(|known| {
            known.unwrap_or_else(|| {
                for (edge, members) in edges.iter().zip(&mut members) {
                    if let Some(place) = edge.names[name].0 {
                        members[place].push(classes.len());
                    }
                }
                classes.push(name);
                classes.len() - 1
            })
        }));
    }
    let owner = |class: usize| names[classes[class]];
    let equations = edges.iter().zip(&members).flat_map(|(edge, members)| {
        edge.accounts.iter().zip(members).map(|(account, members)| (account.0.held, &members[..]))
    });
    let mut parameters = vec![0; classes.len()];
    class_of[edges[0].parameters..].iter().flatten().for_each(|&class| parameters[class] += 1);
    let held = solve(&parameters, &equations.collect::<Vec<_>>(), exits)
        .map_err(|class| Fault::Unbalanced(owner(class)))?;

    state.clear();
    let mut conditions = Vec::new();
    for (name, (&var, class)) in names.iter().zip(class_of).enumerate() {
        let evidence = edges
            .iter()
            .map(|edge| edge.names[name].1)
            .reduce(Evidence::common)
            .unwrap_or(Evidence::Nothing);
        match class {
            None => state.bind(var, Account::UNCOUNTED, evidence),
            Some(class) if classes[class] != name => state.bind_alias(var, owner(class), evidence),
            Some(class) => {
                let (account, condition) =
                    meet(name, class, edges, &members).ok_or(Fault::WrongSort(Atom::Var(var)))?;
                state.bind(var, Account { held: held[class], ..account }, evidence);
                conditions.extend(condition.map(|condition| (var, condition)));
            }
        }
    }
    for (name, &var) in names.iter().enumerate() {
        if edges.iter().all(|edge| edge.small[name]) {
            state.learn_small(Atom::Var(var));
        }
    }
    for (var, condition) in conditions {
        let lists = condition.into_iter().map(|list| list.into_iter().map(owner).collect());
        state.add_keeper(var, Keeper::Each(lists.collect()));
    }
    let mut bytes: Vec<_> = edges[0].constants.iter().map(|constant| constant.0).collect();
    bytes.extend(edges.iter().flat_map(|edge| &edge.guards).map(|guard| guard.0));
    bytes.extend(edges[1..].iter().flat_map(|edge| &edge.constants).map(|constant| constant.0));
    bytes.sort_unstable();
    bytes.dedup();
    for byte in bytes {
        for &word in &classes {
            let cases =
                edges.iter().fold(u8::MAX, |cases, edge| cases & uncounted_cases(edge, byte, word));
            if cases != 0 {
                state.add_guard(names[byte], names[word], cases);
            }
        }
    }
    Ok(())
}

/// The account of `class`, whose first name is `name`, and the other classes that can keep it alive.
fn meet(
    name: usize,
    class: usize,
    edges: &[Edge],
    members: &[Vec<Vec<usize>>],
) -> Option<(Account, Option<Condition>)> {
    let (mut sort, mut is_new, mut is_kept, mut all) = (None, true, true, Vec::new());
    for (edge, members) in edges.iter().zip(members) {
        let Some(place) = edge.names[name].0 else {
            is_new = false;
            continue;
        };
        let (account, condition) = &edge.accounts[place];
        (*sort.get_or_insert(account.sort) == account.sort).then_some(())?;
        is_new &= account.is_new && members[place].len() == 1;
        for list in condition.iter().filter(|_| is_kept).collect::<Vec<_>>() {
            let others = list
                .iter()
                .flat_map(|&place| &members[place])
                .copied()
                .filter(|&other| other != class);
            all.push(others.collect::<Vec<_>>());
            is_kept &= all.last().is_some_and(|others| !others.is_empty());
        }
    }
    let life = if all.is_empty() { Life::Lent } else { Life::Counted };
    let account = Account { life, sort: sort.unwrap_or(Sort::Value), is_new, ..Account::BORROWED };
    Some((account, (is_kept && life == Life::Counted).then(|| simplified(all))))
}

fn uncounted_cases(edge: &Edge, byte: usize, word: usize) -> u8 {
    let Some(place) = edge.names[word].0 else { return u8::MAX };
    match edge.constants.iter().find(|constant| constant.0 == byte) {
        Some(&(_, value)) => !if value < 8 { 1 << value } else { 0 },
        None => edge
            .guards
            .iter()
            .filter(|guard| (guard.0, guard.1) == (byte, place))
            .fold(0, |cases, guard| cases | guard.2),
    }
}

/// Solves for how many references each class holds, given how many `parameters` each has and the totals of some lists
/// of classes. Unless `exact`, a list may hold less than its total. The error is a class in an equation that fails.
fn solve(
    parameters: &[u32],
    equations: &[(u32, &[usize])],
    exact: bool,
) -> Result<Vec<u32>, usize> {
    let mut held: Vec<Option<u32>> = vec![None; parameters.len()];
    let left = |held: &[Option<u32>], &(total, members): &(u32, &[usize])| {
        members.iter().try_fold(total, |left, &class| left.checked_sub(held[class].unwrap_or(0)))
    };
    while held.contains(&None) {
        let (mut next, mut guess) = (held.clone(), None);
        for equation in equations {
            let mut open = equation.1.iter().filter(|&&class| held[class].is_none());
            let Some(&class) = open.next_back() else { continue };
            let left = left(&held, equation).ok_or(class)?;
            if left == 0 || open.next().is_none() {
                next[class] = Some(next[class].map_or(left, |other| other.min(left)));
            }
            guess = guess.max(Some((class, Reverse(left))));
        }
        // Where the equations leave a choice, each parameter takes one reference, as it does in Lean.
        if let Some((class, Reverse(left))) = guess.filter(|_| next == held) {
            next[class] = Some(parameters[class].min(left).max(1));
        }
        held = next;
    }
    match equations
        .iter()
        .find(|equation| left(&held, equation).is_none_or(|left| exact && left > 0))
    {
        Some(equation) => Err(equation.1[0]),
        None => Ok(held.into_iter().flatten().collect()),
    }
}
