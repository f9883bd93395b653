//! The other programs, and how each is asked a row's question.

mod ggcount;
mod python;
mod tdzdd;
mod tldc;

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::child;
use crate::comparison::Contender;
use crate::job::Job;
use crate::maze::{Format, Grid};
use crate::process::{Invocation, executable};
use crate::scratch::Scratch;
use crate::timing::{Timer, Variant};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Peer {
    /// Open rectangles between corners, with or without `--cover-all`.
    GgCount,
    Tldc,
    TdZdd,
    Graphillion,
    /// Between corners.
    Petgraph,
    /// Between corners, moving right and down.
    PythonRowLoop,
    /// A yardstick for reading and visiting a maze once.
    BreadthFirstSearch,
    /// This crate, called from a program of a few lines.
    Library,
}

#[derive(Args)]
pub struct Executables {
    /// GGCount, built once for each width of integer
    #[arg(long, value_name = "EXE", num_args = 1.., value_parser = executable)]
    ggcount: Vec<PathBuf>,

    /// TL;DC, built once for each tree planner and planning time; each runs in its own directory
    #[arg(long, value_name = "EXE", num_args = 1.., value_parser = executable)]
    tldc: Vec<PathBuf>,

    /// TdZdd's ddpaths
    #[arg(long, value_name = "EXE", value_parser = executable)]
    tdzdd: Option<PathBuf>,
}

impl Peer {
    pub fn counts_paths(self) -> bool {
        self != Peer::BreadthFirstSearch
    }

    /// Times this peer at its best; `None` if it is not at hand. `count` is our own answer.
    pub fn measure(
        self,
        job: &Job,
        count: Option<&str>,
        executables: &Executables,
        scratch: &Scratch,
        timer: Timer,
    ) -> Result<Option<Contender>> {
        let graph = || Grid::named(job.maze).map(|grid| grid.graph(job.ends));
        let maze = || scratch.maze(job.maze, Format::Packed);
        let variants = match self {
            Peer::GgCount => {
                let narrowest_first = ggcount::variants(&executables.ggcount, job, count)?;
                return Ok(timer.first_working(narrowest_first));
            }
            Peer::Tldc => tldc::variants(&executables.tldc, &graph()?, scratch)?,
            Peer::TdZdd => tdzdd::variants(executables.tdzdd.as_deref(), &graph()?, scratch)?,
            Peer::Graphillion => only(python::graphillion(&graph()?, scratch)?),
            Peer::PythonRowLoop => only(python::row_loop(maze()?)),
            Peer::Petgraph => only(Some(child::invocation("run-petgraph")?.arg(maze()?))),
            Peer::BreadthFirstSearch => only(Some(child::invocation("run-search")?.arg(maze()?))),
            Peer::Library => {
                only(Some(child::invocation("run-library")?.arg(maze()?).args(job.arguments())))
            }
        };
        Ok(timer.fastest(variants))
    }
}

fn only(invocation: Option<Invocation>) -> Vec<Variant> {
    invocation.into_iter().map(|invocation| Variant { name: None, invocation }).collect()
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Peer::GgCount => "GGCount",
            Peer::Tldc => "TL;DC",
            Peer::TdZdd => "TdZdd",
            Peer::Graphillion => "Graphillion",
            Peer::Petgraph => "petgraph",
            Peer::PythonRowLoop => "Python row loop",
            Peer::BreadthFirstSearch => "breadth-first search",
            Peer::Library => "the library",
        })
    }
}
