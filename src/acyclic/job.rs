//! What a pass is asked, and what it may use.

use super::cost;
use crate::census::Measure;
use crate::error::Result;
use crate::model::{Maze, Question};
use crate::resources::Resources;

#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) maze: &'a Maze,
    pub(super) question: &'a Question,
    pub(super) measure: Measure,
    pub(super) resources: &'a Resources<'a>,
}

impl Job<'_> {
    /// A heat map with no path.
    pub(super) fn cold_cells<Count: Clone + Default>(&self) -> Result<Vec<Count>> {
        self.resources.afford(cost::heatmap_bytes::<Count>(self.maze))?;
        Ok(vec![Count::default(); self.maze.area()])
    }
}
