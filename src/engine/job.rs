//! Prepares a core: its plan, its schedule, the coding of its numbers and its passes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::compile::{Purpose, Schedule};
use super::cost;
use super::numbers::{Coding, Size, Wanted};
use super::plan::{self, Graph, Plan, Tariff};
use super::tables::{Goal, Passes, Task, Workshop};
use crate::census::{Core, Leeway, Measure, Reach, TRIMMED_SPAN};
use crate::error::{Error, Result};
use crate::model::Cell;
use crate::resources::Resources;

/// A lane's root of unity and its total, on the way to a tally.
pub(super) const BYTES_PER_LANE: f64 = 32.0;

/// Besides their span, trimmed tables cost this share of what whole ones do.
const UNTRIMMED_SHARE: f64 = 0.06;

/// No core with fewer edges has large tables.
const FEW_EDGES: usize = 200;

/// A core that is ready to run.
pub(super) struct Job<'a> {
    pub(super) core: &'a Core,
    pub(super) schedule: Schedule,
    pub(super) coding: Coding,
    /// For a pick by length, the codings of the tables.
    pub(super) rungs: Vec<Coding>,
    pub(super) passes: Passes,
    /// No path that its tables keep has fewer moves.
    pub(super) shortest: usize,
}

pub(super) struct Preparer<'a> {
    pub(super) measure: Measure,
    pub(super) leeway: Leeway,
    pub(super) moduli: &'a [u32],
    pub(super) workshop: Workshop<'a>,
    /// By the cell of each core's first end, for jobs that are prepared again.
    plans: Mutex<FxHashMap<Cell, (Goal, Arc<Plan>)>>,
    /// The edges of all the cores whose plans are held at once.
    planned_edges: AtomicUsize,
}

impl<'a> Preparer<'a> {
    pub(super) fn new(measure: Measure, moduli: &'a [u32], resources: &'a Resources<'a>) -> Self {
        let (plans, planned_edges) = Default::default();
        let leeway = Leeway::new(Reach::ANY, Reach::ANY);
        Self { measure, leeway, moduli, workshop: Workshop::new(resources), plans, planned_edges }
    }

    /// Prepares cores side by side, unless that takes probes of large tables.
    pub(super) fn for_each<'c, R: Send>(
        &self,
        cores: &'c [Core],
        goal: Goal,
        work: impl Fn(usize, &'c Core) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        let resources = self.workshop.resources;
        let edges: usize = cores.iter().map(|core| core.edges.len()).sum();
        self.planned_edges.store(edges, Relaxed);
        resources.afford(self.least_bytes())?;
        let is_light =
            !self.needs_probes(goal) || cores.iter().all(|core| core.edges.len() < FEW_EDGES);
        let fits = || resources.fits(resources.held() + plan::MOST_BYTES_PER_LEAF * edges as f64);
        let at_once = edges > 500 && is_light && fits();
        resources.map(cores.iter().enumerate().collect(), at_once, |(index, core)| {
            resources.check()?;
            work(index, core)
        })
    }

    /// What earlier stages hold, and the plans of all cores.
    pub(super) fn least_bytes(&self) -> f64 {
        let edges = self.planned_edges.load(Relaxed);
        self.workshop.resources.held() + plan::BYTES_PER_LEAF * edges as f64
    }

    /// `None` if it turns out that there is no path. Counts by length and picks heed what is
    /// `wanted`. Numbers that overflow their coding are of parts that no wanted path has.
    pub(super) fn job<'c>(
        &self,
        core: &'c Core,
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Job<'c>>> {
        let (graph, plan) = self.plan(core, goal)?;
        let schedule = self.schedule(&graph, &plan, goal)?;
        let coding = match self.measure {
            _ if let Goal::Draw { .. } | Goal::Odds = goal => Coding::of_odds(),
            Measure::UpTo(_) => {
                drop(graph);
                return self.job_by_length((core, schedule), goal, wanted);
            }
            // Each residue costs this pass several times the count, which tells how many it needs.
            _ if self.needs_probes(goal) => {
                let total = self.schedule(&graph, &plan, Goal::Total)?;
                drop(graph);
                Coding::new(self.measure, self.size(core, &total)?.bits(), &[])
            }
            _ => Coding::new(self.measure, schedule.closing.bits.min(wanted.bits), self.moduli),
        };
        let passes = self.passes(goal, core, &schedule, &coding);
        Ok(Some(Job { core, schedule, coding, rungs: Vec::new(), passes, shortest: 0 }))
    }

    /// As the job for a total would be at the worst, found without running anything.
    pub(super) fn unsurveyed_job<'c>(&self, core: &'c Core) -> Result<Job<'c>> {
        let (graph, plan) = self.plan(core, Goal::Total)?;
        let schedule = self.schedule(&graph, &plan, Goal::Total)?;
        let (bits, stride) = (schedule.closing.bits, core.length_stride());
        let coding = match self.measure {
            Measure::UpTo(most) => {
                let lengths = core.length_bound() / stride + 1;
                let (wanted, size) = (Wanted::new(core, most), Size::Bits(bits));
                Coding::by_length(wanted, size, self.moduli, lengths, stride)
                    .ok_or_else(|| self.out_of_reach())?
            }
            measure => Coding::new(measure, bits, self.moduli),
        };
        let passes = self.passes(Goal::Total, core, &schedule, &coding);
        Ok(Job { core, schedule, coding, rungs: Vec::new(), passes, shortest: 0 })
    }

    /// Keeps the plan for the total that comes first.
    pub(super) fn plan_ahead(&self, core: &Core, goal: Goal) -> Result<()> {
        let (graph, plan) = self.plan(core, goal)?;
        self.schedule(&graph, &plan, goal).map(drop)
    }

    /// Once jobs are final. Plans that were made ahead serve a total and its sequel, and that for
    /// a draw the next.
    pub(super) fn forget_plans(&self) {
        self.plans().retain(|_, plan| {
            matches!(plan.0, Goal::Pick { .. } | Goal::Draw { .. } | Goal::Completions)
        });
    }

    pub(super) fn task<'t>(&'t self, job: &'t Job) -> Task<'t> {
        Task {
            workshop: &self.workshop,
            core: job.core,
            schedule: &job.schedule,
            coding: &job.coding,
            rungs: &job.rungs,
        }
    }

    fn plan<'c>(&self, core: &'c Core, goal: Goal) -> Result<(Graph<'c>, Arc<Plan>)> {
        if plan::has_too_wide_a_square(core) {
            return Err(self.out_of_reach());
        }
        let resources = self.workshop.resources;
        resources.afford(resources.held() + plan::MOST_BYTES_PER_LEAF * core.edges.len() as f64)?;
        let graph = Graph::new(core, self.tariff(core, goal));
        let known = self.plans().get(&core.entrance()).cloned();
        let (made_for, plan) = match known {
            Some(known) => known,
            None => {
                let plan = plan::plan(&graph, resources)?.ok_or_else(|| self.out_of_reach())?;
                let made = (goal, Arc::new(plan));
                self.plans().insert(core.entrance(), made.clone());
                made
            }
        };
        let plan = if made_for == Goal::Total { self.suit_budget(&graph, plan)? } else { plan };
        Ok((graph, plan))
    }

    fn tariff(&self, core: &Core, goal: Goal) -> Tariff {
        let faces = (core.edges.len() - core.vertices.len() + 1) as f64;
        let bits = faces + core.edges.iter().map(|edge| cost::bits(&edge.ways)).sum::<f64>();
        let primes = Wanted::new(core, self.measure.most()).primes(bits);
        let lanes = self.lanes_per_residue(core);
        let given = Some(self.moduli.len()).filter(|given| (1..=primes).contains(given));
        let tariff = match (self.measure, goal, given) {
            (Measure::UpTo(_), ..) | (_, Goal::Completions, _) => {
                Tariff::of_lengths(primes, lanes, bits)
            }
            (_, Goal::Total, None) => Tariff::of_counts(),
            (_, Goal::Total, Some(given)) => Tariff::of_fixed(given as f64),
            // On the way back, every table has all lanes.
            (_, Goal::Derivatives, _) => Tariff::of_fixed(primes as f64),
            (_, Goal::Guide { .. }, _) => Tariff::of_fixed(1.0),
            (_, Goal::Pick { .. }, _) => Tariff::of_picks(),
            (_, Goal::Draw { .. } | Goal::Odds, _) => {
                Tariff::of_fixed(cost::LANES_LIKE_ODDS as f64)
            }
        };
        let tariff = if self.measure.is_best() { tariff.times(lanes) } else { tariff };
        if goal == Goal::Total { tariff } else { tariff.with_a_pass_back() }
    }

    /// Ends that are tied save digits but cost memory, so a tight budget may do better without.
    fn suit_budget(&self, graph: &Graph, plan: Arc<Plan>) -> Result<Arc<Plan>> {
        let Some(untied) = plan.untied(graph) else { return Ok(plan) };
        let measure = self.measure.of_one_term();
        let price = |plan: &Plan| {
            let schedule = self.schedule(graph, plan, Goal::Total)?;
            let coding = Coding::new(measure, schedule.closing.bits, self.moduli);
            let passes = self.passes(Goal::Total, graph.core, &schedule, &coding);
            let fits = self.workshop.resources.fits(passes.bytes);
            Ok((if fits { 0.0 } else { passes.bytes }, passes.seconds))
        };
        Ok(if price(&untied)? < price(&plan)? { untied.into() } else { plan })
    }

    /// A pass back comes after a total, so this fails at once if even its least coding cannot fit.
    fn schedule(&self, graph: &Graph, plan: &Plan, goal: Goal) -> Result<Schedule> {
        let purpose = match (goal, self.measure) {
            (Goal::Total, Measure::Count) => Purpose::Count,
            (Goal::Total, _) => Purpose::Lengths,
            (Goal::Derivatives, Measure::Count) => Purpose::Heat,
            (Goal::Derivatives, _) => Purpose::Derivatives,
            (Goal::Odds, _) => Purpose::Odds,
            (Goal::Completions, _) => Purpose::Completions,
            (Goal::Guide { .. }, _) => Purpose::Guide,
            (Goal::Pick { .. }, _) => Purpose::Pick,
            (Goal::Draw { .. }, _) => Purpose::Draw,
        };
        let schedule = Schedule::new(graph, plan, purpose, self.lanes_per_residue(graph.core));
        if !matches!(goal, Goal::Total | Goal::Draw { .. } | Goal::Odds) {
            let least = Coding::new(self.measure.of_one_term(), schedule.closing.bits, &[]);
            self.workshop
                .resources
                .afford(self.passes(goal, graph.core, &schedule, &least).bytes)?;
        }
        Ok(schedule)
    }

    pub(super) fn passes(
        &self,
        goal: Goal,
        core: &Core,
        schedule: &Schedule,
        coding: &Coding,
    ) -> Passes {
        let resources = self.workshop.resources;
        let other_edges = self.planned_edges.load(Relaxed).saturating_sub(core.edges.len());
        let plans = schedule.effort.bytes + plan::BYTES_PER_LEAF * other_edges as f64;
        let decoding =
            coding.decoding_bytes(if let Goal::Pick { .. } = goal { usize::MAX } else { 1 });
        let held = resources.held() + plans + decoding + BYTES_PER_LANE * coding.lanes() as f64;
        Passes::new(goal, (core, schedule, coding), resources, held)
    }

    fn needs_probes(&self, goal: Goal) -> bool {
        matches!(self.measure, Measure::UpTo(_)) || goal == Goal::Derivatives
    }

    fn plans(&self) -> MutexGuard<'_, FxHashMap<Cell, (Goal, Arc<Plan>)>> {
        self.plans.lock().expect("no holder panics")
    }

    fn lanes_per_residue(&self, core: &Core) -> f64 {
        match self.measure {
            Measure::Count => 1.0,
            Measure::Shortest | Measure::Longest => 2.0,
            Measure::UpTo(_) => {
                let (leeway, bound) =
                    (self.leeway.excess.min(self.leeway.deficit), core.length_bound() as f64);
                let trimmed = TRIMMED_SPAN * leeway as f64 + UNTRIMMED_SHARE * bound;
                trimmed.min(bound) / core.length_stride() as f64
            }
        }
    }

    pub(super) fn out_of_reach(&self) -> Error {
        Error::OverBudget { needed: f64::INFINITY, budget: self.workshop.resources.budget() }
    }
}
