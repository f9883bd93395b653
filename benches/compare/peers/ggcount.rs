//! GGCount, whose width of integer is fixed when it is compiled.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use num_bigint::BigUint;

use crate::job::Job;
use crate::maze::Grid;
use crate::process::{Invocation, word_after_last};
use crate::timing::Variant;

/// The builds that can hold `count`, narrowest first. One that overflows on the way stops with an
/// error, and the next takes its place.
pub fn variants(builds: &[PathBuf], job: &Job, count: Option<&str>) -> Result<Vec<Variant>> {
    let needed_bits = count.and_then(|count| count.parse::<BigUint>().ok()).map_or(0, |n| n.bits());
    let mut widths: Vec<(u64, &PathBuf)> =
        builds.iter().map(|build| Ok((bits(build)?, build))).collect::<Result<_>>()?;
    widths.retain(|&(bits, _)| bits >= needed_bits);
    widths.sort();

    let grid = Grid::named(job.maze)?;
    // It measures a grid in squares between cells, and its cost grows with the first side.
    let sides = [grid.rows.min(grid.cols), grid.rows.max(grid.cols)].map(|n| (n - 1).to_string());
    let cover_all = job.arguments().iter().any(|word| word == "--cover-all").then_some("-h");
    let variant = |(bits, build)| Variant {
        name: Some(format!("{bits} bits")),
        invocation: Invocation::new(build).arg("-q").args(cover_all).args(&sides),
    };
    Ok(widths.into_iter().map(variant).collect())
}

/// A build tells the size of its numbers when it logs their allocation.
fn bits(build: &Path) -> Result<u64> {
    let log = Invocation::new(build).arg("2").command()?.output()?.stderr;
    let bytes = word_after_last(") × ", &String::from_utf8_lossy(&log))
        .and_then(|word| word.parse::<u64>().ok())
        .with_context(|| format!("{} does not log as GGCount does", build.display()))?;
    Ok(8 * bytes)
}
