//! Uniformly random paths.

use num_bigint::{BigRng010, BigUint};
use num_traits::Zero;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::Solver;
use crate::census::{Rank, Tally};
use crate::error::Result;
use crate::model::Path;

impl Solver<'_> {
    /// Paths drawn uniformly and independently; none if there is no path. The same seed gives the
    /// same paths.
    pub fn samples(&self, how_many: usize, seed: u64) -> Result<Vec<Path>> {
        self.with_census(self.measure(), &[], |census| {
            let total = self.wanted(census.total()?);
            let count = total.count();
            if count.is_zero() {
                return Ok(Vec::new());
            }
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let indices = (0..how_many).map(|_| random.random_biguint_below(&count));
            census.pick(indices.map(|index| rank_in(&total, index)).collect())
        })
    }
}

fn rank_in(total: &Tally, index: BigUint) -> Rank {
    let mut rank = Rank { length: 0, index };
    for (length, _) in total.terms() {
        rank.length = *length;
        if total.claims(&mut rank) {
            break;
        }
    }
    rank
}
