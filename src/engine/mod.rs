//! Counts the paths of a core without listing any.
//!
//! ```text
//! core ──plan──▶ tree of regions ──compile──▶ schedule ──tables──▶ residues ──numbers──▶ tally
//! ```

mod compile;
mod cost;
mod guides;
mod job;
mod numbers;
mod patterns;
mod plan;
mod shape;
mod survey;
mod tables;

pub(crate) use guides::Scores;
pub(crate) use numbers::{MODULUS_LIMIT, primes};

use crate::census::{
    Core, CoreCensus, Derivatives, Edge, Forecast, Measure, Rank, Tally, Trail, Unfold,
};
use crate::error::{Error, Result};
use crate::resources::Resources;
use job::{Job, Preparer};
use numbers::Digit;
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

    /// Announces a job for each core, if they all fit. One with no path may give `None`.
    fn prepare<'c>(&self, cores: &'c [Core], goal: Goal) -> Result<Vec<Option<Job<'c>>>> {
        let Self { preparer, resources } = self;
        let jobs = resources.with_threads_that_fit(|| {
            let jobs = resources
                .prelude(|| preparer.for_each(cores, goal, |core| preparer.job(core, goal)))?;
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
        work: impl Fn(usize, &Job) -> Result<R> + Send + Sync,
    ) -> Result<Vec<Option<R>>> {
        let (Self { preparer, resources }, jobs) = (self, self.prepare(cores, goal)?);
        let (most_bytes, seconds) = needs(&jobs);
        let threads = resources.threads_for(seconds);
        let at_once = threads > 1
            && most_bytes - preparer.least_bytes() < SMALL_TASKS
            && resources.fits(most_bytes + SMALL_TASKS * threads as f64);
        resources.map(jobs.into_iter().enumerate().collect(), at_once, |(index, job)| {
            job.map(|job| work(index, &job)).transpose()
        })
    }

    fn derivatives_of(&self, job: &Job) -> Result<Derivatives> {
        let (Job { core, coding, .. }, resources) = (job, self.resources);
        let digits = self.preparer.task(job).derivatives(&job.passes)?;
        let decode = |(number, digits): (usize, Vec<Digit>)| {
            resources.check()?;
            let least_moves = |edge: &Edge| edge.ways.terms().first().map(|term| term.0);
            let Some(moves) = core.edges.get(number).map_or(Some(0), least_moves) else {
                return Ok(Some(Tally::default()));
            };
            // Times any of an edge's ways, its derivative has only lengths that paths have.
            let lacking = moves.saturating_sub(job.shortest).next_multiple_of(coding.stride);
            let shortest = job.shortest + lacking - moves;
            (!digits.is_empty()).then(|| coding.decode_part(&digits, shortest, moves)).transpose()
        };
        let worth_threads = digits.len() * coding.lanes() > 10_000;
        let mut edges =
            resources.map(digits.into_iter().enumerate().collect(), worth_threads, decode)?;
        let tolls = (0..).zip(edges.split_off(core.edges.len()));
        let bypasses = tolls.filter_map(|(vertex, toll)| Some((vertex, toll?))).collect();
        Ok(Derivatives { edges, bypasses })
    }
}

/// The bytes of the largest, and the seconds of all.
fn needs(jobs: &[Option<Job>]) -> (f64, f64) {
    let passes = jobs.iter().flatten().map(|job| &job.passes);
    passes.fold((0.0, 0.0), |(bytes, seconds), it| (it.bytes.max(bytes), seconds + it.seconds))
}

impl CoreCensus for Engine<'_> {
    fn totals(&self, cores: &[Core]) -> Result<Vec<Tally>> {
        let total = |_, job: &Job| {
            let digits = self.preparer.task(job).total(&job.passes, &|_, _| ())?;
            job.coding.decode(&digits, job.shortest)
        };
        Ok(self
            .run(cores, Goal::Total, total)?
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect())
    }

    fn derivatives(&self, cores: &[Core]) -> Result<Vec<Derivatives>> {
        let found = self.run(cores, Goal::Derivatives, |_, job| self.derivatives_of(job))?;
        let of_no_path = |core: &Core| Derivatives {
            edges: vec![Some(Tally::default()); core.edges.len()],
            bypasses: Vec::new(),
        };
        Ok(found
            .into_iter()
            .zip(cores)
            .map(|(it, core)| it.unwrap_or_else(|| of_no_path(core)))
            .collect())
    }

    fn prepare_to_pick(&self, cores: &[Core]) -> Result<()> {
        let Self { preparer, resources } = self;
        let plan = || preparer.for_each(cores, Goal::Total, |core| preparer.plan_ahead(core));
        resources.with_threads_that_fit(plan).map(drop)
    }

    fn pick(
        &self,
        cores: &[Core],
        ranks: Vec<Vec<Rank>>,
        unfold: Unfold,
    ) -> Result<Vec<Vec<Trail>>> {
        let goal = Goal::Pick { paths: ranks.first().map_or(0, Vec::len) };
        let trails = self.run(cores, goal, |core, job| {
            self.preparer.task(job).pick(&job.passes, &ranks[core], |routes| unfold(core, routes))
        })?;
        Ok(trails.into_iter().map(|trails| trails.expect("a core with ranks has paths")).collect())
    }

    fn forecast(&self, cores: &[Core]) -> Result<Forecast> {
        let of_core = |core: &Core| {
            let Job { schedule, passes, .. } = self.preparer.unsurveyed_job(core)?;
            let running = self.resources.shared_seconds(passes.seconds);
            Ok(Forecast {
                width: schedule.width(),
                seconds: schedule.effort.seconds + running,
                bytes: passes.bytes,
                passes: passes.count,
                ..Forecast::default()
            })
        };
        let both = |all: Forecast, one: Forecast| Forecast {
            width: all.width.max(one.width),
            seconds: all.seconds + one.seconds,
            bytes: all.bytes.max(one.bytes),
            passes: all.passes.max(one.passes),
            ..all
        };
        let resources = self.resources;
        let mut with_all_threads = None;
        let outcome = resources.with_threads_that_fit(|| {
            let forecasts = self.preparer.for_each(cores, Goal::Total, of_core)?;
            let all = forecasts.into_iter().fold(Forecast::default(), both);
            let forecast = Forecast { bytes: all.bytes - resources.held(), ..all };
            with_all_threads.get_or_insert(forecast);
            resources.afford(all.bytes).map(|()| Forecast { fits: true, ..forecast })
        });
        match outcome {
            Err(Error::OverBudget { needed, .. }) => Ok(with_all_threads.unwrap_or(Forecast {
                width: cost::MAX_WIDTH,
                seconds: f64::INFINITY,
                bytes: needed,
                ..Forecast::default()
            })),
            outcome => outcome,
        }
    }
}
