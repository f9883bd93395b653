//! The graph of paths that are only a little longer than the shortest, one move to a stage.
//!
//! Such a path has no moves to spare for coming back to any but its latest few cells. So all that
//! matters of its past is its head and those cells, and paths that agree in them share a *state*:
//!
//! ```text
//! S x x . . .      With two moves to spare, a path that has come to its head H
//! . . x o H .      could still step on the cell o, but on no x.
//! . . . . . E
//! ```
//!
//! Each detour makes up to four times as many states, whatever the maze's width.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::program::{Graph, Program, Shape};
use crate::backtrack::distances;
use crate::census::{Forecast, Reach, bits_of_length};
use crate::error::Result;
use crate::model::{Maze, Move, Moves, Question};
use crate::resources::{PROCESS_BYTES, Resources};

/// To find a state and to count its paths.
const SECONDS_PER_STATE: f64 = 8e-7;
const BYTES_PER_STATE: f64 = 30.0;
/// With more, the numbers in a state would outgrow their bytes.
const MOST_DETOURS: usize = 30;
/// How a cell's states multiply with each detour, by the open 2×2 squares that it is part of.
const GROWTH: [f64; 5] = [1.4, 1.9, 2.5, 3.2, 4.2];

pub(crate) struct Detours {
    /// The head of each state, stage after stage.
    heads: Vec<u32>,
    /// Each move into a stage, from a place in the stage before to a place in this.
    moves: Vec<[u32; 2]>,
    /// Where each stage starts in those two, and where the last one ends.
    starts: Vec<[usize; 2]>,
    width: usize,
    dst: usize,
    distance: usize,
    detours: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct State {
    head: u32,
    /// The cells that it could run into, sorted: their rows, their columns and their distances to
    /// the destination, less those of the head.
    near: SmallVec<[i8; 3], 10>,
}

impl State {
    /// `None` if the move runs into the path. The new `head` is `farther` from the destination by 1
    /// or −1, and has so many moves to `spare`.
    fn after(&self, step: Move, head: usize, farther: i8, spare: i8) -> Option<Self> {
        let [down, right] = <[isize; 2]>::from(step.offset()).map(|offset| offset as i8);
        let mut near = SmallVec::new();
        for &[row, col, distance] in self.near.iter().chain(&[[0; 3]]) {
            let cell @ [row, col, distance] = [row - down, col - right, distance - farther];
            let away = (row.abs() + col.abs()).max(distance.abs());
            if away == 0 {
                return None;
            } else if away <= spare - distance {
                near.push(cell);
            }
        }
        near.sort_unstable();
        Some(Self { head: head as u32, near })
    }
}

impl Detours {
    /// A rough forecast for the paths of at most `most` moves, from the look of the maze and its
    /// cells' distances from the ends.
    pub(crate) fn forecast(maze: &Maze, [from_src, to_dst]: [&[u32]; 2], most: usize) -> Forecast {
        let states_at = |cell: usize| {
            let spare = most.checked_sub(from_src[cell].checked_add(to_dst[cell])? as usize)?;
            let leads = |cell, step| maze.exits_at(cell).contains(step);
            let is_square = |side: &usize| {
                let [one, other] = [*side, (side + 1) % 4].map(|side| Move::CLOCKWISE[side]);
                [(one, other), (other, one)]
                    .into_iter()
                    .all(|(first, then)| leads(cell, first) && leads(maze.step(cell, first), then))
            };
            let growth = GROWTH[(0..4).filter(is_square).count()];
            Some(match spare / 2 {
                detours @ ..=MOST_DETOURS => growth.powi(detours as i32),
                _ => f64::INFINITY,
            })
        };
        let states: f64 = (0..maze.area()).filter_map(states_at).sum();
        let bytes = Self::bytes_beside(maze) + BYTES_PER_STATE * states;
        Forecast { seconds: SECONDS_PER_STATE * states, bytes, passes: 1, ..Forecast::default() }
    }

    /// For all paths of at most `most` moves, between two different ends that one of them joins, if
    /// their forecast is finite. `None` if it turns out to take more than so many `seconds`.
    pub(crate) fn new(
        maze: &Maze,
        question: &Question,
        (most, seconds): (usize, f64),
        resources: &Resources,
    ) -> Result<Option<Self>> {
        let [src, dst] = [question.src, question.dst].map(|end| maze.index(end));
        let to_dst = distances(maze, question.dst, Moves::ALL);
        let distance = to_dst[src] as usize;
        let detours = (most - distance) / 2;
        let (heads, starts) = (vec![src as u32], vec![[0, 0], [1, 0]]);
        let mut graph = Self { heads, moves: Vec::new(), starts, width: 1, dst, distance, detours };
        let mut states = vec![(State { head: src as u32, near: SmallVec::new() }, 0)];
        let mut next = FxHashMap::default();
        for left in (0..distance + 2 * detours).rev() {
            for (state, from) in states.drain(..).filter(|state| state.0.head as usize != dst) {
                let here = state.head as usize;
                for step in maze.exits_at(here) {
                    let head = maze.step(here, step);
                    let Some(spare) = left.checked_sub(to_dst[head] as usize) else { continue };
                    let farther = to_dst[head].wrapping_sub(to_dst[here]) as i8;
                    let Some(state) = state.after(step, head, farther, spare as i8) else {
                        continue;
                    };
                    let new = next.len() as u32;
                    let to = *next.entry(state).or_insert(new);
                    graph.heads.extend((to == new).then_some(head as u32));
                    graph.moves.push([from, to]);
                }
            }
            // Ranks, and so samples, must not depend on the order in a hash table.
            states.extend(next.drain());
            states.sort_unstable_by_key(|state| state.1);
            graph.starts.push([graph.heads.len(), graph.moves.len()]);
            graph.width = graph.width.max(states.len());
            if graph.heads.len() as f64 * SECONDS_PER_STATE > seconds {
                return Ok(None);
            }
            // A list that grows may be held twice while it moves, and so may a stage's states.
            let bytes = 2 * graph.bytes() + 8 * graph.width * size_of::<State>();
            resources.afford(Self::bytes_beside(maze) + bytes as f64)?;
            resources.check()?;
        }
        Ok(Some(graph))
    }

    pub(crate) fn reach(&self) -> Reach {
        Reach::new(self.distance, self.distance + 2 * self.detours)
    }

    /// The process, the maze, its copy and the distances.
    fn bytes_beside(maze: &Maze) -> f64 {
        PROCESS_BYTES + 6.0 * maze.area() as f64
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + size_of_val(&self.moves[..]) + size_of_val(&self.starts[..])
    }

    /// Its states and its moves.
    fn stage(&self, stage: usize) -> [Range<usize>; 2] {
        [0, 1].map(|list| self.starts[stage][list]..self.starts[stage + 1][list])
    }

    /// Even and odd stages take turns with two sets of slots. The one after them has whole paths.
    fn slot(&self, stage: usize, place: usize) -> usize {
        stage % 2 * self.width + place
    }
}

impl Graph for Detours {
    fn shape(&self) -> Shape {
        let stages = self.starts.len() - 1;
        Shape {
            stages,
            slots: 2 * self.width + 1,
            ends: [0, 2 * self.width],
            distance: self.distance,
            detours: self.detours,
            bits: bits_of_length(stages) as f64,
            steps: (self.heads.len() + self.moves.len()) as f64,
            bytes: self.bytes() + PROCESS_BYTES as usize,
        }
    }

    fn write(&self, stage: usize, program: &mut Program) {
        let [states, moves] = self.stage(stage);
        if let Some(previous) = stage.checked_sub(1) {
            (0..states.len()).for_each(|place| program.clear(self.slot(stage, place)));
            for &[from, to] in &self.moves[moves] {
                program.add(self.slot(stage, to as usize), self.slot(previous, from as usize));
            }
        }
        for (place, &head) in self.heads[states].iter().enumerate() {
            let slot = self.slot(stage, place);
            program.visit(slot, head as usize);
            if head as usize == self.dst {
                (self.distance..stage).step_by(2).for_each(|_| program.detour(slot));
                program.add(2 * self.width, slot);
            }
        }
    }
}
