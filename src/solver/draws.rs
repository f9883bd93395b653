//! Draws paths in rounds, each aimed better at the wanted lengths, and keeps those that fit.
//!
//! A round's bias and size depend only on earlier rounds, so each path that it keeps is uniform.

use std::sync::Mutex;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;

use super::aim::Aim;
use super::way::Way;
use crate::census::{Bias, Lottery, Measure, Urn, Workload};
use crate::error::{Error, Result};
use crate::model::Path;
use crate::resources::Progress;

/// So many draws take about as long as to set up a round. It also takes enough to be this share of
/// the work on its tables.
const LEAST_DRAWS: f64 = 100.0;
const LEAST_SHARE_OF_TABLES: f64 = 0.2;
/// The draws of a round take no more memory, nor more than this share of the budget.
const MOST_BYTES: f64 = 2e8;
const SHARE_OF_BUDGET: f64 = 0.1;
/// A round that does not fit is tried again with fewer draws, down to so many.
const FEWEST_DRAWS: f64 = 32.0;
/// A path beside its moves, with the allocator's header.
const BYTES_PER_PATH: usize = size_of::<Path>() + 16;

/// In draws, what a pick by length takes at least, and for each path.
const PICK: f64 = 6000.0;
const PICKED_PATH: f64 = 3.0;

#[derive(Clone, Copy)]
pub(super) enum Patience {
    UntilAPickIsQuicker,
    WhileThereIsHope,
}

pub(super) struct Draws<'a> {
    way: Way<'a>,
    how_many: usize,
    /// `None` if every length is wanted.
    aim: Option<Aim>,
    pub(super) kept: Vec<Path>,
}

impl<'a> Draws<'a> {
    pub(super) fn new(way @ Way { solver, reach, .. }: Way<'a>, how_many: usize) -> Self {
        let has_range = matches!(solver.measure(), Measure::UpTo(_));
        let aim = has_range.then(|| Aim::new(solver.range(), reach));
        Self { way, how_many, aim, kept: Vec::new() }
    }

    pub(super) fn lacking(&self) -> usize {
        self.how_many - self.kept.len()
    }

    /// Whether it now has all the paths that are wanted, or knows that there is none.
    pub(super) fn run(&mut self, patience: Patience, random: &mut ChaCha8Rng) -> Result<bool> {
        // The paths that earlier rounds kept, and that this one should.
        let (paths, all) = (Mutex::new([0.0; 2]), self.how_many as f64);
        let lock = || paths.lock().expect("no holder panics");
        let of_job = |Progress { done, forecast }| {
            let [kept, expected] = *lock();
            let of_all =
                |it: Duration| Duration::try_from_secs_f64(it.as_secs_f64() * all / expected);
            let forecast = forecast.and_then(|round| of_all(round).ok());
            Progress { done: (kept + done * expected) / all.max(1.0), forecast }
        };
        let way = self.way;
        way.solver.with_progress(of_job, |solver| {
            let rounds = |urn: &mut dyn Urn| self.rounds(urn, patience, random, |it| *lock() = it);
            Ok(Way { solver, ..way }.with_urn(rounds)?.unwrap_or(true))
        })
    }

    fn rounds(
        &mut self,
        urn: &mut dyn Urn,
        patience: Patience,
        random: &mut ChaCha8Rng,
        announce: impl Fn([f64; 2]),
    ) -> Result<bool> {
        let (mut work, mut most_draws) = (Workload::default(), f64::INFINITY);
        let moves = urn.most_moves().min(self.way.solver.measure().most());
        let held = self.how_many as f64 * (BYTES_PER_PATH + moves) as f64;
        while let lacking @ 1.. = self.lacking() {
            let (draws, share) = match &self.aim {
                None => (lacking as f64, 1.0),
                Some(aim) if self.gives_up(aim, patience, work) => return Ok(false),
                Some(aim) => {
                    // Two deviations to spare will mostly save a round.
                    let paths = lacking as f64 + 2.0 * (lacking as f64).sqrt();
                    let least = LEAST_DRAWS + LEAST_SHARE_OF_TABLES * work.tables;
                    aim.share().map_or((least, 0.0), |share| (least.max(paths / share), share))
                }
            };
            let draws = self.that_fit(draws.min(most_draws), urn.bytes_per_draw());
            let expected = (draws as f64 * share).min(lacking as f64);
            announce([self.kept.len() as f64, expected]);

            let bias = self.aim.as_ref().map_or(Bias::NONE, Aim::bias);
            let unspent = random.get_word_pos();
            let round = match urn.draw(&bias, &Lottery::new(draws, random), held) {
                Err(Error::OverBudget { needed, budget })
                    if draws as f64 > FEWEST_DRAWS && needed < 2.0 * budget as f64 =>
                {
                    random.set_word_pos(unspent);
                    most_draws = FEWEST_DRAWS.max(draws as f64 / 4.0);
                    continue;
                }
                round => round?,
            };
            let Some(round) = round else { return Ok(true) };
            work = round.work;
            self.aim.iter_mut().for_each(|aim| aim.learn(&round.draws));
            self.kept.extend(round.draws.into_iter().filter_map(|draw| draw.path).take(lacking));
        }
        Ok(true)
    }

    fn gives_up(&self, aim: &Aim, patience: Patience, work: Workload) -> bool {
        if let Patience::WhileThereIsHope = patience {
            return aim.is_hopeless() && self.kept.is_empty();
        }
        let [once, each] = work.per_length.map(|draws| draws * aim.lengths_to_count());
        let paths = self.lacking() as f64;
        let picking = PICK + once + paths * (PICKED_PATH + each);
        aim.is_hopeless() || aim.share().is_some_and(|share| picking < paths / share)
    }

    fn that_fit(&self, draws: f64, each: f64) -> usize {
        let mut draws = draws.min(MOST_BYTES / each).max(1.0) as usize;
        while draws > 1 && !self.way.solver.resources.fits(draws as f64 * each / SHARE_OF_BUDGET) {
            draws /= 2;
        }
        draws
    }
}
