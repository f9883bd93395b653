//! A schedule and a coding, run in as many passes as it takes.

use super::cut::Passes;
use super::derive::Lookouts;
use super::lanes::Lanes;
use super::pass::Pass;
use super::pick::{Chance, Ticket};
use super::programs::Programs;
use super::stash::Stash;
use super::total::Watch;
use super::workshop::Workshop;
use crate::census::{
    ANY_SMALL_MODULUS, Core, Crossing, EdgeRanks, Lot, Measure, Rank, Reach, Route, Tally, Trail,
};
use crate::engine::compile::Schedule;
use crate::engine::numbers::{Coding, Digit};
use crate::error::Result;

/// Runs `$body` with `$pass` bound to a pass whose values have as many parts as the coding's.
macro_rules! with_pass {
    ($task:expr, $passes:expr, $index:expr, $programs:expr, |$pass:ident| $body:expr) => {{
        let lanes = $passes.lanes.of_pass($index, $task.coding);
        if $task.coding.has_scores() {
            let $pass = $task.pass::<2>(lanes, $programs);
            $body
        } else {
            let $pass = $task.pass::<1>(lanes, $programs);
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
    /// For a pick by length, the codings of the tables.
    pub(crate) rungs: &'a [Coding],
}

impl<'a> Task<'a> {
    /// The total, in as many lanes as it needs.
    pub(crate) fn total(&self, passes: &Passes, watch: Watch) -> Result<Vec<Digit>> {
        let (mut total, stash) = (Vec::new(), &Stash::new(&passes.carries));
        let run = |index: usize, programs: &Programs| {
            with_pass!(self, passes, index, programs, |pass| pass.total(stash, watch))
        };
        self.run(passes, run, |digits| total.extend(digits))?;
        let rebate = self.schedule.closing.rebate as isize;
        let restore = |(lane, digit)| self.coding.lengthen(digit, lane, rebate);
        Ok(total.into_iter().enumerate().map(restore).collect())
    }

    /// For each edge and then each vertex, the derivative by its weight in every lane, if it has a
    /// weight.
    pub(crate) fn derivatives(&self, passes: &Passes) -> Result<Vec<Vec<Digit>>> {
        let mut all = vec![Vec::new(); self.core.edges.len() + self.core.vertices.len()];
        let run = |index: usize, programs: &Programs| {
            with_pass!(self, passes, index, programs, |pass| pass.derivatives(&passes.segments))
        };
        self.run(passes, run, |some| {
            all.iter_mut().zip(some).for_each(|(all, some)| all.extend(some))
        })?;
        Ok(all)
    }

    /// For each edge and then each vertex that has a weight: for each prime and each length of that
    /// weight, the residue of its completions.
    pub(crate) fn completions(
        &self,
        passes: &Passes,
        of_core: &Tally,
        shortest: usize,
    ) -> Result<Vec<Option<Vec<u32>>>> {
        let (primes, Core { edges, vertices, .. }) = (&self.coding.moduli, self.core);
        let mut all = vec![None; edges.len() + vertices.len()];
        let run = |index: usize, programs: &Programs| {
            let pass = self.pass(passes.lanes.of_pass(index, self.coding), programs);
            Ok((pass.prime(), pass.completions(&passes.segments, of_core, shortest)?))
        };
        self.run(passes, run, |(first, shares)| {
            for (number, share) in shares.into_iter().enumerate() {
                let Some(share) = share else { continue };
                let lengths = self.core.weight(number).terms().len();
                let sums = all[number].get_or_insert_with(|| vec![0; primes.len() * lengths]);
                for (index, share) in (first * lengths..).zip(share) {
                    sums[index] = primes[index / lengths].add(sums[index], share);
                }
            }
        })?;
        Ok(all)
    }

    pub(crate) fn pick(
        &self,
        passes: &Passes,
        ranks: &[Rank],
        unfold: impl Fn(Vec<EdgeRanks>) -> Result<Vec<Trail>> + Sync,
    ) -> Result<Vec<Trail>> {
        self.follow(passes, ranks, unfold)
    }

    /// A route for each lot, or none at all if there is no path.
    pub(crate) fn draw<'l>(
        &self,
        passes: &Passes,
        lots: impl Iterator<Item = Lot<'l>>,
    ) -> Result<Vec<Route<()>>> {
        self.follow(passes, &Vec::from_iter(lots.map(Chance::from)), Ok)
    }

    /// Each pass takes a share of the tickets.
    fn follow<T: Ticket, R: Send>(
        &self,
        passes: &Passes,
        tickets: &[T],
        unfold: impl Fn(Vec<Route<T::Stub>>) -> Result<Vec<R>> + Sync,
    ) -> Result<Vec<R>> {
        let mut all = Vec::with_capacity(tickets.len());
        let run = |index: usize, programs: &Programs| {
            let [start, end] = [index, index + 1].map(|share| share * tickets.len() / passes.count);
            let tickets = &tickets[start..end];
            unfold(with_pass!(self, passes, index, programs, |pass| pass
                .pick(&passes.segments, tickets))?)
        };
        self.run(passes, run, |some| all.extend(some))?;
        Ok(all)
    }

    /// Runs the `crossing` with the scores of each of the `sides`, in place of the task's coding.
    pub(crate) fn guide(
        &self,
        passes: &Passes,
        sides: &[Measure],
        lengths: Reach,
        crossing: Crossing,
    ) -> Result<bool> {
        let runs = if passes.keep_programs { usize::MAX } else { 0 };
        let programs = &Programs::new(self.schedule, &self.workshop.patterns, runs);
        let coding = |&side| Coding::new(side, self.schedule.closing.bits, ANY_SMALL_MODULUS);
        let codings = Vec::from_iter(sides.iter().map(coding));
        let pass = |coding| Task { coding, ..*self }.pass(passes.lanes.clone(), programs);
        let sides = Vec::from_iter(codings.iter().map(pass));
        let resources = self.workshop.resources;
        resources.on_pool(passes.seconds, || crossing(&mut Lookouts::new(&sides, lengths)))
    }

    fn pass<const PARTS: usize>(self, lanes: Lanes, programs: &'a Programs) -> Pass<'a, PARTS> {
        let Self { workshop, core, schedule, coding, rungs } = self;
        Pass { workshop, core, schedule, coding, rungs, lanes, slabs: Default::default(), programs }
    }

    /// Runs each pass by its index, and hands the results to `keep` in order.
    fn run<R: Send>(
        &self,
        passes: &Passes,
        run: impl Fn(usize, &Programs) -> Result<R> + Sync,
        mut keep: impl FnMut(R) + Send,
    ) -> Result<()> {
        let resources = self.workshop.resources;
        let programs = |passes| Programs::new(self.schedule, &self.workshop.patterns, passes);
        let shared = passes.keep_programs.then(|| programs(passes.count));
        let run = |index| match &shared {
            Some(shared) => run(index, shared),
            None => run(index, &programs(1)),
        };
        resources.on_pool(passes.seconds, || {
            for first in (0..passes.count).step_by(passes.at_once) {
                let batch = (first..passes.count.min(first + passes.at_once)).collect();
                resources.map(batch, true, run)?.into_iter().for_each(&mut keep);
            }
            Ok(())
        })
    }
}
