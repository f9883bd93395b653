//! The `mazepaths` command: arguments, then one command, then an exit code.

mod args;
mod commands;
mod failure;
mod job;
mod output;
mod progress;
mod render;
mod source;
mod stop;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let outcome = args::Cli::try_parse().map_err(anyhow::Error::from);
    match outcome.and_then(|cli| commands::run(&cli.command)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error),
    }
}
