//! A reduction and an engine for its cores make a census of the whole maze.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::{Outline, Pulse, Reduction, heat, pick};
use crate::census::{Census, CoreCensus, Forecast, Rank, Sequel, Tally};
use crate::error::Result;
use crate::model::Path;
use crate::resources::PROCESS_BYTES;

struct Reduced<'r> {
    reduction: &'r Reduction<'r>,
    engine: &'r dyn CoreCensus,
    /// Sampling asks for the total and then picks; the engine should count only once.
    core_totals: OnceCell<Vec<Tally>>,
}

impl Reduction<'_> {
    /// The `engine` must work under the same measure.
    pub(crate) fn census<'r>(&'r self, engine: &'r dyn CoreCensus) -> impl Census + 'r {
        Reduced { reduction: self, engine, core_totals: OnceCell::new() }
    }
}

impl Reduced<'_> {
    fn core_totals(&self) -> Result<&[Tally]> {
        let cores = &self.reduction.outline.cores;
        match self.core_totals.get() {
            Some(totals) => Ok(totals),
            None => {
                let totals = self.engine.totals(cores)?;
                Ok(self.core_totals.get_or_init(|| totals))
            }
        }
    }
}

impl Census for Reduced<'_> {
    fn total(&self) -> Result<Tally> {
        let Reduction { outline, measure, cost, resources, .. } = self.reduction;
        resources.afford(cost.total_bytes())?;
        let pulse = &mut Pulse::new(resources);
        outline.parts.ways(outline.root, *measure, self.core_totals()?, pulse, |_, _| {})
    }

    fn heat(&self, lengths: RangeInclusive<usize>) -> Result<Vec<BigUint>> {
        self.reduction.resources.afford(self.reduction.cost.heat_bytes())?;
        heat::of_cells(self.reduction, self.engine, lengths)
    }

    fn prepare_to_pick(&self, paths: usize) -> Result<()> {
        self.reduction.resources.afford(self.reduction.cost.pick_bytes(paths))?;
        self.engine.prepare_for(Sequel::Pick, &self.reduction.outline.cores)?;
        self.reduction.resources.prelude(|| self.core_totals().map(drop))
    }

    fn pick(&self, ranks: Vec<Rank>) -> Result<Vec<Path>> {
        if ranks.is_empty() {
            return Ok(Vec::new());
        }
        let Reduction { cost, resources, .. } = self.reduction;
        resources.afford(cost.pick_bytes(ranks.len()))?;
        resources.hold(PROCESS_BYTES + cost.pick_bytes(ranks.len()));
        pick::paths(self.reduction, self.engine, self.core_totals()?, ranks)
    }

    fn forecast(&self) -> Result<Forecast> {
        let Reduction { outline: Outline { cores, loops, .. }, cost, resources, .. } =
            self.reduction;
        let engine = match cores[..] {
            [] => Forecast { passes: 1, fits: true, ..Forecast::default() },
            _ => self.engine.forecast(cores)?,
        };
        let bytes = cost.total_bytes().max(cost.held_bytes + engine.bytes);
        Ok(Forecast {
            open_cells: cost.open_cells,
            loops: Some(*loops),
            vertices: cores.iter().map(|core| core.vertices.len()).sum(),
            edges: cores.iter().map(|core| core.edges.len()).sum(),
            seconds: cost.seconds + engine.seconds,
            bytes: PROCESS_BYTES + bytes,
            fits: engine.fits && resources.fits(cost.total_bytes()),
            ..engine
        })
    }
}
