//! Cycles in a directed graph.

/// The strongly connected components of a graph, found without recursion.
pub struct Components {
    /// The component of each node. No edge leads to a component with a higher number.
    pub of: Vec<usize>,
    /// The nodes of each component.
    pub members: Vec<Vec<usize>>,
}

impl Components {
    /// Tarjan's algorithm. `edges` gives the successors of each node.
    pub fn new(edges: &[Vec<usize>]) -> Self {
        const NONE: usize = usize::MAX;
        let mut found = Components { of: vec![NONE; edges.len()], members: Vec::new() };
        // A node's position on `open`, and the lowest such position that it is known to reach.
        let (mut position, mut low) = (vec![NONE; edges.len()], vec![NONE; edges.len()]);
        let mut open = Vec::new();
        for root in 0..edges.len() {
            let mut path = if position[root] == NONE { vec![(root, 0)] } else { Vec::new() };
            while let Some((node, next)) = path.pop() {
                if next == 0 {
                    (position[node], low[node]) = (open.len(), open.len());
                    open.push(node);
                } else if found.of[edges[node][next - 1]] == NONE {
                    low[node] = low[node].min(low[edges[node][next - 1]]);
                }
                if let Some(&successor) = edges[node].get(next) {
                    path.push((node, next + 1));
                    if position[successor] == NONE {
                        path.push((successor, 0));
                    }
                } else if low[node] == position[node] {
                    let members = open.split_off(position[node]);
                    members.iter().for_each(|&member| found.of[member] = found.members.len());
                    found.members.push(members);
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::Components;

    #[test]
    fn components_are_the_classes_of_mutual_reachability() {
        const N: usize = 4;
        for bits in 0..1u32 << (N * N) {
            let edge = |from: usize, to: usize| bits >> (from * N + to) & 1 == 1;
            let edges: Vec<Vec<_>> =
                (0..N).map(|a| (0..N).filter(|&b| edge(a, b)).collect()).collect();
            let mut reach: [[bool; N]; N] =
                std::array::from_fn(|a| std::array::from_fn(|b| a == b || edge(a, b)));
            for (via, a, b) in (0..N * N * N).map(|i| (i / (N * N), i / N % N, i % N)) {
                reach[a][b] |= reach[a][via] && reach[via][b];
            }
            let of = Components::new(&edges).of;
            for (a, b) in (0..N * N).map(|i| (i / N, i % N)) {
                assert_eq!(of[a] == of[b], reach[a][b] && reach[b][a]);
                assert!(!reach[a][b] || of[a] >= of[b]);
            }
        }
    }
}
