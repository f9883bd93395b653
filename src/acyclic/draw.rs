//! Random paths, from a pass over odds.

use std::iter::repeat_n;

use super::cost::Cost;
use super::job::Job;
use super::pass::Pass;
use super::program::{Graph, Step};
use super::trails::{Ticket, trail_bytes};
use super::weighing::Weighing;
use crate::census::{Bias, Lot, Lottery, Odds, Round, Urn, Workload};
use crate::error::Result;
use crate::model::Path;

const SECONDS_PER_STEP: f64 = 2e-8;
/// For each bit of the counts by length, a pick takes so many times the tables of a round.
const TABLES_PER_BIT: f64 = 5e-3;
/// By which a detour makes a path longer.
const MOVES: usize = 2;

pub(super) struct Paths<'a> {
    pub(super) job: Job<'a>,
    pub(super) graph: &'a dyn Graph,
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
    fn most_moves(&self) -> usize {
        self.graph.shape().most_moves(self.job.maze)
    }

    fn bytes_per_draw(&self) -> f64 {
        trail_bytes::<Lot>(self.most_moves())
    }

    fn draw(&mut self, bias: &Bias, lottery: &Lottery, held: f64) -> Result<Option<Round>> {
        let resources = &self.job.resources.for_new_job();
        let weighing = Weighing { per_detour: bias.per_move.power(MOVES) };
        let pass = Pass::new(Job { resources, ..self.job }, self.graph, weighing);
        let tape = pass.fixed_bytes::<(Step, [Odds; 2])>(pass.sets_to_rewind());
        let bytes = held + tape + lottery.draws() as f64 * self.bytes_per_draw();
        let seconds = SECONDS_PER_STEP * pass.shape.steps;
        Cost { seconds, bytes }.announce(resources)?;
        let meter = &mut pass.meter_to_rewind(seconds);
        let checkpoints = pass.checkpoints(meter)?;
        if pass.total_in(&checkpoints).is_zero() {
            return Ok(None);
        }
        let lots = (0..lottery.draws()).map(|draw| lottery.lot(draw, 0));
        let sieve = |(mut lot, mut path): (Lot, Path)| {
            let length = path.moves.len();
            let detours = repeat_n(MOVES, (length - pass.shape.distance) / MOVES);
            bias.sieve(&mut lot, length, detours, || {
                path.moves.shrink_to_fit();
                path
            })
        };
        let paths = pass.follow(lots, checkpoints, meter)?;
        // A draw takes about as long for each move as the tables do for each step. A rank meets only
        // sums, in which it heeds no length but its own.
        let moves: usize = paths.iter().map(|(_, path)| path.moves.len() + 1).sum();
        let tables = pass.shape.steps * paths.len() as f64 / moves as f64;
        let draws = paths.into_iter().filter_map(sieve).collect();
        let per_length = [TABLES_PER_BIT * tables * pass.shape.bits, 0.0];
        Ok(Some(Round { draws, work: Workload { tables, per_length } }))
    }
}
