//! Numbers the variables and results of a whole program, and joins them into sets.

use crate::ssa::{FnId, Function, Id, Table, Var};
use std::ops::Range;

/// Gives each variable and each result a number, its *node*.
pub struct Nodes {
    /// For each function: its first variable, its first result, and the end of its results.
    bounds: Table<FnId, [usize; 3]>,
    count: usize,
}

impl Nodes {
    pub fn new(functions: &Table<FnId, Function>, reachable: &[FnId]) -> Nodes {
        let (mut bounds, mut count) = (functions.beside([0; 3]), 0);
        for &id in reachable {
            let results = count + functions[id].vars.len();
            bounds[id] = [count, results, results + functions[id].results.len()];
            count = bounds[id][2];
        }
        Nodes { bounds, count }
    }

    pub fn var(&self, id: FnId, var: Var) -> usize {
        self.bounds[id][0] + var.index()
    }

    pub fn result(&self, id: FnId, at: usize) -> usize {
        self.bounds[id][1] + at
    }

    /// All those of a function.
    pub fn of(&self, id: FnId) -> Range<usize> {
        self.bounds[id][0]..self.bounds[id][2]
    }

    /// Those of the parameters and results of `function`.
    pub fn signature(&self, id: FnId, function: &Function) -> impl Iterator<Item = usize> {
        let params = function.params().iter().map(move |&param| self.var(id, param));
        params.chain(self.bounds[id][1]..self.bounds[id][2])
    }

    /// `value` for each node.
    pub fn beside<T: Clone>(&self, value: T) -> Vec<T> {
        vec![value; self.count]
    }
}

/// What is known of a set. The default is to know nothing.
pub trait Merge: Copy + Default {
    /// What is known of the union of two sets.
    fn and(self, other: Self) -> Self;
}

/// Disjoint sets of nodes, each with its facts.
pub struct Sets<F> {
    parents: Vec<usize>,
    /// Those of a set are at its root.
    facts: Vec<F>,
}

impl<F: Merge> Sets<F> {
    pub fn new(nodes: &Nodes) -> Self {
        Sets { parents: (0..nodes.count).collect(), facts: nodes.beside(F::default()) }
    }

    pub fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    pub fn note(&mut self, node: usize, facts: F) {
        let root = self.root(node);
        self.facts[root] = self.facts[root].and(facts);
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one] = other;
        self.note(other, self.facts[one]);
    }

    /// Makes [`Sets::facts`] quick until the next join.
    pub fn settle(&mut self) {
        (0..self.parents.len()).for_each(|node| self.parents[node] = self.root(node));
    }

    pub fn facts(&self, mut node: usize) -> F {
        while self.parents[node] != node {
            node = self.parents[node];
        }
        self.facts[node]
    }
}
