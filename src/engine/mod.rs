//! Counts the paths of a core without listing any.
//!
//! ```text
//! core ──plan──▶ tree of regions ──compile──▶ schedule ──tables──▶ residues ──numbers──▶ tally
//! ```

mod census;
mod compile;
mod cost;
mod guides;
mod job;
mod ladder;
mod numbers;
mod patterns;
mod plan;
mod shape;
mod survey;
mod tables;

pub(crate) use guides::Scores;
pub(crate) use numbers::{MODULUS_LIMIT, primes};

use crate::census::{Core, Leeway, Measure};
use crate::error::Result;
use crate::resources::Resources;
use job::{Job, Preparer};
use numbers::Wanted;
use tables::Goal;

/// Cores that together need more bytes than this are counted one after the other.
const SMALL_TASKS: f64 = 2e7;

pub(crate) struct Engine<'a> {
    preparer: Preparer<'a>,
    resources: &'a Resources<'a>,
}

impl<'a> Engine<'a> {
    /// If there are `moduli`, totals may be right only modulo their product. They must be odd and
    /// below [`MODULUS_LIMIT`], and prime unless there is just one.
    pub(crate) fn new(measure: Measure, moduli: &'a [u32], resources: &'a Resources<'a>) -> Self {
        Self { preparer: Preparer::new(measure, moduli, resources), resources }
    }

    /// Its counts by length may then lack the paths beyond that `leeway`.
    pub(crate) fn within(mut self, leeway: Leeway) -> Self {
        self.preparer.leeway = leeway;
        self
    }

    /// Announces a job for each core, if they all fit. One with no path may give `None`. Unless less
    /// is `wanted` of each, they keep all that the measure does.
    fn prepare<'c>(
        &self,
        cores: &'c [Core],
        goal: Goal,
        wanted: &[Wanted],
    ) -> Result<Vec<Option<Job<'c>>>> {
        let Self { preparer, resources } = self;
        let job = |index: usize, core| {
            let all = || Wanted::new(core, preparer.measure.most());
            preparer.job(core, goal, wanted.get(index).copied().unwrap_or_else(all))
        };
        let jobs = resources.with_threads_that_fit(|| {
            let jobs = resources.prelude(|| preparer.for_each(cores, goal, job))?;
            resources.afford(needs(&jobs).0).map(|()| jobs)
        });
        preparer.forget_plans();
        let jobs = jobs?;
        resources.expect_shared(needs(&jobs).1);
        Ok(jobs)
    }

    /// Runs each core's job, with its index.
    fn run<R: Send>(
        &self,
        cores: &[Core],
        goal: Goal,
        wanted: &[Wanted],
        work: impl Fn(usize, &Job) -> Result<R> + Send + Sync,
    ) -> Result<Vec<Option<R>>> {
        let (Self { preparer, resources }, jobs) = (self, self.prepare(cores, goal, wanted)?);
        let (most_bytes, seconds) = needs(&jobs);
        let threads = resources.threads_for(seconds);
        let at_once = threads > 1
            && most_bytes - preparer.least_bytes() < SMALL_TASKS
            && resources.fits(most_bytes + SMALL_TASKS * threads as f64);
        resources.map(jobs.into_iter().enumerate().collect(), at_once, |(index, job)| {
            job.map(|job| work(index, &job)).transpose()
        })
    }
}

/// The bytes of the largest, and the seconds of all.
fn needs(jobs: &[Option<Job>]) -> (f64, f64) {
    let passes = jobs.iter().flatten().map(|job| &job.passes);
    passes.fold((0.0, 0.0), |(bytes, seconds), it| (it.bytes.max(bytes), seconds + it.seconds))
}
