//! Times the `mazepaths` binary beside its peers and prints a Markdown table.
//!
//! `docs/benchmarks.md` explains the method. The rows are in [`catalog`].

mod builtin;
mod catalog;
mod child;
mod comparison;
mod job;
mod library;
mod maze;
mod options;
mod peers;
mod process;
mod report;
mod row;
mod runner;
mod scratch;
mod target;
mod timing;

use anyhow::{Result, ensure};
use clap::Parser;

use options::Options;
use row::Row;
use runner::Runner;

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(task) = &options.child {
        return task.run();
    }
    // `cargo test --all-targets` starts this program too, but without `--bench`.
    if !options.bench {
        return Ok(());
    }

    let rows: Vec<Row> = catalog::rows().into_iter().filter(|row| options.selects(row)).collect();
    ensure!(!rows.is_empty(), "no row matches; --list shows them all");
    if options.list {
        rows.iter().for_each(|row| println!("{}: {row}", row.group));
        return Ok(());
    }
    compare(&rows, &options)
}

fn compare(rows: &[Row], options: &Options) -> Result<()> {
    let mut runner = Runner::new(options)?;
    let mut faults = Vec::new();
    for group in rows.chunk_by(|a, b| a.group == b.group) {
        report::print_heading(group[0].group);
        let mut ratios_in_mean = Vec::new();
        for row in group {
            let comparison = runner.compare(row)?;
            report::print_row(row, &comparison);
            faults.extend(comparison.fault().map(|fault| format!("{row}: {fault}")));
            if row.mean_target().is_some() {
                ratios_in_mean.extend(comparison.speedup());
            }
        }
        // A mean over some of its rows would not be the figure that the target speaks of.
        if let Some((target, size)) = catalog::mean_target(group[0].group)
            && ratios_in_mean.len() == size
        {
            report::print_geometric_mean(&ratios_in_mean, target);
        }
    }
    ensure!(faults.is_empty(), "some rows went wrong:\n{}", faults.join("\n"));
    Ok(())
}
