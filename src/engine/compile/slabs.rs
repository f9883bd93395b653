//! Chooses which tables take turns in the same memory. Fresh pages cost as much time as the step
//! that fills them.

use super::step::Step;
use super::tail::SLICE_SHARE;
use crate::engine::cost::MAPPED_ENTRIES;

/// Smaller planes are not worth keeping for reuse.
const LEAST_SLAB: f64 = 2e4;
/// The share of a slab that a plane must fill.
const LEAST_FILL: f64 = 0.7;

/// The largest tables get slabs of one size. Given the `halves` of a total, which frees each table
/// once it is read, so do the tables along each sweep, and the slices.
pub(super) fn share(steps: &mut [Step], halves: Option<[usize; 2]>) {
    let most = largest(steps, false).max(LEAST_SLAB);
    for step in steps.iter_mut().filter(|step| step.entries >= LEAST_FILL * most) {
        step.slab = Some(most);
    }
    let Some(halves) = halves else { return };
    let [ours, theirs] = halves.map(|half| {
        let mut below = std::iter::successors(Some(half), |&index| steps[index].below);
        below.find(|&index| !steps[index].is_sliced())
    });
    let slice = SLICE_SHARE * largest(steps, true);
    // A table that waits for the other half, or for slices, should take no more than it needs.
    let waiting = if slice > 0.0 {
        [ours, theirs]
    } else {
        [ours.min(theirs).filter(|_| ours != theirs), None]
    };
    for index in 0..steps.len() {
        let Step { entries, below, slab, is_fusable, .. } = steps[index];
        let inherited = below.and_then(|below| steps[below].slab);
        let inherited = inherited.filter(|slab| (LEAST_FILL * slab..=*slab).contains(&entries));
        steps[index].slab = match slab {
            _ if steps[index].is_sliced() => Some(slice),
            _ if entries < MAPPED_ENTRIES => slab,
            _ if waiting.contains(&Some(index)) => Some(entries),
            None if is_fusable => inherited.or(Some(entries)),
            _ => slab,
        };
    }
}

fn largest(steps: &[Step], is_sliced: bool) -> f64 {
    let alike = steps.iter().filter(|step| step.is_sliced() == is_sliced);
    alike.map(|step| step.entries).fold(0.0, f64::max)
}
