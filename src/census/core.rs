//! What the reductions cannot simplify, as they hand it to the engine.

use smallvec::SmallVec;

use super::{Rank, Tally};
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
}

#[derive(Clone, Debug)]
pub(crate) struct Vertex {
    pub(crate) cell: Cell,
    /// Whether every path must visit it.
    pub(crate) compulsory: bool,
    /// Clockwise, starting from any of them.
    pub(crate) edges: SmallVec<[u32; 4]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub(crate) vertices: [u32; 2],
    /// The ways from one vertex to the other through the cells that the edge stands for.
    pub(crate) ways: Tally,
    /// Whether it is one move between neighbours, and so hides no cell.
    pub(crate) is_one_move: bool,
    /// Whether every path must use it, because it hides a compulsory cell.
    pub(crate) compulsory: bool,
}

/// Enough to tell how many paths visit each cell of a core.
pub(crate) struct Derivatives {
    /// For each edge, the paths that use it, as they would be if its `ways` were one path of no
    /// moves. `None` only for a single move between two vertices that have bypasses.
    pub(crate) edges: Vec<Option<Tally>>,
    /// For some vertices, never an end, the paths that do not visit them.
    pub(crate) bypasses: Vec<(u32, Tally)>,
}

/// Answers for cores what a [`super::Census`] answers for mazes, under the same measure.
pub(crate) trait CoreCensus: Sync {
    /// For each core, its paths from end to end.
    fn totals(&self, cores: &[Core]) -> Result<Vec<Tally>>;

    fn derivatives(&self, core: &Core) -> Result<Derivatives>;

    /// Fails if `pick` would not fit, which is worth knowing before waiting for the totals.
    fn prepare_to_pick(&self, _cores: &[Core]) -> Result<()> {
        Ok(())
    }

    /// For each rank in the core's total, the edges of that path in any order, each with a rank in
    /// its `ways`.
    fn pick(&self, core: &Core, ranks: Vec<Rank>) -> Result<Vec<Vec<(u32, Rank)>>>;

    /// What `totals` would take: the width, seconds, bytes and passes, and whether it fits.
    fn forecast(&self, cores: &[Core]) -> Result<super::Forecast>;
}
