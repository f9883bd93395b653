//! Rescues a walker that is lost among paths which the filters reject.
//!
//! The paths that begin with a prefix are those of a smaller maze, in which the prefix is a wall
//! and its head is the source. A census counts them. Their number falls as the prefix grows, so a
//! search finds the walker's earliest fork that has only a few, or none. The census picks those,
//! and the walker leaves all that lies behind that fork. If wrong turns are many, one heat map
//! closes all cells that no path visits.
//!
//! A census gets as much time as has been lost so far. Where the maze cannot be counted, the
//! walker thus still has its share, and is helped in those corners that can.

use std::time::{Duration, Instant};

use num_traits::Zero;

use crate::backtrack::Walker;
use crate::census::{Census, Tally};
use crate::error::{Error, Result};
use crate::model::{Length, Move, Path, Question};
use crate::solver::Solver;
use crate::solver::race::MOMENT;

/// The most paths that are picked and sorted at once.
const FEW: usize = 1024;

/// The time in which a walker under filters takes one step, or somewhat more.
const STEP: Duration = Duration::from_nanos(40);

pub(super) struct Scout<'a> {
    solver: Solver<'a>,
    pub(super) few: usize,
    /// No beginning of this prefix is worth asking about again.
    passed: Vec<Move>,
    /// Whether that is partly because a census ran out of time or memory.
    in_doubt: bool,
    lost: Duration,
    allowance: Duration,
    /// How much time must be lost before a heat map is tried.
    pub(super) heat_due: Duration,
}

impl<'a> Scout<'a> {
    pub(super) fn new(mut solver: Solver<'a>) -> Self {
        let walking = Walker::bytes_needed(solver.maze, solver.question);
        solver.resources.memory = solver.resources.memory.map(|all| all.saturating_sub(walking));
        let (passed, lost) = Default::default();
        Self {
            solver,
            few: FEW,
            passed,
            in_doubt: false,
            lost,
            allowance: MOMENT,
            heat_due: MOMENT,
        }
    }

    /// Moves a stalled `walker` on, and returns the paths that it thereby misses, last first.
    #[cold]
    pub(super) fn rescue(&mut self, walker: &mut Walker) -> Result<Vec<Path>> {
        let start = Instant::now();
        let missed = if self.lost >= self.heat_due {
            self.close_cold_cells(walker)?;
            Vec::new()
        } else {
            self.skip_few(walker)?
        };
        let spent = start.elapsed();
        self.lost += 2 * spent;
        walker.allow(spent.div_duration_f64(STEP) as u64);
        Ok(missed)
    }

    fn close_cold_cells(&mut self, walker: &mut Walker) -> Result<()> {
        self.heat_due = 4 * self.lost.max(MOMENT);
        if let Some(heat) = self.attempt(self.heat_due, |solver| solver.heatmap())? {
            walker.avoid(|cell| heat.through[cell].is_zero());
            self.heat_due = Duration::MAX;
        }
        Ok(())
    }

    fn skip_few(&mut self, walker: &mut Walker) -> Result<Vec<Path>> {
        if self.in_doubt && self.lost > 2 * self.allowance {
            (self.passed, self.in_doubt, self.allowance) = (Vec::new(), false, self.lost);
        }
        let (ahead, mut missed) = (walker.next_prefix(), Vec::new());
        if let Some((depth, count)) = self.earliest_with_few(walker, &ahead)? {
            match self.pick(walker, &ahead[..depth], count) {
                // Dead ends can still be told without the memory to pick.
                Err(Error::OverBudget { .. }) => self.few = 0,
                picked => {
                    missed = picked?;
                    walker.abandon_from(depth);
                }
            }
        }
        missed.retain(|path| path.moves >= ahead);
        missed.sort_unstable_by(|one, other| other.cmp(one));
        Ok(missed)
    }

    /// The depth of that fork, and its number of paths.
    fn earliest_with_few(
        &mut self,
        walker: &Walker,
        ahead: &[Move],
    ) -> Result<Option<(usize, usize)>> {
        let shared = self.passed.iter().zip(ahead).take_while(|(old, new)| old == new).count();
        let forks: Vec<usize> = walker.forks().filter(|&depth| depth >= shared).collect();
        let (mut unknown, mut stride, mut earliest) = (&forks[..], 0, None);
        while !unknown.is_empty() {
            // The wrong turn is often soon after the last one: gallop, and then bisect.
            let place = stride.min(unknown.len() / 2);
            stride = 3 * place + 1;
            let depth = unknown[place];
            let count = self.attempt(self.allowance, |solver| {
                ask_behind(solver, walker, &ahead[..depth], |_, all| Ok(all.count()))
            })?;
            self.in_doubt |= count.is_none();
            match count.and_then(|count| usize::try_from(count).ok()).filter(|&n| n <= self.few) {
                Some(count) => (unknown, earliest) = (&unknown[..place], Some((depth, count))),
                None => (unknown, self.passed) = (&unknown[place + 1..], ahead[..=depth].to_vec()),
            }
        }
        Ok(earliest)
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

    fn pick(&self, walker: &Walker, prefix: &[Move], count: usize) -> Result<Vec<Path>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let rests = ask_behind(&self.solver, walker, prefix, |census, all| {
            census.pick((0..count).map(|index| all.rank(index.into())).collect())
        })?;
        let start = self.solver.question.src;
        let whole = |rest: Path| Path { start, moves: [prefix, &rest.moves].concat() };
        Ok(rests.into_iter().map(whole).collect())
    }
}

/// Asks the census of the ways to complete `prefix`, and gives it their tally.
fn ask_behind<R: Default>(
    solver: &Solver,
    walker: &Walker,
    prefix: &[Move],
    ask: impl FnOnce(&dyn Census, Tally) -> Result<R>,
) -> Result<R> {
    let (mut maze, mut src) = (solver.maze.clone(), solver.question.src);
    for &step in prefix {
        maze.fill(maze.index(src));
        src = src.after(step);
    }
    let via = solver.question.via.iter().copied().filter(|&cell| maze.is_open(cell)).collect();
    let [least, most] = walker.length_bounds().map(|bound| bound.saturating_sub(prefix.len()));
    let length = match solver.question.length {
        Length::Between(..) if solver.question.length != Length::ANY => {
            Length::Between(least, most)
        }
        length => length,
    };
    let question = &Question { src, via, length, ..*solver.question };
    Solver { maze: &maze, question, ..solver.clone() }.simplified(|rest| {
        rest.with_census(rest.measure(), &[], |census| {
            let total = rest.wanted(census.total()?);
            // The best that this prefix can do may be worse than the best of all.
            let is_extreme = matches!(length, Length::Shortest | Length::Longest);
            match is_extreme && !question.cover_all && total.count_of(most).is_none() {
                true => Ok(R::default()),
                false => ask(census, total),
            }
        })
    })
}
