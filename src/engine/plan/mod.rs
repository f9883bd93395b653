//! Chooses the order in which a core's edges are joined into ever larger regions.
//!
//! ```text
//!    o---o---o---o          A region's table grows threefold with each vertex on its boundary,
//!    | A | A : B |          so the order decides everything. Every region is cut out by one
//!    o---o---*---o          closed curve, which crosses faces and passes through vertices (*).
//!    | A : B | B |          The strands of a path cannot cross inside such a region, and that
//!    o---*---o---o          keeps its table small.
//! ```
//!
//! Straight sweeps are best on open areas, and annealed trees on mazes. Both are tried, and the
//! cost model picks. Effort is counted in moves, so a plan depends on neither clock nor threads.

mod anneal;
mod candidate;
mod graph;
mod grow;
mod halves;
mod parting;
mod region;
mod search;
mod stretches;
mod sweeps;
mod tariff;
mod tree;

use rustc_hash::FxHashMap;

pub(super) use graph::{Graph, Post};
pub(super) use halves::Symmetry;
pub(super) use tariff::Tariff;
pub(super) use tree::Tree;

use crate::census::Core;
use crate::engine::cost::MAX_WIDTH;
use crate::error::Result;
use crate::model::Cell;
use crate::resources::Resources;
use candidate::{Candidate, cheapest};
use grow::{Forest, NANOS_PER_LEAF, Taste};
use region::Stencil;
use search::{FIRST_MOVES_PER_LEAF, NANOS_PER_MOVE};

/// The tables of a narrower cut take less memory than the program does.
const LEAST_WIDE_CUT: usize = 13;
/// Graphs with many times this many leaves are first tested on a sample of this size.
const SAMPLE_LEAVES: usize = 50_000;
/// For each leaf: the memory of the first plans and the schedule, and that with annealing too.
pub(super) const BYTES_PER_LEAF: f64 = 620.0;
pub(super) const MOST_BYTES_PER_LEAF: f64 = 1100.0;

#[derive(Clone)]
pub(super) struct Plan {
    pub(super) tree: Tree,
    /// What seems to take one side of the root to the other.
    pub(super) symmetry: Option<Symmetry>,
    pub(super) effort: Effort,
}

impl Plan {
    /// The same cuts with one end in each half, if this plan ties them and has large tables. That
    /// has longer numbers, but one half may be small, and so each residue takes less memory.
    pub(super) fn untied(&self, graph: &Graph) -> Option<Self> {
        let [half, _] = self.tree.children(self.tree.root)?;
        (!self.tree.separates_ends() && self.tree.posts(half).len() >= LEAST_WIDE_CUT).then(|| {
            let mut plan = self.clone();
            plan.tree.root_between_ends(&mut Stencil::new(graph));
            plan
        })
    }
}

/// What it took to plan.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub(crate) seconds: f64,
    pub(crate) bytes: f64,
}

/// `None` if every tree found is absurdly wide.
pub(super) fn plan(graph: &Graph, resources: &Resources) -> Result<Option<Plan>> {
    let stencil = &mut Stencil::new(graph);
    if graph.leaf_count() > 6 * SAMPLE_LEAVES
        && Forest::new(stencil, resources).fails_on_sample(SAMPLE_LEAVES)?
    {
        return Ok(None);
    }
    let greedy = search::greedy(stencil, Taste::USUAL, resources)?;
    let ceiling = greedy.as_ref().map_or(f64::MAX, |greedy| greedy.nanos);
    let first_round = NANOS_PER_MOVE * (FIRST_MOVES_PER_LEAF * graph.leaf_count()) as f64;
    let is_trivial = ceiling * graph.tariff.repeats < first_round;
    let sweep = if is_trivial { None } else { sweeps::best(stencil, ceiling, resources)? };
    let to_beat = sweep.as_ref().map_or(f64::MAX, |sweep| sweep.nanos);
    // A sweep deals badly with an end that it walls in, but is a good start for finding better.
    let mendable = sweep.iter().filter(|sweep| sweep.tree.buries_a_tip()).cloned();
    let annealed = cheapest(greedy.into_iter().chain(mendable));
    let (annealed, moves) =
        annealed.map(|it| search::improve(it, to_beat, graph, resources)).transpose()?.unzip();
    let (leaves, moves) = (graph.leaf_count() as f64, moves.unwrap_or(0) as f64);
    let effort = Effort {
        seconds: 1e-9 * (leaves * NANOS_PER_LEAF + moves * NANOS_PER_MOVE),
        bytes: leaves * if moves > 0.0 { MOST_BYTES_PER_LEAF } else { BYTES_PER_LEAF },
    };
    let best = cheapest(sweep.into_iter().chain(annealed));
    Ok(best.map(|Candidate { tree, symmetry, .. }| Plan { tree, symmetry, effort }))
}

/// Whether the core has an open square that no cut of a plan could cross. That settles vast open
/// mazes without building anything.
pub(super) fn has_too_wide_a_square(core: &Core) -> bool {
    // For each column and parity of row, the latest such row and the side of the square that ends
    // there.
    let mut squares = FxHashMap::<usize, [(usize, usize); 2]>::default();
    let full = core.vertices.iter().filter(|vertex| vertex.edges.len() == 4);
    core.vertices.len() > MAX_WIDTH * MAX_WIDTH
        && full.map(|vertex| vertex.cell).any(|Cell { row, col }| {
            let side = |row: usize, col: usize| {
                let (found_row, side) = squares.get(&col).map_or((0, 0), |column| column[row % 2]);
                if found_row == row { side } else { 0 }
            };
            let (above, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
            let side = 1 + side(above, col).min(side(row, left)).min(side(above, left));
            squares.entry(col).or_default()[row % 2] = (row, side);
            side > MAX_WIDTH
        })
}
