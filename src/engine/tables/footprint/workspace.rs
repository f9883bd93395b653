//! The bytes that a step or the closing needs besides tables: programs, weights and registers.

use super::Footprint;
use crate::engine::compile::{Form, Schedule, Step};
use crate::engine::patterns::{self, Patterns};
use crate::engine::shape;
use crate::engine::tables::bundle::{CLOSING_VECTORS, MOST_VECTORS};
use crate::engine::tables::lanes::{self, Growth};
use crate::engine::tables::vector::Vector;

const VECTOR: f64 = size_of::<Vector>() as f64;
/// What compiling takes for each half diagram, each operation and each term.
const HALF: f64 = 150.0;
const OP: f64 = 60.0;
const TERM: f64 = 56.0;
/// What a program keeps of each term.
const KEPT_TERM: f64 = 12.0;
/// The most that a short step with small tables needs for one chunk.
const SMALL: f64 = 5e5;

impl Footprint<'_> {
    /// If all of a total's programs are kept.
    pub(in crate::engine::tables) fn of_programs(schedule: &Schedule) -> f64 {
        let mut bytes = vec![None; schedule.recipe_uses.len()];
        for step in &schedule.steps {
            bytes[step.recipe_index].get_or_insert_with(|| {
                let bulk = schedule.bulk(step, true);
                OP * bulk.ops + KEPT_TERM * bulk.terms
            });
        }
        bytes.into_iter().flatten().sum()
    }

    pub(super) fn step_workspace(&self, step: &Step, form: Form) -> f64 {
        let (planes, spread) = match (form, self.lanes.of(step)) {
            (Form::Forward | Form::Frugal, forward) => forward,
            (Form::Traceable, (planes, _)) => (planes, lanes::spread_for_picks(planes)),
            (Form::Backward, _) => self.lanes.back(step),
        };
        let (all_chunks, outer_words) =
            (planes.div_ceil(spread) as f64, shape::word_count(step.outer_slots()) as f64);
        let crews = if form == Form::Backward { self.lanes.crews(step) as f64 } else { 1.0 };
        // The chunks whose weights are held at once, the frames, and the program's length.
        let (chunks, frames, length) = match form {
            Form::Forward | Form::Frugal => {
                let chunks = if step.is_streamed() { 1.0 } else { self.threads.min(all_chunks) };
                (chunks, self.threads.min(chunks * outer_words), 1.0)
            }
            Form::Traceable => (all_chunks, self.threads.min(outer_words) * all_chunks, 1.0),
            // A draft has the blocks that a frame has twice for each join.
            Form::Backward if crews > 1.0 => {
                (1.0, self.threads.min(crews) * (1.0 + 0.5 / step.joins() as f64), 2.0)
            }
            Form::Backward => (self.threads.min(all_chunks), self.threads.min(all_chunks), 2.0),
        };
        let is_forward = matches!(form, Form::Forward | Form::Frugal);
        let gang = if form == Form::Traceable { 1.0 } else { self.lanes.gang(step) as f64 };
        let is_short = step.most_entries * step.joins() as f64 <= 8000.0;
        if is_short
            && frames <= self.threads
            && step.most_entries.max(step.operand_entries) < 2000.0
        {
            return SMALL * gang * if is_forward { 1.0 } else { frames };
        }
        let (bulk, value) = (self.schedule.bulk(step, is_forward), VECTOR * self.parts * gang);
        let route = 8.0 * step.operand_entries + 50.0 * outer_words;
        let weights = (value + 8.0) * bulk.terms + crews * value * step.operand_entries;
        let running =
            length * KEPT_TERM * bulk.terms + chunks * weights + frames * value * bulk.vectors;
        route
            + HALF * bulk.halves
            + length * OP * bulk.ops
            + running.max(length * TERM * bulk.terms)
    }

    /// For the index tables and the threads' registers.
    pub(super) fn shared_workspace(&self) -> f64 {
        let patterns = self
            .schedule
            .steps
            .iter()
            .map(|step| Patterns::bytes(step.shape.most_ends()))
            .fold(0.0, f64::max);
        let scratch = self.threads * self.parts * VECTOR * MOST_VECTORS as f64;
        patterns + scratch.min(100.0 * self.schedule.most_entries() * self.threads)
    }

    pub(super) fn closing_workspace(&self) -> f64 {
        let [one, other] = self.schedule.closing.tables.map(|table| &self.schedule.steps[table]);
        let slots = &one.shape.slots;
        // There is a program for each number of ends between the starts, but most are far shorter.
        let programs = 1.0 + self.schedule.closing.apart as f64 / 4.0;
        let pairs: f64 = slots.iter().map(|&slot| [1.0, 2.0, 4.0][slot as usize - 1]).product();
        let patterns = patterns::count(one.shape.most_ends()) as f64;
        let planes = self.lanes.range.len() as f64;
        let widenings = [one, other].map(|side| self.lanes.of(side).0 as f64).map(|held| {
            4.0 * held * (planes - held) * f64::from(self.lanes.growth == Growth::Primes)
        });
        let rows = 2.0 * (patterns * (planes + self.parts)).max(CLOSING_VECTORS as f64)
            + 8.0 * patterns * self.parts;
        40.0 * pairs
            + 6.0 * HALF * patterns * programs
            + self.threads * VECTOR * rows
            + widenings[0]
            + widenings[1]
    }
}
