//! Random paths that favour some lengths, and the way back from those to uniform ones.

use std::ops::RangeInclusive;

use super::{Lot, Lottery, Odds, Route};
use crate::error::Result;
use crate::model::Path;

/// Holds the paths that fit a question, all but its filter on length.
pub(crate) trait Urn {
    /// No path has more.
    fn most_moves(&self) -> usize;

    /// The memory that one more draw takes.
    fn bytes_per_draw(&self) -> f64;

    /// `None` if there is no path. So many bytes are `held` besides.
    fn draw(&mut self, bias: &Bias, lottery: &Lottery, held: f64) -> Result<Option<Round>>;
}

/// A path is drawn with the odds `per_move` to the power of its length, so all paths of one length
/// stay equally likely.
pub(crate) struct Bias {
    pub(crate) per_move: Odds,
    pub(crate) wanted: RangeInclusive<usize>,
}

pub(crate) struct Round {
    /// Those that are not void.
    pub(crate) draws: Vec<Draw>,
    pub(crate) work: Workload,
}

/// Times, in draws, that are the same on any machine.
#[derive(Clone, Copy, Default)]
pub(crate) struct Workload {
    /// For the arithmetic of a round's tables.
    pub(crate) tables: f64,
    /// What each length that a pick tells apart adds to its tables, and to each of its paths.
    pub(crate) per_length: [f64; 2],
}

pub(crate) struct CoreRound {
    /// One for each draw.
    pub(crate) routes: Vec<Route<()>>,
    /// Of one thread, for the arithmetic of its tables.
    pub(crate) seconds: f64,
    /// The mean square of the share of the core that a join makes, over that arithmetic and over
    /// all joins. Counts by length would have that share of all their bits.
    pub(crate) breadths: [f64; 2],
}

pub(crate) struct Draw {
    pub(crate) length: usize,
    /// If it is kept, which leaves every wanted path the same chance.
    pub(crate) path: Option<Path>,
}

impl Bias {
    pub(crate) const NONE: Self = Self { per_move: Odds::ONE, wanted: 0..=usize::MAX };

    /// `None` if the draw is void. Its odds had a power for each of its `stretches`.
    pub(crate) fn sieve(
        &self,
        lot: &mut Lot,
        length: usize,
        stretches: impl Iterator<Item = usize>,
        path: impl FnOnce() -> Path,
    ) -> Option<Draw> {
        // Each move by which a path is more likely than the least likely one takes that back.
        let (moves, chance) = match self.per_move {
            Odds::ONE => (0, [Odds::ONE; 2]),
            odds if odds.is_below_one() => {
                (self.wanted.end().saturating_sub(length), [odds, Odds::ONE])
            }
            odds => (length.saturating_sub(*self.wanted.start()), [Odds::ONE, odds]),
        };
        let is_kept = self.wanted.contains(&length) && (0..moves).all(|_| lot.passes(chance));
        if is_kept && self.per_move != Odds::ONE {
            stretches.for_each(|moves| lot.factor_power(self.per_move, moves));
        }
        (!lot.is_void()).then(|| Draw { length, path: is_kept.then(path) })
    }
}
