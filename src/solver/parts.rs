//! Counts in parts that outlast the process.

use num_bigint::BigUint;

use super::Solver;
use crate::error::Result;

impl Solver<'_> {
    /// The number of paths, found in parts that are kept in `work_dir`. Parts that are there
    /// already are not computed again.
    pub fn count_in(&self, _work_dir: &std::path::Path) -> Result<BigUint> {
        todo!()
    }

    /// Computes one share of the parts that [`Solver::count_in`] needs.
    pub fn count_share(&self, _work_dir: &std::path::Path, _share: Share) -> Result<()> {
        todo!()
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
