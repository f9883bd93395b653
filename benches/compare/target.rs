//! The aims of a row. Missing one is reported and never fails the run.

use std::fmt;

use bytesize::ByteSize;

use crate::comparison::Comparison;

#[derive(Clone, Copy)]
pub enum Target {
    /// At least this many times as fast as the baseline.
    Faster(f64),
    /// The same, for the geometric mean of the group's rows that carry this target.
    FasterOnAverage(f64),
    /// At most this multiple of the baseline's time.
    AtMost(f64),
    UnderSeconds(f64),
    NoMoreMemory,
    WithinBytes(u64),
}

impl Target {
    /// `None` if this row's figures cannot tell.
    pub fn is_met(self, comparison: &Comparison) -> Option<bool> {
        let Ok(ours) = &comparison.ours else { return Some(false) };
        Some(match self {
            Target::Faster(factor) => comparison.speedup()? >= factor,
            Target::FasterOnAverage(_) => return None,
            Target::AtMost(factor) => comparison.speedup()?.recip() <= factor,
            Target::UnderSeconds(seconds) => ours.time.as_secs_f64() < seconds,
            Target::NoMoreMemory => ours.peak_bytes <= comparison.measured_baseline()?.peak_bytes,
            Target::WithinBytes(bytes) => ours.peak_bytes <= bytes,
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Target::Faster(factor) => write!(f, "{factor}× as fast"),
            Target::FasterOnAverage(_) => write!(f, "see the mean"),
            Target::AtMost(factor) => write!(f, "at most {factor}× the time"),
            Target::UnderSeconds(seconds) => write!(f, "under {seconds} s"),
            Target::NoMoreMemory => write!(f, "no more memory"),
            Target::WithinBytes(bytes) => write!(f, "within {}", ByteSize(bytes).display().si()),
        }
    }
}
