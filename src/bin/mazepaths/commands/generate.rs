//! `completions` and `man`: what is generated from the definition of the command line.

use std::fs;
use std::path::Path;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::output;

pub fn completions(shell: Shell) -> anyhow::Result<()> {
    // The generator panics when a write fails, so it does not get to see a pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    output::print(|out| out.write_all(&script))
}

pub fn man(folder: Option<&Path>) -> anyhow::Result<()> {
    let command = Cli::command().disable_help_subcommand(true);
    match folder {
        None => output::print(|out| clap_mangen::Man::new(command).render(out)),
        Some(folder) => fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .with_context(|| format!("cannot write the pages into {folder:?}")),
    }
}
