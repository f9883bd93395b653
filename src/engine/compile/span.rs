//! Which lengths a table's entries can have.

use std::ops::Add;

use num_integer::Integer;

/// Multiples of `step`, from `lowest` to `highest`. Tolls make some lengths negative.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) lowest: isize,
    pub(super) highest: isize,
    pub(super) step: usize,
}

impl Span {
    /// Of a weight with these lengths, which a path may also avoid.
    pub(super) fn of(lengths: impl IntoIterator<Item = isize>) -> Self {
        lengths.into_iter().fold(Self::default(), |span, length| Self {
            lowest: span.lowest.min(length),
            highest: span.highest.max(length),
            step: span.step.gcd(&length.unsigned_abs()),
        })
    }

    /// The longest step through the lengths that divides `stride`.
    pub(crate) fn step(self, stride: usize) -> usize {
        self.step.gcd(&stride)
    }

    /// How many lengths that step passes.
    pub(crate) fn lengths(self, stride: usize) -> usize {
        self.highest.abs_diff(self.lowest) / self.step(stride) + 1
    }
}

/// The span of a product.
impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            lowest: self.lowest + other.lowest,
            highest: self.highest + other.highest,
            step: self.step.gcd(&other.step),
        }
    }
}
