//! The work that is done on one byte a cell: filling dead ends and finding junctions.

use std::iter;

use super::Pulse;
use crate::error::Result;
use crate::model::{Maze, Move, Moves, Question};

const EXITS: u8 = Moves::ALL.bits();
const END: u8 = 1 << 4;
const VIA: u8 = 1 << 5;

/// The cells of a maze that are in no dead end.
pub(super) struct Grid<'a> {
    pub(super) maze: &'a Maze,
    pub(super) ends: [usize; 2],
    /// How many cells the question makes compulsory, whether or not they are still here.
    pub(super) compulsory_cells: usize,
    cover_all: bool,
    cells: Vec<u8>,
}

/// The cells from one junction to the next.
#[derive(Clone, Copy)]
pub(super) struct Corridor {
    pub(super) start: u32,
    pub(super) exit: Move,
    pub(super) moves: u32,
}

impl<'a> Grid<'a> {
    pub(super) fn new(maze: &'a Maze, question: &Question, pulse: &mut Pulse) -> Result<Self> {
        let ends = [question.src, question.dst].map(|end| maze.index(end));
        let mut cells = Vec::from_fn(maze.area(), |cell| maze.exits_at(cell).bits());
        for end in ends {
            cells[end] |= END;
        }
        let cover_all = question.cover_all;
        let mut compulsory_cells = if cover_all { maze.open_cells() } else { 0 };
        for via in question.via.iter().map(|&via| maze.index(via)) {
            let counted = cells[via] & VIA != 0 || (cover_all && maze.is_open_at(via));
            compulsory_cells += usize::from(!counted);
            cells[via] |= VIA;
        }
        fill_dead_ends(maze, &mut cells, pulse)?;
        Ok(Self { maze, ends, compulsory_cells, cover_all, cells })
    }

    pub(super) fn exits(&self, cell: usize) -> Moves {
        Moves::from_bits(self.cells[cell])
    }

    pub(super) fn is_compulsory(&self, cell: usize) -> bool {
        self.cover_all || self.cells[cell] & VIA != 0
    }

    /// Each move from a junction through `exit` to the next junction, with the cell that it enters.
    pub(super) fn follow(&self, start: usize, exit: Move) -> impl Iterator<Item = (Move, usize)> {
        iter::successors(Some((exit, self.maze.step(start, exit))), |&(last, cell)| {
            let next = self.exits(cell).without(last.opposite()).next()?;
            (!is_junction(self.cells[cell])).then(|| (next, self.maze.step(cell, next)))
        })
    }

    /// What [`Grid::follow`] gave when it found this corridor.
    pub(super) fn retrace(&self, corridor: Corridor) -> impl Iterator<Item = (Move, usize)> {
        self.follow(corridor.start as usize, corridor.exit).take(corridor.moves as usize)
    }

    pub(super) fn junctions(&self, pulse: &mut Pulse) -> Result<Junctions> {
        let words = Vec::with_capacity(self.cells.len().div_ceil(64));
        let mut junctions = Junctions { words, count: 0, exits: 0 };
        for chunk in self.cells.chunks(64) {
            pulse.beat(8)?;
            let mut members = 0_u64;
            // Without branches, this test runs on vectors; most chunks of a large maze fail it.
            if chunk.iter().fold(false, |any, &byte| any | is_junction(byte)) {
                for (place, &byte) in chunk.iter().enumerate() {
                    members |= u64::from(is_junction(byte)) << place;
                    junctions.exits +=
                        usize::from(is_junction(byte)) * Moves::from_bits(byte).len();
                }
            }
            junctions.words.push((members, junctions.count as u32));
            junctions.count += members.count_ones() as usize;
        }
        Ok(junctions)
    }
}

/// The ends and the cells with three or four exits, numbered row by row.
pub(super) struct Junctions {
    /// For each 64 cells, which are junctions, and how many come before them.
    words: Vec<(u64, u32)>,
    pub(super) count: usize,
    /// Of all junctions together: two for each corridor.
    pub(super) exits: usize,
}

impl Junctions {
    pub(super) fn number_of(&self, cell: usize) -> u32 {
        let (members, earlier) = self.words[cell / 64];
        earlier + (members & ((1 << (cell % 64)) - 1)).count_ones()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(word, &(members, _))| {
            iter::successors(Some(members), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| word * 64 + rest.trailing_zeros() as usize)
        })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

fn is_junction(byte: u8) -> bool {
    let without_one = |exits: u8| exits & exits.wrapping_sub(1);
    (byte & END) | without_one(without_one(byte & EXITS)) != 0
}

fn fill_dead_ends(maze: &Maze, cells: &mut [u8], pulse: &mut Pulse) -> Result<()> {
    // A bit for each byte that has one exit and is no end: a single test, so a single branch.
    const DEAD_ENDS: u32 = 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8;
    for start in 0..cells.len() {
        let (mut cell, mut byte) = (start, cells[start]);
        if start % 1024 == 0 {
            pulse.beat(128)?;
        }
        while DEAD_ENDS >> (byte & (EXITS | END)) & 1 != 0 {
            pulse.beat(1)?;
            let exit = Move::ALL[byte.trailing_zeros() as usize % 4];
            cells[cell] = 0;
            cell = maze.step(cell, exit);
            byte = cells[cell] & !exit.opposite().bit();
            cells[cell] = byte;
        }
    }
    Ok(())
}
