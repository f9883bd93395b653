//! The moves of every corridor, from which paths are put together.

use std::ops::Range;

use super::grid::{Grid, Junctions};
use super::{Leaf, Part, PartId, Parts, Pulse};
use crate::error::Result;
use crate::model::{Cell, Move, Path};

/// The junctions at a corridor's two ends, and its place among all moves.
type Stretch = ([u32; 2], Range<u32>);

pub(super) struct Corridors {
    start: Cell,
    first_junction: u32,
    pub(super) junctions: Junctions,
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
            junctions,
            stretches,
            moves,
        })
    }

    pub(super) fn ends(&self, corridor: PartId) -> [u32; 2] {
        self.stretches[corridor as usize].0
    }

    pub(super) fn moves(&self, corridor: PartId) -> usize {
        self.stretches[corridor as usize].1.len()
    }

    /// The first move into a corridor from one of its ends.
    pub(super) fn opening(&self, junction: u32, corridor: PartId) -> Option<Move> {
        let ([from, _], stretch) = &self.stretches[corridor as usize];
        let moves = &self.moves[stretch.start as usize..stretch.end as usize];
        if *from == junction { moves.first().copied() } else { Some(moves.last()?.opposite()) }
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
