//! A solver's settings, and the census that they lead to.

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};

use crate::acyclic::{Acyclic, Detours};
use crate::census::{Census, Measure, Tally};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::model::{Length, Maze, Question};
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
/// Any method may fail with [`Error::OverBudget`], before it takes the memory, or with
/// [`Error::Cancelled`].
#[derive(Clone)]
pub struct Solver<'a> {
    pub(super) maze: &'a Maze,
    pub(super) question: &'a Question,
    pub(super) resources: Resources<'a>,
    /// The question's paths as a graph, if they are nearly the shortest.
    pub(super) detours: Option<&'a Detours>,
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
            None => Ok(Self { maze, question, resources: Resources::default(), detours: None }),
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

    pub(super) fn total(&self, moduli: &[u32]) -> Result<Tally> {
        self.with_census(self.measure(), moduli, |census| Ok(self.wanted(census.total()?)))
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

    /// Runs a part of a job, whose progress the hook sees as `of_job` makes it.
    pub(super) fn with_progress<R>(
        &self,
        of_job: impl Fn(Progress) -> Progress + Sync,
        ask: impl FnOnce(&Solver) -> R,
    ) -> R {
        let hook = self.resources.hook.map(|hook| move |progress| hook(of_job(progress)));
        ask(&hook.iter().fold(self.clone(), |solver, hook| solver.watch(hook)))
    }

    /// Given `moduli`, the census may give its total modulo their product.
    pub(super) fn with_census<R>(
        &self,
        measure: Measure,
        moduli: &[u32],
        ask: impl FnOnce(&dyn Census) -> Result<R>,
    ) -> Result<R> {
        let Self { maze, question, detours, .. } = *self;
        let resources = &self.resources.for_new_job();
        if detours.is_some() || Acyclic::applies(question) {
            return ask(&Acyclic::new(maze, question, measure, moduli, resources).over(detours));
        }
        let reduction = Reduction::new(maze, question, measure, resources)?;
        resources.hold(PROCESS_BYTES + reduction.held_bytes());
        ask(&reduction.census(&Engine::new(measure, moduli, resources)))
    }
}
