//! The moves of every corridor, from which paths are put together.

use std::ops::Range;

use super::grid::Grid;
use super::{Leaf, Part, PartId, Parts, Pulse};
use crate::error::Result;
use crate::model::{Cell, Move, Path};

/// The junctions at a corridor's two ends, and its place among all moves.
type Stretch = ([u32; 2], Range<u32>);

/// One end of a part, and the move with which its first path from there begins.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub(super) junction: u32,
    pub(super) opening: Option<Move>,
}

pub(super) struct Corridors {
    start: Cell,
    first_junction: u32,
    pub(super) junctions: usize,
    /// For each part that is a corridor.
    stretches: Vec<Stretch>,
    moves: Vec<Move>,
}

impl Corridors {
    pub(super) const BYTES_PER_PART: usize = size_of::<Stretch>();

    pub(super) fn new(grid: &Grid, parts: &Parts, pulse: &mut Pulse) -> Result<Self> {
        let junctions = grid.junctions(pulse)?;
        let (mut stretches, mut moves) = (vec![Stretch::default(); parts.len()], Vec::new());
        for (part, stretch) in (0..).zip(&mut stretches) {
            let Part::Leaf(Leaf::Corridor(corridor)) = parts.get(part) else { continue };
            let (first, mut cells) = (moves.len() as u32, [corridor.start as usize; 2]);
            for (step, to) in grid.retrace(corridor) {
                moves.push(step);
                cells[1] = to;
            }
            *stretch = (cells.map(|cell| junctions.number_of(cell)), first..moves.len() as u32);
            pulse.beat(corridor.moves as usize)?;
        }
        Ok(Self {
            start: grid.maze.cell(grid.ends[0]),
            first_junction: junctions.number_of(grid.ends[0]),
            junctions: junctions.count,
            stretches,
            moves,
        })
    }

    pub(super) fn gates(&self, corridor: PartId) -> [Gate; 2] {
        let ([from, to], stretch) = self.stretches[corridor as usize].clone();
        let moves = &self.moves[stretch.start as usize..stretch.end as usize];
        let back = moves.last().map(|step| step.opposite());
        [
            Gate { junction: from, opening: moves.first().copied() },
            Gate { junction: to, opening: back },
        ]
    }

    /// The path through these corridors, which come in any order and direction. Each junction's
    /// entry in `links` is zero before and after, and in between names its two corridors at once.
    pub(super) fn path<'c>(
        &self,
        corridors: impl Iterator<Item = &'c PartId>,
        links: &mut [PartId],
    ) -> Path {
        let mut length = 0;
        for &part in corridors {
            let (ends, moves) = &self.stretches[part as usize];
            ends.iter().for_each(|&end| links[end as usize] ^= part);
            length += moves.len();
        }
        let (mut moves, mut junction) = (Vec::with_capacity(length), self.first_junction);
        while moves.len() < length {
            let part = std::mem::take(&mut links[junction as usize]);
            let ([from, to], stretch) = &self.stretches[part as usize];
            let stretch = &self.moves[stretch.start as usize..stretch.end as usize];
            if *from == junction {
                moves.extend_from_slice(stretch);
            } else {
                moves.extend(stretch.iter().rev().map(|step| step.opposite()));
            }
            junction ^= from ^ to;
            links[junction as usize] ^= part;
        }
        Path { start: self.start, moves }
    }
}
