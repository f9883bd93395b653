//! Single paths, followed back from the destination.

use super::arithmetic::{Arithmetic, Sums};
use super::cost::{Cost, Meter};
use super::pass::Pass;
use super::program::Step;
use crate::census::Rank;
use crate::error::Result;
use crate::model::{Move, Path};

/// What decides which of a slot's paths a trail is: a rank, or chance.
pub(super) trait Ticket<A: Sums> {
    /// What it must know of the slots before a step.
    type Record;

    fn record(sums: &A, step: Step, slots: &[A::Value]) -> Self::Record;

    /// Tells of each ticket in a sum whether it is among the paths that were added.
    fn came_by(sums: &A, addition: Self::Record) -> impl Fn(&mut Self) -> bool;

    fn undo_detour(&mut self, detour: &Self::Record);
}

struct Trail<T> {
    number: usize,
    ticket: T,
    cell: usize,
    moves: Vec<Move>,
}

pub(super) fn trail_bytes<T>(most_moves: usize) -> f64 {
    2.0 * (most_moves + size_of::<Trail<T>>()) as f64
}

impl<A: Sums> Pass<'_, A> {
    pub(super) fn follow<T: Ticket<A>>(
        &self,
        tickets: impl Iterator<Item = T>,
        checkpoints: Vec<Vec<A::Value>>,
        meter: &mut Meter,
    ) -> Result<Vec<(T, Path)>> {
        let (maze, question) = (self.job.maze, self.job.question);
        let mut trails: Vec<Vec<Trail<T>>> = Vec::from_fn(self.shape.slots, |_| Vec::new());
        let cell = maze.index(question.dst);
        let trail = |(number, ticket)| Trail { number, ticket, cell, moves: Vec::new() };
        trails[self.shape.ends[1]].extend(tickets.enumerate().map(trail));
        let record = |step, slots: &[_]| T::record(&self.arithmetic, step, slots);
        self.rewind(checkpoints, meter, record, |step, record| match step {
            Step::Add(to, from) if !trails[to as usize].is_empty() => {
                let came_by = T::came_by(&self.arithmetic, record);
                let [to, from] = trails
                    .get_disjoint_mut([to as usize, from as usize])
                    .expect("an addition names two different slots");
                from.extend(to.extract_if(.., |trail| came_by(&mut trail.ticket)));
            }
            Step::Detour(slot) => {
                trails[slot as usize].iter_mut().for_each(|it| it.ticket.undo_detour(&record));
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
        let path = |it: Trail<T>| (it.ticket, Path { start: question.src, moves: it.moves });
        Ok(trails.into_iter().map(path).collect())
    }
}

impl<A: Arithmetic> Pass<'_, A> {
    pub(super) fn pick(&self, ranks: Vec<Rank>) -> Result<Vec<Path>> {
        let mut meter = self.prepare(|total| {
            let most_moves = self.shape.most_moves(self.job.maze);
            let bytes = trail_bytes::<Rank>(most_moves) + total.bits() / 8.0;
            Cost { seconds: 0.0, bytes: ranks.len() as f64 * bytes }
        })?;
        let by_detours = |rank: Rank| Rank { length: (rank.length - self.length(0)) / 2, ..rank };
        let checkpoints = self.checkpoints(&mut meter)?;
        let paths = self.follow(ranks.into_iter().map(by_detours), checkpoints, &mut meter)?;
        Ok(paths.into_iter().map(|(_, path)| path).collect())
    }
}

impl<A: Arithmetic> Ticket<A> for Rank {
    type Record = A::Value;

    fn record(_: &A, step: Step, slots: &[A::Value]) -> A::Value {
        if let Step::Add(_, from) = step {
            slots[from as usize].clone()
        } else {
            A::Value::default()
        }
    }

    fn came_by(arithmetic: &A, added: A::Value) -> impl Fn(&mut Self) -> bool {
        let added = arithmetic.tally(&added);
        move |rank| added.claims(rank)
    }

    fn undo_detour(&mut self, _: &A::Value) {
        self.length = self.length.saturating_sub(1);
    }
}
