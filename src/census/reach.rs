//! Bounds on the lengths of paths.

use super::Tally;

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

/// How far a wanted path may be from the shortest and from the longest of all. No part of it is
/// further from the best that could take its place.
#[derive(Clone, Copy)]
pub(crate) struct Leeway {
    pub(crate) excess: usize,
    pub(crate) deficit: usize,
}

impl Leeway {
    pub(crate) fn new(wanted: Reach, all: Reach) -> Self {
        let moves = |moves: i64| usize::try_from(moves.max(0)).unwrap_or(usize::MAX);
        Self { excess: moves(wanted.most - all.least), deficit: moves(all.most - wanted.least) }
    }
}
