//! Cuts a task into passes that fit in memory, and reckons their time.

use super::carry::{Carries, Carry};
use super::footprint::Footprint;
use super::lanes::{Growth, Lanes};
use super::widen::MOST_PRIMES;
use crate::census::{Core, Rank};
use crate::engine::compile::{Form, Schedule, Step};
use crate::engine::cost::{self, Work};
use crate::engine::numbers::{Coding, Digit};
use crate::resources::Resources;

/// Beyond this many bytes, a pass gains nothing from more lanes.
const AMPLE: f64 = 1e8;
/// With fewer, too many threads would idle during the last of them.
const PASSES_PER_THREAD: usize = 5;
/// A share of the time that is worth some memory to save.
const SLOW_COMPILING: f64 = 0.02;
/// What a pick takes for one path at one vertex.
const SECONDS_PER_CHOICE: f64 = 1e-7;
/// A pass takes enough paths to be this many times the work of its tables, and at least so many.
/// More would only spill out of the cache.
const CHOOSING_PER_TABLES: f64 = 16.0;
const LEAST_SHARE: usize = 1000;
/// A lookout has a core of its own, and notes on each edge.
const BYTES_PER_WATCHED_EDGE: f64 = 400.0;
/// Beyond this many bytes, tables are computed again rather than all kept.
const ROOMY: f64 = 5e8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Total,
    Derivatives,
    Guide { sides: usize },
    Pick { paths: usize },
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
            Goal::Derivatives => cutter.for_derivatives(core.edges.len()),
            Goal::Guide { sides } => cutter.for_guide(sides * core.edges.len()),
            Goal::Pick { paths } => cutter.for_pick(paths, core.vertices.len()),
        }
    }

    /// Whether each has all the points of its prime, without which it cannot trim.
    pub(crate) fn have_all_points(&self) -> bool {
        matches!(self.lanes.growth, Growth::Points { .. })
    }
}

impl Cutter<'_> {
    /// With growing numbers if that fits and pays; else as few as fit.
    fn for_total(&self) -> Passes {
        let pays = |lanes: &Lanes| {
            lanes.growth == Growth::Primes
                || self.schedule.steps.iter().any(|step| lanes.trimmed(step).is_some())
                || self.is_lean(lanes)
                || self.seconds(lanes) < 0.8 * self.seconds(&Lanes::fixed(lanes.range.clone()))
        };
        let growing = self.growing_primes().or_else(|| self.growing_points());
        let growing = growing.filter(|lanes| self.fits(lanes, 1) && pays(lanes));
        let fits =
            |lanes: &Lanes| self.fits(lanes, 1) && (lanes.range.len() <= 16 || self.is_lean(lanes));
        let lanes = growing.unwrap_or_else(|| self.split(1, fits));
        // Threads wait less for each other if each has passes of its own.
        let is_many = self.coding.lanes() >= PASSES_PER_THREAD * self.threads * lanes.range.len();
        let apart = is_many && self.is_lean(&lanes) && self.fits(&lanes, self.threads);
        let passes = self.shares(lanes, if apart { self.threads } else { 1 });
        self.with_shared_programs(self.with_carries(passes))
    }

    /// If compiling them is a good part of each pass, and they are not too many.
    fn with_shared_programs(&self, passes: Passes) -> Passes {
        let setup: f64 = self.schedule.steps.iter().map(|step| cost::seconds(step.work, 0)).sum();
        let compiles_long = (passes.count - 1) as f64 * setup >= SLOW_COMPILING * passes.seconds;
        match compiles_long.then(|| Footprint::of_programs(self.schedule)) {
            Some(programs @ ..AMPLE) => self.keeping_programs(passes, programs),
            _ => passes,
        }
    }

    fn with_carries(&self, passes: Passes) -> Passes {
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
        let programs = 3.0 * Footprint::of_programs(self.schedule);
        self.keeping_programs(self.passes(Lanes::fixed(0..1), 1, 1), programs)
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
            self.seconds(lanes) + widening < self.seconds(&Lanes::fixed(0..all))
        };
        if let Some(lanes) =
            self.growing_primes().filter(|lanes| pays(lanes) && self.fits(lanes, 1))
        {
            return self.shares(lanes, 1);
        }
        let mut threads = (1..=self.threads.min(all)).rev();
        let at_once = threads.find(|&at_once| self.fits(&Lanes::fixed(0..1), at_once)).unwrap_or(1);
        self.shares(
            self.split(at_once, |lanes| self.fits(lanes, at_once) && self.is_lean(lanes)),
            at_once,
        )
    }

    /// Ranks need whole numbers, so a pass has all lanes. Where the paths are more work than the
    /// tables, each of several passes makes the tables for its share of them.
    fn for_pick(mut self, paths: usize, vertices: usize) -> Passes {
        let lanes = self.growing_primes().unwrap_or(Lanes::fixed(0..self.coding.lanes()));
        let (tables, per_path) = (self.seconds(&lanes), SECONDS_PER_CHOICE * vertices as f64);
        let choosing = per_path * paths as f64;
        let threads =
            if choosing > tables { self.resources.threads_for(choosing).min(paths) } else { 1 };
        let share = match self.coding.points {
            1 => ((CHOOSING_PER_TABLES * tables / per_path) as usize).max(LEAST_SHARE),
            // Each choice takes a Fourier transform, which many paths then share.
            _ => paths,
        };
        let routes = |passes: usize| {
            let paths = paths.min(share.saturating_mul(passes));
            paths as f64 * (2 * size_of::<(u32, Rank)>() * vertices) as f64
        };
        let all_fit = self.resources.fits(self.memory(&lanes, threads).1 + routes(threads));
        let at_once = if all_fit { threads } else { 1 };
        self.held += routes(at_once);
        let count = paths.div_ceil(share).next_multiple_of(at_once);
        self.passes(lanes, count, at_once)
    }

    fn growing_primes(&self) -> Option<Lanes> {
        let all = self.coding.lanes();
        let can_grow = self.coding.has_whole_numbers() && all <= MOST_PRIMES;
        can_grow.then_some(Lanes { range: 0..all, growth: Growth::Primes })
    }

    fn growing_points(&self) -> Option<Lanes> {
        let &Coding { points, stride, .. } = self.coding;
        (points > 1).then_some(Lanes { range: 0..points, growth: Growth::Points { stride } })
    }

    /// The first of even shares, as large as `fits` allows, in a number that `multiple` divides.
    fn split(&self, multiple: usize, fits: impl Fn(&Lanes) -> bool) -> Lanes {
        let all = self.coding.lanes();
        let (mut most, mut too_many) = (1, all + 1);
        while too_many - most > 1 {
            let middle = most.midpoint(too_many);
            if fits(&Lanes::fixed(0..middle)) { most = middle } else { too_many = middle }
        }
        Lanes::fixed(0..all.div_ceil(all.div_ceil(most).next_multiple_of(multiple)))
    }

    /// As many as take all lanes, from the `first` on.
    fn shares(&self, first: Lanes, at_once: usize) -> Passes {
        let count = self.coding.lanes().div_ceil(first.range.len());
        self.passes(first, count, at_once)
    }

    fn passes(&self, lanes: Lanes, count: usize, at_once: usize) -> Passes {
        let (segments, bytes) = self.memory(&lanes, at_once);
        let again = 1.0 - 1.0 / segments.len().max(1) as f64;
        let of_pass = |lanes: &Lanes| {
            let back = match self.goal {
                Goal::Total => 0.0,
                Goal::Derivatives => {
                    Work::DERIVE * self.seconds(&Lanes::fixed(lanes.range.clone()))
                }
                Goal::Guide { sides } => sides as f64 * Work::GUIDE * self.seconds(lanes),
                Goal::Pick { .. } => Work::PICK * self.seconds(lanes),
            };
            (1.0 + again) * self.seconds(lanes) + back
        };
        let last = (count > 1).then(|| of_pass(&lanes.of_pass(count - 1, self.coding.lanes())));
        let seconds = (count - 1).max(1) as f64 * of_pass(&lanes) + last.unwrap_or(0.0);
        Passes {
            lanes,
            count,
            at_once,
            keep_programs: false,
            carries: Vec::new(),
            segments,
            bytes,
            seconds,
        }
    }

    /// Whether the lanes add little to what any pass takes.
    fn is_lean(&self, lanes: &Lanes) -> bool {
        self.memory(lanes, 1).1 - self.memory(&Lanes::fixed(0..1), 1).1 < AMPLE
    }

    fn fits(&self, lanes: &Lanes, at_once: usize) -> bool {
        self.resources.fits(self.memory(lanes, at_once).1)
    }

    /// The segments of a pass, and the bytes that the job holds while so many run at once.
    fn memory(&self, lanes: &Lanes, at_once: usize) -> (Vec<usize>, f64) {
        let threads = self.threads.div_ceil(at_once);
        let footprint = Footprint::new(self.schedule, lanes, self.parts(), threads);
        let form = match self.goal {
            Goal::Total => return (Vec::new(), self.held + at_once as f64 * footprint.of_total()),
            Goal::Guide { sides } => return (Vec::new(), self.held + footprint.of_guide(sides)),
            Goal::Derivatives => Form::Backward,
            Goal::Pick { .. } => Form::Traceable,
        };
        let keeping = |roomy| {
            let (segments, bytes) = footprint.of_retrace(roomy, form);
            (segments, self.held + at_once as f64 * bytes)
        };
        Some(keeping(ROOMY))
            .filter(|all| self.resources.fits(all.1))
            .unwrap_or_else(|| keeping(0.0))
    }

    /// Of one core, for one pass forwards.
    fn seconds(&self, lanes: &Lanes) -> f64 {
        let Schedule { steps, closing, .. } = self.schedule;
        let works = steps.iter().map(|step| (step.work, lanes.of(step).0));
        let works = works.chain([(closing.work, lanes.range.len())]);
        let running: f64 =
            works.map(|(work, planes)| cost::seconds(work, planes * self.parts())).sum();
        if self.goal != Goal::Total {
            return running;
        }
        let widenings = steps.iter().map(|step| lanes.widening_for_step(self.schedule, step));
        running + widenings.sum::<f64>() + lanes.widening_for_closing(self.schedule)
    }

    fn parts(&self) -> usize {
        1 + usize::from(self.coding.has_scores())
    }
}
