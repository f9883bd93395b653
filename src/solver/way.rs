//! The census that a question leads to.

use super::base::Solver;
use crate::acyclic::{Acyclic, Detours};
use crate::census::{Census, Leeway, Measure, Reach, Tally};
use crate::engine::Engine;
use crate::error::Result;
use crate::reduce::Reduction;
use crate::resources::PROCESS_BYTES;

/// A way to count a solver's paths.
#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    pub(super) solver: &'a Solver<'a>,
    /// Their graph, if they are nearly the shortest and that is quicker.
    pub(super) detours: Option<&'a Detours>,
    /// Of all paths, wanted or not, as far as that is known.
    pub(super) reach: Reach,
}

impl<'a> Way<'a> {
    pub(super) fn usual(solver: &'a Solver) -> Self {
        Self { solver, detours: None, reach: Reach::ANY }
    }

    /// Of the paths that the question wants.
    pub(super) fn total(self, moduli: &[u32]) -> Result<Tally> {
        let total = self.with_census(self.solver.measure(), moduli, |census| census.total())?;
        Ok(self.solver.wanted(total))
    }

    /// Given `moduli`, the census may give its total modulo their product. It may lack paths whose
    /// lengths are not wanted.
    pub(super) fn with_census<R>(
        self,
        measure: Measure,
        moduli: &[u32],
        ask: impl FnOnce(&dyn Census) -> Result<R>,
    ) -> Result<R> {
        let Self { solver: Solver { maze, question, resources }, detours, reach } = self;
        let resources = &resources.for_new_job();
        if detours.is_some() || Acyclic::applies(question) {
            return ask(&Acyclic::new(maze, question, measure, moduli, resources).over(detours));
        }
        let reduction = Reduction::new(maze, question, measure, resources)?;
        resources.hold(PROCESS_BYTES + reduction.held_bytes());
        let (least, most) = self.solver.range().into_inner();
        let leeway = Leeway::new(Reach::new(least, most), reach);
        ask(&reduction.census(&Engine::new(measure, moduli, resources).within(leeway)))
    }
}
