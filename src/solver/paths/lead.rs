//! The way to the very first path.

use crate::acyclic::Acyclic;
use crate::census::{Measure, Reach};
use crate::engine::Scores;
use crate::error::Result;
use crate::model::{Length, Move};
use crate::reduce::Reduction;
use crate::solver::Solver;

impl Solver<'_> {
    /// Moves before which no path sorts; mostly those of the first. No path has fewer moves than
    /// `least` or more than `most`, which are exact if the question is for an extreme.
    pub(super) fn lead(&self, [least, most]: [usize; 2]) -> Result<Vec<Move>> {
        self.plainly_simplified(|Solver { maze, question, resources }, _| {
            let lengths = match question.length {
                _ if Acyclic::applies(question) => return Ok(Vec::new()),
                Length::Between(least, most) => Reach::new(least, most),
                Length::Shortest => Reach::new(0, most),
                Length::Longest => Reach::new(least, usize::MAX),
            };
            let resources = &resources.for_new_job();
            Reduction::new(maze, question, Measure::Count, resources)?
                .lead(lengths, &Scores(resources))
        })
    }
}
