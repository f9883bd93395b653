//! An acyclic graph as a program over slots, each of which holds a set of paths.
//!
//! Run backwards, with each addition turned round, the same program follows the paths from their
//! other end. So a graph is written down once, for both directions.

use fearless_simd::{Level, dispatch};

use super::arithmetic::Sums;
use crate::census::Measure;
use crate::model::Maze;

pub(super) trait Graph: Sync {
    fn shape(&self) -> Shape;

    /// Appends the steps that take the paths through one more stage.
    fn write(&self, stage: usize, program: &mut Program);
}

/// What is known of a graph before any pass over it.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) stages: usize,
    pub(super) slots: usize,
    /// The slot where paths start before the first stage, and where they end after the last.
    pub(super) ends: [usize; 2],
    /// The moves of a path without detours.
    pub(super) distance: usize,
    /// At least the most detours of any path.
    pub(super) detours: usize,
    /// At least the bits of any count.
    pub(super) bits: f64,
    /// About the steps of all stages together, but for visits.
    pub(super) steps: f64,
    /// The memory that the graph itself holds.
    pub(super) bytes: usize,
}

impl Shape {
    pub(super) fn most_moves(self, maze: &Maze) -> usize {
        (self.distance + 2 * self.detours).min(maze.area())
    }

    /// What values must remember of detours, for a `measure` of moves that keeps some path.
    pub(super) fn by_detours(self, measure: Measure) -> Measure {
        match measure {
            _ if self.detours == 0 => Measure::Count,
            Measure::UpTo(most) => Measure::UpTo(self.detours.min((most - self.distance) / 2)),
            measure => measure,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Clear(u32),
    /// The paths of the second slot join those of the first.
    Add(u32, u32),
    /// The slot's paths move away from the destination, which makes them two moves longer.
    Detour(u32),
    /// The slot's paths pass through the cell of this index.
    Visit(u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(super) fn next<I: DoubleEndedIterator>(self, items: &mut I) -> Option<I::Item> {
        if self == Self::Forward { items.next() } else { items.next_back() }
    }
}

#[derive(Default)]
pub(super) struct Program {
    pub(super) steps: Vec<Step>,
    /// Visits change no count, so a total is quicker without them.
    pub(super) with_visits: bool,
}

impl Program {
    pub(super) fn clear(&mut self, slot: usize) {
        self.steps.push(Step::Clear(slot as u32));
    }

    pub(super) fn add(&mut self, to: usize, from: usize) {
        self.steps.push(Step::Add(to as u32, from as u32));
    }

    pub(super) fn detour(&mut self, slot: usize) {
        self.steps.push(Step::Detour(slot as u32));
    }

    pub(super) fn visit(&mut self, slot: usize, cell: usize) {
        if self.with_visits {
            self.steps.push(Step::Visit(slot as u32, cell as u32));
        }
    }
}

/// Carries out `steps`, with vectors of this `level`.
pub(super) fn run<A: Sums>(
    level: Level,
    sums: &A,
    steps: &[Step],
    direction: Direction,
    slots: &mut [A::Value],
) {
    dispatch!(level, _simd => match direction {
        Direction::Forward => for &step in steps {
            step.apply(sums, direction, slots);
        },
        Direction::Backward => for &step in steps.iter().rev() {
            step.apply(sums, direction, slots);
        },
    });
}

impl Step {
    #[inline(always)]
    pub(super) fn apply<A: Sums>(self, sums: &A, direction: Direction, slots: &mut [A::Value]) {
        match self {
            Self::Add(to, from) => {
                let pair = if direction == Direction::Forward { [to, from] } else { [from, to] };
                let [sum, more] = slots
                    .get_disjoint_mut([pair[0] as usize, pair[1] as usize])
                    .expect("an addition names two different slots");
                sums.add(sum, more);
            }
            Self::Clear(slot) => sums.clear(&mut slots[slot as usize]),
            Self::Detour(slot) => sums.detour(&mut slots[slot as usize]),
            Self::Visit(..) => {}
        }
    }
}
