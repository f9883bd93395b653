//! The time and the memory that passes take.

use super::{AMPLE, Cutter, Goal, Passes, ROOMY};
use crate::engine::compile::{Form, Schedule};
use crate::engine::cost::{self, Work};
use crate::engine::tables::footprint::Footprint;
use crate::engine::tables::lanes::{Growth, Lanes};

impl Cutter<'_> {
    /// As many as take all lanes, from the `first` on.
    pub(super) fn shares(&self, first: Lanes, at_once: usize) -> Passes {
        let count = first.shares(self.coding);
        self.passes(first, count, at_once)
    }

    pub(super) fn passes(&self, lanes: Lanes, count: usize, at_once: usize) -> Passes {
        let (segments, bytes) = self.memory(&lanes, at_once);
        let again = 1.0 - 1.0 / segments.len().max(1) as f64;
        let of_pass = |lanes: &Lanes| {
            let back = match self.goal {
                Goal::Total => 0.0,
                Goal::Derivatives | Goal::Odds => {
                    Work::DERIVE * self.seconds(&Lanes::fixed(lanes.range.len()))
                }
                Goal::Completions => Work::DERIVE * self.seconds(lanes),
                Goal::Guide { sides } => sides as f64 * Work::GUIDE * self.seconds(lanes),
                Goal::Pick { .. } | Goal::Draw { .. } => Work::PICK * self.seconds(lanes),
            };
            (1.0 + again) * self.seconds(lanes) + back
        };
        let last = (count > 1).then(|| of_pass(&lanes.of_pass(count - 1, self.coding)));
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
    pub(super) fn is_lean(&self, lanes: &Lanes) -> bool {
        self.memory(lanes, 1).1 - self.memory(&Lanes::fixed(1), 1).1 < AMPLE
    }

    pub(super) fn fits(&self, lanes: &Lanes, at_once: usize) -> bool {
        self.resources.fits(self.memory(lanes, at_once).1)
    }

    /// The segments of a pass, and the bytes that the job holds while so many run at once.
    pub(super) fn memory(&self, lanes: &Lanes, at_once: usize) -> (Vec<usize>, f64) {
        let threads = self.threads.div_ceil(at_once);
        let footprint = Footprint::new(self.schedule, lanes, self.parts(), threads);
        let form = match self.goal {
            Goal::Total => return (Vec::new(), self.held + at_once as f64 * footprint.of_total()),
            Goal::Guide { sides } => return (Vec::new(), self.held + footprint.of_guide(sides)),
            Goal::Derivatives | Goal::Odds | Goal::Completions => Form::Backward,
            Goal::Pick { .. } | Goal::Draw { .. } => Form::Traceable,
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
    pub(super) fn seconds(&self, lanes: &Lanes) -> f64 {
        let Schedule { steps, closing, .. } = self.schedule;
        let works = steps.iter().map(|step| (step.work, lanes.of(step).0));
        let works = works.chain([(closing.work, lanes.range.len())]);
        let running: f64 =
            works.map(|(work, planes)| cost::seconds(work, planes * self.parts())).sum();
        if self.goal != Goal::Total && lanes.growth == Growth::Primes {
            return running;
        }
        let widenings = steps.iter().map(|step| lanes.widening_for_step(self.schedule, step));
        running + widenings.sum::<f64>() + lanes.widening_for_closing(self.schedule)
    }

    fn parts(&self) -> usize {
        1 + usize::from(self.coding.has_scores())
    }
}
