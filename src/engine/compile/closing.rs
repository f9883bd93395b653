//! The last join, of two tables with the same boundary.

use smallvec::SmallVec;

use super::action::Rule;
use super::diagram;
use crate::engine::cost::Work;
use crate::engine::patterns::{Link, low_bits};

pub(crate) struct Closing {
    pub(crate) tables: [usize; 2],
    /// From these slots on, the second table has the first's vertices backwards. Tips come last.
    pub(crate) starts: [usize; 2],
    /// Whether the second table was made as in a mirror, and so has them forwards.
    pub(crate) is_flipped: bool,
    /// Whether one side holds both tips. The last loose end then stands in for each side's tip.
    pub(super) is_tied: bool,
    pub(crate) rules: SmallVec<[Rule; 2]>,
    /// Whether one table serves for both sides, and they may be exchanged.
    pub(crate) is_symmetric: bool,
    /// A bound on the length of the total.
    pub(crate) bits: f64,
    /// The moves that the tolls have taken off every path.
    pub(crate) rebate: usize,
    pub(crate) work: Work,
}

impl Closing {
    /// The slot of one side that meets this slot of the other.
    pub(crate) fn facing_slot(&self, slot: usize) -> usize {
        let vertices = self.rules.len();
        if self.is_flipped || slot >= vertices { slot } else { vertices - 1 - slot }
    }

    /// The caps, last first, that leave of one side's block the sum of the entries that make a
    /// single path with the other side's pattern `bits`.
    pub(crate) fn caps(&self, bits: u64, ends: usize) -> impl Iterator<Item = Link> {
        let (half, glued) = self.half_diagram(bits, ends);
        let undo = move |&(half, _): &(u64, u8)| diagram::last_cap(half, glued);
        std::iter::successors(diagram::last_cap(half, glued), undo).map(|(_, at)| Link::Cap(at))
    }

    /// A pattern as the other side sees it, without the end that is or stands for a tip, and its
    /// number of ends. Only a finished loop has no end at all.
    pub(super) fn half_diagram(&self, bits: u64, ends: usize) -> (u64, usize) {
        let glued = ends.saturating_sub(ends.is_multiple_of(2).into());
        // A true tip stays last on both sides, but a stand-in is reversed with the other ends.
        let reversed = if self.is_tied { ends } else { glued };
        let facing = if self.is_flipped { bits } else { diagram::split(bits, ends, reversed)[0] };
        (facing & low_bits(glued), glued)
    }

    /// Whether exchanging two equal sides with so many slots would give the same pairs of words.
    pub(super) fn treats_sides_alike(&self, slots: usize) -> bool {
        let image =
            |slot| (self.starts[1] + self.facing_slot(slot) + slots - self.starts[0]) % slots;
        let is_kept = |(slot, rule): (usize, &Rule)| {
            image(image(slot)) == slot && self.rules.get(image(slot)) == Some(&rule.transposed())
        };
        self.rules.iter().enumerate().all(is_kept)
    }
}
