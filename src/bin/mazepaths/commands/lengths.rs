//! `lengths`: the count for each number of moves.

use crate::args::Common;
use crate::job::Job;
use crate::output;
use crate::render::chart;
use crate::terminal::Window;

pub fn run(args: &Common) -> anyhow::Result<()> {
    Job::run(args, false, |job| {
        let counts = job.solver.lengths()?;
        if counts.is_empty() {
            job.explain_zero();
            return Ok(());
        }
        output::print(|out| match (job.json, Window::of_stdout()) {
            (false, Some(window)) => chart::write(out, &counts, window.columns),
            (false, None) => {
                counts.iter().try_for_each(|(length, count)| writeln!(out, "{length}\t{count}"))
            }
            (true, _) => counts.iter().try_for_each(|(length, count)| {
                writeln!(out, r#"{{"length":{length},"count":"{count}"}}"#)
            }),
        })
    })
}
