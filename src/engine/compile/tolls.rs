//! Moves weights from edges to vertices, where they cost far less.
//!
//! An edge without a weight takes only additions, and half of a sweep's edges then take nothing at
//! all. A *toll* is a weight on the paths that bypass a vertex, and touches a third of a table once.
//!
//! - Lengths: charge −2 moves for bypassing a cell of one colour, and take one move off each of its
//!   edges. Every path gets shorter by the same amount, and single moves lose their weight.
//! - Heat: the derivative by a toll of one is the number of paths that bypass the vertex.

use crate::census::{Edge, Tally};
use crate::engine::plan::{Graph, Tree};

/// What a schedule is for, which decides where it has weights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The total, whatever the paths' lengths.
    Count,
    /// The total under any measure.
    Lengths,
    /// The derivatives of a count.
    Heat,
    /// Any pass back over the tables: every edge has a weight of its own.
    Retrace,
}

impl Purpose {
    /// If so, equal work is shared and two halves meet in a closing. If not, the plan takes a pendant
    /// last, and the table before it has the total as its one entry.
    pub(crate) fn is_total(self) -> bool {
        matches!(self, Self::Count | Self::Lengths)
    }
}

pub(super) struct Tolls {
    purpose: Purpose,
    /// For each node of the tree, the vertex whose toll it charges.
    pub(super) by_join: Vec<Option<u32>>,
    has_toll: Vec<bool>,
}

impl Tolls {
    /// A vertex can have a toll if it is a single edge that settles whether paths bypass it.
    pub(super) fn new(graph: &Graph, tree: &Tree, purpose: Purpose) -> Self {
        let core = graph.core;
        let is_wanted = |vertex: u32| {
            let at = &core.vertices[vertex as usize];
            let steps =
                at.edges.iter().filter(|&&edge| core.edges[edge as usize].is_one_move).count();
            let is_black = (at.cell.row + at.cell.col).is_multiple_of(2);
            steps > 1 && !core.ends.contains(&vertex) && (purpose == Purpose::Heat || is_black)
        };
        let (mut by_join, mut has_toll) =
            (vec![None; tree.len()], vec![false; core.vertices.len()]);
        if matches!(purpose, Purpose::Lengths | Purpose::Heat) {
            for join in tree.joins() {
                let Some([one, other]) = tree.children(join) else { continue };
                let (leaf, rest) =
                    if tree.children(one).is_none() { (one, other) } else { (other, one) };
                let vertices =
                    if tree.children(leaf).is_none() { graph.vertices_of(leaf) } else { &[] };
                let settled = tree
                    .posts(rest)
                    .iter()
                    .filter(|post| post.outside() == 2)
                    .map(|post| post.vertex);
                by_join[join as usize] = settled
                    .filter(|vertex| vertices.contains(vertex))
                    .find(|&vertex| is_wanted(vertex));
                by_join[join as usize].inspect(|&vertex| has_toll[vertex as usize] = true);
            }
        }
        Self { purpose, by_join, has_toll }
    }

    /// The moves by which every path has been shortened.
    pub(super) fn rebate(&self) -> usize {
        2 * self.has_toll.iter().filter(|&&has| has).count()
    }

    /// The moves taken off an edge's ways; `None` if it needs no weight.
    pub(super) fn discount(&self, edge: &Edge) -> Option<u8> {
        let tolls = edge.vertices.iter().filter(|&&vertex| self.has_toll[vertex as usize]).count();
        let is_plain = match self.purpose {
            Purpose::Count | Purpose::Lengths => edge.ways == Tally::term(tolls, 1_u8.into()),
            Purpose::Heat => edge.is_one_move && tolls == 2,
            Purpose::Retrace => false,
        };
        (!is_plain).then_some(tolls as u8)
    }
}
