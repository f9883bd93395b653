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
mod graph;
mod grow;
mod halves;
mod region;
mod stretches;
mod tariff;
mod tree;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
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
use grow::{Forest, Taste};
use halves::Halves;
use region::Stencil;

const NANOS_PER_MOVE: f64 = 120.0;
/// A round of search may take this share of the plan's time on one core.
const PLANNING_SHARE: f64 = 0.08;
/// The most moves in one run of the annealer: about a second's worth.
const MOST_MOVES: usize = 1 << 23;
const FIRST_MOVES_PER_LEAF: usize = 16;
/// Of a plan's time, if one half serves for both.
const TWINS_SHARE: f64 = 0.55;
/// Of a sweep's time on open ground, where few edges have weights and half of the joins fall away.
const OPEN_SWEEP_SHARE: f64 = 0.5;
/// The tables of a narrower cut take less memory than the program does.
const LEAST_WIDE_CUT: usize = 13;
/// No annealing brings a plan this slow within reach.
const HOPELESS_NANOS: f64 = 1e22;
/// Graphs with many times this many leaves are first tested on a sample of this size.
const SAMPLE_LEAVES: usize = 50_000;
/// For each leaf: the time and the memory of the first plans and the schedule, and the memory if
/// there is annealing too.
const NANOS_PER_LEAF: f64 = 4000.0;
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

#[derive(Clone)]
struct Candidate {
    tree: Tree,
    symmetry: Option<Symmetry>,
    /// The share of its modelled time that it will take, for what the model does not see.
    share: f64,
    nanos: f64,
}

impl Candidate {
    fn new(tree: Tree, symmetry: Option<Symmetry>, share: f64, stencil: &Stencil) -> Self {
        let twins = if symmetry.is_some() { TWINS_SHARE } else { 1.0 };
        Self { nanos: twins * share * tree.nanos(stencil), symmetry, share, tree }
    }
}

/// `None` if every tree found is absurdly wide.
/// The plan will be run `repeats` times, which is worth that much more planning.
pub(super) fn plan(graph: &Graph, repeats: f64, resources: &Resources) -> Result<Option<Plan>> {
    let stencil = &mut Stencil::new(graph);
    if graph.leaf_count() > 6 * SAMPLE_LEAVES
        && Forest::new(stencil, resources).fails_on_sample(SAMPLE_LEAVES)?
    {
        return Ok(None);
    }
    let greedy = greedy(stencil, Taste::USUAL, resources)?;
    let ceiling = greedy.as_ref().map_or(f64::MAX, |greedy| greedy.nanos);
    let is_trivial =
        ceiling * repeats < NANOS_PER_MOVE * (FIRST_MOVES_PER_LEAF * graph.leaf_count()) as f64;
    let sweep = if is_trivial { None } else { best_sweep(stencil, ceiling, repeats, resources)? };
    let to_beat = sweep.as_ref().map_or(f64::MAX, |sweep| sweep.nanos);
    // A sweep deals badly with an end that it walls in, but is a good start for finding better.
    let mendable = sweep.iter().filter(|sweep| sweep.tree.buries_a_tip()).cloned();
    let annealed = cheapest(greedy.into_iter().chain(mendable));
    let (annealed, moves) =
        annealed.map(|it| improve(it, to_beat, repeats, graph, resources)).transpose()?.unzip();
    let (leaves, moves) = (graph.leaf_count() as f64, moves.unwrap_or(0) as f64);
    let effort = Effort {
        seconds: 1e-9 * (leaves * NANOS_PER_LEAF + moves * NANOS_PER_MOVE),
        bytes: leaves * if moves > 0.0 { MOST_BYTES_PER_LEAF } else { BYTES_PER_LEAF },
    };
    let best = cheapest(sweep.into_iter().chain(annealed));
    Ok(best.map(|Candidate { tree, symmetry, .. }| Plan { tree, symmetry, effort }))
}

fn greedy(stencil: &mut Stencil, taste: Taste, resources: &Resources) -> Result<Option<Candidate>> {
    Ok(Forest::new(stencil, resources).greedy(taste)?.map(|mut tree| {
        tree.root_between_ends(stencil);
        Candidate::new(tree, None, 1.0, stencil)
    }))
}

fn best_sweep(
    stencil: &mut Stencil,
    to_beat: f64,
    repeats: f64,
    resources: &Resources,
) -> Result<Option<Candidate>> {
    let [low, high] = stencil.graph.core.bounds();
    let is_tall = high.row - low.row >= high.col - low.col;
    let share = if stencil.graph.is_open_ground() { OPEN_SWEEP_SHARE } else { 1.0 };
    let mut best: Option<Candidate> = None;
    for by_rows in [is_tall, !is_tall] {
        let ceiling = 2.0 * best.as_ref().map_or(to_beat, |best| best.nanos.min(to_beat));
        let Halves { leaves, symmetry } = Halves::new(stencil.graph, by_rows);
        let halves = leaves.each_ref().map(Vec::as_slice);
        if let Some(mut tree) = Forest::new(stencil, resources).sweep(&halves, ceiling)? {
            let symmetry = symmetry.filter(|_| tree.separates_ends());
            let tied = tree.with_tied_tips(stencil.graph);
            if symmetry.is_none() {
                tree.root_between_ends(stencil);
            }
            for tree in tied.into_iter().chain([tree]) {
                let sweep = Candidate::new(tree, symmetry, share, stencil);
                best = cheapest(best.into_iter().chain([sweep]));
            }
        }
        let ceiling = best.as_ref().map_or(to_beat, |best| best.nanos.min(to_beat)) / share;
        let is_slow = ceiling * repeats > NANOS_PER_LEAF * stencil.graph.leaf_count() as f64;
        if by_rows == is_tall && is_slow && stencil.graph.tips_share_a_face() {
            let stretches = stretches::of(stencil.graph, halves);
            if let Some(mut tree) = Forest::new(stencil, resources).sweep(&stretches, ceiling)? {
                tree.root_between_ends(stencil);
                let sweep = Candidate::new(tree, None, share, stencil);
                best = cheapest(best.into_iter().chain([sweep]));
            }
        }
    }
    Ok(best)
}

/// Searches in ever longer rounds, for as long as a round takes only a small part of the time that
/// the plan would. Each round has two runs, whatever the number of threads. Also returns the moves
/// that one run of each round made.
fn improve(
    mut best: Candidate,
    to_beat: f64,
    repeats: f64,
    graph: &Graph,
    resources: &Resources,
) -> Result<(Candidate, usize)> {
    // The further the tree lags behind a sweep, the less likely it is to overtake it.
    let worth = |nanos: f64| {
        PLANNING_SHARE * repeats * nanos.min(to_beat * (0.3 * to_beat / nanos).min(1.0))
    };
    let mut moves = FIRST_MOVES_PER_LEAF * graph.leaf_count();
    while moves <= MOST_MOVES
        && best.nanos < HOPELESS_NANOS
        && moves as f64 * NANOS_PER_MOVE < worth(best.nanos)
    {
        let runs = resources.map(vec![0, 1], moves > 1 << 12, |run| {
            let random = &mut Xoshiro256PlusPlus::seed_from_u64((2 * moves + run) as u64);
            let stencil = &mut Stencil::new(graph);
            // In long rounds, the second run spends half its time on fresh starts.
            let starts = run * 8 * (moves / (8 * FIRST_MOVES_PER_LEAF * graph.leaf_count())).min(8);
            let mut fresh = None;
            for _ in 0..starts {
                fresh = cheapest(fresh.into_iter().chain(greedy(
                    stencil,
                    Taste::random(random),
                    resources,
                )?));
            }
            let fresh = fresh.filter(|fresh| fresh.nanos < 10.0 * best.nanos);
            let Candidate { mut tree, share, .. } = fresh.unwrap_or_else(|| best.clone());
            anneal::anneal(
                &mut tree,
                stencil,
                moves >> usize::from(starts > 0),
                random,
                resources,
            )?;
            Ok(Candidate::new(tree, None, share, stencil))
        })?;
        best = cheapest([best].into_iter().chain(runs)).expect("there are three");
        moves *= 2;
    }
    Ok((best, moves - FIRST_MOVES_PER_LEAF * graph.leaf_count()))
}

fn cheapest(candidates: impl Iterator<Item = Candidate>) -> Option<Candidate> {
    candidates.min_by(|one, other| one.nanos.total_cmp(&other.nanos))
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
