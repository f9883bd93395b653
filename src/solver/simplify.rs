//! Does without the engine's counts by length, which are costly, wherever a simpler question has
//! the same paths or those are nearly the shortest.

use super::base::Solver;
use super::way::Way;
use crate::acyclic::Detours;
use crate::backtrack::distances;
use crate::census::{ANY_SMALL_MODULUS, Forecast, Measure, Reach};
use crate::error::Result;
use crate::model::{Length, Maze, Moves, Question};
use crate::resources::PROCESS_BYTES;

/// The maze, its copy and two distances.
const BYTES_PER_CELL: f64 = 10.0;

impl Solver<'_> {
    /// Asks about the same paths, by their graph if they are nearly the shortest. Else the question
    /// has no range of lengths if that holds all paths or only the shortest or the longest. If the
    /// range holds none, the answer is the default.
    pub(super) fn simplified<R: Default>(&self, ask: impl Fn(Way) -> Result<R>) -> Result<R> {
        self.plainly_simplified(|solver, graph| match solver.measure() {
            Measure::UpTo(_) => solver.by_detours(graph, &ask, || {
                let Some((length, reach)) = solver.simplest_length()? else {
                    return Ok(R::default());
                };
                solver.with_length(length, |solver| ask(Way { reach, ..Way::usual(solver) }))
            }),
            _ => ask(Way::usual(solver)),
        })
    }

    /// The same, as far as it follows from distances alone, without any count. `ask` also gets the
    /// forecast of the graph of detours, where that applies.
    pub(super) fn plainly_simplified<R: Default>(
        &self,
        ask: impl FnOnce(&Solver, Option<Forecast>) -> Result<R>,
    ) -> Result<R> {
        let Question { src, dst, moves, ref via, cover_all, length } = *self.question;
        if cover_all {
            return match self.range().contains(&self.maze.open_cells().saturating_sub(1)) {
                true => self.with_length(Length::ANY, |solver| ask(solver, None)),
                false => Ok(R::default()),
            };
        }
        let (Length::Between(least, most), false) = (length, length == Length::ANY) else {
            return ask(self, None);
        };
        let [from_src, to_dst] = self.distances()?;
        let distance = to_dst[self.maze.index(src)] as usize;
        if distance > most.min(self.maze.area()) {
            return Ok(R::default());
        }
        let maze = &self.cells_within(most, [&from_src, &to_dst]);
        let is_direct = moves == Moves::ALL && via.is_empty();
        let (length, has_graph) = match least <= distance {
            true if is_direct && most <= distance + 1 => (Length::Shortest, false),
            true if most >= maze.open_cells().saturating_sub(1) => (Length::ANY, false),
            _ => (length, is_direct && src != dst),
        };
        let graph = has_graph.then(|| Detours::forecast(maze, [&from_src, &to_dst], most));
        drop((from_src, to_dst));
        Solver { maze, ..self.clone() }.with_length(length, |solver| ask(solver, graph))
    }

    /// The memory of a job that holds `later` bytes once its question is simplified.
    pub(super) fn bytes_with_simplifying(&self, later: f64) -> f64 {
        let area = self.maze.area() as f64;
        match self.measure() {
            Measure::UpTo(_) => (later + area).max(PROCESS_BYTES + BYTES_PER_CELL * area),
            _ => later.max(PROCESS_BYTES + area),
        }
    }

    pub(super) fn with_length<R>(&self, length: Length, ask: impl FnOnce(&Solver) -> R) -> R {
        let question = &Question { length, ..self.question.clone() };
        ask(&Solver { question, ..self.clone() })
    }

    /// The length of the shortest or the longest paths, whichever the question asks for.
    pub(super) fn extreme_length(&self) -> Result<Option<usize>> {
        let total =
            Way::usual(self).with_census(self.measure(), ANY_SMALL_MODULUS, |it| it.total())?;
        Ok(total.terms().first().map(|term| term.0))
    }

    /// Also gives the reach of all paths, if the length is still a range.
    fn simplest_length(&self) -> Result<Option<(Length, Reach)>> {
        let (least, most) = self.range().into_inner();
        let extreme =
            |length| self.as_prelude(|it| it.with_length(length, |it| it.extreme_length()));
        let Some(shortest) = extreme(Length::Shortest)?.filter(|&length| length <= most) else {
            return Ok(None);
        };
        // A grid is bipartite, so all lengths are odd or all are even.
        let first = least.max(shortest).saturating_add(least.saturating_sub(shortest) % 2);
        let last = most - (most - shortest) % 2;
        if first > last || last == shortest {
            return Ok((first == last).then_some((Length::Shortest, Reach::ANY)));
        }
        Ok(extreme(Length::Longest)?.filter(|&longest| longest >= first).map(|longest| {
            let length = match (first == shortest && last >= longest, first == longest) {
                (true, _) => Length::ANY,
                (false, true) => Length::Longest,
                (false, false) => Length::Between(first, last),
            };
            (length, Reach::new(shortest, longest))
        }))
    }

    /// Of each cell, from the source and to the destination.
    fn distances(&self) -> Result<[Vec<u32>; 2]> {
        let resources = self.resources.for_new_job();
        resources.afford(BYTES_PER_CELL * self.maze.area() as f64)?;
        let from = |end| resources.check().map(|()| distances(self.maze, end, Moves::ALL));
        Ok([from(self.question.src)?, from(self.question.dst)?])
    }

    /// The maze without the cells that no path of at most `most` moves can visit, which may be all
    /// that makes it too wide.
    fn cells_within(&self, most: usize, [from_src, to_dst]: [&[u32]; 2]) -> Maze {
        let (mut near, most) = (self.maze.clone(), most.min(self.maze.area()));
        for (cell, (&from_src, &to_dst)) in from_src.iter().zip(to_dst).enumerate() {
            if from_src.saturating_add(to_dst) as usize > most {
                near.fill(cell);
            }
        }
        near
    }
}
