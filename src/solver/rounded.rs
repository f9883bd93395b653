//! The share of the paths through each cell, which unlike their number has no long digits.

use num_bigint::BigUint;

use super::base::Solver;
use super::heatmap::Heatmap;
use super::way::Way;
use crate::census::Odds;
use crate::error::{Error, Result};
use crate::model::Cell;

/// Of the time, until the count begins.
const SHARE_OF_ODDS: f64 = 0.7;
/// Odds that outgrow the count by more than this, and this for each cell, are not merely rounded.
const MOST_DRIFT: f64 = 1e-3;
const MOST_DRIFT_PER_CELL: f64 = 2e-8;

impl Solver<'_> {
    /// For each cell, the share of the paths through it. Where counts are long, this is far quicker
    /// than [`Solver::heatmap`].
    pub fn rounded_heatmap(&self) -> Result<RoundedHeatmap> {
        let solver = Solver { resources: self.resources.keeping_threads(), ..self.clone() };
        let (count, mut through) = solver.simplified(|way| way.rounded_heat())?;
        self.resources.for_new_job().afford((size_of::<Odds>() * self.maze.area()) as f64)?;
        through.resize(self.maze.area(), Odds::default());
        let all = through[self.maze.index(self.question.src)];
        Ok(RoundedHeatmap { cols: self.maze.cols(), count, all, through })
    }
}

impl Way<'_> {
    /// With the count.
    fn rounded_heat(self) -> Result<(BigUint, Vec<Odds>)> {
        let solver @ Solver { maze, question, .. } = self.solver;
        let src = maze.index(question.src);
        let odds = |solver: &Solver| Way { solver, ..self }.odds_of_cells();
        let exactly = || {
            let mut heat = self.heat()?;
            let through = heat.iter().map(Odds::from).collect();
            Ok((heat.swap_remove(src), through))
        };
        let mut through = match solver.as_part([0.0, SHARE_OF_ODDS], odds) {
            Ok(Some(through)) => through,
            Ok(None) => return exactly(),
            // One residue at a time takes less room than odds do.
            Err(Error::OverBudget { needed, .. }) => {
                return exactly().map_err(|error: Error| error.or_needing(needed));
            }
            Err(error) => return Err(error),
        };
        let resources = solver.resources.beside(size_of_val(&through[..]));
        let count = |solver: &Solver| Way { solver, ..self }.count(None);
        let count = Solver { resources, ..*solver }.as_part([SHARE_OF_ODDS, 1.0], count)?;
        let all = through[src];
        if !is_rounded_from(all, &count, maze.area()) {
            return Err(Error::Mismatch);
        }
        // Odds below those of one wanted path can only be of unwanted ones.
        let least = all.exponent.saturating_sub(count.bits() as u32 + 2);
        through.iter_mut().filter(|it| it.exponent < least).for_each(|it| *it = Odds::default());
        Ok((count, through))
    }
}

/// Whether the `odds` are about the `count` times a power of two.
fn is_rounded_from(odds: Odds, count: &BigUint, cells: usize) -> bool {
    let [odds, count] = [odds, count.into()].map(|it: Odds| f64::from(it.mantissa));
    let bits = (odds / count).log2();
    odds == count || (bits - bits.round()).abs() < MOST_DRIFT + MOST_DRIFT_PER_CELL * cells as f64
}

/// What share of the paths visits each cell: enough for a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoundedHeatmap {
    cols: usize,
    count: BigUint,
    all: Odds,
    through: Vec<Odds>,
}

impl RoundedHeatmap {
    /// The number of paths, exactly.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// The share of the paths that visit `cell`, from 0 to 1. It is 0 only if none does.
    ///
    /// # Panics
    ///
    /// If `cell` is outside the maze.
    pub fn share(&self, cell: Cell) -> f64 {
        let through = self.through[cell.row * self.cols..][..self.cols][cell.col];
        if through.is_zero() { 0.0 } else { through.over(self.all).min(1.0) }
    }
}

impl From<&Heatmap> for RoundedHeatmap {
    fn from(exact: &Heatmap) -> Self {
        let (count, through) = (exact.count(), exact.through.iter().map(Odds::from).collect());
        Self { cols: exact.cols, count: count.clone(), all: count.into(), through }
    }
}
