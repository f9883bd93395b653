//! From an error to its message, its remedies and the exit code.

use std::process::ExitCode;
use std::{env, io};

use clap::ValueEnum;
use clap::error::{ContextKind, ContextValue};
use mazepaths::{Error, Maze, Moves, Question, ReadError};

use crate::args::Direction;
use crate::render::path::Style;
use crate::stop::{self, INTERRUPTED, OUT_OF_REACH};
use crate::terminal::say;

const UNUSABLE: u8 = 1;
/// Any job may take so many bytes, whatever the maze and the question.
const LITTLE_MEMORY: f64 = 2e7;
/// Across so many cells, a table is small.
const NARROW: usize = 8;

/// What still works on a maze that is too wide to count.
pub const WHEN_TOO_WIDE: &str = "these work at any width:
  count --limit N     up to N paths, if no filter is set
  --moves right,down  or any other set of up to three moves
  --length shortest   the shortest paths, if no other filter is set
  --length ..N        likewise, for N a few moves above the shortest
or allow more --memory";

/// The context of a job that runs out of memory for another reason than the maze's width.
#[derive(Debug, thiserror::Error)]
pub enum Appetite {
    #[error("cannot count the sets of cells")]
    CellSets,
    #[error("cannot draw so many paths")]
    Samples,
    #[error("cannot run even one pass over the maze")]
    OnePass,
    #[error("cannot answer for so long a maze")]
    Length,
}

impl Appetite {
    /// Where the maze's width cannot be the reason.
    pub fn of(maze: &Maze, question: &Question) -> Option<Self> {
        match question.moves == Moves::ALL {
            true => (maze.rows().min(maze.cols()) <= NARROW).then_some(Self::Length),
            false => Some(Self::OnePass),
        }
    }

    fn remedy(&self) -> &'static str {
        match self {
            Self::CellSets => {
                "stop sooner with --limit, give it more --memory, or drop --distinct-cells"
            }
            Self::Samples => "ask for fewer with -n, or allow more --memory",
            Self::OnePass | Self::Length => "allow more --memory",
        }
    }

    /// Only a lack of memory gets this context, and only if it has none yet.
    pub fn explains(self, error: impl Into<anyhow::Error>) -> anyhow::Error {
        let error = error.into();
        match error.downcast_ref() {
            Some(Error::OverBudget { .. }) if !error.is::<Self>() => error.context(self),
            _ => error,
        }
    }
}

/// Tells the user what went wrong and what would help.
pub fn report(error: &anyhow::Error) -> ExitCode {
    stop::finish_work();
    if stop::is_interrupted() {
        return INTERRUPTED.into();
    }
    let io_kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    if io_kind == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let _ = usage.print();
        if usage.use_stderr() {
            hint_at_missing_command(usage);
            hint_at_detached_value();
        }
        return (usage.exit_code() as u8).into();
    }
    say("error", format_args!("{error:#}"));
    if io_kind == Some(io::ErrorKind::NotFound) {
        hint_at_detached_value();
    }
    let cause = error.downcast_ref::<Error>();
    if let Some(remedy) = cause.and_then(|cause| remedy(cause, error.downcast_ref())) {
        say("help", remedy);
    }
    let is_out_of_reach = matches!(cause, Some(Error::OverBudget { .. } | Error::OutOfMemory))
        || error.downcast_ref().is_some_and(ReadError::is_out_of_reach);
    if is_out_of_reach { OUT_OF_REACH.into() } else { UNUSABLE.into() }
}

fn remedy(cause: &Error, appetite: Option<&Appetite>) -> Option<String> {
    Some(match *cause {
        Error::OverBudget { budget: ..1_000_000, .. } => {
            "allow more --memory, such as 500MB; a number alone is bytes".into()
        }
        Error::OverBudget { needed: ..LITTLE_MEMORY, .. } => "allow more --memory".into(),
        Error::OverBudget { .. } => appetite.map_or(WHEN_TOO_WIDE, Appetite::remedy).into(),
        Error::OutOfMemory => "set a lower --memory, and the count will run in more passes".into(),
        Error::Outside { cell, rows, cols } if cell.col < rows && cell.row < cols => {
            format!("the row comes first: did you mean {},{}?", cell.col, cell.row)
        }
        Error::Outside { .. } => "cells are ROW,COL, both counted from 0".into(),
        Error::WorkDir { .. } => {
            "check the permissions and free space of --work-dir; finished parts are kept".into()
        }
        Error::Mismatch => "run it again, with a new --work-dir if you gave one".into(),
        _ => return None,
    })
}

/// In `mazepaths maze.txt`, the file is taken for a command.
fn hint_at_missing_command(usage: &clap::Error) {
    if let Some(ContextValue::String(word)) = usage.get(ContextKind::InvalidSubcommand)
        && usage.get(ContextKind::SuggestedSubcommand).is_none()
    {
        say("help", format_args!("a command comes first, as in: mazepaths count {word:?}"));
    }
}

/// In `--show moves` and `--moves right down`, the last word is taken for the maze's file.
fn hint_at_detached_value() {
    let after = |option: &str, words: usize| {
        env::args_os().skip_while(|word| word != option).nth(words)?.into_string().ok()
    };
    if let Some(word) = after("--show", 1).filter(|word| Style::from_str(word, false).is_ok()) {
        say("help", format_args!("write the style with an equals sign: --show={word}"));
    }
    if after("--moves", 2).is_some_and(|word| Direction::from_str(&word, true).is_ok()) {
        say("help", "put commas between the moves, and no spaces: --moves right,down");
    }
}
