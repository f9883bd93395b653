//! The figures of one row: ours and the baseline's.

use crate::process::{Failure, Measurement, Outcome};

pub struct Comparison {
    pub ours: Outcome,
    /// Absent if the row has no baseline, or its peer was not run.
    pub baseline: Option<Contender>,
    pub counts_must_agree: bool,
}

#[derive(Clone)]
pub struct Contender {
    /// Which build or mode of a peer this was, where there is a choice.
    pub variant: Option<String>,
    pub outcome: Outcome,
}

impl Comparison {
    pub fn measured_baseline(&self) -> Option<&Measurement> {
        self.baseline.as_ref()?.outcome.as_ref().ok()
    }

    /// The baseline's time over ours. A wrong count earns no ratio.
    pub fn speedup(&self) -> Option<f64> {
        let (ours, baseline) = (self.ours.as_ref().ok()?, self.measured_baseline()?);
        self.fault().is_none().then(|| baseline.time.div_duration_f64(ours.time))
    }

    /// Why this row fails the run, if it does. Being slow is not a reason.
    pub fn fault(&self) -> Option<String> {
        let baseline = self.baseline.as_ref().map(|baseline| &baseline.outcome);
        match (&self.ours, baseline) {
            (Err(Failure::Failed(reason)), _) => Some(format!("mazepaths failed: {reason}")),
            (_, Some(Err(Failure::Failed(reason)))) => {
                Some(format!("the baseline failed: {reason}"))
            }
            (Ok(ours), Some(Ok(theirs)))
                if self.counts_must_agree && ours.answer != theirs.answer =>
            {
                Some(format!("counts differ: {} against {}", ours.answer, theirs.answer))
            }
            _ => None,
        }
    }
}
