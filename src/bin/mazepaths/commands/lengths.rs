//! `lengths`: the count for each number of moves.

use crate::args::Common;
use crate::job::Job;
use crate::render::chart;
use crate::{output, terminal};

pub fn run(args: &Common) -> anyhow::Result<()> {
    Job::run(args, false, |job| {
        let counts = job.solver.lengths()?;
        if counts.is_empty() {
            job.explain_zero();
            return Ok(());
        }
        output::print(|out| match (job.json, terminal::stdout_width()) {
            (false, Some(columns)) => chart::write(out, &counts, columns),
            (false, None) => {
                counts.iter().try_for_each(|(length, count)| writeln!(out, "{length}\t{count}"))
            }
            (true, _) => counts.iter().try_for_each(|(length, count)| {
                writeln!(out, r#"{{"length":{length},"count":"{count}"}}"#)
            }),
        })
    })
}
