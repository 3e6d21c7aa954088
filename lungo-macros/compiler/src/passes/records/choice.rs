//! Which arrays hold records, and which variables do.
//!
//! A family is chosen if one small constructor is built for it in code that runs often, all its fields are seen to be numbers,
//! and neither its arrays nor its items must often be boxed. A variable is a record if an item of such a family can reach it.

use super::survey::{Family, Survey};
use crate::passes::Context;
use crate::ssa::{FnId, Function, Layout, Program, Type};

pub struct Choice {
    survey: Survey,
    /// The family whose record each node holds, if that is chosen.
    records: Marks,
    /// The array that each node may be stored in.
    stored: Marks,
}

/// Each node's neighbours in one direction.
struct Graph(Vec<(usize, usize)>);

/// For each node, an array that it has to do with.
type Marks = Vec<Option<usize>>;

impl Graph {
    fn new(edges: impl Iterator<Item = (usize, usize)>) -> Graph {
        let mut edges = Vec::from_iter(edges);
        edges.sort_unstable();
        Graph(edges)
    }

    /// Calls `visit` for each of `seeds`, and with the same value for each neighbour of a node for which it gives true.
    fn spread<T: Copy>(&self, mut seeds: Vec<(usize, T)>, mut visit: impl FnMut(usize, T) -> bool) {
        while let Some((node, value)) = seeds.pop() {
            if visit(node, value) {
                let edges = &self.0[self.0.partition_point(|edge| edge.0 < node)..];
                seeds
                    .extend(edges.iter().take_while(|edge| edge.0 == node).map(|it| (it.1, value)));
            }
        }
    }

    /// Whether each node is reached from one of `seeds`.
    fn reached(&self, survey: &Survey, seeds: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut reached = survey.nodes.beside(false);
        let seeds = seeds.map(|node| (node, ())).collect();
        self.spread(seeds, |node, ()| !std::mem::replace(&mut reached[node], true));
        reached
    }

    /// Marks what each of `seeds` reaches with its array. Arrays that meet at a node become one family.
    fn marked(&self, survey: &mut Survey, seeds: Vec<(usize, usize)>) -> Marks {
        let mut marks: Marks = survey.nodes.beside(None);
        self.spread(seeds, |node, array| {
            marks[node].inspect(|&other| survey.families.join(array, other));
            marks[node].replace(array).is_none()
        });
        marks
    }
}

impl Family {
    fn candidate(self) -> Option<Layout> {
        self.layout.filter(|_| !self.is_refused)
    }

    /// Whether a constructor of numbers is often built for it.
    fn would_gain(self) -> bool {
        self.gains && self.layout.is_some_and(|it| self.numbers.trailing_ones() >= it.fields.into())
    }

    fn chosen(self) -> Option<Layout> {
        self.candidate().filter(|_| self.would_gain() && (self.is_table || !self.leaves))
    }
}

impl Choice {
    pub fn new(program: &Program, reachable: &[FnId], context: &Context) -> Choice {
        let mut survey = Survey::new(program, reachable, context);
        let backwards = Graph::new(survey.flows.iter().map(|&(from, to)| (to, from)));
        let stored = find_layouts(&mut survey, &backwards);
        let records = find_records(&mut survey, &backwards, &stored);
        Choice { survey, records, stored }
    }

    fn type_of(&self, node: usize) -> Option<Type> {
        let chosen = |node: usize| self.survey.families.facts(node).chosen();
        chosen(node).map(Type::Records).or_else(|| chosen(self.records[node]?).map(Type::Record))
    }

    /// The new type of each variable and result of the function `id` that gets one.
    pub fn types(&self, id: FnId) -> impl Iterator<Item = Option<Type>> {
        self.survey.nodes.of(id).map(|node| self.type_of(node))
    }

    /// The same for its parameters and results.
    pub fn signature(&self, id: FnId, function: &Function) -> impl Iterator<Item = Option<Type>> {
        self.survey.nodes.signature(id, function).map(|node| self.type_of(node))
    }

    /// Whether one of those is an array that would gain and yet stays boxed, or an item for such an array.
    pub fn is_spoilt(&self, id: FnId, function: &Function) -> bool {
        let Survey { nodes, families, .. } = &self.survey;
        let arrays = nodes.signature(id, function).map(|node| self.stored[node].unwrap_or(node));
        arrays.map(|array| families.facts(array)).any(|it| it.is_refused && it.would_gain())
    }
}

/// Gives each family the constructor that is built for it. Returns the array that each node may be stored in.
fn find_layouts(survey: &mut Survey, backwards: &Graph) -> Marks {
    let stored = backwards.marked(survey, survey.stores.clone());
    for read in &survey.reads {
        stored[read.node].inspect(|&array| survey.families.join(array, read.array));
    }
    for built in &survey.built {
        let (layout, gains) = (built.layout, built.is_often);
        let family = Family { layout, gains, is_refused: layout.is_none(), ..Family::default() };
        stored[built.node].inspect(|&array| survey.families.note(array, family));
    }
    // An array of records is not converted for a `map`, so what that gives holds records too.
    let roots = |&(array, param): &(usize, usize)| {
        (survey.families.root(array), survey.families.root(param))
    };
    let maps = Graph::new(survey.maps.iter().map(roots));
    let sources = maps.0.iter().map(|map| (map.0, map.0));
    let sources = sources.filter(|it| survey.families.facts(it.0).candidate().is_some()).collect();
    for (node, source) in maps.marked(survey, sources).into_iter().enumerate() {
        source.inspect(|&source| survey.families.join(node, source));
    }
    stored
}

/// Settles the families. Returns the one whose record each node may hold.
fn find_records(survey: &mut Survey, backwards: &Graph, stored: &Marks) -> Marks {
    survey.families.settle();
    let is_candidate = |array: &usize| survey.families.facts(*array).candidate().is_some();
    let built =
        survey.built.iter().filter_map(|it| Some((it.node, stored[it.node].filter(is_candidate)?)));
    let mut seeds = Vec::from_iter(built);
    // What a `map` reads is boxed at once, unless it is taken for a constructor or stored again.
    let examined = backwards.reached(survey, survey.examined.iter().copied());
    for read in survey.reads.iter().filter(|read| is_candidate(&read.array)) {
        if !read.is_of_map || examined[read.node] || stored[read.node].is_some() {
            seeds.push((read.node, read.array));
        }
    }
    let forwards = Graph::new(survey.flows.iter().copied());
    let records = forwards.marked(survey, seeds);
    find_numbers(survey, [&forwards, backwards], |node| records[node].or(stored[node]));
    for (node, array) in records.iter().enumerate() {
        array.filter(|_| survey.needs_word[node]).inspect(|&array| survey.refuse(array));
    }
    // A record goes only into arrays of its own family, and a number would make an array larger for nothing.
    let mut is_number = survey.nodes.beside(false);
    survey.numbers.iter().for_each(|&node| is_number[node] = true);
    for (item, array) in std::mem::take(&mut survey.stores) {
        records[item].inspect(|&source| survey.families.join(source, array));
        if is_number[item] {
            survey.refuse(array);
        }
    }
    survey.families.settle();
    records
}

/// Notes the fields that are built from numbers or read as numbers. Only then is a record seldom allocated.
fn find_numbers(
    survey: &mut Survey,
    graphs: [&Graph; 2],
    array_of: impl Fn(usize) -> Option<usize>,
) {
    let numbers = graphs.map(|graph| graph.reached(survey, survey.numbers.iter().copied()));
    let built = survey.built.iter().flat_map(|built| {
        (0..).zip(&built.fields).filter_map(|(index, &field)| Some((built.node, index, field?)))
    });
    for (record, index, field) in built.chain(survey.fields.iter().copied()) {
        if let Some((array, bit)) = array_of(record).zip(1u8.checked_shl(index))
            && numbers.iter().any(|reached| reached[field])
        {
            survey.families.note(array, Family { numbers: bit, ..Family::default() });
        }
    }
}
