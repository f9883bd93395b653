//! One way through a maze.

use std::fmt::{self, Write};

use super::{Cell, Move};

/// A first cell and the moves made from it. It displays as its letters: `DRDDRR`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    pub(crate) start: Cell,
    pub(crate) moves: Vec<Move>,
}

impl Path {
    /// The first cell.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The moves, first to last. Their number is the path's length.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The cells, from the source to the destination.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let later = self.moves.iter().scan(self.start, |cell, &step| {
            *cell = cell.after(step);
            Some(*cell)
        });
        std::iter::once(self.start).chain(later)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|step| f.write_char(step.letter()))
    }
}
