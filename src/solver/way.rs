//! The census that a question leads to.

use super::base::Solver;
use crate::acyclic::{Acyclic, Detours};
use crate::census::{Census, Leeway, Measure, Odds, Reach, Tally, Urn};
use crate::engine::Engine;
use crate::error::Result;
use crate::model::Moves;
use crate::reduce::Reduction;
use crate::resources::{PROCESS_BYTES, Resources};

/// A way to count a solver's paths.
#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    pub(super) solver: &'a Solver<'a>,
    /// Their graph, if they are nearly the shortest and that is quicker.
    pub(super) detours: Option<&'a Detours>,
    /// Of all its paths, wanted or not. It is known wherever there is a range of lengths to sample.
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
        let Self { solver: Solver { maze, question, resources }, reach, .. } = self;
        let resources = &resources.for_new_job();
        if let Some(acyclic) = self.acyclic(measure, moduli, resources) {
            return ask(&acyclic);
        }
        let reduction = Reduction::new(maze, question, measure, resources)?;
        resources.hold(PROCESS_BYTES + reduction.held_bytes());
        let (least, most) = self.solver.range().into_inner();
        let leeway = Leeway::new(Reach::new(least, most), reach);
        ask(&reduction.census(&Engine::new(measure, moduli, resources).within(leeway)))
    }

    /// Whether an urn would hold no path that the measure leaves out, but for its range.
    pub(super) fn has_urn(self) -> bool {
        let Solver { question, .. } = self.solver;
        !self.solver.measure().is_best()
            || (question.moves == Moves::ALL && Acyclic::applies(question))
    }

    /// `None` if it is plain that there is no path.
    pub(super) fn with_urn<R>(
        self,
        ask: impl FnOnce(&mut dyn Urn) -> Result<R>,
    ) -> Result<Option<R>> {
        let solver @ Solver { maze, question, resources } = self.solver;
        let resources = &resources.for_new_job();
        if let Some(acyclic) = self.acyclic(solver.measure(), &[], resources) {
            return acyclic.with_urn(ask);
        }
        let reduction = Reduction::new(maze, question, Measure::Count, resources)?;
        ask(&mut reduction.urn(&Engine::new(Measure::Count, &[], resources))?).map(Some)
    }

    /// For each cell, the odds of the wanted paths that visit it. Each weighs the same power of
    /// two, and all others together far less. `None` if odds cannot tell them from the others.
    pub(super) fn odds_of_cells(self) -> Result<Option<Vec<Odds>>> {
        let solver @ Solver { maze, question, resources } = self.solver;
        let (measure, resources) = (solver.measure(), &resources.for_new_job());
        if let Some(acyclic) = self.acyclic(measure, &[], resources) {
            return acyclic.odds_of_cells(solver.range()).map(Some);
        }
        let mut reduction = Reduction::new(maze, question, Measure::Count, resources)?;
        let Some(per_move) = reduction.odds_of_a_move(measure) else { return Ok(None) };
        reduction.odds_of_cells(&Engine::new(Measure::Count, &[], resources), per_move).map(Some)
    }

    fn acyclic<'r>(
        self,
        measure: Measure,
        moduli: &[u32],
        resources: &'r Resources,
    ) -> Option<Acyclic<'r>>
    where
        'a: 'r,
    {
        let Self { solver: Solver { maze, question, .. }, detours, .. } = self;
        (detours.is_some() || Acyclic::applies(question))
            .then(|| Acyclic::new(maze, question, measure, moduli, resources).over(detours))
    }
}
