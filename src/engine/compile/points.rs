//! Chooses at how many points each table of counts by length is computed.
//!
//! A table needs one for each length that it can have, and its reader may need more. Those come
//! either by widening it, or by running its step at all of them.

use super::step::Step;
use crate::engine::cost;

/// A point takes so many times as long as a residue of a count, for its weights.
const DEARER_POINT: f32 = 3.0;

/// The closing reads the `halves` at every point, and paths' lengths are a `stride` apart.
pub(super) fn choose(steps: &mut [Step], halves: [usize; 2], stride: usize) {
    // Either way, each further point costs the same. So the choice does not depend on the reader.
    let (mut prices, mut is_widened) = (Vec::<f32>::new(), Vec::new());
    for step in &mut *steps {
        step.points = step.span.lengths(stride);
        let widening = cost::new_lane(step.entries as f32, step.points as f32);
        let own = DEARER_POINT * step.work.per_plane;
        let running = own + step.inputs().map(|input| prices[input]).sum::<f32>();
        prices.push(widening.min(running));
        is_widened.push(widening < running);
    }
    let mut wanted = vec![0; steps.len()];
    halves.into_iter().for_each(|half| wanted[half] = usize::MAX);
    for (index, step) in steps.iter_mut().enumerate().rev() {
        if !is_widened[index] {
            step.points = step.points.max(wanted[index]);
        }
        step.inputs().for_each(|input| wanted[input] = step.points.max(wanted[input]));
    }
}
