//! Counts by length, which are costly, and how to do without them.

use num_bigint::BigUint;

use super::Solver;
use crate::backtrack::distances;
use crate::census::Measure;
use crate::error::Result;
use crate::model::{Length, Maze, Moves, Question};
use crate::resources::Progress;

impl Solver<'_> {
    /// Each length that occurs, shortest first, with its number of paths.
    pub fn lengths(&self) -> Result<Vec<(usize, BigUint)>> {
        self.simplified(|solver| {
            let measure = match solver.measure() {
                Measure::Count => Measure::UpTo(usize::MAX),
                measure => measure,
            };
            let total = solver.with_census(measure, &[], |census| census.total())?;
            Ok(solver.wanted(total).terms().to_vec())
        })
    }

    /// Asks a solver that has the same paths, but no range of lengths if that holds all paths or
    /// only the shortest or the longest. If it holds none, the answer is the default.
    pub(super) fn simplified<R: Default>(
        &self,
        ask: impl FnOnce(&Solver) -> Result<R>,
    ) -> Result<R> {
        if self.question.cover_all {
            return match self.range().contains(&self.maze.open_cells().saturating_sub(1)) {
                true => self.with_length(Length::ANY, ask),
                false => Ok(R::default()),
            };
        }
        let Measure::UpTo(most) = self.measure() else { return ask(self) };
        let near = Solver { maze: &self.cells_within(most)?, ..self.clone() };
        near.simplest_length()?.map_or(Ok(R::default()), |length| near.with_length(length, ask))
    }

    pub(super) fn with_length<R>(&self, length: Length, ask: impl FnOnce(&Solver) -> R) -> R {
        ask(&Solver { question: &Question { length, ..self.question.clone() }, ..self.clone() })
    }

    /// The length of the shortest or the longest paths, whichever the question asks for.
    pub(super) fn extreme_length(&self) -> Result<Option<usize>> {
        // Their number is of no interest, so one small modulus will do.
        let total = self.with_census(self.measure(), &[3], |census| census.total())?;
        Ok(total.terms().first().map(|term| term.0))
    }

    fn simplest_length(&self) -> Result<Option<Length>> {
        let (least, most) = self.range().into_inner();
        let extreme = |length| {
            let no_progress = |progress| Progress { done: 0.0, ..progress };
            self.with_progress(no_progress, |it| it.with_length(length, |it| it.extreme_length()))
        };
        let Some(shortest) = extreme(Length::Shortest)?.filter(|&length| length <= most) else {
            return Ok(None);
        };
        // A grid is bipartite, so all lengths are odd or all are even.
        let first = least.max(shortest).saturating_add(least.saturating_sub(shortest) % 2);
        let last = most - (most - shortest) % 2;
        if first > last || last == shortest {
            return Ok((first == last).then_some(Length::Shortest));
        }
        Ok(extreme(Length::Longest)?.filter(|&longest| longest >= first).map(|longest| {
            match (first == shortest && last >= longest, first == longest) {
                (true, _) => Length::ANY,
                (false, true) => Length::Longest,
                (false, false) => Length::Between(first, last),
            }
        }))
    }

    /// The maze without the cells that no path of at most `most` moves can visit, which may be
    /// all that makes it too wide.
    fn cells_within(&self, most: usize) -> Result<Maze> {
        self.resources.for_new_job().afford(10.0 * self.maze.area() as f64)?;
        let ends = [self.question.src, self.question.dst];
        let [from_src, to_dst] = ends.map(|end| distances(self.maze, end, Moves::ALL));
        let mut near = self.maze.clone();
        for (cell, (&from_src, &to_dst)) in from_src.iter().zip(&to_dst).enumerate() {
            if from_src.saturating_add(to_dst) as usize > most {
                near.fill(cell);
            }
        }
        Ok(near)
    }
}
