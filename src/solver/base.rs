//! A solver's settings.

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};

use crate::census::{Measure, Tally};
use crate::error::{Error, Result};
use crate::model::{Length, Maze, Question};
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
/// Any method may fail with [`Error::OverBudget`], before it takes the memory, or with
/// [`Error::Cancelled`].
#[derive(Clone)]
pub struct Solver<'a> {
    pub(super) maze: &'a Maze,
    pub(super) question: &'a Question,
    pub(super) resources: Resources<'a>,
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
            None => Ok(Self { maze, question, resources: Resources::default() }),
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

    /// The least that tallies must remember to apply the filter on length.
    pub(super) fn measure(&self) -> Measure {
        match self.question.length {
            Length::ANY => Measure::Count,
            Length::Between(_, most) => Measure::UpTo(most),
            Length::Shortest => Measure::Shortest,
            Length::Longest => Measure::Longest,
        }
    }

    pub(super) fn range(&self) -> RangeInclusive<usize> {
        match self.question.length {
            Length::Between(least, most) => least..=most,
            Length::Shortest | Length::Longest => 0..=usize::MAX,
        }
    }

    pub(super) fn wanted(&self, total: Tally) -> Tally {
        total.terms().iter().filter(|term| self.range().contains(&term.0)).cloned().collect()
    }

    /// Runs what comes before the main part of a job, and so is no progress.
    pub(super) fn as_prelude<R>(&self, ask: impl FnOnce(&Solver) -> R) -> R {
        self.with_progress(|progress| Progress { done: 0.0, ..progress }, ask)
    }

    /// Runs a part of a job that takes it from one share of its progress to another.
    pub(super) fn as_part<R>(&self, [from, to]: [f64; 2], ask: impl FnOnce(&Solver) -> R) -> R {
        let of_job = |Progress { done, forecast }| Progress {
            done: (from + done * (to - from)).min(to),
            forecast: forecast.map(|time| time.div_f64(to - from)),
        };
        self.with_progress(of_job, ask)
    }

    /// Runs a part of a job, whose progress the hook sees as `of_job` makes it.
    pub(super) fn with_progress<R>(
        &self,
        of_job: impl Fn(Progress) -> Progress + Sync,
        ask: impl FnOnce(&Solver) -> R,
    ) -> R {
        let hook = self.resources.hook.map(|hook| move |progress| hook(of_job(progress)));
        ask(&hook.iter().fold(self.clone(), |solver, hook| solver.watch(hook)))
    }
}
