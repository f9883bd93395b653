//! Uniformly random paths.

use num_bigint::BigRng010;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::base::Solver;
use super::way::Way;
use crate::census::{Census, Measure, Rank};
use crate::error::{Error, Result};
use crate::model::{Length, Path};

/// If one path in so many fits a range, rejecting the others beats even counting by length.
const DRAWS_PER_FIT: usize = 32;
/// Enough draws to tell whether that is so.
const FIRST_DRAWS: usize = 256;
/// No more are drawn at once, unless more are asked for.
const MOST_DRAWS: usize = 4096;
/// A pick by length takes about as long as so many draws, before its first path.
const DRAWS_PER_PICK: usize = 10_000;
/// Where that does not fit, rejecting may take so many times as long.
const PATIENCE: usize = 30;

impl Solver<'_> {
    /// Paths drawn uniformly and independently; none if there is no path. Within one version of
    /// this crate, the same seed gives the same paths, unless a range of lengths and a small budget
    /// of memory force another method.
    pub fn samples(&self, how_many: usize, seed: u64) -> Result<Vec<Path>> {
        self.simplified(|way @ Way { solver, detours, .. }| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            if detours.is_some() || !matches!(solver.measure(), Measure::UpTo(_)) {
                return way.draw(how_many, random);
            }
            let mut paths = solver.draw_and_reject(how_many, Some(DRAWS_PER_FIT), random)?;
            if let lacking @ 1.. = how_many - paths.len() {
                paths.extend(match way.draw_if_rare(lacking, random)? {
                    Some(picked) => picked,
                    None => solver.draw_and_reject(lacking, None, random)?,
                });
            }
            Ok(paths)
        })
    }

    /// Stops short if fewer than one draw in `most_per_fit` fits. That depends on how many fit and
    /// not on which, so those that are kept stay uniform.
    fn draw_and_reject(
        &self,
        how_many: usize,
        most_per_fit: Option<usize>,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Path>> {
        let (mut kept, mut drawn) = (Vec::new(), 0);
        while kept.len() < how_many && most_per_fit.is_none_or(|most| drawn <= kept.len() * most) {
            let expected = (how_many - kept.len()).saturating_mul(drawn) / kept.len().max(1);
            let draws = (expected + expected / 4).clamp(FIRST_DRAWS, how_many.max(MOST_DRAWS));
            let paths = self.with_length(Length::ANY, |all| Way::usual(all).draw(draws, random))?;
            kept.extend(paths.into_iter().filter(|path| self.range().contains(&path.moves.len())));
            drawn += draws;
        }
        kept.truncate(how_many);
        Ok(kept)
    }

    fn draw_from(
        &self,
        census: &dyn Census,
        how_many: usize,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Path>> {
        census.prepare_to_pick(how_many)?;
        let total = self.wanted(census.total()?);
        if total.is_empty() {
            return Ok(Vec::new());
        }
        let count = total.count();
        let each = size_of::<Rank>() + size_of::<Path>() + count.bits() as usize / 8;
        self.resources.for_new_job().afford(how_many as f64 * each as f64)?;
        let indices = (0..how_many).map(|_| random.random_biguint_below(&count));
        census.pick(indices.map(|index| total.rank(index)).collect())
    }
}

impl Way<'_> {
    fn draw(self, how_many: usize, random: &mut ChaCha8Rng) -> Result<Vec<Path>> {
        let solver = self.solver;
        self.with_census(solver.measure(), &[], |it| solver.draw_from(it, how_many, random))
    }

    /// `None` if the true share of the paths that fit shows that rejecting the others is quicker,
    /// or will do where a pick does not fit.
    fn draw_if_rare(self, how_many: usize, random: &mut ChaCha8Rng) -> Result<Option<Vec<Path>>> {
        let solver = self.solver;
        let all = solver.with_length(Length::ANY, |all| Way::usual(all).total(&[]))?.count();
        self.with_census(solver.measure(), &[], |census| {
            let fitting = solver.wanted(census.total()?).count();
            let draws = DRAWS_PER_FIT.saturating_mul(how_many).saturating_add(DRAWS_PER_PICK);
            let are_rare = |patience: usize| &all * how_many >= &fitting * draws * patience;
            match are_rare(1).then(|| solver.draw_from(census, how_many, random)) {
                Some(Err(Error::OverBudget { .. })) if !are_rare(PATIENCE) => Ok(None),
                picked => picked.transpose(),
            }
        })
    }
}
