//! A step's weights as plain numbers, and where each came from.

use std::borrow::Cow;

use crate::census::Tally;
use crate::engine::numbers::Digit;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::weights::Weights;

pub(super) struct Factors<'a, const PARTS: usize> {
    pass: &'a Pass<'a, PARTS>,
    pub(super) planes: usize,
    sources: Vec<Source<PARTS>>,
}

struct Source<const PARTS: usize> {
    /// The number of its first weight.
    first: usize,
    weights: Weights<PARTS>,
    /// Of an edge, in each plane.
    digits: Vec<Digit>,
}

impl<'a, const PARTS: usize> Factors<'a, PARTS> {
    pub(super) fn new(pass: &'a Pass<PARTS>, sources: Vec<Weights<PARTS>>, planes: usize) -> Self {
        let mut weights = 0;
        let number = |source| {
            let (count, digits) = match &source {
                &Weights::Single(edge, _) => {
                    let encode = |lane| pass.coding.encode(&pass.core.edges[edge].ways, lane, 0);
                    (1, (0..planes).map(encode).collect())
                }
                Weights::Table(_, _, order) => (order.len(), Vec::new()),
            };
            weights += count;
            Source { first: weights - count, weights: source, digits }
        };
        Self { pass, planes, sources: sources.into_iter().map(number).collect() }
    }

    pub(super) fn digit(&self, weight: u32, plane: usize) -> Digit {
        match self.source(weight) {
            Source { weights: Weights::Single(..), digits, .. } => digits[plane],
            Source { first, weights: Weights::Table(_, table, order), .. } => {
                table.digit(order[weight as usize - first], plane)
            }
        }
    }

    /// The table and the entry that an exit names a weight by, and its value.
    pub(super) fn ways(&self, weight: u32) -> (Option<usize>, usize, Cow<'a, Tally>) {
        match self.source(weight) {
            &Source { weights: Weights::Single(edge, _), .. } => {
                (None, edge, Cow::Borrowed(&self.pass.core.edges[edge].ways))
            }
            Source { first, weights: Weights::Table(step, _, order), .. } => {
                let ways = self.pass.tally(self.planes, |plane| self.digit(weight, plane));
                (Some(*step), order[weight as usize - first], Cow::Owned(ways))
            }
        }
    }

    fn source(&self, weight: u32) -> &Source<PARTS> {
        &self.sources[self.sources.partition_point(|source| source.first <= weight as usize) - 1]
    }
}
