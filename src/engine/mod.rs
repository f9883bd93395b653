//! Counts the paths of a core without listing any.
//!
//! ```text
//! core ──plan──▶ tree of regions ──compile──▶ schedule ──tables──▶ residues ──numbers──▶ tally
//! ```

mod compile;
mod cost;
mod job;
mod numbers;
mod patterns;
mod plan;
mod shape;
mod tables;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use fearless_simd::Level;
use rustc_hash::FxHashMap;

pub(crate) use numbers::{MODULUS_LIMIT, primes};

use crate::census::{
    Core, CoreCensus, Derivatives, Edge, Forecast, Measure, Rank, Tally, Trail, Unfold,
};
use crate::error::{Error, Result};
use crate::model::Cell;
use crate::resources::Resources;
use job::Job;
use numbers::Digit;
use plan::Plan;
use tables::{Goal, Workshop};

/// No core with fewer edges has large tables.
const FEW_EDGES: usize = 200;
/// Cores that together need more bytes than this are counted one after the other.
const SMALL_TASKS: f64 = 2e7;

pub(crate) struct Engine<'a> {
    measure: Measure,
    moduli: &'a [u32],
    workshop: Workshop<'a>,
    /// Plans that were made ahead, by the cell of each core's first end.
    plans: Mutex<FxHashMap<Cell, Plan>>,
    /// The edges of all the cores whose plans are held at once.
    planned_edges: AtomicUsize,
}

impl<'a> Engine<'a> {
    /// If there are `moduli`, totals may be right only modulo their product. They must be odd and
    /// below [`MODULUS_LIMIT`], and prime unless there is just one.
    pub(crate) fn new(
        measure: Measure,
        moduli: &'a [u32],
        resources: &'a Resources<'a>,
        level: Level,
    ) -> Self {
        let (plans, planned_edges) = Default::default();
        Self { measure, moduli, workshop: Workshop::new(resources, level), plans, planned_edges }
    }

    fn plans(&self) -> MutexGuard<'_, FxHashMap<Cell, Plan>> {
        self.plans.lock().expect("no holder panics")
    }

    /// Plans cores side by side, unless that takes surveys of large tables.
    fn for_each<'c, R: Send>(
        &self,
        cores: &'c [Core],
        work: impl Fn(&'c Core) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        let resources = self.workshop.resources;
        let edges: usize = cores.iter().map(|core| core.edges.len()).sum();
        self.planned_edges.store(edges, Relaxed);
        resources.afford(resources.held() + plan::BYTES_PER_LEAF * edges as f64)?;
        let is_light = !matches!(self.measure, Measure::UpTo(_))
            || cores.iter().all(|core| core.edges.len() < FEW_EDGES);
        let fits = || resources.fits(resources.held() + plan::MOST_BYTES_PER_LEAF * edges as f64);
        resources.map(cores.iter().collect(), edges > 500 && is_light && fits(), |core| {
            resources.check()?;
            work(core)
        })
    }

    /// Prepares all cores, and if they fit runs each by its index. One with no path gives `None`.
    fn run<R: Send>(
        &self,
        cores: &[Core],
        goal: Goal,
        work: impl Fn(usize, &Job) -> Result<R> + Send + Sync,
    ) -> Result<Vec<Option<R>>> {
        let resources = self.workshop.resources;
        let jobs = resources.prelude(|| self.for_each(cores, |core| self.job(core, goal)))?;
        let all = || jobs.iter().flatten().map(|job| &job.passes);
        let most_bytes = all().map(|passes| passes.bytes).fold(0.0, f64::max);
        resources.afford(most_bytes)?;
        let seconds = all().map(|passes| passes.seconds).sum();
        resources.expect_shared(seconds);
        let threads = resources.threads_for(seconds);
        let plans = plan::BYTES_PER_LEAF * self.planned_edges.load(Relaxed) as f64;
        let at_once = threads > 1
            && most_bytes - resources.held() - plans < SMALL_TASKS
            && resources.fits(most_bytes + SMALL_TASKS * threads as f64);
        resources.map(jobs.into_iter().enumerate().collect(), at_once, |(index, job)| {
            job.map(|job| work(index, &job)).transpose()
        })
    }

    fn derivatives_of(&self, job: &Job) -> Result<Derivatives> {
        let (Job { core, coding, .. }, resources) = (job, self.workshop.resources);
        let digits = self.task(job).derivatives(&job.passes)?;
        let decode = |(number, digits): (usize, Vec<Digit>)| {
            resources.check()?;
            let least_moves = |edge: &Edge| edge.ways.terms().first().map(|term| term.0);
            let Some(moves) = core.edges.get(number).map_or(Some(0), least_moves) else {
                return Ok(Some(Tally::default()));
            };
            // Times any of an edge's ways, its derivative has only lengths that paths have.
            let lacking = moves.saturating_sub(job.shortest).next_multiple_of(coding.stride);
            let shortest = job.shortest + lacking - moves;
            (!digits.is_empty()).then(|| coding.decode(&digits, shortest)).transpose()
        };
        let worth_threads = digits.len() * coding.lanes() > 10_000;
        let mut edges =
            resources.map(digits.into_iter().enumerate().collect(), worth_threads, decode)?;
        let tolls = (0..).zip(edges.split_off(core.edges.len()));
        let bypasses = tolls.filter_map(|(vertex, toll)| Some((vertex, toll?))).collect();
        Ok(Derivatives { edges, bypasses })
    }
}

impl CoreCensus for Engine<'_> {
    fn totals(&self, cores: &[Core]) -> Result<Vec<Tally>> {
        let total =
            |_, job: &Job| job.coding.decode(&self.task(job).total(&job.passes)?, job.shortest);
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
        self.for_each(cores, |core| self.plan_ahead(core)).map(drop)
    }

    fn pick(
        &self,
        cores: &[Core],
        ranks: Vec<Vec<Rank>>,
        unfold: Unfold,
    ) -> Result<Vec<Vec<Trail>>> {
        let goal = Goal::Pick { paths: ranks.first().map_or(0, Vec::len) };
        let trails = self.run(cores, goal, |core, job| {
            self.task(job).pick(&job.passes, &ranks[core], |routes| unfold(core, routes))
        })?;
        Ok(trails.into_iter().map(|trails| trails.expect("a core with ranks has paths")).collect())
    }

    fn forecast(&self, cores: &[Core]) -> Result<Forecast> {
        let of_core = |core: &Core| {
            let Job { schedule, passes, .. } = self.unsurveyed_job(core)?;
            let running = self.workshop.resources.shared_seconds(passes.seconds);
            Ok(Forecast {
                width: schedule.width(),
                seconds: schedule.effort.seconds + running,
                bytes: passes.bytes,
                passes: passes.count(),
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
        match self.for_each(cores, of_core) {
            Ok(forecasts) => {
                let all = forecasts.into_iter().fold(Forecast::default(), both);
                let resources = self.workshop.resources;
                Ok(Forecast {
                    bytes: all.bytes - resources.held(),
                    fits: resources.fits(all.bytes),
                    ..all
                })
            }
            Err(Error::TooWide { needed, .. }) => Ok(Forecast {
                width: cost::MAX_WIDTH,
                seconds: f64::INFINITY,
                bytes: needed,
                ..Forecast::default()
            }),
            Err(error) => Err(error),
        }
    }
}
