//! The benchmark's command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

use crate::child::Task;
use crate::peers::Executables;
use crate::process::executable;
use crate::row::Row;

/// Times the mazepaths binary beside its peers and prints a Markdown table.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench compare --", disable_help_subcommand = true)]
pub struct Options {
    /// Run only these groups, and the rows whose line in --list contains one of these texts
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,

    /// Leave out the rows that this filter matches (repeatable)
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,

    /// Print the selected rows and run nothing
    #[arg(long)]
    pub list: bool,

    /// Run no program but mazepaths
    #[arg(long)]
    pub no_peers: bool,

    /// The mazepaths to time
    #[arg(long, value_name = "EXE", value_parser = executable)]
    #[arg(default_value = env!("CARGO_BIN_EXE_mazepaths"))]
    pub binary: PathBuf,

    #[command(flatten)]
    pub peers: Executables,

    /// Repeat each job until it has run for this long
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds)]
    pub repeat_for: Duration,

    /// Stop any run that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value = "1200", value_parser = seconds)]
    pub time_limit: Duration,

    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    pub bench: bool,

    #[command(subcommand)]
    pub child: Option<Task>,
}

impl Options {
    pub fn selects(&self, row: &Row) -> bool {
        let name = row.to_string();
        let matches = |filter: &String| filter == row.group || name.contains(filter);
        (self.filters.is_empty() || self.filters.iter().any(matches))
            && !self.skip.iter().any(matches)
    }
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
