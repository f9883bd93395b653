//! What lies behind each exit when at least one direction is forbidden.
//!
//! As in [`super::one_way`], that does not depend on the path so far. A path never returns to a
//! line that it has left, so one pass from the last line to the first settles every exit.

use crate::model::{Maze, Move, Moves};

/// The ways on to the destination that visit the most required cells.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// The required cells that they visit, and the destination: 0 if there is no way.
    pub(super) goals: u32,
    pub(super) fewest_moves: u32,
    pub(super) most_moves: u32,
}

impl Outlook {
    const NO_WAY: Self = Self { goals: 0, fewest_moves: 0, most_moves: 0 };
    const ARRIVED: Self = Self { goals: 1, ..Self::NO_WAY };

    fn or(self, other: Self) -> Self {
        if self.goals != other.goals {
            return if self.goals > other.goals { self } else { other };
        }
        let fewest_moves = self.fewest_moves.min(other.fewest_moves);
        Self { fewest_moves, most_moves: self.most_moves.max(other.most_moves), ..self }
    }
}

/// An [`Outlook`] for each allowed move and each cell.
pub(super) struct Outlooks([Vec<Outlook>; 4]);

impl Outlooks {
    /// `None` if all four `moves` are allowed.
    pub(super) fn new(maze: &Maze, moves: Moves, dst: usize, required: &[bool]) -> Option<Self> {
        let forward = Move::ALL.into_iter().find(|step| !moves.contains(step.opposite()))?;
        let [by_rows, by_cols] = [(maze.rows(), maze.cols()), (maze.cols(), 1)];
        let ((lines, line_stride), (places, place_stride)) = match forward {
            Move::Down | Move::Up => (by_rows, by_cols),
            Move::Left | Move::Right => (by_cols, by_rows),
        };
        let against = |step, len: usize| {
            (0..len).map(move |k| if let Move::Down | Move::Right = step { len - 1 - k } else { k })
        };
        let table = |step| vec![Outlook::NO_WAY; usize::from(moves.contains(step)) * maze.area()];
        let mut outlooks = Self(Move::ALL.map(table));
        for line in against(forward, lines) {
            for step in (moves & Moves::NONE.with(forward)).chain(moves.without(forward)) {
                for cell in against(step, places).map(|k| line * line_stride + k * place_stride) {
                    if !maze.exits_at(cell).contains(step) {
                        continue;
                    }
                    let next = maze.step(cell, step);
                    let onward = match next == dst {
                        true => Outlook::ARRIVED,
                        false => outlooks.best(next, moves.without(step.opposite())),
                    };
                    if onward.goals > 0 {
                        outlooks.0[step as usize][cell] = Outlook {
                            goals: onward.goals + u32::from(required[next]),
                            fewest_moves: onward.fewest_moves + 1,
                            most_moves: onward.most_moves + 1,
                        };
                    }
                }
            }
        }
        Some(outlooks)
    }

    /// For a path that leaves `cell` by any of `exits`, all of which are allowed moves.
    pub(super) fn best(&self, cell: usize, exits: Moves) -> Outlook {
        exits.map(|exit| self.0[exit as usize][cell]).fold(Outlook::NO_WAY, Outlook::or)
    }
}
