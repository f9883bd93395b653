//! Moves weights from edges to vertices, where they cost far less.
//!
//! An edge without a weight takes only additions, and half of a sweep's edges then take nothing at
//! all. A *toll* is a weight on the paths that bypass a vertex, and touches a third of a table
//! once.
//!
//! - Lengths: charge −2 moves for bypassing a cell of one colour, and take one move off each of its
//!   edges. Every path gets shorter by the same amount, and single moves lose their weight.
//! - Heat: the derivative by a toll of one is the number of paths that bypass the vertex.

use crate::census::{Core, Edge, Odds, Tally};
use crate::engine::plan::{Graph, Tree};

/// The moves that bypassing a vertex takes off a path.
const TOLL: u8 = 2;

/// What a schedule is for, which decides where it has weights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The total, whatever the paths' lengths.
    Count,
    /// The total under any measure.
    Lengths,
    /// The derivatives of a count.
    Heat,
    /// The derivatives of the count of some lengths.
    Completions,
    /// The derivatives of the best paths: every edge has a weight of its own.
    Derivatives,
    /// The same, among numbers that never grow.
    Odds,
    /// The same, where weights change, so that no half serves for the other.
    Guide,
    /// Paths from ranks: so has every edge that does not follow from the others.
    Pick,
    /// The same by chance, among numbers that never grow.
    Draw,
}

impl Purpose {
    /// If not, a pass runs back over the tables.
    pub(crate) fn is_total(self) -> bool {
        matches!(self, Self::Count | Self::Lengths)
    }

    /// Whether it has tolls to make single moves weigh one.
    fn discounts(self) -> bool {
        matches!(self, Self::Lengths | Self::Completions)
    }

    /// Whether it has tolls to find the paths that bypass each vertex.
    fn counts_bypasses(self) -> bool {
        matches!(self, Self::Heat | Self::Completions)
    }

    /// How many times as many registers its programs hold as those of a total.
    pub(super) fn crowding(self) -> f64 {
        match self {
            Self::Count | Self::Lengths => 1.0,
            Self::Heat | Self::Completions => 2.5,
            Self::Derivatives | Self::Odds | Self::Guide => 4.0,
            Self::Pick | Self::Draw => 5.0,
        }
    }
}

pub(super) struct Tolls {
    purpose: Purpose,
    /// For each node of the tree, the vertex whose toll it charges.
    pub(super) by_join: Vec<Option<u32>>,
    /// For each vertex: whether it has a toll, and whether its edges are a move shorter.
    has_toll: Vec<bool>,
    is_discounted: Vec<bool>,
    pub(super) stride: usize,
    /// The moves by which every path has been shortened.
    pub(super) rebate: usize,
}

impl Tolls {
    /// A vertex can have a toll if it is a single edge that settles whether paths bypass it.
    pub(super) fn new(graph: &Graph, tree: &Tree, purpose: Purpose) -> Self {
        let core = graph.core;
        let is_black = |vertex: u32| {
            let cell = core.vertices[vertex as usize].cell;
            (cell.row + cell.col).is_multiple_of(2)
        };
        let is_wanted = |vertex: u32| {
            let edges = core.vertices[vertex as usize].edges.iter();
            let steps = edges.filter(|&&edge| core.edges[edge as usize].is_one_move).count();
            steps > 1
                && !core.ends.contains(&vertex)
                && (purpose.counts_bypasses() || is_black(vertex))
        };
        let mut by_join = vec![None; tree.len()];
        if purpose.discounts() || purpose.counts_bypasses() {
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
            }
        }
        let [mut has_toll, mut is_discounted] = [(); 2].map(|()| vec![false; core.vertices.len()]);
        by_join.iter().flatten().for_each(|&vertex| has_toll[vertex as usize] = true);
        // Every path has one edge at each end, which therefore needs no toll.
        let stride = core.length_stride();
        let ends = core.ends.into_iter().filter(|_| stride == 2).map(|end| (end, 1));
        let tolls = by_join.iter().flatten().map(|&vertex| (vertex, TOLL));
        let mut rebate = 0;
        for (vertex, moves) in tolls.chain(ends).filter(|it| purpose.discounts() && is_black(it.0))
        {
            is_discounted[vertex as usize] = true;
            rebate += usize::from(moves);
        }
        Self { purpose, by_join, has_toll, is_discounted, stride, rebate }
    }

    /// Whether a loose end there [shifts](super::span) the lengths, with the discounts taken off.
    pub(super) fn is_dark(&self, core: &Core, vertex: u32) -> bool {
        let cell = core.vertices[vertex as usize].cell;
        (cell.row + cell.col) & (self.stride / 2) == 0 && !self.is_discounted[vertex as usize]
    }

    /// The moves taken off the paths that bypass a vertex.
    pub(super) fn toll(&self, vertex: u32) -> u8 {
        TOLL * u8::from(self.is_discounted[vertex as usize])
    }

    /// The moves taken off an edge's ways.
    pub(super) fn discount(&self, edge: &Edge) -> u8 {
        edge.vertices.iter().map(|&vertex| u8::from(self.is_discounted[vertex as usize])).sum()
    }

    pub(super) fn is_weighted(&self, edge: &Edge) -> bool {
        match self.purpose {
            Purpose::Count | Purpose::Lengths => !self.weighs_one(edge),
            Purpose::Heat | Purpose::Completions => {
                !edge.is_one_move || edge.vertices.iter().any(|&it| !self.has_toll[it as usize])
            }
            Purpose::Derivatives
            | Purpose::Odds
            | Purpose::Guide
            | Purpose::Pick
            | Purpose::Draw => true,
        }
    }

    /// Whether no join need add the edge, where paths have no choice but to take it or to leave it.
    pub(super) fn may_omit(&self, edge: &Edge) -> bool {
        let follows =
            matches!(self.purpose, Purpose::Pick | Purpose::Draw) && self.weighs_one(edge);
        !edge.compulsory && (follows || !self.is_weighted(edge))
    }

    fn weighs_one(&self, edge: &Edge) -> bool {
        edge.odds == Odds::ONE && edge.ways == Tally::term(self.discount(edge).into(), 1_u8.into())
    }
}
