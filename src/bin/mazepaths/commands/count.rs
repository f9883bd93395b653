//! `count`: picks the way to the number that the options call for.

use std::num::NonZeroU64;

use anyhow::Context;
use clap::error::ErrorKind;
use mazepaths::CellSets;
use num_bigint::BigUint;

use crate::args::{Count, Engine};
use crate::failure::CountingSets;
use crate::job::Job;
use crate::output;
use crate::render::path::PathWriter;

/// A rough pace of listing, to tell when counting all paths beats walking up to the limit.
const PATHS_A_SECOND: f64 = 1e7;

/// Up to this limit, walking costs less than asking for a forecast may.
const ALWAYS_WALKED: u64 = 100_000;

/// Without `--memory`: room for over ten million sets, which is more than anyone reads.
const BYTES_FOR_SHOWN_SETS: u64 = 1 << 30;

pub fn run(args: &Count) -> anyhow::Result<()> {
    if args.work_dir.is_some() && args.engine == Engine::Backtrack {
        let conflict = "--engine backtrack has no parts to keep: use it without --work-dir\n";
        return Err(clap::Error::raw(ErrorKind::ArgumentConflict, conflict).into());
    }
    Job::run(&args.common, args.show.is_some(), |job| match (&args.work_dir, args.shard) {
        (Some(folder), Some(share)) => Ok(job.solver.count_share(folder, share)?),
        _ => print(job, args, count(job, args)?),
    })
}

/// The count, but any number above the limit may stand for a larger one, and any number for
/// another with the same remainder.
fn count(job: &Job, args: &Count) -> anyhow::Result<BigUint> {
    if args.distinct_cells {
        let sets = match (args.show, args.engine) {
            (None, Engine::Auto) => {
                job.solver.distinct_cell_sets(args.limit.map(NonZeroU64::get)).map_err(Into::into)
            }
            _ => walk(job, args),
        };
        return Ok(sets.context(CountingSets)?.into());
    }
    if must_walk(job, args) {
        return Ok(walk(job, args)?.into());
    }
    Ok(match (&args.work_dir, &args.modulus) {
        (Some(folder), _) => job.solver.count_in(folder)?,
        (None, Some(modulus)) => job.solver.count_modulo(modulus)?,
        (None, None) => job.solver.count()?,
    })
}

fn must_walk(job: &Job, args: &Count) -> bool {
    let counting_is_quicker = |limit: NonZeroU64| {
        let walking = limit.get() as f64 / PATHS_A_SECOND;
        limit.get() > ALWAYS_WALKED
            && job.solver.forecast().is_ok_and(|count| count.fits && count.seconds < walking)
    };
    args.show.is_some()
        || args.engine == Engine::Backtrack
        || args.limit.is_some_and(|limit| !counting_is_quicker(limit))
}

/// Goes through the paths, showing them if asked, until one is past the limit.
fn walk(job: &Job, args: &Count) -> anyhow::Result<u64> {
    let mut paths = match args.engine {
        Engine::Auto => job.solver.paths()?,
        Engine::Backtrack => job.solver.paths_by_walking()?,
    };
    let budget = args.common.resources.memory.unwrap_or(BYTES_FOR_SHOWN_SETS);
    let mut sets = args.distinct_cells.then(|| CellSets::new(&job.reading.maze, budget));
    let mut writer = args.show.map(|style| PathWriter::new(&job.reading.maze, style, job.json));
    let limit = args.limit.map_or(u64::MAX, NonZeroU64::get);
    let mut found = 0;
    while let Some(path) = paths.advance()? {
        if let Some(sets) = &mut sets
            && !sets.is_new(path)?
        {
            continue;
        }
        found += 1;
        if found > limit {
            break;
        }
        if let Some(writer) = &mut writer {
            job.listing.add(|out| writer.write(out, path))?;
        }
    }
    job.listing.flush()?;
    Ok(found)
}

fn print(job: &Job, args: &Count, count: BigUint) -> anyhow::Result<()> {
    let passed = args.limit.filter(|limit| count > limit.get().into());
    let (key, sign, digits) = match (passed, &args.modulus) {
        (Some(limit), _) => ("more_than", ">", limit.to_string()),
        (None, Some(modulus)) => ("count", "", (&count % modulus).to_string()),
        (None, None) => ("count", "", count.to_string()),
    };
    match args.modulus {
        _ if count != BigUint::ZERO => {}
        // A remainder of 0 does not show that there is no path.
        Some(_) => _ = job.name_obstacle(),
        None => job.explain_zero(),
    }
    let line =
        if job.json { format!(r#"{{"{key}":"{digits}"}}"#) } else { format!("{sign}{digits}") };
    output::print(|out| writeln!(out, "{line}"))
}
