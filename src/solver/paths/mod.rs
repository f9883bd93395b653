//! Paths in sorted order.

mod gallop;
mod lead;
mod rest;
mod scout;
#[cfg(test)]
mod tests;

use std::time::Duration;

use num_bigint::BigUint;

use self::scout::Scout;
use super::base::Solver;
use crate::acyclic::Acyclic;
use crate::backtrack::{CellSets, Halt, Walker};
use crate::error::{Error, Result};
use crate::model::{Length, Path, Question};

/// Without filters, so many paths or so many steps are walked before a count could be planned.
const FEW_PATHS: u64 = 16;
const FEW_STEPS: u64 = 1_000_000;

/// A filter that no path passes.
const NO_LENGTH: Length = Length::Between(1, 0);

impl<'a> Solver<'a> {
    /// The paths, one at a time, sorted by their letters.
    ///
    /// Under filters, counts steer the search past the paths that they reject. In a maze that is
    /// too wide to count, the next path can take very long.
    pub fn paths(&self) -> Result<Paths<'a>> {
        let mut walker = self.walker(self.length_for_walker()?)?;
        walker.allow(0);
        Ok(Paths::new(self, walker))
    }

    /// The same paths as [`Solver::paths`], by backtracking alone. Under filters it can be slow.
    pub fn paths_by_walking(&self) -> Result<Paths<'a>> {
        Ok(Paths::new(self, self.walker(self.question.length)?))
    }

    /// The number of paths, found by walking every one. It is slow, but shares nothing with
    /// [`Solver::count`].
    pub fn count_by_walking(&self) -> Result<BigUint> {
        Ok(self.walker(self.question.length)?.count()?.into())
    }

    /// The number of paths, or `None` if there are more than `limit`. It counts or lists,
    /// whichever is quicker, so it often works on mazes that are too wide to count.
    pub fn count_up_to(&self, limit: u64) -> Result<Option<u64>> {
        let by_counting = |solver: &Solver| {
            let count = solver.count()?;
            Ok(u64::try_from(count).ok().filter(|&count| count <= limit))
        };
        let by_listing = |solver: &Solver| {
            let (mut paths, mut count) = (solver.paths()?, 0);
            while count <= limit && paths.advance()?.is_some() {
                count += 1;
            }
            Ok((count <= limit).then_some(count))
        };
        let is_brief = limit <= FEW_PATHS.max(FEW_STEPS / self.maze.area() as u64);
        match (is_brief && !self.question.has_filter()).then(|| by_listing(self)) {
            Some(Err(Error::OverBudget { .. })) => by_counting(self),
            Some(outcome) => outcome,
            None => self.race(by_counting, by_listing),
        }
    }

    /// The filter on length, as a number if a walker would have to search for the extreme.
    fn length_for_walker(&self) -> Result<Length> {
        let Question { length, cover_all, .. } = *self.question;
        match length {
            Length::Between(..) => return Ok(length),
            _ if cover_all => return Ok(Length::ANY),
            _ if Acyclic::applies(self.question) => return Ok(length),
            Length::Shortest | Length::Longest => {}
        }
        let by_walking = |solver: &Solver| {
            Ok(solver.paths_by_walking()?.advance()?.map(|path| path.moves.len()))
        };
        let length = self.race(|solver| solver.extreme_length(), by_walking)?;
        Ok(length.map_or(NO_LENGTH, |moves| Length::Between(moves, moves)))
    }

    fn walker(&self, length: Length) -> Result<Walker<'a>> {
        let resources = self.resources.for_new_job();
        resources.afford(Walker::bytes_needed(self.maze, self.question) as f64)?;
        let question = Question { length, ..self.question.clone() };
        Walker::new(self.maze, &question, resources)
    }
}

/// The paths that answer a question, found as they are asked for. After an error there are no more.
pub struct Paths<'a> {
    solver: Solver<'a>,
    walker: Walker<'a>,
    scout: Scout<'a>,
    /// Paths that come before the walker's next, last first. The one on top is the current path.
    picked: Vec<Path>,
    seen: Option<CellSets<'a>>,
}

impl<'a> Paths<'a> {
    fn new(solver: &Solver<'a>, walker: Walker<'a>) -> Self {
        let scout = Scout::new(solver.clone());
        Self { solver: solver.clone(), walker, scout, picked: Vec::new(), seen: None }
    }

    /// Leaves out each path that covers the same cells as an earlier one.
    ///
    /// Every path is still visited and every set of cells is kept, so this is for small mazes. It
    /// fails with [`OverBudget`](crate::Error::OverBudget) once the sets outgrow the solver's
    /// memory.
    ///
    /// ```
    /// use mazepaths::{Maze, Question, Solver};
    ///
    /// let maze = Maze::from_fn(3, 3, |_| true);
    /// let question = Question::corner_to_corner(&maze);
    /// let paths = Solver::new(&maze, &question)?.paths()?.distinct_cells();
    /// assert_eq!(paths.collect::<Result<Vec<_>, _>>()?.len(), 11);
    /// # Ok::<(), mazepaths::Error>(())
    /// ```
    #[must_use]
    pub fn distinct_cells(self) -> Self {
        let resources = self.solver.resources.for_new_job();
        Self { seen: Some(CellSets::new(self.solver.maze, resources)), ..self }
    }

    /// The next path, lent out: quicker than [`Iterator::next`], which copies it.
    #[inline]
    pub fn advance(&mut self) -> Result<Option<&Path>> {
        let found = self.search().inspect_err(|_| {
            self.picked.clear();
            self.walker.abandon_from(0);
        })?;
        Ok(found.then(|| self.picked.last().unwrap_or(self.walker.path())))
    }

    #[inline]
    fn search(&mut self) -> Result<bool> {
        loop {
            self.picked.pop();
            while self.picked.is_empty() {
                match self.walker.search()? {
                    Halt::Found => break,
                    Halt::Finished => return Ok(false),
                    Halt::Stalled => self.picked = self.scout.rescue(&mut self.walker)?,
                }
            }
            self.scout.first_due = Duration::MAX;
            let path = self.picked.last().unwrap_or(self.walker.path());
            if self.seen.as_mut().map_or(Ok(true), |seen| seen.is_new(path))? {
                return Ok(true);
            }
        }
    }
}

impl Iterator for Paths<'_> {
    type Item = Result<Path>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(Option::<&Path>::cloned).transpose()
    }
}
