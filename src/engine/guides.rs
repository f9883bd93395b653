//! The engine as a guide through cores.

use super::Engine;
use super::tables::Goal;
use crate::census::{ANY_SMALL_MODULUS, Core, CoreCensus, Crossing, Guides, Measure, Reach, Tally};
use crate::error::Result;
use crate::resources::Resources;

/// It goes by scores alone. A residue may be zero by chance, but a score only if there is no path.
pub(crate) struct Scores<'a>(pub(crate) &'a Resources<'a>);

impl Guides for Scores<'_> {
    fn best_lengths(&self, cores: &[Core], best: Measure) -> Result<Option<Vec<i64>>> {
        let totals = Engine::new(best, ANY_SMALL_MODULUS, self.0).totals(cores)?;
        Ok(totals.iter().map(|total: &Tally| Some(total.terms().first()?.0 as i64)).collect())
    }

    fn guide(&self, core: &Core, lengths: Reach, crossing: Crossing) -> Result<bool> {
        let sides: &[_] = match (lengths.least > Reach::ANY.least, lengths.most < Reach::ANY.most) {
            (_, false) => &[Measure::Longest],
            (false, true) => &[Measure::Shortest],
            (true, true) => &[Measure::Longest, Measure::Shortest],
        };
        let engine = Engine::new(sides[0], ANY_SMALL_MODULUS, self.0);
        let jobs =
            engine.prepare(std::slice::from_ref(core), Goal::Guide { sides: sides.len() }, &[])?;
        let Some(job) = &jobs[0] else { return Ok(false) };
        engine.preparer.task(job).guide(&job.passes, sides, lengths, crossing)
    }
}
