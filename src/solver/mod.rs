//! The library's front door: one maze, one question, and every way to answer it.

mod lengths;
mod parts;
mod paths;
mod race;
mod samples;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};

use fearless_simd::Level;
use num_bigint::BigUint;

pub use parts::Share;
pub use paths::Paths;

use crate::acyclic::Acyclic;
use crate::census::{Census, Forecast, Measure, Tally};
use crate::engine::{Engine, MODULUS_LIMIT};
use crate::error::{Error, Result};
use crate::model::{Cell, Length, Maze, Question};
use crate::reduce::Reduction;
use crate::resources::{PROCESS_BYTES, Progress, Resources};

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
        self.simplified(|solver| Ok(solver.total(&[])?.count()))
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
        self.simplified(|solver| Ok(solver.total(lane.as_slice())?.count() % modulus))
    }

    /// For each cell, the number of paths through it.
    pub fn heatmap(&self) -> Result<Heatmap> {
        let heat = |solver: &Solver| {
            solver.with_census(solver.measure(), &[], |census| census.heat(solver.range()))
        };
        let mut through = self.simplified(heat)?;
        self.resources.for_new_job().afford((size_of::<BigUint>() * self.maze.area()) as f64)?;
        through.resize(self.maze.area(), BigUint::ZERO);
        Ok(Heatmap { cols: self.maze.cols(), src: self.question.src, through })
    }

    /// What [`Solver::count`] would take, found without running it.
    pub fn forecast(&self) -> Result<Forecast> {
        match self.with_census(self.measure(), &[], |census| census.forecast()) {
            // Even to reduce the maze would take too much.
            Err(Error::TooWide { needed, .. }) => {
                let open_cells = self.maze.open_cells();
                Ok(Forecast {
                    open_cells,
                    seconds: f64::INFINITY,
                    bytes: needed,
                    ..Forecast::default()
                })
            }
            forecast => forecast,
        }
    }

    fn total(&self, moduli: &[u32]) -> Result<Tally> {
        self.with_census(self.measure(), moduli, |census| Ok(self.wanted(census.total()?)))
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

    /// Runs a part of a job, whose progress the hook sees as `of_job` makes it.
    fn with_progress<R>(
        &self,
        of_job: impl Fn(Progress) -> Progress + Sync,
        ask: impl FnOnce(&Solver) -> R,
    ) -> R {
        let hook = self.resources.hook.map(|hook| move |progress| hook(of_job(progress)));
        ask(&hook.iter().fold(self.clone(), |solver, hook| solver.watch(hook)))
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
        resources.hold(PROCESS_BYTES + reduction.held_bytes());
        ask(&reduction.census(&Engine::new(measure, moduli, resources, level)))
    }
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
