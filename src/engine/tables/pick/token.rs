//! Paths on their way down, and how they are shared among the summands of an entry.

use crate::census::{Rank, Tally};
use crate::engine::compile::Step;
use crate::engine::numbers::{Coding, Digit};
use crate::engine::tables::lanes::Growth;
use crate::engine::tables::layout::Layout;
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
    /// A number that so many planes are enough for.
    pub(super) fn tally(&self, planes: usize, digit: impl Fn(usize) -> Digit) -> Tally {
        self.coding.decode_unchecked(&Vec::from_fn(planes, digit))
    }

    /// Takes the lengths of tokens in a step's table from its `reader`'s rung to its own.
    pub(super) fn lower(
        &self,
        tokens: &mut [Token],
        step: &Step,
        layout: &Layout,
        reader: &Coding,
    ) {
        let (Growth::Rungs { stride }, cycle) = (self.lanes.growth, reader.points) else { return };
        let firsts = step.points.kept().firsts(stride);
        for Token { entry, rank, .. } in tokens.iter_mut().filter(|_| cycle != self.coding.points) {
            let is_odd = layout.parities().get(*entry).is_some_and(|&parity| parity != 0);
            let first = firsts[usize::from(is_odd)] as usize;
            let mut above = ((rank.length + cycle - first % cycle) % cycle..).step_by(cycle);
            let above = above.find(|it| it.is_multiple_of(stride)).expect("the cycle is odd");
            rank.length = self.coding.kept_length(first + above);
        }
    }

    /// Splits a rank in a product. It returns the rank in `ways`, and leaves that in the `other`.
    pub(super) fn factor<'t>(
        &self,
        ways: &Tally,
        other: impl Fn() -> &'t Tally,
        rank: &mut Rank,
    ) -> Rank {
        ways.factor_with(|length, part| self.coding.length_without(length, part), other, rank)
    }

    /// Gives each token to the summand that its rank falls in, as a rank within that. By halving
    /// the summands, it needs the sum of only a few runs of them, and none if there is no choice.
    pub(super) fn share<'t, S>(
        &self,
        summands: &[S],
        tokens: &'t mut [Token],
        (planes, digit): (usize, &impl Fn(&S, usize) -> Digit),
        take: &mut dyn FnMut(&S, &'t mut [Token]),
    ) {
        match summands {
            _ if tokens.is_empty() => {}
            [] => unreachable!("a rank lies within its entry"),
            [only] => take(only, tokens),
            _ => {
                let (first, second) = summands.split_at(summands.len() / 2);
                let lengths = tokens.iter().map(|token| token.rank.length);
                let first_sum = self.coding.decode_some(&self.sum(planes, first, digit), lengths);
                let mut claimed = 0;
                for index in 0..tokens.len() {
                    if first_sum.claims(&mut tokens[index].rank) {
                        tokens.swap(claimed, index);
                        claimed += 1;
                    }
                }
                let (in_first, in_second) = tokens.split_at_mut(claimed);
                self.share(first, in_first, (planes, digit), take);
                self.share(second, in_second, (planes, digit), take);
            }
        }
    }
}
