//! The record of what was joined to what: trees of sums and products.

use super::Pulse;
use super::grid::Corridor;
use crate::census::{Measure, Tally};
use crate::error::Result;

pub(super) type PartId = u32;

/// A piece of the maze that paths cross from one of its two ends to the other, or not at all.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Leaf(Leaf),
    Join(Join, [PartId; 2]),
}

#[derive(Clone, Copy)]
pub(super) enum Leaf {
    Corridor(Corridor),
    /// The core with this index.
    Core(u32),
    /// No way through.
    Impasse,
}

#[derive(Clone, Copy)]
pub(super) enum Join {
    /// A path crosses both parts.
    Series,
    /// A path crosses either part.
    Parallel,
}

/// Each join comes after its two parts.
pub(super) struct Parts(Vec<Part>);

impl Parts {
    /// With room for all that so many corridors can be joined into.
    pub(super) fn for_corridors(corridors: usize) -> Self {
        Self(Vec::with_capacity(2 * corridors + 1))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn get(&self, part: PartId) -> Part {
        self.0[part as usize]
    }

    pub(super) fn is_one_move(&self, part: PartId) -> bool {
        matches!(self.get(part), Part::Leaf(Leaf::Corridor(Corridor { moves: 1, .. })))
    }

    pub(super) fn push(&mut self, part: Part) -> PartId {
        self.0.push(part);
        (self.0.len() - 1) as PartId
    }

    /// All the `pieces` in series, as a balanced tree.
    pub(super) fn series(&mut self, mut pieces: Vec<PartId>) -> Option<PartId> {
        while pieces.len() > 1 {
            let join = |pair: &[PartId]| match *pair {
                [first, second] => self.push(Part::Join(Join::Series, [first, second])),
                _ => pair[0],
            };
            pieces = pieces.chunks(2).map(join).collect();
        }
        pieces.pop()
    }

    /// The value of the tree under `top`. It holds a value only until that is joined to another,
    /// and shows each to `visit` on the way.
    pub(super) fn fold<T>(
        &self,
        top: PartId,
        leaf: impl Fn(Leaf) -> T,
        mut join: impl FnMut(Join, T, T) -> T,
        mut visit: impl FnMut(PartId, &T) -> Result<()>,
    ) -> Result<T> {
        // The joins above the current part, each with its first value once that is known.
        let mut above: Vec<(PartId, Join, PartId, Option<T>)> = Vec::new();
        let mut part = top;
        loop {
            let mut value = match self.get(part) {
                Part::Leaf(kind) => leaf(kind),
                Part::Join(how, [first, second]) => {
                    above.push((part, how, second, None));
                    part = first;
                    continue;
                }
            };
            loop {
                visit(part, &value)?;
                match above.pop() {
                    None => return Ok(value),
                    Some((parent, how, _, Some(first))) => {
                        (part, value) = (parent, join(how, first, value));
                    }
                    Some((parent, how, second, None)) => {
                        above.push((parent, how, second, Some(value)));
                        part = second;
                        break;
                    }
                }
            }
        }
    }

    /// The ways through `top`. `keep` sees those through every part of it.
    pub(super) fn ways(
        &self,
        top: PartId,
        measure: Measure,
        core_totals: &[Tally],
        pulse: &mut Pulse,
        mut keep: impl FnMut(PartId, &Tally),
    ) -> Result<Tally> {
        let leaf = |leaf| match leaf {
            Leaf::Corridor(corridor) => measure.path(corridor.moves as usize),
            Leaf::Core(core) => core_totals[core as usize].clone(),
            Leaf::Impasse => Tally::default(),
        };
        let join = |how, mut first: Tally, second: Tally| match how {
            Join::Series => measure.product(&first, &second),
            Join::Parallel => {
                measure.add(&mut first, &second);
                first
            }
        };
        self.fold(top, leaf, join, |part, ways| {
            keep(part, ways);
            pulse.beat(words(ways))
        })
    }
}

/// The length of a tally in machine words, as a measure of the work that made it.
pub(super) fn words(tally: &Tally) -> usize {
    1 + tally.terms().iter().map(|term| term.1.iter_u64_digits().len()).sum::<usize>()
}
