//! Counts by length take a lane for each length and prime. A few quick passes first find how many
//! of both there must be.

use std::sync::Mutex;

use super::compile::{Extremes, Schedule};
use super::cost;
use super::job::{BYTES_PER_LANE, Job, Preparer};
use super::numbers::{Coding, SCORE_ZERO, Size, Wanted};
use super::tables::{Goal, Task, Watch};
use crate::census::{ANY_SMALL_MODULUS, Core, Measure, Tally};
use crate::error::Result;

pub(super) struct Survey {
    shortest: usize,
    longest: usize,
    size: Size,
    /// For each step.
    extremes: Vec<Extremes>,
}

impl Preparer<'_> {
    /// `None` if no path is short enough.
    pub(super) fn survey(&self, core: &Core, schedule: &Schedule) -> Result<Option<Survey>> {
        let (shortest, by_shortest) = self.best_lengths(core, schedule, Measure::Shortest)?;
        let Some(shortest) = shortest.filter(|&shortest| shortest <= self.measure.most()) else {
            return Ok(None);
        };
        let (longest, by_longest) = self.best_lengths(core, schedule, Measure::Longest)?;
        let gain = |score: u32| score as isize - SCORE_ZERO as isize;
        let extremes =
            by_shortest.into_iter().zip(by_longest).map(|([worst, best], [_, longest])| Extremes {
                lowest: -gain(best),
                highest: gain(longest),
                highest_shortest: -gain(worst),
            });
        let (longest, size) = (longest.unwrap_or(shortest), self.size(core, schedule)?);
        Ok(Some(Survey { shortest, longest, size, extremes: extremes.collect() }))
    }

    /// Chooses the coding and the passes. A total, which must be of the schedule that was surveyed,
    /// trims its tables if that is quicker.
    pub(super) fn job_by_length<'c>(
        &self,
        (core, mut schedule): (&'c Core, Schedule),
        Survey { shortest, longest, size, extremes }: Survey,
        goal: Goal,
    ) -> Result<Job<'c>> {
        let (most, stride, bits) = (self.measure.most(), core.length_stride(), size.bits());
        let (wanted, lengths) = (Wanted::new(core, most), (longest - shortest) / stride + 1);
        // Even to lay out the lanes takes memory.
        let with_passes = |schedule: &Schedule, size, lengths: usize| {
            let lanes = (wanted.primes(bits) * lengths) as f64;
            self.workshop.resources.afford(self.least_bytes() + BYTES_PER_LANE * lanes)?;
            let coding = match goal {
                Goal::Pick { .. } => Coding::by_cyclic_length(wanted, bits, lengths),
                _ => Coding::by_length(wanted, size, self.moduli, lengths, stride),
            };
            let coding = coding.ok_or_else(|| self.out_of_reach())?;
            Ok((self.passes(goal, core, schedule, &coding), coding))
        };
        // Only the counts of an untrimmed total add up to the count.
        let (passes, coding) = if goal == Goal::Total {
            let needed = schedule.trim(&extremes, [shortest, most], stride);
            let trimmed =
                needed.and_then(|points| with_passes(&schedule, Size::Bits(bits), points).ok());
            schedule.fit_points(&extremes, stride);
            let whole: Result<_> = with_passes(&schedule, size, lengths);
            let to_beat = whole.as_ref().map_or(f64::INFINITY, |whole| whole.0.seconds);
            match trimmed.filter(|it| it.0.have_all_points() && it.0.seconds < to_beat) {
                Some(trimmed) => {
                    schedule.trim(&extremes, [shortest, most], stride);
                    trimmed
                }
                None => whole?,
            }
        } else {
            with_passes(&schedule, Size::Bits(bits), lengths)?
        };
        Ok(Job { core, schedule, coding, passes, shortest })
    }

    /// The core's count; only a bound where residues are asked for or it is short.
    pub(super) fn size(&self, core: &Core, schedule: &Schedule) -> Result<Size> {
        if !self.moduli.is_empty() || cost::planes(schedule.closing.bits) == 1 {
            return Ok(Size::Bits(schedule.closing.bits));
        }
        let coding = Coding::new(Measure::Count, schedule.closing.bits, &[]);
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
        coding.decode(&Task { workshop, core, schedule, coding }.total(&passes, watch)?, 0)
    }
}
