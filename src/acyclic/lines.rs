//! The graph of paths with fewer than four moves, one line of cells to a stage.
//!
//! Along one axis, such a path never turns back. So it crosses each line in one straight run, which
//! must span all the cells (`*`) that the line requires:
//!
//! ```text
//!   v                                          v
//!   +-->--*-->--*-->--+    or    +--<--*--<--*-+    if both moves along the line are allowed
//!                     v          v
//! ```
//!
//! Each place in a line has a slot, and a second one if paths may also run back along the line.

use rustc_hash::FxHashMap;

use super::program::{Graph, Program, Shape};
use crate::model::{Cell, Maze, Move, Question};

pub(super) struct Lines<'a> {
    maze: &'a Maze,
    /// The first place of the first line.
    corner: Cell,
    /// The move from one line to the next.
    onward: Move,
    /// The move from one place to the next, which leads from the source towards the destination.
    along: Move,
    /// Whether paths may also run against `along`.
    weaves: bool,
    lines: usize,
    width: usize,
    /// The places of the ends, in the first line and in the last.
    ends: [usize; 2],
    /// For each line that has `via` cells, their span.
    via: FxHashMap<usize, Span>,
    cover_all: bool,
}

/// The first and the last of some places.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
}

impl Span {
    const EMPTY: Self = Self { first: usize::MAX, last: 0 };

    fn with(self, place: usize) -> Self {
        Self { first: self.first.min(place), last: self.last.max(place) }
    }
}

/// How many times `step` goes into the way from one cell to another; huge if it leads away.
fn moves_between(from: Cell, to: Cell, step: Move) -> usize {
    match step {
        Move::Down => to.row.wrapping_sub(from.row),
        Move::Up => from.row.wrapping_sub(to.row),
        Move::Right => to.col.wrapping_sub(from.col),
        Move::Left => from.col.wrapping_sub(to.col),
    }
}

impl<'a> Lines<'a> {
    /// `None` if the moves cannot reach the destination, or a required cell, even without walls.
    pub(super) fn new(maze: &'a Maze, question: &Question) -> Option<Self> {
        let Question { src, dst, moves, cover_all, .. } = *question;
        let gap = |step| moves_between(src, dst, step);
        let vertical = if dst.row < src.row { Move::Up } else { Move::Down };
        let horizontal = if dst.col < src.col { Move::Left } else { Move::Right };
        if [vertical, horizontal].iter().any(|&step| gap(step) > 0 && !moves.contains(step)) {
            return None;
        }
        let can_weave = |onward, along: Move| {
            gap(onward) > 0 && moves.contains(along) && moves.contains(along.opposite())
        };
        // Given the choice, short lines keep few numbers.
        let (onward, along) = [(vertical, horizontal), (horizontal, vertical)]
            .into_iter()
            .min_by_key(|&(onward, along)| (!can_weave(onward, along), gap(along)))?;
        let weaves = can_weave(onward, along);
        let (corner, width) = match along {
            _ if !weaves => (src, gap(along) + 1),
            Move::Down => (Cell { row: 0, ..src }, maze.rows()),
            Move::Up => (Cell { row: maze.rows() - 1, ..src }, maze.rows()),
            Move::Right => (Cell { col: 0, ..src }, maze.cols()),
            Move::Left => (Cell { col: maze.cols() - 1, ..src }, maze.cols()),
        };
        let lines = gap(onward) + 1;
        let mut via = FxHashMap::default();
        for &cell in &question.via {
            let [line, place] = [onward, along].map(|step| moves_between(corner, cell, step));
            if line >= lines || place >= width {
                return None;
            }
            let span = via.entry(line).or_insert(Span::EMPTY);
            *span = span.with(place);
        }
        let ends = [src, dst].map(|end| moves_between(corner, end, along));
        let graph =
            Self { maze, corner, onward, along, weaves, lines, width, ends, via, cover_all };
        let within = || (0..lines).flat_map(|line| graph.open_places(line)).count();
        (!cover_all || within() == maze.open_cells()).then_some(graph)
    }

    /// From a place in `line` to the index of its cell.
    fn cells(&self, line: usize) -> impl Fn(usize) -> usize + use<> {
        let [onward, along] = [self.onward, self.along].map(|step| self.maze.step(0, step));
        let first = self.maze.index(self.corner).wrapping_add(line.wrapping_mul(onward));
        move |place| first.wrapping_add(place.wrapping_mul(along))
    }

    fn open_places(&self, line: usize) -> impl Iterator<Item = usize> {
        let cell = self.cells(line);
        (0..self.width).filter(move |&place| self.maze.is_open_at(cell(place)))
    }

    fn required(&self, line: usize) -> Span {
        let via = self.via.get(&line).copied().unwrap_or(Span::EMPTY);
        if self.cover_all { self.open_places(line).fold(via, Span::with) } else { via }
    }
}

impl Graph for Lines<'_> {
    fn shape(&self) -> Shape {
        let (lines, width) = (self.lines as f64, self.width as f64);
        let distance = self.lines - 1 + self.ends[1] - self.ends[0];
        Shape {
            stages: self.lines,
            slots: self.width * if self.weaves { 2 } else { 1 },
            ends: self.ends,
            distance,
            detours: if self.weaves { self.lines * (self.width - 1) } else { 0 },
            bits: if self.weaves { lines * width.log2() } else { distance as f64 },
            steps: lines * width * if self.weaves { 6.0 } else { 1.0 },
            bytes: 0,
        }
    }

    fn write(&self, line: usize, program: &mut Program) {
        let (maze, width, cell) = (self.maze, self.width, self.cells(line));
        let (above, behind) = (self.onward.opposite(), self.along.opposite());
        let exits = |place| maze.exits_at(cell(place));
        let entered = |place| line == 0 || exits(place).contains(above);
        let required = self.required(line);
        let (back, back_width) = (|place| width + place, if self.weaves { width } else { 0 });

        // Runs against the line come first, while the slots still hold what entered it.
        for place in (0..back_width).rev() {
            program.clear(back(place));
            if exits(place).contains(self.along) {
                program.detour(back(place + 1));
                program.add(back(place), back(place + 1));
            }
            if entered(place) && place >= required.last {
                program.add(back(place), place);
            }
            program.visit(back(place), cell(place));
        }
        for place in 0..width {
            if !entered(place) || place > required.first {
                program.clear(place);
            }
            if place > 0 && exits(place).contains(behind) {
                program.add(place, place - 1);
            }
            program.visit(place, cell(place));
        }
        (0..required.last).for_each(|place| program.clear(place));
        // A path that leaves where it entered is counted already, so these make at least one move.
        for place in (0..back_width).take_while(|&place| place <= required.first) {
            if exits(place).contains(self.along) {
                program.visit(back(place + 1), cell(place));
                program.add(place, back(place + 1));
            }
        }
    }
}
