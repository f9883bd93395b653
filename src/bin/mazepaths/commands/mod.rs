//! One module for each command: it asks the solver, and hands the answer to a renderer.

mod count;
mod generate;
mod heatmap;
mod inspect;
mod lengths;
mod sample;

use crate::args::Command;

pub fn run(command: &Command) -> anyhow::Result<()> {
    match command {
        Command::Count(args) => count::run(args),
        Command::Lengths(args) => lengths::run(args),
        Command::Sample(args) => sample::run(args),
        Command::Heatmap(args) => heatmap::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Completions { shell } => generate::completions(*shell),
        Command::Man { out } => generate::man(out.as_deref()),
    }
}
