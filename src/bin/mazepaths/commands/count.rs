//! `count`: picks the way to the number that the options call for.

use std::num::NonZeroU64;

use clap::error::ErrorKind;
use mazepaths::{BigUint, Length};

use crate::args::{Count, Engine};
use crate::failure::Appetite;
use crate::job::Job;
use crate::terminal::mention;
use crate::{output, stop};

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
    let (solver, limit) = (&job.solver, args.limit.map(NonZeroU64::get));
    let backtracks = args.engine == Engine::Backtrack;
    Ok(match (limit, &args.work_dir, &args.modulus) {
        _ if args.distinct_cells => {
            walk(job, args).map_err(|it| Appetite::CellSets.explains(it))?.into()
        }
        _ if args.show.is_some() || (backtracks && limit.is_some()) => walk(job, args)?.into(),
        _ if backtracks => solver.count_by_walking()?,
        (Some(limit), ..) => {
            solver.count_up_to(limit)?.map_or(BigUint::from(limit) + 1_u8, Into::into)
        }
        (None, Some(folder), _) => solver.count_in(folder)?,
        (None, None, Some(modulus)) => solver.count_modulo(modulus)?,
        (None, None, None) => solver.count()?,
    })
}

/// Goes through the paths, showing them if asked, until one is past the limit.
fn walk(job: &Job, args: &Count) -> anyhow::Result<u64> {
    let mut paths = match args.engine {
        Engine::Auto => job.solver.paths()?,
        Engine::Backtrack => job.solver.paths_by_walking()?,
    };
    if args.distinct_cells {
        paths = paths.distinct_cells();
    }
    let mut writer = args.show.map(|style| job.path_writer(style));
    let limit = args.limit.map_or(u64::MAX, NonZeroU64::get);
    let mut found = 0;
    while let Some(path) = paths.advance()? {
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

/// Says on stderr what a bare number would leave unclear.
fn explain(job: &Job, args: &Count, count: &BigUint) {
    stop::finish_work();
    if *count != BigUint::ZERO {
        if matches!(job.question.length, Length::Shortest | Length::Longest) && args.show.is_none()
        {
            mention("note", "this counts the paths; `mazepaths lengths` tells how long they are");
        }
    } else if args.modulus.is_none() {
        job.explain_zero();
    } else if !job.name_obstacle() {
        mention("note", "no path fits the options, or the count is a multiple of --mod");
    }
}

fn print(job: &Job, args: &Count, count: BigUint) -> anyhow::Result<()> {
    let passed = args.limit.filter(|limit| count > limit.get().into());
    let (key, sign, digits) = match (passed, &args.modulus) {
        (Some(limit), _) => ("more_than", ">", limit.to_string()),
        (None, Some(modulus)) => ("count", "", (&count % modulus).to_string()),
        (None, None) => ("count", "", count.to_string()),
    };
    explain(job, args, &count);
    let line =
        if job.json { format!(r#"{{"{key}":"{digits}"}}"#) } else { format!("{sign}{digits}") };
    output::print(|out| writeln!(out, "{line}"))
}
