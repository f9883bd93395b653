//! Which lengths a table's entries can have.
//!
//! The lengths in one entry are a core's stride apart, as those of whole paths are. Vertices come in
//! two colours, like a chessboard, and each loose end on a dark one shifts them by half a stride. So
//! an entry is *even* or *odd* by its word, and needs a point for only every other length.

use std::ops::{Add, Sub};

/// From `lowest` to `highest`. Tolls make some lengths negative.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(super) lowest: isize,
    pub(super) highest: isize,
    /// Those of even entries are some strides from this.
    pub(super) phase: isize,
}

impl Span {
    /// Of a weight with these lengths, which a path may also avoid.
    pub(super) fn of(lengths: impl IntoIterator<Item = isize>) -> Self {
        lengths.into_iter().fold(Self::default(), |span, length| Self {
            lowest: span.lowest.min(length),
            highest: span.highest.max(length),
            ..span
        })
    }

    /// No entry has more.
    pub(crate) fn lengths(self, stride: usize) -> usize {
        self.highest.abs_diff(self.lowest) / stride + 1
    }

    /// The first that an even entry can have, and an odd one.
    pub(crate) fn firsts(self, stride: usize) -> [isize; 2] {
        let stride = stride as isize;
        [0, stride / 2]
            .map(|shift| self.lowest + (self.phase + shift - self.lowest).rem_euclid(stride))
    }

    /// Never empty, as any span will do for a table that is.
    pub(super) fn within(self, lowest: isize, highest: isize) -> Self {
        let lowest = lowest.max(self.lowest);
        Self { lowest, highest: highest.min(self.highest).max(lowest), ..self }
    }

    /// All that is left if each entry keeps the same of its coefficients, as few as cover these.
    pub(super) fn trimmed(self, lowest: isize, highest: isize, stride: usize) -> Self {
        let dropped = (lowest.clamp(self.lowest, self.highest) - self.lowest) as usize;
        let cover = self.within(self.lowest + (dropped - dropped % stride) as isize, highest);
        self.within(
            cover.lowest,
            cover.lowest + (cover.lengths(stride) * stride - stride / 2) as isize,
        )
    }

    /// How many of each entry's coefficients come before those of a `trimmed` span.
    pub(crate) fn before(self, trimmed: Self, stride: usize) -> usize {
        trimmed.lowest.abs_diff(self.lowest) / stride
    }
}

/// Takes a factor out again.
impl Sub for Span {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self { lowest: -other.lowest, highest: -other.highest, phase: -other.phase }
    }
}

/// The span of a product.
impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            lowest: self.lowest + other.lowest,
            highest: self.highest + other.highest,
            phase: self.phase + other.phase,
        }
    }
}
