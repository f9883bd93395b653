//! A step's weights as plain numbers, and where each came from.

use std::sync::Arc;

use crate::engine::numbers::Digit;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::table::Table;
use crate::engine::tables::weights::Weights;

pub(super) struct Factors<const PARTS: usize> {
    pub(super) planes: usize,
    /// Each after the number of its first weight.
    sources: Vec<(usize, Source<PARTS>)>,
}

enum Source<const PARTS: usize> {
    Edge(usize, Arc<[Digit]>),
    Table(usize, Table<PARTS>, Vec<usize>),
}

/// One weight.
#[derive(Clone, Copy)]
pub(super) enum Factor<'a, const PARTS: usize> {
    /// With its digit in each plane.
    Edge(usize, &'a [Digit]),
    /// Of this step's table.
    Entry { step: usize, table: &'a Table<PARTS>, entry: usize },
}

impl<const PARTS: usize> Factors<PARTS> {
    pub(super) fn new(pass: &Pass<PARTS>, sources: Vec<Weights<PARTS>>, planes: usize) -> Self {
        let (mut factors, mut weights) = (Self { planes, sources: Vec::new() }, 0);
        for source in sources {
            let (count, source) = match source {
                Weights::Single { number, like, .. } => {
                    let encode = |lane| pass.coding.weight(pass.core, number, lane, 0);
                    let digits = match like.map(|first| &factors.source(first).1) {
                        Some(Source::Edge(_, digits)) => digits.clone(),
                        _ => (0..planes).map(encode).collect(),
                    };
                    (1, Source::Edge(number, digits))
                }
                Weights::Table(step, table, order) => {
                    (order.len(), Source::Table(step, table, order))
                }
            };
            factors.sources.push((weights, source));
            weights += count;
        }
        factors
    }

    pub(super) fn get(&self, weight: usize) -> Factor<'_, PARTS> {
        match self.source(weight) {
            (_, Source::Edge(edge, digits)) => Factor::Edge(*edge, digits),
            (first, Source::Table(step, table, order)) => {
                Factor::Entry { step: *step, table, entry: order[weight - first] }
            }
        }
    }

    fn source(&self, weight: usize) -> &(usize, Source<PARTS>) {
        &self.sources[self.sources.partition_point(|source| source.0 <= weight) - 1]
    }
}

impl<const PARTS: usize> Factor<'_, PARTS> {
    pub(super) fn digit(self, plane: usize) -> Digit {
        match self {
            Self::Edge(_, digits) => digits[plane],
            Self::Entry { table, entry, .. } => table.digit(entry, plane),
        }
    }
}
