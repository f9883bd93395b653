//! The command line. Help, shell completions and the man page all come from this definition.

mod help;
mod values;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use mazepaths::{Cell, Length, Move, Question, Reading, Share};
use num_bigint::BigUint;
pub use values::{Format, Image, OutFile};

use crate::render::path::Style;
use crate::source::Source;

/// Counts the simple paths between two cells of a grid maze, exactly
///
/// A path moves up, down, left or right between open cells and never visits a cell twice. The maze
/// is a grid of numbers (1 is open, 0 is a wall), a picture in text, drawn walls, a Moving AI map
/// or a PNG. Results go to stdout; progress, notes and errors go to stderr.
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100, after_help = help::MAIN)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Count the paths, and list them if asked
    ///
    /// The last line is the exact count in decimal digits. Paths are not enumerated, so the time
    /// depends on how wide the maze's open areas are and not on how many paths it has.
    #[command(after_help = help::COUNT)]
    Count(Count),

    /// Count the paths of each length
    ///
    /// Prints LENGTH, a tab and COUNT for each number of moves that occurs, shortest first. On a
    /// terminal, it draws a bar chart.
    #[command(after_help = help::LENGTHS)]
    Lengths(Common),

    /// Draw random paths, each as likely as any other
    ///
    /// Paths are drawn independently, so one may come twice. Where there is no path, nothing is
    /// printed.
    #[command(after_help = help::SAMPLE)]
    Sample(Sample),

    /// Count the paths through each cell
    ///
    /// Prints CSV of the maze's shape on a pipe, with 0 for walls, and a picture on a terminal.
    #[command(after_help = help::HEATMAP)]
    Heatmap(Heatmap),

    /// Show how the maze was read, and forecast the time and memory of a count
    ///
    /// Nothing is counted, and the exit code is 0 even if the count is out of reach.
    #[command(after_help = help::INSPECT)]
    Inspect(Common),

    /// Print a script that completes commands and options in a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },

    /// Print the man page, or write one for each command
    #[command(after_help = help::MAN)]
    Man {
        /// Write all the pages into this folder
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

/// What every command that reads a maze takes.
#[derive(Debug, Args)]
pub struct Common {
    /// Print JSON, one object a line, with counts as strings
    #[arg(long)]
    pub json: bool,

    #[command(flatten, next_help_heading = "The maze")]
    pub source: Source,

    #[command(flatten, next_help_heading = "Which paths")]
    pub filters: Filters,

    #[command(flatten, next_help_heading = "Resources")]
    pub resources: Resources,
}

#[derive(Debug, Args)]
pub struct Filters {
    /// The moves that a path may make, such as right,down [default: all four]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    moves: Vec<Direction>,

    /// Only paths through this cell; repeat it for several, visited in any order
    #[arg(long, value_name = "R,C", value_parser = values::cell, allow_hyphen_values = true)]
    via: Vec<Cell>,

    /// Only paths through every open cell
    #[arg(long)]
    cover_all: bool,

    /// Only paths of this many moves: N, A..B, ..B, A.., shortest or longest
    ///
    /// A range includes its ends. The shortest and the longest are among the paths that fit the
    /// other options. `count` tells how many of them there are, and `lengths` how long they are.
    #[arg(long, value_name = "SPEC", value_parser = values::length)]
    length: Option<Length>,
}

impl Filters {
    /// The question that these filters put about `reading`.
    pub fn question(&self, reading: &Reading) -> Question {
        let mut question = reading.question();
        if !self.moves.is_empty() {
            question.moves = self.moves.iter().map(|&direction| Move::from(direction)).collect();
        }
        question.via.clone_from(&self.via);
        question.cover_all = self.cover_all;
        question.length = self.length.unwrap_or(Length::ANY);
        question
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Direction {
    #[value(alias = "u")]
    Up,
    #[value(alias = "d")]
    Down,
    #[value(alias = "l")]
    Left,
    #[value(alias = "r")]
    Right,
}

impl From<Direction> for Move {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Up => Self::Up,
            Direction::Down => Self::Down,
            Direction::Left => Self::Left,
            Direction::Right => Self::Right,
        }
    }
}

#[derive(Debug, Args)]
pub struct Resources {
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::positive::<NonZeroUsize>)]
    pub threads: Option<NonZeroUsize>,

    /// Use at most this much memory, such as 500MB or 8GiB [default: what is available]
    ///
    /// 8G and 8GB are decimal, 8GiB is binary. A count that does not fit in one pass runs in
    /// several; one that cannot fit at all exits with code 3 before it starts.
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    pub memory: Option<u64>,

    /// Give up with exit code 3 after this long, such as 30s, 10m or 1h30m
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub timeout: Option<Duration>,
}

#[derive(Debug, Args)]
pub struct Count {
    /// First print every path as it is found, sorted by its letters: D, L, R, U
    #[arg(long, value_name = "STYLE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "matrix")]
    pub show: Option<Style>,

    /// Stop after N paths, and print >N if there are more
    ///
    /// --limit 1 asks whether there is no path, one, or several. Without filters it works on mazes
    /// far too wide to count.
    #[arg(long, value_name = "N", value_parser = values::positive::<NonZeroU64>)]
    pub limit: Option<NonZeroU64>,

    /// Print the count modulo M
    #[arg(long = "mod", value_name = "M", value_parser = values::modulus)]
    #[arg(conflicts_with = "limit")]
    pub modulus: Option<BigUint>,

    /// Count paths that cover the same cells once (enumerates them: small mazes only)
    ///
    /// This walks every path and keeps every set of cells, within the memory limit. --limit then
    /// counts sets, and --show prints the first path of each.
    #[arg(long)]
    pub distinct_cells: bool,

    /// How to count
    #[arg(long, default_value = "auto")]
    pub engine: Engine,

    /// Keep finished parts in DIR, so that the same command later does only what is missing
    #[arg(long, value_name = "DIR", help_heading = "Large jobs")]
    #[arg(conflicts_with_all = ["show", "limit", "distinct_cells"])]
    pub work_dir: Option<PathBuf>,

    /// Compute only share I (from 1) of N into --work-dir, and print nothing
    ///
    /// A last run without --shard gathers the shares and prints the count.
    #[arg(long, value_name = "I/N", value_parser = values::share, help_heading = "Large jobs")]
    #[arg(requires = "work_dir", conflicts_with_all = ["show", "limit", "distinct_cells"])]
    pub shard: Option<Share>,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Engine {
    /// The fastest way for the maze and the question
    Auto,
    /// Walk every path: slow, but an independent check
    Backtrack,
}

#[derive(Debug, Args)]
pub struct Sample {
    /// How many paths to draw
    #[arg(short = 'n', value_name = "K", default_value = "1")]
    #[arg(value_parser = values::positive::<NonZeroUsize>)]
    pub how_many: NonZeroUsize,

    /// The same seed gives the same paths, at any number of threads [default: random]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,

    /// How to print each path
    #[arg(long, value_name = "STYLE", num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "matrix", default_missing_value = "matrix")]
    pub show: Style,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct Heatmap {
    /// Write a .png, .svg or .csv file instead
    #[arg(long, value_name = "FILE", value_parser = values::out_file())]
    pub out: Option<OutFile>,

    #[command(flatten)]
    pub common: Common,
}

#[test]
fn the_definition_is_consistent() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
