//! Rescues a walker that is lost among paths which the filters reject.
//!
//! The ways to complete a prefix get fewer as it grows, so a search finds the walker's earliest
//! fork that has only a few, or none. A census picks those, and the walker leaves all that lies
//! behind that fork. Most wrong turns just cut off a cell that paths must visit, which takes no
//! census to see. If wrong turns are many, one heat map finds all such cells.
//!
//! Most of that work would go into the very first path. One guided walk leads to that directly.
//!
//! A census gets about as much time as has been lost so far. Where the maze cannot be counted, the
//! walker thus still has its share, and is helped in those corners that can.

use std::time::{Duration, Instant};

use super::gallop::Gallop;
use super::rest::Rest;
use crate::backtrack::Walker;
use crate::error::{Error, Result};
use crate::model::{Move, Path};
use crate::solver::Solver;
use crate::solver::race::MOMENT;

/// The paths that are picked and sorted at once are as many as could have so many moves in all, but
/// within these bounds at first. As a listing goes on they become more, up to either limit.
const MOST_MOVES: usize = 1 << 22;
const FEW: [usize; 2] = [16, 1024];

/// The time in which a walker under filters takes one step, or somewhat more.
const STEP: Duration = Duration::from_nanos(40);

/// After a search by censuses, cheaper means have so many times its time: if it surely found the
/// wrong turn that they had missed, and if not.
const PAUSE_AFTER_HELP: f64 = 0.25;
const PAUSE_AFTER_NONE: f64 = 2.0;

pub(super) struct Scout<'a> {
    solver: Solver<'a>,
    /// The whole maze, from the first rescue on.
    whole: Option<Rest>,
    pub(super) few: usize,
    /// No beginning of this prefix is worth asking about again.
    passed: Vec<Move>,
    /// Whether that is partly because a census ran out of time or memory.
    in_doubt: bool,
    /// Where the next search by censuses begins.
    gallop: Gallop,
    lost: Duration,
    allowance: Duration,
    /// How much time must be lost before the next census, the first path and a heat map.
    pub(super) census_due: Duration,
    pub(super) first_due: Duration,
    pub(super) heat_due: Duration,
}

impl<'a> Scout<'a> {
    pub(super) fn new(mut solver: Solver<'a>) -> Self {
        let held = Walker::bytes_needed(solver.maze, solver.question) + solver.maze.area() as u64;
        solver.resources = solver.resources.beside(held as usize).keeping_threads();
        let (passed, lost) = Default::default();
        Self {
            few: (MOST_MOVES / solver.maze.area()).clamp(FEW[0], FEW[1]),
            solver,
            whole: None,
            passed,
            in_doubt: false,
            gallop: Gallop::after(0),
            lost,
            allowance: MOMENT,
            census_due: MOMENT / 10,
            first_due: MOMENT / 10,
            heat_due: MOMENT,
        }
    }

    /// Moves a stalled `walker` on, and returns the paths that it thereby misses, last first.
    #[cold]
    pub(super) fn rescue(&mut self, walker: &mut Walker) -> Result<Vec<Path>> {
        let start = Instant::now();
        if self.lost >= self.first_due && self.lead(walker)? {
            return Ok(Vec::new());
        }
        let mut whole =
            self.whole.take().unwrap_or_else(|| Rest::new(&self.solver, walker.length_bounds()));
        let missed = if self.lost >= self.heat_due.max(self.census_due) {
            self.narrow(&mut whole, walker).map(|()| Vec::new())
        } else {
            self.skip(&whole, walker)
        };
        self.whole = Some(whole);
        self.lost += start.elapsed() + STEP.mul_f64(walker.patience as f64);
        missed
    }

    /// Returns whether that has moved the walker on.
    fn lead(&mut self, walker: &mut Walker) -> Result<bool> {
        let (bounds, allowance) = (walker.length_bounds(), 4 * self.lost.max(4 * MOMENT));
        let lead = self.attempt(allowance, |solver| solver.lead(bounds))?;
        self.first_due = if lead.is_some() { Duration::MAX } else { allowance };
        let Some(lead) = lead.filter(|lead| *lead > walker.next_prefix()) else { return Ok(false) };
        // The next paths mostly differ from the first only near its end, so the time that was lost
        // says nothing of them.
        (self.gallop, self.lost, self.census_due) =
            (Gallop::BACKWARDS, Duration::ZERO, Duration::ZERO);
        walker.skip_to(&lead);
        walker.allow(0);
        Ok(true)
    }

    fn narrow(&mut self, whole: &mut Rest, walker: &mut Walker) -> Result<()> {
        self.heat_due = 4 * self.lost.max(MOMENT);
        if let Some(heat) = self.attempt(self.heat_due, |solver| solver.heatmap())? {
            whole.narrow(&heat);
            walker.narrow(&whole.maze, &whole.question.via);
            self.heat_due = Duration::MAX;
        }
        walker.allow(0);
        Ok(())
    }

    fn skip(&mut self, whole: &Rest, walker: &mut Walker) -> Result<Vec<Path>> {
        if self.in_doubt && self.lost > 2 * self.allowance {
            (self.passed, self.in_doubt, self.allowance) = (Vec::new(), false, self.lost);
        }
        let (start, ahead) = (Instant::now(), walker.next_prefix());
        let shared = self.passed.iter().zip(&ahead).take_while(|(old, new)| old == new).count();
        let prefixes = walker.forks().filter(|&depth| depth >= shared).map(|depth| &ahead[..depth]);
        let mut forks: Vec<&[Move]> = prefixes.collect();

        let impasse = Gallop::BISECT.earliest(&forks, |fork| {
            let found = self.attempt(Duration::MAX, |it| whole.behind(fork).is_impasse(it))?;
            Ok(found.filter(|&is_impasse| is_impasse))
        })?;
        if let Some((place, _)) = impasse {
            walker.abandon_from(forks[place].len());
            forks.truncate(place);
        }
        // A test that did not help gets no more of the time than the walker does.
        let wasted = if impasse.is_some() { Duration::ZERO } else { start.elapsed() };
        walker.allow(wasted.div_duration_f64(STEP) as u64);

        if self.lost < self.census_due {
            return Ok(Vec::new());
        }
        let found = self.earliest_with_few(whole, &forks, &ahead)?;
        let pause = match found {
            Some(_) if !self.in_doubt => PAUSE_AFTER_HELP,
            _ => PAUSE_AFTER_NONE,
        };
        self.census_due = self.lost + start.elapsed().mul_f64(1.0 + pause);
        let Some((fork, mut ways)) = found else { return Ok(Vec::new()) };
        walker.abandon_from(fork.len());
        ways.retain(|rest| rest.moves[..] >= ahead[fork.len()..]);
        ways.sort_unstable_by(|one, other| other.cmp(one));
        let start = self.solver.question.src;
        Ok(ways.iter().map(|rest| Path { start, moves: [fork, &rest.moves].concat() }).collect())
    }

    /// That fork on the way `ahead`, and the ways to complete it.
    fn earliest_with_few<'f>(
        &mut self,
        whole: &Rest,
        forks: &[&'f [Move]],
        ahead: &[Move],
    ) -> Result<Option<(&'f [Move], Vec<Path>)>> {
        let found = self.gallop.earliest(forks, |fork| {
            let count = self.attempt(self.allowance, |solver| whole.behind(fork).count(solver))?;
            self.in_doubt |= count.is_none();
            let few = count.flatten().filter(|&count| count <= self.few);
            if few.is_none() {
                self.passed = ahead[..=fork.len()].to_vec();
            }
            Ok(few)
        })?;
        self.gallop = found.map_or(Gallop::BACKWARDS, |(place, _)| Gallop::after(place / 2));
        let Some((place, count)) = found else { return Ok(None) };
        match whole.behind(forks[place]).ways(&self.solver, count) {
            // Dead ends can still be told without the memory to pick any path.
            Err(Error::OverBudget { .. }) => {
                self.few = count / 4;
                Ok(None)
            }
            ways => {
                self.few = (self.few + count).min(FEW[1].max(MOST_MOVES / whole.maze.area()));
                Ok(Some((forks[place], ways?)))
            }
        }
    }

    /// `None` if `job` is out of reach for now.
    fn attempt<R>(
        &self,
        time: Duration,
        job: impl FnOnce(&Solver) -> Result<R>,
    ) -> Result<Option<R>> {
        match self.solver.within(time, job) {
            Err(Error::OverBudget { .. }) => Ok(None),
            outcome => outcome,
        }
    }
}
