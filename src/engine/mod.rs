//! Counts the paths of a core without listing any.
//!
//! ```text
//! core ──plan──▶ tree of regions ──compile──▶ schedule ──tables──▶ residues ──numbers──▶ tally
//! ```

mod compile;
mod cost;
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

use crate::census::{Core, CoreCensus, Derivatives, Forecast, Measure, Rank, Tally};
use crate::error::{Error, Result};
use crate::model::Cell;
use crate::resources::Resources;
use compile::{Purpose, Schedule};
use numbers::{Coding, Digit};
use plan::{Graph, Plan};
use tables::{Passes, Task, Workshop};

/// A path has at most three ways to go on at each move, and four at the first.
const BITS_PER_MOVE: f64 = 1.585;
/// A pass back over the tables is worth as much planning as so many totals.
const RETRACE_REPEATS: f64 = 3.0;
/// A lane's root of unity and its total, on the way to a tally.
const BYTES_PER_LANE: f64 = 32.0;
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Total,
    Derivatives,
    Pick,
}

/// A core that is ready to run.
struct Job<'a> {
    core: &'a Core,
    schedule: Schedule,
    /// `None` if it has turned out that there is no path.
    coding: Option<Coding>,
    /// No path of the core has fewer moves.
    shortest: usize,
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

    /// The plan will be run about so many times.
    fn plan<'c>(&self, core: &'c Core, repeats: f64) -> Result<(Graph<'c>, Plan)> {
        if plan::has_too_wide_a_square(core) {
            return Err(self.out_of_reach());
        }
        let resources = self.workshop.resources;
        resources.afford(resources.held() + plan::MOST_BYTES_PER_LEAF * core.edges.len() as f64)?;
        let (lanes, faces) =
            (self.lanes_per_residue(core), core.edges.len() - core.vertices.len() + 1);
        let (fixed_lanes, repeats) = match self.measure {
            Measure::UpTo(_) => (lanes * cost::planes(faces as f64) as f64, repeats),
            _ => (0.0, repeats * lanes),
        };
        let graph = Graph::new(core, fixed_lanes as f32);
        if let Some(plan) = self.plans().get(&core.entrance()).cloned() {
            return Ok((graph, plan));
        }
        let plan = plan::plan(&graph, repeats, resources)?;
        Ok((graph, plan.ok_or_else(|| self.out_of_reach())?))
    }

    fn plans(&self) -> MutexGuard<'_, FxHashMap<Cell, Plan>> {
        self.plans.lock().expect("no holder panics")
    }

    /// Fails at once if even the least coding would not fit.
    fn schedule_for_retrace(&self, graph: &Graph, plan: Plan, goal: Goal) -> Result<Schedule> {
        let is_heat = self.measure == Measure::Count && goal == Goal::Derivatives;
        let (plan, purpose) =
            (plan.ending_at_pendant(graph), if is_heat { Purpose::Heat } else { Purpose::Retrace });
        let schedule = Schedule::new(graph, &plan, purpose, self.lanes_per_residue(graph.core));
        let least = Coding::new(Measure::Count, schedule.closing.bits, &[]);
        self.task(graph.core, &schedule, &least).afford_retrace(goal == Goal::Pick)?;
        Ok(schedule)
    }

    fn schedule_for_total(&self, graph: &Graph, plan: &Plan) -> Schedule {
        let purpose =
            if self.measure == Measure::Count { Purpose::Count } else { Purpose::Lengths };
        Schedule::new(graph, plan, purpose, self.lanes_per_residue(graph.core))
    }

    fn out_of_reach(&self) -> Error {
        Error::TooWide { needed: f64::INFINITY, budget: self.workshop.resources.budget() }
    }

    fn lanes_per_residue(&self, core: &Core) -> f64 {
        match self.measure {
            Measure::Count => 1.0,
            Measure::Shortest | Measure::Longest => 2.0,
            Measure::UpTo(_) => longest_conceivable(core) as f64 / 2.0,
        }
    }

    fn job<'c>(&self, core: &'c Core, goal: Goal) -> Result<Job<'c>> {
        let (graph, plan) =
            self.plan(core, if goal == Goal::Total { 1.0 } else { RETRACE_REPEATS })?;
        let forward = self.schedule_for_total(&graph, &plan);
        let backward = (goal != Goal::Total)
            .then(|| self.schedule_for_retrace(&graph, plan, goal))
            .transpose()?;
        let (coding, shortest) = match (self.measure, goal) {
            (Measure::UpTo(most), _) => self.survey(core, &forward, most, goal)?,
            // Each residue costs this pass several times the count, which tells how many it needs.
            (Measure::Count, Goal::Derivatives) => {
                (Some(Coding::new(self.measure, self.bits(core, &forward)?, &[])), 0)
            }
            _ => (Some(Coding::new(self.measure, forward.closing.bits, self.moduli)), 0),
        };
        Ok(Job { core, schedule: backward.unwrap_or(forward), coding, shortest })
    }

    /// A total under another measure than the engine's own.
    fn probe(
        &self,
        core: &Core,
        schedule: &Schedule,
        measure: Measure,
        moduli: &[u32],
    ) -> Result<Tally> {
        let coding = Coding::new(measure, schedule.closing.bits, moduli);
        let task = self.task(core, schedule, &coding);
        let passes = task.passes();
        self.workshop.resources.afford(passes.bytes)?;
        self.workshop.resources.expect_shared(passes.seconds);
        coding.decode(&task.total(&passes)?, 0)
    }

    /// The length of the core's count; only a bound where residues are asked for or it is short.
    fn bits(&self, core: &Core, schedule: &Schedule) -> Result<f64> {
        if !self.moduli.is_empty() || cost::planes(schedule.closing.bits) == 1 {
            return Ok(schedule.closing.bits);
        }
        Ok(cost::bits(&self.probe(core, schedule, Measure::Count, &[])?))
    }

    /// Counts by length take a lane for each length and prime. A few quick passes first find how
    /// many of both there must be.
    fn survey(
        &self,
        core: &Core,
        schedule: &Schedule,
        most: usize,
        goal: Goal,
    ) -> Result<(Option<Coding>, usize)> {
        let best = |measure| {
            Ok(self.probe(core, schedule, measure, &[3])?.terms().first().map(|term| term.0))
        };
        let Some(shortest) = best(Measure::Shortest)?.filter(|&shortest| shortest <= most) else {
            return Ok((None, 0));
        };
        let longest = best(Measure::Longest)?.unwrap_or(shortest);
        let bits = self.bits(core, schedule)?;
        // In a grid, all paths between two cells have lengths of one parity. The parts of paths that
        // a pick meets in the tables may have any length.
        let (lengths, stride) = match goal {
            Goal::Pick => (longest + 1, 1),
            Goal::Total | Goal::Derivatives => ((longest - shortest) / 2 + 1, 2),
        };
        Ok((Some(self.by_length(most, bits, lengths, stride)?), shortest))
    }

    fn by_length(&self, most: usize, bits: f64, lengths: usize, stride: usize) -> Result<Coding> {
        let bits = bits.min(BITS_PER_MOVE * most as f64 + 1.0);
        Coding::by_length(self.measure, bits, self.moduli, lengths, stride)
            .ok_or_else(|| self.out_of_reach())
    }

    fn task<'t>(&'t self, core: &'t Core, schedule: &'t Schedule, coding: &'t Coding) -> Task<'t> {
        let other_edges = self.planned_edges.load(Relaxed).saturating_sub(core.edges.len());
        let plans = schedule.effort.bytes + plan::BYTES_PER_LEAF * other_edges as f64;
        let held = self.workshop.resources.held() + plans + BYTES_PER_LANE * coding.lanes() as f64;
        Task { workshop: &self.workshop, core, schedule, coding, held }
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
}

impl CoreCensus for Engine<'_> {
    fn totals(&self, cores: &[Core]) -> Result<Vec<Tally>> {
        let resources = self.workshop.resources;
        let jobs = self.for_each(cores, |core| {
            let job = self.job(core, Goal::Total)?;
            let passes =
                job.coding.as_ref().map(|coding| self.task(core, &job.schedule, coding).passes());
            Ok((job, passes))
        })?;
        let all = || jobs.iter().filter_map(|job| job.1.as_ref());
        let most_bytes = all().map(|passes| passes.bytes).fold(0.0, f64::max);
        resources.afford(most_bytes)?;
        let seconds = all().map(|passes| passes.seconds).sum();
        resources.expect_shared(seconds);
        let threads = resources.threads_for(seconds);
        let plans = plan::BYTES_PER_LEAF * self.planned_edges.load(Relaxed) as f64;
        let at_once = threads > 1
            && most_bytes - resources.held() - plans < SMALL_TASKS
            && resources.fits(most_bytes + SMALL_TASKS * threads as f64);
        resources.map(jobs, at_once, |(job, passes): (Job, Option<Passes>)| {
            let Some((coding, passes)) = job.coding.zip(passes) else {
                return Ok(Tally::default());
            };
            coding
                .decode(&self.task(job.core, &job.schedule, &coding).total(&passes)?, job.shortest)
        })
    }

    fn derivatives(&self, core: &Core) -> Result<Derivatives> {
        let job = self.job(core, Goal::Derivatives)?;
        let Some(coding) = &job.coding else {
            return Ok(Derivatives {
                edges: vec![Some(Tally::default()); core.edges.len()],
                bypasses: Vec::new(),
            });
        };
        let digits = self.task(core, &job.schedule, coding).derivatives()?;
        let decode = |(number, digits): (usize, Vec<Digit>)| {
            self.workshop.resources.check()?;
            // Times any of an edge's ways, its derivative has only lengths that paths have.
            let moves = core
                .edges
                .get(number)
                .map_or(Some(0), |edge| edge.ways.terms().first().map(|term| term.0));
            let Some(moves) = moves else { return Ok(Some(Tally::default())) };
            let shortest = job.shortest.checked_sub(moves).unwrap_or((job.shortest + moves) % 2);
            (!digits.is_empty()).then(|| coding.decode(&digits, shortest)).transpose()
        };
        let worth_threads = digits.len() * coding.lanes() > 10_000;
        let mut edges = self.workshop.resources.map(
            digits.into_iter().enumerate().collect(),
            worth_threads,
            decode,
        )?;
        let tolls = (0..).zip(edges.split_off(core.edges.len()));
        Ok(Derivatives {
            edges,
            bypasses: tolls.filter_map(|(vertex, toll)| Some((vertex, toll?))).collect(),
        })
    }

    fn prepare_to_pick(&self, cores: &[Core]) -> Result<()> {
        let prepare = |core: &Core| {
            let (graph, plan) = self.plan(core, RETRACE_REPEATS)?;
            self.plans().insert(core.entrance(), plan.clone());
            self.schedule_for_retrace(&graph, plan, Goal::Pick).map(drop)
        };
        self.for_each(cores, prepare).map(drop)
    }

    fn pick(&self, core: &Core, ranks: Vec<Rank>) -> Result<Vec<Vec<(u32, Rank)>>> {
        let job = self.job(core, Goal::Pick)?;
        let coding = job.coding.expect("a core with ranks has paths");
        self.task(core, &job.schedule, &coding).pick(ranks)
    }

    fn forecast(&self, cores: &[Core]) -> Result<Forecast> {
        let of_core = |core: &Core| {
            let (graph, plan) = self.plan(core, 1.0)?;
            let schedule = self.schedule_for_total(&graph, &plan);
            let bits = schedule.closing.bits;
            let coding = match self.measure {
                Measure::UpTo(most) => {
                    self.by_length(most, bits, longest_conceivable(core) / 2 + 1, 2)?
                }
                measure => Coding::new(measure, bits, self.moduli),
            };
            let Passes { lanes, bytes, seconds } = self.task(core, &schedule, &coding).passes();
            let seconds = schedule.effort.seconds + self.workshop.resources.shared_seconds(seconds);
            Ok(Forecast {
                width: schedule.width(),
                seconds,
                bytes,
                passes: lanes.len(),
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

/// No path leaves a vertex by a longer way than the longest there.
fn longest_conceivable(core: &Core) -> usize {
    let longest =
        |&edge: &u32| core.edges[edge as usize].ways.terms().last().map_or(0, |term| term.0);
    core.vertices.iter().filter_map(|vertex| vertex.edges.iter().map(longest).max()).sum()
}
