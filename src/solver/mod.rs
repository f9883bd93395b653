//! The library's front door: one maze, one question, and every way to answer it.

mod parts;
mod paths;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};

use fearless_simd::Level;
use num_bigint::{BigRng010, BigUint};
use num_traits::Zero;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub use parts::Share;
pub use paths::Paths;

use crate::acyclic::Acyclic;
use crate::backtrack::{CellSets, Walker};
use crate::census::{Census, Forecast, Measure, Rank, Tally};
use crate::engine::{Engine, MODULUS_LIMIT};
use crate::error::{Error, Result};
use crate::model::{Cell, Length, Maze, Path, Question};
use crate::reduce::Reduction;
use crate::resources::{Progress, Resources};

/// Answers a [`Question`] about a [`Maze`].
///
/// ```
/// use mazepaths::{Maze, Question, Solver};
///
/// let maze = Maze::from_fn(10, 10, |_| true);
/// let question = Question::corner_to_corner(&maze);
/// let count = Solver::new(&maze, &question)?.count()?;
/// assert_eq!(count.to_string(), "41044208702632496804");
/// # Ok::<(), mazepaths::Error>(())
/// ```
///
/// Any method may fail with [`Error::TooWide`], before it takes the memory, or with
/// [`Error::Cancelled`].
#[derive(Clone)]
pub struct Solver<'a> {
    maze: &'a Maze,
    question: &'a Question,
    resources: Resources<'a>,
    level: Level,
}

impl<'a> Solver<'a> {
    /// A solver that may use every core, and all the memory that the process can have.
    ///
    /// # Errors
    ///
    /// [`Error::Outside`] if the question names a cell that the maze does not have.
    pub fn new(maze: &'a Maze, question: &'a Question) -> Result<Self> {
        let mut named = [&question.src, &question.dst].into_iter().chain(&question.via);
        match named.find(|&&cell| !maze.contains(cell)) {
            Some(&cell) => Err(Error::Outside { cell, rows: maze.rows(), cols: maze.cols() }),
            None => {
                Ok(Self { maze, question, resources: Resources::default(), level: Level::new() })
            }
        }
    }

    /// Uses at most so many threads. No answer depends on their number.
    #[must_use]
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.resources.threads = Some(threads);
        self
    }

    /// Holds at most so many bytes. A count that needs more runs in several passes, if that helps.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.resources.memory = Some(bytes);
        self
    }

    /// Calls `hook` often, from any thread. If it breaks, the job ends with [`Error::Cancelled`].
    #[must_use]
    pub fn watch(mut self, hook: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> Self {
        self.resources.hook = Some(hook);
        self
    }

    /// The number of paths.
    pub fn count(&self) -> Result<BigUint> {
        Ok(self.total(&[])?.count())
    }

    /// The number of paths modulo `modulus`, which is quicker to find if that is odd and below 2³⁰.
    ///
    /// # Panics
    ///
    /// If `modulus` is zero.
    pub fn count_modulo(&self, modulus: &BigUint) -> Result<BigUint> {
        let fits_a_lane =
            |&modulus: &u32| modulus % 2 == 1 && (3..MODULUS_LIMIT).contains(&modulus);
        let lane = u32::try_from(modulus).ok().filter(fits_a_lane);
        Ok(self.total(lane.as_slice())?.count() % modulus)
    }

    /// The number of paths, found by walking every one. It is slow, but shares nothing with
    /// [`Solver::count`].
    pub fn count_by_walking(&self) -> Result<BigUint> {
        Ok(self.walker()?.count()?.into())
    }

    /// Each length that occurs, shortest first, with its number of paths.
    pub fn lengths(&self) -> Result<Vec<(usize, BigUint)>> {
        let measure = match self.measure() {
            Measure::Count => Measure::UpTo(usize::MAX),
            measure => measure,
        };
        self.with_census(measure, &[], |census| Ok(self.wanted(census.total()?).terms().to_vec()))
    }

    /// For each cell, the number of paths through it.
    pub fn heatmap(&self) -> Result<Heatmap> {
        let through = self.with_census(self.measure(), &[], |census| census.heat(self.range()))?;
        Ok(Heatmap { cols: self.maze.cols(), src: self.question.src, through })
    }

    /// Paths drawn uniformly and independently; none if there is no path. The same seed gives the
    /// same paths.
    pub fn samples(&self, how_many: usize, seed: u64) -> Result<Vec<Path>> {
        self.with_census(self.measure(), &[], |census| {
            let total = self.wanted(census.total()?);
            let count = total.count();
            if count.is_zero() {
                return Ok(Vec::new());
            }
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let indices = (0..how_many).map(|_| random.random_biguint_below(&count));
            census.pick(indices.map(|index| rank_in(&total, index)).collect())
        })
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

    /// What [`Solver::count`] would take, found without running it.
    pub fn forecast(&self) -> Result<Forecast> {
        self.with_census(self.measure(), &[], |census| census.forecast())
    }

    fn total(&self, moduli: &[u32]) -> Result<Tally> {
        self.with_census(self.measure(), moduli, |census| Ok(self.wanted(census.total()?)))
    }

    fn walker(&self) -> Result<Walker<'a, Error>> {
        let resources = self.resources.for_new_job();
        resources.afford(Walker::<Error>::bytes_needed(self.maze, self.question) as f64)?;
        Walker::new(self.maze, self.question, move || resources.check())
    }

    /// The least that tallies must remember to apply the filter on length.
    fn measure(&self) -> Measure {
        match self.question.length {
            Length::ANY => Measure::Count,
            Length::Between(_, most) => Measure::UpTo(most),
            Length::Shortest => Measure::Shortest,
            Length::Longest => Measure::Longest,
        }
    }

    fn range(&self) -> RangeInclusive<usize> {
        match self.question.length {
            Length::Between(least, most) => least..=most,
            Length::Shortest | Length::Longest => 0..=usize::MAX,
        }
    }

    fn wanted(&self, total: Tally) -> Tally {
        total.terms().iter().filter(|term| self.range().contains(&term.0)).cloned().collect()
    }

    /// Given `moduli`, the census may give its total modulo their product.
    fn with_census<R>(
        &self,
        measure: Measure,
        moduli: &[u32],
        ask: impl FnOnce(&dyn Census) -> Result<R>,
    ) -> Result<R> {
        let Self { maze, question, level, .. } = *self;
        let resources = &self.resources.for_new_job();
        if Acyclic::applies(question) {
            return ask(&Acyclic::new(maze, question, measure, moduli, resources));
        }
        let reduction = Reduction::new(maze, question, measure, resources)?;
        resources.hold(reduction.held_bytes());
        ask(&reduction.census(&Engine::new(measure, moduli, resources, level)))
    }
}

fn rank_in(total: &Tally, index: BigUint) -> Rank {
    let mut rank = Rank { length: 0, index };
    for (length, _) in total.terms() {
        rank.length = *length;
        if total.claims(&mut rank) {
            break;
        }
    }
    rank
}

/// How many paths visit each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heatmap {
    cols: usize,
    src: Cell,
    through: Vec<BigUint>,
}

impl Heatmap {
    /// The number of paths.
    pub fn count(&self) -> &BigUint {
        self.through(self.src)
    }

    /// The number of paths that visit `cell`.
    ///
    /// # Panics
    ///
    /// If `cell` is outside the maze.
    pub fn through(&self, cell: Cell) -> &BigUint {
        &self.through[cell.row * self.cols..][..self.cols][cell.col]
    }
}
