//! The ways to complete a prefix. They are the paths of a smaller maze, in which the prefix is a
//! wall and its head is the source.

use num_traits::Zero;

use crate::acyclic::Acyclic;
use crate::census::{Census, Measure, Tally};
use crate::error::Result;
use crate::model::{Length, Maze, Move, Path, Question};
use crate::reduce::Reduction;
use crate::solver::way::Way;
use crate::solver::{Heatmap, Solver};

#[derive(Clone)]
pub(super) struct Rest {
    pub(super) maze: Maze,
    pub(super) question: Question,
    /// The fewest and the most moves that complete a path.
    bounds: [usize; 2],
}

impl Rest {
    /// Of the empty prefix.
    pub(super) fn new(solver: &Solver, bounds: [usize; 2]) -> Self {
        Self { maze: solver.maze.clone(), question: solver.question.clone(), bounds }
    }

    pub(super) fn behind(&self, prefix: &[Move]) -> Self {
        let mut rest = self.clone();
        let Self { maze, question, bounds } = &mut rest;
        for &step in prefix {
            maze.fill(maze.index(question.src));
            question.src = question.src.after(step);
        }
        question.via.retain(|&cell| maze.is_open(cell));
        *bounds = bounds.map(|bound| bound.saturating_sub(prefix.len()));
        if matches!(question.length, Length::Between(..)) && question.length != Length::ANY {
            question.length = Length::Between(bounds[0], bounds[1]);
        }
        rest
    }

    /// Closes the cells that no path visits, and requires those that all do. The paths stay the
    /// same, but wrong turns show much sooner.
    pub(super) fn narrow(&mut self, heat: &Heatmap) {
        let mut hot = Vec::new();
        for (cell, paths) in heat.through.iter().enumerate() {
            if paths.is_zero() {
                self.maze.fill(cell);
            } else if paths == heat.count() {
                hot.push(self.maze.cell(cell));
            }
        }
        if !Acyclic::applies(&self.question) {
            self.question.via = hot;
        }
    }

    /// Whether the maze's corridors and blocks alone show that there is no way, in linear time.
    pub(super) fn is_impasse(&self, solver: &Solver) -> Result<bool> {
        let resources = &solver.resources.for_new_job();
        Ok(Reduction::new(&self.maze, &self.question, Measure::Count, resources)?.is_impasse())
    }

    /// `None` if there are more ways than a machine word can count.
    pub(super) fn count(&self, solver: &Solver) -> Result<Option<usize>> {
        Ok(usize::try_from(self.ask(solver, |_, all| Ok(all.count()))?).ok())
    }

    /// All `count` ways, in any order.
    pub(super) fn ways(&self, solver: &Solver, count: usize) -> Result<Vec<Path>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        self.ask(solver, |census, all| {
            census.pick((0..count).map(|index| all.rank(index.into())).collect())
        })
    }

    /// Asks the census of the ways, and gives it their tally.
    fn ask<R: Default>(
        &self,
        solver: &Solver,
        ask: impl Fn(&dyn Census, Tally) -> Result<R>,
    ) -> Result<R> {
        let Self { maze, question, bounds: [_, most] } = self;
        // The best that this prefix can do may be worse than the best of all.
        let is_extreme =
            matches!(question.length, Length::Shortest | Length::Longest) && !question.cover_all;
        let ask_if_fit = |census: &dyn Census, total: Tally| {
            let falls_short = is_extreme && total.count_of(*most).is_none();
            if falls_short { Ok(R::default()) } else { ask(census, total) }
        };
        Solver { maze, question, ..solver.clone() }.simplified(|way @ Way { solver, .. }| {
            way.with_census(solver.measure(), &[], |it| ask_if_fit(it, solver.wanted(it.total()?)))
        })
    }
}
