//! Work for which the benchmark starts a copy of itself.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use anyhow::Result;
use clap::Subcommand;

use crate::maze::{Format, Grid};
use crate::process::Invocation;
use crate::{builtin, library};

#[derive(Subcommand)]
pub enum Task {
    /// Linux starts a child's peak memory at its parent's, so the parent never holds a large maze.
    #[command(hide = true)]
    WriteMaze { name: String, format: Format, file: PathBuf },
    #[command(hide = true)]
    RunPetgraph { file: PathBuf },
    #[command(hide = true)]
    RunSearch { file: PathBuf },
    #[command(hide = true)]
    RunLibrary {
        file: PathBuf,
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

impl Task {
    pub fn run(&self) -> Result<()> {
        match self {
            Task::WriteMaze { name, format, file } => {
                let mut out = io::BufWriter::new(fs::File::create(file)?);
                format.write(&Grid::named(name)?, &mut out)?;
                out.flush()?;
            }
            Task::RunPetgraph { file } => {
                println!("{}", builtin::count_with_petgraph(&Grid::from_packed(&fs::read(file)?)));
            }
            Task::RunSearch { file } => println!("{}", builtin::count_reachable(fs::read(file)?)),
            Task::RunLibrary { file, arguments } => {
                println!("{}", library::last_line(file, arguments)?)
            }
        }
        Ok(())
    }
}

/// The start of the command for a [`Task`], named as clap spells it.
pub fn invocation(task: &str) -> Result<Invocation> {
    Ok(Invocation::new(env::current_exe()?).arg(task))
}
