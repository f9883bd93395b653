//! Paths on their way down, and how they are shared among the summands of an entry.

use crate::census::{Rank, Tally};
use crate::engine::numbers::Digit;
use crate::engine::tables::pass::Pass;

/// The `entry` of a token whose region has no loose end, and so none of the path's edges.
pub(super) const DONE: usize = usize::MAX;

/// A part of a path: its rank in one entry of a table, or in the ways of one edge.
pub(super) struct Token {
    /// Twice the path's number, and one more in the second half of the plan.
    pub(super) half: usize,
    pub(super) entry: usize,
    pub(super) rank: Rank,
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// The sum of some numbers, which so many planes are enough for.
    pub(super) fn tally<T>(
        &self,
        planes: usize,
        numbers: &[T],
        digit: impl Fn(&T, usize) -> Digit,
    ) -> Tally {
        self.coding.decode_unchecked(&self.sum(planes, numbers, digit))
    }
}

/// Gives each token to the summand that its rank falls in, as a rank within that. By halving the
/// summands, it needs the `sum` of only a few runs of them, and none where there is no choice.
pub(super) fn share<'t, S>(
    summands: &[S],
    tokens: &'t mut [Token],
    sum: &dyn Fn(&[S]) -> Tally,
    take: &mut dyn FnMut(&S, &'t mut [Token]),
) {
    match summands {
        _ if tokens.is_empty() => {}
        [] => unreachable!("a rank lies within its entry"),
        [only] => take(only, tokens),
        _ => {
            let (first, second) = summands.split_at(summands.len() / 2);
            let (first_sum, mut claimed) = (sum(first), 0);
            for index in 0..tokens.len() {
                if first_sum.claims(&mut tokens[index].rank) {
                    tokens.swap(claimed, index);
                    claimed += 1;
                }
            }
            let (in_first, in_second) = tokens.split_at_mut(claimed);
            share(first, in_first, sum, take);
            share(second, in_second, sum, take);
        }
    }
}
