//! Chooses which tables take turns in the same memory. Fresh pages cost as much time as the step
//! that fills them.

use super::step::Step;
use super::tail::{SLICE_SHARE, SlicedStep};
use crate::engine::cost::MAPPED_ENTRIES;

/// Smaller planes are not worth keeping for reuse.
const LEAST_SLAB: f64 = 2e4;
/// The share of a slab that a plane must fill.
const LEAST_FILL: f64 = 0.7;

/// Gives slabs of one size to the largest tables.
pub(super) fn share_largest(steps: &mut [Step], sliced: &[SlicedStep]) {
    let is_whole = |index| sliced.iter().all(|sliced| sliced.index != index);
    let whole = steps.iter().enumerate().filter(|step| is_whole(step.0));
    let most = whole.map(|(_, step)| step.entries).fold(LEAST_SLAB, f64::max);
    for step in steps.iter_mut().filter(|step| step.entries >= LEAST_FILL * most) {
        step.slab = Some(most);
    }
}

/// For a total, which frees each table once it is read: also shares slabs along each sweep, and
/// between the slices.
pub(super) fn share_along_sweeps(steps: &mut [Step], sliced: &[SlicedStep], halves: [usize; 2]) {
    let is_sliced = |index| sliced.iter().any(|sliced| sliced.index == index);
    let [ours, theirs] = halves.map(|half| {
        let mut below = std::iter::successors(Some(half), |&index| steps[index].below);
        below.find(|&index| !is_sliced(index))
    });
    // This table waits while the other half is made, and should take no more than it needs.
    let waiting = ours.min(theirs).filter(|_| ours != theirs);
    let largest_sliced = sliced.iter().map(|it| steps[it.index].entries).fold(0.0, f64::max);
    for index in 0..steps.len() {
        let Step { entries, below, slab, is_fusable, .. } = steps[index];
        let inherited = below.and_then(|below| steps[below].slab);
        let inherited = inherited.filter(|slab| (LEAST_FILL * slab..=*slab).contains(&entries));
        steps[index].slab = match slab {
            _ if is_sliced(index) => Some(SLICE_SHARE * largest_sliced),
            _ if entries < MAPPED_ENTRIES => slab,
            _ if waiting == Some(index) => Some(entries),
            None if is_fusable => inherited.or(Some(entries)),
            _ => slab,
        };
    }
}
