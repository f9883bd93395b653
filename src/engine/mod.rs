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

use fearless_simd::Level;

pub(crate) use numbers::{MODULUS_LIMIT, primes};

use crate::census::{Core, CoreCensus, Forecast, Measure, Rank, Tally};
use crate::error::{Error, Result};
use crate::resources::Resources;
use compile::{Purpose, Schedule};
use numbers::Coding;
use plan::{Graph, Tree};
use tables::{Passes, Task, Workshop};

/// A path has at most three ways to go on at each move, and four at the first.
const BITS_PER_MOVE: f64 = 1.585;
/// Cores that together need more bytes than this are counted one after the other.
const SMALL_TASKS: f64 = 2e7;

pub(crate) struct Engine<'a> {
    measure: Measure,
    moduli: &'a [u32],
    workshop: Workshop<'a>,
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
        Self { measure, moduli, workshop: Workshop::new(resources, level) }
    }

    fn plan(&self, graph: &Graph, repeats: f64) -> Result<Tree> {
        let resources = self.workshop.resources;
        let tree = plan::plan(graph, repeats * self.lanes_per_residue(graph.core), resources)?;
        tree.ok_or_else(|| self.out_of_reach())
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

    /// With `every_length`, a polynomial may have any exponent up to the longest path's, as those
    /// inside the tables do.
    fn job<'c>(&self, core: &'c Core, purpose: Purpose, every_length: bool) -> Result<Job<'c>> {
        let graph = Graph::new(core);
        let tree = self.plan(&graph, if purpose == Purpose::Total { 1.0 } else { 4.0 })?;
        let lanes = self.lanes_per_residue(core);
        let for_total = || Schedule::new(&graph, &tree, Purpose::Total, lanes);
        let schedule = match purpose {
            Purpose::Total => for_total(),
            Purpose::Retrace => Schedule::new(
                &graph,
                &plan::ending_at_pendant(&graph, tree.clone()),
                purpose,
                lanes,
            ),
        };
        let (coding, shortest) = match (self.measure, purpose) {
            (Measure::UpTo(most), Purpose::Total) => {
                self.survey(core, &schedule, most, every_length)?
            }
            (Measure::UpTo(most), Purpose::Retrace) => {
                self.survey(core, &for_total(), most, every_length)?
            }
            _ => (Some(Coding::new(self.measure, schedule.closing.bits, self.moduli)), 0),
        };
        Ok(Job { core, schedule, coding, shortest })
    }

    /// Counts by length take a lane for each length and prime. A few quick passes first find how
    /// many of both there must be.
    fn survey(
        &self,
        core: &Core,
        schedule: &Schedule,
        most: usize,
        every_length: bool,
    ) -> Result<(Option<Coding>, usize)> {
        let total = |measure, moduli: &[u32]| {
            let coding = Coding::new(measure, schedule.closing.bits, moduli);
            let task = self.task(core, schedule, &coding);
            let passes = task.passes();
            self.workshop.resources.afford(passes.bytes)?;
            self.workshop.resources.expect_shared(passes.seconds);
            coding.decode(&task.total(&passes)?, 0)
        };
        let best = |measure| Ok(total(measure, &[3])?.terms().first().map(|term| term.0));
        let Some(shortest) = best(Measure::Shortest)?.filter(|&shortest| shortest <= most) else {
            return Ok((None, 0));
        };
        let longest = best(Measure::Longest)?.unwrap_or(shortest);
        let bits = match self.moduli {
            [] => cost::bits(&total(Measure::Count, &[])?),
            _ => schedule.closing.bits,
        };
        // In a grid, all paths between two cells have lengths of the same parity.
        let (lengths, stride) =
            if every_length { (longest + 1, 1) } else { ((longest - shortest) / 2 + 1, 2) };
        Ok((Some(self.by_length(most, bits, lengths, stride)?), shortest))
    }

    fn by_length(&self, most: usize, bits: f64, lengths: usize, stride: usize) -> Result<Coding> {
        let bits = bits.min(BITS_PER_MOVE * most as f64 + 1.0);
        Coding::by_length(self.measure, bits, self.moduli, lengths, stride)
            .ok_or_else(|| self.out_of_reach())
    }

    fn task<'t>(&'t self, core: &'t Core, schedule: &'t Schedule, coding: &'t Coding) -> Task<'t> {
        let held = self.workshop.resources.held() + plan::BYTES_PER_LEAF * core.edges.len() as f64;
        Task { workshop: &self.workshop, core, schedule, coding, held }
    }

    fn for_each<T: Send, R: Send>(
        &self,
        cores: &[Core],
        items: Vec<T>,
        work: impl Fn(T) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        let (resources, edges) =
            (self.workshop.resources, cores.iter().map(|core| core.edges.len()).sum::<usize>());
        resources.afford(resources.held() + plan::BYTES_PER_LEAF * edges as f64)?;
        resources.map(items, edges > 500, work)
    }
}

impl CoreCensus for Engine<'_> {
    fn totals(&self, cores: &[Core]) -> Result<Vec<Tally>> {
        let resources = self.workshop.resources;
        let jobs = self.for_each(cores, cores.iter().collect(), |core| {
            let job = self.job(core, Purpose::Total, false)?;
            let passes =
                job.coding.as_ref().map(|coding| self.task(core, &job.schedule, coding).passes());
            Ok((job, passes))
        })?;
        let all = || jobs.iter().filter_map(|job| job.1.as_ref());
        let most_bytes = all().map(|passes| passes.bytes).fold(0.0, f64::max);
        resources.afford(most_bytes)?;
        let seconds = all().map(|passes| passes.seconds).sum();
        resources.expect_shared(seconds);
        let at_once = seconds > 1e-3
            && most_bytes - resources.held() < SMALL_TASKS
            && resources.fits(most_bytes + SMALL_TASKS * resources.threads_for(seconds) as f64);
        resources.map(jobs, at_once, |(job, passes): (Job, Option<Passes>)| {
            let Some((coding, passes)) = job.coding.zip(passes) else {
                return Ok(Tally::default());
            };
            coding
                .decode(&self.task(job.core, &job.schedule, &coding).total(&passes)?, job.shortest)
        })
    }

    fn derivatives(&self, core: &Core) -> Result<Vec<Tally>> {
        let job = self.job(core, Purpose::Retrace, false)?;
        let Some(coding) = &job.coding else { return Ok(vec![Tally::default(); core.edges.len()]) };
        let digits = self.task(core, &job.schedule, coding).derivatives()?;
        let worth_threads = digits.len() * coding.lanes() > 10_000;
        self.workshop.resources.map(
            core.edges.iter().zip(digits).collect(),
            worth_threads,
            |(edge, digits)| {
                // Times any of the edge's ways, the derivative has only lengths that paths have.
                let Some(&(moves, _)) = edge.ways.terms().first() else {
                    return Ok(Tally::default());
                };
                coding.decode(
                    &digits,
                    job.shortest.checked_sub(moves).unwrap_or((job.shortest + moves) % 2),
                )
            },
        )
    }

    fn pick(&self, core: &Core, ranks: Vec<Rank>) -> Result<Vec<Vec<(u32, Rank)>>> {
        let job = self.job(core, Purpose::Retrace, true)?;
        job.coding
            .map_or(Ok(Vec::new()), |coding| self.task(core, &job.schedule, &coding).pick(ranks))
    }

    fn forecast(&self, cores: &[Core]) -> Result<Forecast> {
        let of_core = |core: &Core| {
            let graph = Graph::new(core);
            let schedule = Schedule::new(
                &graph,
                &self.plan(&graph, 1.0)?,
                Purpose::Total,
                self.lanes_per_residue(core),
            );
            let bits = schedule.closing.bits;
            let coding = match self.measure {
                Measure::UpTo(most) => {
                    self.by_length(most, bits, longest_conceivable(core) / 2 + 1, 2)?
                }
                measure => Coding::new(measure, bits, self.moduli),
            };
            let Passes { lanes, bytes, seconds } = self.task(core, &schedule, &coding).passes();
            let seconds = seconds / self.workshop.resources.threads_for(seconds) as f64;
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
        match self.for_each(cores, cores.iter().collect(), of_core) {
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
