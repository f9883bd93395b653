//! Turns repeated runs into one figure.

use std::time::Duration;

use crate::comparison::Contender;
use crate::process::{Failure, Invocation, Measurement, Outcome};

const MOST_RUNS: usize = 501;

#[derive(Clone, Copy)]
pub struct Timer {
    pub repeat_for: Duration,
    pub time_limit: Duration,
}

/// One way to run a peer.
pub struct Variant {
    pub name: Option<String>,
    pub invocation: Invocation,
}

impl Timer {
    /// The median time of an odd number of runs, which a cold start or a stall does not move,
    /// and the highest peak of memory.
    pub fn measure(self, invocation: &Invocation) -> Outcome {
        self.repeat(invocation, invocation.run(self.time_limit)?)
    }

    /// Measures whichever variant is fastest in one trial each. A trial is stopped once it has
    /// lost, since an ill-suited mode may run for hours.
    pub fn fastest(self, variants: Vec<Variant>) -> Option<Contender> {
        let mut best: Option<(Variant, Outcome)> = None;
        for variant in variants {
            let to_beat = best.as_ref().and_then(|(_, trial)| Some(trial.as_ref().ok()?.time));
            let trial = variant.invocation.run(to_beat.unwrap_or(self.time_limit));
            if to_beat.is_none_or(|time| trial.as_ref().is_ok_and(|trial| trial.time < time)) {
                best = Some((variant, trial));
            }
        }
        let (variant, trial) = best?;
        let outcome = trial.and_then(|first| self.repeat(&variant.invocation, first));
        Some(Contender { variant: variant.name, outcome })
    }

    /// Measures the first variant that does not fail.
    pub fn first_working(self, variants: Vec<Variant>) -> Option<Contender> {
        let mut last = None;
        for Variant { name, invocation } in variants {
            let contender = Contender { variant: name, outcome: self.measure(&invocation) };
            if !matches!(last.insert(contender).outcome, Err(Failure::Failed(_))) {
                break;
            }
        }
        last
    }

    fn repeat(self, invocation: &Invocation, first: Measurement) -> Outcome {
        let mut times = vec![first.time];
        let mut peak_bytes = first.peak_bytes;
        while times.len().is_multiple_of(2)
            || (times.len() < MOST_RUNS && times.iter().sum::<Duration>() < self.repeat_for)
        {
            let run = invocation.run(self.time_limit)?;
            if run.answer != first.answer {
                return Err(Failure::Failed("two runs gave different answers".into()));
            }
            times.push(run.time);
            peak_bytes = peak_bytes.max(run.peak_bytes);
        }
        times.sort();
        Ok(Measurement { time: times[times.len() / 2], peak_bytes, answer: first.answer })
    }
}
