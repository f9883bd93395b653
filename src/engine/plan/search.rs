//! Searches for a tree: greedily, and then by annealing for as long as that pays.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::anneal;
use super::candidate::{Candidate, cheapest};
use super::graph::Graph;
use super::grow::{Forest, Taste};
use super::region::Stencil;
use crate::error::Result;
use crate::resources::Resources;

pub(super) const NANOS_PER_MOVE: f64 = 120.0;
pub(super) const FIRST_MOVES_PER_LEAF: usize = 16;
/// A round of search may take this share of the plan's time on one core.
const PLANNING_SHARE: f64 = 0.08;
/// The most moves in one run of the annealer: about a second's worth.
const MOST_MOVES: usize = 1 << 23;
/// With so many, the luck of fresh starts evens out, and their trees would only take memory.
const MANY_LEAVES: usize = 20_000;
/// No annealing brings a plan this slow within reach.
const HOPELESS_NANOS: f64 = 1e22;

pub(super) fn greedy(
    stencil: &mut Stencil,
    taste: Taste,
    resources: &Resources,
) -> Result<Option<Candidate>> {
    Ok(Forest::new(stencil, resources).greedy(taste)?.map(|mut tree| {
        tree.root_between_ends(stencil);
        Candidate::new(tree, None, 1.0, stencil)
    }))
}

/// Searches in ever longer rounds, for as long as a round takes only a small part of the time that
/// the plan would. Each round has two runs, whatever the number of threads. Also returns the moves
/// that one run of each round made.
pub(super) fn improve(
    mut best: Candidate,
    to_beat: f64,
    graph: &Graph,
    resources: &Resources,
) -> Result<(Candidate, usize)> {
    // The further the tree lags behind a sweep, the less likely it is to overtake it.
    let worth = |nanos: f64| {
        PLANNING_SHARE
            * graph.tariff.repeats
            * nanos.min(to_beat * (0.3 * to_beat / nanos).min(1.0))
    };
    let mut moves = FIRST_MOVES_PER_LEAF * graph.leaf_count();
    while moves <= MOST_MOVES
        && best.nanos < HOPELESS_NANOS
        && moves as f64 * NANOS_PER_MOVE < worth(best.nanos)
    {
        // Copies that other threads made would stay in their heaps, of no use to later stages.
        let copies = vec![(0, best.clone()), (1, best.clone())];
        let runs = resources.map(copies, moves > 1 << 12, |(run, copy)| {
            let random = &mut Xoshiro256PlusPlus::seed_from_u64((2 * moves + run) as u64);
            let stencil = &mut Stencil::new(graph);
            // In long rounds, the second run spends half its time on fresh starts.
            let starts = match graph.leaf_count() {
                MANY_LEAVES.. => 0,
                leaves => run * 8 * (moves / (8 * FIRST_MOVES_PER_LEAF * leaves)).min(8),
            };
            let mut fresh = None;
            for _ in 0..starts {
                fresh = cheapest(fresh.into_iter().chain(greedy(
                    stencil,
                    Taste::random(random),
                    resources,
                )?));
            }
            let fresh = fresh.filter(|fresh| fresh.nanos < 10.0 * best.nanos);
            let Candidate { mut tree, share, .. } = fresh.unwrap_or(copy);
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
