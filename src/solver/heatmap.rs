//! The number of paths through each cell.

use num_bigint::BigUint;

use super::base::Solver;
use super::way::Way;
use crate::error::Result;
use crate::model::Cell;

impl Solver<'_> {
    /// For each cell, the number of paths through it.
    pub fn heatmap(&self) -> Result<Heatmap> {
        let mut through = self.simplified(|way| way.heat())?;
        self.resources.for_new_job().afford((size_of::<BigUint>() * self.maze.area()) as f64)?;
        through.resize(self.maze.area(), BigUint::ZERO);
        Ok(Heatmap { cols: self.maze.cols(), src: self.question.src, through })
    }
}

impl Way<'_> {
    pub(super) fn heat(self) -> Result<Vec<BigUint>> {
        self.with_census(self.solver.measure(), &[], |census| census.heat(self.solver.range()))
    }
}

/// How many paths visit each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heatmap {
    pub(super) cols: usize,
    src: Cell,
    pub(super) through: Vec<BigUint>,
}

impl Heatmap {
    /// The number of paths.
    pub fn count(&self) -> &BigUint {
        self.through(self.src)
    }

    /// The number of paths that visit `cell`.
    ///
    /// # Panics
    ///
    /// If `cell` is outside the maze.
    pub fn through(&self, cell: Cell) -> &BigUint {
        &self.through[cell.row * self.cols..][..self.cols][cell.col]
    }
}
