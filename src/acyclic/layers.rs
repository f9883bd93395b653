//! The graph of shortest paths, one layer of equally distant cells to a stage.
//!
//! A breadth-first search from the destination finds distances. A second one, from the source,
//! goes only downhill, and so keeps just the cells that shortest paths use:
//!
//! ```text
//! S . . .      3 2 3 .      0 1 . .
//! . . # .      2 1 # 3      1 2 # .
//! # E . .      # 0 1 2      # 3 . .
//!             distances      layers
//! ```

use std::ops::Range;

use super::cost::{Cost, Meter};
use super::program::{Graph, Program, Shape};
use crate::error::Result;
use crate::model::{Maze, Question};
use crate::resources::Resources;

/// Set in the mark of a kept cell, above its number. Any other mark is one more than a distance,
/// or 0 for a cell that was not reached.
const KEPT: u32 = 1 << 31;
const SECONDS_PER_CELL: f64 = 30e-9;

pub(super) struct Layers<'a> {
    maze: &'a Maze,
    marks: Vec<u32>,
    /// The kept cells, layer after layer.
    cells: Vec<u32>,
    /// Where each layer starts in `cells`, and where the last one ends.
    starts: Vec<u32>,
    width: usize,
}

/// What it takes to find the distances.
pub(super) fn search_cost(maze: &Maze) -> Cost {
    let seconds = maze.open_cells() as f64 * SECONDS_PER_CELL;
    Cost { seconds, ..Cost::of_holding(maze, maze.area() * size_of::<u32>()) }
}

fn neighbours(maze: &Maze, cell: u32) -> impl Iterator<Item = usize> {
    maze.exits_at(cell as usize).map(move |step| maze.step(cell as usize, step))
}

impl<'a> Layers<'a> {
    /// `None` if no path joins the ends.
    pub(super) fn new(
        maze: &'a Maze,
        question: &Question,
        resources: &Resources,
    ) -> Result<Option<Self>> {
        let cost = search_cost(maze);
        cost.announce(resources)?;
        let mut meter = Meter::new(resources, SECONDS_PER_CELL);
        let marks = vec![0; maze.area()];
        let mut graph = Self { maze, marks, cells: Vec::new(), starts: vec![0], width: 0 };
        let [src, dst] = [question.src, question.dst].map(|end| maze.index(end));
        graph.mark_distances(dst, src, &mut meter)?;
        let joined = graph.marks[src] != 0;
        if joined {
            graph.keep_downhill(src, resources)?;
        }
        meter.finish(cost.seconds)?;
        Ok(joined.then_some(graph))
    }

    fn mark_distances(&mut self, from: usize, until: usize, meter: &mut Meter) -> Result<()> {
        let (maze, marks) = (self.maze, &mut self.marks[..]);
        let (mut layer, mut next) = (vec![from as u32], Vec::new());
        let mut mark = 1;
        marks[from] = mark;
        while marks[until] == 0 && !layer.is_empty() {
            meter.count(layer.len())?;
            mark += 1;
            for cell in layer.drain(..) {
                for neighbour in neighbours(maze, cell) {
                    if marks[neighbour] == 0 {
                        marks[neighbour] = mark;
                        next.push(neighbour as u32);
                    }
                }
            }
            (layer, next) = (next, layer);
        }
        Ok(())
    }

    fn keep_downhill(&mut self, from: usize, resources: &Resources) -> Result<()> {
        let layers = self.marks[from];
        let mut due = 0;
        self.keep(from);
        for (layer, mark) in (0..layers).rev().enumerate() {
            self.starts.push(self.cells.len() as u32);
            self.width = self.width.max(self.layer(layer).len());
            if self.cells.len() >= due {
                due = self.cells.len() + (1 << 16);
                resources.afford(Cost::of_holding(self.maze, self.shape().bytes).bytes)?;
                resources.check()?;
            }
            for number in self.layer(layer).filter(|_| mark > 0) {
                for neighbour in neighbours(self.maze, self.cells[number]) {
                    if self.marks[neighbour] == mark {
                        self.keep(neighbour);
                    }
                }
            }
        }
        Ok(())
    }

    fn keep(&mut self, cell: usize) {
        self.marks[cell] = KEPT | self.cells.len() as u32;
        self.cells.push(cell as u32);
    }

    fn layer(&self, layer: usize) -> Range<usize> {
        self.starts[layer] as usize..self.starts[layer + 1] as usize
    }

    /// Even and odd layers take turns with two sets of slots.
    fn slot(&self, layer: usize, place: usize) -> usize {
        layer % 2 * self.width + place
    }
}

impl Graph for Layers<'_> {
    fn shape(&self) -> Shape {
        let distance = self.starts.len() - 2;
        Shape {
            stages: distance + 1,
            slots: 2 * self.width,
            ends: [0, self.slot(distance, 0)],
            distance,
            detours: 0,
            // A choice among k cells takes k - 1 more than a corridor does, and is of at most four.
            bits: (2 * distance).min(2 * (self.cells.len() - distance)) as f64,
            steps: 3.0 * self.cells.len() as f64,
            // A list that grows may be held twice while it moves.
            bytes: (self.marks.len() + 2 * (self.cells.len() + self.starts.len()))
                * size_of::<u32>(),
        }
    }

    fn write(&self, layer: usize, program: &mut Program) {
        let Some(previous) = layer.checked_sub(1) else {
            return program.visit(0, self.cells[0] as usize);
        };
        let before = self.layer(previous);
        for (place, &cell) in self.cells[self.layer(layer)].iter().enumerate() {
            let slot = self.slot(layer, place);
            program.clear(slot);
            for neighbour in neighbours(self.maze, cell) {
                let number = (self.marks[neighbour] ^ KEPT) as usize;
                if before.contains(&number) {
                    program.add(slot, self.slot(previous, number - before.start));
                }
            }
            program.visit(slot, cell as usize);
        }
    }
}
