//! Counts by length take a lane for each length and prime. A few quick passes first find how many
//! of both there must be.

use std::sync::Mutex;

use super::compile::{Extremes, Schedule};
use super::cost;
use super::job::{BYTES_PER_LANE, Job, Preparer};
use super::ladder;
use super::numbers::{Coding, SCORE_ZERO, Size, Wanted};
use super::tables::{Goal, Task, Watch};
use crate::census::{ANY_SMALL_MODULUS, Core, Measure, Tally};
use crate::error::Result;

struct Survey {
    shortest: usize,
    longest: usize,
    /// For each step.
    extremes: Vec<Extremes>,
}

impl Preparer<'_> {
    /// `None` if no path is short enough.
    fn survey(&self, core: &Core, schedule: &Schedule, most: usize) -> Result<Option<Survey>> {
        let (shortest, by_shortest) = self.best_lengths(core, schedule, Measure::Shortest)?;
        let Some(shortest) = shortest.filter(|&shortest| shortest <= most) else {
            return Ok(None);
        };
        let (longest, by_longest) = self.best_lengths(core, schedule, Measure::Longest)?;
        let gain = |score: u32| score as isize - SCORE_ZERO as isize;
        let extremes =
            by_shortest.into_iter().zip(by_longest).map(|([worst, best], [briefest, longest])| {
                Extremes {
                    lowest: -gain(best),
                    highest: gain(longest),
                    highest_shortest: -gain(worst),
                    lowest_longest: gain(briefest),
                }
            });
        let longest = longest.unwrap_or(shortest);
        Ok(Some(Survey { shortest, longest, extremes: extremes.collect() }))
    }

    /// Chooses the coding and the passes, and trims the tables if that is quicker.
    pub(super) fn job_by_length<'c>(
        &self,
        (core, mut schedule): (&'c Core, Schedule),
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Job<'c>>> {
        let Some(Survey { shortest, longest, extremes }) =
            self.survey(core, &schedule, wanted.most)?
        else {
            return Ok(None);
        };
        let most = wanted.most.min(shortest.saturating_add(self.leeway.excess));
        let least = wanted.least.max(longest.saturating_sub(self.leeway.deficit));
        let wanted = match goal {
            Goal::Total => Wanted { least, ..Wanted::new(core, most) },
            _ => wanted,
        };
        let size = match goal {
            Goal::Total => self.size(core, &schedule)?,
            _ => Size::Bits(wanted.bits),
        };
        let (stride, bits) = (core.length_stride(), size.bits());
        let with_passes = |schedule: &mut Schedule, size, [shortest, longest]: [usize; 2]| {
            let lengths = (longest - shortest) / stride + 1;
            // Even to lay out the lanes takes memory.
            let lanes = (wanted.primes(bits) * lengths) as f64;
            self.workshop.resources.afford(self.least_bytes() + BYTES_PER_LANE * lanes)?;
            let codings = match goal {
                Goal::Pick { .. } => ladder::rungs(schedule, wanted, lengths, stride),
                _ => {
                    Coding::by_length(wanted, size, self.moduli, lengths, stride).map(|it| vec![it])
                }
            };
            let mut rungs = codings.unwrap_or_default();
            let coding = rungs.pop().ok_or_else(|| self.out_of_reach())?;
            let points = Vec::from_iter(schedule.steps.iter().map(|step| step.points));
            Ok((self.passes(goal, core, schedule, &coding), coding, rungs, points, shortest))
        };
        let kept = schedule.trim(&extremes, [shortest, longest], [least, most], stride);
        // Trimmed counts do not add up to the exact size, which can then only bound them.
        let trimmed = kept.and_then(|kept| with_passes(&mut schedule, Size::Bits(bits), kept).ok());
        schedule.fit_points(&extremes, stride);
        let whole: Result<_> = with_passes(&mut schedule, size, [shortest, longest]);
        let to_beat = match (goal, &whole) {
            // Trimming changes which path a rank names, so it must not depend on the threads.
            (Goal::Pick { .. }, _) | (_, Err(_)) => f64::INFINITY,
            (_, Ok(whole)) => whole.0.seconds,
        };
        let trimmed = trimmed.filter(|it| it.0.have_all_points(&it.1) && it.0.seconds < to_beat);
        let (passes, coding, rungs, points, shortest) = trimmed.map_or(whole, Ok)?;
        schedule.steps.iter_mut().zip(points).for_each(|(step, points)| step.points = points);
        Ok(Some(Job { core, schedule, coding, rungs, passes, shortest }))
    }

    /// The count of the core's paths, or of its best; only a bound where residues are asked for or
    /// it is short.
    pub(super) fn size(&self, core: &Core, schedule: &Schedule) -> Result<Size> {
        if !self.moduli.is_empty() || cost::planes(schedule.closing.bits) == 1 {
            return Ok(Size::Bits(schedule.closing.bits));
        }
        let coding = Coding::new(self.measure.of_one_term(), schedule.closing.bits, &[]);
        Ok(Size::Exactly(self.probe(core, schedule, &coding, &|_, _| ())?.count()))
    }

    /// That of a path, and for each step the worst and the best score in its table.
    fn best_lengths(
        &self,
        core: &Core,
        schedule: &Schedule,
        measure: Measure,
    ) -> Result<(Option<usize>, Vec<[u32; 2]>)> {
        let found = Mutex::new(vec![[u32::MAX, 0]; schedule.steps.len()]);
        let watch = |step: usize, scores: &[u32]| {
            // No path scores 0, which wraps round.
            let worst = scores.iter().map(|score| score.wrapping_sub(1)).min().unwrap_or(u32::MAX);
            let best = scores.iter().copied().max().unwrap_or(0);
            let known = &mut found.lock().expect("no holder panics")[step];
            *known = [known[0].min(worst.saturating_add(1)), known[1].max(best)];
        };
        let coding = Coding::new(measure, schedule.closing.bits, ANY_SMALL_MODULUS);
        let length = self.probe(core, schedule, &coding, &watch)?.terms().first().map(|it| it.0);
        Ok((length, found.into_inner().expect("no holder panics")))
    }

    /// A total under another coding than the job's own.
    fn probe(
        &self,
        core: &Core,
        schedule: &Schedule,
        coding: &Coding,
        watch: Watch,
    ) -> Result<Tally> {
        let (workshop, passes) = (&self.workshop, self.passes(Goal::Total, core, schedule, coding));
        workshop.resources.afford(passes.bytes)?;
        workshop.resources.expect_shared(passes.seconds);
        coding.decode(
            &Task { workshop, core, schedule, coding, rungs: &[] }.total(&passes, watch)?,
            0,
        )
    }
}
