//! Counts in parts that outlast the process, and that other processes can help with.

use std::path::Path;

use num_bigint::BigUint;

use super::base::Solver;
use super::way::Way;
use crate::error::Result;
use crate::work_dir::{self, WorkDir};

impl Solver<'_> {
    /// The number of paths, found in parts that are kept in `work_dir`. Parts that are there
    /// already are not computed again, unless they are damaged.
    ///
    /// # Errors
    ///
    /// [`Error::WorkDir`](crate::Error::WorkDir) if the folder cannot be used, and
    /// [`Error::Mismatch`](crate::Error::Mismatch) if the parts contradict each other.
    pub fn count_in(&self, work_dir: &Path) -> Result<BigUint> {
        let parts = self.parts()?;
        work_dir::combine(&parts, &self.residues(work_dir, &parts)?)
    }

    /// Computes one share of the parts that [`Solver::count_in`] needs. The shares depend on the
    /// maze and the question alone, and those beyond the number of parts are empty.
    pub fn count_share(&self, work_dir: &Path, Share { number, of }: Share) -> Result<()> {
        let parts: Vec<_> = self.parts()?.into_iter().skip(number - 1).step_by(of).collect();
        self.residues(work_dir, &parts).map(drop)
    }

    fn parts(&self) -> Result<Vec<Vec<u32>>> {
        let bits = work_dir::count_bits(self.maze, self.question, &self.resources.for_new_job())?;
        Ok(work_dir::parts_for(bits))
    }

    /// Loads the parts that are there, and computes and stores the others.
    fn residues(&self, folder: &Path, parts: &[Vec<u32>]) -> Result<Vec<BigUint>> {
        let work_dir = WorkDir::open(folder, self.maze, self.question)?;
        let stored: Vec<_> =
            parts.iter().map(|primes| work_dir.load(primes)).collect::<Result<_>>()?;
        let missing: Vec<_> = parts.iter().zip(&stored).filter(|part| part.1.is_none()).collect();
        if !missing.is_empty() {
            work_dir.check_writable()?;
        }
        let whole = match missing[..] {
            [(primes, _), _, _, ..] if self.whole_is_as_quick_as(primes)? => Some(self.count()?),
            _ => None,
        };
        let all: usize = missing.iter().map(|part| part.0.len()).sum();
        let mut done = 0;
        let mut finish = |primes: &[u32]| {
            let before = done;
            done += primes.len();
            // Another process may have finished it by now.
            if let Some(residue) = work_dir.load(primes)? {
                return Ok(residue);
            }
            let residue = match &whole {
                Some(count) => count % work_dir::product(primes),
                None => self.residue(primes, before, all)?,
            };
            work_dir.store(primes, &residue).map(|()| residue)
        };
        let parts = parts.iter().zip(stored);
        parts.map(|(primes, stored)| stored.map_or_else(|| finish(primes), Ok)).collect()
    }

    /// Where long integers cost little more than residues, each part would repeat the whole count.
    fn whole_is_as_quick_as(&self, primes: &[u32]) -> Result<bool> {
        let whole = self.forecast()?;
        Ok(whole.fits && whole.seconds <= 2.0 * self.forecast_modulo(primes)?.seconds)
    }

    /// The hook sees one job of `all` primes, of which so many came `before` these.
    fn residue(&self, primes: &[u32], before: usize, all: usize) -> Result<BigUint> {
        let part = [before, before + primes.len()].map(|done| done as f64 / all as f64);
        let residue = |way: Way| Ok(way.total(primes)?.count() % work_dir::product(primes));
        self.as_part(part, |solver| solver.simplified(residue))
    }
}

/// One of several equal shares of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    number: usize,
    of: usize,
}

impl Share {
    /// Share `number`, from 1, out `of` so many; `None` if there is no such share.
    pub fn new(number: usize, of: usize) -> Option<Self> {
        (1..=of).contains(&number).then_some(Self { number, of })
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;
    use std::sync::Mutex;

    use super::*;
    use crate::model::{Maze, Question};
    use crate::resources::Progress;

    #[test]
    fn progress_runs_once_from_0_to_1_over_the_missing_parts() {
        let (maze, folder) = (Maze::from_fn(14, 14, |_| true), tempfile::tempdir().unwrap());
        let question = Question::corner_to_corner(&maze);
        let solver = Solver::new(&maze, &question).unwrap().threads(1.try_into().unwrap());
        solver.count_share(folder.path(), Share::new(1, 2).unwrap()).unwrap();
        let seen = Mutex::new(Vec::new());
        let hook = |progress: Progress| {
            seen.lock().unwrap().push(progress.done);
            ControlFlow::Continue(())
        };
        solver.watch(&hook).count_in(folder.path()).unwrap();
        let seen = seen.into_inner().unwrap();
        assert!(seen.windows(2).all(|pair| pair[0] <= pair[1] + 1e-9));
        assert!(seen[0] == 0.0 && seen[seen.len() - 1] > 0.9, "{:?}", seen.last());
    }
}
