//! What the reductions cannot simplify, as they hand it to the engine.

use std::sync::LazyLock;

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::{CoreRound, Lottery, Odds, Rank, Tally, bits_of_length};
use crate::error::Result;
use crate::model::Cell;

/// A plane graph with two ends. It has no cut vertex, no loop and no parallel edges, and every
/// vertex but the ends has three or four edges.
#[derive(Clone, Debug)]
pub(crate) struct Core {
    /// Row by row.
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) edges: Vec<Edge>,
    /// Two different vertices.
    pub(crate) ends: [u32; 2],
}

impl Core {
    /// The cell of the first end, which no other core of the maze has as its first.
    pub(crate) fn entrance(&self) -> Cell {
        self.vertices[self.ends[0] as usize].cell
    }

    /// Every path uses just one of these, so their derivatives give the total without a count.
    pub(crate) fn first_edges(&self) -> impl Iterator<Item = usize> {
        self.vertices[self.ends[0] as usize].edges.iter().map(|&edge| edge as usize)
    }

    /// The ways of an edge. The numbers after the edges' are the vertices' tolls, which have one.
    pub(crate) fn weight(&self, number: usize) -> &Tally {
        static ONE: LazyLock<Tally> = LazyLock::new(Tally::one);
        self.edges.get(number).map_or(&ONE, |edge| &edge.ways)
    }

    /// The same as odds.
    pub(crate) fn odds(&self, number: usize) -> Odds {
        self.edges.get(number).map_or(Odds::ONE, |edge| edge.odds)
    }

    /// The top-left and bottom-right corners of the rectangle around it.
    pub(crate) fn bounds(&self) -> [Cell; 2] {
        let cells = self.vertices.iter().map(|vertex| vertex.cell);
        cells.fold([self.entrance(); 2], |[low, high], Cell { row, col }| {
            [
                Cell::new(low.row.min(row), low.col.min(col)),
                Cell::new(high.row.max(row), high.col.max(col)),
            ]
        })
    }

    /// No path is longer, since none leaves a vertex by a longer way than the longest there.
    pub(crate) fn length_bound(&self) -> usize {
        let longest = |&edge: &u32| Some(self.edges[edge as usize].ways.terms().last()?.0);
        self.vertices
            .iter()
            .filter_map(|vertex| vertex.edges.iter().filter_map(longest).max())
            .sum()
    }

    /// No more than 2 to this power paths have any one length up to the `most`. Along each of the
    /// two diagonals, every move goes forwards or back, and the ends fix how many do which. The
    /// entropy of that share bounds the number of their orders.
    pub(crate) fn bits_per_length(&self, most: usize) -> f64 {
        let [from, to] = self.ends.map(|end| self.vertices[end as usize].cell);
        let [down, across] = [from.row.abs_diff(to.row), from.col.abs_diff(to.col)];
        let orders = |distance: usize| {
            // Neither share may be 0, which has no logarithm.
            let back = most.saturating_sub(distance).max(1) as f64 / 2.0 / most.max(1) as f64;
            -(most as f64) * (back * back.log2() + (1.0 - back) * (1.0 - back).log2())
        };
        (orders(down + across) + orders(down.abs_diff(across))).min(bits_of_length(most) as f64)
    }

    /// A power of two that divides the difference between any two paths' lengths. It is at least 2
    /// in every grid, and 4 in a maze whose rooms are two cells apart.
    pub(crate) fn length_stride(&self) -> usize {
        let keeps_to = |stride: usize, edge: &Edge| {
            let [from, to] = edge.vertices.map(|vertex| self.vertices[vertex as usize].cell);
            let [down, across] = [from.row.abs_diff(to.row), from.col.abs_diff(to.col)];
            let is_direct = |term: &(usize, _)| (term.0 + down + across).is_multiple_of(stride);
            (down | across).is_multiple_of(stride / 2) && edge.ways.terms().iter().all(is_direct)
        };
        let holds = |&stride: &usize| self.edges.iter().all(|edge| keeps_to(stride, edge));
        [4, 8, 16, 32].into_iter().take_while(holds).last().unwrap_or(2)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Vertex {
    pub(crate) cell: Cell,
    /// Whether every path must visit it.
    pub(crate) compulsory: bool,
    /// Clockwise, starting from any of them.
    pub(crate) edges: SmallVec<u32, 4>,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub(crate) vertices: [u32; 2],
    /// The ways from one vertex to the other through the cells that the edge stands for.
    pub(crate) ways: Tally,
    /// Those of all its ways once it is weighed, and until then one.
    pub(crate) odds: Odds,
    /// Whether it is one move between neighbours, and so hides no cell.
    pub(crate) is_one_move: bool,
    /// Whether every path must use it, because it hides a compulsory cell.
    pub(crate) compulsory: bool,
}

/// Enough to tell how many paths visit each cell of a core.
pub(crate) struct Derivatives {
    /// For each edge, the paths that use it, as they would be if its `ways` were one path of no
    /// moves, or none if the measure keeps better ones. `None` only for a single move between two
    /// vertices that have bypasses.
    pub(crate) edges: Vec<Option<Tally>>,
    /// For some vertices, never an end, the paths that do not visit them.
    pub(crate) bypasses: Vec<(u32, Tally)>,
}

/// For each length of a part of a maze, the ways to make a wanted path of one way through it.
pub(crate) struct Completions {
    /// `None` as for a derivative.
    pub(crate) edges: Vec<Option<Tally>>,
    /// For some vertices, never an end, the wanted paths that do not visit them.
    pub(crate) bypasses: Vec<(u32, BigUint)>,
}

impl Derivatives {
    pub(crate) fn of_no_path(core: &Core) -> Self {
        Self { edges: vec![Some(Tally::default()); core.edges.len()], bypasses: Vec::new() }
    }

    /// Given those `of_core` itself.
    pub(crate) fn completions(self, core: &Core, of_core: &Tally) -> Completions {
        let edge = |(rest, edge): (Option<_>, &Edge)| Some(of_core.completing(&edge.ways, &rest?));
        let bypass = |(vertex, paths)| (vertex, of_core.times_paths(&paths, 0));
        Completions {
            edges: self.edges.into_iter().zip(&core.edges).map(edge).collect(),
            bypasses: self.bypasses.into_iter().map(bypass).collect(),
        }
    }
}

/// The edges of one path in any order, each with what says which of its ways is meant.
pub(crate) type Route<Stub> = Vec<(u32, Stub)>;
pub(crate) type EdgeRanks = Route<Rank>;

/// The pieces of the maze that a route stands for, by their numbers. It takes far less memory.
pub(crate) type Trail = Vec<u32>;

/// Gives the trails of some routes through the core with this index.
pub(crate) type Unfold<'a> = &'a (dyn Fn(usize, Vec<EdgeRanks>) -> Result<Vec<Trail>> + Sync);

/// What will be asked once the totals are known.
#[derive(Clone, Copy)]
pub(crate) enum Sequel {
    Completions,
    Pick,
}

/// Answers for cores by the odds of their edges.
pub(crate) trait CoreOdds: Sync {
    /// Each core's, from the stream with its index. `None` if any has no path.
    fn draw(&self, cores: &[Core], lottery: &Lottery) -> Result<Option<Vec<CoreRound>>>;

    /// For each core and each of its edges, the odds of the paths that use it, over its own.
    fn odds_of_rests(&self, cores: &[Core]) -> Result<Vec<Vec<Odds>>>;
}

/// Answers for cores what a [`super::Census`] answers for mazes, under the same measure.
pub(crate) trait CoreCensus: Sync {
    /// For each core, its paths from end to end.
    fn totals(&self, cores: &[Core]) -> Result<Vec<Tally>>;

    /// Under a measure that keeps one length.
    fn derivatives(&self, cores: &[Core]) -> Result<Vec<Derivatives>>;

    /// Fails if the `sequel` would not fit, which is worth knowing before waiting for the totals.
    fn prepare_for(&self, _sequel: Sequel, _cores: &[Core]) -> Result<()> {
        Ok(())
    }

    /// Under a measure that keeps every length. Those within each core follow from the core's own,
    /// and none is more than the `count` of wanted paths.
    fn completions(
        &self,
        cores: &[Core],
        of_cores: &[Tally],
        count: &BigUint,
    ) -> Result<Vec<Completions>>;

    /// For each core and each of its ranks in its total, that path as `unfold` gives it.
    fn pick(
        &self,
        cores: &[Core],
        totals: &[Tally],
        ranks: Vec<Vec<Rank>>,
        unfold: Unfold,
    ) -> Result<Vec<Vec<Trail>>>;

    /// What `totals` would take: the width, seconds, bytes and passes, and whether it fits.
    fn forecast(&self, cores: &[Core]) -> Result<super::Forecast>;
}
