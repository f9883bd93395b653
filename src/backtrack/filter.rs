//! The question's filters, applied as a path grows.
//!
//! The verdict on a finished path is exact. A prefix is dropped only on cheap evidence: it is too
//! far from where it has to go, or has stranded a cell that it must visit. With fewer than four
//! moves, its [`Outlooks`] say more.

use std::collections::VecDeque;

use super::outlook::Outlooks;
use crate::model::{Cell, Length, Maze, Move, Moves, Question};

const UNREACHABLE: u32 = u32::MAX;

/// How many `via` cells are tested for the detour that they force, so that a step stays cheap.
const DETOURS: usize = 8;

pub(super) struct Filter<'a> {
    maze: &'a Maze,
    dst: usize,
    /// For each cell, the fewest moves to the destination.
    distance: Vec<u32>,
    required: Vec<bool>,
    /// The required cells, other than the destination, that the path has yet to visit.
    missing: usize,
    detours: Vec<(usize, Cell)>,
    outlooks: Option<Outlooks>,
    /// The fewest moves that a path may have.
    pub(super) least: usize,
    /// The most moves that a path may have.
    pub(super) most: usize,
    /// Whether `most` has stopped a prefix.
    pub(super) cut_short: bool,
}

impl<'a> Filter<'a> {
    /// `None` if plainly no path passes. The shortest and the longest are left to the caller,
    /// though with fewer than four moves `least` and `most` are their lengths.
    pub(super) fn new(maze: &'a Maze, question: &Question) -> Option<Self> {
        let (src, dst) = (maze.index(question.src), maze.index(question.dst));
        let distance = distances(maze, question.dst, question.moves);
        let mut required = vec![false; maze.area()];
        for (cell, required) in required.iter_mut().enumerate() {
            *required = question.cover_all && maze.is_open_at(cell);
        }
        for &cell in &question.via {
            required[maze.is_open(cell).then(|| maze.index(cell))?] = true;
        }
        required[src] = true;
        if required.iter().zip(&distance).any(|(&needed, &far)| needed && far == UNREACHABLE) {
            return None;
        }
        (required[src], required[dst]) = (false, false);
        let missing = required.iter().filter(|&&required| required).count();

        let (mut least, mut most) = match question.length {
            Length::Between(least, most) => (least, most),
            Length::Shortest | Length::Longest => (0, usize::MAX),
        };
        // The distances alone lead along the shortest paths.
        let needs_outlooks = src != dst && (missing > 0 || question.length != Length::Shortest);
        let outlooks =
            needs_outlooks.then(|| Outlooks::new(maze, question.moves, dst, &required)).flatten();
        if let Some(outlooks) = &outlooks {
            let best = outlooks.best(src, question.moves);
            (best.goals as usize > missing).then_some(())?;
            least = least.max(best.fewest_moves as usize);
            most = most.min(best.most_moves as usize);
        }
        let direct = distance[src] as usize;
        let most = most.min(longest_conceivable(&distance, direct));
        let least = least.max(direct).max(missing + usize::from(src != dst));
        // A grid is bipartite, so all lengths are odd or all are even.
        let least = least.saturating_add((least - direct) % 2);
        let detours = question.via.iter().take(DETOURS).filter(|_| question.length != Length::ANY);
        let detours = detours.map(|&cell| (maze.index(cell), cell)).collect();
        (least <= most).then(|| {
            let most = most - (most - direct) % 2;
            let cut_short = false;
            Self {
                maze,
                dst,
                distance,
                required,
                missing,
                detours,
                outlooks,
                least,
                most,
                cut_short,
            }
        })
    }

    /// Whether a path may go on whose move number `length` leads from `from` to the unvisited `to`.
    #[inline(always)]
    pub(super) fn admits(
        &mut self,
        from: usize,
        step: Move,
        to: usize,
        length: usize,
        visited: &[bool],
    ) -> bool {
        if to == self.dst {
            return self.missing == 0 && length >= self.least;
        }
        if let Some(outlooks) = &self.outlooks {
            let ahead = outlooks.best(from, Moves::NONE.with(step));
            return ahead.goals as usize > self.missing
                && length - 1 + ahead.fewest_moves as usize <= self.most
                && length - 1 + ahead.most_moves as usize >= self.least;
        }
        if self.missing > 0 && self.strands_a_cell(from, to, visited) {
            return false;
        }
        let fits = self.fewest_moves_left(to, visited) <= self.most.saturating_sub(length);
        self.cut_short |= !fits;
        fits
    }

    /// Also requires the `needed` cells, of which the path has been to those that are `visited`.
    pub(super) fn require(&mut self, needed: impl Iterator<Item = usize>, visited: &[bool]) {
        // Outlooks count the cells that were required at first.
        for cell in needed.filter(|&cell| cell != self.dst && self.outlooks.is_none()) {
            self.missing += usize::from(!self.required[cell] && !visited[cell]);
            self.required[cell] = true;
        }
    }

    pub(super) fn enter(&mut self, cell: usize) {
        self.missing -= usize::from(self.required[cell]);
    }

    pub(super) fn leave(&mut self, cell: usize) {
        self.missing += usize::from(self.required[cell]);
    }

    /// Whether passing by a required neighbour of `from` leaves it no way in and out.
    fn strands_a_cell(&self, from: usize, to: usize, visited: &[bool]) -> bool {
        let maze = self.maze;
        let free_neighbours = |cell| {
            maze.exits_at(cell).map(move |step| maze.step(cell, step)).filter(|&n| !visited[n])
        };
        free_neighbours(from)
            .any(|cell| cell != to && self.required[cell] && free_neighbours(cell).count() < 2)
    }

    fn fewest_moves_left(&self, from: usize, visited: &[bool]) -> usize {
        let through_missing = self.missing - usize::from(self.required[from]) + 1;
        let detours = self.detours.iter().filter(|&&(index, _)| !visited[index]);
        let detours = detours.map(|&(index, via)| {
            let here = self.maze.cell(from);
            here.row.abs_diff(via.row) + here.col.abs_diff(via.col) + self.distance[index] as usize
        });
        detours.fold(through_missing.max(self.distance[from] as usize), usize::max)
    }
}

/// For each cell, the fewest `moves` to `dst`, or `u32::MAX`.
pub(crate) fn distances(maze: &Maze, dst: Cell, moves: Moves) -> Vec<u32> {
    let dst = maze.index(dst);
    let mut distance = vec![UNREACHABLE; maze.area()];
    distance[dst] = 0;
    let mut queue = VecDeque::from([dst]);
    while let Some(cell) = queue.pop_front() {
        for side in maze.exits_at(cell) {
            let before = maze.step(cell, side);
            if moves.contains(side.opposite()) && distance[before] == UNREACHABLE {
                distance[before] = distance[cell] + 1;
                queue.push_back(before);
            }
        }
    }
    distance
}

/// A bound on a path's length: it alternates between cells at even and at odd distances.
fn longest_conceivable(distance: &[u32], direct: usize) -> usize {
    let mut cells = [0; 2];
    for &far in distance.iter().filter(|&&far| far != UNREACHABLE) {
        cells[far as usize % 2] += 1;
    }
    match (direct, cells) {
        (0, _) => 0,
        (_, [even, odd]) if direct % 2 == 1 => 2 * usize::min(even, odd) - 1,
        (_, [even, odd]) => 2 * usize::min(even - 1, odd),
    }
}
