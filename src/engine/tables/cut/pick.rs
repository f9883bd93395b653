//! A pick is cut by its paths, not by its lanes.

use super::{Cutter, Passes};
use crate::census::{Core, Measure, Rank};
use crate::engine::tables::lanes::{Growth, Lanes};

/// What a pick takes for one path: at one vertex, and by length for each lane of each join.
const SECONDS_PER_CHOICE: f64 = 1e-7;
const SECONDS_PER_LANE: f64 = 1e-9;
/// What a draw takes at one vertex.
const SECONDS_PER_LOT: f64 = 4e-8;
/// A pass takes enough paths to be this many times the work of its tables, and at least so many.
/// More would only spill out of the cache.
const CHOOSING_PER_TABLES: f64 = 16.0;
const LEAST_SHARE: usize = 1000;

impl Cutter<'_> {
    /// Ranks need whole numbers, so a pass has all lanes. Where the paths are more work than the
    /// tables, each of several passes makes the tables for its share of them.
    pub(super) fn for_pick(mut self, paths: usize, core: &Core) -> Passes {
        let (all, vertices) = (self.coding.lanes(), core.vertices.len());
        let lanes = match self.coding.measure {
            Measure::UpTo(_) => Lanes::new(all, Growth::Rungs { stride: core.length_stride() }),
            _ => self.growing_primes().unwrap_or(Lanes::fixed(all)),
        };
        let by_length = self.schedule.steps.iter().map(|step| step.joins() * step.points.lanes);
        let (per_choice, edge) = match self.coding.has_odds() {
            true => (SECONDS_PER_LOT, size_of::<u32>()),
            false => (SECONDS_PER_CHOICE, size_of::<(u32, Rank)>()),
        };
        let per_path =
            per_choice * vertices as f64 + SECONDS_PER_LANE * by_length.sum::<usize>() as f64;
        let tables = self.seconds(&lanes);
        let choosing = per_path * paths as f64;
        let threads =
            if choosing > tables { self.resources.threads_for(choosing).min(paths) } else { 1 };
        let share = match self.coding.points {
            1 => ((CHOOSING_PER_TABLES * tables / per_path) as usize).max(LEAST_SHARE),
            // Each choice takes a Fourier transform, which many paths then share.
            _ => paths,
        };
        let routes = |passes: usize| {
            let paths = paths.min(share.saturating_mul(passes));
            paths as f64 * (2 * edge * vertices) as f64
        };
        let all_fit = self.resources.fits(self.memory(&lanes, threads).1 + routes(threads));
        let at_once = if all_fit { threads } else { 1 };
        self.held += routes(at_once);
        let count = paths.div_ceil(share).next_multiple_of(at_once);
        self.passes(lanes, count, at_once)
    }
}
