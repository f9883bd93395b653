//! Uniformly random paths.

use num_bigint::BigRng010;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::base::Solver;
use super::draws::{Draws, Patience};
use super::way::Way;
use crate::census::Rank;
use crate::error::{Error, Result};
use crate::model::Path;

impl Solver<'_> {
    /// Paths drawn uniformly and independently; none if there is no path. Within one version of
    /// this crate, the same seed gives the same paths, unless there is a range of lengths and the
    /// budget of memory is small.
    pub fn samples(&self, how_many: usize, seed: u64) -> Result<Vec<Path>> {
        self.simplified(|way| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            if !way.has_urn() {
                return way.pick(how_many, random);
            }
            let mut draws = Draws::new(way, how_many);
            if draws.run(Patience::UntilAPickIsQuicker, random)? {
                return Ok(draws.kept);
            }
            match way.pick(draws.lacking(), random) {
                Err(Error::OverBudget { .. })
                    if draws.run(Patience::WhileThereIsHope, random)? => {}
                picked => draws.kept.extend(picked?),
            }
            Ok(draws.kept)
        })
    }
}

impl Way<'_> {
    /// By random ranks in the exact count.
    fn pick(self, how_many: usize, random: &mut ChaCha8Rng) -> Result<Vec<Path>> {
        let solver = self.solver;
        self.with_census(solver.measure(), &[], |census| {
            // A range that no draw has hit may be empty, which a total alone can tell.
            if solver.measure().is_best() {
                census.prepare_to_pick(how_many)?;
            }
            let total = solver.wanted(census.total()?);
            if total.is_empty() {
                return Ok(Vec::new());
            }
            let count = total.count();
            let each = size_of::<Rank>() + size_of::<Path>() + count.bits() as usize / 8;
            solver.resources.for_new_job().afford(how_many as f64 * each as f64)?;
            let indices = (0..how_many).map(|_| random.random_biguint_below(&count));
            census.pick(indices.map(|index| total.rank(index)).collect())
        })
    }
}
