//! The last join, of two tables with the same boundary.
//!
//! A table that has a tip is read from there on. The two tips may lie in different faces:
//!
//! ```text
//!   first side   tip ▶ a   b   c   d   e           Strands of the second side that pass over its
//!   ───────────────────o───o───o───o───o───        own tip meet the first side's round the circle.
//!   second side        a   b ◀ tip c   d   e       Only they need the first side's tip buried, and
//!                      ╰───╯ apart                 they are tied last, when blocks are small.
//! ```

use smallvec::SmallVec;

use super::action::Rule;
use super::diagram;
use crate::engine::cost::Work;
use crate::engine::patterns::{self, Link, low_bits};

pub(crate) struct Closing {
    pub(crate) tables: [usize; 2],
    /// The slots from which the tables are read, in opposite directions. Tips come last.
    pub(crate) starts: [usize; 2],
    /// The vertices that either side reads before it comes to the other's start.
    pub(crate) apart: usize,
    /// Whether one table was made as in a mirror, so that both are read in one direction.
    pub(crate) is_flipped: bool,
    /// Whether one side holds both tips. The last loose end then stands in for each side's tip.
    pub(super) is_tied: bool,
    pub(crate) rules: SmallVec<Rule, 2>,
    /// Whether one table serves for both sides, and they may be exchanged.
    pub(crate) is_symmetric: bool,
    /// A bound on the length of the total.
    pub(crate) bits: f64,
    /// The moves that the tolls have taken off every path.
    pub(crate) rebate: usize,
    pub(crate) work: Work,
}

/// How a word of one side sees its partner, in numbers of loose ends.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub(crate) ours: usize,
    pub(crate) theirs: usize,
    /// At the vertices between the two starts.
    pub(crate) apart: usize,
}

/// A cap in a block with so many ends. To go round the circle, it must first bury the tip.
pub(super) fn cap_beside_tip(ends: usize, at: u8) -> impl Iterator<Item = Link> {
    let meets_tip = ends.is_multiple_of(2) && usize::from(at) + 2 == ends;
    meets_tip.then_some(Link::Bury(at + 1)).into_iter().chain([Link::Cap(at)])
}

impl Closing {
    /// The slot of one side that meets this slot of the other.
    pub(crate) fn facing_slot(&self, slot: usize) -> usize {
        let vertices = self.rules.len();
        match self.is_flipped || slot >= vertices {
            true => slot,
            false => (self.apart + vertices - 1 - slot) % vertices,
        }
    }

    /// The links that leave of one side's block the sum of the entries that make a single path with
    /// the other side's pattern `bits`. Each comes after the number of ends that it applies to.
    pub(crate) fn links(&self, sight: Sight, bits: u64) -> Vec<(usize, Link)> {
        let (half, glued) = self.half_diagram(sight, bits);
        let undo = |&(half, _): &(u64, u8)| diagram::last_cap(half, glued);
        let caps: Vec<_> = std::iter::successors(diagram::last_cap(half, glued), undo).collect();
        let (mut links, mut ends) = (Vec::new(), sight.ours);
        for &(_, at) in caps.iter().rev() {
            for link in cap_beside_tip(ends, at) {
                links.push((ends, link));
                ends = link.ends_after(ends);
            }
        }
        links
    }

    /// A pattern of the other side as this one sees it, without the end that is or stands for a
    /// tip, and its number of ends. Only a finished loop has no end at all.
    pub(super) fn half_diagram(&self, sight: Sight, bits: u64) -> (u64, usize) {
        let glued = sight.theirs.saturating_sub(sight.theirs.is_multiple_of(2).into());
        // A stand-in is reversed with the other ends.
        let (bits, ends) = match self.is_tied {
            true => (bits, sight.theirs),
            false => (patterns::rotated(bits & low_bits(glued), glued, sight.apart), glued),
        };
        let facing = if self.is_flipped { bits } else { diagram::split(bits, ends, ends)[0] };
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
