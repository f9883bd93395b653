//! Paths in sorted order.

use num_bigint::BigUint;

use super::Solver;
use crate::backtrack::{CellSets, Walker};
use crate::error::{Error, Result};
use crate::model::Path;

impl<'a> Solver<'a> {
    /// The number of paths, found by walking every one. It is slow, but shares nothing with
    /// [`Solver::count`].
    pub fn count_by_walking(&self) -> Result<BigUint> {
        Ok(self.walker()?.count()?.into())
    }

    /// The paths, one at a time, sorted by their letters.
    pub fn paths(&self) -> Result<Paths<'a>> {
        self.paths_by_walking()
    }

    /// The same paths as [`Solver::paths`], by backtracking alone. Under filters it can be slow.
    pub fn paths_by_walking(&self) -> Result<Paths<'a>> {
        Ok(Paths::walked(self.walker()?))
    }

    /// The number of different sets of cells that the paths cover, or the first number over
    /// `limit`. It lists every path, so it is for small mazes.
    pub fn distinct_cell_sets(&self, limit: Option<u64>) -> Result<u64> {
        let budget = self.resources.budget();
        let mut sets = CellSets::new(self.maze, budget);
        let mut paths = self.paths()?;
        let mut count = 0;
        while limit.is_none_or(|limit| count <= limit)
            && let Some(path) = paths.advance()?
        {
            let too_wide = |needed| Error::TooWide { needed: needed as f64, budget };
            count = sets.insert(path).map_err(too_wide)?;
        }
        Ok(count)
    }

    fn walker(&self) -> Result<Walker<'a, Error>> {
        let resources = self.resources.for_new_job();
        resources.afford(Walker::<Error>::bytes_needed(self.maze, self.question) as f64)?;
        Walker::new(self.maze, self.question, move || resources.check())
    }
}

/// The paths that answer a question, found as they are asked for. After an error there are no more.
pub struct Paths<'a>(Walker<'a, Error>);

impl<'a> Paths<'a> {
    pub(super) fn walked(walker: Walker<'a, Error>) -> Self {
        Self(walker)
    }

    /// The next path, lent out: quicker than [`Iterator::next`], which copies it.
    pub fn advance(&mut self) -> Result<Option<&Path>> {
        self.0.advance()
    }
}

impl Iterator for Paths<'_> {
    type Item = Result<Path>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(Option::<&Path>::cloned).transpose()
    }
}
