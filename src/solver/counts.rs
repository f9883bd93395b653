//! Counts, and their forecast.

use num_bigint::BigUint;

use super::base::Solver;
use super::way::Way;
use crate::census::{Forecast, Measure};
use crate::engine::MODULUS_LIMIT;
use crate::error::{Error, Result};
use crate::model::Length;

impl Solver<'_> {
    /// The number of paths.
    pub fn count(&self) -> Result<BigUint> {
        self.simplified(|way| way.count(None))
    }

    /// The number of paths modulo `modulus`, which is quicker to find if that is odd and below 2³⁰.
    ///
    /// # Panics
    ///
    /// If `modulus` is zero.
    pub fn count_modulo(&self, modulus: &BigUint) -> Result<BigUint> {
        let fits_a_lane =
            |&modulus: &u32| modulus % 2 == 1 && (3..MODULUS_LIMIT).contains(&modulus);
        let lane = u32::try_from(modulus).ok().filter(fits_a_lane);
        Ok(self.simplified(|way| way.count(lane))? % modulus)
    }

    /// Each length that occurs, shortest first, with its number of paths.
    pub fn lengths(&self) -> Result<Vec<(usize, BigUint)>> {
        self.simplified(|way @ Way { solver, .. }| {
            let measure = match solver.measure() {
                Measure::Count => Measure::UpTo(usize::MAX),
                measure => measure,
            };
            let total = way.with_census(measure, &[], |census| census.total())?;
            Ok(solver.wanted(total).terms().to_vec())
        })
    }

    /// What [`Solver::count`] would take, found without running it.
    pub fn forecast(&self) -> Result<Forecast> {
        self.forecast_modulo(&[])
    }

    pub(super) fn forecast_modulo(&self, moduli: &[u32]) -> Result<Forecast> {
        let forecast = self.plainly_simplified(|solver, graph| {
            let usual =
                || Way::usual(solver).with_census(solver.measure(), moduli, |it| it.forecast());
            solver.forecast_by_detours(graph, usual).map(Some)
        });
        let unknown = Forecast::default();
        let forecast = match forecast {
            Ok(forecast) => forecast.unwrap_or(Forecast { fits: true, ..unknown }),
            // Even to reduce the maze would take too much.
            Err(Error::OverBudget { needed, .. }) => {
                Forecast { seconds: f64::INFINITY, bytes: needed, ..unknown }
            }
            Err(error) => return Err(error),
        };
        let bytes = self.bytes_with_simplifying(forecast.bytes);
        Ok(Forecast { open_cells: self.maze.open_cells(), bytes, ..forecast })
    }
}

impl Way<'_> {
    /// Given a `modulus`, it may be right only modulo that.
    pub(super) fn count(self, modulus: Option<u32>) -> Result<BigUint> {
        let Self { solver, reach, .. } = self;
        match solver.question.length {
            // Few lengths are quicker to count. Unless the range is known to start past the middle
            // of all lengths, take the shorter paths from all.
            Length::Between(least @ 1.., most)
                if most >= solver.maze.area()
                    && least <= reach.least.midpoint(reach.most) as usize =>
            {
                let count = |solver: &Solver, length| {
                    solver.with_length(length, |it| it.simplified(|way| way.count(modulus)))
                };
                let all = solver.as_prelude(|it| count(it, Length::ANY))?;
                let shorter = count(solver, Length::Between(0, least - 1))?;
                Ok(match modulus {
                    Some(modulus) => all + shorter * (modulus - 1),
                    None => all - shorter,
                })
            }
            _ => Ok(self.total(modulus.as_slice())?.count()),
        }
    }
}
