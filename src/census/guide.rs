//! What a walk through a core must know to keep to the paths of some lengths.

use super::{Core, Measure, Reach};
use crate::error::Result;

/// Knows the shortest and the longest ways on from where a walk has come. It never rules out a path
/// that fits, but cannot see that a length between those two is missing.
pub(crate) trait Guide {
    /// Whether the edge has not been ruled out so far. This takes no time.
    fn may_take(&self, edge: u32) -> bool;

    /// The moves that the edge itself may have, unless it is ruled out.
    fn room(&mut self, edge: u32) -> Result<Option<Reach>>;

    fn close(&mut self, edge: u32);

    fn take(&mut self, edge: u32, moves: i64);
}

/// Returns whether it got through.
pub(crate) type Crossing<'a> = &'a mut (dyn FnMut(&mut dyn Guide) -> Result<bool> + Send);

/// For cores whose edges have at least their shortest and their longest ways.
pub(crate) trait Guides: Sync {
    /// The length of each core's `best` paths; `None` if one has no path.
    fn best_lengths(&self, cores: &[Core], best: Measure) -> Result<Option<Vec<i64>>>;

    /// Runs the `crossing` with a guide to the paths of these `lengths`. Each bound that is tighter
    /// than [`Reach::ANY`] takes a set of tables.
    fn guide(&self, core: &Core, lengths: Reach, crossing: Crossing) -> Result<bool>;
}
