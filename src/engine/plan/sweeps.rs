//! Tries straight sweeps: by rows and by columns, with their tips tied, and in stretches.

use super::candidate::{Candidate, cheapest};
use super::grow::{Forest, NANOS_PER_LEAF};
use super::halves::Halves;
use super::region::Stencil;
use super::stretches;
use crate::error::Result;
use crate::resources::Resources;

/// Of a sweep's time on open ground, where few edges have weights and half of the joins fall away.
const OPEN_SWEEP_SHARE: f64 = 0.5;

/// `None` if all are too wide, or far slower than a plan that takes `to_beat` nanoseconds.
pub(super) fn best(
    stencil: &mut Stencil,
    to_beat: f64,
    resources: &Resources,
) -> Result<Option<Candidate>> {
    let graph = stencil.graph;
    let [low, high] = graph.core.bounds();
    let is_tall = high.row - low.row >= high.col - low.col;
    let share = if graph.is_open_ground() { OPEN_SWEEP_SHARE } else { 1.0 };
    let nanos =
        |best: &Option<Candidate>| best.as_ref().map_or(to_beat, |it| it.nanos.min(to_beat));
    let mut best = None;
    for by_rows in [is_tall, !is_tall] {
        let Halves { leaves, symmetry } = Halves::new(graph, by_rows);
        let halves = leaves.each_ref().map(Vec::as_slice);
        if let Some(mut tree) = Forest::new(stencil, resources)
            .sweep(halves.map(|half| vec![half]), 2.0 * nanos(&best))?
        {
            let symmetry = symmetry.filter(|_| tree.separates_ends());
            let tied = tree.with_tied_tips(graph);
            if symmetry.is_none() {
                tree.root_between_ends(stencil);
            }
            let sweeps = tied.into_iter().chain([tree]);
            let sweeps = sweeps.map(|tree| Candidate::new(tree, symmetry, share, stencil));
            best = cheapest(best.into_iter().chain(sweeps));
        }
        let ceiling = nanos(&best) / share;
        let is_slow = ceiling * graph.tariff.repeats > NANOS_PER_LEAF * graph.leaf_count() as f64;
        if by_rows == is_tall && is_slow {
            let tree = stretches::sweep(stencil, halves, ceiling, resources)?;
            let stretched = tree.map(|tree| Candidate::new(tree, None, share, stencil));
            best = cheapest(best.into_iter().chain(stretched));
        }
    }
    Ok(best)
}
