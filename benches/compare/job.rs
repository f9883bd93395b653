//! One command line of `mazepaths`, with its maze.

use std::fmt;

use crate::maze::{Cell, Format};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Job {
    /// A name that [`crate::maze::Grid::named`] knows.
    pub maze: &'static str,
    pub format: Format,
    pub on_stdin: bool,
    /// Source and destination; opposite corners if absent.
    pub ends: Option<[Cell; 2]>,
    command: String,
}

/// `command` is what follows `mazepaths`, less the file and the ends.
pub fn job(maze: &'static str, command: &str) -> Job {
    Job { maze, format: Format::Packed, on_stdin: false, ends: None, command: command.into() }
}

pub fn count(maze: &'static str) -> Job {
    job(maze, "count")
}

impl Job {
    pub fn with(self, options: &str) -> Self {
        Self { command: format!("{} {options}", self.command), ..self }
    }

    pub fn between(self, source: Cell, destination: Cell) -> Self {
        Self { ends: Some([source, destination]), ..self }
    }

    pub fn written_as(self, format: Format) -> Self {
        Self { format, ..self }
    }

    pub fn on_stdin(self) -> Self {
        Self { on_stdin: true, ..self }
    }

    /// The subcommand and its options.
    pub fn arguments(&self) -> Vec<String> {
        let mut words: Vec<String> = self.command.split(' ').map(String::from).collect();
        for (option, (row, col)) in ["--src", "--dst"].iter().zip(self.ends.iter().flatten()) {
            words.extend([option.to_string(), format!("{row},{col}")]);
        }
        words
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        /// Dozens of `--via` cells would widen the whole table.
        const MOST_WORDS: usize = 10;

        write!(f, "{}", self.maze)?;
        if self.format != Format::Packed {
            write!(f, " as {}", self.format)?;
        }
        if self.on_stdin {
            write!(f, " on stdin")?;
        }
        match self.arguments() {
            words if words.len() <= MOST_WORDS => write!(f, ": `{}`", words.join(" ")),
            words => write!(f, ": `{} …`", words[..MOST_WORDS / 2].join(" ")),
        }
    }
}
