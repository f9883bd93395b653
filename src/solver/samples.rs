//! Uniformly random paths.

use num_bigint::BigRng010;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::base::Solver;
use super::way::Way;
use crate::census::{Measure, Rank};
use crate::error::Result;
use crate::model::{Length, Path};

/// If one path in so many fits a range, rejecting the others is cheaper than counting by length.
const DRAWS_PER_FIT: usize = 32;
/// Enough draws to tell whether that is so.
const FIRST_DRAWS: usize = 256;
/// No more are drawn at once, unless more are asked for.
const MOST_DRAWS: usize = 4096;

impl Solver<'_> {
    /// Paths drawn uniformly and independently; none if there is no path. Within one version of
    /// this crate, the same seed gives the same paths.
    pub fn samples(&self, how_many: usize, seed: u64) -> Result<Vec<Path>> {
        self.simplified(|way @ Way { solver, detours }| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let mut paths = match solver.measure() {
                Measure::UpTo(_) if detours.is_none() => {
                    solver.draw_and_reject(how_many, random)?
                }
                _ => Vec::new(),
            };
            if paths.len() < how_many {
                paths.extend(way.draw(how_many - paths.len(), random)?);
            }
            Ok(paths)
        })
    }

    /// Stops short if too few draws fit. That depends on how many fit and not on which, so those
    /// that are kept stay uniform.
    fn draw_and_reject(&self, how_many: usize, random: &mut ChaCha8Rng) -> Result<Vec<Path>> {
        let (mut kept, mut drawn) = (Vec::new(), 0);
        while kept.len() < how_many && drawn <= kept.len() * DRAWS_PER_FIT {
            let expected = (how_many - kept.len()).saturating_mul(drawn) / kept.len().max(1);
            let draws = (expected + expected / 4).clamp(FIRST_DRAWS, how_many.max(MOST_DRAWS));
            let paths = self.with_length(Length::ANY, |all| Way::usual(all).draw(draws, random))?;
            kept.extend(paths.into_iter().filter(|path| self.range().contains(&path.moves.len())));
            drawn += draws;
        }
        kept.truncate(how_many);
        Ok(kept)
    }
}

impl Way<'_> {
    fn draw(self, how_many: usize, random: &mut ChaCha8Rng) -> Result<Vec<Path>> {
        let solver = self.solver;
        self.with_census(solver.measure(), &[], |census| {
            census.prepare_to_pick(how_many)?;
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
