//! What a walk through a core must know to keep to the paths of some lengths.

use super::{Core, Measure, Tally};
use crate::error::Result;

/// Bounds on a number of moves.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) least: i64,
    pub(crate) most: i64,
}

impl Reach {
    /// No maze has a path nearly so long.
    pub(crate) const ANY: Self = Self { least: 0, most: 1 << 40 };

    pub(crate) fn new(least: usize, most: usize) -> Self {
        let [least, most] = [least, most].map(|it| (it as u64).min(Self::ANY.most as u64) as i64);
        Self { least, most }
    }

    pub(crate) fn exactly(moves: i64) -> Self {
        Self { least: moves, most: moves }
    }

    /// One path at each bound.
    pub(crate) fn ways(self) -> Tally {
        let lengths =
            [self.least, self.most].into_iter().skip(usize::from(self.least == self.most));
        lengths.map(|length| (length as usize, 1_u8.into())).collect()
    }

    /// Of a path from each, end to end.
    pub(crate) fn then(self, other: Self) -> Self {
        Self { least: self.least + other.least, most: self.most + other.most }
    }

    /// Of a path from either.
    pub(crate) fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// What these bounds on a whole path leave for a part of it, beside the `rest`.
    pub(crate) fn beside(self, rest: Self) -> Self {
        Self { least: self.least - rest.most, most: self.most - rest.least }
    }

    /// Without the bounds that all paths within `reach` keep anyway.
    pub(crate) fn binding(self, reach: Self) -> Self {
        Self {
            least: if self.least > reach.least { self.least } else { Self::ANY.least },
            most: if self.most < reach.most { self.most } else { Self::ANY.most },
        }
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.least <= other.most && other.least <= self.most
    }
}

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
