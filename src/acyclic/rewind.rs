//! Heat and single paths, from going back over a pass with the counts that it had at each step.
//!
//! To keep them all would take a long number for every cell. So the way forward keeps only
//! checkpoints, and the stretch after each is run again when its turn comes.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::arithmetic::Arithmetic;
use super::cost::{Cost, Meter, heatmap_bytes};
use super::exact::ALLOCATION_BYTES;
use super::gauge::{Gauge, Size};
use super::pass::Pass;
use super::program::Direction::{Backward, Forward};
use super::program::{Program, Step};
use crate::census::{Rank, product_seconds};
use crate::error::Result;
use crate::model::{Move, Path};

/// A stage leaves at most so many values on the tape for each slot.
const RECORDS_PER_SLOT: usize = 5;
/// How many plain passes take as long as one that is recorded and rewound.
const SLOWDOWN: f64 = 12.0;

/// A path that is being followed back from the destination.
struct Trail {
    number: usize,
    /// Among the paths in the slot where it is.
    rank: Rank,
    cell: usize,
    moves: Vec<Move>,
}

impl<A: Arithmetic> Pass<'_, A> {
    pub(super) fn paths_through_cells(
        &self,
        lengths: RangeInclusive<usize>,
    ) -> Result<Vec<BigUint>> {
        let (arithmetic, maze) = (&self.arithmetic, self.job.maze);
        let mut meter = self.prepare(|total| {
            let cells = self.shape.steps.min(maze.open_cells() as f64);
            let bytes = heatmap_bytes(maze) + cells * (total.bits() / 8.0 + ALLOCATION_BYTES);
            Cost { seconds: cells * product_seconds([total.held / 2.0; 2]), bytes }
        })?;
        let checkpoints = self.checkpoints(&mut meter)?;
        let total = arithmetic.tally(&checkpoints[checkpoints.len() - 1][self.shape.ends[1]]);
        let wanted =
            |detours| total.count_of(detours).is_some() && lengths.contains(&self.length(detours));
        let mut heat = self.job.cold_cells()?;
        let mut after = self.start(arithmetic, Backward);
        self.rewind(checkpoints, &mut meter, |step, before| {
            if let Step::Visit(slot, cell) = step {
                let [before, after] = [before, &after[slot as usize]].map(|v| arithmetic.tally(v));
                let paths = arithmetic.measure().product(&before, &after);
                for (_, count) in paths.terms().iter().filter(|term| wanted(term.0)) {
                    heat[cell as usize] += count;
                }
            }
            step.apply(arithmetic, Backward, &mut after);
        })?;
        Ok(heat)
    }

    pub(super) fn paths_of_ranks(&self, ranks: Vec<Rank>) -> Result<Vec<Path>> {
        let (maze, question) = (self.job.maze, self.job.question);
        let mut meter = self.prepare(|total| {
            let longest = (self.shape.distance + 2 * self.shape.detours).min(maze.area()) as f64;
            let bytes = 2.0 * (longest + size_of::<Trail>() as f64) + total.bits() / 8.0;
            Cost { seconds: 0.0, bytes: ranks.len() as f64 * bytes }
        })?;
        let mut trails: Vec<Vec<Trail>> = Vec::from_fn(self.shape.slots, |_| Vec::new());
        for (number, mut rank) in ranks.into_iter().enumerate() {
            rank.length = (rank.length - self.length(0)) / 2;
            let trail = Trail { number, rank, cell: maze.index(question.dst), moves: Vec::new() };
            trails[self.shape.ends[1]].push(trail);
        }
        self.rewind(self.checkpoints(&mut meter)?, &mut meter, |step, value| match step {
            Step::Add(to, from) if !trails[to as usize].is_empty() => {
                let added = self.arithmetic.tally(value);
                let claimed = trails[to as usize].extract_if(.., |it| added.claims(&mut it.rank));
                let claimed: Vec<Trail> = claimed.collect();
                trails[from as usize].extend(claimed);
            }
            Step::Detour(slot) => {
                for Trail { rank, .. } in &mut trails[slot as usize] {
                    rank.length = rank.length.saturating_sub(1);
                }
            }
            Step::Visit(slot, cell) => {
                for trail in &mut trails[slot as usize] {
                    let (cell, later) = (cell as usize, trail.cell);
                    trail
                        .moves
                        .extend(maze.exits_at(cell).find(|&it| maze.step(cell, it) == later));
                    trail.cell = cell;
                }
            }
            Step::Add(..) | Step::Clear(_) => {}
        })?;
        let mut trails = trails.swap_remove(self.shape.ends[0]);
        trails.sort_unstable_by_key(|trail| trail.number);
        trails.iter_mut().for_each(|trail| trail.moves.reverse());
        Ok(trails.into_iter().map(|it| Path { start: question.src, moves: it.moves }).collect())
    }

    /// The stages between checkpoints, at which those take as much room as the tape.
    fn stretch(&self) -> usize {
        (self.shape.stages / RECORDS_PER_SLOT).isqrt().max(1)
    }

    /// Announces a rewind, and what its `results` cost for a total of some size.
    fn prepare(&self, results: impl FnOnce(&Size) -> Cost) -> Result<Meter<'_>> {
        let (resources, gauge) = (self.job.resources, Gauge(&self.arithmetic));
        resources.afford(self.fixed_bytes::<Size>(1))?;
        let mut sizes = self.start(&gauge, Forward);
        let stages = self.shape.stages;
        self.flow(&gauge, 0..stages, Forward, &mut sizes, &mut Meter::new(resources, 0.0))?;
        let (pass, results) = (self.cost_of(sizes.iter()), results(&sizes[self.shape.ends[1]]));
        let sets = stages / self.stretch() + RECORDS_PER_SLOT * self.stretch() + 3;
        let bytes = self.fixed_bytes::<A::Value>(sets) + sets as f64 * pass.bytes + results.bytes;
        let seconds = SLOWDOWN * pass.seconds + results.seconds;
        Cost { seconds, bytes }.announce(resources)?;
        // Each step is counted on the way to its checkpoint, on to the tape and off it again.
        Ok(Meter::new(resources, seconds / (3.0 * self.shape.steps)))
    }

    /// The slots before each stretch, and after the last.
    fn checkpoints(&self, meter: &mut Meter) -> Result<Vec<Vec<A::Value>>> {
        let mut slots = self.start(&self.arithmetic, Forward);
        let mut checkpoints = vec![slots.clone()];
        for first in (0..self.shape.stages).step_by(self.stretch()) {
            let stages = first..self.shape.stages.min(first + self.stretch());
            self.flow(&self.arithmetic, stages, Forward, &mut slots, meter)?;
            checkpoints.push(slots.clone());
        }
        Ok(checkpoints)
    }

    /// Gives `undo` every step, last first, with the paths that it added or that made its visit.
    fn rewind(
        &self,
        checkpoints: Vec<Vec<A::Value>>,
        meter: &mut Meter,
        mut undo: impl FnMut(Step, &A::Value),
    ) -> Result<()> {
        let mut program = Program { with_visits: true, ..Program::default() };
        let mut tape = Vec::new();
        for (number, mut slots) in checkpoints.into_iter().enumerate().rev() {
            for stage in (number * self.stretch()..self.shape.stages).take(self.stretch()) {
                self.graph.write(stage, &mut program);
            }
            for step in program.steps.drain(..) {
                let value = match step {
                    Step::Add(_, slot) | Step::Visit(slot, _) => slots[slot as usize].clone(),
                    Step::Clear(_) | Step::Detour(_) => A::Value::default(),
                };
                tape.push((step, value));
                step.apply(&self.arithmetic, Forward, &mut slots);
                meter.count(usize::from(!matches!(step, Step::Visit(..))))?;
            }
            while let Some((step, value)) = tape.pop() {
                undo(step, &value);
                meter.count(usize::from(!matches!(step, Step::Visit(..))))?;
            }
        }
        Ok(())
    }
}
