//! What a pass will take, and how far it has come.

use crate::error::Result;
use crate::model::Maze;
use crate::resources::Resources;

const SECONDS_BETWEEN_CHECKS: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub(super) seconds: f64,
    pub(super) bytes: f64,
}

impl Cost {
    /// No time, and so many bytes beside the maze.
    pub(super) fn of_holding(maze: &Maze, bytes: usize) -> Self {
        Self { seconds: 0.0, bytes: (maze.area() + bytes) as f64 }
    }

    pub(super) fn announce(self, resources: &Resources) -> Result<()> {
        resources.afford(self.bytes)?;
        resources.expect(self.seconds);
        resources.check()
    }
}

/// The maze, and a zero for each of its cells.
pub(super) fn heatmap_bytes<Count>(maze: &Maze) -> f64 {
    Cost::of_holding(maze, maze.area() * size_of::<Count>()).bytes
}

/// Turns steps of work into progress, and reports it now and then.
pub(super) struct Meter<'a> {
    resources: &'a Resources<'a>,
    seconds_per_step: f64,
    /// The steps from one report to the next.
    pub(super) stride: usize,
    unreported: usize,
    reported: f64,
}

impl<'a> Meter<'a> {
    pub(super) fn new(resources: &'a Resources<'a>, seconds_per_step: f64) -> Self {
        let stride = ((SECONDS_BETWEEN_CHECKS / seconds_per_step) as usize).clamp(1, 1 << 16);
        Self { resources, seconds_per_step, stride, unreported: 0, reported: 0.0 }
    }

    pub(super) fn count(&mut self, steps: usize) -> Result<()> {
        self.unreported += steps;
        if self.unreported < self.stride {
            return Ok(());
        }
        let seconds = std::mem::take(&mut self.unreported) as f64 * self.seconds_per_step;
        self.reported += seconds;
        self.resources.advance(seconds)
    }

    /// Reports whatever is left of the `seconds` that were announced.
    pub(super) fn finish(self, seconds: f64) -> Result<()> {
        self.resources.advance((seconds - self.reported).max(0.0))
    }
}
