//! Random paths, from a pass over odds.

use std::iter::repeat_n;

use super::arithmetic::Sums;
use super::cost::Cost;
use super::job::Job;
use super::pass::Pass;
use super::program::{Graph, Step};
use super::trails::Ticket;
use crate::census::{Bias, Lot, Lottery, Odds, Round, Urn};
use crate::error::Result;
use crate::model::Path;

const SECONDS_PER_STEP: f64 = 2e-8;
/// By which a detour makes a path longer.
const MOVES: usize = 2;

pub(super) struct Paths<'a> {
    pub(super) job: Job<'a>,
    pub(super) graph: &'a dyn Graph,
}

struct Weighing {
    per_detour: Odds,
}

impl Sums for Weighing {
    type Value = Odds;

    fn one(&self) -> Odds {
        Odds::ONE
    }

    #[inline(always)]
    fn add(&self, sum: &mut Odds, more: &Odds) {
        *sum = sum.plus(*more);
    }

    fn detour(&self, odds: &mut Odds) {
        *odds = odds.times(self.per_detour);
    }
}

impl Ticket<Weighing> for Lot<'_> {
    /// The two summands or factors.
    type Record = [Odds; 2];

    fn record(weighing: &Weighing, step: Step, slots: &[Odds]) -> [Odds; 2] {
        match step {
            Step::Add(to, from) => [from, to].map(|slot| slots[slot as usize]),
            Step::Detour(slot) => [slots[slot as usize], weighing.per_detour],
            Step::Clear(_) | Step::Visit(..) => Default::default(),
        }
    }

    /// A void draw goes on by a way that has paths.
    fn came_by(_: &Weighing, [added, own]: [Odds; 2]) -> impl Fn(&mut Self) -> bool {
        let sum = own.plus(added);
        move |lot| own.is_zero() || (!added.is_zero() && lot.choose(sum, &[added, own]) == Some(0))
    }

    fn undo_detour(&mut self, &[odds, per_detour]: &[Odds; 2]) {
        self.factor(odds, per_detour);
    }
}

impl Urn for Paths<'_> {
    fn bits(&self) -> f64 {
        self.graph.shape().bits
    }

    fn bytes_per_draw(&self) -> f64 {
        Pass::new(self.job, self.graph, Weighing { per_detour: Odds::ONE }).trail_bytes::<Lot>()
    }

    fn draw(&mut self, bias: &Bias, lottery: &Lottery, held: f64) -> Result<Option<Round>> {
        let resources = &self.job.resources.for_new_job();
        let weighing = Weighing { per_detour: bias.per_move.power(MOVES) };
        let pass = Pass::new(Job { resources, ..self.job }, self.graph, weighing);
        let tape = pass.fixed_bytes::<(Step, [Odds; 2])>(pass.sets_to_rewind());
        let bytes = held + tape + lottery.draws() as f64 * self.bytes_per_draw();
        Cost { seconds: SECONDS_PER_STEP * pass.shape.steps, bytes }.announce(resources)?;
        let meter = &mut pass.meter_to_rewind(SECONDS_PER_STEP * pass.shape.steps);
        let checkpoints = pass.checkpoints(meter)?;
        if pass.total_in(&checkpoints).is_zero() {
            return Ok(None);
        }
        let lots = (0..lottery.draws()).map(|draw| lottery.lot(draw, 0));
        let sieve = |(mut lot, path): (Lot, Path)| {
            let length = path.moves.len();
            let detours = repeat_n(MOVES, (length - pass.shape.distance) / MOVES);
            bias.sieve(&mut lot, length, detours, || path)
        };
        let draws = pass.follow(lots, checkpoints, meter)?.into_iter().filter_map(sieve).collect();
        // A draw takes about as long for each move as the tables do for each step.
        Ok(Some(Round { draws, tables: pass.shape.steps / (pass.shape.distance + 1) as f64 }))
    }
}
