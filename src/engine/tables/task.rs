//! A schedule and a coding, cut into passes that fit in memory.

use super::footprint::Footprint;
use super::pass::{Lanes, Pass, Workshop};
use super::widen::MOST_PRIMES;
use crate::census::{Core, Rank};
use crate::engine::compile::Schedule;
use crate::engine::cost::{self, Work};
use crate::engine::numbers::{Coding, Digit};
use crate::error::Result;

/// Beyond this many bytes, a pass gains nothing from more lanes.
const AMPLE: f64 = 1e8;
/// What a pick takes for one path at one vertex.
const SECONDS_PER_CHOICE: f64 = 2e-7;
/// Beyond this many bytes, a pass that runs back computes tables twice rather than keep them all.
const ROOMY: f64 = 5e8;

const ONE_LANE: Lanes = Lanes { range: 0..1, grows: false };

/// Runs `$body` with `$pass` bound to a pass whose values have as many parts as the coding's.
macro_rules! with_pass {
    ($task:expr, $lanes:expr, |$pass:ident| $body:expr) => {{
        let Task { workshop, core, schedule, coding, .. } = *$task;
        if coding.has_scores() {
            let $pass = Pass::<2>::new(workshop, core, schedule, coding, $lanes);
            $body
        } else {
            let $pass = Pass::<1>::new(workshop, core, schedule, coding, $lanes);
            $body
        }
    }};
}

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub(crate) workshop: &'a Workshop<'a>,
    pub(crate) core: &'a Core,
    pub(crate) schedule: &'a Schedule,
    pub(crate) coding: &'a Coding,
    /// The bytes that the job holds apart from this task.
    pub(crate) held: f64,
}

/// How a task will run.
pub(crate) struct Passes {
    pub(crate) lanes: Vec<Lanes>,
    /// With all that the job holds besides.
    pub(crate) bytes: f64,
    pub(crate) seconds: f64,
}

/// Passes of one size take equally long, and there may be very many.
fn sum_over(passes: &[Lanes], seconds: impl Fn(&Lanes) -> f64) -> f64 {
    let sizes = passes.chunk_by(|one, other| one.range.len() == other.range.len());
    sizes.map(|alike| alike.len() as f64 * seconds(&alike[0])).sum()
}

impl Task<'_> {
    /// One pass with growing numbers if that fits; else as few as fit; else one for each lane.
    pub(crate) fn passes(&self) -> Passes {
        let bytes = |lanes: &Lanes| self.held + self.footprint(lanes).of_total();
        let fits = |lanes: &Lanes| self.workshop.resources.fits(bytes(lanes));
        let lanes = match Some(self.all_lanes()).filter(|all| all.grows && fits(all)) {
            Some(all) => vec![all],
            None => self.split(1, |lanes| {
                fits(lanes) && (lanes.range.len() <= 16 || bytes(lanes) - self.held < AMPLE)
            }),
        };
        let seconds = sum_over(&lanes, |lanes| {
            self.seconds(lanes)
                + cost::seconds(self.schedule.closing.work, lanes.range.len() * self.parts())
        });
        Passes { bytes: bytes(&lanes[0]), seconds, lanes }
    }

    /// The total, in every lane.
    pub(crate) fn total(&self, passes: &Passes) -> Result<Vec<Digit>> {
        let resources = self.workshop.resources;
        resources.afford(passes.bytes)?;
        let run = |lanes: &Lanes| with_pass!(self, lanes.clone(), |pass| pass.total());
        let totals = resources
            .within(passes.seconds, || passes.lanes.iter().map(run).collect::<Result<Vec<_>>>())?;
        let restore = |(lane, digit)| {
            self.coding.lengthen(digit, lane, self.schedule.closing.rebate as isize)
        };
        Ok(totals.into_iter().flatten().enumerate().map(restore).collect())
    }

    /// For each edge and then each vertex, the derivative by its weight in every lane, if it has a
    /// weight. Each thread takes lanes of its own.
    pub(crate) fn derivatives(&self) -> Result<Vec<Vec<Digit>>> {
        let results = 2 * size_of::<Digit>() * self.core.edges.len() * self.coding.lanes();
        Self { held: self.held + results as f64, ..*self }.run_derivatives()
    }

    fn run_derivatives(&self) -> Result<Vec<Vec<Digit>>> {
        let resources = self.workshop.resources;
        let bytes = |lanes: &Lanes, at_once: usize| {
            self.held + at_once as f64 * self.segments(lanes, at_once).1
        };
        let threads = self.threads().min(self.coding.lanes());
        let at_once = (1..=threads)
            .rev()
            .find(|&at_once| resources.fits(bytes(&ONE_LANE, at_once)))
            .unwrap_or(1);
        let lanes = self.split(at_once, |lanes| {
            resources.fits(bytes(lanes, at_once))
                && (lanes.range.len() == 1 || self.segments(lanes, 1).1 < AMPLE)
        });
        resources.afford(bytes(&lanes[0], at_once))?;
        let segments = self.segments(&lanes[0], at_once).0;
        let seconds = sum_over(&lanes, |lanes| self.retrace_seconds(lanes, &segments));
        resources.expect_shared(seconds);
        let mut edges = vec![Vec::new(); self.core.edges.len() + self.core.vertices.len()];
        for lanes in lanes.chunks(at_once) {
            let run = |lanes: Lanes| with_pass!(self, lanes, |pass| pass.derivatives(&segments));
            for pass in resources.map(lanes.to_vec(), at_once > 1, run)? {
                edges.iter_mut().zip(pass).for_each(|(all, some)| all.extend(some));
            }
        }
        Ok(edges)
    }

    /// For each rank, the edges of its path. Ranks need whole numbers, so there is only one pass.
    pub(crate) fn pick(&self, ranks: Vec<Rank>) -> Result<Vec<Vec<(u32, Rank)>>> {
        let (resources, lanes) = (self.workshop.resources, self.all_lanes());
        let results =
            (ranks.len() * 2 * size_of::<(u32, Rank)>()) as f64 * self.core.vertices.len() as f64;
        let held = self.held + results;
        let (segments, bytes) = Self { held, ..*self }.segments(&lanes, 1);
        resources.afford(held + bytes)?;
        let seconds = self.retrace_seconds(&lanes, &segments);
        // Where the paths are more work than the tables, each thread makes tables for its share.
        let choosing = SECONDS_PER_CHOICE * (ranks.len() * self.core.vertices.len()) as f64;
        let is_worth_copies =
            |&threads: &usize| choosing > seconds && resources.fits(held + threads as f64 * bytes);
        let copies = Some(resources.threads_for(choosing)).filter(is_worth_copies).unwrap_or(1);
        let shares: Vec<_> = ranks.chunks(ranks.len().div_ceil(copies).max(1)).collect();
        resources.expect_shared(seconds * shares.len() as f64);
        let run = |ranks: &[Rank]| {
            with_pass!(self, lanes.clone(), |pass| pass.pick(&segments, ranks.to_vec()))
        };
        Ok(resources
            .within(seconds, || resources.map(shares, true, run))?
            .into_iter()
            .flatten()
            .collect())
    }

    /// Fails if no pass back over the tables would fit: one with all lanes, or else with just one.
    pub(crate) fn afford_retrace(&self, with_all_lanes: bool) -> Result<()> {
        let lanes = if with_all_lanes { self.all_lanes() } else { ONE_LANE };
        self.workshop.resources.afford(self.held + self.segments(&lanes, 1).1)
    }

    fn all_lanes(&self) -> Lanes {
        let lanes = self.coding.lanes();
        Lanes { range: 0..lanes, grows: self.coding.can_grow() && lanes <= MOST_PRIMES }
    }

    /// Even shares of the lanes, as large as `fits` allows, in a number that `multiple` divides.
    fn split(&self, multiple: usize, fits: impl Fn(&Lanes) -> bool) -> Vec<Lanes> {
        let all = self.coding.lanes();
        let (mut most, mut too_many) = (1, all + 1);
        while too_many - most > 1 {
            let middle = most.midpoint(too_many);
            if fits(&Lanes { range: 0..middle, grows: false }) {
                most = middle
            } else {
                too_many = middle
            }
        }
        let size = all.div_ceil(all.div_ceil(most).next_multiple_of(multiple));
        (0..all)
            .step_by(size)
            .map(|first| Lanes { range: first..all.min(first + size), grows: false })
            .collect()
    }

    fn segments(&self, lanes: &Lanes, at_once: usize) -> (Vec<usize>, f64) {
        let footprint = self.footprint(lanes);
        let whole = footprint.of_retrace(ROOMY);
        if self.workshop.resources.fits(self.held + at_once as f64 * whole.1) {
            whole
        } else {
            footprint.of_retrace(0.0)
        }
    }

    fn footprint<'a>(&'a self, lanes: &'a Lanes) -> Footprint<'a> {
        Footprint::new(self.schedule, lanes, self.parts(), self.threads())
    }

    /// Counting the threads starts them, which a small task would not.
    fn threads(&self) -> usize {
        let seconds =
            self.schedule.steps.iter().map(|step| cost::seconds(step.work, self.coding.lanes()));
        self.workshop.resources.threads_for(seconds.sum())
    }

    fn parts(&self) -> usize {
        1 + usize::from(self.coding.has_scores())
    }

    /// Of one core, for the steps of one pass.
    fn seconds(&self, lanes: &Lanes) -> f64 {
        self.schedule
            .steps
            .iter()
            .map(|step| cost::seconds(step.work, lanes.of(step).0 * self.parts()))
            .sum()
    }

    fn retrace_seconds(&self, lanes: &Lanes, segments: &[usize]) -> f64 {
        self.seconds(lanes) * (2.0 - 1.0 / segments.len() as f64 + Work::BACKWARD)
    }
}
