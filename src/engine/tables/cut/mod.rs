//! Cuts a task into passes that fit in memory.

mod pick;
mod reckon;

use super::carry::{Carries, Carry};
use super::footprint::Footprint;
use super::lanes::{Growth, Lanes};
use super::widen::MOST_PRIMES;
use crate::census::Core;
use crate::engine::compile::{Schedule, Step};
use crate::engine::cost;
use crate::engine::numbers::{Coding, Digit};
use crate::resources::Resources;

/// Beyond this many bytes, a pass gains nothing from more lanes.
const AMPLE: f64 = 1e8;
/// A pass with no more points gains little from letting them grow.
const FEW_POINTS: usize = 32;
/// With fewer, too many threads would idle during the last of them.
const PASSES_PER_THREAD: usize = 5;
/// A share of the time that is worth some memory to save.
const SLOW_COMPILING: f64 = 0.02;
/// A lookout has a core of its own, and notes on each edge.
const BYTES_PER_WATCHED_EDGE: f64 = 400.0;
/// The lists that a pass has for each edge's completions.
const BYTES_PER_COMPLETED_EDGE: usize = 128;
/// Beyond this many bytes, tables are computed again rather than all kept.
const ROOMY: f64 = 5e8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Total,
    Derivatives,
    /// The derivatives, rounded.
    Odds,
    Completions,
    Guide {
        sides: usize,
    },
    Pick {
        paths: usize,
    },
    Draw {
        paths: usize,
    },
}

/// How a task will run.
pub(crate) struct Passes {
    /// Those of the first. Each other takes as many of the next, or all of them again.
    pub(super) lanes: Lanes,
    pub(crate) count: usize,
    pub(super) at_once: usize,
    /// Whether a program is compiled only once, however often it runs.
    pub(super) keep_programs: bool,
    pub(super) carries: Vec<Carry>,
    /// For passes that run back, the first step of each segment.
    pub(super) segments: Vec<usize>,
    /// With all that the job holds besides.
    pub(crate) bytes: f64,
    pub(crate) seconds: f64,
}

struct Cutter<'a> {
    schedule: &'a Schedule,
    coding: &'a Coding,
    resources: &'a Resources<'a>,
    goal: Goal,
    threads: usize,
    /// The bytes that the job holds apart from the passes.
    held: f64,
}

impl Passes {
    /// If nothing fits, these are the passes that come nearest. The job has `held` bytes besides.
    pub(crate) fn new(
        goal: Goal,
        (core, schedule, coding): (&Core, &Schedule, &Coding),
        resources: &Resources,
        held: f64,
    ) -> Self {
        // Counting the threads starts them, which a small task would not.
        let seconds = schedule.steps.iter().map(|step| cost::seconds(step.work, coding.lanes()));
        let threads = resources.threads_for(seconds.sum());
        let cutter = Cutter { schedule, coding, resources, goal, threads, held };
        match goal {
            Goal::Total => cutter.for_total(),
            Goal::Derivatives | Goal::Odds => cutter.for_derivatives(core.edges.len()),
            Goal::Completions => cutter.for_completions(core),
            Goal::Guide { sides } => cutter.for_guide(sides * core.edges.len()),
            Goal::Pick { paths } | Goal::Draw { paths } => cutter.for_pick(paths, core),
        }
    }

    /// Whether each has all the points of its primes, without which it cannot trim.
    pub(crate) fn have_all_points(&self, coding: &Coding) -> bool {
        self.lanes.growth != Growth::None && self.lanes.range.len() >= coding.points
    }
}

impl Cutter<'_> {
    fn for_total(&self) -> Passes {
        self.with_shared_programs(self.with_carries(self.growing_or_split()))
    }

    fn for_completions(mut self, core: &Core) -> Passes {
        let lengths: usize = core.edges.iter().map(|edge| edge.ways.terms().len()).sum();
        let residues = size_of::<u32>() * lengths * (self.coding.moduli.len() + self.threads);
        self.held += (residues + BYTES_PER_COMPLETED_EDGE * core.edges.len() * self.threads) as f64;
        self.with_shared_programs(self.growing_or_split())
    }

    /// With growing numbers if that fits and pays; else as few as fit.
    fn growing_or_split(&self) -> Passes {
        let pays = |lanes: &Lanes| {
            lanes.growth == Growth::Primes
                || self.schedule.steps.iter().any(|step| lanes.trimmed(step).is_some())
                || self.is_lean(lanes)
                || self.seconds(lanes) < 0.8 * self.seconds(&Lanes::fixed(lanes.range.len()))
        };
        let growing = self.growing_primes().or_else(|| self.growing_points());
        let growing = growing.filter(|lanes| self.fits(lanes, 1) && pays(lanes));
        let fits =
            |lanes: &Lanes| self.fits(lanes, 1) && (lanes.range.len() <= 16 || self.is_lean(lanes));
        let lanes = growing.unwrap_or_else(|| self.split(1, fits));
        // Threads wait less for each other if each has passes of its own.
        let is_many = self.coding.lanes() >= PASSES_PER_THREAD * self.threads * lanes.range.len();
        let apart = is_many && self.is_lean(&lanes) && self.fits(&lanes, self.threads);
        self.shares(lanes, if apart { self.threads } else { 1 })
    }

    /// If compiling them is a good part of each pass, and they are not too many.
    fn with_shared_programs(&self, passes: Passes) -> Passes {
        let setup: f64 = self.schedule.steps.iter().map(|step| cost::seconds(step.work, 0)).sum();
        let compiles_long = (passes.count - 1) as f64 * setup >= SLOW_COMPILING * passes.seconds;
        match compiles_long.then(|| self.programs()) {
            Some(programs @ ..AMPLE) => self.keeping_programs(passes, programs),
            _ => passes,
        }
    }

    fn with_carries(&self, passes: Passes) -> Passes {
        if !passes.have_all_points(self.coding) {
            return passes;
        }
        let fit = |bytes| bytes < ROOMY && self.resources.fits(passes.bytes + bytes);
        let Carries { steps, bytes, saved_seconds } = Carries::new(
            (self.schedule, self.coding),
            &passes.lanes,
            [passes.at_once, self.threads],
            fit,
        );
        let (bytes, seconds) = (passes.bytes + bytes, passes.seconds - saved_seconds);
        Passes { carries: steps, bytes, seconds, ..passes }
    }

    /// Steps run again and again, forwards and back.
    fn for_guide(mut self, watched_edges: usize) -> Passes {
        self.held += BYTES_PER_WATCHED_EDGE * watched_edges as f64;
        self.keeping_programs(self.passes(Lanes::fixed(1), 1, 1), self.programs())
    }

    /// Their bytes. One that runs back is twice as long as one that does not.
    fn programs(&self) -> f64 {
        Footprint::of_programs(self.schedule) * if self.goal == Goal::Total { 1.0 } else { 3.0 }
    }

    /// If there is room for so many more bytes.
    fn keeping_programs(&self, passes: Passes, programs: f64) -> Passes {
        match passes.bytes + programs {
            bytes if self.resources.fits(bytes) => Passes { keep_programs: true, bytes, ..passes },
            _ => passes,
        }
    }

    /// One pass with growing numbers if that fits, and widening them on the way back takes less
    /// than it saves. Else each thread takes lanes of its own.
    fn for_derivatives(mut self, edges: usize) -> Passes {
        let all = self.coding.lanes();
        self.held += (2 * size_of::<Digit>() * edges * all) as f64;
        let pays = |lanes: &Lanes| {
            let widening =
                |step: &Step| cost::widening_seconds(step.entries, lanes.of(step).0, all);
            let widening: f64 = self.schedule.steps.iter().map(widening).sum();
            self.seconds(lanes) + widening < self.seconds(&Lanes::fixed(all))
        };
        if let Some(lanes) =
            self.growing_primes().filter(|lanes| pays(lanes) && self.fits(lanes, 1))
        {
            return self.shares(lanes, 1);
        }
        let mut threads = (1..=self.threads.min(all)).rev();
        let at_once = threads.find(|&at_once| self.fits(&Lanes::fixed(1), at_once)).unwrap_or(1);
        self.shares(
            self.split(at_once, |lanes| self.fits(lanes, at_once) && self.is_lean(lanes)),
            at_once,
        )
    }

    fn growing_primes(&self) -> Option<Lanes> {
        let all = self.coding.lanes();
        let can_grow = self.coding.has_whole_numbers() && all <= MOST_PRIMES;
        can_grow.then_some(Lanes::new(all, Growth::Primes))
    }

    /// All of a prime's, or else half of them, a quarter and so on, as fits.
    fn growing_points(&self) -> Option<Lanes> {
        let &Coding { points, stride, .. } = self.coding;
        let half = |&share: &usize| (share > FEW_POINTS).then(|| share.div_ceil(2));
        let shares = std::iter::successors((points > 1).then_some(points), half);
        let lanes = |share| {
            let lanes = Lanes::new(share, Growth::Points { stride });
            [lanes.clone(), Lanes { has_gangs: false, ..lanes }]
        };
        shares.flat_map(lanes).find(|lanes| self.fits(lanes, 1))
    }

    /// The first of even shares, as large as `fits` allows, in a number that `multiple` divides.
    fn split(&self, multiple: usize, fits: impl Fn(&Lanes) -> bool) -> Lanes {
        let all = self.coding.lanes();
        let (mut most, mut too_many) = (1, all + 1);
        while too_many - most > 1 {
            let middle = most.midpoint(too_many);
            if fits(&Lanes::fixed(middle)) { most = middle } else { too_many = middle }
        }
        Lanes::fixed(all.div_ceil(all.div_ceil(most).next_multiple_of(multiple)))
    }
}
