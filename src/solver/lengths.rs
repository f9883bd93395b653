//! Counts by length.

use num_bigint::BigUint;

use super::Solver;
use crate::census::Measure;
use crate::error::Result;

impl Solver<'_> {
    /// Each length that occurs, shortest first, with its number of paths.
    pub fn lengths(&self) -> Result<Vec<(usize, BigUint)>> {
        let measure = match self.measure() {
            Measure::Count => Measure::UpTo(usize::MAX),
            measure => measure,
        };
        self.with_census(measure, &[], |census| Ok(self.wanted(census.total()?).terms().to_vec()))
    }
}
